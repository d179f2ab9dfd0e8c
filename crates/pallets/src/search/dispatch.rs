//! Plans for parallel and block motion, where steps count and holes work side by side.
//!
//! A dispatcher makes one plan from a set of choices, by prioritised planning. Those choices are then searched: first
//! the weights that hold for all pallets, by evolution, and then single decisions, by threshold accepting.

mod choices;
mod dispatcher;
mod fetch;
mod urgency;
mod weights;

use super::threshold::{Limits, Thresholds};
use super::{Progress, Search, Switches, Turn};
use crate::budget::TurnOver;
use crate::position::Position;
use crate::timeline::Timeline;
use crate::tunable::Tunable;
use choices::Choices;
pub use dispatcher::{Advances, Dispatcher, Policy};
pub use fetch::{FetchRequest, Fetcher};
use urgency::Aim;
pub use weights::{step_weights_for, StepWeights};

/// Evolution ends after so many generations, or at this share of the turn.
const GENERATIONS: usize = 12;
const EVOLUTION_UNTIL: f64 = 0.6;
/// A trial is given up once it is this many times as long as the best.
const HOPELESS: f32 = 1.5;
/// In steps. It falls to nothing in each descent.
const FIRST_THRESHOLD: f32 = 1.5;
/// A descent makes so many changes for each step that a pallet has to go, if the turn allows.
const CHANGES_PER_STEP: usize = 100;

#[derive(Clone)]
struct Dispatching {
    weights: StepWeights,
    best: Option<Scored>,
    aim: Aim,
}

#[derive(Clone)]
struct Scored {
    choices: Choices,
    score: f32,
}

pub fn new(start: &Position, _: &Switches) -> Option<Box<dyn Search>> {
    let suits = start.motion().has_steps();
    suits.then(|| Box::new(Dispatching { weights: step_weights_for(start), best: None, aim: Aim::Goal }) as _)
}

impl Search for Dispatching {
    fn run(&mut self, turn: &mut Turn) -> Result<Progress, TurnOver> {
        turn.meter.spend(8 * urgency::WORK_PER_SQUARE * turn.start.floor().map_size() as u64)?;
        let mut dispatcher = Dispatcher::new(Timeline::of(turn.start));
        if self.best.is_none() {
            self.try_weights(self.weights, &mut dispatcher, turn)?;
        }
        loop {
            self.aim_at_moves_once_proven(&mut dispatcher, turn)?;
            let mut own_best = None;
            for _ in 0..GENERATIONS {
                if turn.meter.share_spent() >= EVOLUTION_UNTIL {
                    break;
                }
                let trials = self.weights.trials(&mut turn.random);
                self.weights = StepWeights::evolved(trials, |weights| {
                    let scored = self.try_weights(weights, &mut dispatcher, turn)?;
                    let score = scored.score;
                    own_best = own_best.take().filter(|best: &Scored| best.score <= score).or(Some(scored));
                    Ok(score.into())
                })?;
            }
            // A fresh start is worth a descent only while the turn has room for several.
            let start = own_best.filter(|_| turn.meter.share_spent() < EVOLUTION_UNTIL).or(self.best.clone());
            match start.filter(|_| turn.meter.share_spent() < 1.0) {
                Some(start) => self.descend(start, &mut dispatcher, turn)?,
                None => return Ok(Progress::Paused),
            }
        }
    }
}

impl Dispatching {
    fn aim_at_moves_once_proven(&mut self, dispatcher: &mut Dispatcher, turn: &mut Turn) -> Result<(), TurnOver> {
        let is_proven = turn.incumbent().cost.objective == turn.incumbent().lower_bound.objective;
        let may_switch = is_proven && self.aim == Aim::Goal && !turn.start.rules().has_robots();
        if let Some(best) = self.best.as_mut().filter(|_| may_switch) {
            best.score = urgency::run(dispatcher, &best.choices, Aim::Moves, f32::MAX, &mut turn.meter)?
                .map_or(f32::MAX, |outcome| outcome.score);
            self.aim = Aim::Moves;
        }
        Ok(())
    }

    fn try_weights(
        &mut self,
        weights: StepWeights,
        dispatcher: &mut Dispatcher,
        turn: &mut Turn,
    ) -> Result<Scored, TurnOver> {
        let choices = Choices::new(turn.start, weights);
        let score = self.score(
            &choices,
            self.best.as_ref().map_or(f32::MAX, |best| HOPELESS * best.score + 1.0),
            dispatcher,
            turn,
        )?;
        Ok(Scored { choices, score })
    }

    fn descend(&mut self, mut current: Scored, dispatcher: &mut Dispatcher, turn: &mut Turn) -> Result<(), TurnOver> {
        let limits = Limits { proposals: CHANGES_PER_STEP * turn.start.total_distance(), until: 1.0 };
        let mut thresholds = Thresholds::new(FIRST_THRESHOLD, limits, 1, &turn.meter);
        while let Some(threshold) = thresholds.next(&turn.meter, &mut turn.random) {
            let tolerated = current.score + threshold;
            let choices = current.choices.varied(turn.start, &mut turn.random);
            let score = self.score(&choices, tolerated, dispatcher, turn)?;
            if score <= tolerated && score.is_finite() {
                current = Scored { choices, score };
            }
        }
        Ok(())
    }

    /// A score above `tolerated` may be given as infinite. The best choices are kept, and their plan is offered.
    fn score(
        &mut self,
        choices: &Choices,
        tolerated: f32,
        dispatcher: &mut Dispatcher,
        turn: &mut Turn,
    ) -> Result<f32, TurnOver> {
        let has_robots = turn.start.rules().has_robots();
        let tolerated = if has_robots { f32::MAX } else { tolerated };
        let Some(mut outcome) = urgency::run(dispatcher, choices, self.aim, tolerated, &mut turn.meter)? else {
            return Ok(f32::INFINITY);
        };
        // Only the robots' schedule shows what long carries and short drives are worth.
        if has_robots {
            let cost = turn.offer(&dispatcher.advances.slides)?;
            outcome.score = cost.objective as f32 + cost.moves as f32 / turn.start.total_distance() as f32;
        }
        let is_best = self.best.as_ref().is_none_or(|best| outcome.score < best.score);
        if is_best {
            self.best = Some(Scored { choices: choices.clone(), score: outcome.score });
        }
        if !has_robots && (is_best || outcome.cost < turn.incumbent().cost) {
            turn.offer(&dispatcher.advances.slides)?;
        }
        Ok(outcome.score)
    }
}

/// The steps of the one plan that these weights give, unless it has about `most_steps`.
#[cfg(feature = "tuning")]
pub fn dispatch(start: &crate::position::Start, weights: StepWeights, most_steps: usize) -> Option<usize> {
    crate::budget::with_work(u64::MAX, |mut meter| {
        let outcome = urgency::run(
            &mut Dispatcher::new(Timeline::of(start)),
            &Choices::new(start, weights),
            Aim::Goal,
            most_steps as f32,
            &mut meter,
        );
        Some(outcome.ok()??.cost.objective)
    })
}
