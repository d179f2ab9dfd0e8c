//! A rectangle of the board, to which inference can be confined.

use crate::position::Position;
use grid::Cell;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Window {
    pub top: usize,
    pub left: usize,
    pub rows: usize,
    pub cols: usize,
}

impl Window {
    pub fn whole(position: &Position) -> Window {
        Window { top: 0, left: 0, rows: position.shape().rows, cols: position.shape().cols }
    }

    pub fn around(position: &Position, centre: Cell, radius: usize) -> Window {
        let top = centre.row.saturating_sub(radius);
        let left = centre.col.saturating_sub(radius);
        let rows = position.shape().rows.min(centre.row + radius + 1) - top;
        let cols = position.shape().cols.min(centre.col + radius + 1) - left;
        Window { top, left, rows, cols }
    }
}
