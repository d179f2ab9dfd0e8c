//! Replays a plan by the rules. It shares no state with the planner, so each can catch the other out.

mod robots;
mod store;

use crate::instance::Instance;
use crate::plan::{letters, read_moves, total_wait, Departure, Item, Move, Notation, Plan, Taken, Written};
use crate::rules::Command;
use grid::InputError;
use std::fmt;
use std::io::Read;
use store::{Illegal, Store};

/// Why a plan was not accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rejection {
    /// The text is no plan, or is past a limit.
    Unreadable(InputError),
    /// It makes an illegal move, or stops early. The text says where and how.
    Invalid(String),
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Rejection::Unreadable(error) => error.fmt(f),
            Rejection::Invalid(cause) => f.write_str(cause),
        }
    }
}

impl std::error::Error for Rejection {}

/// How far a plan got.
#[derive(Default)]
pub struct Replay {
    /// The legal moves, up to the first illegal one.
    pub moves: u64,
    /// Their steps. In single motion each move is one.
    pub steps: u64,
    /// The requests that they serve.
    pub departures: Vec<Departure>,
    /// `None` if the plan is valid.
    pub fault: Option<Fault>,
}

/// What makes a plan invalid.
pub struct Fault {
    /// It says where and how.
    pub cause: String,
    /// Otherwise the plan ends too early.
    pub is_illegal_step: bool,
    /// The cell of the illegal move, if there is one and it is in the store, and that of any move that it clashes with.
    pub cells: Vec<usize>,
    /// The cells around the first of those.
    pub drawing: String,
}

impl Replay {
    /// The sum of the steps in which the requests are served.
    pub fn wait(&self) -> u64 {
        total_wait(&self.departures)
    }

    pub(crate) fn verdict(self) -> Result<u64, Rejection> {
        self.fault.map_or(Ok(self.moves), |fault| Err(Rejection::Invalid(fault.cause)))
    }
}

/// Replays a plan, given as text or as the planner's JSON, and returns its number of moves. Memory follows the store,
/// not the plan.
///
/// ```
/// let instance = pallets::Instance::read("3 2 3".as_bytes()).unwrap();
/// assert_eq!(pallets::check(&instance, "04,03,05,06,04".as_bytes()), Ok(5));
/// let fault = pallets::check(&instance, "4 1".as_bytes()).unwrap_err();
/// assert_eq!(fault.to_string(), "line 1: move 2 (1) is illegal: there is no free cell next to it");
/// ```
pub fn check(instance: &Instance, plan: impl Read) -> Result<u64, Rejection> {
    replay(instance, plan).map_err(Rejection::Unreadable)?.verdict()
}

/// As [`check`], but it also says how far an invalid plan gets. It fails if the text is no plan.
pub fn replay(instance: &Instance, plan: impl Read) -> Result<Replay, InputError> {
    visit_steps(instance, plan, u64::MAX, |_, _| ())
}

/// For a plan that is not yet text.
pub(crate) fn is_valid(instance: &Instance, plan: &Plan) -> bool {
    let mut store = Store::new(instance);
    if instance.rules.has_robots() {
        return plan.commands().all(|step| store.make_commands(step).is_ok()) && store.first_waiting().is_none();
    }
    let mut make_step = |step: Vec<Written>| store.make_step(&step, |_| ()).is_ok();
    plan.steps().all(|step| make_step(step.map(Written::from).collect())) && store.first_waiting().is_none()
}

