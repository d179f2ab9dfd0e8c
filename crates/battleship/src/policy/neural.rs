//! The trained policy: scores every sensible shot with a network, and takes the best.
//!
//! On a large board the scores are kept. Only those near the last shots are worked out again, and the whole
//! board is refreshed as often as the allowance permits.

use crate::inference::window::Window;
use crate::nn::features::{Features, REACH};
use crate::nn::inputs;
use crate::nn::network::Network;
use crate::nn::target_features::TargetFeatures;
use crate::nn::weights::{HUNT_WEIGHTS, TARGET_WEIGHTS};
use crate::policy::{Choice, Policy};
use crate::position::{Mark, Position, Square};
use grid::Cell;

/// Above this area the planes would take too much memory.
const LARGEST_AREA: usize = 40_000;
/// Up to this area a refresh is no dearer than a window.
const SMALL_AREA: usize = 400;
/// How far a shot changes the counts.
const SHOT_RADIUS: usize = 4;
/// After more shots than this, a refresh is cheaper than their windows.
const MOST_PENDING: usize = 32;
const WORK_PER_CELL: u64 = 400;
const NO_SHOT: f32 = f32::MIN;

pub struct NeuralPolicy {
    hunt: Network,
    target: Network,
    features: Features,
    scores: Vec<f32>,
    /// The shots since the scores were last true, and how many of all shots have been seen.
    pending: Vec<Square>,
    shots_seen: usize,
    /// The number of sizes afloat at the last refresh, or `None` if another is due.
    sizes: Option<usize>,
    refreshed_at: usize,
    savings: u64,
}

impl Policy for NeuralPolicy {
    fn begin_board(&mut self) {
        self.pending.clear();
        self.shots_seen = 0;
        self.sizes = None;
    }

    #[inline(never)]
    fn choose(&mut self, position: &Position, allowance: u64) -> Choice {
        self.note_shots(position);
        let area = position.shape().area();
        let mut work = NeuralPolicy::least_work(position).unwrap_or(0);
        let refresh_work = WORK_PER_CELL * (area / 3 + position.placements(1) / 3) as u64;
        self.savings += allowance.saturating_sub(work);
        // Early refreshes come thick, because the first shots decide between the lattices.
        let is_due = self.shots_seen > self.refreshed_at * 3 / 2 || self.savings >= refresh_work;
        let is_hunting = position.hits().is_empty();
        if area <= SMALL_AREA || self.sizes != Some(position.sizes().len()) || (is_due && is_hunting) {
            self.refresh(position);
            work = work.max(refresh_work);
        } else if !is_hunting {
            let first_hit = position.cell(position.hits()[0]);
            self.features.update(position, Window::around(position, first_hit, SHOT_RADIUS + REACH));
        }
        Choice { shot: if is_hunting { self.hunt(position) } else { self.target(position) }, work }
    }
}

impl NeuralPolicy {
    pub fn new() -> NeuralPolicy {
        NeuralPolicy {
            hunt: Network::decode(HUNT_WEIGHTS, inputs::HUNT_INPUTS),
            target: Network::decode(TARGET_WEIGHTS, inputs::TARGET_INPUTS),
            features: Features::default(),
            scores: Vec::new(),
            pending: Vec::new(),
            shots_seen: 0,
            sizes: None,
            refreshed_at: 0,
            savings: 0,
        }
    }

    /// The least work that a turn takes on average, or `None` if the board is too large.
    pub fn least_work(position: &Position) -> Option<u64> {
        let area = position.shape().area();
        (area <= LARGEST_AREA).then(|| WORK_PER_CELL * (20 + area.min(SMALL_AREA) * 2 / 3 + area / 200) as u64)
    }

    fn note_shots(&mut self, position: &Position) {
        for &shot in &position.shots()[self.shots_seen..] {
            self.pending.push(shot);
            if self.pending.len() > MOST_PENDING {
                self.pending.clear();
                self.sizes = None;
            }
        }
        self.shots_seen = position.shots().len();
    }

    fn refresh(&mut self, position: &Position) {
        self.features.refresh(position);
        self.sizes = Some(position.sizes().len());
        self.refreshed_at = self.shots_seen;
        self.savings = 0;
        self.pending.clear();
        if position.hits().is_empty() || position.shape().area() > SMALL_AREA {
            self.scores = vec![NO_SHOT; position.squares()];
            self.rescore(position, Window::whole(position));
        }
    }

    fn hunt(&mut self, position: &Position) -> Option<Square> {
        while let Some(shot) = self.pending.pop() {
            // The shots at one ship lie close together, and share a window.
            let (centre, others) = (position.cell(shot), self.pending.len());
            let near = Window::around(position, centre, SHOT_RADIUS);
            self.pending.retain(|&other| !near.contains(position.cell(other)));
            let radius = SHOT_RADIUS + (others - self.pending.len()).min(SHOT_RADIUS) + usize::from(others > 0);
            self.features.update(position, Window::around(position, centre, radius + REACH));
            self.rescore(position, Window::around(position, centre, radius));
        }
        let (mut best, mut highest) = (None, NO_SHOT);
        for square in 0..self.scores.len() {
            if self.scores[square] > highest && position.mark(square) == Mark::Open {
                best = Some(square);
                highest = self.scores[square];
            }
        }
        best
    }

    fn target(&self, position: &Position) -> Option<Square> {
        let features = TargetFeatures::new(position, &self.features);
        let shared = self.target.shared_sums(&features.position_inputs(position));
        let (mut best, mut highest) = (None, NO_SHOT);
        for index in 0..features.targets.count {
            let score = self.target.score(&shared, &features.shot_inputs(position, index));
            if score > highest {
                best = Some(features.targets.squares[index]);
                highest = score;
            }
        }
        best
    }

    #[inline(never)]
    fn rescore(&mut self, position: &Position, window: Window) {
        let (network, scores) = (&self.hunt, &mut self.scores);
        for row in window.top..window.top + window.rows {
            let first = position.square(Cell { row, col: window.left });
            scores[first..first + window.cols].fill(NO_SHOT);
        }
        let shared = network.shared_sums(self.features.position_inputs());
        self.features.each_hunt_shot(position, window, |square, shot| scores[square] = network.score(&shared, shot));
    }
}
