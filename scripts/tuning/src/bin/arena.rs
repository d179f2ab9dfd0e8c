//! Plays the player and the better of two opponents on the same boards, in process, and compares their misses.
//!
//!     cargo run --release -p gridworks-tuning --bin arena -- table bench-data/classes/ordinary.txt

use battleship::{Budget, Player};
use clap::{Parser, Subcommand};
use gridworks_tuning::classes::{read_classes, Class};
use gridworks_tuning::games::{mean, play_set, rival_misses};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use referee::{Board, Placement};
use std::path::{Path, PathBuf};
use std::time::Instant;

/// Standard errors in half of a 95% interval.
const Z: f64 = 1.96;

/// Compares the player's misses with those of the better of hunt and density
#[derive(Parser)]
struct Options {
    #[command(subcommand)]
    command: Command,
    /// The player's work for a set, as in `battleship --work`
    #[arg(long, global = true, default_value_t = 850)]
    work: u64,
    /// Leaves the endgame search out
    #[arg(long, global = true)]
    no_endgame: bool,
    /// Sets for each class
    #[arg(long, global = true, default_value_t = 10)]
    sets: usize,
    /// How the ships are drawn
    #[arg(long, global = true, value_enum, default_value = "sequential")]
    placement: Placement,
    /// Draws other boards
    #[arg(long, global = true, default_value_t = 1)]
    seed: u64,
}

#[derive(Subcommand)]
enum Command {
    /// Prints a row for each class of a file
    Table {
        /// On each line: a name, the rows, the columns, five counts of ships, and the boards in a set
        classes: PathBuf,
        /// Only the classes with these names
        #[arg(long, value_delimiter = ',')]
        only: Vec<String>,
    },
    /// Plays one set of many random classes, measures the worst again, and prints those as a class file
    Survey {
        /// How many to draw
        #[arg(long, default_value_t = 300)]
        classes: usize,
        /// Their longest side
        #[arg(long, default_value_t = 40)]
        side: usize,
        /// How many to measure again
        #[arg(long, default_value_t = 30)]
        worst: usize,
    },
}

struct Comparison {
    rival: f64,
    ratio: f64,
    variance: f64,
    seconds_a_set: f64,
}

fn main() -> Result<(), String> {
    let options = Options::parse();
    match &options.command {
        Command::Table { classes, only } => table(classes, only, &options),
        &Command::Survey { classes, side, worst } => survey(classes, side, worst, &options),
    }
}

fn compare(class: &Class, sets: usize, seed: u64, options: &Options) -> Result<Comparison, String> {
    let boards = class.draw(sets, seed, options.placement)?;
    let (rival, started) = (rival_misses(&boards), Instant::now());
    let play = |set: &[Board]| {
        let player = Player::new(Budget::Work(options.work * 1_000_000), 0);
        play_set(if options.no_endgame { player.without_endgame() } else { player }, set)
    };
    let own: Vec<f64> = boards.chunks(class.boards).flat_map(play).collect();
    let seconds_a_set = started.elapsed().as_secs_f64() / sets as f64;
    // A fleet with one layout leaves nothing to miss.
    let scale = mean(&rival).max(1e-9);
    let ratio = mean(&own).max(1e-9) / scale;
    let squares: Vec<f64> =
        own.iter().zip(&rival).map(|(own, rival)| ((own - ratio * rival) / scale).powi(2)).collect();
    Ok(Comparison { rival: scale, ratio, variance: mean(&squares) / (squares.len() - 1) as f64, seconds_a_set })
}

fn table(path: &Path, only: &[String], options: &Options) -> Result<(), String> {
    println!("{:9} {:>9} {:>7} {:>7} {:>8}", "class", "rival", "ratio", "95%", "s a set");
    let (mut log_ratios, mut variances) = (Vec::new(), Vec::new());
    for class in read_classes(path)?.iter().filter(|class| only.is_empty() || only.contains(&class.name)) {
        let Comparison { rival, ratio, variance, seconds_a_set } = compare(class, options.sets, options.seed, options)?;
        println!("{:9} {rival:9.2} {ratio:7.3} {:7.3} {seconds_a_set:8.2}", class.name, Z * variance.sqrt());
        log_ratios.push(ratio.ln());
        variances.push(variance);
    }
    let margin = Z * (mean(&variances) / variances.len() as f64).sqrt();
    println!("{:19} {:7.4} {margin:7.4}", "geomean", mean(&log_ratios).exp());
    Ok(())
}

fn survey(count: usize, side: usize, worst: usize, options: &Options) -> Result<(), String> {
    let mut random = ChaCha8Rng::seed_from_u64(options.seed);
    let mut first_look = Vec::new();
    while first_look.len() < count {
        let class = Class::random(side, 0.0, &mut random);
        // A fleet that cannot be placed is passed over.
        first_look.extend(compare(&class, 1, options.seed, options).map(|found| (found.ratio, class)));
    }
    let log_ratios: Vec<f64> = first_look.iter().map(|(ratio, _)| ratio.ln()).collect();
    println!("# geomean of {count} random classes: {:.4}", mean(&log_ratios).exp());
    first_look.sort_by(|a, b| b.0.total_cmp(&a.0));
    // The worst of many are mostly the unlucky, so only new boards tell.
    let mut second_look = Vec::new();
    for (_, class) in first_look.into_iter().take(worst) {
        second_look.push((compare(&class, options.sets, !options.seed, options)?, class));
    }
    second_look.sort_by(|a, b| b.0.ratio.total_cmp(&a.0.ratio));
    for (Comparison { ratio, variance, .. }, class) in second_look {
        println!("{:40} # {ratio:.3} ± {:.3}", class.to_string(), Z * variance.sqrt());
    }
    Ok(())
}
