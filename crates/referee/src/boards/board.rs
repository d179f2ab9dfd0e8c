//! A legal layout of ships.

use grid::{Cell, Heading, Shape};
use std::fmt;
use std::iter::successors;

pub(crate) const LONGEST_SHIP: usize = 5;
pub(crate) const MAX_SIDE: u64 = 1_000;
pub(crate) const MAX_BOARDS: u64 = 1_000_000;

/// The numbers of ships of size 1 to 5.
pub type Fleet = [usize; LONGEST_SHIP];

/// A straight ship, which runs south or east from its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ship {
    pub start: Cell,
    pub size: usize,
    pub vertical: bool,
}

impl Ship {
    pub fn part(self, offset: usize) -> Cell {
        let Cell { row, col } = self.start;
        if self.vertical {
            Cell { row: row + offset, col }
        } else {
            Cell { row, col: col + offset }
        }
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.size).map(move |offset| self.part(offset))
    }
}

/// A ship in six bytes, since a set may hold millions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct StoredShip {
    row: u16,
    col: u16,
    size: u8,
    vertical: bool,
}

/// A board whose ships are straight, at most five long, and share no edge.
///
/// It displays as its part of a board file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    shape: Shape,
    ships: Box<[StoredShip]>,
}

impl Board {
    /// The caller vouches for the layout.
    pub(crate) fn new(shape: Shape, mut ships: Vec<Ship>) -> Board {
        ships.sort_unstable_by_key(|ship| ship.start);
        let stored = |&Ship { start, size, vertical }: &Ship| StoredShip {
            row: start.row as u16,
            col: start.col as u16,
            size: size as u8,
            vertical: vertical && size > 1,
        };
        Board { shape, ships: ships.iter().map(stored).collect() }
    }

    /// Finds the ships in a picture, or a cell that breaks the rules and how it does.
    pub(crate) fn from_picture(shape: Shape, occupied: &[bool]) -> Result<Board, (Cell, String)> {
        let beside = |cell: Cell, heading: Heading| shape.step(cell, heading).filter(|&to| occupied[shape.index(to)]);
        let mut ships = Vec::new();
        for cell in shape.cells().filter(|&cell| occupied[shape.index(cell)]) {
            let [north, south, west, east] = Heading::ALL.map(|heading| beside(cell, heading).is_some());
            if (north || south) && (west || east) {
                return Err((cell, format!("a ship bends or touches another in column {}", cell.col + 1)));
            }
            if !north && !west {
                let heading = if south { Heading::South } else { Heading::East };
                let size = successors(Some(cell), |&part| beside(part, heading)).count();
                if size > LONGEST_SHIP {
                    return Err((cell, format!("the ship in column {} is {size} long; the limit is 5", cell.col + 1)));
                }
                ships.push(Ship { start: cell, size, vertical: south });
            }
        }
        Ok(Board::new(shape, ships))
    }

    /// The size of the board.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// How many ships of each size it holds.
    pub fn fleet(&self) -> Fleet {
        let mut fleet = Fleet::default();
        self.ships().for_each(|ship| fleet[ship.size - 1] += 1);
        fleet
    }

    pub(crate) fn ships(&self) -> impl ExactSizeIterator<Item = Ship> + '_ {
        self.ships.iter().map(|&StoredShip { row, col, size, vertical }| Ship {
            start: Cell { row: row.into(), col: col.into() },
            size: size.into(),
            vertical,
        })
    }

    /// The two lines that open the board, in a file and for a player.
    pub(crate) fn header(&self) -> String {
        let [a, b, c, d, e] = self.fleet();
        format!("{} {}\n{a} {b} {c} {d} {e}\n", self.shape.rows, self.shape.cols)
    }

    /// The rows, in `.` and `#`.
    pub(crate) fn picture(&self) -> Vec<String> {
        let mut rows = vec![vec![b'.'; self.shape.cols]; self.shape.rows];
        self.ships().flat_map(|ship| ship.cells()).for_each(|cell| rows[cell.row][cell.col] = b'#');
        rows.iter().map(|row| String::from_utf8_lossy(row).into_owned()).collect()
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.header())?;
        self.picture().iter().try_for_each(|row| writeln!(f, "{row}"))
    }
}
