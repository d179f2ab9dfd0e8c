//! How many moves a position still needs: at least, and probably.

use super::packed::Cells;
use crate::bound::steps_and_returns;
use crate::instance::Instance;
use crate::tunable::tunable;

tunable! {
    /// The weights of the guess at the moves still needed.
    HeuristicWeights {
        /// A step costs the pallet that is due this much more than a later one, and each next pallet half of that.
        urgency,
        /// The cost of a cell between a hole and the pallet that is due, and between a hole and the next one.
        fetch_due,
        fetch_next,
        /// The extra cost of a step that can't be part of a zigzag.
        straight,
        /// What a step costs however many holes there are.
        rate_floor,
        /// What it costs beyond that with one hole: where few pallets are wanted, and where all are.
        rate_if_few,
        rate_if_all,
        /// The holes, for each row and column of the store, at which half of that is left.
        rate_onset,
        /// The cost of a hole's straying one cell from the door: where few pallets are wanted, and where all are.
        straying_if_few,
        straying_if_all,
    }
}

/// `tune-pallets exact` tunes these.
pub const HEURISTIC_WEIGHTS: HeuristicWeights = HeuristicWeights {
    urgency: 1.6,
    fetch_due: 1.1,
    fetch_next: 0.7,
    straight: 0.1,
    rate_floor: 0.2,
    rate_if_few: 2.6,
    rate_if_all: 0.8,
    rate_onset: 0.3,
    straying_if_few: 0.2,
    straying_if_all: 0.9,
};

pub struct Heuristic {
    weights: HeuristicWeights,
    /// The rows and columns from each cell to the door.
    offsets: Vec<(i16, i16)>,
    /// What a step of a pallet is likely to cost, by the number of holes that there will be.
    rates: Vec<f32>,
    /// The cost of a hole's straying one cell from the door, where a long order needs it.
    straying: f32,
}

impl Heuristic {
    pub fn new(instance: &Instance, weights: HeuristicWeights) -> Heuristic {
        let (shape, requests) = (instance.shape, instance.requests.len());
        let offsets =
            (0..shape.area()).map(|cell| instance.offsets(cell)).map(|(down, across)| (down as i16, across as i16));
        let share = requests as f32 / shape.area() as f32;
        let blend = |if_few: f32, if_all: f32| if_few + share * (if_all - if_few);
        let onset = weights.rate_onset * (shape.rows + shape.cols) as f32;
        let first_rate = blend(weights.rate_if_few, weights.rate_if_all);
        let rate = |holes: usize| weights.rate_floor + first_rate * onset / (onset + holes as f32);
        let rates = (0..requests + instance.empty.len()).map(rate).collect();
        let straying = blend(weights.straying_if_few, weights.straying_if_all);
        Heuristic { weights, offsets: offsets.collect(), rates, straying }
    }

    fn nearest(&self, holes: &[u32], pallet: u32) -> usize {
        let to = self.offsets[pallet as usize];
        let gap =
            |&hole: &u32| self.offsets[hole as usize].0.abs_diff(to.0) + self.offsets[hole as usize].1.abs_diff(to.1);
        holes.iter().map(gap).min().map_or(0, usize::from)
    }

    fn distance(&self, cell: u32) -> usize {
        (self.offsets[cell as usize].0 + self.offsets[cell as usize].1) as usize
    }

    /// Never too high. It is the bound on all the pallets, or else that on the due one: that must wait for its first
    /// hole, a hole that it uses again must first move twice, and each later pallet then still has its last step.
    pub fn at_least(&self, cells: &Cells) -> usize {
        let Some(&due) = cells.wanted.first() else { return 0 };
        let all = steps_and_returns(cells.wanted.iter().map(|&cell| self.distance(cell)), cells.holes.len());
        let reuses = self.distance(due).saturating_sub(cells.holes.len());
        all.max(self.distance(due) + self.nearest(cells.holes, due) - 1 + 2 * reuses + cells.wanted.len() - 1)
    }

    /// A guess, for ranking positions that have served the same pallets.
    pub fn likely(&self, cells: &Cells) -> f32 {
        let HeuristicWeights { mut urgency, fetch_due, fetch_next, straight, .. } = self.weights;
        let mut total = 0.0;
        for (&cell, rate) in cells.wanted.iter().zip(&self.rates[cells.holes.len() - 1..]) {
            let (down, across) = self.offsets[cell as usize];
            total += (rate + urgency) * (f32::from(down + across) + straight * f32::from((down - across).abs()));
            urgency *= 0.5;
        }
        let fetch = |(&cell, weight): (&u32, f32)| weight * self.nearest(cells.holes, cell) as f32;
        let spread: usize = cells.holes.iter().map(|&hole| self.distance(hole)).sum();
        total + self.straying * spread as f32 + cells.wanted.iter().zip([fetch_due, fetch_next]).map(fetch).sum::<f32>()
    }
}
