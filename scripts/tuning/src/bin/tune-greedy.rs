//! Tunes the greedy policy by an evolution strategy, and prints `HEURISTIC_WEIGHTS` for `heuristic.rs`.
//!
//!     cargo run --release -p gridworks-tuning --bin tune-greedy

use battleship::tuning::{HeuristicWeights, HEURISTIC_WEIGHTS};
use battleship::{Budget, Player};
use clap::Parser;
use gridworks_tuning::classes::Class;
use gridworks_tuning::evolution::evolve;
use gridworks_tuning::games::{mean, play_set, rival_misses};
use pallets::tuning::Tunable;
use rand::Rng;
use rand_chacha::ChaCha8Rng;
use referee::{Board, Placement};

/// A ratio above 1 counts this much more, since no class should be lost.
const LOSS_AVERSION: f64 = 3.0;

/// Tunes the greedy policy's weights on random classes
#[derive(Parser)]
struct Options {
    /// Each draws new classes
    #[arg(long, default_value_t = 30)]
    generations: usize,
    /// Classes in a generation
    #[arg(long, default_value_t = 100)]
    classes: usize,
}

/// The pattern makes the compiler check that none is left out.
macro_rules! fields {
    ($weights:expr, $($name:ident),*) => {{
        let HeuristicWeights { $($name),* } = $weights;
        vec![$($name),*]
    }};
}

fn fields(weights: &mut HeuristicWeights) -> Vec<&mut f32> {
    fields!(
        weights,
        own_ships,
        jamming_onset,
        most_lattice_bonus,
        half_bonus_cells,
        lattice_by_jamming,
        lattice_with_singles,
        flattening_by_jamming,
        side_by_crowding,
        side_with_singles,
        corner_by_crowding,
        sweep_by_jamming,
        sweep_with_singles,
        some_singles,
        room_by_crowding
    )
}

#[derive(Clone, Copy, Debug)]
struct Tuned(HeuristicWeights);

impl Tunable for Tuned {
    fn zip(mut self, mut other: Tuned, mut combine: impl FnMut(f32, f32) -> f32) -> Tuned {
        for (own, other) in fields(&mut self.0).into_iter().zip(fields(&mut other.0)) {
            *own = combine(*own, *other);
        }
        self
    }
}

fn loss(weights: HeuristicWeights, sets: &[(Vec<Board>, f64)]) -> f64 {
    let log_ratio = |(boards, rival): &(Vec<Board>, f64)| {
        let own = play_set(Player::new(Budget::Work(0), 0).with_greedy_weights(weights), boards);
        let log_ratio = ((mean(&own) + 0.1) / (rival + 0.1)).ln();
        log_ratio + LOSS_AVERSION * log_ratio.max(0.0)
    };
    mean(&sets.iter().map(log_ratio).collect::<Vec<f64>>())
}

fn draw_sets(count: usize, random: &mut ChaCha8Rng) -> Vec<(Vec<Board>, f64)> {
    let mut sets = Vec::new();
    while sets.len() < count {
        let placement = [Placement::Sequential, Placement::Uniform][sets.len() % 2];
        let least_fullness = if sets.len() % 3 == 0 { 0.0 } else { 0.4 };
        if let Ok(boards) = Class::random(40, least_fullness, random).draw(1, random.random(), placement) {
            let rival = mean(&rival_misses(&boards));
            sets.push((boards, rival));
        }
    }
    sets
}

fn main() {
    let options = Options::parse();
    let draw_batch = |random: &mut ChaCha8Rng| draw_sets(options.classes, random);
    evolve(Tuned(HEURISTIC_WEIGHTS), options.generations, draw_batch, |sets, Tuned(weights)| loss(weights, sets));
}
