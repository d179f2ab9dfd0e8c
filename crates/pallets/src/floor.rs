//! The floor of a store: its walls, its doors, the distances on it, and the way downhill. Nothing else does geometry.
//!
//! Each square drains to its nearest door, and a tie goes to the door that comes first. Every shortest way from a
//! square to that door then stays among the squares of the same door, so the ways to different doors never meet.
//! A cell from which no way leads to a door counts as a wall.

mod cuts;
mod distances;
mod exits;
mod square;

pub use cuts::{Cuts, HoleCounts};
use distances::Distances;
pub use distances::UNREACHABLE;
pub use exits::Exits;
use fxhash::FxHashMap;
use grid::{Cell, Heading, Shape};
use itertools::Itertools;
pub use square::{Axis, Offset, Slide, Square, SquareMap};
use std::sync::{Arc, Mutex, OnceLock};

/// Where a square drains to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Drain {
    /// The distance to the door, plus its toll.
    height: u32,
    door: Square,
    distance: u32,
}

const WALL: Drain = Drain { height: u32::MAX / 2, door: Square(0), distance: u32::MAX / 2 };

/// A square with its offsets toward its door, at most one on each axis.
#[derive(Clone, Copy)]
pub struct Slope {
    pub square: Square,
    pub downhill: [Option<Offset>; 2],
}

pub struct Floor {
    shape: Shape,
    /// The bits of a square that hold its column. They let a square split without a division.
    column_bits: u32,
    doors: Vec<Square>,
    drains: SquareMap<Drain>,
    outward: Vec<Slope>,
    /// `None` without walls.
    distances: Option<Arc<Distances>>,
    exits: OnceLock<Option<Exits>>,
    /// Those with a single door that have been asked for.
    by_door: Mutex<FxHashMap<Square, Arc<Floor>>>,
}

impl Floor {
    /// Doors and walls are cell indexes in rising order.
    pub fn new(shape: Shape, doors: &[usize], walls: &[usize]) -> Floor {
        let column_bits = (shape.cols + 2).next_power_of_two().ilog2();
        let drains = SquareMap(vec![WALL; (shape.rows + 2) << column_bits]);
        let mut floor = Floor {
            shape,
            column_bits,
            doors: Vec::new(),
            drains,
            outward: Vec::new(),
            distances: None,
            exits: OnceLock::new(),
            by_door: Mutex::default(),
        };
        let mut is_open = floor.map(false);
        shape.cells().for_each(|cell| is_open[floor.square_at(cell)] = true);
        walls.iter().for_each(|&wall| is_open[floor.square(wall)] = false);
        floor.doors = doors.iter().map(|&door| floor.square(door)).filter(|&door| is_open[door]).collect();
        floor.distances = (!walls.is_empty()).then(|| Arc::new(Distances::new(&floor)));
        floor.drain(&vec![0; doors.len()], |square| is_open[square]);
        floor
    }

    /// The same floor with only these of its doors, which are in rising order.
    pub fn with_doors(self: &Arc<Floor>, doors: &[Square]) -> Arc<Floor> {
        let make = || {
            let cells = doors.iter().map(|&door| self.index(door)).collect_vec();
            Arc::new(Floor::new(self.shape, &cells, &self.walls().collect_vec()))
        };
        match doors {
            _ if doors == self.doors => self.clone(),
            &[door] => self.by_door.lock().expect("no thread panics").entry(door).or_insert_with(make).clone(),
            _ => make(),
        }
    }

    /// Each door counts as farther away by its toll, and so drains fewer squares. One that drains none is no door.
    pub fn with_tolls(&self, tolls: &[u32]) -> Floor {
        let mut floor = Floor {
            doors: self.doors.clone(),
            drains: self.map(WALL),
            outward: Vec::new(),
            distances: self.distances.clone(),
            exits: OnceLock::new(),
            by_door: Mutex::default(),
            ..*self
        };
        floor.drain(tolls, |square| self.contains(square));
        floor
    }

