//! The cells as the searches address them.

use grid::Heading;
use std::ops::{Add, Index, IndexMut, Mul, Neg, Sub};

/// A cell of the store or of the wall round it, so that every cell of the store has four neighbours.
///
/// The row is in the high bits and the column in the low ones. Squares compare in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(pub(super) u32);

impl Square {
    /// A small number that no other square of the floor has.
    pub fn id(self) -> usize {
        self.0 as usize
    }

    pub fn from_id(id: usize) -> Square {
        Square(id as u32)
    }
}

/// The way from one square to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Offset(pub(super) i32);

impl Add<Offset> for Square {
    type Output = Square;

    fn add(self, offset: Offset) -> Square {
        Square(self.0.wrapping_add_signed(offset.0))
    }
}

impl Sub<Offset> for Square {
    type Output = Square;

    fn sub(self, offset: Offset) -> Square {
        self + -offset
    }
}

impl Neg for Offset {
    type Output = Offset;

    fn neg(self) -> Offset {
        Offset(-self.0)
    }
}

impl Mul<usize> for Offset {
    type Output = Offset;

    fn mul(self, times: usize) -> Offset {
        Offset(self.0 * times as i32)
    }
}

/// The two axes along which a pallet moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Axis {
    Horizontal,
    /// As a robot starts.
    #[default]
    Vertical,
}

impl Axis {
    pub const BOTH: [Axis; 2] = [Axis::Horizontal, Axis::Vertical];

    pub fn of(heading: Heading) -> Axis {
        match heading {
            Heading::North | Heading::South => Axis::Vertical,
            Heading::West | Heading::East => Axis::Horizontal,
        }
    }

    pub fn other(self) -> Axis {
        match self {
            Axis::Horizontal => Axis::Vertical,
            Axis::Vertical => Axis::Horizontal,
        }
    }
}

impl<T> Index<Axis> for [T; 2] {
    type Output = T;

    fn index(&self, axis: Axis) -> &T {
        &self[axis as usize]
    }
}

impl<T> IndexMut<Axis> for [T; 2] {
    fn index_mut(&mut self, axis: Axis) -> &mut T {
        &mut self[axis as usize]
    }
}

/// A pallet's move to a neighbouring square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Slide {
    pub from: Square,
    pub to: Square,
}

impl Slide {
    pub fn new(from: Square, to: Square) -> Slide {
        Slide { from, to }
    }

    pub fn reversed(self) -> Slide {
        Slide { from: self.to, to: self.from }
    }

    pub fn offset(self) -> Offset {
        Offset(self.to.0.wrapping_sub(self.from.0) as i32)
    }

    pub fn heading(self) -> Heading {
        match (self.axis(), self.to > self.from) {
            (Axis::Vertical, true) => Heading::South,
            (Axis::Vertical, false) => Heading::North,
            (Axis::Horizontal, true) => Heading::East,
            (Axis::Horizontal, false) => Heading::West,
        }
    }

    pub fn axis(self) -> Axis {
        if self.offset().0.abs() == 1 {
            Axis::Horizontal
        } else {
            Axis::Vertical
        }
    }
}

/// A value for each square.
#[derive(Debug, Default)]
pub struct SquareMap<T>(pub(super) Vec<T>);

impl<T: Clone> SquareMap<T> {
    /// With those of the wall.
    pub fn squares(&self) -> impl Iterator<Item = Square> {
        (0..self.0.len() as u32).map(Square)
    }

    pub fn fill(&mut self, value: T) {
        self.0.fill(value);
    }
}

// The derived `clone_from` would allocate, and searches reset their maps often.
impl<T: Clone> Clone for SquareMap<T> {
    fn clone(&self) -> Self {
        SquareMap(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl<T> Index<Square> for SquareMap<T> {
    type Output = T;

    fn index(&self, square: Square) -> &T {
        &self.0[square.id()]
    }
}

impl<T> IndexMut<Square> for SquareMap<T> {
    fn index_mut(&mut self, square: Square) -> &mut T {
        &mut self.0[square.id()]
    }
}
