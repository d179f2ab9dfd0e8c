//! The diagonal lattices that no ship of a given size can slip through, and what each still costs.
//!
//! The cells with `row = phase + slope * col (mod size)` meet every placement once, if the slope is
//! coprime to the size. A lattice costs its cells that such a ship could still cover.

use super::chart::{Chart, LONGEST};
use grid::Cell;

/// The remainder of a value below 16,000 by a ship's size, without a slow division. It is 0 for size 0.
pub fn modulo(value: usize, size: usize) -> usize {
    const RECIPROCALS: [u16; LONGEST + 1] = [0, 0, 32768, 21846, 16384, 13108];
    (usize::from((value as u16).wrapping_mul(RECIPROCALS[size])) * size) >> 16
}

#[derive(Clone, Copy, Default)]
pub struct Lattices {
    /// 0 where there is no such ship.
    pub size: usize,
    /// The cells that a ship of this size could cover.
    pub live: usize,
    pub cheapest: usize,
    /// By row and column modulo the size: the cost of the cheapest lattice through the cell.
    costs: [[usize; LONGEST]; LONGEST],
    /// The slope and phase of one cheapest lattice.
    best: (usize, usize),
}

impl Lattices {
    /// Takes one pass over the chart. The size is at least 2.
    pub fn new(chart: &Chart, size: usize) -> Lattices {
        let mut live = [[0; LONGEST]; LONGEST];
        for row in 0..chart.shape.rows {
            let start = chart.spot(Cell { row, col: 0 });
            for (col, count) in live[row % size][..size].iter_mut().enumerate() {
                let spots = (start + col..start + chart.shape.cols).step_by(size);
                *count += spots.filter(|&spot| chart.span(spot) >= size).count();
            }
        }
        let mut costs = [[usize::MAX; LONGEST]; LONGEST];
        let (mut cheapest, mut best) = (usize::MAX, (0, 0));
        for slope in (1..size).filter(|&slope| (slope, size) != (2, 4)) {
            for phase in 0..size {
                let classes = (0..size).map(|col| ((phase + slope * col) % size, col));
                let cost: usize = classes.clone().map(|(row, col)| live[row][col]).sum();
                classes.for_each(|(row, col)| costs[row][col] = costs[row][col].min(cost));
                if cost < cheapest {
                    cheapest = cost;
                    best = (slope, phase);
                }
            }
        }
        Lattices { size, live: live.iter().flatten().sum(), cheapest, costs, best }
    }

    /// Whether the cell is on one fixed cheapest lattice.
    pub fn prefers(&self, cell: Cell) -> bool {
        modulo(self.best.1 + self.best.0 * cell.col, self.size) == modulo(cell.row, self.size)
    }

    /// The shots that the best lattice through the cell needs beyond the best of all.
    pub fn regret(&self, cell: Cell) -> usize {
        self.costs[modulo(cell.row, self.size)][modulo(cell.col, self.size)] - self.cheapest
    }
}
