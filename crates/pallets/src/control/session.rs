//! A conversation with a warehouse's own software: one question and one answer for each step.

use super::controller::Controller;
use crate::plan::{letters, Move};
use crate::rules::Command;
use crate::store::{Action, Kind, Store, Ticket};
use crate::text::{join_labels, Phrases};
use fxhash::FxHashMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

/// The software's own name for a request or a pallet.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged, expecting = "a text or a whole number")]
pub enum Id {
    /// As it was written.
    Text(String),
    /// It is not the same as its digits in a text.
    Number(i64),
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Id::Text(text) => f.write_str(text),
            Id::Number(number) => number.fmt(f),
        }
    }
}

/// A request as it comes.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewRequest {
    /// No other open request has it.
    pub id: Id,
    /// What it asks for.
    #[serde(default)]
    pub kind: Kind,
    /// A label, or a first cell.
    pub pallet: Id,
}

/// What has happened since the last step.
#[derive(Default)]
pub struct Question {
    /// The step that is asked for, from 1.
    pub step: Option<u64>,
    /// The new ones.
    pub requests: Vec<NewRequest>,
    /// The requests that are withdrawn.
    pub cancel: Vec<Id>,
    /// All the blocked cells, if they have changed.
    pub blocked: Option<Vec<usize>>,
    /// The last step's moves that were not made, or the robots that did nothing.
    pub failed: Vec<Id>,
    /// The pallets whose cells are asked for.
    pub located: Vec<Id>,
    /// What of it could not be read.
    pub errors: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Service {
    id: Id,
    door: usize,
}

/// One step.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Answer {
    /// Its number.
    pub step: u64,
    /// As a plan has them.
    pub moves: Vec<String>,
    /// The robots' letters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commands: Option<String>,
    /// Just before the moves, or at their end.
    pub served: Vec<Service>,
    /// The cells of the pallets that were asked for.
    #[serde(rename = "where")]
    pub located: BTreeMap<String, Vec<usize>>,
    /// What could not be obeyed.
    pub errors: Vec<String>,
}

/// Answers each question with one step of a controller.
pub struct Session {
    pub(super) controller: Controller,
    /// Of the requests that were open before the last step's moves.
    pub(super) ids: FxHashMap<Ticket, Id>,
    /// The store before those moves, so that any of them can turn out to have failed.
    pub(super) before: Store,
    pub(super) step: Action,
    pub(super) answer: Answer,
}

impl Session {
    /// The controller has made no step.
    pub fn new(controller: Controller) -> Session {
        let before = controller.store.clone();
        Session { controller, ids: FxHashMap::default(), before, step: Action::default(), answer: Answer::default() }
    }

    /// Those that it has answered with.
    pub fn steps(&self) -> u64 {
        self.answer.step
    }

    /// For a question that makes no step.
    pub fn refusal(&self, cause: String) -> Answer {
        let commands =
            self.before.rules().has_robots().then(|| letters(&vec![Command::Wait; self.before.robots().len()]));
        Answer { step: self.answer.step, commands, errors: vec![cause], ..Answer::default() }
    }

    /// The pallets that a line of text names, and the words that can't be read.
    pub fn names_in(&self, line: &[u8]) -> Vec<Result<String, String>> {
        let is_label = |text: &str| self.controller.articles.find(text).is_some();
        join_labels(Phrases::new(line), is_label)
            .map(|word| word.map(|word| word.text).map_err(|error| error.cause))
            .collect()
    }

    /// The last question gets its answer again.
    pub fn answer(&mut self, question: Question) -> Answer {
        let next = self.answer.step + 1;
        match question.step {
            Some(step) if step == self.answer.step && step > 0 => return self.answer.clone(),
            // Moves for a store that is not as we think could do harm.
            Some(step) if step != next => {
                return self.refusal(format!("step {next} is next and not {step}, so nothing was done"))
            }
            _ => {}
        }
        let Question { requests, cancel, blocked, failed, located, mut errors, .. } = question;
        self.take_back(&failed, &mut errors);
        self.ids.retain(|ticket, _| self.controller.store.requests().contains_key(ticket));
        if let Some(cells) = blocked {
            let area = self.before.floor().shape().area();
            let (cells, others): (Vec<usize>, Vec<usize>) =
                cells.into_iter().partition(|cell| (1..=area).contains(cell));
            errors.extend(others.iter().map(|cell| format!("blocked: there is no cell {cell}")));
            self.controller.block(cells.into_iter().map(|cell| cell - 1).collect());
        }
        self.change_requests(requests, cancel, &mut errors);
        let report = self.controller.report_step(|store| self.before.clone_from(store));
        errors
            .extend(report.refused.iter().map(|(ticket, refusal)| format!("request {}: {refusal}", self.ids[ticket])));
        let floor = self.before.floor();
        self.answer = Answer {
            step: next,
            moves: self.controller.moves_of(&report.step).iter().map(Move::to_string).collect(),
            commands: self.before.rules().has_robots().then(|| letters(&report.step.commands)),
            served: report
                .served
                .iter()
                .map(|served| Service { id: self.ids[&served.ticket].clone(), door: floor.index(served.door) + 1 })
                .collect(),
            located: self.locate(&located),
            errors,
        };
        self.step = report.step;
        self.answer.clone()
    }

