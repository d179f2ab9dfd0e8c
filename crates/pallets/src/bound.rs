//! Lower bounds on the moves, the steps and the total wait of a plan. Each is tested against an exact optimum.
//!
//! An *advance* is a move that brings a requested pallet nearer to a door.

mod robots;

use crate::floor::Square;
use crate::plan::Cost;
use crate::position::{Position, Start};
use crate::rules::{Goal, Motion, Order, Step};
use itertools::Itertools;

/// Only so many pallets get a bound that looks at each hole, so that a long order takes no time.
const PALLETS_IN_DETAIL: usize = 32;
/// A hole that has given a pallet an advance is two moves from giving it the next.
const REUSE: usize = 2;

/// No plan costs less. It is exact for a single request from a full store with the door in a corner.
pub(crate) fn lower_bound(start: &Start) -> Cost {
    if start.rules().has_robots() {
        return robots::lower_bound(start);
    }
    without_robots(start)
}

fn fewest_moves(start: &Position) -> usize {
    without_robots(start).moves
}

/// From the earliest arrival of each pallet, the earliest first departure, second and so on. Of more departures than
/// there are doors, two share a door.
fn departures_at_doors(start: &Position, mut steps: Vec<Step>) -> Vec<Step> {
    let rules = start.rules();
    let doors = start.floor().doors().len();
    if rules.order == Order::Any {
        steps.sort_unstable();
    }
    for index in 1..steps.len() {
        let door_is_free = index.checked_sub(doors).map_or(0, |earlier| rules.busy_until(steps[earlier]) + 1);
        steps[index] = rules.served_at(steps[index].max(door_is_free), steps[index - 1]);
    }
    steps
}

fn without_robots(start: &Position) -> Cost {
    let cost = Remaining { start, holes: &start.holes().collect_vec(), wanted: &start.waiting().collect_vec() }.cost();
    let moves = cost.moves.max(first_from_full_store(start).unwrap_or(0));
    Cost { objective: if start.motion().has_steps() { cost.objective } else { moves }, moves }
}

/// The first pallet alone (Gue and Kim, 2007), and then the last advance of each other one. `None` unless the only
/// hole is the only door, in a corner of a bare rectangle.
fn first_from_full_store(start: &Position) -> Option<usize> {
    let floor = start.floor();
    let &[door] = floor.doors() else { return None };
    let is_corner = floor.neighbours(door).count() == 2 && !floor.is_line() && !floor.has_walls();
    if !is_corner || !start.is_hole(door) || start.holes_after(0) > 1 {
        return None;
    }
    let alone = |place: Square| match floor.spans(place, door) {
        [across, down] if down == across => 8 * down - 3,
        [across, down] => 6 * down.max(across) + 2 * down.min(across) - 5,
    };
    Some(start.order().due(start.places()).iter().copied().map(alone).min()? + start.requests() - 1)
}

/// The holes and the waiting pallets of a position, in which no due pallet stands on a door.
pub(crate) struct Remaining<'a> {
    /// Any position of the same instance.
    pub start: &'a Position,
    pub holes: &'a [Square],
    pub wanted: &'a [Square],
}

impl Remaining<'_> {
    pub fn cost(&self) -> Cost {
        if self.wanted.is_empty() {
            return Cost::default();
        }
        let moves = self.advances_and_returns().max(self.first_departure());
        let fewest_steps = match self.start.motion() {
            Motion::Single => return Cost::of_moves(moves),
            Motion::Parallel | Motion::Robots(_) => moves.div_ceil(self.holes.len() + self.wanted.len() - 1),
            Motion::Block => 0,
        };
        let departures = departures_at_doors(
            self.start,
            (0..self.wanted.len()).map(|index| self.earliest_arrival(index) as Step).collect(),
        );
        let (&last, others) = departures.split_last().expect("a pallet is wanted");
        let last = fewest_steps.max(last as usize);
        let objective = match self.start.rules().goal {
            Goal::Makespan => last,
            Goal::Wait => last + others.iter().map(|&step| step as usize).sum::<usize>(),
        };
        Cost { objective, moves }
    }

    fn distance(&self, square: Square) -> usize {
        self.start.floor().distance(square)
    }

    fn nearest_hole(&self, pallet: Square) -> usize {
        self.holes.iter().map(|&hole| self.start.floor().gap(hole, pallet)).min().unwrap_or(1)
    }

    /// The pallets' advances, plus the moves by which holes come back for more.
    ///
    /// A hole that gives a pallet an advance ends up behind it. To give it another, it must first cross that advance's
    /// distance toward the door, and one such crossing serves one advance. Each pallet finds one more hole than the last.
    fn advances_and_returns(&self) -> usize {
        let distances = self.wanted.iter().map(|&pallet| self.distance(pallet));
        let with_returns = |(distance, holes): (usize, usize)| distance + distance.saturating_sub(holes);
        match self.start.order() {
            Order::Given => distances.zip(self.holes.len()..).map(with_returns).sum(),
            Order::Any => distances.sorted_unstable().zip(self.holes.len()..).map(with_returns).sum(),
        }
    }

    /// The pallet that leaves first must wait for a hole, and for each hole that it uses again. The others then still
    /// have their last advances, but for those that wait on other doors.
    fn first_departure(&self) -> usize {
        let due = self.start.order().due(self.wanted);
        if due.len() > PALLETS_IN_DETAIL {
            return 0;
        }
        let alone = |&pallet: &Square| {
            let reuses = self.distance(pallet).saturating_sub(self.holes.len());
            self.distance(pallet) + self.nearest_hole(pallet) - 1 + REUSE * reuses
        };
        due.iter().map(alone).min().unwrap_or(0) + self.wanted.len().saturating_sub(self.start.floor().doors().len())
    }

    /// A pallet's distance, plus the steps for which it must wait.
    ///
    /// Each advance that takes it nearer than it has been needs a hole. One hole can give two such advances only if the
    /// pallet waits for two steps between them, however far it goes meanwhile.
    fn earliest_arrival(&self, index: usize) -> usize {
        let pallet = self.wanted[index];
        let distance = self.distance(pallet);
        if index >= PALLETS_IN_DETAIL || distance == 0 {
            return distance;
        }
        let new_holes = if self.start.order() == Order::Any { self.wanted.len() - 1 } else { index };
        let is_in_line = |&hole: &Square| self.start.floor().spans(hole, pallet).contains(&0);
        if self.start.motion() == Motion::Block {
            let reuses = if self.holes.len() + new_holes == 1 { distance - 1 } else { 0 };
            return distance + usize::from(!self.holes.iter().any(is_in_line)) + REUSE * reuses;
        }
        let first_wait = self.nearest_hole(pallet) - 1;
        // A new hole starts at a door, after one step at least.
        let first_wait = if new_holes > 0 { first_wait.min(distance) } else { first_wait };
        let advances_within = |wait: usize| {
            let advances_from = |usable: usize| wait.checked_sub(usable).map_or(0, |spare| 1 + spare / REUSE);
            // A hole that is farther from the doors than the pallet must first catch up.
            let usable =
                self.holes.iter().map(|&hole| first_wait.max((self.distance(hole) + 1).saturating_sub(distance)));
            usable.map(advances_from).sum::<usize>() + new_holes * advances_from(first_wait)
        };
        let holes = (self.holes.len() + new_holes).max(1);
        let least_wait = first_wait + REUSE * (distance.div_ceil(holes) - 1);
        distance + (least_wait..).find(|&wait| advances_within(wait) >= distance).unwrap_or(first_wait)
    }
}
