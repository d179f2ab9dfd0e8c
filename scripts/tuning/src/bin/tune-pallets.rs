//! Evolves one of the planner's sets of weights from its present values, and prints it as Rust.
//!
//!     cargo run --release -p gridworks-tuning --bin tune-pallets -- preset 30 899 --generations 40

use clap::{Parser, Subcommand};
use grid::Shape;
use gridworks_tuning::evolution::evolve;
use pallets::tuning::*;
use pallets::Instance;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::fmt::Debug;

const EXACT_WIDTH: usize = 300;
const CONVOY_WORK: u64 = 200_000_000;

/// Evolves one of the planner's sets of weights
#[derive(Parser)]
struct Options {
    #[command(subcommand)]
    weights: Kind,
    /// Each has ten trials
    #[arg(long, global = true, default_value_t = 30)]
    generations: usize,
    /// Fresh instances of each class for each generation
    #[arg(long, global = true, default_value_t = 1)]
    instances: usize,
}

#[derive(Subcommand)]
enum Kind {
    /// A row of PRESETS in search/beam/presets.rs
    Preset {
        side: usize,
        requests: usize,
        /// The beam's width
        #[arg(long, default_value_t = 1)]
        width: usize,
    },
    /// MANY_HOLES in search/beam/presets.rs
    ManyHoles,
    /// LANE_WEIGHTS in search/beam/lanes.rs
    Lanes,
    /// HEURISTIC_WEIGHTS in search/exact/heuristic.rs
    Exact,
    /// CONVOY_WEIGHTS in search/convoy/weights.rs
    Convoys,
    /// PARALLEL or BLOCK in search/dispatch/weights.rs
    Steps { motion: Motion },
}

/// Draws an order of so many requests from a full square store.
fn draw((side, requests): (usize, usize), random: &mut ChaCha8Rng) -> Instance {
    Recipe::new(Shape { rows: side, cols: side }, requests, 1).draw(random)
}

fn main() -> Result<(), &'static str> {
    let options = Options::parse();
    match options.weights {
        Kind::Preset { side, requests, width } => {
            if side < 2 || requests >= side * side {
                return Err("the store is too small");
            }
            let start = preset_for(&draw((side, requests), &mut ChaCha8Rng::seed_from_u64(0)));
            tune(&options, start, &[(side, requests)], draw, |one, weights| beam_moves(one, weights, width));
        }
        Kind::ManyHoles => {
            let draw_rest = |class, random: &mut ChaCha8Rng| after_a_quarter(&draw(class, random));
            tune(&options, MANY_HOLES, &[(100, 9999)], draw_rest, |one, weights| beam_moves(one, weights, 1));
        }
        Kind::Lanes => tune(&options, LANE_WEIGHTS, &[(100, 9999)], draw, lane_moves),
        Kind::Exact => {
            let classes = [(5, 5), (5, 24), (10, 2), (10, 10)];
            tune(&options, HEURISTIC_WEIGHTS, &classes, draw, |one, weights| exact_moves(one, weights, EXACT_WIDTH));
        }
        Kind::Convoys => {
            let classes = [(100, 10), (50, 20), (100, 30), (100, 100), (30, 60)];
            tune(&options, CONVOY_WEIGHTS, &classes, draw, |one, weights| convoy_moves(one, weights, CONVOY_WORK));
        }
        Kind::Steps { motion } => {
            let recipe = |(side, requests, empty, door): (usize, usize, usize, usize), order: Order| Recipe {
                doors: vec![door],
                rules: Rules { order, motion, ..Rules::default() },
                ..Recipe::new(Shape { rows: side, cols: side }, requests, empty)
            };
            let stores = [(14, 6, 10, 190), (30, 40, 40, 899), (40, 30, 10, 1599), (60, 60, 180, 3570)];
            let classes = [Order::Given, Order::Any].map(|order| stores.map(|store| recipe(store, order))).concat();
            let start = step_weights_for(&classes[0].draw(&mut ChaCha8Rng::seed_from_u64(0)));
            tune(&options, start, &classes, |recipe, random| recipe.draw(random), dispatched_steps);
        }
    }
    Ok(())
}

/// The loss is the geometric mean of the plans' lengths.
fn tune<W: Tunable + Debug, Class: Clone>(
    options: &Options,
    weights: W,
    classes: &[Class],
    draw: impl Fn(Class, &mut ChaCha8Rng) -> Instance,
    length: impl Fn(&Instance, W) -> usize,
) {
    let draw_batch = |random: &mut ChaCha8Rng| -> Vec<Instance> {
        let repeated = classes.iter().cycle().take(classes.len() * options.instances);
        repeated.map(|class| draw(class.clone(), random)).collect()
    };
    evolve(weights, options.generations, draw_batch, |batch, weights| {
        let logs: f64 = batch.iter().map(|one| (length(one, weights) as f64).ln()).sum();
        (logs / batch.len() as f64).exp()
    });
}
