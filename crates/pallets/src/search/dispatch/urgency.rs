//! The planner's policy: the pallet that lags most behind its place in the queue goes next.

use super::choices::Choices;
use super::dispatcher::{Dispatcher, Policy};
use super::fetch::FetchRequest;
use crate::budget::{Meter, TurnOver};
use crate::floor::{Slide, Square, SquareMap};
use crate::plan::Cost;
use crate::position::{Position, Rank};
use crate::rules::{Goal, Order};
use crate::search::greedy;
use crate::timeline::Timeline;

/// What the mean departure and the mean moves for each cell of distance add to a score. They break the many ties.
const DEPARTURE_WEIGHT: f32 = 0.1;
const MOVES_WEIGHT: f32 = 0.3;
/// The moves weigh so many times as much once the goal can't get better.
const MOVES_EMPHASIS: f32 = 10.0;

pub const WORK_PER_SQUARE: u64 = 2;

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

struct Urgency<'a> {
    choices: &'a Choices,
    aim: Aim,
    tolerated: f32,
    total_distance: f32,
    /// The squares that a pallet has left on its own way, and the one that is being left.
    lanes: SquareMap<bool>,
    last_place: Option<Square>,
    /// By rank, the soonest that a pallet can be served, as of its last advance. Then their sum and the latest.
    earliest: Vec<f32>,
    wait: f64,
    steps: f32,
    served: usize,
}

/// Makes the plan of these choices. `None` as soon as the score must be above `tolerated`.
pub fn run(
    dispatcher: &mut Dispatcher,
    choices: &Choices,
    aim: Aim,
    tolerated: f32,
    meter: &mut Meter,
) -> Result<Option<Outcome>, TurnOver> {
    let start = dispatcher.start.position();
    meter.spend(WORK_PER_SQUARE * start.floor().map_size() as u64)?;
    let mut policy = Urgency {
        choices,
        aim,
        tolerated,
        total_distance: start.total_distance() as f32,
        lanes: start.floor().map(false),
        last_place: None,
        earliest: start.waiting().map(|place| start.floor().distance(place) as f32).collect(),
        wait: start.total_distance() as f64,
        steps: 0.0,
        served: 0,
    };
    dispatcher.reset();
    dispatcher.run(&mut policy, meter)?;
    let position = dispatcher.timeline.position();
    let moves = dispatcher.advances.slides.len();
    let objective = position.rules().goal.of(dispatcher.timeline.served_since(0).map(|(_, step)| step as usize));
    let outcome = Outcome { cost: Cost { objective, moves }, score: policy.score(position, moves) };
    Ok(position.due().is_none().then_some(outcome))
}

impl Policy for Urgency<'_> {
    const MOST_ACTIVE: usize = 128;

    fn next(&mut self, timeline: &Timeline, moves: usize) -> Option<FetchRequest<'_>> {
        let position = timeline.position();
        let served = std::mem::replace(&mut self.served, position.served());
        timeline.served_since(served).for_each(|(rank, step)| self.expect(rank, step as f32));
        let (rank, place) = self.most_urgent(timeline)?;
        self.last_place.replace(place).inspect(|&left| self.lanes[left] = true);
        self.expect(rank, timeline.last_use(place) as f32 + position.floor().distance(place) as f32);
        let door = self.choices.of(rank).door;
        let noise = self.choices.of(rank).noise(position.floor().gap(place, door));
        let request = FetchRequest {
            rank,
            place,
            door: Some(door),
            weights: &self.choices.weights,
            noise,
            lanes: Some(&self.lanes),
        };
        (self.score(position, moves) <= self.tolerated).then_some(request)
    }

    fn unstick(&mut self, position: &Position, _: Rank, meter: &mut Meter) -> Result<Vec<Slide>, TurnOver> {
        greedy::serve_next(position, meter)
    }
}

impl Urgency<'_> {
    fn expect(&mut self, rank: Rank, step: f32) {
        self.wait += f64::from(step - std::mem::replace(&mut self.earliest[rank as usize], step));
        self.steps = step.max(self.steps);
    }

    fn score(&self, position: &Position, moves: usize) -> f32 {
        let moves = MOVES_WEIGHT * moves as f32 / self.total_distance;
        let objective = if position.rules().goal == Goal::Wait { self.wait as f32 } else { self.steps };
        match self.aim {
            Aim::Goal => objective + moves + DEPARTURE_WEIGHT * self.wait as f32 / position.requests() as f32,
            Aim::Moves => MOVES_EMPHASIS.sqrt() * objective + MOVES_EMPHASIS * moves,
        }
    }

    fn most_urgent(&self, timeline: &Timeline) -> Option<(Rank, Square)> {
        let position = timeline.position();
        let weights = self.choices.weights;
        let mut most_urgent = None;
        let mut highest = f32::MIN;
        for (before, (rank, place)) in position.waiting_by_rank().take(Self::MOST_ACTIVE).enumerate() {
            let own = self.choices.of(rank);
            let distance = position.floor().gap(place, own.door) as f32;
            let is_held =
                position.order() == Order::Given && distance.powi(2) <= weights.holding.powi(2) * before as f32;
            let ahead = weights.chronology * timeline.last_use(place) as f32;
            let urgency = distance + own.priority - weights.spacing * rank as f32 - ahead;
            if urgency > highest && !is_held {
                highest = urgency;
                most_urgent = Some((rank, place));
            }
        }
        most_urgent
    }
}
