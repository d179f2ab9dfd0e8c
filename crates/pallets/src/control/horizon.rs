//! Plans the next steps of a running store, by large neighbourhood search over a rolling horizon.
//!
//! The plan is kept from step to step. An advance is taken out of it, with all that depend on it, and the gaps are
//! filled again as the dispatcher would, with some noise. The change stays if it lowers the weighted wait.

use crate::budget::{Meter, TurnOver};
use crate::floor::{Slide, Square, SquareMap};
use crate::noise::Noise;
use crate::position::{Position, Rank};
use crate::rules::{Motion, Step};
use crate::search::dispatch::{step_weights_for, Advances, Dispatcher, FetchRequest, Policy, StepWeights};
use crate::timeline::{Entry, Timeline};
use crate::tunable::Tunable;
use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::Rng;
use rand_chacha::ChaCha8Rng;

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
const WORK_PER_MOVE: u64 = 20;
const WORK_PER_PROPOSAL: u64 = 400;

/// What one attempt to fill the gaps does otherwise than the next.
struct Variation<'a> {
    weights: StepWeights,
    /// In the order in which pallets get their advances, a cell of distance counts as so many steps.
    nearest_first: f32,
    /// By rank, in steps. The last is for the new pallets.
    delays: Vec<f32>,
    noisy_share: f32,
    /// A pallet that makes for another door than its nearest.
    detour: Option<(Rank, Square)>,
    random: &'a mut ChaCha8Rng,
}

impl Policy for Variation<'_> {
    const MOST_ACTIVE: usize = usize::MAX;

    /// A pallet gets advances until it is served or has reached the horizon. One on a cell that a new pallet waits for
    /// counts as requested too, and is served by leaving it.
    fn next(&mut self, timeline: &Timeline, _: usize) -> Option<FetchRequest<'_>> {
        let position = timeline.position();
        let horizon = if position.motion() == Motion::Block { BLOCK_HORIZON } else { PARALLEL_HORIZON };
        let entering = position.requests() as Rank;
        let lateness = |&(rank, place): &(Rank, Square)| {
            let distance = if rank == entering { 1.0 } else { position.distance_of(rank, place) as f32 };
            let late = timeline.last_use(place) as f32 + self.nearest_first * distance + self.delays[rank as usize];
            // The bits of a float that is not negative rise with it.
            late.to_bits()
        };
        let (rank, place) = position
            .waiting_by_rank()
            .chain(timeline.awaited_cells().map(|cell| (entering, cell)))
            .filter(|&(rank, place)| timeline.last_use(place) < horizon && self.delays[rank as usize].is_finite())
            .min_by_key(lateness)?;
        let detour = self.detour.filter(|&(chosen, _)| chosen == rank);
        let door = position.goal(rank).unwrap_or(detour.map_or(position.floor().door_of(place), |(_, door)| door));
        let door = (rank != entering).then_some(door);
        let noise =
            if self.random.random::<f32>() < self.noisy_share { Noise(self.random.random()) } else { Noise::default() };
        Some(FetchRequest { rank, place, door, weights: &self.weights, noise, lanes: None })
    }

    /// Such a pallet waits until its request is the oldest.
    fn unstick(&mut self, _: &Position, rank: Rank, _: &mut Meter) -> Result<Vec<Slide>, TurnOver> {
        self.delays[rank as usize] = f32::INFINITY;
        Ok(Vec::new())
    }
}

pub struct Horizon {
    /// By rank and then by entry, what a step of waiting costs.
    wait_costs: Vec<f32>,
    /// Its advances are the draft of another plan.
    dispatcher: Dispatcher,
    /// The squares that an advance which was taken out would have used.
    is_changed: SquareMap<bool>,
}

impl Horizon {
    pub fn new(start: Timeline, wait_costs: Vec<f32>) -> Horizon {
        Horizon { wait_costs, is_changed: start.position().floor().map(false), dispatcher: Dispatcher::new(start) }
    }

    fn start(&self) -> &Position {
        self.dispatcher.start.position()
    }

    /// Extends the plan to the horizon and shortens its wait, as far as the meter allows.
    pub fn improve(&mut self, plan: &mut Advances, meter: &mut Meter, random: &mut ChaCha8Rng) -> Result<(), TurnOver> {
        self.copy_without(plan, |_| false);
        let filled = self.dispatcher.run(&mut self.plain(random), meter);
        plan.clone_from(&self.dispatcher.advances);
        let mut least = weighted_wait(&self.dispatcher, &self.wait_costs);
        filled?;
        let squares = self.start().floor().map_size() as u64;
        let mut failures = 0;
        while failures < FAILURES_PER_ADVANCE * plan.ends.len() {
            meter.spend(WORK_PER_PROPOSAL + WORK_PER_SQUARE * squares + WORK_PER_MOVE * plan.slides.len() as u64)?;
            let chosen = random.random_range(0..plan.ends.len());
            let starts_afresh = random.random_bool(FRESH_START_SHARE);
            self.copy_without(plan, |index| starts_afresh || index == chosen);
            self.dispatcher.run(&mut self.varied(random), meter)?;
            let cost = weighted_wait(&self.dispatcher, &self.wait_costs);
            failures = if cost < least { 0 } else { failures + 1 };
            if cost <= least {
                least = cost;
                std::mem::swap(plan, &mut self.dispatcher.advances);
            }
        }
        Ok(())
    }

