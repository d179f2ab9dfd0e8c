//! The policy for when time is short: the chance of a hit were ships independent, with a bonus for one lattice.
//!
//! While the weights stand, a cell's score can only fall. So cells wait in buckets by their last score, and
//! are scored again only when theirs is the top bucket.

use crate::inference::lattice::Lattices;
use crate::inference::target::{target_placements, Targets};
use crate::policy::{Choice, Policy};
use crate::position::{Mark, Position, Run, Square, LONGEST};
use std::collections::BinaryHeap;

const BUCKETS: f32 = 250.0;
/// A lattice pays on a wide board only. Its bonus is half the most at this many cells; the arena chose both.
const MOST_BONUS: f32 = 2.0;
const HALF_BONUS_CELLS: f32 = 100.0;

#[derive(Default)]
pub struct GreedyPolicy {
    /// They hold each square's complement, so that the heap gives the first in reading order: ties broken in
    /// order fall into a regular pattern.
    buckets: Vec<Vec<usize>>,
    top: BinaryHeap<usize>,
    /// The worth of the runs before and after a cell on one axis.
    worth: [[f32; LONGEST]; LONGEST],
    lattices: Option<Lattices>,
    bonus: f32,
    /// The position at the last rebuild, and the turns since.
    sizes: usize,
    ships: usize,
    turns: usize,
}

impl Policy for GreedyPolicy {
    fn begin_board(&mut self) {
        self.sizes = 0;
    }

    #[inline(never)]
    fn choose(&mut self, position: &Position, _allowance: u64) -> Choice {
        let shot = if position.hits().is_empty() { self.hunt(position) } else { target(position) };
        Choice { shot, work: 0 }
    }
}

fn target(position: &Position) -> Option<Square> {
    let targets = Targets::new(position, &target_placements(position));
    let (mut best, mut highest) = (None, 0);
    for index in 0..targets.count {
        let square = targets.squares[index];
        let worth = (targets.chances[index] * 1e6) as u32 + 10 * u32::from(position.mark(square) == Mark::BesideHit);
        if worth >= highest {
            best = Some(square);
            highest = worth;
        }
    }
    best
}

impl GreedyPolicy {
    fn hunt(&mut self, position: &Position) -> Option<Square> {
        self.turns += 1;
        let is_stale = || 16 * self.turns + 256 * (self.ships - position.ships_left()) > position.shape().area();
        if self.sizes != position.sizes().len() || is_stale() {
            self.rebuild(position);
        }
        loop {
            while let Some(entry) = self.top.pop() {
                match self.score(position, !entry) {
                    0 => {}
                    score if score >= self.buckets.len() => return Some(!entry),
                    score => self.buckets[score].push(entry),
                }
            }
            self.top = self.buckets.pop()?.into();
        }
    }

    #[inline(never)]
    fn rebuild(&mut self, position: &Position) {
        self.lattices = Lattices::new(position, 0);
        self.bonus = match self.lattices {
            Some(Lattices { cheapest, .. }) if position.afloat(1) == 0 => {
                1.0 + MOST_BONUS * cheapest as f32 / (cheapest as f32 + HALF_BONUS_CELLS)
            }
            _ => 1.0,
        };
        let scale = BUCKETS / (2.0 * self.bonus * chance_along(position, LONGEST, LONGEST));
        for before in 0..LONGEST {
            for after in 0..LONGEST {
                self.worth[before][after] = scale * chance_along(position, before, after);
            }
        }
        self.sizes = position.sizes().len();
        self.ships = position.ships_left();
        self.turns = 0;
        self.top.clear();
        self.buckets.clear();
        for square in 0..position.squares() {
            let score = self.score(position, square);
            if score > 0 {
                while self.buckets.len() <= score {
                    self.buckets.push(Vec::new());
                }
                self.buckets[score].push(!square);
            }
        }
    }

    /// 0 where no ship can lie.
    fn score(&self, position: &Position, square: Square) -> usize {
        if position.mark(square) != Mark::Open {
            return 0;
        }
        let along = |run: Run| self.worth[usize::from(run.before.min(4))][usize::from(run.after.min(4))];
        let worth = along(position.runs(square)[0]) + along(position.runs(square)[1]);
        let bonus = match &self.lattices {
            Some(lattices) if lattices.prefers(position.cell(square)) => self.bonus,
            _ => 1.0,
        };
        (worth * bonus) as usize + usize::from(worth > 0.0)
    }
}

/// The chance of a ship along one axis, on a cell with this much room on either side.
#[inline(never)]
fn chance_along(position: &Position, before: usize, after: usize) -> f32 {
    let run = Run { before: before as u8, after: after as u8 };
    let mut chance = 0.0;
    for &size in position.sizes() {
        chance += position.prior(size) * run.placements(size) as f32;
    }
    chance
}
