//! Places on the floor as a tree sees them: counted from its root.
//!
//! A tree needs ways that never turn back on either axis. On a bare rectangle all the ways to a door are such. Behind a
//! wall they are so only as far as some corner, which is then the root of a tree of its own.

use crate::floor::{Floor, Slope, Square, SquareMap};
use grid::Cell;

/// For each square, the lowest one to which its way downhill never turns back.
pub fn roots(floor: &Floor) -> SquareMap<Square> {
    let mut roots = floor.map(Square::default());
    for &Slope { square, downhill } in floor.outward() {
        let is_direct = |&root: &Square| {
            floor.spans(square, root).iter().sum::<usize>() + floor.distance(root) == floor.distance(square)
        };
        let known = downhill.into_iter().flatten().flat_map(|ahead| [roots[square + ahead], square + ahead]);
        roots[square] = known.filter(is_direct).min_by_key(|&root| floor.distance(root)).unwrap_or(square);
    }
    roots
}

/// The rows and the columns from a cell to a door. They are negative below the door and east of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Point {
    pub down: i32,
    pub across: i32,
}

impl Point {
    pub const DOOR: Point = Point { down: 0, across: 0 };

    pub fn of(square: Square, door: Square, floor: &Floor) -> Point {
        let cell = floor.cell(square);
        let door = floor.cell(door);
        Point { down: door.row as i32 - cell.row as i32, across: door.col as i32 - cell.col as i32 }
    }

    pub fn square(self, door: Square, floor: &Floor) -> Square {
        let door = floor.cell(door);
        let row = (door.row as i32 - self.down) as usize;
        let col = (door.col as i32 - self.across) as usize;
        floor.square_at(Cell { row, col })
    }

    /// The nearest point of the rectangle with these corners.
    pub fn clamped(self, one: Point, other: Point) -> Point {
        let clamp = |at: i32, one: i32, other: i32| at.clamp(one.min(other), one.max(other));
        Point { down: clamp(self.down, one.down, other.down), across: clamp(self.across, one.across, other.across) }
    }

    /// The first point that the ways of both to the door can share.
    pub fn meet(self, other: Point) -> Point {
        self.clamped(Point::DOOR, other)
    }

    /// Whether a shortest way from this point to the door can pass the other.
    pub fn can_pass(self, other: Point) -> bool {
        self.meet(other) == other
    }

    pub fn distance(self, other: Point) -> i32 {
        (self.down - other.down).abs() + (self.across - other.across).abs()
    }

    /// The advances to the other point that cannot be part of a zigzag.
    pub fn straight_advances(self, other: Point) -> i32 {
        ((self.down - other.down).abs() - (self.across - other.across).abs()).abs()
    }

    /// Which side of the door it is on, on each axis.
    pub fn quadrant(self) -> [bool; 2] {
        [self.down < 0, self.across < 0]
    }
}
