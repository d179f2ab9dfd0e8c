//! Chooses a pallet's next step and the hole for it: Dijkstra's search from the pallet outward, back through time.
//!
//! A way is worth the step at which it lets the pallet move, plus what it costs the other pallets. That step is the
//! latest of a bound from each square on the way: its last use, plus the shifts that remain from there.

use super::weights::StepWeights;
use crate::floor::{Axis, Floor, Slide, Square, SquareMap};
use crate::noise::Noise;
use crate::position::{Occupant, Rank};
use crate::rules::{Motion, Step};
use crate::timeline::Timeline;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Once a hole is found, the search for a better one ends after so many labels.
const MOST_LABELS: usize = 600;
const WORK_PER_LABEL: u64 = 45;
const WORK_PER_SEARCH: u64 = 60;

/// Which pallet wants a step, and what decides it.
pub struct FetchRequest<'a> {
    pub rank: Rank,
    pub place: Square,
    /// Without one, the pallet only has to leave its square.
    pub door: Option<Square>,
    pub weights: &'a StepWeights,
    pub noise: Noise,
    /// The squares that requested pallets have left behind, if their holes are to be used first.
    pub lanes: Option<&'a SquareMap<bool>>,
}

/// The last part of a hole's way, from the slide that ends at this label's square.
#[derive(Clone, Copy)]
struct Label {
    slide: Slide,
    /// `None` for the pallet's own step.
    next: Option<u32>,
    shifts: Step,
    step: Step,
    penalty: f32,
}

impl Label {
    /// The bits of a float that is not negative rise with it.
    fn key(&self) -> u32 {
        (self.step as f32 + self.penalty).to_bits()
    }
}

#[derive(Clone, Copy, Default)]
struct Visit {
    search: u32,
    key: u32,
}

pub struct Fetcher {
    labels: Vec<Label>,
    open: BinaryHeap<Reverse<(u32, u32)>>,
    /// In block motion by the axis of the slide, since going straight on costs no step.
    visits: SquareMap<[Visit; 2]>,
    search: u32,
    /// The best label that has reached a hole.
    best: Option<Label>,
}

impl Fetcher {
    pub fn new(floor: &Floor) -> Fetcher {
        Fetcher {
            labels: Vec::new(),
            open: BinaryHeap::new(),
            visits: floor.map([Visit::default(); 2]),
            search: 0,
            best: None,
        }
    }

    /// Adds the slides of the hole and then of the pallet, or none if no hole can get ahead of it. Returns the work.
    pub fn fetch(&mut self, timeline: &Timeline, request: &FetchRequest, slides: &mut Vec<Slide>) -> u64 {
        let floor = timeline.position().floor();
        self.search = self.search.wrapping_add(1);
        self.labels.clear();
        self.open.clear();
        self.best = None;
        let ahead = request.door.iter().flat_map(|&door| floor.approach(request.place, door)).flatten();
        let anywhere = floor.neighbours(request.place).take_while(|_| request.door.is_none());
        for front in ahead.map(|ahead| request.place + ahead).chain(anywhere) {
            let slide = Slide::new(request.place, front);
            let step = timeline.last_use(slide.from).max(timeline.last_use(slide.to)) + 1;
            self.add(
                Label { slide, next: None, shifts: 1, step, penalty: request.noise.at(slide.to) },
                timeline,
                request,
            );
        }
        while let Some(Reverse((key, index))) = self.open.pop() {
            if self.best.is_some_and(|best| best.key() <= key || self.labels.len() > MOST_LABELS) {
                break;
            }
            self.expand(index, timeline, request);
        }
        let way = std::iter::successors(self.best, |label| Some(self.labels[label.next? as usize]));
        slides.extend(way.map(|label| label.slide));
        WORK_PER_SEARCH + WORK_PER_LABEL * self.labels.len() as u64
    }

    fn expand(&mut self, index: u32, timeline: &Timeline, request: &FetchRequest) {
        let position = timeline.position();
        let label = self.labels[index as usize];
        let from = label.slide.to;
        for to in position.floor().around(from) {
            if to == request.place || to == label.slide.from || position.occupant(to) == Occupant::Wall {
                continue;
            }
            let slide = Slide::new(from, to);
            let is_same_shift = position.motion().lets_follow(slide.offset(), label.slide.offset());
            let shifts = label.shifts + Step::from(!is_same_shift);
            let step = label.step.max(timeline.last_use(from).max(timeline.last_use(to)) + shifts);
            let penalty = label.penalty + request.slide_cost(timeline, slide);
            self.add(Label { slide, next: Some(index), shifts, step, penalty }, timeline, request);
        }
    }

    fn add(&mut self, mut label: Label, timeline: &Timeline, request: &FetchRequest) {
        let position = timeline.position();
        let square = label.slide.to;
        let is_hole = position.is_hole(square);
        if is_hole && label.next.is_some() {
            label.penalty += request.hole_cost(square);
        }
        let key = label.key();
        if self.best.is_some_and(|best| best.key() <= key) {
            return;
        }
        if is_hole {
            self.best = Some(label);
            return;
        }
        let axis = if position.motion() == Motion::Block { label.slide.axis() } else { Axis::Horizontal };
        let visit = &mut self.visits[square][axis];
        if visit.search != self.search || key < visit.key {
            *visit = Visit { search: self.search, key };
            self.open.push(Reverse((key, self.labels.len() as u32)));
            self.labels.push(label);
        }
    }
}

impl FetchRequest<'_> {
    fn slide_cost(&self, timeline: &Timeline, slide: Slide) -> f32 {
        let position = timeline.position();
        let weights = self.weights;
        let plain = weights.hole_move;
        match position.occupant(slide.from) {
            Occupant::Requested(rank) if position.is_advance(rank, slide) => 0.0,
            Occupant::Requested(rank) if rank < self.rank => plain + weights.push_earlier,
            Occupant::Requested(_) => plain + weights.push_later,
            _ => plain,
        }
    }

    fn hole_cost(&self, hole: Square) -> f32 {
        let weights = self.weights;
        let worth = if self.lanes.is_none_or(|lanes| lanes[hole]) { 0.0 } else { weights.fresh_hole };
        worth + self.noise.at(hole)
    }
}
