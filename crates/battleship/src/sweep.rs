//! A sweep works through the board in one direction, diagonal after diagonal.
//!
//! While ships of size 1 are afloat, nearly all open water must be shot anyway. The misses that can be spared are those
//! beside a ship not yet found, and a sweep makes the fewest: it meets each ship at one end, with most of its neighbours
//! still to come. The same holds in a jammed fleet. The gain lies in the order of many shots, so the chance of a hit
//! does not show it.

use crate::position::{Position, LONGEST};
use grid::Cell;

/// With true diagonals, a strip three cells wide and full of small ships loses 2% to a sweep row by row.
const NARROW_STEEPNESS: f32 = 30.0;
/// So does a wider board that is full of ships of sizes 1 and 2. The slant grows with the mean size beyond this.
const UNSLANTED_SIZE: f32 = 1.5;
/// With less, the hunt network takes the cells of a row out of order.
const LEAST_SLANT: f32 = 0.5;

/// The diagonals of one board. On a narrow one they stand almost straight across, and among short ships they slant less.
#[derive(Default)]
pub struct Sweep {
    total: f32,
    per_row: f32,
    per_col: f32,
}

impl Sweep {
    pub fn new(position: &Position) -> Sweep {
        let shape = position.shape();
        let slant = (mean_long_size(position) - UNSLANTED_SIZE).clamp(LEAST_SLANT, 1.0);
        let width = shape.rows.min(shape.cols) as f32;
        let across = slant / (1.0 + NARROW_STEEPNESS / (width * width));
        let per_row = if shape.rows < shape.cols { across } else { 1.0 };
        let per_col = if shape.rows < shape.cols { 1.0 } else { across };
        Sweep { total: per_row * shape.rows as f32 + per_col * shape.cols as f32, per_row, per_col }
    }

    /// The diagonals that the sweep has left when it reaches the cell.
    pub fn diagonals_after(&self, cell: Cell) -> f32 {
        self.total - self.per_row * cell.row as f32 - self.per_col * cell.col as f32
    }
}

/// Of the fleet's ships above size 1, or 0 if it has none.
fn mean_long_size(position: &Position) -> f32 {
    let mut ships = 0;
    let mut cells = 0;
    for size in 2..LONGEST + 1 {
        ships += position.fleet()[size - 1];
        cells += position.fleet()[size - 1] * size;
    }
    cells as f32 / ships.max(1) as f32
}
