//! Where the ships not yet found are likely to be, inside a window of the chart.
//!
//! Counting placements treats ships as independent. They exclude each other, so each placement is then
//! discounted by its crowding: the expected number of other ships on it or beside it. A straight ship meets
//! that region in one piece, which has one more cell than it has links between cells. So the crowding is
//! the region's sum of cell chances less its sum of link chances.

use super::chart::{Chart, Mark, LONGEST};
use super::plane::{Lane, Plane, LANES};
use grid::Cell;
use std::iter::StepBy;
use std::ops::Range;

/// Empty cells around the window, so that no sum needs a bounds test of its own.
const PADDING: usize = LONGEST;

#[derive(Clone, Default, PartialEq)]
pub struct Window {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

impl Window {
    pub fn whole(chart: &Chart) -> Window {
        Window { rows: 0..chart.shape.rows, cols: 0..chart.shape.cols }
    }

    pub fn around(chart: &Chart, centre: Cell, radius: usize) -> Window {
        let reach = |middle: usize, side: usize| middle.saturating_sub(radius)..side.min(middle + radius + 1);
        Window { rows: reach(centre.row, chart.shape.rows), cols: reach(centre.col, chart.shape.cols) }
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.rows.contains(&cell.row) && self.cols.contains(&cell.col)
    }
}

/// Expected ships on each cell, and on each link from a cell to the next along either axis.
#[derive(Default)]
pub struct Field {
    pub cells: Plane,
    pub links: [Plane; 2],
}

impl Field {
    fn reset(&mut self, length: usize) {
        self.cells.reset(length);
        self.links.iter_mut().for_each(|plane| plane.reset(length));
    }

    #[inline(always)]
    fn get(&self, at: usize) -> [Lane; 3] {
        [self.cells.get(at), self.links[0].get(at), self.links[1].get(at)]
    }

    /// Stores `base + factor * term`.
    #[inline(always)]
    fn set(&mut self, at: usize, base: [Lane; 3], factor: f32, term: [Lane; 3]) {
        self.cells.set(at, base[0] + term[0].times(factor));
        self.links[0].set(at, base[1] + term[1].times(factor));
        self.links[1].set(at, base[2] + term[2].times(factor));
    }

    /// Spreads placements, held at their bows, over their cells and links.
    #[inline(always)]
    fn spread(&mut self, at: usize, bows: &[Plane; 2], steps: [usize; 2], size: usize) {
        let links = [bows[0].trail(at, steps[0], size - 1), bows[1].trail(at, steps[1], size - 1)];
        let sterns = bows[0].get(at - (size - 1) * steps[0]) + bows[1].get(at - (size - 1) * steps[1]);
        self.cells.set(at, links[0] + links[1] + sterns);
        self.links[0].set(at, links[0]);
        self.links[1].set(at, links[1]);
    }
}

/// Arrays are indexed by size, and valid for the sizes afloat.
#[derive(Default)]
pub struct Beliefs {
    window: Window,
    pub steps: [usize; 2],
    pub open: Plane,
    /// 1 at the bow of each placement along each axis.
    pub bows: [[Plane; 2]; LONGEST + 1],
    pub counts: [Field; LONGEST + 1],
    /// The counts discounted by crowding, and the factor that restores their total.
    pub discounted: [Field; LONGEST + 1],
    pub restore: [f32; LONGEST + 1],
    /// All sizes together, before and after the discount.
    pub independent: Field,
    pub likely: Field,
    odds: [f32; LONGEST + 1],
    others: Field,
    weights: [Plane; 2],
    band: Plane,
}

impl Beliefs {
    pub fn index(&self, cell: Cell) -> usize {
        (cell.row - self.window.rows.start + PADDING) * self.steps[1] + cell.col - self.window.cols.start + PADDING
    }

    pub fn lanes(&self) -> StepBy<Range<usize>> {
        let first = PADDING * self.steps[1] + PADDING;
        (first..first + self.window.rows.len() * self.steps[1] - PADDING).step_by(LANES)
    }

