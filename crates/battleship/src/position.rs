//! What is known of a board.
//!
//! Ships share no edge, so a cell beside a hit belongs to that ship or to none. Such cells are closed
//! to ships not yet found, and the placements left for those only ever become fewer.

use grid::{Cell, Shape};

/// The size of the longest ship.
pub const LONGEST: usize = 5;
/// Runs of open cells are measured up to this length, which bounds the cost of a shot.
pub const LONGEST_RUN: u8 = 15;

/// The numbers of ships of size 1 to 5.
pub type Fleet = [usize; LONGEST];
/// A cell's index on a board with a border of one cell, so that each has four neighbours.
pub type Square = usize;
/// A value for each size of ship. Entry 0 is unused.
pub type BySize<T> = [T; LONGEST + 1];

/// The judge's answer to a shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    /// `AGUA`.
    Water,
    /// `TOCADO`.
    Hit,
    /// `HUNDIDO`.
    Sunk,
}

/// What a square may still hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// A ship not yet found may lie here.
    Open,
    /// Not shot, and next to a hit.
    BesideHit,
    /// Part of a ship that is hit and afloat.
    Hit,
    /// Water, a sunk ship, its neighbour, or the border.
    Closed,
}

/// The open cells in a row on either side of an open cell, along one axis.
#[derive(Clone, Copy)]
pub struct Run {
    pub before: u8,
    pub after: u8,
}

impl Run {
    /// The placements along this run that cover its cell.
    pub fn placements(self, size: usize) -> usize {
        let before = usize::from(self.before).min(size - 1);
        let after = usize::from(self.after).min(size - 1);
        (before + after + 2).saturating_sub(size)
    }
}

#[derive(Clone, Copy)]
struct SquareState {
    mark: Mark,
    is_shot: bool,
    is_damaged: bool,
    runs: [Run; 2],
}

/// A board as the replies so far show it.
#[derive(Clone)]
pub struct Position {
    shape: Shape,
    fleet: Fleet,
    squares: Vec<SquareState>,
    afloat: BySize<usize>,
    sizes: Vec<usize>,
    placements: BySize<usize>,
    hits: Vec<Square>,
    shots: Vec<Square>,
    ships_left: usize,
    fullness: f32,
    contradicted: bool,
    key: u64,
    history_key: u64,
}

/// A 64-bit hash.
pub fn hash(value: u64) -> u64 {
    let round = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    round(round(round(value.wrapping_add(1)))).rotate_left(32)
}

impl Position {
    /// Before the first shot.
    pub fn new(shape: Shape, fleet: Fleet) -> Position {
        let Shape { rows, cols } = shape;
        let border = SquareState {
            mark: Mark::Closed,
            is_shot: false,
            is_damaged: false,
            runs: [Run { before: 0, after: 0 }; 2],
        };
        let mut position = Position {
            shape,
            fleet,
            squares: vec![border; (rows + 2) * (cols + 2)],
            afloat: [0; LONGEST + 1],
            sizes: Vec::new(),
            placements: [0; LONGEST + 1],
            hits: Vec::new(),
            shots: Vec::new(),
            ships_left: 0,
            fullness: 0.0,
            contradicted: false,
            key: hash(!((rows << 12 | cols) as u64)),
            history_key: 0,
        };
        let capped = |length: usize| length.min(LONGEST_RUN as usize) as u8;
        let run = |at: usize, side: usize| Run { before: capped(at), after: capped(side - 1 - at) };
        for row in 0..rows {
            for col in 0..cols {
                let square = position.square(Cell { row, col });
                let runs = [run(col, cols), run(row, rows)];
                position.squares[square] = SquareState { mark: Mark::Open, is_shot: false, is_damaged: false, runs };
            }
        }
        for size in 1..LONGEST + 1 {
            position.afloat[size] = fleet[size - 1];
            position.ships_left += fleet[size - 1];
            position.history_key = hash(position.history_key ^ position.key ^ fleet[size - 1] as u64);
            position.placements[size] = rows * (cols + 1).saturating_sub(size) + cols * (rows + 1).saturating_sub(size);
        }
        position.list_sizes();
        position.fullness = position.crowding();
        position
    }

    /// Without the border.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// As it was at the start.
    pub fn fleet(&self) -> Fleet {
        self.fleet
    }

    /// The number of squares, the border's included.
    pub fn squares(&self) -> usize {
        self.squares.len()
    }

    /// The distance between neighbours along a row (axis 0), and along a column (axis 1).
    pub fn steps(&self) -> [usize; 2] {
        [1, self.shape.cols + 2]
    }

    /// The inverse of `cell`.
    pub fn square(&self, cell: Cell) -> Square {
        (cell.row + 1) * self.steps()[1] + cell.col + 1
    }

    /// For a square that is not on the border.
    pub fn cell(&self, square: Square) -> Cell {
        Cell { row: square / self.steps()[1] - 1, col: square % self.steps()[1] - 1 }
    }

    /// North, west, east and south.
    pub fn neighbours(&self, square: Square) -> [Square; 4] {
        [square - self.steps()[1], square - 1, square + 1, square + self.steps()[1]]
    }

    /// The border is closed.
    pub fn mark(&self, square: Square) -> Mark {
        self.squares[square].mark
    }

    /// Whatever the reply was.
    pub fn is_shot(&self, square: Square) -> bool {
        self.squares[square].is_shot
    }

    /// Whether a shot there hit or sank a ship.
    pub fn is_damaged(&self, square: Square) -> bool {
        self.squares[square].is_damaged
    }