    /// Makes the last step again without what has failed. A request that it no longer serves is open again.
    fn take_back(&mut self, failed: &[Id], errors: &mut Vec<String>) {
        if failed.is_empty() {
            return;
        }
        let step = if self.before.rules().has_robots() {
            self.without_failed_robots(failed, errors)
        } else {
            self.without_failed_moves(failed, errors)
        };
        if self.answer.step > 0 {
            self.controller.store.clone_from(&self.before);
            self.controller.store.apply(&step);
            self.controller.steering.forget_routes();
        }
    }

    /// The last step, if the robots of these numbers have only waited.
    fn without_failed_robots(&self, failed: &[Id], errors: &mut Vec<String>) -> Action {
        let robots = self.before.robots();
        let mut commands = self.step.commands.clone();
        let mut stayed = Vec::new();
        for id in failed {
            match id.to_string().parse::<usize>().ok().filter(|number| (1..=commands.len()).contains(number)) {
                Some(number) => stayed.push(number - 1),
                None => errors.push(format!("failed: {id} is no robot that had a command in the last step")),
            }
        }
        stayed.iter().for_each(|&robot| commands[robot] = Command::Wait);
        while let Some(ahead) = stayed.pop() {
            let follows = |&robot: &usize| {
                robot != ahead && self.before.destination(robots[robot], commands[robot]) == robots[ahead].square
            };
            if let Some(robot) = (0..robots.len()).find(follows) {
                errors.push(format!(
                    "failed: robot {} cannot have driven either, since the robot ahead has stayed",
                    robot + 1
                ));
                commands[robot] = Command::Wait;
                stayed.push(robot);
            }
        }
        Action { entering: self.step.entering.clone(), ..self.before.action_of(commands) }
    }

    fn without_failed_moves(&self, failed: &[Id], errors: &mut Vec<String>) -> Action {
        let mut failed: fxhash::FxHashSet<String> = failed.iter().map(|made| made.to_string().to_uppercase()).collect();
        let mut is_full = self.before.floor().map(false);
        let mut step = self.step.clone();
        step.slides.retain(|&slide| {
            let made = Move::of(slide, self.before.floor()).to_string();
            let has_failed = failed.remove(&made);
            if is_full[slide.to] && !has_failed {
                errors.push(format!("failed: {made} cannot have been made either, since the pallet ahead has stayed"));
            }
            is_full[slide.from] = has_failed || is_full[slide.to];
            !is_full[slide.from]
        });
        errors.extend(failed.iter().sorted().map(|made| format!("failed: {made} was no move of the last step")));
        step
    }

    fn change_requests(&mut self, requests: Vec<NewRequest>, mut cancel: Vec<Id>, errors: &mut Vec<String>) {
        let mut tickets: FxHashMap<Id, Ticket> = self.ids.iter().map(|(&ticket, id)| (id.clone(), ticket)).collect();
        // An id may be cancelled and used again in one question, or the other way round.
        cancel.retain(|id| tickets.remove(id).and_then(|ticket| self.controller.cancel(ticket)).is_none());
        for NewRequest { id, kind, pallet } in requests {
            let pallet = pallet.to_string();
            let made = match () {
                _ if tickets.contains_key(&id) => Err("a request with this id is still open".into()),
                _ if pallet.trim().is_empty() => Err("its pallet has no name".into()),
                _ => self.controller.request(pallet.trim(), kind).map_err(|refusal| refusal.to_string()),
            };
            match made {
                Ok(ticket) => {
                    tickets.insert(id.clone(), ticket);
                    self.ids.insert(ticket, id);
                }
                Err(cause) => errors.push(format!("request {id}: {cause}")),
            }
        }
        cancel.retain(|id| tickets.remove(id).and_then(|ticket| self.controller.cancel(ticket)).is_none());
        errors.extend(cancel.iter().map(|id| format!("cancel: no request {id} is open")));
    }

    fn locate(&self, names: &[Id]) -> BTreeMap<String, Vec<usize>> {
        let Controller { store, articles, .. } = &self.controller;
        let squares = store.floor().squares().take_while(|_| !names.is_empty());
        let cells = squares
            .filter_map(|square| Some((store.pallets()[square]?, store.floor().index(square) + 1)))
            .into_group_map();
        let cells_of =
            |name: &str| articles.find(name).and_then(|article| cells.get(&article)).cloned().unwrap_or_default();
        names.iter().map(|name| (name.to_string(), cells_of(&name.to_string()))).collect()
    }
}
