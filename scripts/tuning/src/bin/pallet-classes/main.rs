//! Prints plan lengths by kind of instance, beside the lower bound and a greedy baseline.
//!
//!     cargo run --release -p gridworks-tuning --bin pallet-classes

mod greedy;

use clap::Parser;
use grid::Shape;
use itertools::Itertools;
use pallets::{Budget, Instance, Planner};
use rand::seq::index::sample;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::error::Error;
use std::ops::ControlFlow;
use std::time::Duration;

/// Rows, columns, requests, instances.
const CLASSES: [(usize, usize, usize, usize); 14] = [
    (5, 5, 5, 4),
    (5, 5, 24, 2),
    (10, 10, 2, 4),
    (10, 10, 10, 2),
    (10, 10, 99, 1),
    (20, 20, 40, 1),
    (30, 30, 899, 1),
    (2, 100, 50, 1),
    (3, 100, 100, 1),
    (100, 100, 1, 10),
    (100, 100, 10, 2),
    (100, 100, 100, 1),
    (100, 100, 1000, 1),
    (100, 100, 9999, 1),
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
    println!("| Store | Requests | Bound | Greedy | First plan | Plan | Plan / greedy |\n|---{}|", "|---:".repeat(6));
    for (rows, cols, count, instances) in CLASSES {
        let [mut bound, mut greedy, mut first, mut best] = [0; 4];
        for _ in 0..instances {
            let requests = sample(&mut random, rows * cols - 1, count).iter().map(|index| index + 1).collect_vec();
            let instance = Instance::read(format!("{rows} {cols} {}", requests.iter().join(" ")).as_bytes())?;
            let planner = Planner::new(&instance)?;
            let [hasty, patient] = [0, options.budget_ms].map(|time| {
                planner.plan(Budget::Time(Duration::from_millis(time)), 0, &|_| (), |_| ControlFlow::Continue(()))
            });
            greedy += greedy::greedy_moves(Shape { rows, cols }, &requests);
            (bound, first, best) = (bound + patient.lower_bound, first + hasty.moves, best + patient.moves);
        }
        let ratio = best as f64 / greedy as f64;
        let means = [bound, greedy, first, best].map(|moves| (moves as f64 / instances as f64).round());
        println!("| {rows}x{cols} | {count} | {} | {ratio:.3} |", means.iter().join(" | "));
        log_ratios += ratio.ln();
    }
    println!("| geomean | | | | | | {:.3} |", (log_ratios / CLASSES.len() as f64).exp());
    Ok(())
}
