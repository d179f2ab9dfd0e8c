//! The trained policy: scores every sensible shot with a network, and takes the best. While hunting, the network's
//! output is a correction to the heuristic.
//!
//! Scoring a large board costs more than a turn may. Its scores then serve for several turns, as many as the
//! allowance demands, and each shot lowers those of the cells near it, which it has put out of date.

use crate::inference::prior::PlacementPrior;
use crate::inference::window::Window;
use crate::nn::features::Features;
use crate::nn::inputs;
use crate::nn::network::Network;
use crate::nn::target_features::TargetFeatures;
use crate::policy::queue::ShotQueue;
use crate::policy::{Choice, Policy};
use crate::position::{Position, Square, LONGEST};
use grid::Cell;

/// Above this area the planes would take too much memory.
const LARGEST_AREA: usize = 90_000;
/// With less work for a turn, the greedy policy is as good.
const LEAST_ALLOWANCE: u64 = 5_000;
/// At either of these, the networks and the greedy policy are about level among ships of size 1.
const WIDE_AREA: usize = 300;
const DENSE_FULLNESS: f32 = 0.45;
/// Added to each score, since the queue takes no negative ones.
const SCORE_OFFSET: f32 = 1024.0;
/// What a shot takes from the scores of the cells in line with it, at most, and of those across a side or a corner.
/// In the arena, a quarter or twice as much made no difference.
const LINE_PENALTY: f32 = 8.0;
const SIDE_PENALTY: f32 = 8.0;
const CORNER_PENALTY: f32 = 2.0;
/// Above this area, target mode may look only so far from the hit.
const SMALL_AREA: usize = 150;
const TARGET_RADIUS: usize = 6;
const WORK_PER_CELL_AND_SIZE: usize = 16;
const WORK_PER_SHOT: usize = 120;
const WORK_PER_TARGET: usize = 400;

pub struct NeuralPolicy {
    hunt: Network,
    target: Network,
    features: Features,
    pub prior: PlacementPrior,
    queue: ShotQueue,
    /// What each square's score has lost since it entered the queue.
    penalties: Vec<f32>,
    /// The number of sizes afloat when the features were last refreshed, or 0 for a new board.
    sizes: usize,
    /// The shots before the scores in the queue, and before the last penalties.
    scored_at: Option<usize>,
    shots_seen: usize,
    /// The allowances so far, minus the work.
    savings: i64,
    work: usize,
}

impl Policy for NeuralPolicy {
    fn begin_board(&mut self) {
        self.sizes = 0;
        self.scored_at = None;
        self.savings = self.savings.min(0);
    }

    #[inline(never)]
    fn choose(&mut self, position: &Position, allowance: u64) -> Choice {
        if allowance < LEAST_ALLOWANCE || position.shape().area() > LARGEST_AREA || is_left_to_sweep(position) {
            return Choice { shot: None, work: 0 };
        }
        self.work = 0;
        self.savings += allowance.min(1 << 40) as i64;
        let shot = if position.hits().is_empty() { self.hunt(position) } else { self.target(position) };
        self.savings -= self.work as i64;
        Choice { shot, work: self.work as u64 }
    }
}

/// Training seldom sees a wide, dense board with ships of size 1. The greedy policy has up to 11% fewer misses there.
fn is_left_to_sweep(position: &Position) -> bool {
    position.afloat(1) > 0 && position.shape().area() > WIDE_AREA && position.fullness() > DENSE_FULLNESS
}

/// What the features of a window cost, with its padding.
fn features_work(position: &Position, window: Window) -> usize {
    WORK_PER_CELL_AND_SIZE * (window.rows + 2) * (window.cols + 5) * (position.sizes().len() + 1)
}

impl NeuralPolicy {
    pub fn new(hunt_weights: &[f32], target_weights: &[f32]) -> NeuralPolicy {
        NeuralPolicy {
            hunt: Network::new(hunt_weights, inputs::HUNT),
            target: Network::new(target_weights, inputs::TARGET),
            features: Features::default(),
            prior: PlacementPrior::new(),
            queue: ShotQueue::default(),
            penalties: Vec::new(),
            sizes: 0,
            scored_at: None,
            shots_seen: 0,
            savings: 0,
            work: 0,
        }
    }

