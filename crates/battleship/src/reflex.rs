//! The policy for when time is short: the chance of a hit were ships independent, with a pull toward one lattice.
//!
//! While the weights stand, a cell's score can only fall. So cells wait in buckets by their last score, and
//! are scored again only when theirs is the top bucket. A turn costs constant time, amortised.

use super::chart::{covering, Chart, Mark, Spot, LONGEST};
use super::lattice::Lattices;
use super::wound::{oldest_wound, targets};

const LEVELS: f32 = 250.0;
/// A lattice pays on a wide board only. Its pull is half the most at this many cells; `examples/arena` chose both.
const MOST_PULL: f32 = 2.0;
const HALF_PULL_CELLS: f32 = 100.0;

#[derive(Default)]
pub struct Reflex {
    buckets: Vec<Vec<u32>>,
    /// The top bucket, in reverse reading order: ties broken in order fall into a regular pattern.
    top: Vec<u32>,
    /// The worth of the runs before and after a cell on one axis.
    worth: [[f32; LONGEST]; LONGEST],
    lattices: Lattices,
    pull: f32,
    sizes: usize,
    ships: usize,
    age: usize,
}

impl Reflex {
    pub fn aim(&mut self, chart: &Chart) -> Option<Spot> {
        if !chart.hits.is_empty() {
            let worth = |&(spot, chance): &(Spot, f32)| {
                (chance * 1e6) as u32 + 10 * u32::from(chart.marks[spot] == Mark::Beside)
            };
            return targets(chart, &oldest_wound(chart)).into_iter().max_by_key(worth).map(|target| target.0);
        }
        self.age += 16;
        if self.sizes != chart.sizes(1).count() || self.age + 256 * (self.ships - chart.ships_left) > chart.shape.area()
        {
            self.rebuild(chart);
        }
        loop {
            while let Some(spot) = self.top.pop() {
                match self.score(chart, spot as Spot) {
                    0 => {}
                    score if score >= self.buckets.len() => return Some(spot as Spot),
                    score => self.buckets[score].push(spot),
                }
            }
            self.top = self.buckets.pop()?;
            self.top.sort_unstable_by(|a, b| b.cmp(a));
        }
    }

    fn rebuild(&mut self, chart: &Chart) {
        let smallest = chart.sizes(2).next();
        let lattices = smallest.map_or(Lattices::default(), |size| Lattices::new(chart, size));
        let breadth = lattices.cheapest as f32;
        let pull = 1.0 + if chart.afloat[1] > 0 { 0.0 } else { MOST_PULL * breadth / (breadth + HALF_PULL_CELLS) };
        let sum = |run: [u8; 2]| chart.sizes(1).map(|size| chart.odds(size) * covering(size, run) as f32).sum::<f32>();
        let scale = LEVELS / (2.0 * pull * sum([LONGEST as u8; 2]));
        let runs = [0, 1, 2, 3, 4];
        let worth = runs.map(|before| runs.map(|after| scale * sum([before, after])));
        let (sizes, ships) = (chart.sizes(1).count(), chart.ships_left);
        *self = Reflex { worth, lattices, pull, sizes, ships, ..Reflex::default() };
        for spot in (0..chart.marks.len()).rev() {
            let score = self.score(chart, spot);
            if score > 0 {
                self.buckets.resize(self.buckets.len().max(score + 1), Vec::new());
                self.buckets[score].push(spot as u32);
            }
        }
    }

    /// 0 where no ship can lie.
    fn score(&self, chart: &Chart, spot: Spot) -> usize {
        if chart.marks[spot] != Mark::Open {
            return 0;
        }
        let axis = |[before, after]: [u8; 2]| self.worth[usize::from(before.min(4))][usize::from(after.min(4))];
        let worth = axis(chart.runs[spot][0]) + axis(chart.runs[spot][1]);
        let pull = if self.lattices.prefers(chart.cell(spot)) { self.pull } else { 1.0 };
        (worth * pull) as usize + usize::from(worth > 0.0)
    }
}
