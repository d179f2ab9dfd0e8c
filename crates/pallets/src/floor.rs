//! The floor of a store: its doors, the distances to them, and the way downhill. No search knows more of a door.
//!
//! Each square drains to its nearest door, and a tie goes to the door that comes first. Every shortest way from a
//! square to that door then stays among the squares of the same door, so the ways to different doors never meet.

mod square;

use grid::{Cell, Heading, Shape};
pub use square::{Axis, Offset, Slide, Square, SquareMap};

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
}

impl Floor {
    /// `doors` are cell indexes, and there is at least one.
    pub fn new(shape: Shape, doors: &[usize]) -> Floor {
        Floor::with_tolls(shape, doors, &vec![0; doors.len()])
    }

    /// Each door counts as farther away by its toll, and so drains fewer squares. One that drains none is no door.
    pub fn with_tolls(shape: Shape, doors: &[usize], tolls: &[u32]) -> Floor {
        let column_bits = (shape.cols + 2).next_power_of_two().ilog2();
        let drains = SquareMap(vec![WALL; (shape.rows + 2) << column_bits]);
        let mut floor = Floor { shape, column_bits, doors: Vec::new(), drains, outward: Vec::new() };
        floor.doors = doors.iter().map(|&door| floor.square(door)).collect();
        floor.find_nearest_doors(tolls);
        floor.doors.retain(|&door| floor.drains[door].door == door);
        floor.outward = floor.doors.iter().flat_map(|&door| floor.outward_from(door)).collect();
        floor
    }

    /// Two passes are enough for distances on a grid without obstacles.
    fn find_nearest_doors(&mut self, tolls: &[u32]) {
        for (&door, &toll) in self.doors.iter().zip(tolls) {
            self.drains[door] = Drain { height: toll, door, distance: 0 };
        }
        let mut squares: Vec<Square> = self.squares().collect();
        for behind in [[Heading::North, Heading::West], [Heading::South, Heading::East]] {
            for &square in &squares {
                for heading in behind {
                    let near = self.drains[square + self.offset(heading)];
                    self.drains[square] =
                        self.drains[square].min(Drain { height: near.height + 1, distance: near.distance + 1, ..near });
                }
            }
            squares.reverse();
        }
    }

    /// The squares of one door, row by row, which suits the cache.
    fn outward_from(&self, door: Square) -> impl Iterator<Item = Slope> + '_ {
        let ray = move |from: Square, heading: Heading| {
            let squares = (1..).map(move |cells| from + self.offset(heading) * cells);
            squares.take_while(move |&square| self.drains[square].door == door)
        };
        let line = move |middle: Square, heading: Heading| {
            [middle].into_iter().chain(ray(middle, heading)).chain(ray(middle, heading.opposite()))
        };
        let squares = line(door, Heading::North).flat_map(move |middle| line(middle, Heading::West));
        squares.map(move |square| Slope { square, downhill: self.toward(square, door) })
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
        self.shape.cells().map(|cell| self.square_at(cell))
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
        self.drains[square] != WALL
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

    /// The distance between two squares, on each axis.
    pub fn spans(&self, one: Square, other: Square) -> [usize; 2] {
        let column = |square: Square| square.0 & ((1 << self.column_bits) - 1);
        let row = |square: Square| square.0 >> self.column_bits;
        [column(one).abs_diff(column(other)) as usize, row(one).abs_diff(row(other)) as usize]
    }

    /// The distance between two squares.
    pub fn gap(&self, one: Square, other: Square) -> usize {
        let [across, down] = self.spans(one, other);
        across + down
    }

    /// The distance between two squares by a way that avoids a third. `None` if there is no such way.
    pub fn gap_round(&self, one: Square, other: Square, avoided: Square) -> Option<usize> {
        let spans = self.spans(one, other);
        let gap = spans.iter().sum();
        if !spans.contains(&0) || self.gap(one, avoided) + self.gap(avoided, other) > gap {
            return Some(gap);
        }
        (!self.is_line() && one != avoided && other != avoided).then_some(gap + 2)
    }

    /// The squares of such a way, without the first.
    pub fn way_round(&self, from: Square, to: Square, avoided: Square) -> impl Iterator<Item = Square> + '_ {
        let next = move |&at: &Square| {
            let rest = self.gap_round(at, to, avoided)?.checked_sub(1)?;
            let toward = self.toward(at, to).into_iter().flatten().map(|offset| at + offset);
            toward.chain(self.neighbours(at)).find(|&near| self.gap_round(near, to, avoided) == Some(rest))
        };
        std::iter::successors(Some(from), next).skip(1)
    }

    /// On each axis, the offset that brings a square nearer to another.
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
        self.toward(square, self.door_of(square))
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
            let count = random.random_range(1..=shape.area().min(5));
            let floor = Floor::new(shape, &sample(&mut random, shape.area(), count).into_vec());
            let mut seen = floor.map(false);
            for &Slope { square, downhill } in floor.outward() {
                let nearest = floor.doors().iter().map(|&door| (floor.gap(square, door), door)).min();
                assert_eq!(Some((floor.distance(square), floor.door_of(square))), nearest);
                for offset in downhill.into_iter().flatten() {
                    assert!(seen[square + offset] && floor.door_of(square + offset) == floor.door_of(square));
                }
                assert!(!std::mem::replace(&mut seen[square], true));
            }
            assert_eq!(floor.outward().len(), shape.area());
        }
    }
}