    /// What scoring the whole board costs.
    pub fn full_work(position: &Position) -> u64 {
        (features_work(position, Window::whole(position)) + WORK_PER_SHOT * position.placements(1) / 2) as u64
    }

    fn refresh(&mut self, position: &Position) {
        self.features.refresh(position, self.prior.uniform());
        self.work += features_work(position, Window::whole(position));
        self.sizes = position.sizes().len();
        self.scored_at = None;
    }

    fn hunt(&mut self, position: &Position) -> Option<Square> {
        let shots = position.shots();
        // Early scorings come thick, because the first shots decide between the lattices.
        let is_recent = self.scored_at.map_or(false, |before| shots.len() <= 2 * before);
        let can_afford = self.savings >= NeuralPolicy::full_work(position) as i64 / 2;
        if is_recent && !can_afford && self.sizes == position.sizes().len() {
            for &shot in &shots[self.shots_seen..] {
                self.penalise_around(position, shot);
            }
            self.shots_seen = shots.len();
            if let Some(square) = self.pop(position) {
                return Some(square);
            }
        }
        self.score_all(position);
        self.pop(position)
    }

    #[inline(never)]
    fn score_all(&mut self, position: &Position) {
        self.refresh(position);
        self.shots_seen = position.shots().len();
        self.scored_at = Some(self.shots_seen);
        self.queue.clear();
        self.penalties.clear();
        self.penalties.resize(position.squares(), 0.0);
        let network = &self.hunt;
        let queue = &mut self.queue;
        let work = &mut self.work;
        let shared = network.shared_sums(self.features.position_inputs());
        self.features.each_hunt_shot(position, |square, shot, heuristic| {
            let score = heuristic + network.score(&shared, shot);
            queue.push(square, (SCORE_OFFSET + score).max(0.0));
            *work += WORK_PER_SHOT;
        });
    }

    #[inline(never)]
    fn penalise_around(&mut self, position: &Position, shot: Square) {
        let centre = position.cell(shot);
        let longest = position.sizes()[position.sizes().len() - 1];
        let window = Window::around(position, centre, LONGEST - 1);
        for row in window.top..window.top + window.rows {
            for col in window.left..window.left + window.cols {
                let down = row.abs_diff(centre.row);
                let across = col.abs_diff(centre.col);
                let in_line = LINE_PENALTY * longest.saturating_sub(down + across) as f32 / longest as f32;
                self.penalties[position.square(Cell { row, col })] += match (down.min(across), down.max(across)) {
                    (0, 1) => in_line + SIDE_PENALTY,
                    (0, _) => in_line,
                    (1, 1) => CORNER_PENALTY,
                    _ => 0.0,
                };
            }
        }
        self.work += 300;
    }

    fn pop(&mut self, position: &Position) -> Option<Square> {
        loop {
            let (square, score) = self.queue.pop()?;
            self.work += 50;
            if position.span(square) < position.sizes()[0] {
                continue;
            }
            let penalty = std::mem::take(&mut self.penalties[square]);
            if penalty == 0.0 {
                return Some(square);
            }
            self.queue.push(square, (score - penalty).max(0.0));
        }
    }

    fn target(&mut self, position: &Position) -> Option<Square> {
        let window = Window::around(position, position.cell(position.hits()[0]), TARGET_RADIUS);
        let is_cheap =
            position.shape().area() <= SMALL_AREA || self.savings >= 2 * NeuralPolicy::full_work(position) as i64;
        if is_cheap || self.sizes != position.sizes().len() {
            self.refresh(position);
        } else {
            self.features.update(position, window);
            self.work += features_work(position, window);
        }
        let features = TargetFeatures::new(position, &self.features);
        let shared = self.target.shared_sums(&features.position_inputs(position));
        let mut best = None;
        let mut highest = f32::MIN;
        for index in 0..features.targets.count {
            let score = self.target.score(&shared, &features.shot_inputs(position, index));
            if score > highest {
                best = Some(features.targets.squares[index]);
                highest = score;
            }
        }
        self.work += WORK_PER_TARGET * (2 + features.targets.count);
        best
    }
}
