//! Measures the Battleship player in process, always against something that plays the same boards.
//!
//!     cargo run --release -p gridworks-tuning --bin arena -- table bench-data/classes/ordinary.txt

mod ablation;
mod oracle;
mod ratio;
mod survey;

use battleship::{Budget, Player};
use clap::{Args, Parser, Subcommand};
use gridworks_tuning::classes::{read_classes, Class};
use gridworks_tuning::games::{mean, play_set, rival_misses};
use gridworks_tuning::weights::Weights;
use ratio::Ratio;
use referee::{Board, Placement};
use std::path::PathBuf;

/// Measures the Battleship player. Its rival is the better of hunt and density
#[derive(Parser)]
struct Options {
    #[command(subcommand)]
    command: Command,
    /// The player's work for a set, as in `battleship --work`
    #[arg(long, global = true, default_value_t = 850)]
    work: u64,
    /// Plays with the weights in this file from `train`
    #[arg(long, global = true, value_name = "FILE")]
    weights: Option<PathBuf>,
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
    /// Prints the player's misses over the rival's, for each class
    Table(ClassFiles),
    /// Plays one set of many random classes, measures the worst again, and prints those as a class file
    Survey(survey::Survey),
    /// Switches each part of the player off in turn, and prints what it gains under both placements
    Ablation(ablation::Ablation),
    /// On narrow boards: holds the player's chances of a hit against the true ones, and plays by the true ones
    Oracle(ClassFiles),
}

#[derive(Args)]
struct ClassFiles {
    /// On each line: a name, the rows, the columns, five counts of ships, and the boards in a set
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Only the classes with these names
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
}

impl ClassFiles {
    fn read(&self) -> Result<Vec<Class>, String> {
        let mut classes = Vec::new();
        for file in &self.files {
            classes.extend(read_classes(file)?);
        }
        classes.retain(|class| self.only.is_empty() || self.only.contains(&class.name));
        Ok(classes)
    }
}

/// The player under test, and how its boards are drawn.
#[derive(Clone)]
struct Setup {
    work: u64,
    weights: Weights,
    /// Applied to each new player.
    change: fn(Player) -> Player,
    sets: usize,
    placement: Placement,
    seed: u64,
}

impl Setup {
    fn draw(&self, class: &Class) -> Result<Vec<Board>, String> {
        class.draw(self.sets, self.seed, self.placement)
    }

    fn player(&self) -> Player {
        let player = Player::new(Budget::Work(self.work * 1_000_000), 0);
        (self.change)(player.with_networks(&self.weights.hunt, &self.weights.target))
    }

    /// On each board. Each set gets a new player.
    fn misses(&self, class: &Class, boards: &[Board]) -> Vec<f64> {
        boards.chunks(class.boards).flat_map(|set| play_set(self.player(), set)).collect()
    }
}

fn main() -> Result<(), String> {
    let Options { command, work, weights, sets, placement, seed } = Options::parse();
    let weights = weights.map_or_else(|| Ok(Weights::stored()), |path| Weights::read(&path))?;
    let setup = Setup { work, weights, change: |player| player, sets, placement, seed };
    match command {
        Command::Table(files) => table(&files.read()?, &setup),
        Command::Survey(survey) => survey.run(&setup),
        Command::Ablation(ablation) => ablation.run(&setup),
        Command::Oracle(files) => oracle::run(&files.read()?, &setup),
    }
}

fn table(classes: &[Class], setup: &Setup) -> Result<(), String> {
    println!("{:9} {:>9} {:>7} {:>7}", "class", "rival", "ratio", "95%");
    let mut ratios = Vec::new();
    for class in classes {
        let boards = setup.draw(class)?;
        let rival = rival_misses(&boards);
        let ratio = Ratio::of(&setup.misses(class, &boards), &rival);
        println!("{:9} {:9.2} {:7.3} {:7.3}", class.name, mean(&rival), ratio.value, ratio.margin);
        ratios.push(ratio);
    }
    let overall = Ratio::geomean(&ratios);
    println!("{:19} {:7.4} {:7.4}", "geomean", overall.value, overall.margin);
    Ok(())
}
