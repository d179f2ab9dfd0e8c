//! Plans the next steps of a running store, by large neighbourhood search over a rolling horizon.
//!
//! The plan is kept from step to step. An advance is taken out of it, with all that depend on it, and the gaps are
//! filled again as the dispatcher would, with some noise. The change stays if it lowers the weighted wait.

use crate::budget::{Meter, TurnOver};
use crate::floor::{Slide, Square, SquareMap};
use crate::position::{Position, Rank};
use crate::rules::{Motion, Step};
use crate::search::dispatch::{step_weights_for, FetchRequest, Fetcher, Noise, StepWeights};
use crate::timeline::Timeline;
use crate::tunable::Tunable;
use rand::seq::IndexedRandom;
use rand::Rng;

/// A pallet is planned for until this step. Under block motion any hole is two steps away, so less foresight will do.
const BLOCK_HORIZON: Step = 6;
const PARALLEL_HORIZON: Step = 40;
/// The steps that a cell of distance is taken to cost past the horizon.
const PACE: f32 = 1.2;
/// In steps of waiting.
const MOVE_PRICE: f32 = 0.02;
/// The search ends after so many failures in a row for each advance of the plan.
const FAILURES_PER_ADVANCE: usize = 50;

// These were chosen by hand, on other days than the manual's.
const FRESH_START_SHARE: f64 = 0.1;
const OTHER_DOOR_SHARE: f64 = 0.15;
const DOORS_SAMPLED: usize = 3;
const MOST_NOISY_SHARE: f32 = 0.15;
const LONGEST_DELAY: f32 = 4.0;
const WEIGHT_SPREAD: f32 = 2.0;

const WORK_PER_SQUARE: u64 = 1;
const WORK_PER_PALLET: u64 = 5;
const WORK_PER_MOVE: u64 = 20;
const WORK_PER_PROPOSAL: u64 = 400;

/// A sequence of moves, in groups that each bring a hole to a pallet and then move the pallet.
#[derive(Clone, Default)]
pub struct Advances {
    slides: Vec<Slide>,
    ends: Vec<usize>,
}

impl Advances {
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    fn iter(&self) -> impl Iterator<Item = &[Slide]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.slides[start..end])
    }

    fn end_advance(&mut self) {
        if self.slides.len() > self.ends.last().copied().unwrap_or(0) {
            self.ends.push(self.slides.len());
        }
    }
}

/// What one attempt to fill the gaps does otherwise than the next.
struct Variation {
    weights: StepWeights,
    /// In the order in which pallets get their advances, a cell of distance counts as so many steps.
    nearest_first: f32,
    /// By rank, in steps.
    delays: Vec<f32>,
    noisy_share: f32,
    /// A pallet that makes for another door than its nearest.
    detour: Option<(Rank, Square)>,
}

pub struct Horizon<'a> {
    start: &'a Position,
    /// By rank, what a step of waiting costs.
    wait_costs: Vec<f32>,
    timeline: Timeline,
    fetcher: Fetcher,
    /// The squares that an advance which was taken out would have used.
    is_changed: SquareMap<bool>,
    draft: Advances,
    /// Of the pallets that the draft serves.
    wait: f32,
}

