//! Tunes the beam's weights for one kind of instance, and prints a row for `PRESETS` in `beam/presets.rs`.
//!
//!     cargo run --release -p gridworks-tuning --bin tune-pallets -- 30 899 --generations 40

use clap::Parser;
use grid::InputError;
use itertools::Itertools;
use pallets::tuning::{beam_moves, preset_for, Weights};
use pallets::Instance;
use rand::seq::SliceRandom;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

#[derive(Parser)]
struct Options {
    side: usize,
    requests: usize,
    #[arg(long, default_value_t = 30)]
    generations: usize,
    /// Fresh instances for each generation, so that no weight fits one of them
    #[arg(long, default_value_t = 1)]
    instances: usize,
    #[arg(long, default_value_t = 1)]
    width: usize,
}

fn main() -> Result<(), InputError> {
    let Options { side, requests, generations, instances, width } = Options::parse();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let draw = |random: &mut ChaCha8Rng| {
        let mut cells: Vec<usize> = (1..side * side).collect();
        cells.shuffle(random);
        Instance::read(format!("{side} {side} {}", cells.iter().take(requests).join(" ")).as_bytes())
    };
    let moves = |batch: &[Instance], weights: Weights| {
        batch.iter().map(|one| beam_moves(one, weights, width)).sum::<Option<usize>>()
    };
    let held_out: Vec<Instance> = (0..instances).map(|_| draw(&mut random)).try_collect()?;
    let mut weights = preset_for(&held_out[0]);
    for generation in 0..=generations {
        if generation % 5 == 0 || generation == generations {
            let held_out_moves = moves(&held_out, weights).unwrap_or(0);
            println!("Preset {{ side: {side}, requests: {requests}, weights: {weights:.2?} }}, // generation {generation}: {held_out_moves} moves");
        }
        if generation < generations {
            let batch: Vec<Instance> = (0..instances).map(|_| draw(&mut random)).try_collect()?;
            weights = weights.evolved(&mut random, |weights| moves(&batch, weights)).unwrap_or(weights);
        }
    }
    Ok(())
}
