//! Cells, headings and rectangles.

/// A place on a grid, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Grows southward.
    pub row: usize,
    /// Grows eastward.
    pub col: usize,
}

/// One of the four ways to an edge-sharing neighbour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Heading {
    /// Toward row 0.
    North,
    /// Away from row 0.
    South,
    /// Toward column 0.
    West,
    /// Away from column 0.
    East,
}

impl Heading {
    /// All four, in the order of their discriminants.
    pub const ALL: [Heading; 4] = [Heading::North, Heading::South, Heading::West, Heading::East];

    /// The way back.
    pub fn opposite(self) -> Heading {
        Heading::ALL[self as usize ^ 1]
    }
}

/// The size of a rectangular grid.
///
/// ```
/// use grid::{Cell, Heading, Shape};
///
/// let shape = Shape { rows: 3, cols: 2 };
/// assert_eq!(shape.cell(3), Cell { row: 1, col: 1 });
/// assert_eq!(shape.step(shape.cell(3), Heading::East), None);
/// assert_eq!(shape.neighbours(shape.cell(0)).count(), 2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// The height.
    pub rows: usize,
    /// The width.
    pub cols: usize,
}

impl Shape {
    /// The number of cells.
    pub fn area(self) -> usize {
        self.rows * self.cols
    }

    /// Whether the cell is on the grid.
    pub fn contains(self, cell: Cell) -> bool {
        cell.row < self.rows && cell.col < self.cols
    }

    /// The cell's place in reading order, from 0.
    pub fn index(self, cell: Cell) -> usize {
        cell.row * self.cols + cell.col
    }

    /// The inverse of `index`. Panics on a grid without columns.
    pub fn cell(self, index: usize) -> Cell {
        Cell { row: index / self.cols, col: index % self.cols }
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.rows).flat_map(move |row| (0..self.cols).map(move |col| Cell { row, col }))
    }

    /// The next cell that way, if it is on the grid.
    pub fn step(self, Cell { row, col }: Cell, heading: Heading) -> Option<Cell> {
        let next = match heading {
            Heading::North => Cell { row: row.wrapping_sub(1), col },
            Heading::South => Cell { row: row + 1, col },
            Heading::West => Cell { row, col: col.wrapping_sub(1) },
            Heading::East => Cell { row, col: col + 1 },
        };
        Some(next).filter(|&next| self.contains(next))
    }

    /// The cells that share an edge with this one.
    pub fn neighbours(self, cell: Cell) -> impl Iterator<Item = Cell> {
        Heading::ALL.iter().filter_map(move |&heading| self.step(cell, heading))
    }
}
