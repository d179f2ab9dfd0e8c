//! One place where a ship may lie.

use crate::position::{Mark, Position, Square};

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

    /// Whether it lies along a side of the board.
    pub fn is_along_wall(&self, position: &Position) -> bool {
        let (start, shape) = (position.cell(self.start), position.shape());
        let (line, lines) = [(start.row, shape.rows), (start.col, shape.cols)][self.axis()];
        line == 0 || line + 1 == lines
    }

    /// The squares beside it that are not yet closed.
    #[inline(never)]
    pub fn free_neighbours(&self, position: &Position) -> usize {
        let side = position.steps()[1 - self.axis()];
        let free = |square: Square| usize::from(position.mark(square) != Mark::Closed);
        let mut count = free(self.start - self.step) + free(self.square(self.size));
        for part in 0..self.size {
            count += free(self.square(part) - side) + free(self.square(part) + side);
        }
        count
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
