//! The policy for when time is short: it takes the shot that the heuristic scores highest.
//!
//! Cells wait in a queue. A score that has fallen is corrected when it comes to the front, and the few that a
//! shot can raise are entered again.

use crate::heuristic::{Heuristic, HeuristicWeights};
use crate::inference::lattice::Lattices;
use crate::inference::target::{target_placements, Targets};
use crate::policy::queue::ShotQueue;
use crate::policy::{Choice, Policy};
use crate::position::{Mark, Position, Square};

/// Keeps every score above zero, as the queue demands.
const SCORE_OFFSET: f32 = 4096.0;

pub struct GreedyPolicy {
    weights: HeuristicWeights,
    queue: ShotQueue,
    heuristic: Heuristic,
    /// The position at the last rebuild.
    sizes: usize,
    ships: usize,
    rebuilt_at: usize,
    shots_seen: usize,
}

impl Policy for GreedyPolicy {
    fn begin_board(&mut self) {
        self.sizes = 0;
    }

    #[inline(never)]
    fn choose(&mut self, position: &Position, _allowance: u64) -> Choice {
        let shot = if position.hits().is_empty() { self.hunt(position) } else { self.target(position) };
        Choice { shot, work: 0 }
    }
}

impl GreedyPolicy {
    pub fn new(weights: HeuristicWeights) -> GreedyPolicy {
        GreedyPolicy {
            weights,
            queue: ShotQueue::default(),
            heuristic: Heuristic::default(),
            sizes: 0,
            ships: 0,
            rebuilt_at: 0,
            shots_seen: 0,
        }
    }

    fn target(&self, position: &Position) -> Option<Square> {
        let mut placements = target_placements(position);
        let root = 1.0 + self.weights.room_by_crowding * self.weights.crowding_by_others(position) / 2.0;
        let factor = 1.0 / (root * root);
        for placement in &mut placements {
            for _ in 0..placement.free_neighbours(position) {
                placement.chance *= factor;
            }
        }
        let targets = Targets::new(position, &placements);
        let mut best = None;
        let mut highest = 0.0;
        for index in 0..targets.count {
            let square = targets.squares[index];
            let tie_break = if position.mark(square) == Mark::BesideHit { 1.0001 } else { 1.0 };
            if targets.chances[index] * tie_break >= highest {
                best = Some(square);
                highest = targets.chances[index] * tie_break;
            }
        }
        best
    }

    fn hunt(&mut self, position: &Position) -> Option<Square> {
        let shots = position.shots();
        let age = || 8 * (shots.len() - self.rebuilt_at) + 256 * (self.ships - position.ships_left());
        if self.sizes != position.sizes().len() || age() > position.shape().area() {
            self.rebuild(position);
        }
        for &shot in &shots[self.shots_seen..] {
            self.enter_around(position, shot);
        }
        self.shots_seen = shots.len();
        loop {
            let (square, entered) = self.queue.pop()?;
            let score = self.score(position, square);
            if score >= entered {
                return Some(square);
            }
            if score > 0.0 {
                self.queue.push(square, score);
            }
        }
    }

    #[inline(never)]
    fn rebuild(&mut self, position: &Position) {
        self.heuristic = Heuristic::new(position, Lattices::new(position, 0), &self.weights);
        self.sizes = position.sizes().len();
        self.ships = position.ships_left();
        self.rebuilt_at = position.shots().len();
        self.shots_seen = self.rebuilt_at;
        self.queue.clear();
        for square in 0..position.squares() {
            self.enter(position, square);
        }
    }

    /// A miss closes its own cell, and a sinking the cells beside the ship too.
    fn enter_around(&mut self, position: &Position, shot: Square) {
        let radius = if position.is_damaged(shot) { 2 } else { 1 };
        let width = position.steps()[1];
        for row in 0..2 * radius + 1 {
            for col in 0..2 * radius + 1 {
                let square = (shot + row * width + col).wrapping_sub(radius * width + radius);
                if square < position.squares() {
                    self.enter(position, square);
                }
            }
        }
    }

    fn enter(&mut self, position: &Position, square: Square) {
        let score = self.score(position, square);
        if score > 0.0 {
            self.queue.push(square, score);
        }
    }

    /// 0 where no ship can lie.
    fn score(&self, position: &Position, square: Square) -> f32 {
        self.heuristic.score(position, square).map_or(0.0, |score| SCORE_OFFSET + score)
    }
}
