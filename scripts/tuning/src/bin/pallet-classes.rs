//! Prints plan lengths by kind of instance, beside the lower bound and a greedy baseline.
//!
//!     cargo run --release -p gridworks-tuning --bin pallet-classes

use clap::Parser;
use grid::Shape;
use itertools::Itertools;
use pallets::tuning::{greedy_moves, random_instance};
use pallets::{Budget, Planner};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::error::Error;
use std::ops::ControlFlow;
use std::time::Duration;

/// Rows, columns, requests, empty cells, instances.
const CLASSES: [(usize, usize, usize, usize, usize); 17] = [
    (5, 5, 5, 1, 2),
    (5, 5, 24, 1, 1),
    (10, 10, 2, 1, 2),
    (10, 10, 10, 1, 1),
    (10, 10, 99, 1, 1),
    (20, 20, 40, 1, 1),
    (30, 30, 899, 1, 1),
    (50, 50, 20, 1, 1),
    (2, 100, 50, 1, 1),
    (3, 100, 100, 1, 1),
    (100, 100, 1, 1, 10),
    (100, 100, 10, 1, 2),
    (100, 100, 30, 1, 1),
    (100, 100, 100, 1, 1),
    (100, 100, 100, 500, 1),
    (100, 100, 1000, 1, 1),
    (100, 100, 9999, 1, 1),
];

#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 8000)]
    budget_ms: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::parse();
    let (mut random, mut log_ratios) = (ChaCha8Rng::seed_from_u64(options.seed), 0.0);
    println!(
        "| Store | Requests | Empty | Bound | Greedy | First plan | Plan | Plan / greedy |\n|---{}|",
        "|---:".repeat(7)
    );
    for (rows, cols, count, empty, instances) in CLASSES {
        let [mut bound, mut greedy, mut first, mut best] = [0; 4];
        for _ in 0..instances {
            let instance = random_instance(Shape { rows, cols }, count, empty, &mut random);
            let planner = Planner::new(&instance)?;
            let [hasty, patient] = [0, options.budget_ms].map(|time| {
                planner.plan(Budget::Time(Duration::from_millis(time)), 0, &|_| (), |_| ControlFlow::Continue(()))
            });
            greedy += greedy_moves(&instance).ok_or("the greedy plan failed")? as u64;
            (bound, first, best) = (bound + patient.lower_bound, first + hasty.moves, best + patient.moves);
        }
        let ratio = best as f64 / greedy as f64;
        let means = [bound, greedy, first, best].map(|moves| (moves as f64 / instances as f64).round());
        println!("| {rows}x{cols} | {count} | {empty} | {} | {ratio:.3} |", means.iter().join(" | "));
        log_ratios += ratio.ln();
    }
    println!("| geomean | | | | | | | {:.3} |", (log_ratios / CLASSES.len() as f64).exp());
    Ok(())
}
