//! Evolves one of the planner's sets of weights from its present values, and prints it as Rust.
//!
//!     cargo run --release -p gridworks-tuning --bin tune-pallets -- preset 30 899 --generations 40

use clap::{Parser, Subcommand};
use grid::Shape;
use pallets::tuning::*;
use pallets::Instance;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::fmt::Debug;

const EXACT_WIDTH: usize = 300;
const CONVOY_WORK: f64 = 2e8;

/// Evolves one of the planner's sets of weights
#[derive(Parser)]
struct Options {
    #[command(subcommand)]
    weights: Kind,
    /// Each has ten trials
    #[arg(long, global = true, default_value_t = 30)]
    generations: usize,
    /// Fresh instances of each class for each generation, so that no weight fits one of them
    #[arg(long, global = true, default_value_t = 1)]
    instances: usize,
}

#[derive(Subcommand)]
enum Kind {
    /// A row of PRESETS in beam/presets.rs
    Preset {
        side: usize,
        requests: usize,
        /// The beam's width
        #[arg(long, default_value_t = 1)]
        width: usize,
    },
    /// MANY_HOLES in beam/presets.rs
    ManyHoles,
    /// LANE_WEIGHTS in beam/lanes.rs
    Lanes,
    /// HEURISTIC_WEIGHTS in exact/heuristic.rs
    Exact,
    /// CONVOY_WEIGHTS in convoy/weights.rs
    Convoys,
}

/// Draws an order of so many requests from a full square store.
fn draw((side, requests): (usize, usize), random: &mut ChaCha8Rng) -> Instance {
    random_instance(Shape { rows: side, cols: side }, requests, 1, random)
}

fn main() -> Result<(), &'static str> {
    let options = Options::parse();
    let tuned = match options.weights {
        Kind::Preset { side, requests, width } => {
            if side < 2 || requests >= side * side {
                return Err("the store is too small");
            }
            let start = preset_for(&draw((side, requests), &mut ChaCha8Rng::seed_from_u64(0)));
            evolve(&options, start, &[(side, requests)], Some, |one, weights| beam_moves(one, weights, width))
        }
        Kind::ManyHoles => {
            let prepare = |whole: Instance| after_a_quarter(&whole);
            evolve(&options, MANY_HOLES, &[(100, 9999)], prepare, |one, weights| beam_moves(one, weights, 1))
        }
        Kind::Lanes => evolve(&options, LANE_WEIGHTS, &[(100, 9999)], Some, lane_moves),
        Kind::Exact => {
            let classes = [(5, 5), (5, 24), (10, 2), (10, 10)];
            evolve(&options, HEURISTIC_WEIGHTS, &classes, Some, |one, weights| exact_moves(one, weights, EXACT_WIDTH))
        }
        Kind::Convoys => {
            let classes = [(100, 10), (50, 20), (100, 30), (100, 100), (30, 60)];
            evolve(&options, CONVOY_WEIGHTS, &classes, Some, |one, weights| convoy_moves(one, weights, CONVOY_WORK))
        }
    };
    tuned.ok_or("a search found no plan")
}

/// Prints the weights now and then, with their score on instances that are held out: the geometric mean of the moves.
fn evolve<W: Tunable + Debug>(
    options: &Options,
    mut weights: W,
    classes: &[(usize, usize)],
    prepare: impl Fn(Instance) -> Option<Instance>,
    moves: impl Fn(&Instance, W) -> Option<usize>,
) -> Option<()> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let draw_batch = |random: &mut ChaCha8Rng| -> Option<Vec<Instance>> {
        classes.repeat(options.instances).into_iter().map(|class| prepare(draw(class, random))).collect()
    };
    let score = |batch: &[Instance], weights: W| {
        let logs: Option<f64> = batch.iter().map(|one| Some((moves(one, weights)? as f64).ln())).sum();
        Some((logs? / batch.len() as f64).exp())
    };
    let held_out = draw_batch(&mut random)?;
    for generation in 0..=options.generations {
        if generation % 5 == 0 || generation == options.generations {
            println!("{weights:.2?} // generation {generation}: {:.1} moves", score(&held_out, weights)?);
        }
        if generation < options.generations {
            let batch = draw_batch(&mut random)?;
            weights = weights.evolved(&mut random, |weights| Some((1000.0 * score(&batch, weights)?) as usize))?;
        }
    }
    Some(())
}