    /// A breadth-first search, which each door joins at the height of its toll.
    fn drain(&mut self, tolls: &[u32], is_open: impl Fn(Square) -> bool) {
        let doors = self.doors.iter().zip(tolls).map(|(&door, &height)| Drain { height, door, distance: 0 });
        let mut doors = doors.sorted().peekable();
        let mut level: Vec<Square> = Vec::new();
        while let Some(height) =
            level.first().map(|&square| self.drains[square].height).or(doors.peek().map(|door| door.height))
        {
            for drain in doors.peeking_take_while(|door| door.height == height) {
                self.lower(drain.door, drain, &mut level);
            }
            for square in std::mem::take(&mut level) {
                self.outward.push(Slope { square, downhill: self.downhill(square) });
                let Drain { door, distance, .. } = self.drains[square];
                for near in self.around(square).into_iter().filter(|&near| is_open(near)) {
                    self.lower(near, Drain { height: height + 1, door, distance: distance + 1 }, &mut level);
                }
            }
        }
        self.doors.retain(|&door| self.drains[door].door == door);
    }

    fn lower(&mut self, square: Square, drain: Drain, level: &mut Vec<Square>) {
        level.extend((!self.contains(square)).then_some(square));
        self.drains[square] = self.drains[square].min(drain);
    }

