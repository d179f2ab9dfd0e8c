//! Brings the holes that the plan does not use to where the next requests will need them.
//!
//! Each advance of a pallet sends a hole away from the door, so holes that are left alone gather at the far walls.
//! They are wanted where advances happen. So the nearest tenth of the holes is kept as near as the nearest tenth of
//! the advances that recent requests needed, and so on.

use crate::floor::{Axis, Floor, Slide, Square};
use crate::position::{Occupant, Position};
use crate::rules::Motion;
use crate::timeline::Timeline;
use itertools::Itertools;

/// Holes that crowd round a door would push the pallets away from it, so they take at most one cell in so many.
const CELLS_PER_HOLE: usize = 5;
/// The demand is that of about so many requests. Before any has come, all pallets together count as the second number.
const REMEMBERED_REQUESTS: f32 = 300.0;
const ASSUMED_REQUESTS: f32 = 30.0;

pub struct Parking {
    /// The distance of each square, in rising order.
    distances: Vec<usize>,
    /// By distance, the recent requests for a pallet that stood there.
    pub demand: Vec<f32>,
}

impl Parking {
    pub fn new(floor: &Floor) -> Parking {
        let distances = floor.outward().iter().map(|slope| floor.distance(slope.square)).collect_vec();
        let share = |squares: &[usize]| ASSUMED_REQUESTS * squares.len() as f32 / distances.len() as f32;
        Parking { demand: distances.chunk_by(usize::eq).map(share).collect(), distances }
    }

    pub fn note_request(&mut self, distance: usize) {
        self.demand
            .iter_mut()
            .for_each(|requests| *requests = (*requests * (1.0 - 1.0 / REMEMBERED_REQUESTS)).max(1e-9));
        self.demand.get_mut(distance).into_iter().for_each(|requests| *requests += 1.0);
    }

    /// By distance, the share of the recent requests that were for a pallet on one such square.
    pub fn shares(&self) -> Vec<f32> {
        let all: f32 = self.demand.iter().sum();
        let squares = self.distances.chunk_by(usize::eq).map(<[usize]>::len);
        self.demand.iter().zip(squares).map(|(requests, squares)| requests / all / squares as f32).collect()
    }

    /// For the nearest hole, the second and so on, how far from a door it may rest.
    fn reaches(&self, holes: usize) -> impl Iterator<Item = usize> + '_ {
        // A pallet makes one advance at each distance below its own.
        let mut beyond: f32 = self.demand.iter().sum();
        let advances_within = self.demand.iter().scan(0.0, |sum, requests| {
            beyond -= requests;
            *sum += beyond.max(0.0);
            Some(*sum)
        });
        let advances_within = advances_within.collect_vec();
        let all = advances_within[advances_within.len() - 1];
        (0..holes).map(move |hole| {
            let by_demand =
                advances_within.partition_point(|&within| within * (holes as f32) < all * (hole + 1) as f32);
            by_demand.max(self.distances.get(CELLS_PER_HOLE * hole).copied().unwrap_or(usize::MAX))
        })
    }

    /// The shifts toward the doors, on squares that the plan leaves alone.
    pub fn slides(&self, start: &Position, timeline: &mut Timeline) -> Vec<Slide> {
        let floor = start.floor();
        let longest = if start.motion() == Motion::Block { usize::MAX } else { 1 };
        let mut slides = Vec::new();
        let holes = start.holes().sorted_by_key(|&hole| floor.distance(hole)).collect_vec();
        for (&hole, reach) in holes.iter().zip(self.reaches(holes.len())) {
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
        let ahead = floor.downhill(hole)[axis];
        let squares =
            std::iter::successors(Some(hole), |&at| Some(at + ahead.filter(|_| floor.downhill(at)[axis] == ahead)?));
        (axis, squares.skip(1).take(most).take_while(is_idle).collect_vec())
    };
    let lines = Axis::BOTH.into_iter().map(line_along);
    lines.max_by_key(|(axis, line)| (line.len(), spans[*axis])).map_or(Vec::new(), |(_, line)| line)
}
