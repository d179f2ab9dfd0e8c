//! From the moves of pallets to commands for a few robots. The planner and the controller share it.
//!
//! A sequence of moves is cut into carries (`carries`), which are shared out (`assignment`) and routed one by one round
//! the reservations of those before them (`routes`). This follows Li and Ma, "Double-Deck Multi-Agent Pickup and
//! Delivery", 2023.
//!
//! It never deadlocks. Each route ends with its robot *parked*, on a cell that is reserved for it from then on. So any
//! robot can wait for ever, and can step to a cell with no parked robot once that cell's last reservation is over.
//! Robots are all alike, so none ever has to pass another: the one that is in the way takes the job, or a row of them
//! moves up by one cell. That brings a robot under any pallet and clears the cell ahead of it, if that part of the
//! floor has one robot and one cell without. Where no better route is found, a carry is made so, cell by cell.

mod assignment;
mod carries;
mod reservations;
mod routes;

use crate::floor::{Floor, Square};
use crate::rules::Command;
use crate::store::{Action, Store};
pub use assignment::{schedule, Priorities, Schedule};

/// Whether robots can work where a square is.
#[derive(Clone, Copy, PartialEq)]
pub enum Staffing {
    NoRobot,
    Enough,
    /// They could only move all at once, round a circle.
    EveryCell,
}

/// For the part of the floor that is connected with each square.
pub fn staffing(floor: &Floor, mut robots: Vec<Square>) -> impl Fn(Square) -> Staffing + '_ {
    robots.retain(|&square| floor.contains(square));
    let counts = floor
        .exits()
        .map(|exits| (&exits.cuts, [exits.cuts.count(robots.iter().copied()), exits.cuts.count(floor.squares())]));
    move |square| {
        let around =
            counts.as_ref().map(|(cuts, counts)| counts.each_ref().map(|counts| cuts.holes_around(counts, square)));
        match around.unwrap_or([robots.len(), floor.outward().len()]) {
            [0, _] => Staffing::NoRobot,
            [robots, cells] if robots == cells => Staffing::EveryCell,
            _ => Staffing::Enough,
        }
    }
}

impl Schedule {
    /// The commands of a step from 0, for the store as it is. `None` while they have to wait for a door.
    ///
    /// A pallet may be served sooner than its schedule thought. If it has left, its robot drives on unloaded.
    pub fn step(&self, step: usize, store: &Store) -> Option<Action> {
        let own = |robot: usize| self.commands.get(robot).and_then(|own| own.get(step));
        let adapted = store.robots().iter().enumerate().map(|(index, robot)| match own(index) {
            Some(Command::Lift) if store.article_on(robot.square).is_none() => Command::Wait,
            Some(Command::SetDown) if !robot.is_loaded => Command::Wait,
            command => command.copied().unwrap_or(Command::Wait),
        });
        let step = store.action_of(adapted.collect());
        let lifted = || store.robots().iter().zip(&step.commands).filter(|(_, &command)| command == Command::Lift);
        let is_needed = |cell: Square| {
            step.slides.iter().any(|slide| slide.to == cell) || lifted().any(|(robot, _)| robot.square == cell)
        };
        (!store.busy_cells().any(|(cell, _)| is_needed(cell))).then_some(step)
    }

    /// The last step in which a pallet is set down on a square, or carried off it.
    pub fn last_use(&self, square: Square) -> u32 {
        self.last_uses.as_ref().map_or(0, |last_uses| last_uses[square].step)
    }

    pub fn steps(&self) -> usize {
        self.commands.iter().map(Vec::len).max().unwrap_or(0)
    }
}
