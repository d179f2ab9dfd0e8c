//! Brings the holes that the plan does not use to where the next requests will need them.
//!
//! Each advance of a pallet sends a hole away from the door, so holes that are left alone gather at the far walls.
//! They are wanted where advances happen. So the nearest tenth of the holes is kept as near as the nearest tenth of
//! all advances is, and so on.

use crate::floor::{Axis, Floor, Slide, Square};
use crate::position::{Occupant, Position};
use crate::rules::Motion;
use crate::timeline::Timeline;
use itertools::Itertools;

/// Holes that crowd round a door would push the pallets away from it, so they take at most one cell in so many.
const CELLS_PER_HOLE: usize = 5;

pub struct Parking {
    /// For the nearest hole, the second and so on, how far from a door it may rest.
    reaches: Vec<usize>,
}

impl Parking {
    pub fn new(floor: &Floor, holes: usize) -> Parking {
        let distances = floor.squares().map(|square| floor.distance(square)).sorted_unstable().collect_vec();
        let farthest = distances[distances.len() - 1];
        // A pallet makes one advance at each distance below its own.
        let advances_at = |distance: usize| distances.len() - distances.partition_point(|&own| own <= distance);
        let advances_within = (0..=farthest).scan(0, |sum, distance| {
            *sum += advances_at(distance);
            Some(*sum)
        });
        let advances_within = advances_within.collect_vec();
        let by_demand = |hole: usize| {
            advances_within.partition_point(|&within| within * holes < advances_within[farthest] * (hole + 1))
        };
        let by_room = |hole: usize| distances.get(CELLS_PER_HOLE * hole).copied().unwrap_or(farthest);
        Parking { reaches: (0..holes).map(|hole| by_demand(hole).max(by_room(hole))).collect() }
    }

    /// The shifts toward the doors, on squares that the plan leaves alone.
    pub fn slides(&self, start: &Position, timeline: &mut Timeline) -> Vec<Slide> {
        let floor = start.floor();
        let longest = if start.motion() == Motion::Block { usize::MAX } else { 1 };
        let mut slides = Vec::new();
        for (hole, &reach) in start.holes().sorted_by_key(|&hole| floor.distance(hole)).zip(&self.reaches) {
            let most = floor.distance(hole).saturating_sub(reach).min(longest);
            let line = line_toward_door(start, timeline, hole, most);
            for (to, from) in [hole].into_iter().chain(line).tuple_windows() {
                timeline.play(Slide::new(from, to));
                slides.push(Slide::new(from, to));
            }
        }
        slides
    }
}

/// Up to `most` idle pallets in a row that a hole can take. The longer row wins, and then the axis with farther to go.
fn line_toward_door(start: &Position, timeline: &Timeline, hole: Square, most: usize) -> Vec<Square> {
    if timeline.last_use(hole) > 0 {
        return Vec::new();
    }
    let floor = start.floor();
    let spans = floor.spans(hole, floor.door_of(hole));
    let is_idle = |&square: &Square| timeline.last_use(square) == 0 && start.occupant(square) == Occupant::Unrequested;
    let line_along = |axis: Axis| {
        let squares = (1..=most.min(spans[axis])).filter_map(|cells| Some(hole + floor.downhill(hole)[axis]? * cells));
        (axis, squares.take_while(is_idle).collect_vec())
    };
    let lines = Axis::BOTH.into_iter().map(line_along);
    lines.max_by_key(|(axis, line)| (line.len(), spans[*axis])).map_or(Vec::new(), |(_, line)| line)
}
