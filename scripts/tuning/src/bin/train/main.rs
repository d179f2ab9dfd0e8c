//! Trains the two networks that choose shots, by policy gradient on seeded random games.
//!
//! They play random shapes and fleets under both placements, and lean toward the shots that turned out well. One shot beats
//! another by hundredths of a miss, far below the luck of a game. So a third network, the critic, guesses the misses still
//! to come, also after the replies that did not come. In a crowd, both the critic and the chances of the replies are rough,
//! and a network would learn to exploit their errors. There a shot is judged by the misses that really followed.
//!
//! The stored weights come from one run of this command, which starts from random weights and takes 17 minutes on two cores:
//!
//! ```text
//! RUSTFLAGS="-C target-cpu=native" cargo run --release -p gridworks-tuning --bin train -- --seed 1 --output new.rs
//! ```
//!
//! Any change to the player changes the games, and so gives other weights. Judge them with `arena table --weights new.rs`
//! and `arena survey --weights new.rs`, and copy the file to the player's `src/nn/weights.rs`. Train again after a change
//! to the inputs or the heuristic.

mod baseline;
mod critic;
mod curriculum;
mod episode;
mod forecast;
mod learner;
mod model;
mod optimiser;
mod softmax;

use battleship::tuning::inputs::{target_shot, HUNT, TARGET};
use battleship::tuning::Network;
use clap::Parser;
use episode::{Gradients, Objective, Progress, Worker, HUNTING, MODELS, TARGETING};
use gridworks_tuning::classes::read_classes;
use gridworks_tuning::weights::Weights;
use learner::Learner;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::path::PathBuf;
use std::{fs, io, thread};

/// The learning rate of the critic, over that of the policies.
const CRITICS_RATE: f32 = 0.35;
/// A learning rate rises from zero in so many steps.
const RISING_STEPS: f32 = 50.0;
/// The critic needs far fewer games for a step than the policies.
const WARM_UP_DIVISOR: usize = 16;
const STEPS_PER_REPORT: usize = 250;

/// Trains the Battleship player's networks
#[derive(Parser)]
struct Options {
    /// Gradient steps to take
    #[arg(long, default_value_t = 4500)]
    updates: usize,
    /// The Rust file to write the weights to, now and then
    #[arg(long)]
    output: PathBuf,
    /// A file to save the exact weights in, and to go on from if it exists
    #[arg(long)]
    checkpoint: Option<PathBuf>,
    /// Starts from the weights that the player has now, in place of random ones
    #[arg(long)]
    refine: bool,
    /// Steps at the start in which the policies do not learn yet
    #[arg(long, default_value_t = 1200)]
    warm_up: usize,
    /// A class file from `arena survey`, to train more on
    #[arg(long)]
    weak_classes: Option<PathBuf>,
    /// Turns that each thread plays for a step
    #[arg(long, default_value_t = 4000)]
    batch: usize,
    /// Each has its own games, so the result depends on their number and not on the cores
    #[arg(long, default_value_t = 4)]
    threads: u64,
    /// The first learning rate; it falls to zero
    #[arg(long, default_value_t = 0.007)]
    rate: f32,
    /// The first reward for varied play; it falls to zero
    #[arg(long, default_value_t = 0.003)]
    entropy: f32,
    /// How far an advantage trusts the game over the critic, at least
    #[arg(long, default_value_t = 0.95)]
    lambda: f32,
    /// Draws other first weights and games
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() -> io::Result<()> {
    let options = Options::parse();
    let weak_classes = options.weak_classes.as_deref().map(read_classes).transpose().map_err(io::Error::other)?;
    let weak_classes = &weak_classes.unwrap_or_default();
    let mut learners = first_learners(&options)?;
    let mut workers: Vec<Worker> = (0..options.threads).map(|which| Worker::new(options.seed * 1000 + which)).collect();
    let mut progress = Progress::default();
    for update in 1..=options.updates {
        let left = 1.0 - update as f32 / options.updates as f32;
        let models = learners.each_ref().map(|learner| &learner.model);
        let networks = [Network::new(&models[HUNTING].weights, HUNT), Network::new(&models[TARGETING].weights, TARGET)];
        let entropy = options.entropy * left;
        let objective = &Objective { models, networks, weak_classes, entropy, lambda: options.lambda };
        let turns = if update <= options.warm_up { options.batch / WARM_UP_DIVISOR } else { options.batch };
        let batches: Vec<Gradients> = thread::scope(|scope| {
            let running: Vec<_> =
                workers.iter_mut().map(|own| scope.spawn(move || own.play(objective, turns))).collect();
            running.into_iter().map(|thread| thread.join().expect("a worker failed")).collect()
        });
        let rate_after = |steps: usize| options.rate * left * (steps as f32 / RISING_STEPS).min(1.0);
        for (which, learner) in learners.iter_mut().enumerate() {
            let rate = match which {
                HUNTING | TARGETING => rate_after(update.saturating_sub(options.warm_up)),
                _ => CRITICS_RATE * rate_after(update),
            };
            learner.step(batches.iter().map(|batch| &batch.sums[which][..]), rate);
        }
        batches.iter().for_each(|batch| progress.add(&batch.progress));
        if update % STEPS_PER_REPORT == 0 {
            eprintln!("update {update}: {}", std::mem::take(&mut progress));
            save(&learners, &options)?;
        }
    }
    save(&learners, &options)
}

/// The hunt policy starts out as the heuristic, and the target policy by liking a likely hit.
fn first_learners(options: &Options) -> io::Result<[Learner; MODELS]> {
    let mut random = ChaCha8Rng::seed_from_u64(options.seed);
    let mut learners = [
        Learner::new(HUNT.position + HUNT.shot, None, &mut random),
        Learner::new(TARGET.position + TARGET.shot, Some(TARGET.position + target_shot::CHANCE), &mut random),
        Learner::new(critic::INPUTS, None, &mut random),
    ];
    if options.refine {
        let stored = Weights::stored();
        learners[HUNTING].model.weights = stored.hunt;
        learners[TARGETING].model.weights = stored.target;
    }
    if let Some(path) = options.checkpoint.as_ref().filter(|path| path.exists()) {
        learners.iter_mut().zip(fs::read_to_string(path)?.lines()).for_each(|(learner, line)| learner.load(line));
    }
    Ok(learners)
}

fn save(learners: &[Learner; MODELS], options: &Options) -> io::Result<()> {
    let weights_of = |mode: usize| learners[mode].model.weights.clone();
    fs::write(&options.output, Weights { hunt: weights_of(HUNTING), target: weights_of(TARGETING) }.source())?;
    let exact: String = learners.iter().map(Learner::save).collect();
    options.checkpoint.as_ref().map_or(Ok(()), |path| fs::write(path, exact))
}
