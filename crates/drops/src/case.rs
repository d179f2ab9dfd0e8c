//! A case and its answer.

/// A case whose sides are less than this is small: a table can hold all of its cells.
pub(crate) const SMALL_SIDE: usize = 128;
pub(crate) const SMALL_CELLS: usize = SMALL_SIDE * SMALL_SIDE;
/// The size at which a waterdrop cracks.
pub(crate) const CRACKING_SIZE: u64 = 5;

/// What has become of a waterdrop by second `T`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It cracked at this second.
    Cracked(u64),
    /// It stands, with this size.
    Standing(u64),
}

/// A cell, counted from 1. It is half the size of a `grid::Cell`, which tells at a million waterdrops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub row: u32,
    pub col: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Waterdrop {
    pub place: Place,
    pub size: u32,
}

/// A valid case: its waterdrops have sizes 1 to 4 and stand on distinct cells of the grid.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub(crate) corner: Place,
    pub(crate) seconds: u64,
    pub(crate) waterdrops: Vec<Waterdrop>,
    pub(crate) start: Place,
}

impl Place {
    /// Its index in the table of a small case.
    pub fn small_index(self) -> usize {
        (self.row as usize * SMALL_SIDE + self.col as usize) % SMALL_CELLS
    }
}

impl Case {
    pub(crate) fn is_small(&self) -> bool {
        (self.corner.row.max(self.corner.col) as usize) < SMALL_SIDE
    }
}
