//! Tunes the greedy policy by an evolution strategy, and prints `GREEDY_WEIGHTS` for `policy/greedy.rs`.
//!
//!     cargo run --release -p gridworks-tuning --bin tune-greedy

use battleship::tuning::{GreedyWeights, GREEDY_WEIGHTS};
use battleship::{Budget, Player};
use clap::Parser;
use gridworks_tuning::classes::Class;
use gridworks_tuning::games::{mean, play_set, rival_misses};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use referee::{Board, Placement};

const TRIALS: usize = 16;
const PARENTS: usize = 5;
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
    /// The first spread of the weights' logarithms; it falls to a third
    #[arg(long, default_value_t = 0.9)]
    spread: f32,
}

/// The pattern makes the compiler check that none is left out.
macro_rules! fields {
    ($weights:expr, $($name:ident),*) => {{
        let GreedyWeights { $($name),* } = $weights;
        vec![$($name),*]
    }};
}

fn fields(weights: &mut GreedyWeights) -> Vec<&mut f32> {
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
        room_by_crowding
    )
}

fn loss(weights: GreedyWeights, sets: &[(Vec<Board>, f64)]) -> f64 {
    let log_ratio = |(boards, rival): &(Vec<Board>, f64)| {
        let own = play_set(Player::new(Budget::Work(0), 0).with_greedy_weights(weights), boards);
        let log_ratio = ((mean(&own) + 0.1) / (rival + 0.1)).ln();
        log_ratio + LOSS_AVERSION * log_ratio.max(0.0)
    };
    mean(&sets.iter().map(log_ratio).collect::<Vec<f64>>())
}

fn main() {
    let options = Options::parse();
    let (mut random, mut centre) = (ChaCha8Rng::seed_from_u64(1), GREEDY_WEIGHTS);
    for generation in 0..options.generations {
        let mut sets = Vec::new();
        while sets.len() < options.classes {
            let placement = [Placement::Sequential, Placement::Uniform][sets.len() % 2];
            let least_fullness = if sets.len() % 3 == 0 { 0.0 } else { 0.4 };
            if let Ok(boards) = Class::random(40, least_fullness, &mut random).draw(1, random.random(), placement) {
                let rival = mean(&rival_misses(&boards));
                sets.push((boards, rival));
            }
        }
        let spread = options.spread * (1.0 - 0.67 * generation as f32 / options.generations as f32);
        let mut trials = Vec::new();
        for _ in 0..TRIALS {
            let mut weights = centre;
            fields(&mut weights).into_iter().for_each(|weight| *weight *= random.random_range(-spread..spread).exp());
            trials.push((loss(weights, &sets), weights));
        }
        trials.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (index, weight) in fields(&mut centre).into_iter().enumerate() {
            let logs = trials[..PARENTS].iter_mut().map(|trial| fields(&mut trial.1)[index].ln());
            *weight = (logs.sum::<f32>() / PARENTS as f32).exp();
        }
        println!("{centre:.2?} // generation {generation}: loss {:.4}", loss(centre, &sets));
    }
}
