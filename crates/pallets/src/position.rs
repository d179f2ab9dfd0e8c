//! A store that a search moves about in, forward and back.

use crate::instance::Instance;
use crate::plan::Move;
use grid::Shape;

pub const HOLE: u32 = u32::MAX;
pub const WALL: u32 = u32::MAX - 1;

/// An index into the position: the row, counted from a wall, in the high bits and the column in the low ones.
pub type Square = usize;

#[derive(Clone, Copy, Default)]
pub struct Slide {
    pub from: u32,
    pub to: u32,
}

impl Slide {
    pub fn new(from: Square, to: Square) -> Slide {
        Slide { from: from as u32, to: to as u32 }
    }
}

#[derive(Clone)]
pub struct Position {
    pub rows: usize,
    pub cols: usize,
    /// A power of two, so that a square splits without a division.
    pub width: usize,
    pub door: Square,
    /// A pallet's place in the order; for all the others, the length of the order.
    pub cells: Vec<u32>,
    /// The square of each requested pallet, and one that the others share.
    pub places: Vec<u32>,
    pub served: usize,
    /// Equal for equal positions, short of a collision.
    pub key: u64,
    first_holes: usize,
    hole_bits: Vec<u64>,
}

/// The change in the key when a pallet stands on a square.
pub fn key_of(rank: u32, square: u32) -> u64 {
    let mixed = (u64::from(rank) << 32 | u64::from(square)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed ^ mixed >> 29).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}

/// The square of a cell, given by its index in the instance.
fn square_of(index: usize, cols: usize, width: usize) -> Square {
    (index / cols + 1) * width + index % cols + 1
}

impl Position {
    pub fn new(instance: &Instance) -> Position {
        let (rows, cols, count) = (instance.shape.rows, instance.shape.cols, instance.requests.len());
        let width = (cols + 2).next_power_of_two();
        let square = |index: usize| square_of(index, cols, width);
        let mut cells = vec![WALL; (rows + 2) * width];
        (0..rows * cols).for_each(|index| cells[square(index)] = count as u32);
        let places: Vec<u32> = instance.requests.iter().map(|&index| square(index) as u32).chain([0]).collect();
        (0..count).for_each(|rank| cells[places[rank] as usize] = rank as u32);
        let (door, hole_bits) = (square(instance.door()), vec![0; cells.len() / 64 + 2]);
        let first_holes = instance.empty.len();
        let mut position =
            Position { rows, cols, width, door, cells, places, served: 0, key: 0, first_holes, hole_bits };
        for &index in &instance.empty {
            position.cells[square(index)] = HOLE;
            position.flip(square(index));
        }
        position
    }

    /// The holes that there are once so many pallets have left.
    pub fn holes_after(&self, served: usize) -> usize {
        self.first_holes + served
    }

    pub fn requests(&self) -> usize {
        self.places.len() - 1
    }

    /// Whether the square holds a requested pallet.
    pub fn is_wanted(&self, square: Square) -> bool {
        (self.cells[square] as usize) < self.requests()
    }

    pub fn split(&self, square: Square) -> (usize, usize) {
        (square >> self.width.trailing_zeros(), square & (self.width - 1))
    }

    pub fn gap(&self, one: Square, other: Square) -> usize {
        let (one, other) = (self.split(one), self.split(other));
        one.0.abs_diff(other.0) + one.1.abs_diff(other.1)
    }

    pub fn around(&self, square: Square) -> [Square; 4] {
        [square - self.width, square - 1, square + 1, square + self.width]
    }

    fn shape(&self) -> Shape {
        Shape { rows: self.rows, cols: self.cols }
    }

    /// A square's index in the instance.
    fn cell(&self, square: Square) -> usize {
        let (row, col) = self.split(square);
        (row - 1) * self.cols + col - 1
    }

    /// What is left to do, as an instance of its own.
    pub fn remainder(&self) -> Instance {
        let requests = self.places[self.served..self.requests()].iter().map(|&place| self.cell(place as Square));
        let empty = (0..self.cells.len()).filter(|&square| self.cells[square] == HOLE).map(|square| self.cell(square));
        Instance { shape: self.shape(), requests: requests.collect(), empty: empty.collect() }
    }

    /// Makes a move of a plan.
    pub fn play(&mut self, made: Move) {
        let [from, to] = [made.from(), made.to(self.shape())].map(|index| square_of(index, self.cols, self.width));
        self.shift(Slide::new(from, to));
        self.release();
    }

    pub fn to_move(&self, Slide { from, to }: Slide) -> Move {
        Move::between(self.cell(from as Square), self.cell(to as Square), self.shape())
    }

    fn flip(&mut self, square: Square) {
        self.hole_bits[square / 64] ^= 1 << (square % 64);
    }

    /// Moves a pallet, which stays in the store, and returns its rank.
    #[inline]
    pub fn shift(&mut self, Slide { from, to }: Slide) -> u32 {
        let rank = std::mem::replace(&mut self.cells[from as Square], HOLE);
        self.cells[to as Square] = rank;
        self.places[rank as usize] = to;
        self.key ^= key_of(rank, from) ^ key_of(rank, to);
        self.flip(from as Square);
        self.flip(to as Square);
        rank
    }

    /// Lets the pallet on the door leave if it is due.
    #[inline]
    pub fn release(&mut self) {
        if self.cells[self.door] as usize == self.served && self.served < self.requests() {
            self.cells[self.door] = HOLE;
            self.flip(self.door);
            self.served += 1;
        }
    }

    /// The inverse of `release`, for taking back a move that ended at `to`.
    #[inline]
    pub fn recall(&mut self, to: u32) {
        if self.cells[to as Square] == HOLE {
            self.served -= 1;
            self.cells[self.door] = self.served as u32;
            self.flip(self.door);
        }
    }

    /// Visits the holes at most `radius` steps from a square, at a cost of a word or so for each row.
    pub fn holes_within(&self, centre: Square, radius: usize, mut visit: impl FnMut(Square)) {
        let (middle, col) = self.split(centre);
        for row in middle.saturating_sub(radius).max(1)..=self.rows.min(middle + radius) {
            let reach = radius - row.abs_diff(middle);
            let (first, last) =
                (row * self.width + col.saturating_sub(reach), row * self.width + self.cols.min(col + reach));
            for word in first / 64..=last / 64 {
                let mut bits = self.hole_bits[word]
                    & !0 << first.saturating_sub(word * 64)
                    & !0 >> (word * 64 + 63).saturating_sub(last);
                while bits != 0 {
                    visit(word * 64 + bits.trailing_zeros() as usize);
                    bits &= bits - 1;
                }
            }
        }
    }
}
