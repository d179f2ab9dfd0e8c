//! `control --json`. Each item of a question is read alone, so that a bad one costs no other.

use pallets::control::{Events, Failed, Id, Report};
use pallets::{Command, Controller, Move};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;

#[derive(Default)]
struct Question {
    step: Option<u64>,
    events: Events,
    located: Vec<String>,
    /// What of it could not be read.
    errors: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Service {
    id: Id,
    door: usize,
}

/// It is stored too, since a question may be repeated after a restart.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Answer {
    step: u64,
    moves: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    commands: Option<String>,
    served: Vec<Service>,
    #[serde(rename = "where")]
    located: BTreeMap<String, Vec<usize>>,
    errors: Vec<String>,
}

impl Answer {
    /// For a question that makes no step.
    pub fn refusal(cause: String, step: u64, robots: usize) -> Answer {
        Answer { step, commands: letters(&vec![Command::Wait; robots]), errors: vec![cause], ..Answer::default() }
    }
}

/// `None` in a store with no robots.
pub fn letters(commands: &[Command]) -> Option<String> {
    (!commands.is_empty()).then(|| commands.iter().map(|command| command.letter()).collect())
}

/// Makes the step that a line asks for. `None` if it asks for the last one again.
pub fn answer(line: &[u8], controller: &mut Controller, needs_step: bool) -> Result<Option<Answer>, String> {
    let Question { step, events, located, mut errors } = question(line)?;
    let next = controller.steps() + 1;
    match step {
        Some(step) if step == controller.steps() && step > 0 => return Ok(None),
        // Moves for a store that is not as we think could do harm.
        Some(step) if step != next => return Err(format!("step {next} is next and not {step}, so nothing was done")),
        None if needs_step => {
            return Err(format!("with --state a question needs its step, here {next}, so nothing was done"))
        }
        _ => {}
    }
    let Report { step, moves, commands, served, errors: refusals, .. } = controller.step(events);
    errors.extend(refusals.iter().map(ToString::to_string));
    let cells = controller.locate(&located);
    Ok(Some(Answer {
        step,
        moves: moves.iter().map(Move::to_string).collect(),
        commands: letters(&commands),
        served: served.into_iter().map(|served| Service { id: served.id, door: served.door }).collect(),
        located: located.into_iter().zip(cells).collect(),
        errors,
    }))
}

/// It fails only where it can't be known which step is meant.
fn question(line: &[u8]) -> Result<Question, String> {
    let line = if line.trim_ascii().is_empty() { b"{}" } else { line };
    let unreadable = |error: serde_json::Error| format!("the question cannot be read, so nothing was done: {error}");
    let object: Map<String, Value> = serde_json::from_slice(line).map_err(unreadable)?;
    let mut question = Question::default();
    let Question { step, events, located, errors } = &mut question;
    for (key, value) in object.into_iter().filter(|(_, value)| !value.is_null()) {
        let mut part = Part { key: &key, errors };
        match key.as_str() {
            "step" => *step = serde_json::from_value(value).map_err(unreadable)?,
            "requests" => events.requests = part.items(value).unwrap_or_default(),
            "cancel" => events.cancel = part.items(value).unwrap_or_default(),
            "blocked" => events.blocked = part.items(value),
            "failed" => events.failed = part.failures(value),
            "pallets" => events.pallets = part.entries(value, |label: Option<Id>| label.map(|own| own.to_string())),
            "robots" => events.robots = part.entries(value, |cell| cell),
            "where" => *located = part.items(value).iter().flatten().map(Id::to_string).collect(),
            _ => errors.push(format!("{key:.100} is no key of a question")),
        }
    }
    Ok(question)
}

/// Reads the value of one key.
struct Part<'a> {
    key: &'a str,
    errors: &'a mut Vec<String>,
}

impl Part<'_> {
    fn read<T: DeserializeOwned>(&mut self, item: &Value) -> Option<T> {
        let tell = |error| self.errors.push(format!("{}: {:.200}: {error}", self.key, item.to_string()));
        T::deserialize(item).map_err(tell).ok()
    }

    fn items<T: DeserializeOwned>(&mut self, value: Value) -> Option<Vec<T>> {
        let Value::Array(items) = value else {
            self.errors.push(format!("{} must be a list", self.key));
            return None;
        };
        Some(items.iter().filter_map(|item| self.read(item)).collect())
    }

    fn failures(&mut self, value: Value) -> Vec<Failed> {
        let names: Vec<Id> = self.items(value).unwrap_or_default();
        let failed = |name: String| {
            let failed = name.parse().map(Failed::Robot).or_else(|_| name.parse().map(Failed::Move));
            failed.map_err(|_| self.errors.push(format!("failed: {name:.100} is neither a move nor a robot"))).ok()
        };
        names.iter().map(Id::to_string).filter_map(failed).collect()
    }

    /// For an object whose keys are numbers.
    fn entries<T: DeserializeOwned, U>(&mut self, value: Value, convert: impl Fn(T) -> U) -> Vec<(usize, U)> {
        let object: Map<String, Value> = self.read(&value).unwrap_or_default();
        let entry = |(name, item): (String, Value)| {
            let number =
                name.trim().parse().map_err(|_| self.errors.push(format!("{}: {name:.100} is no number", self.key)));
            Some((number.ok()?, convert(self.read(&item)?)))
        };
        object.into_iter().filter_map(entry).collect()
    }
}
