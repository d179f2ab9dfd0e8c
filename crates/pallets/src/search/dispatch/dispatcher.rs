//! Makes a plan by prioritised planning: again and again, the most urgent pallet gets its next step.
//!
//! Each move is put at the earliest step that its squares allow. So a hole that has been idle sets out long before the
//! pallet comes, and waits in front of it.

use super::choices::Choices;
use super::fetch::{FetchRequest, Fetcher};
use crate::budget::{Meter, TurnOver};
use crate::floor::{Slide, Square, SquareMap};
use crate::plan::Cost;
use crate::position::{Position, Rank};
use crate::rules::{Goal, Order};
use crate::timeline::Timeline;

/// So many of the pallets that are next in the order are on their way at once.
const MOST_ACTIVE: usize = 128;
/// What the mean departure and the mean moves for each cell of distance add to a score. They break the many ties.
const DEPARTURE_WEIGHT: f32 = 0.1;
const MOVES_WEIGHT: f32 = 0.3;
/// The moves weigh so many times as much once the goal can't get better.
const MOVES_EMPHASIS: f32 = 10.0;

const WORK_PER_SQUARE: u64 = 2;
const WORK_PER_ACTIVE_PALLET: u64 = 6;
const WORK_PER_MOVE: u64 = 25;

/// What a score is to bring down.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    Goal,
    Moves,
}

pub struct Outcome {
    pub cost: Cost,
    /// The steps or the total wait, and a little more.
    pub score: f32,
}

pub struct Dispatcher<'a> {
    start: &'a Position,
    timeline: Timeline,
    fetcher: Fetcher,
    /// The squares that a pallet has left on its own way.
    lanes: SquareMap<bool>,
    slides: Vec<Slide>,
    /// By rank, the soonest that a pallet can be served, as of its last advance.
    earliest: Vec<f32>,
    total_distance: f32,
}

impl<'a> Dispatcher<'a> {
    pub fn new(start: &'a Position, meter: &mut Meter) -> Result<Dispatcher<'a>, TurnOver> {
        let floor = start.floor();
        meter.spend(8 * WORK_PER_SQUARE * floor.map_size() as u64)?;
        Ok(Dispatcher {
            start,
            timeline: Timeline::new(start),
            fetcher: Fetcher::new(floor),
            lanes: floor.map(false),
            slides: Vec::new(),
            earliest: Vec::new(),
            total_distance: start.total_distance() as f32,
        })
    }

    /// The moves of the last run, in the order in which they were planned.
    pub fn sequence(&self) -> &[Slide] {
        &self.slides
    }

    /// `None` as soon as the score must be above `tolerated`.
    pub fn run(
        &mut self,
        choices: &Choices,
        aim: Aim,
        tolerated: f32,
        meter: &mut Meter,
    ) -> Result<Option<Outcome>, TurnOver> {
        let floor = self.start.floor();
        meter.spend(WORK_PER_SQUARE * floor.map_size() as u64)?;
        self.timeline.reset_to(self.start);
        self.lanes.fill(false);
        self.slides.clear();
        self.earliest.clear();
        self.earliest.extend(self.start.waiting().map(|place| floor.distance(place) as f32));
        let mut wait = f64::from(self.total_distance);
        let mut steps = 0.0;
        while let Some((rank, place)) = self.most_urgent(choices) {
            let arrival = self.timeline.last_use(place) as f32 + floor.distance(place) as f32;
            wait += f64::from(arrival - std::mem::replace(&mut self.earliest[rank as usize], arrival));
            steps = arrival.max(steps);
            if self.score(aim, steps, wait) > tolerated {
                return Ok(None);
            }
            let served = self.timeline.position().served();
            let first = self.slides.len();
            let door = choices.of(rank).door;
            let noise = choices.of(rank).noise(floor.gap(place, door));
            let request =
                FetchRequest { rank, place, door, weights: &choices.weights, noise, lanes: Some(&self.lanes) };
            let work = self.fetcher.fetch(&self.timeline, &request, &mut self.slides);
            for &slide in &self.slides[first..] {
                self.timeline.play(slide);
            }
            self.lanes[place] = true;
            for (rank, door) in self.timeline.position().departures_since(served) {
                let step = self.timeline.served_at(door) as f32;
                wait += f64::from(step - std::mem::replace(&mut self.earliest[rank as usize], step));
                steps = step.max(steps);
            }
            let active = (self.start.requests() - served).min(MOST_ACTIVE);
            meter.spend(
                work + WORK_PER_ACTIVE_PALLET * active as u64 + WORK_PER_MOVE * (self.slides.len() - first) as u64,
            )?;
        }
        let cost = Cost { objective: self.timeline.objective(), moves: self.slides.len() };
        Ok(Some(Outcome { cost, score: self.score(aim, steps, wait) }))
    }

    fn score(&self, aim: Aim, steps: f32, wait: f64) -> f32 {
        let moves = MOVES_WEIGHT * self.slides.len() as f32 / self.total_distance;
        let objective = if self.start.rules().goal == Goal::Wait { wait as f32 } else { steps };
        match aim {
            Aim::Goal => objective + moves + DEPARTURE_WEIGHT * wait as f32 / self.start.requests() as f32,
            Aim::Moves => MOVES_EMPHASIS.sqrt() * objective + MOVES_EMPHASIS * moves,
        }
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
