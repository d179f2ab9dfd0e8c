//! Plays games with a softmax over the networks' scores, and turns them into gradients.

use crate::baseline::Baseline;
use crate::model::Model;
use crate::softmax::{self, Alternative};
use crate::{critic, curriculum, forecast};
use battleship::tuning::{target_placements, Features, Network, Position, Reply, Square, TargetFeatures, FIRST_BELIEF};
use gridworks_tuning::classes::Class;
use gridworks_tuning::games;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use referee::{Board, Game, Generator, Placement};
use std::fmt;

/// The two modes, and the places of their policies among the models.
pub const HUNTING: usize = 0;
pub const TARGETING: usize = 1;
pub const CRITIC: usize = 2;
pub const MODELS: usize = 3;
/// In this share of the games the player has only its first belief of the placement. In the others it is sure.
const SHARE_UNSURE: f64 = 0.2;

pub struct Objective<'a> {
    pub models: [&'a Model; MODELS],
    /// The two policies as the player runs them, which is faster.
    pub networks: [Network; 2],
    pub weak_classes: &'a [Class],
    pub entropy: f32,
    pub lambda: f32,
}

pub struct Gradients {
    pub sums: [Vec<f32>; MODELS],
    pub progress: Progress,
}

/// Sums over some games, for the log.
#[derive(Default)]
pub struct Progress {
    games: usize,
    turns: usize,
    log_misses: f32,
    critic_error: f32,
}

impl Progress {
    pub fn add(&mut self, other: &Progress) {
        self.games += other.games;
        self.turns += other.turns;
        self.log_misses += other.log_misses;
        self.critic_error += other.critic_error;
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let misses = (self.log_misses / self.games as f32).exp();
        let error = (self.critic_error / self.turns as f32).sqrt();
        write!(f, "{} games, geomean misses {misses:.3}, critic's step error {error:.3}", self.games)
    }
}

/// The shots of one turn.
#[derive(Default)]
struct Candidates {
    position_inputs: Vec<f32>,
    squares: Vec<Square>,
    /// Those of one shot after another.
    shot_inputs: Vec<f32>,
    heuristics: Vec<f32>,
}

impl Candidates {
    fn list(&mut self, position: &Position, features: &Features) {
        self.squares.clear();
        self.shot_inputs.clear();
        self.heuristics.clear();
        if position.hits().is_empty() {
            self.position_inputs = features.position_inputs().to_vec();
            return features.each_hunt_shot(position, |square, shot, heuristic| self.push(square, shot, heuristic));
        }
        let target = TargetFeatures::new(position, features);
        self.position_inputs = target.position_inputs(position).to_vec();
        for index in 0..target.targets.count {
            self.push(target.targets.squares[index], &target.shot_inputs(position, index), 0.0);
        }
    }

    fn push(&mut self, square: Square, shot: &[f32], heuristic: f32) {
        self.squares.push(square);
        self.shot_inputs.extend_from_slice(shot);
        self.heuristics.push(heuristic);
    }

    fn shot(&self, index: usize) -> &[f32] {
        let width = self.shot_inputs.len() / self.squares.len();
        &self.shot_inputs[index * width..][..width]
    }

    fn inputs(&self, index: usize) -> Vec<f32> {
        [&self.position_inputs, self.shot(index)].concat()
    }

    fn scores(&self, network: &Network) -> Vec<f32> {
        let shared = network.shared_sums(&self.position_inputs);
        (0..self.squares.len()).map(|index| self.heuristics[index] + network.score(&shared, self.shot(index))).collect()
    }
}

/// What one turn leaves to learn from.
struct Sample {
    mode: usize,
    /// Each with its inputs.
    alternatives: Vec<(Alternative, Vec<f32>)>,
    reply: Reply,
    critic_inputs: Vec<f32>,
    scale: f32,
    baseline: Baseline,
}

pub struct Worker {
    random: ChaCha8Rng,
    generators: [Generator; 2],
    features: Features,
    scratch: Features,
    candidates: Candidates,
}

