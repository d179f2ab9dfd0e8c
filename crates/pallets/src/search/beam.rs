//! A beam search whose levels are the advances of the pallet that is due.
//!
//! All positions in a level have served the same pallets and have the next one equally far from its door.
//! So they compare fairly by their moves so far and the evaluation of what the rest will cost.

mod eval;
mod lanes;
mod levels;
mod movegen;
mod presets;
mod restarts;
mod tree;
mod weights;

use crate::budget::{Meter, TurnOver};
use crate::floor::Slide;
use crate::position::Position;
pub use lanes::{LaneWeights, LANE_WEIGHTS};
use levels::Beam;
#[cfg(feature = "tuning")]
pub use presets::{preset_for, MANY_HOLES};
pub use restarts::{new, new_keeping_lanes};
pub use weights::Weights;

const WIDEST: usize = 20_000;
const WORK_PER_SQUARE: u64 = 10;

/// How many positions a level keeps.
#[derive(Clone, Copy)]
pub(crate) enum Width {
    Fixed(usize),
    /// As many as let the search end when a share of the turn is spent.
    Until {
        share: f64,
        first: usize,
    },
    /// One, whose lanes are kept open between retrievals.
    KeepingLanes(LaneWeights),
}

/// Measures what a node costs, and gives the width at which the rest of the order ends in time.
struct Pace {
    spent: f64,
    recent_cost: f64,
    recent_nodes: f64,
    advances_left: f64,
}

impl Pace {
    /// After a pallet's retrieval in so many advances, at that width.
    fn next_width(&mut self, advances: f64, width: usize, spent: f64, goal: f64) -> usize {
        // The cost of a node drifts as holes multiply, so only the last eighth or so of the advances left counts.
        let memory = 1.0 - (8.0 * advances / self.advances_left.max(1.0)).min(0.5);
        self.recent_cost = self.recent_cost * memory + spent - self.spent;
        self.recent_nodes = self.recent_nodes * memory + advances * width as f64;
        self.spent = spent;
        self.advances_left -= advances;
        let affordable = (goal - spent) * self.recent_nodes / (self.recent_cost * self.advances_left.max(1.0));
        (affordable as usize).clamp(1, WIDEST.min(2 * width))
    }
}

/// Plans the whole order, which is a given one.
pub(crate) fn search(
    start: &Position,
    weights: Weights,
    width: Width,
    meter: &mut Meter,
) -> Result<Vec<Slide>, TurnOver> {
    meter.spend(WORK_PER_SQUARE * start.floor().map_size() as u64)?;
    let mut beam = Beam::new(start, weights);
    let mut plan = Vec::new();
    let mut now = 1;
    match width {
        Width::Fixed(first) | Width::Until { first, .. } => now = first,
        Width::KeepingLanes(weights) => beam.keep_lanes_by(weights),
    }
    let advances_left = start.total_distance() as f64;
    let mut pace = Pace { spent: meter.share_spent(), recent_cost: 0.0, recent_nodes: 0.0, advances_left };
    for place in start.waiting() {
        beam.retrieve(now, meter, |made| plan.push(made))?;
        if let Width::Until { share, .. } = width {
            now = pace.next_width(start.floor().distance(place) as f64, now, meter.share_spent(), share);
        }
    }
    beam.finish(|made| plan.push(made));
    Ok(plan)
}
