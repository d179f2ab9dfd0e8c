//! Plans for parallel and block motion, where steps count and holes work side by side.
//!
//! A dispatcher makes one plan from a set of choices, by prioritised planning. Those choices are then searched: first
//! the weights that hold for all pallets, by evolution, and then single decisions, by threshold accepting.

mod choices;
mod dispatcher;
mod fetch;
mod weights;

use super::{Search, Switches, Turn};
use crate::budget::Stop;
use crate::position::Position;
use crate::rules::Motion;
use crate::tunable::Tunable;
use choices::Choices;
use dispatcher::Dispatcher;
use rand::Rng;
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
pub struct Steps {
    weights: StepWeights,
    best: Option<Scored>,
}

#[derive(Clone)]
struct Scored {
    choices: Choices,
    score: f32,
}

pub fn new(start: &Position, _: &Switches) -> Option<Box<dyn Search>> {
    let suits = start.motion() != Motion::Single && !start.floor().is_line();
    suits.then(|| Box::new(Steps::new(step_weights_for(start))) as _)
}

impl Search for Steps {
    fn run(&mut self, turn: &mut Turn) -> Result<(), Stop> {
        let mut dispatcher = Dispatcher::new(turn.start, &mut turn.meter)?;
        if self.best.is_none() {
            self.try_weights(self.weights, &mut dispatcher, turn)?;
        }
        loop {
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
            self.descend(start.ok_or(Stop)?, &mut dispatcher, turn)?;
        }
    }
}

impl Steps {
    pub fn new(weights: StepWeights) -> Steps {
        Steps { weights, best: None }
    }

    fn try_weights(
        &mut self,
        weights: StepWeights,
        dispatcher: &mut Dispatcher,
        turn: &mut Turn,
    ) -> Result<Scored, Stop> {
        let choices = Choices::new(turn.start, weights);
        let known = self.best.as_ref().map_or(turn.incumbent().cost.objective as f32, |best| best.score);
        let score = self.score(&choices, HOPELESS * known + 1.0, dispatcher, turn)?;
        Ok(Scored { choices, score })
    }

    fn descend(&mut self, mut current: Scored, dispatcher: &mut Dispatcher, turn: &mut Turn) -> Result<(), Stop> {
        let changes = CHANGES_PER_STEP * turn.start.total_distance();
        let span = 1.0 - turn.meter.share_spent();
        for change in 0..changes {
            let left = (1.0 - change as f64 / changes as f64).min((1.0 - turn.meter.share_spent()) / span);
            let tolerated = current.score + FIRST_THRESHOLD * left as f32 * turn.random.random::<f32>();
            let choices = current.choices.varied(turn.start, &mut turn.random);
            let score = self.score(
                &choices,
                tolerated.min(HOPELESS * turn.incumbent().cost.objective as f32 + 2.0),
                dispatcher,
                turn,
            )?;
            if score <= tolerated {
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
    ) -> Result<f32, Stop> {
        let Some(outcome) = dispatcher.run(choices, tolerated, &mut turn.meter)? else { return Ok(f32::INFINITY) };
        let is_best = self.best.as_ref().is_none_or(|best| outcome.score < best.score);
        if is_best {
            self.best = Some(Scored { choices: choices.clone(), score: outcome.score });
        }
        if is_best || outcome.cost < turn.incumbent().cost {
            turn.offer(dispatcher.sequence())?;
        }
        Ok(outcome.score)
    }
}

/// The steps of the one plan that these weights give, unless it has about `most_steps`.
#[cfg(feature = "tuning")]
pub fn dispatch(start: &Position, weights: StepWeights, most_steps: usize) -> Option<usize> {
    crate::budget::with_work(u64::MAX, |mut meter| {
        let outcome =
            Dispatcher::new(start, &mut meter).ok()?.run(&Choices::new(start, weights), most_steps as f32, &mut meter);
        Some(outcome.ok()??.cost.objective)
    })
}