impl Worker {
    pub fn new(seed: u64) -> Worker {
        Worker {
            random: ChaCha8Rng::seed_from_u64(!seed),
            generators: [Placement::Sequential, Placement::Uniform].map(|placement| Generator::new(seed, placement)),
            features: Features::default(),
            scratch: Features::default(),
            candidates: Candidates::default(),
        }
    }

    pub fn play(&mut self, objective: &Objective, turns: usize) -> Gradients {
        let sums = objective.models.map(|model| vec![0.0; model.weights.len()]);
        let mut gradients = Gradients { sums, progress: Progress::default() };
        while gradients.progress.turns < turns {
            let (shape, fleet) = curriculum::draw(objective.weak_classes, &mut self.random);
            let is_uniform = self.random.random_bool(FIRST_BELIEF);
            let is_unsure = self.random.random_bool(SHARE_UNSURE);
            let belief = if is_unsure { FIRST_BELIEF as f32 } else { f32::from(is_uniform) };
            if let Ok(board) = self.generators[usize::from(is_uniform)].board(shape, fleet) {
                learn(objective, &self.game(objective, &board, belief), &mut gradients);
            }
        }
        gradients
    }

    fn game(&mut self, objective: &Objective, board: &Board, uniform: f32) -> Vec<Sample> {
        let mut game = Game::new(board);
        let mut position = Position::new(board.shape(), board.fleet());
        let mut turns = Vec::new();
        while position.ships_left() > 0 {
            self.features.refresh(&position, uniform);
            self.candidates.list(&position, &self.features);
            let mode = if position.hits().is_empty() { HUNTING } else { TARGETING };
            let target = if mode == HUNTING { Vec::new() } else { target_placements(&position) };
            let scores = self.candidates.scores(&objective.networks[mode]);
            let (chosen, alternatives) = softmax::choose(&scores, &mut self.random);
            let with_inputs = |alternative: Alternative| {
                let inputs = self.candidates.inputs(alternative.index);
                (alternative, inputs)
            };
            let alternatives = alternatives.into_iter().map(with_inputs).collect();
            let square = self.candidates.squares[chosen];
            let chances = forecast::estimate(&position, &self.features, &target, square);
            let (critic_inputs, scale) = critic::describe(&position, &self.features, &target);
            let reply = games::reply(game.shoot(position.cell(square)));
            let critic = objective.models[CRITIC];
            let baseline = Baseline::new(&position, square, reply, chances, critic, uniform, &mut self.scratch);
            position.record(square, reply);
            turns.push(Sample { mode, alternatives, reply, critic_inputs, scale, baseline });
        }
        turns
    }
}

/// Generalised advantage estimation, from the last turn back.
fn learn(objective: &Objective, turns: &[Sample], gradients: &mut Gradients) {
    let mut add = |model: usize, inputs: &[f32], factor: f32| {
        objective.models[model].backpropagate(inputs, factor, &mut gradients.sums[model]);
    };
    let mut next_value = 0.0;
    let mut advantage = 0.0;
    // A miss matters less on a large board, but such games are fewer too.
    let weight = turns[0].scale.powf(-0.5);
    for turn in turns.iter().rev() {
        let value = critic::misses(objective.models[CRITIC], &turn.critic_inputs, turn.scale);
        let td_error = turn.baseline.without(f32::from(turn.reply == Reply::Water) + next_value) - value;
        // The critic too is rough in a crowd: it does not see what the order of a sweep gains.
        let lambda = 1.0 - turn.baseline.trust * (1.0 - objective.lambda);
        advantage = td_error + lambda * advantage;
        next_value = value;
        add(CRITIC, &turn.critic_inputs, advantage / turn.scale.sqrt());
        for (Alternative { log_chance, entropy, .. }, inputs) in &turn.alternatives {
            add(turn.mode, inputs, weight * (objective.entropy * entropy - advantage * log_chance));
        }
        gradients.progress.critic_error += td_error * td_error;
    }
    let misses = turns.iter().filter(|turn| turn.reply == Reply::Water).count();
    gradients.progress.games += 1;
    gradients.progress.turns += turns.len();
    gradients.progress.log_misses += (misses as f32 + 1.0).ln();
}