impl<'a> Horizon<'a> {
    pub fn new(start: &'a Position, wait_costs: Vec<f32>) -> Horizon<'a> {
        let floor = start.floor();
        Horizon {
            start,
            wait_costs,
            timeline: Timeline::new(start),
            fetcher: Fetcher::new(floor),
            is_changed: floor.map(false),
            draft: Advances::default(),
            wait: 0.0,
        }
    }

    /// Extends the plan to the horizon and shortens its wait, as far as the meter allows.
    pub fn improve(&mut self, plan: &mut Advances, meter: &mut Meter, random: &mut impl Rng) {
        let weights = step_weights_for(self.start);
        let plain = Variation {
            weights,
            nearest_first: 1.0,
            delays: vec![0.0; self.wait_costs.len()],
            noisy_share: 0.0,
            detour: None,
        };
        self.copy_without(plan, |_| self.start.due().is_none());
        let filled = self.fill(&plain, meter, random);
        plan.clone_from(&self.draft);
        let _ = filled.and_then(|()| self.descend(plan, &plain, meter, random));
    }

    fn descend(
        &mut self,
        plan: &mut Advances,
        plain: &Variation,
        meter: &mut Meter,
        random: &mut impl Rng,
    ) -> Result<(), TurnOver> {
        let squares = self.start.floor().map_size() as u64;
        let mut least = self.score();
        let mut failures = 0;
        while failures < FAILURES_PER_ADVANCE * plan.ends.len() {
            meter.spend(WORK_PER_PROPOSAL + WORK_PER_SQUARE * squares + WORK_PER_MOVE * plan.slides.len() as u64)?;
            let chosen = random.random_range(0..plan.ends.len());
            let starts_afresh = random.random_bool(FRESH_START_SHARE);
            self.copy_without(plan, |index| starts_afresh || index == chosen);
            self.fill(&self.varied(plain, random), meter, random)?;
            let score = self.score();
            failures = if score < least { 0 } else { failures + 1 };
            if score <= least {
                least = score;
                std::mem::swap(plan, &mut self.draft);
            }
        }
        Ok(())
    }

    fn varied(&self, plain: &Variation, random: &mut impl Rng) -> Variation {
        let floor = self.start.floor();
        let spread = LONGEST_DELAY * random.random::<f32>();
        let rank = random.random_range(0..self.wait_costs.len());
        let place = self.start.places()[rank];
        let doors = floor.doors().choose_multiple(random, DOORS_SAMPLED).filter(|&&door| door != floor.door_of(place));
        let door = doors.min_by_key(|&&door| floor.gap(place, door));
        Variation {
            weights: plain.weights.varied(WEIGHT_SPREAD, random),
            nearest_first: 2.0 * plain.nearest_first * random.random::<f32>(),
            delays: self.wait_costs.iter().map(|_| spread * random.random::<f32>()).collect(),
            noisy_share: MOST_NOISY_SHARE * random.random::<f32>(),
            detour: door.filter(|_| random.random_bool(OTHER_DOOR_SHARE)).map(|&door| (rank as Rank, door)),
        }
    }

    /// Starts the draft from a plan. An advance is also left out if it shares a square with an earlier one that is.
    fn copy_without(&mut self, plan: &Advances, is_chosen: impl Fn(usize) -> bool) {
        self.timeline.reset_to(self.start);
        self.is_changed.fill(false);
        self.draft.slides.clear();
        self.draft.ends.clear();
        self.wait = 0.0;
        for (index, advance) in plan.iter().enumerate() {
            let squares = || advance.iter().map(|slide| slide.from).chain([advance[0].to]);
            if is_chosen(index) || squares().any(|square| self.is_changed[square]) {
                squares().for_each(|square| self.is_changed[square] = true);
            } else {
                self.draft.slides.extend_from_slice(advance);
                self.play_last(advance.len());
            }
        }
    }

    /// Plays the advance with which the draft ends.
    fn play_last(&mut self, moves: usize) {
        let served = self.timeline.position().served();
        for &slide in &self.draft.slides[self.draft.slides.len() - moves..] {
            self.timeline.play(slide);
        }
        for (rank, door) in self.timeline.position().departures_since(served) {
            self.wait += self.wait_costs[rank as usize] * self.timeline.served_at(door) as f32;
        }
        self.draft.end_advance();
    }

    /// Gives advances to the pallets until each is served or has reached the horizon. The first is made on any budget.
    fn fill(&mut self, variation: &Variation, meter: &mut Meter, random: &mut impl Rng) -> Result<(), TurnOver> {
        let floor = self.start.floor();
        while let Some((rank, place)) = self.next_pallet(variation) {
            let door =
                variation.detour.filter(|&(chosen, _)| chosen == rank).map_or(floor.door_of(place), |(_, door)| door);
            let noise =
                if random.random::<f32>() < variation.noisy_share { Noise(random.random()) } else { Noise::default() };
            let request = FetchRequest { rank, place, door, weights: &variation.weights, noise, lanes: None };
            let before = self.draft.slides.len();
            let work = self.fetcher.fetch(&self.timeline, &request, &mut self.draft.slides);
            let moves = self.draft.slides.len() - before;
            self.play_last(moves);
            meter.spend(work + WORK_PER_MOVE * moves as u64 + WORK_PER_PALLET * self.wait_costs.len() as u64)?;
        }
        Ok(())
    }

    fn next_pallet(&self, variation: &Variation) -> Option<(Rank, Square)> {
        let horizon = if self.start.motion() == Motion::Block { BLOCK_HORIZON } else { PARALLEL_HORIZON };
        let position = self.timeline.position();
        let lateness = |&(rank, place): &(Rank, Square)| {
            let distance = position.floor().distance(place) as f32;
            let late = self.timeline.last_use(place) as f32
                + variation.nearest_first * distance
                + variation.delays[rank as usize];
            // The bits of a float that is not negative rise with it.
            late.to_bits()
        };
        position.waiting_by_rank().filter(|&(_, place)| self.timeline.last_use(place) < horizon).min_by_key(lateness)
    }

    /// The weighted wait, with a guess for what lies past the horizon, and a price for the moves.
    fn score(&self) -> f32 {
        let position = self.timeline.position();
        let arrival =
            |place: Square| self.timeline.last_use(place) as f32 + PACE * position.floor().distance(place) as f32;
        let unserved = position.waiting_by_rank().map(|(rank, place)| self.wait_costs[rank as usize] * arrival(place));
        self.wait + unserved.sum::<f32>() + MOVE_PRICE * self.draft.slides.len() as f32
    }

    /// Takes the moves of the next step out of the plan. The timeline says which squares the plan uses.
    pub fn take_first_step(mut self, plan: &mut Advances) -> (Vec<Slide>, Timeline) {
        self.timeline.reset_to(self.start);
        let mut first = Vec::new();
        for advance in std::mem::take(plan).iter() {
            for &slide in advance {
                let list = if self.timeline.play(slide) == 1 { &mut first } else { &mut plan.slides };
                list.push(slide);
            }
            plan.end_advance();
        }
        (first, self.timeline)
    }
}