    /// By axis. They mean something for an open square only.
    pub fn runs(&self, square: Square) -> [Run; 2] {
        self.squares[square].runs
    }

    /// The longest ship not yet found that could cover the square.
    pub fn span(&self, square: Square) -> usize {
        let SquareState { mark, runs: [across, down], .. } = self.squares[square];
        let longest = 1 + (across.before + across.after).max(down.before + down.after);
        usize::from(mark == Mark::Open) * usize::from(longest)
    }

    /// The number of ships of this size that are not sunk.
    pub fn afloat(&self, size: usize) -> usize {
        self.afloat[size]
    }

    /// The sizes afloat, rising.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// The sizes afloat above 1, rising.
    pub fn long_sizes(&self) -> &[usize] {
        &self.sizes[usize::from(self.afloat[1] > 0)..]
    }

    /// The placements on open cells. A ship of size 1 counts once for each axis.
    pub fn placements(&self, size: usize) -> usize {
        self.placements[size]
    }

    /// The chance of any one placement of this size, were ships independent.
    pub fn prior(&self, size: usize) -> f32 {
        self.afloat[size] as f32 / (self.placements[size] as f32 + 0.01)
    }

    /// The hits on ships afloat, oldest first.
    pub fn hits(&self) -> &[Square] {
        &self.hits
    }

    /// Every shot so far, in order.
    pub fn shots(&self) -> &[Square] {
        &self.shots
    }

    /// Counts `Sunk` replies alone, so it stays right whatever else was misjudged.
    pub fn ships_left(&self) -> usize {
        self.ships_left
    }

    /// The crowding before the first shot. No two ships touch the same edge, and random ships jam at about two thirds.
    pub fn fullness(&self) -> f32 {
        self.fullness
    }

    /// The share of the open cells' edges that the ships afloat touch.
    pub fn crowding(&self) -> f32 {
        let edges = self.placements[1] + self.shape.rows + self.shape.cols;
        ((3 * self.ship_cells() + self.ships_left) as f32 / edges as f32).min(1.0)
    }

    /// Whether a ship has sunk that the fleet does not have.
    pub fn is_contradicted(&self) -> bool {
        self.contradicted
    }

    /// The sum of the hashes of the damaged squares, and a term for the shape.
    pub fn key(&self) -> u64 {
        self.key
    }

    /// A hash of the shape, the fleet, and each shot with its reply.
    pub fn history_key(&self) -> u64 {
        self.history_key
    }

    /// The cells of all ships afloat.
    pub fn ship_cells(&self) -> usize {
        let mut cells = 0;
        for &size in &self.sizes {
            cells += size * self.afloat[size];
        }
        cells
    }

    /// A generous guess at the shots that the board still needs.
    pub fn turns_left(&self) -> usize {
        let hunting = self.sizes.first().map_or(0, |&size| self.placements[size] * (size + 9) / (20 * size));
        1 + hunting + self.ship_cells()
    }

    /// Takes in a shot and its reply.
    pub fn record(&mut self, square: Square, reply: Reply) {
        self.squares[square].is_shot = true;
        self.shots.push(square);
        self.history_key = hash(self.history_key ^ (4 * square + reply as usize) as u64);
        if reply == Reply::Water {
            return self.set_mark(square, Mark::Closed);
        }
        self.squares[square].is_damaged = true;
        self.key = self.key.wrapping_add(hash(square as u64));
        if reply == Reply::Sunk {
            return self.sink(square);
        }
        self.set_mark(square, Mark::Hit);
        self.hits.push(square);
        for &near in &self.neighbours(square) {
            if self.mark(near) == Mark::Open {
                self.set_mark(near, Mark::BesideHit);
            }
        }
    }

    /// Closes the hits that are joined to `last`, and their neighbours.
    fn sink(&mut self, last: Square) {
        let mut parts = vec![last];
        let mut size = 0;
        self.set_mark(last, Mark::Closed);
        while let Some(part) = parts.pop() {
            size += 1;
            for &near in &self.neighbours(part) {
                if self.mark(near) == Mark::Hit {
                    parts.push(near);
                }
                self.set_mark(near, Mark::Closed);
            }
        }
        for &hit in &std::mem::take(&mut self.hits) {
            if self.mark(hit) == Mark::Hit {
                self.hits.push(hit);
            }
        }
        self.ships_left = self.ships_left.saturating_sub(1);
        if size <= LONGEST && self.afloat[size] > 0 {
            self.afloat[size] -= 1;
            self.list_sizes();
        } else {
            self.contradicted = true;
        }
    }

    fn list_sizes(&mut self) {
        self.sizes.clear();
        for size in 1..LONGEST + 1 {
            if self.afloat[size] > 0 {
                self.sizes.push(size);
            }
        }
    }

    #[inline(never)]
    fn set_mark(&mut self, square: Square, mark: Mark) {
        if std::mem::replace(&mut self.squares[square].mark, mark) != Mark::Open {
            return;
        }
        for axis in 0..2 {
            let run = self.runs(square)[axis];
            let step = self.steps()[axis];
            for size in 1..LONGEST + 1 {
                self.placements[size] -= run.placements(size);
            }
            for gap in 0..run.before {
                self.squares[square - (usize::from(gap) + 1) * step].runs[axis].after = gap;
            }
            for gap in 0..run.after {
                self.squares[square + (usize::from(gap) + 1) * step].runs[axis].before = gap;
            }
        }
    }
}