    /// The indexes of the cells that are no part of it.
    pub fn walls(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.shape.area()).filter(|&cell| !self.contains(self.square(cell)))
    }

    pub fn has_walls(&self) -> bool {
        self.distances.is_some()
    }

    /// `None` if no cell cuts the floor in two, so that one hole takes any pallet anywhere.
    pub fn exits(&self) -> Option<&Exits> {
        self.exits.get_or_init(|| (self.has_walls() || self.is_line()).then(|| Exits::new(self)).flatten()).as_ref()
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Whether the store is one cell wide, so that pallets cannot pass each other.
    pub fn is_line(&self) -> bool {
        self.shape.rows == 1 || self.shape.cols == 1
    }

    /// The squares, those of the wall included, that a map has room for.
    pub fn map_size(&self) -> usize {
        self.drains.0.len()
    }

    pub fn map<T: Clone>(&self, value: T) -> SquareMap<T> {
        SquareMap(vec![value; self.map_size()])
    }

    /// The store's squares in reading order.
    pub fn squares(&self) -> impl Iterator<Item = Square> + '_ {
        self.shape.cells().map(|cell| self.square_at(cell)).filter(|&square| self.contains(square))
    }

    /// The square of a cell, given by its index.
    pub fn square(&self, index: usize) -> Square {
        self.square_at(self.shape.cell(index))
    }

    pub fn square_at(&self, Cell { row, col }: Cell) -> Square {
        Square(((row + 1) << self.column_bits | (col + 1)) as u32)
    }

    /// The square is inside the store.
    pub fn cell(&self, square: Square) -> Cell {
        let row = square.id() >> self.column_bits;
        let col = square.id() & ((1 << self.column_bits) - 1);
        Cell { row: row - 1, col: col - 1 }
    }

    pub fn index(&self, square: Square) -> usize {
        self.shape.index(self.cell(square))
    }

    pub fn contains(&self, square: Square) -> bool {
        self.drains[square].height != WALL.height
    }

    pub fn offset(&self, heading: Heading) -> Offset {
        match heading {
            Heading::North => Offset(-1 << self.column_bits),
            Heading::South => Offset(1 << self.column_bits),
            Heading::West => Offset(-1),
            Heading::East => Offset(1),
        }
    }

    /// One cell east or south.
    pub fn along(&self, axis: Axis) -> Offset {
        self.offset([Heading::East, Heading::South][axis])
    }

    /// The four neighbours in reading order, of which some may be wall.
    pub fn around(&self, square: Square) -> [Square; 4] {
        [Heading::North, Heading::West, Heading::East, Heading::South].map(|heading| square + self.offset(heading))
    }

    /// The neighbours inside the store.
    pub fn neighbours(&self, square: Square) -> impl Iterator<Item = Square> + '_ {
        let all = Heading::ALL.map(|heading| square + self.offset(heading));
        all.into_iter().filter(|&near| self.contains(near))
    }

    /// The columns and the rows between two squares.
    pub fn spans(&self, one: Square, other: Square) -> [usize; 2] {
        let column = |square: Square| square.0 & ((1 << self.column_bits) - 1);
        let row = |square: Square| square.0 >> self.column_bits;
        [column(one).abs_diff(column(other)) as usize, row(one).abs_diff(row(other)) as usize]
    }

    /// The distance between two squares. On a large floor with walls it is a lower bound, unless the second is a door.
    #[inline]
    pub fn gap(&self, one: Square, other: Square) -> usize {
        let [across, down] = self.spans(one, other);
        self.distances.as_ref().map_or(across + down, |distances| distances.gap(self, one, other).max(across + down))
    }

    /// On each axis, an offset that brings a square nearer to a door, round any walls.
    pub fn approach(&self, square: Square, door: Square) -> [Option<Offset>; 2] {
        if door == self.door_of(square) {
            return self.downhill(square);
        }
        let gap = self.gap(square, door);
        self.offsets_where(|offset| self.contains(square + offset) && self.gap(square + offset, door) < gap)
    }

    #[inline]
    fn offsets_where(&self, holds: impl Fn(Offset) -> bool) -> [Option<Offset>; 2] {
        Axis::BOTH.map(|axis| [self.along(axis), -self.along(axis)].into_iter().find(|&offset| holds(offset)))
    }

    /// On each axis, the offset toward another square, whatever stands between.
    pub fn toward(&self, from: Square, to: Square) -> [Option<Offset>; 2] {
        let from = self.cell(from);
        let to = self.cell(to);
        let offset = |from: usize, to: usize, axis: Axis| {
            (from != to).then(|| if to > from { self.along(axis) } else { -self.along(axis) })
        };
        [offset(from.col, to.col, Axis::Horizontal), offset(from.row, to.row, Axis::Vertical)]
    }

    pub fn doors(&self) -> &[Square] {
        &self.doors
    }

    pub fn is_door(&self, square: Square) -> bool {
        self.drains[square].distance == 0
    }

    /// The door that a square drains to.
    pub fn door_of(&self, square: Square) -> Square {
        self.drains[square].door
    }

    /// The distance from a square to its door.
    pub fn distance(&self, square: Square) -> usize {
        self.drains[square].distance as usize
    }

    /// On each axis, the offset that brings a square nearer to its door.
    pub fn downhill(&self, square: Square) -> [Option<Offset>; 2] {
        let Drain { height, door, .. } = self.drains[square];
        self.offsets_where(|offset| {
            self.drains[square + offset].height < height && self.door_of(square + offset) == door
        })
    }

    /// Whether a slide brings its pallet nearer to a door.
    pub fn is_downhill(&self, slide: Slide) -> bool {
        self.height(slide.to) < self.height(slide.from)
    }

    /// The distance plus the door's toll. Unlike the distance, it never jumps between neighbours.
    pub fn height(&self, square: Square) -> usize {
        self.drains[square].height as usize
    }

    /// Every square, after those that are downhill of it.
    pub fn outward(&self) -> &[Slope] {
        &self.outward
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::seq::index::sample;
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    #[test]
    fn each_square_drains_to_its_nearest_door_through_squares_that_came_earlier() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..300 {
            let shape = Shape { rows: random.random_range(1..9), cols: random.random_range(1..9) };
            let cells = sample(&mut random, shape.area(), shape.area()).into_vec();
            let (doors, rest) = cells.split_at(random.random_range(1..=shape.area().min(5)));
            let [doors, walls] = [doors, &rest[..random.random_range(0..=rest.len() / 3)]]
                .map(|cells| cells.iter().copied().sorted().collect_vec());
            let floor = Floor::new(shape, &doors, &walls);
            let mut seen = floor.map(false);
            for &Slope { square, downhill } in floor.outward() {
                let nearest = floor.doors().iter().map(|&door| (floor.gap(square, door), door)).min();
                assert_eq!(Some((floor.distance(square), floor.door_of(square))), nearest);
                for offset in downhill.into_iter().flatten() {
                    assert!(seen[square + offset] && floor.door_of(square + offset) == floor.door_of(square));
                }
                assert!(!std::mem::replace(&mut seen[square], true));
            }
            assert_eq!(floor.outward().len(), floor.squares().count());
        }
    }
}
