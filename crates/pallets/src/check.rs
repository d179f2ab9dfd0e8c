//! Replays a plan by the rules. It shares no state with the planner, so each can catch the other out.

mod store;

use crate::instance::Instance;
use crate::plan::{read_moves, Departure, Item, Move, Plan, Taken, Written};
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
pub(crate) struct Replay {
    /// The legal moves and steps, up to the first illegal one. In single motion each move is a step.
    pub moves: u64,
    pub steps: u64,
    pub departures: Vec<Departure>,
    pub fault: Option<Fault>,
}

pub(crate) struct Fault {
    pub cause: String,
    /// Otherwise the plan ends too early.
    pub is_illegal_step: bool,
    /// The cell of the illegal move, if there is one and it is in the store, and that of any move that it clashes with.
    pub cells: Vec<usize>,
    /// The cells around the first of those.
    pub drawing: String,
}

impl Replay {
    pub fn verdict(self) -> Result<u64, Rejection> {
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
    replay(instance, plan, u64::MAX, |_| ()).map_err(Rejection::Unreadable)?.verdict()
}

/// For a plan that is not yet text.
pub(crate) fn is_valid(instance: &Instance, plan: &Plan) -> bool {
    let mut store = Store::new(instance);
    let mut make_step = |step: Vec<Written>| store.make_step(&step, |_| ()).is_ok();
    plan.steps().all(|step| make_step(step.map(Written::from).collect())) && store.first_waiting().is_none()
}

pub(crate) fn replay(
    instance: &Instance,
    plan: impl Read,
    most_moves: u64,
    visit: impl FnMut(&[Move]),
) -> Result<Replay, InputError> {
    let mut replayer =
        Replayer { instance, store: Store::new(instance), step: Vec::new(), replay: Replay::default(), visit };
    let mut items = 0;
    read_moves(plan, instance.has_steps(), |item| {
        // A step that moves nothing takes the room of a move.
        items += u64::from(matches!(item, Item::Move(_)) || replayer.step.is_empty());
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
    replay: Replay,
    visit: F,
}

impl<F: FnMut(&[Move])> Replayer<'_, F> {
    fn take(&mut self, item: Item) {
        let Item::Move(written) = item else { return self.make_step() };
        self.step.push(written);
        // A step with more moves than cells is illegal whatever follows.
        if !self.instance.has_steps() || self.step.len() > self.instance.shape.area() {
            self.make_step();
        }
    }

    fn make_step(&mut self) {
        match self.store.make_step(&self.step, &mut self.visit) {
            Ok(()) => {
                self.replay.moves += self.step.len() as u64;
                self.replay.steps += 1;
            }
            Err(illegal) => self.replay.fault = Some(self.fault(illegal)),
        }
        self.step.clear();
    }

    fn fault(&self, Illegal { written, other, why }: Illegal) -> Fault {
        let line = written.line.map(|line| format!("line {line}: ")).unwrap_or_default();
        let noun = if self.instance.has_steps() { "step" } else { "move" };
        let cause = format!("{line}{noun} {} ({written}) is illegal: {why}", self.replay.steps + 1);
        let cells: Vec<usize> =
            [written].into_iter().chain(other).filter_map(|written| self.store.cell_of(written)).collect();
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
