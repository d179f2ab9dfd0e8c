//! The plain way: for each advance toward the door, fetch the hole that is nearest.
//!
//! It is the plan that exists before any search, so its time follows its length and nothing else.

use crate::floor::{Axis, Slide, Square};
use crate::position::Position;
use itertools::Itertools;

/// A hole, and the moves that bring it to a square in front of the pallet.
#[derive(Clone, Copy)]
struct Fetch {
    moves: usize,
    hole: Square,
    front: Square,
}

pub fn plan(start: &Position) -> Vec<Slide> {
    let floor = start.floor();
    let mut position = start.clone();
    let mut plan = Vec::new();
    while let Some(due) = position.due() {
        if floor.is_line() {
            retrieve_in_line(&mut position, &mut plan);
        } else {
            advance(&mut position, due, floor.door_of(due), &mut plan);
        }
    }
    plan
}

/// Pallets can't pass each other here, so each has a reach. The one goes that has the nearest door within it.
fn retrieve_in_line(position: &mut Position, plan: &mut Vec<Slide>) {
    let floor = position.floor();
    let holes = position.holes().collect_vec();
    let trips = |pallet: Square| {
        let before = holes.partition_point(|&hole| hole < pallet);
        let (earlier, later) = floor.doors().split_at(floor.doors().partition_point(|&door| door < pallet));
        let backward = earlier.last().filter(|&&door| floor.gap(pallet, door) <= before);
        let forward = later.first().filter(|&&door| floor.gap(pallet, door) <= holes.len() - before);
        backward.into_iter().chain(forward).map(move |&door| (floor.gap(pallet, door), pallet, door))
    };
    let waiting = position.waiting().collect_vec();
    let due = position.order().due(&waiting).iter().copied();
    let (advances, mut pallet, door) = due.flat_map(trips).min().expect("the order is possible");
    for _ in 0..advances {
        pallet = advance(position, pallet, door, plan);
    }
}

/// Moves a pallet one advance toward a door, and returns its new square.
fn advance(position: &mut Position, pallet: Square, door: Square, plan: &mut Vec<Slide>) -> Square {
    let Fetch { mut hole, front, .. } = cheapest_fetch(position, pallet, door);
    while hole != pallet {
        let from = position.floor().way_round(hole, front, pallet).next().unwrap_or(pallet);
        let slide = Slide::new(from, hole);
        position.play(slide);
        plan.push(slide);
        hole = from;
    }
    front
}

fn cheapest_fetch(position: &Position, due: Square, door: Square) -> Fetch {
    let floor = position.floor();
    let [across, down] = floor.spans(due, door);
    // On a tie, keep to the diagonal, where an advance costs least.
    let first = if across > down { Axis::Horizontal } else { Axis::Vertical };
    let fronts = [first, first.other()].map(|axis| Some(due + floor.toward(due, door)[axis]?));
    if let Some(front) = fronts.into_iter().flatten().find(|&front| position.is_hole(front)) {
        return Fetch { moves: 0, hole: front, front };
    }
    let by_front = |front: Square, hole: Square| Some(Fetch { moves: floor.gap_round(hole, front, due)?, hole, front });
    let fronts = fronts.into_iter().flatten();
    let advance_moves =
        |hole: Square| fronts.clone().filter_map(|front| by_front(front, hole)).map(|fetch| fetch.moves + 1).min();
    let mut holes = Vec::new();
    position.nearest_holes(due, 0, advance_moves, &mut holes);
    let fetches = fronts.flat_map(|front| holes.iter().filter_map(move |&(_, hole)| by_front(front, hole)));
    fetches.min_by_key(|fetch| fetch.moves).expect("a hole can reach the pallet")
}
