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

use crate::floor::{Floor, Slide, Square};
use crate::rules::{Command, Rules, Step};
use crate::store::Store;
pub use assignment::Priorities;
use carries::Jobs;
pub use carries::Service;
use reservations::Reservations;
use routes::Router;
use std::sync::Arc;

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

/// What the robots are to do from now on. It lasts from step to step, and more can be added at any time.
pub struct Schedule {
    rules: Rules,
    table: Reservations,
    router: Router,
    /// Those that have yet to be routed.
    jobs: Jobs,
}

impl Schedule {
    /// As after a reset on the store's own floor.
    pub fn new(store: &Store) -> Schedule {
        let rules = store.rules();
        let jobs = Jobs::new(store.floor(), rules);
        let mut schedule = Schedule { rules, table: Reservations::new(store), router: Router::default(), jobs };
        schedule.reset(store, store.floor());
        schedule
    }

    /// The robots only finish their actions and set down their loads. Steps count from here.
    pub fn reset(&mut self, store: &Store, floor: &Arc<Floor>) {
        self.table.reset(store, floor);
    }

    /// Returns whether it has no use for the squares that this floor has gained or lost. If it has, it must be reset.
    pub fn change_floor(&mut self, floor: &Arc<Floor>, changed: &[Square]) -> bool {
        let table = &mut self.table;
        table.floor = floor.clone();
        let is_visited = |square: Square| table.stays[square].iter().any(|stay| stay.leave > table.now);
        !changed.iter().any(|&square| is_visited(square) || table.last_uses[square].step > table.now)
            && table.robots.iter().all(|robot| changed.binary_search(&robot.square).is_err())
    }

    /// It is legal after those that were added before, in a part of the floor that has `Staffing::Enough`.
    pub fn add_move(&mut self, slide: Slide) {
        self.jobs.add_move(slide);
    }

    pub fn add_service(&mut self, square: Square, service: Service) {
        self.jobs.add_service(square, service);
    }

    /// The commands of the next step, by robot.
    pub fn next_commands(&self) -> impl Iterator<Item = Command> + '_ {
        self.table.robots.iter().map(|robot| robot.commands.front().copied().unwrap_or(Command::Wait))
    }

    /// Takes in that the next step has been made.
    pub fn advance(&mut self) {
        self.table.advance();
    }

    pub fn now(&self) -> Step {
        self.table.now
    }

    /// For each robot on the floor, the steps until it has nothing to do.
    pub fn steps_left(&self) -> impl Iterator<Item = usize> + '_ {
        let on_floor = self.table.robots.iter().filter(|robot| self.table.floor.contains(robot.square));
        on_floor.map(|robot| robot.commands.len())
    }

    /// The last step in which a pallet is set down on a square, handled there, or carried off it.
    pub fn last_use(&self, square: Square) -> Step {
        self.table.last_uses[square].step
    }
}
