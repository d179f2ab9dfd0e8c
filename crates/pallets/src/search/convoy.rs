//! Gathers the pallets of a short order into convoys, along trees that join them to the doors.
//!
//! A lone pallet costs three to five moves an advance, and the hole's trip to fetch it. In a convoy it costs two.
//! The trees are found by threshold accepting, under three objectives of rising truth and price.

mod descent;
mod gather;
mod neighbours;
mod point;
mod topology;
mod tracks;
mod weights;

use super::itinerary::Itinerary;
use super::threshold::Limits;
use super::{Progress, Search, Switches, Turn};
use crate::budget::TurnOver;
use crate::position::Position;
use descent::{Descent, Objective};
pub use weights::{ConvoyWeights, CONVOY_WEIGHTS};

/// Proposals for each pallet: in the search for the first tree, and in a later one by a model.
const QUICK_PROPOSALS: usize = 200;
const MODEL_PROPOSALS: usize = 3_000;
/// The shares of a turn by which the search for the first tree ends, and those by the two models.
const QUICK_UNTIL: f64 = 0.3;
const EDGES_UNTIL: f64 = 0.2;
const QUEUE_UNTIL: f64 = 0.55;

#[derive(Clone)]
pub struct Convoys {
    weights: ConvoyWeights,
    /// `None` before the first plan.
    descent: Option<Descent>,
}

pub fn new(start: &Position, _: &Switches) -> Option<Box<dyn Search>> {
    let suits = start.requests() > 1;
    suits.then(|| Box::new(Convoys::new(CONVOY_WEIGHTS)) as _)
}

impl Convoys {
    pub fn new(weights: ConvoyWeights) -> Convoys {
        Convoys { weights, descent: None }
    }
}

impl Search for Convoys {
    fn run(&mut self, turn: &mut Turn) -> Result<Progress, TurnOver> {
        let pallets = turn.start.requests();
        let Some(descent) = &mut self.descent else {
            turn.meter.spend(Itinerary::work(turn.start))?;
            let mut descent = Descent::new(Itinerary::new(turn.start).position(), self.weights, &mut turn.meter)?;
            let mut solution = descent.best().clone();
            descent.descend(
                &mut solution,
                Objective::Edges,
                Limits { proposals: QUICK_PROPOSALS * pallets, until: QUICK_UNTIL },
                turn,
            )?;
            let played = descent.play(&solution, usize::MAX, turn);
            self.descent = descent.fewest_moves().map(|_| descent);
            return if played?.is_some() { self.run(turn) } else { Ok(Progress::Exhausted) };
        };
        while turn.meter.share_spent() < QUEUE_UNTIL {
            let mut solution = descent.best().clone();
            for (objective, until) in [(Objective::Edges, EDGES_UNTIL), (Objective::Queue, QUEUE_UNTIL)] {
                descent.descend(
                    &mut solution,
                    objective,
                    Limits { proposals: MODEL_PROPOSALS * pallets, until },
                    turn,
                )?;
                descent.play(&solution, descent.fewest_moves().unwrap_or(usize::MAX), turn)?;
            }
        }
        descent.descend(
            &mut descent.best().clone(),
            Objective::Plan,
            Limits { proposals: usize::MAX, until: 1.0 },
            turn,
        )?;
        Ok(Progress::Paused)
    }
}
