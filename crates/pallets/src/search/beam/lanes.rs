//! Moves idle holes into the gaps of lanes, between retrievals.
//!
//! A hole that moves away from the door pulls pallets toward it. Where those are all wanted, they had to make
//! these moves anyway, so the lane comes almost free. One pass from the doors finds each cell's cheapest hole.

use super::eval::Evaluation;
use crate::floor::{Floor, Slide, Slope, Square, SquareMap};
use crate::position::{Occupant, Position};
use crate::tunable::tunable;

const MOST_HOLES_MOVED: usize = 8;
const MOST_GAPS: usize = 8 * MOST_HOLES_MOVED;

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

/// The cheapest way to bring a hole to a square.
#[derive(Clone, Copy)]
struct Supply {
    /// With that hole's worth.
    cost: f32,
    /// `None` if it is the square's own hole.
    by: Option<Square>,
}

const NO_SUPPLY: Supply = Supply { cost: 1e9, by: None };

struct Gap {
    loss: f32,
    square: Square,
}

pub struct LaneKeeper {
    weights: LaneWeights,
    supplies: SquareMap<Supply>,
    gaps: Vec<Gap>,
}

impl LaneKeeper {
    pub fn new(floor: &Floor, weights: LaneWeights) -> LaneKeeper {
        LaneKeeper { weights, supplies: floor.map(NO_SUPPLY), gaps: Vec::new() }
    }

    /// Slides that pay by the evaluation. The position is left as it was.
    pub fn slides(&mut self, position: &mut Position, evaluation: &Evaluation) -> Vec<Slide> {
        self.find_gaps(position, evaluation);
        let mut slides = Vec::new();
        let mut used = Vec::new();
        for gap in &self.gaps {
            let mut path: Vec<Square> = std::iter::successors(Some(gap.square), |&at| self.supplies[at].by).collect();
            path.reverse();
            let source = path[0];
            if used.contains(&source) || !position.is_hole(source) || position.is_hole(gap.square) {
                continue;
            }
            used.push(source);
            // Each pallet moves up to where the one before it stood, so the holes between them stay holes.
            let mut hole = 0;
            for from in 1..path.len() {
                if !position.is_hole(path[from]) {
                    for at in (hole..from).rev() {
                        let slide = Slide::new(path[at + 1], path[at]);
                        slides.push(slide);
                        position.shift(slide);
                    }
                    hole = from;
                }
            }
            if used.len() == MOST_HOLES_MOVED {
                break;
            }
        }
        for slide in slides.iter().rev() {
            position.shift(slide.reversed());
        }
        slides
    }

    fn find_gaps(&mut self, position: &Position, evaluation: &Evaluation) {
        self.gaps.clear();
        for &Slope { square, downhill } in position.floor().outward() {
            let by = match downhill.map(|ahead| Some(square + ahead?)) {
                [Some(one), Some(other)] if self.supplies[one].cost < self.supplies[other].cost => one,
                [_, Some(by)] | [Some(by), None] => by,
                // A door keeps its hole.
                [None, None] => continue,
            };
            let occupant = position.occupant(square);
            let worth = evaluation.hole_worth(square);
            let price = if occupant == Occupant::Unrequested { 1.0 } else { self.weights.useful_move };
            let cost = self.supplies[by].cost + price;
            let keeps_own = occupant == Occupant::Hole && worth <= cost;
            self.supplies[square] =
                if keeps_own { Supply { cost: worth, by: None } } else { Supply { cost, by: Some(by) } };
            if occupant != Occupant::Hole && worth - cost > self.weights.least_gain {
                self.gaps.push(Gap { loss: cost - worth, square });
            }
        }
        self.gaps.sort_unstable_by(|a, b| a.loss.total_cmp(&b.loss));
        self.gaps.truncate(MOST_GAPS);
    }
}
