//! Places on the floor as a tree sees them: counted from its door.

use crate::floor::{Floor, Square};
use grid::Cell;

/// The rows and the columns from a cell to a door. They are negative below the door and east of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Point {
    pub down: i32,
    pub across: i32,
}

impl Point {
    pub const DOOR: Point = Point { down: 0, across: 0 };

    /// Counted from the square's own door.
    pub fn of(square: Square, floor: &Floor) -> Point {
        let cell = floor.cell(square);
        let door = floor.cell(floor.door_of(square));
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
