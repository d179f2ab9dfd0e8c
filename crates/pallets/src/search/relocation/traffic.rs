//! Says what a hole is worth on each square, by how many pallets have come that way or are expected to.
//!
//! Ways through holes are cheap and so are used again, which keeps them empty. Aisles form where they are needed.

use crate::floor::{Floor, Slope, Square, SquareMap};

#[derive(Clone)]
pub struct Traffic {
    counts: SquareMap<f32>,
    /// The count at which a hole has half of its greatest worth.
    pub half: f32,
}

impl Traffic {
    /// So many pallets set out from each square, and take any shortest way to a door.
    pub fn to_doors(floor: &Floor, mut counts: SquareMap<f32>, half: f32) -> Traffic {
        for &Slope { square, downhill } in floor.outward().iter().rev() {
            let share = counts[square] / downhill.iter().flatten().count() as f32;
            downhill.into_iter().flatten().for_each(|offset| counts[square + offset] += share);
        }
        Traffic { counts, half }
    }

    pub fn add(&mut self, square: Square, pallets: f32) {
        self.counts[square] += pallets;
    }

    /// It changes no worth, but lets what comes next count for more.
    pub fn scale(&mut self, floor: &Floor, factor: f32) {
        floor.squares().for_each(|square| self.counts[square] *= factor);
        self.half *= factor;
    }

    /// From 0 to 1. A pallet that is put there is in the way once at most, however many come.
    pub fn worth(&self, square: Square) -> f32 {
        self.counts[square] / (self.counts[square] + self.half)
    }
}
