//! Decides one step. The oldest request's route comes first, then the inbound cells, the other requests, and last the
//! idle holes. Each takes only what those before it have left free.

use super::demand::Wanted;
use super::fleet::{Fleet, Overdue};
use super::horizon::Horizon;
use super::oldest::{patience, Oldest};
use super::parking::Parking;
use crate::budget::Meter;
use crate::floor::{Floor, Slide, Square};
use crate::noise::Noise;
use crate::position::Position;
use crate::search::dispatch::{step_weights_for, Advances, FetchRequest, Fetcher};
use crate::store::{Action, Store, Ticket};
use crate::timeline::Timeline;
use itertools::Itertools;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::sync::Arc;

/// In a store that can't keep up, the holes do more for a few pallets than for all. The limit bounds the work of a step.
const PLANNED_PER_HOLE: f32 = 1.5;
const MOST_PLANNED: usize = 400;

/// What there is to do.
#[derive(Clone, Copy)]
pub struct Work<'a> {
    pub store: &'a Store,
    /// Without the blocked cells.
    pub floor: &'a Arc<Floor>,
    /// The most urgent first.
    pub wanted: &'a [Wanted],
    /// The requests for whose new pallets there is room, and the cells where they may enter.
    pub entering: &'a [Ticket],
    pub inbound: &'a [Square],
}

impl Work<'_> {
    /// With so many of the wanted pallets.
    pub fn timeline(&self, pallets: usize) -> Timeline {
        let (places, stays) = self.wanted.iter().take(pallets).map(|pallet| (pallet.place, pallet.stays)).unzip();
        Timeline::new(self.store, Position::new(self.store, self.floor.clone(), places), stays)
    }

    /// The request for a new pallet that is the oldest of all, has waited too long, and can be served.
    fn overdue_entry(&self) -> Option<Ticket> {
        let &ticket = self.entering.first().filter(|&&own| self.wanted.iter().all(|pallet| own < pallet.ticket))?;
        let is_overdue = self.store.steps() > self.store.requests()[&ticket].since + patience(self.store);
        (is_overdue && !self.clear_inbound(&mut self.timeline(0), |_, _| ()).is_empty()).then_some(ticket)
    }

    /// Plays the moves that empty an inbound cell for each new pallet, and returns them with those cells.
    pub fn clear_inbound(&self, timeline: &mut Timeline, mut made: impl FnMut(Slide, u32)) -> Vec<(Ticket, Square)> {
        let cells = self
            .inbound
            .iter()
            .copied()
            .sorted_by_key(|&cell| (timeline.last_use(cell), !timeline.position().is_hole(cell)));
        let mut clear = |&place: &Square| {
            let weights = step_weights_for(timeline.position());
            let request =
                FetchRequest { rank: 0, place, door: None, weights: &weights, noise: Noise::default(), lanes: None };
            let mut slides = Vec::new();
            if !timeline.position().is_hole(place) {
                Fetcher::new(self.floor).fetch(timeline, &request, &mut slides);
            }
            slides.into_iter().for_each(|slide| made(slide, timeline.play(slide)));
            timeline.position().is_hole(place).then(|| timeline.enter(place)).is_some()
        };
        self.entering.iter().copied().zip(cells.filter(&mut clear)).collect()
    }
}

pub struct Steering {
    random: ChaCha8Rng,
    oldest: Oldest,
    advances: Advances,
    fleet: Fleet,
    pub parking: Parking,
}

impl Steering {
    pub fn new(floor: &Floor) -> Steering {
        let random = ChaCha8Rng::seed_from_u64(0);
        Steering {
            random,
            oldest: Oldest::default(),
            advances: Advances::default(),
            fleet: Fleet::default(),
            parking: Parking::new(floor),
        }
    }

    /// For when the floor has changed, or a move has failed.
    pub fn forget_routes(&mut self) {
        self.oldest.forget_route();
        self.fleet.forget_schedule();
    }

    pub fn next_step(&mut self, work: &Work, meter: &mut Meter) -> Action {
        if !self.fleet.is_kept(work.store) {
            let entry = work.overdue_entry().map(|ticket| Overdue { ticket, route: Vec::new() });
            if entry.is_none() {
                self.oldest.watch(work.store, work.floor, work.wanted);
            } else {
                self.oldest.forget_route();
            }
            if !work.store.rules().has_robots() {
                return self.step_without_robots(work, meter);
            }
            if work.wanted.is_empty() && work.entering.is_empty() {
                self.fleet.park(work, &self.parking);
            } else {
                self.fleet.replan(work, entry.or_else(|| self.oldest.take_route()), meter, &mut self.random);
            }
        }
        self.fleet.take_step(work)
    }

    fn step_without_robots(&mut self, work: &Work, meter: &mut Meter) -> Action {
        let planned = MOST_PLANNED.min(2 + (PLANNED_PER_HOLE * work.store.holes().count() as f32) as usize);
        let mut timeline = work.timeline(planned);
        let start = timeline.position().clone();
        let mut step = Action::default();
        if self.oldest.has_route() {
            step.slides = self.oldest.take_first_step(&mut timeline);
        } else {
            step.entering =
                work.clear_inbound(&mut timeline, |slide, at| step.slides.extend((at == 1).then_some(slide)));
        }
        let mut horizon =
            Horizon::new(timeline, work.wanted.iter().take(planned).map(|pallet| pallet.weight).collect());
        let _ = horizon.improve(&mut self.advances, meter, &mut self.random);
        let mut timeline = horizon.take_first_step(&mut self.advances, &mut step.slides);
        step.slides.extend(self.parking.slides(&start, &mut timeline));
        step
    }
}
