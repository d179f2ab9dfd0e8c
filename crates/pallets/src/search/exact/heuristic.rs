//! How many moves a position probably still needs.

use super::packed::Squares;
use crate::floor::{Square, SquareMap};
use crate::position::Position;
use crate::tunable::tunable;

tunable! {
    /// The weights of the guess at the moves still needed.
    HeuristicWeights {
        /// An advance costs the pallet that is due this much more than a later one, and each next pallet half of that.
        urgency,
        /// The cost of a cell between a hole and the pallet that is due, and between a hole and the next one.
        fetch_due,
        fetch_next,
        /// The extra cost of an advance that can't be part of a zigzag.
        straight,
        /// What an advance costs however many holes there are.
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

#[derive(Clone)]
pub struct Heuristic {
    weights: HeuristicWeights,
    start: Position,
    /// The advances from each square to its door, where a straight one counts for a little more.
    advances: SquareMap<f32>,
    /// What an advance of a pallet is likely to cost, by the number of holes that there will be.
    rates: Vec<f32>,
    /// The cost of a hole's straying one cell from the door, where a long order needs it.
    straying: f32,
}

impl Heuristic {
    pub fn new(start: &Position, weights: HeuristicWeights) -> Heuristic {
        let shape = start.floor().shape();
        let share = start.requests() as f32 / shape.area() as f32;
        let blend = |if_few: f32, if_all: f32| if_few + share * (if_all - if_few);
        let onset = weights.rate_onset * (shape.rows + shape.cols) as f32;
        let first_rate = blend(weights.rate_if_few, weights.rate_if_all);
        let rate = |holes: usize| weights.rate_floor + first_rate * onset / (onset + holes as f32);
        let rates = (0..start.holes_after(start.requests())).map(rate).collect();
        let straying = blend(weights.straying_if_few, weights.straying_if_all);
        let floor = start.floor();
        let mut advances = floor.map(0.0);
        for square in floor.squares() {
            let [across, down] = floor.spans(square, floor.door_of(square));
            advances[square] = floor.distance(square) as f32 + weights.straight * down.abs_diff(across) as f32;
        }
        Heuristic { weights, start: start.clone(), advances, rates, straying }
    }

    fn nearest(&self, holes: &[Square], pallet: Square) -> usize {
        holes.iter().map(|&hole| self.start.floor().gap(hole, pallet)).min().unwrap_or(0)
    }

    /// A guess, for ranking positions that have served the same pallets.
    pub fn likely(&self, squares: &Squares) -> f32 {
        let HeuristicWeights { mut urgency, fetch_due, fetch_next, .. } = self.weights;
        let floor = self.start.floor();
        let holes = squares.holes();
        let mut total = 0.0;
        for (&square, rate) in squares.wanted().iter().zip(&self.rates[holes.len() - 1..]) {
            total += (rate + urgency) * self.advances[square];
            urgency *= 0.5;
        }
        let fetch = |(&square, weight): (&Square, f32)| weight * self.nearest(holes, square) as f32;
        let fetching: f32 = squares.wanted().iter().zip([fetch_due, fetch_next]).map(fetch).sum();
        let spread: usize = holes.iter().map(|&hole| floor.distance(hole)).sum();
        total + self.straying * spread as f32 + fetching
    }
}
