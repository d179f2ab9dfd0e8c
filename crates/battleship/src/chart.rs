//! What is known of a board. No choice is made here.
//!
//! Ships share no edge, so a cell beside a hit belongs to that ship or to none. Such cells are closed
//! to ships not yet found, and the placements left for those only ever become fewer.

use grid::{Cell, Shape};

pub const LONGEST: usize = 5;
/// Runs of open cells are measured up to this length, which bounds the cost of a shot.
pub const LONGEST_RUN: u8 = 15;

/// The numbers of ships of size 1 to 5.
pub type Fleet = [usize; LONGEST];
/// A cell's index in the chart, which has a border of one cell.
pub type Spot = usize;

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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// A ship not yet found may lie here.
    Open,
    /// Not shot, and next to a hit.
    Beside,
    /// Part of a ship that is wounded and afloat.
    Hit,
    /// Water, a wreck, a wreck's neighbour, or the border.
    Clear,
}

#[derive(Clone)]
pub struct Chart {
    pub shape: Shape,
    /// The distance between neighbours along a row, and along a column.
    pub steps: [usize; 2],
    pub marks: Vec<Mark>,
    /// For an open cell and each axis, the open cells in a row before and after it.
    pub runs: Vec<[[u8; 2]; 2]>,
    /// By size: the ships afloat, and the placements on open cells.
    pub afloat: [usize; LONGEST + 1],
    pub placements: [usize; LONGEST + 1],
    pub hits: Vec<Spot>,
    pub shot: Vec<bool>,
    /// Counts `Sunk` replies alone, so it stays right whatever else was misjudged.
    pub ships_left: usize,
    pub contradicted: bool,
    /// The sum of `scramble` over the damaged spots, and a term for the shape.
    pub damage_key: u64,
}

/// The placements of a ship that cover a cell with these runs around it. A ship of size 1 counts once an axis.
pub fn covering(size: usize, [before, after]: [u8; 2]) -> usize {
    (usize::from(before).min(size - 1) + usize::from(after).min(size - 1) + 2).saturating_sub(size)
}

/// A 64-bit hash.
pub fn scramble(value: u64) -> u64 {
    let round = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    round(round(round(value.wrapping_add(1)))).rotate_left(32)
}

impl Chart {
    pub fn new(shape: Shape, fleet: Fleet) -> Chart {
        let Shape { rows, cols } = shape;
        let spots = (rows + 2) * (cols + 2);
        let mut chart = Chart {
            shape,
            steps: [1, cols + 2],
            marks: vec![Mark::Clear; spots],
            runs: vec![[[0; 2]; 2]; spots],
            afloat: [0; LONGEST + 1],
            placements: [0; LONGEST + 1],
            hits: Vec::new(),
            shot: vec![false; spots],
            ships_left: fleet.iter().sum(),
            contradicted: false,
            damage_key: scramble(!((rows << 12 | cols) as u64)),
        };
        let run = |length: usize| length.min(LONGEST_RUN.into()) as u8;
        for cell in shape.cells() {
            let spot = chart.spot(cell);
            chart.marks[spot] = Mark::Open;
            chart.runs[spot] = [[run(cell.col), run(cols - 1 - cell.col)], [run(cell.row), run(rows - 1 - cell.row)]];
        }
        for size in 1..=LONGEST {
            chart.afloat[size] = fleet[size - 1];
            chart.placements[size] = rows * (cols + 1).saturating_sub(size) + cols * (rows + 1).saturating_sub(size);
        }
        chart
    }

    pub fn spot(&self, cell: Cell) -> Spot {
        (cell.row + 1) * self.steps[1] + cell.col + 1
    }

    pub fn cell(&self, spot: Spot) -> Cell {
        Cell { row: spot / self.steps[1] - 1, col: spot % self.steps[1] - 1 }
    }

    pub fn around(&self, spot: Spot) -> [Spot; 4] {
        [spot - self.steps[1], spot - 1, spot + 1, spot + self.steps[1]]
    }

    /// The sizes afloat, from `least` up.
    pub fn sizes(&self, least: usize) -> impl Iterator<Item = usize> + '_ {
        (least..=LONGEST).filter(move |&size| self.afloat[size] > 0)
    }

    /// The longest ship not yet found that could cover the spot.
    pub fn span(&self, spot: Spot) -> usize {
        let [[west, east], [north, south]] = self.runs[spot];
        usize::from(self.marks[spot] == Mark::Open) * usize::from(1 + (west + east).max(north + south))
    }

    /// The chance of any one placement of this size, were ships independent.
    pub fn odds(&self, size: usize) -> f32 {
        self.afloat[size] as f32 / (self.placements[size] as f32 + 0.01)
    }

    /// A generous guess at the shots that the board still needs.
    pub fn turns_left(&self) -> usize {
        let search = self.sizes(1).next().map_or(0, |size| self.placements[size] * (size + 9) / (20 * size));
        1 + search + self.sizes(1).map(|size| size * self.afloat[size]).sum::<usize>()
    }

    pub fn record(&mut self, spot: Spot, reply: Reply) {
        self.shot[spot] = true;
        if reply != Reply::Water {
            self.damage_key = self.damage_key.wrapping_add(scramble(spot as u64));
        }
        match reply {
            Reply::Water => self.mark(spot, Mark::Clear),
            Reply::Hit => {
                self.mark(spot, Mark::Hit);
                self.hits.push(spot);
                for near in self.around(spot) {
                    if self.marks[near] == Mark::Open {
                        self.mark(near, Mark::Beside);
                    }
                }
            }
            Reply::Sunk => {
                let size = self.clear_wreck(spot);
                let marks = &self.marks;
                self.hits.retain(|&hit| marks[hit] == Mark::Hit);
                self.ships_left = self.ships_left.saturating_sub(1);
                match self.afloat.get_mut(size) {
                    Some(count) if *count > 0 => *count -= 1,
                    _ => self.contradicted = true,
                }
            }
        }
    }

    /// Clears the hits joined to `last` and their neighbours, and returns how many they were.
    fn clear_wreck(&mut self, last: Spot) -> usize {
        let (mut wreck, mut size) = (vec![last], 0);
        self.mark(last, Mark::Clear);
        while let Some(part) = wreck.pop() {
            size += 1;
            for near in self.around(part) {
                if self.marks[near] == Mark::Hit {
                    wreck.push(near);
                }
                self.mark(near, Mark::Clear);
            }
        }
        size
    }

    fn mark(&mut self, spot: Spot, mark: Mark) {
        if std::mem::replace(&mut self.marks[spot], mark) != Mark::Open {
            return;
        }
        for (axis, &step) in self.steps.iter().enumerate() {
            let run = self.runs[spot][axis];
            for size in 1..=LONGEST {
                self.placements[size] -= covering(size, run);
            }
            for gap in 0..run[0] {
                self.runs[spot - (usize::from(gap) + 1) * step][axis][1] = gap;
            }
            for gap in 0..run[1] {
                self.runs[spot + (usize::from(gap) + 1) * step][axis][0] = gap;
            }
        }
    }
}
