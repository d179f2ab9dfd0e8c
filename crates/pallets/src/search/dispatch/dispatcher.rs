//! Makes a plan by prioritised planning: again and again, the most urgent pallet gets its next step.
//!
//! Each move is put at the earliest step that its squares allow. So a hole that has been idle sets out long before the
//! pallet comes, and waits in front of it.

use super::choices::Choices;
use super::fetch::{FetchRequest, Fetcher};
use crate::budget::{Meter, Stop};
use crate::floor::{Slide, Square, SquareMap};
use crate::plan::Cost;
use crate::position::{Position, Rank};
use crate::rules::Order;
use crate::timeline::Timeline;

/// So many of the pallets that are next in the order are on their way at once.
const MOST_ACTIVE: usize = 128;
/// What the mean departure and the mean moves for each cell of distance add to a score. They break the many ties.
const DEPARTURE_WEIGHT: f32 = 0.1;
const MOVES_WEIGHT: f32 = 0.3;

const WORK_PER_SQUARE: u64 = 2;
const WORK_PER_ACTIVE_PALLET: u64 = 6;
const WORK_PER_MOVE: u64 = 25;

pub struct Outcome {
    pub cost: Cost,
    /// The steps, and a little more.
    pub score: f32,
}

pub struct Dispatcher<'a> {
    start: &'a Position,
    timeline: Timeline,
    fetcher: Fetcher,
    /// The squares that a pallet has left on its own way.
    lanes: SquareMap<bool>,
    slides: Vec<Slide>,
}

impl<'a> Dispatcher<'a> {
    pub fn new(start: &'a Position, meter: &mut Meter) -> Result<Dispatcher<'a>, Stop> {
        let floor = start.floor();
        meter.spend(8 * WORK_PER_SQUARE * floor.map_size() as u64)?;
        Ok(Dispatcher {
            start,
            timeline: Timeline::new(start),
            fetcher: Fetcher::new(floor),
            lanes: floor.map(false),
            slides: Vec::new(),
        })
    }

    /// The moves of the last run, in the order in which they were planned.
    pub fn sequence(&self) -> &[Slide] {
        &self.slides
    }

    /// `None` as soon as the score must be above `tolerated`.
    pub fn run(&mut self, choices: &Choices, tolerated: f32, meter: &mut Meter) -> Result<Option<Outcome>, Stop> {
        let floor = self.start.floor();
        meter.spend(WORK_PER_SQUARE * floor.map_size() as u64)?;
        self.timeline.reset_to(self.start);
        self.lanes.fill(false);
        self.slides.clear();
        let mut departures = 0.0;
        while let Some((rank, place)) = self.most_urgent(choices) {
            let steps = self.timeline.last_use(place) as f32 + floor.distance(place) as f32;
            if steps + DEPARTURE_WEIGHT * departures / self.start.requests() as f32 > tolerated {
                return Ok(None);
            }
            let served = self.timeline.position().served();
            let first = self.slides.len();
            let request = FetchRequest { rank, place, choices, lanes: &self.lanes };
            let work = self.fetcher.fetch(&self.timeline, &request, &mut self.slides);
            for &slide in &self.slides[first..] {
                self.timeline.play(slide);
            }
            self.lanes[place] = true;
            for (_, door) in self.timeline.position().departures_since(served) {
                departures += self.timeline.served_at(door) as f32;
            }
            let active = (self.start.requests() - served).min(MOST_ACTIVE);
            meter.spend(
                work + WORK_PER_ACTIVE_PALLET * active as u64 + WORK_PER_MOVE * (self.slides.len() - first) as u64,
            )?;
        }
        let cost = Cost { objective: self.timeline.objective(), moves: self.slides.len() };
        let mean_departure = departures / self.start.requests() as f32;
        let moves_per_cell = cost.moves as f32 / self.start.total_distance() as f32;
        Ok(Some(Outcome {
            cost,
            score: cost.objective as f32 + DEPARTURE_WEIGHT * mean_departure + MOVES_WEIGHT * moves_per_cell,
        }))
    }

    /// The pallet that lags most behind its place in the queue.
    fn most_urgent(&self, choices: &Choices) -> Option<(Rank, Square)> {
        let position = self.timeline.position();
        let weights = choices.weights;
        let mut most_urgent = None;
        let mut highest = f32::MIN;
        for (before, (rank, place)) in position.waiting_by_rank().take(MOST_ACTIVE).enumerate() {
            let own = choices.of(rank);
            let distance = position.floor().gap(place, own.door) as f32;
            let is_held =
                position.order() == Order::Given && distance.powi(2) <= weights.holding.powi(2) * before as f32;
            let ahead = weights.chronology * self.timeline.last_use(place) as f32;
            let urgency = distance + own.priority - weights.spacing * rank as f32 - ahead;
            if urgency > highest && !is_held {
                highest = urgency;
                most_urgent = Some((rank, place));
            }
        }
        most_urgent
    }
}
