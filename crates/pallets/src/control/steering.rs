//! Decides one step where pallets move by themselves. The oldest request comes first if it is overdue, then the search
//! for the others, and last the idle holes. Each takes only what those before it have left free.

use super::demand::Demand;
use super::horizon::Horizon;
use super::oldest::{patience, Oldest};
use super::parking::Parking;
use crate::budget::Meter;
use crate::floor::{Floor, Slide, Square};
use crate::noise::Noise;
use crate::position::Position;
use crate::search::dispatch::{step_weights_for, Advances, FetchRequest, Fetcher};
use crate::store::{Action, Kind, Store};
use crate::timeline::Timeline;
use rand_chacha::ChaCha8Rng;
use std::sync::Arc;

/// In a store that can't keep up, the holes do more for a few pallets than for all. The limit bounds the work of a step.
const PLANNED_PER_HOLE: f32 = 1.5;
const MOST_PLANNED: usize = 400;

/// What there is to do, and where.
#[derive(Clone, Copy)]
pub struct Work<'a> {
    pub store: &'a Store,
    /// Without the blocked cells.
    pub floor: &'a Arc<Floor>,
    pub demand: &'a Demand,
    pub parking: &'a Parking,
}

impl Work<'_> {
    /// With so many of the wanted pallets.
    fn timeline(&self, pallets: usize) -> Timeline {
        let planned = || self.demand.pallets.iter().take(pallets);
        let mut position = Position::new(self.store, self.floor.clone(), planned().map(|own| own.place).collect());
        position.goals = planned().map(|own| own.door).collect();
        Timeline::new(self.store, position, planned().map(|own| own.kind == Kind::Pick).collect())
    }

    /// The moves that make room for a new pallet whose request is the oldest of all, and has waited too long.
    fn overdue_entry(&self) -> Option<Vec<Slide>> {
        let oldest = self.demand.all().min_by_key(|own| own.ticket).filter(|own| own.kind == Kind::Store)?;
        (self.store.steps() > self.store.requests()[&oldest.ticket].since + patience(self.store)).then_some(())?;
        let timeline = self.timeline(0);
        let weights = step_weights_for(timeline.position());
        let clear = |place: Square| {
            let request =
                FetchRequest { rank: 0, place, door: None, weights: &weights, noise: Noise::default(), lanes: None };
            let mut slides = Vec::new();
            if timeline.position().is_hole(place) {
                return Some(slides);
            }
            Fetcher::new(self.floor).fetch(&timeline, &request, &mut slides);
            Some(slides).filter(|slides| !slides.is_empty())
        };
        self.demand.cells_for(oldest).into_iter().filter_map(clear).min_by_key(Vec::len)
    }
}

#[derive(Default)]
pub struct Steering {
    oldest: Oldest,
    advances: Advances,
}

impl Steering {
    /// For when the floor has changed, or a move has failed.
    pub fn forget_route(&mut self) {
        self.oldest.forget_route();
    }

    pub fn next_action(&mut self, work: &Work, meter: &mut Meter, random: &mut ChaCha8Rng) -> Action {
        let Demand { pallets, entries, .. } = work.demand;
        let planned = MOST_PLANNED.min(2 + (PLANNED_PER_HOLE * work.store.holes().count() as f32) as usize);
        let mut timeline = work.timeline(planned);
        let start = timeline.position().clone();
        let mut action = Action::default();
        if let Some(slides) = work.overdue_entry() {
            self.oldest.forget_route();
            action.slides.extend(slides.into_iter().filter(|&slide| timeline.play(slide) == 1));
        } else {
            self.oldest.watch(work.store, work.floor, pallets);
        }
        if self.oldest.has_route() {
            action.slides = self.oldest.take_first_step(&mut timeline);
        } else {
            entries.iter().for_each(|entry| timeline.expect(work.demand.cells_for(entry)));
            timeline.admit();
        }
        let mut horizon =
            Horizon::new(timeline, pallets.iter().take(planned).chain(entries).map(|own| own.weight).collect());
        let _ = horizon.improve(&mut self.advances, meter, random);
        let mut timeline = horizon.take_first_step(&mut self.advances, &mut action.slides);
        let made =
            entries.iter().zip(timeline.entries()).filter_map(|(wanted, entry)| Some((wanted.ticket, entry.made?)));
        action.entering = made.filter(|&(_, (step, _))| step == 1).map(|(ticket, (_, cell))| (ticket, cell)).collect();
        action.slides.extend(work.parking.slides(&start, &mut timeline));
        action
    }
}
