//! Moves idle holes into the gaps of lanes, between retrievals.
//!
//! A hole that moves away from the door pulls pallets toward it. Where those are all wanted, they had to make
//! these moves anyway, so the lane comes almost free. One sweep from the door finds each cell's cheapest hole.

use super::eval::Evaluation;
use crate::position::{Position, Slide, Square, HOLE};
use crate::tunable::tunable;

const FAR: f32 = 1e9;
const MOST_HOLES_MOVED: usize = 8;

tunable! {
    /// When a hole is moved into a lane.
    LaneWeights {
        /// The price of moving a wanted pallet toward the door early.
        useful_move,
        /// What filling a gap must gain, in moves.
        least_gain,
    }
}

/// `tune-pallets lanes` tunes these.
pub const LANE_WEIGHTS: LaneWeights = LaneWeights { useful_move: 0.05, least_gain: 0.5 };

pub struct LaneKeeper {
    weights: LaneWeights,
    /// For each cell: what bringing a hole here costs, that hole's worth included, and the cell that it comes by.
    offers: Vec<(f32, u32)>,
    gaps: Vec<(f32, Square)>,
}

impl LaneKeeper {
    pub fn new(weights: LaneWeights) -> LaneKeeper {
        LaneKeeper { weights, offers: Vec::new(), gaps: Vec::new() }
    }

    /// Slides that pay by the evaluation. The position is left as it was.
    pub fn slides(&mut self, position: &mut Position, evaluation: &Evaluation) -> Vec<Slide> {
        self.find_gaps(position, evaluation);
        let (mut slides, mut used) = (Vec::new(), Vec::new());
        for &(_, gap) in &self.gaps {
            let onward = |&square: &Square| Some(self.offers[square].1 as Square).filter(|&next| next != square);
            let mut path: Vec<Square> = std::iter::successors(Some(gap), onward).collect();
            path.reverse();
            if used.contains(&path[0]) || position.cells[path[0]] != HOLE || position.cells[gap] == HOLE {
                continue;
            }
            used.push(path[0]);
            // Each pallet moves up to where the one before it stood, so the holes between them stay holes.
            let mut hole = 0;
            for from in 1..path.len() {
                if position.cells[path[from]] != HOLE {
                    for at in (hole..from).rev() {
                        slides.push(Slide::new(path[at + 1], path[at]));
                        position.shift(Slide::new(path[at + 1], path[at]));
                    }
                    hole = from;
                }
            }
            if used.len() == MOST_HOLES_MOVED {
                break;
            }
        }
        for &Slide { from, to } in slides.iter().rev() {
            position.shift(Slide { from: to, to: from });
        }
        slides
    }

    fn find_gaps(&mut self, position: &Position, evaluation: &Evaluation) {
        self.offers.resize(position.cells.len(), (FAR, 0));
        self.gaps.clear();
        for row in (1..=position.rows).rev() {
            for square in (row * position.width + 1..=row * position.width + position.cols).rev() {
                let (rank, worth) = (position.cells[square], evaluation.hole_worth(square));
                let by =
                    if self.offers[square + 1].0 < self.offers[square + position.width].0 { 1 } else { position.width };
                let wanted = rank as usize != position.requests();
                let cost = self.offers[square + by].0 + if wanted { self.weights.useful_move } else { 1.0 };
                let own = rank == HOLE && square != position.door && worth <= cost;
                self.offers[square] = if own { (worth, square as u32) } else { (cost, (square + by) as u32) };
                if rank != HOLE && worth - cost > self.weights.least_gain {
                    self.gaps.push((cost - worth, square));
                }
            }
        }
        self.gaps.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        self.gaps.truncate(8 * MOST_HOLES_MOVED);
    }
}