    /// A partial window keeps the odds of the last whole one, so that their values compare.
    pub fn update(&mut self, chart: &Chart, window: Window) {
        let whole = window == Window::whole(chart);
        self.load(chart, window);
        for size in chart.sizes(1) {
            if whole {
                self.odds[size] = chart.odds(size);
            }
            self.count(size);
        }
        for size in chart.sizes(1) {
            let total = self.discount(size, self.odds[size] / chart.afloat[size] as f32);
            if whole {
                self.restore[size] = chart.placements[size] as f32 / (total + 1e-6);
            }
            let (factor, likely) = (self.odds[size] * self.restore[size], self.lanes());
            for at in likely {
                self.discounted[size].spread(at, &self.weights, self.steps, size);
                let sum = self.likely.get(at);
                self.likely.set(at, sum, factor, self.discounted[size].get(at));
            }
        }
    }

    fn load(&mut self, chart: &Chart, window: Window) {
        self.steps = [1, window.cols.len() + PADDING];
        let length = (window.rows.len() + 2 * PADDING) * self.steps[1] + 2 * PADDING + LANES;
        if (window.rows.len(), window.cols.len()) != (self.window.rows.len(), self.window.cols.len()) {
            self.bows.iter_mut().flatten().chain(&mut self.weights).for_each(|plane| plane.reset(length));
            self.counts.iter_mut().chain(&mut self.discounted).for_each(|field| field.reset(length));
            self.others.reset(length);
            self.band.reset(length);
            self.open.reset(length);
        }
        self.independent.reset(length);
        self.likely.reset(length);
        self.window = window;
        for row in self.window.rows.clone() {
            let first = Cell { row, col: self.window.cols.start };
            let (at, marks) = (self.index(first), &chart.marks[chart.spot(first)..][..self.window.cols.len()]);
            for (open, &mark) in self.open.0[at..].iter_mut().zip(marks) {
                *open = f32::from(u8::from(mark == Mark::Open));
            }
        }
    }

    fn count(&mut self, size: usize) {
        for at in self.lanes() {
            for (bows, &step) in self.bows[size].iter_mut().zip(&self.steps) {
                let open = &self.open;
                bows.set(at, (1..size).fold(open.get(at), |fits, part| fits * open.get(at + part * step)));
            }
        }
        for at in self.lanes() {
            self.counts[size].spread(at, &self.bows[size], self.steps, size);
            let sum = self.independent.get(at);
            self.independent.set(at, sum, self.odds[size], self.counts[size].get(at));
        }
    }

    /// Weighs each placement against all ships but its own, whose odds are `own`. Returns the total weight.
    fn discount(&mut self, size: usize, own: f32) -> f32 {
        for at in self.lanes() {
            self.others.set(at, self.independent.get(at), -own, self.counts[size].get(at));
        }
        let mut total = Lane::default();
        for axis in 0..2 {
            let (step, side, lanes) = (self.steps[axis], self.steps[1 - axis], self.lanes());
            let (cells, along, across) = (&self.others.cells, &self.others.links[axis], &self.others.links[1 - axis]);
            for at in lanes.clone() {
                let band =
                    cells.trail(at + side, side, 3) - along.trail(at + side, side, 3) - across.trail(at, side, 2);
                self.band.set(at, band);
            }
            for bow in lanes {
                let stern = bow + (size - 1) * step;
                let ahead = cells.get(bow - step) - along.get(bow - step);
                let behind = cells.get(stern + step) + along.get(stern - side) + along.get(stern + side);
                let crowding = self.band.trail(stern, step, size) + ahead + behind;
                // Close to exp(-crowding), with a floor.
                let root = (Lane::all(1.0) - crowding.times(0.25)).max(Lane::all(0.3));
                let weight = self.bows[size][axis].get(bow) * (root * root) * (root * root);
                self.weights[axis].set(bow, weight);
                total = total + weight;
            }
        }
        total.0.iter().sum()
    }
}
