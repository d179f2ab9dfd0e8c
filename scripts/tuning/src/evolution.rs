//! Tunes a set of weights by the evolution strategy that the planner also runs on a single instance.

use itertools::Itertools;
use pallets::tuning::Tunable;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::convert::Infallible;
use std::fmt::Debug;

const GENERATIONS_PER_REPORT: usize = 5;

/// Each generation gets a fresh batch, so that no weight fits one of them. The weights are printed as Rust now and
/// then, with their loss on a batch that is held out.
pub fn evolve<W: Tunable + Debug, Batch>(
    mut weights: W,
    generations: usize,
    draw_batch: impl Fn(&mut ChaCha8Rng) -> Batch,
    loss: impl Fn(&Batch, W) -> f64,
) {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let held_out = draw_batch(&mut random);
    let report = |weights: W, generation: usize| {
        println!("{weights:.2?} // generation {generation}: loss {:.4}", loss(&held_out, weights));
    };
    for generation in 0..generations {
        if generation % GENERATIONS_PER_REPORT == 0 {
            report(weights, generation);
        }
        let batch = draw_batch(&mut random);
        let Ok(evolved) = W::evolved::<Infallible>(weights.trials(&mut random), |trial| Ok(loss(&batch, trial)));
        weights = evolved;
    }
    report(weights, generations);
    let losses = without_each(weights).map(|rest| format!("{:.4}", loss(&held_out, rest))).join(", ");
    println!("// The loss with each weight in turn at nearly 0: {losses}");
}

fn without_each<W: Tunable>(weights: W) -> impl Iterator<Item = W> {
    (0..).map_while(move |chosen| {
        let mut seen = 0;
        let rest = weights.zip(weights, |weight, _| {
            seen += 1;
            if seen == chosen + 1 {
                0.001
            } else {
                weight
            }
        });
        (chosen < seen).then_some(rest)
    })
}
