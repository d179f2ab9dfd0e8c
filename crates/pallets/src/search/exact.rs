//! Breadth-first search, step by step, for a plan shorter than the best.
//!
//! A position is dropped when an admissible bound shows that it can't beat the best plan. If a layer is still
//! too wide, only its most promising positions go on, so memory is bounded and the search turns into a beam.
//! What is dropped for width lowers the bound that the search proves; with none dropped, the result is exact.

mod heuristic;
mod layers;
mod packed;

use super::{Progress, Search, Switches, Turn};
use crate::budget::{Meter, TurnOver};
use crate::plan::Cost;
use crate::position::{Position, Start};
use crate::rules::Motion;
use heuristic::Heuristic;
pub use heuristic::{HeuristicWeights, HEURISTIC_WEIGHTS};
use layers::{Found, Layers};
use packed::Packer;

const FIRST_WIDTH: usize = 64;
const WIDEST: usize = 500_000;
/// With more, not even a narrow search gets far.
const MOST_STEPS_FROM_A_POSITION: f64 = 2e5;
const GROWTH: f64 = 4.0;
/// The last search aims to take this share of what is left of the turn.
const CAUTION: f64 = 0.72;

/// Widens the search until it proves its plan, or the turn or the memory is used up.
#[derive(Clone)]
struct Widening {
    /// The widest search that has ended, and the budget that it took.
    width: usize,
    spent: f64,
}

pub fn new(start: &Position, _: &Switches) -> Option<Box<dyn Search>> {
    let shape = start.floor().shape();
    let shifts = match start.motion() {
        Motion::Single => 1,
        Motion::Parallel => 5,
        Motion::Block => shape.rows + shape.cols - 1,
        Motion::Robots(_) => return None,
    };
    // Many holes in a small store get in each other's way, and have fewer steps than a few.
    let holes = (start.holes_after(start.requests()) - 1).min(shape.area() / 3);
    let suits = Packer::fits(start) && (shifts as f64).powi(holes as i32) <= MOST_STEPS_FROM_A_POSITION;
    suits.then(|| Box::new(Widening { width: 0, spent: 0.0 }) as _)
}

impl Widening {
    /// `None` if no wider search would end in time.
    fn next_width(&self, left: f64) -> Option<usize> {
        if self.width == 0 {
            return Some(FIRST_WIDTH);
        }
        let room = CAUTION * left / self.spent;
        // A step that would leave too little room for the next one takes all the room itself.
        let growth = if room > 2.0 * GROWTH * GROWTH { GROWTH } else { room };
        Some(WIDEST.min((self.width as f64 * growth) as usize)).filter(|&width| width > self.width)
    }
}

impl Search for Widening {
    fn run(&mut self, turn: &mut Turn) -> Result<Progress, TurnOver> {
        while self.width < WIDEST {
            let before = turn.meter.spent();
            let Some(width) = self.next_width(turn.meter.length() - before) else { return Ok(Progress::Paused) };
            let known = turn.incumbent().cost;
            let Found { plan, lower_bound } = search(turn.start, HEURISTIC_WEIGHTS, known, width, &mut turn.meter)?;
            *self = Widening { width, spent: turn.meter.spent() - before };
            plan.map(|plan| turn.offer_plan(plan)).transpose()?;
            turn.prove(lower_bound)?;
        }
        Ok(Progress::Exhausted)
    }
}

/// Looks for a plan that costs less than `known`, with layers of about `width`. The position must fit in 128 bits.
pub fn search(
    start: &Start,
    weights: HeuristicWeights,
    known: Cost,
    width: usize,
    meter: &mut Meter,
) -> Result<Found, TurnOver> {
    Layers::new(start, Heuristic::new(start, weights), width, meter)?.search(known, meter)
}