pub(crate) fn visit_steps(
    instance: &Instance,
    plan: impl Read,
    most_moves: u64,
    visit: impl FnMut(&[Move], &[Command]),
) -> Result<Replay, InputError> {
    let mut replayer = Replayer {
        instance,
        store: Store::new(instance),
        step: Vec::new(),
        commands: Vec::new(),
        commands_line: None,
        replay: Replay::default(),
        visit,
    };
    let mut items = 0;
    let notation = match () {
        _ if instance.rules.has_robots() => Notation::Commands,
        _ if instance.has_steps() => Notation::Steps,
        _ => Notation::Moves,
    };
    read_moves(plan, notation, |item| {
        // A step that moves nothing takes the room of a move.
        items += match &item {
            Item::Move(_) => 1,
            Item::Commands(commands, _) => commands.len() as u64,
            Item::EndOfStep => u64::from(replayer.step.is_empty()),
        };
        if items > most_moves {
            return Taken::Refused(format!("the plan is past the limit of {most_moves} moves"));
        }
        replayer.take(item);
        if replayer.replay.fault.is_some() {
            Taken::Enough
        } else {
            Taken::GoOn
        }
    })?;
    Ok(replayer.finish())
}

struct Replayer<'a, F> {
    instance: &'a Instance,
    store: Store<'a>,
    /// The moves that have been read of a step, which is not yet made.
    step: Vec<Written>,
    /// Or its commands, with their line.
    commands: Vec<Command>,
    commands_line: Option<u64>,
    replay: Replay,
    visit: F,
}

impl<F: FnMut(&[Move], &[Command])> Replayer<'_, F> {
    fn take(&mut self, item: Item) {
        match item {
            Item::Move(written) => self.step.push(written),
            Item::Commands(commands, line) => {
                self.commands.extend(commands);
                self.commands_line = line;
            }
            Item::EndOfStep => return self.make_step(),
        }
        // A step with more than the cells is illegal whatever follows.
        if !self.instance.has_steps() || self.step.len() + self.commands.len() > self.instance.shape.area() {
            self.make_step();
        }
    }

    fn make_commands(&mut self) {
        let commands = std::mem::take(&mut self.commands);
        let line = self.commands_line.take();
        match self.store.make_commands(&commands) {
            Ok(moves) => {
                (self.visit)(&moves, &commands);
                self.replay.moves += moves.len() as u64;
                self.replay.steps += 1;
            }
            Err((why, cells)) => {
                self.replay.fault = Some(self.fault(line, &format!("{:.40}", letters(&commands)), &why, cells));
            }
        }
    }

    fn make_step(&mut self) {
        if self.instance.rules.has_robots() {
            return self.make_commands();
        }
        match self.store.make_step(&self.step, |moves| (self.visit)(moves, &[])) {
            Ok(()) => {
                self.replay.moves += self.step.len() as u64;
                self.replay.steps += 1;
            }
            Err(Illegal { written, other, why }) => {
                let cells =
                    [written].into_iter().chain(other).filter_map(|written| self.store.cell_of(written)).collect();
                self.replay.fault = Some(self.fault(written.line, &written.to_string(), &why, cells));
            }
        }
        self.step.clear();
    }

    fn fault(&self, line: Option<u64>, written: &str, why: &str, cells: Vec<usize>) -> Fault {
        let line = line.map(|line| format!("line {line}: ")).unwrap_or_default();
        let noun = if self.instance.has_steps() { "step" } else { "move" };
        let cause = format!("{line}{noun} {} ({written}) is illegal: {why}", self.replay.steps + 1);
        let drawing = cells.first().map(|&cell| self.store.draw_around(cell)).unwrap_or_default();
        Fault { cause, is_illegal_step: true, cells, drawing }
    }

    fn finish(mut self) -> Replay {
        self.replay.departures = self.store.departures().to_vec();
        let Some(due) = self.store.first_waiting().filter(|_| self.replay.fault.is_none()) else { return self.replay };
        let noun = if self.instance.has_steps() { "step" } else { "move" };
        let plural = if self.replay.steps == 1 { "" } else { "s" };
        let cause = format!(
            "the plan ends after {} {noun}{plural} with {} of {} pallets retrieved; pallet {} is due next",
            self.replay.steps,
            self.replay.departures.len(),
            self.instance.requests.len(),
            self.instance.name_of(due)
        );
        Replay {
            fault: Some(Fault { cause, is_illegal_step: false, cells: Vec::new(), drawing: String::new() }),
            ..self.replay
        }
    }
}