    fn plain<'a>(&self, random: &'a mut ChaCha8Rng) -> Variation<'a> {
        let weights = step_weights_for(self.start());
        let delays = vec![0.0; self.start().requests() + 1];
        Variation { weights, nearest_first: 1.0, delays, noisy_share: 0.0, detour: None, random }
    }

    fn varied<'a>(&self, random: &'a mut ChaCha8Rng) -> Variation<'a> {
        let floor = self.start().floor();
        let spread = LONGEST_DELAY * random.random::<f32>();
        let rank = random.random_range(0..self.start().requests().max(1));
        let place = self.start().places().get(rank).copied().unwrap_or(floor.doors()[0]);
        let doors = floor.doors().choose_multiple(random, DOORS_SAMPLED).filter(|&&door| door != floor.door_of(place));
        let door = doors.min_by_key(|&&door| floor.gap(place, door));
        Variation {
            weights: step_weights_for(self.start()).varied(WEIGHT_SPREAD, random),
            nearest_first: 2.0 * random.random::<f32>(),
            delays: (0..=self.start().requests()).map(|_| spread * random.random::<f32>()).collect(),
            noisy_share: MOST_NOISY_SHARE * random.random::<f32>(),
            detour: door.filter(|_| random.random_bool(OTHER_DOOR_SHARE)).map(|&door| (rank as Rank, door)),
            random,
        }
    }

    /// Starts the draft from a plan. An advance is also left out if it shares a square with an earlier one that is, or
    /// if the store has changed under it.
    fn copy_without(&mut self, plan: &Advances, is_chosen: impl Fn(usize) -> bool) {
        self.dispatcher.reset();
        self.is_changed.fill(false);
        for (index, advance) in plan.iter().enumerate() {
            let position = self.dispatcher.timeline.position();
            let squares = || advance.iter().map(|slide| slide.from).chain([advance[0].to]);
            let is_valid = || {
                let has_pallets = advance.iter().all(|slide| position.occupant(slide.from).is_pallet());
                let left = advance[advance.len() - 1].from;
                let is_needed = position.is_requested(left) || self.dispatcher.timeline.awaited_cells().contains(&left);
                has_pallets && position.is_hole(advance[0].to) && is_needed
            };
            if is_chosen(index) || squares().any(|square| self.is_changed[square]) || !is_valid() {
                squares().for_each(|square| self.is_changed[square] = true);
            } else {
                self.dispatcher.add(advance);
            }
        }
    }

    /// Moves the slides of the next step from the plan to `first`. The timeline says which squares the plan uses.
    pub fn take_first_step(self, plan: &mut Advances, first: &mut Vec<Slide>) -> Timeline {
        let mut timeline = self.dispatcher.start;
        for advance in std::mem::take(plan).iter() {
            for &slide in advance {
                let list = if timeline.play(slide) == 1 { &mut *first } else { &mut plan.slides };
                list.push(slide);
            }
            plan.end_advance();
            timeline.admit();
        }
        timeline
    }
}

/// With a guess for what lies past the horizon, and a price for the moves.
fn weighted_wait(Dispatcher { timeline, advances, .. }: &Dispatcher, wait_costs: &[f32]) -> f32 {
    let position = timeline.position();
    let arrival = |rank, place| timeline.last_use(place) as f32 + PACE * position.distance_of(rank, place) as f32;
    let mut queue = 0;
    let mut entry_step = |Entry { cells, made }: &Entry| {
        queue += (position.rules().handling + 1) * Step::from(made.is_none());
        let free = || cells.iter().map(|&cell| timeline.last_use(cell)).min().unwrap_or(0);
        made.map_or_else(|| free() + queue, |(step, _)| step)
    };
    let entered = (position.requests() as Rank..).zip(timeline.entries().iter().map(|entry| entry_step(entry) as f32));
    let served = timeline.served_since(0).map(|(rank, step)| (rank, step as f32));
    let all = served.chain(position.waiting_by_rank().map(|(rank, place)| (rank, arrival(rank, place)))).chain(entered);
    all.map(|(rank, step)| wait_costs[rank as usize] * step).sum::<f32>() + MOVE_PRICE * advances.slides.len() as f32
}
