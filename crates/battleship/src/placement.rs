//! One place where a ship may lie.

use crate::position::Square;

#[derive(Clone, Copy)]
pub struct Placement {
    /// Its northern or western end.
    pub start: Square,
    /// The distance from each of its squares to the next.
    pub step: usize,
    pub size: usize,
    pub chance: f32,
}

impl Placement {
    /// Its squares are `square(0)` to `square(size - 1)`.
    pub fn square(&self, part: usize) -> Square {
        self.start + part * self.step
    }

    pub fn axis(&self) -> usize {
        usize::from(self.step > 1)
    }

    #[inline(never)]
    pub fn covers(&self, square: Square) -> bool {
        (0..self.size).any(|part| self.square(part) == square)
    }
}

/// Scales the chances so that they sum to 1.
#[inline(never)]
pub fn normalise(placements: &mut [Placement]) {
    let mut total = 0.0;
    for placement in placements.iter() {
        total += placement.chance;
    }
    for placement in placements {
        placement.chance /= total;
    }
}
