//! The command line.

mod study;

use clap::builder::{PossibleValue, PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{value_parser, Args, Parser, Subcommand};
use pallets::control::DEFAULT_STEP_BUDGET_MS;
use pallets::{Budget, Planner};
use pallets::{Goal, Motion, Order};
use pallets::{Pattern, Sequence, Walls, MAX_HANDLING, MAX_ROBOTS, MAX_ROBOT_TIME, MAX_SIDE};
use pallets::{DEFAULT_BUDGET_MS, DEFAULT_THREADS};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;
use strum::{EnumMessage, VariantArray};
pub use study::{Day, Priced, Simulate, Size};

const MOST_THREADS: usize = 256;

/// Plans ordered retrieval from a sliding-puzzle warehouse. Ctrl-C ends the search, and the best plan so far is written
#[derive(Parser)]
#[command(name = "pallets", version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub plan: Plan,
}

#[derive(Args)]
pub struct Plan {
    /// A file with ROWS COLS and the requested cells, or those numbers themselves, as in `pallets 3x2 3`
    #[arg(default_value = "-", value_name = "FILE")]
    pub instance: Vec<PathBuf>,
    #[command(flatten)]
    pub effort: Effort,
    /// Write one object: plan, moves, departures, wait, lower_bound and proven, and under Motion: also steps, schedule and proven_moves, and under Robots: commands too
    #[arg(long)]
    pub json: bool,
}

/// How hard the planner searches.
#[derive(Args)]
pub struct Effort {
    /// Wall clock to spend on a shorter plan
    #[arg(long, value_name = "MS", default_value_t = DEFAULT_BUDGET_MS)]
    budget_ms: u64,
    /// Count work in place of time, so that a seed and a number of threads always give the same plan; 1 is about a millisecond
    #[arg(long, value_name = "N", conflicts_with = "budget_ms")]
    work: Option<u64>,
    /// Varies the search
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The threads that search for one plan, up to 256
    #[arg(long, value_name = "N", default_value_t = DEFAULT_THREADS, value_parser = thread_count)]
    pub threads: NonZeroUsize,
}

impl Effort {
    pub fn planner(&self) -> Planner {
        Planner::new().budget(budget(self.budget_ms, self.work)).seed(self.seed).threads(self.threads)
    }
}

fn budget(milliseconds: u64, work: Option<u64>) -> Budget {
    let time = Budget::Time(Duration::from_millis(milliseconds));
    work.map_or(time, |work| Budget::Work(work.saturating_mul(1_000_000)))
}

/// Offers the words of one of the library's enums, with their descriptions.
fn keyword<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + EnumMessage + FromStr<Err = strum::ParseError> + Into<&'static str> + Copy + Send + Sync,
{
    let values = T::VARIANTS.iter().map(|&value| PossibleValue::new(value.into()).help(value.get_documentation()));
    PossibleValuesParser::new(values).try_map(|word| word.parse())
}

fn robot_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=MAX_ROBOTS as u64)
}

fn thread_count(text: &str) -> Result<NonZeroUsize, String> {
    let count = text.parse().ok().filter(|count: &NonZeroUsize| count.get() <= MOST_THREADS);
    count.ok_or(format!("it must be a whole number from 1 to {MOST_THREADS}"))
}

#[derive(Args)]
pub struct Batch {
    /// The instances, one in each file
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub effort: Effort,
    /// The instances that are planned at once; by default as many as leave a core for each thread
    #[arg(long, value_name = "N", value_parser = thread_count)]
    pub jobs: Option<NonZeroUsize>,
}

#[derive(Args)]
pub struct Control {
    /// A file with an instance that has Motion: or Robots:, and no requests
    pub store: PathBuf,
    /// Read and write one JSON object for each step, with ids, kinds, doors, weights, cancellations, mishaps and corrections
    #[arg(long)]
    pub json: bool,
    /// Keep the store's state in this file, and go on from it after a restart; each question then needs its step
    #[arg(long, value_name = "FILE", requires = "json")]
    pub state: Option<PathBuf>,
    /// Wall clock to spend on each step, at most
    #[arg(long, value_name = "MS", default_value_t = DEFAULT_STEP_BUDGET_MS)]
    budget_ms: u64,
    /// Count work in place of time, so that the same requests always get the same moves; 1 is about a millisecond
    #[arg(long, value_name = "N", conflicts_with = "budget_ms")]
    work: Option<u64>,
}

impl Control {
    pub fn budget(&self) -> Budget {
        budget(self.budget_ms, self.work)
    }
}

#[derive(Args)]
pub struct Files {
    /// The file with the store and its order, or - for standard input
    pub instance: PathBuf,
    /// The file with the moves, as text or as the planner's JSON, or - for standard input
    pub plan: PathBuf,
}

#[derive(Args)]
pub struct Generate {
    /// The store's height
    #[arg(long, value_name = "R", value_parser = value_parser!(u64).range(1..=MAX_SIDE as u64))]
    pub rows: u64,
    /// The store's width
    #[arg(long, value_name = "C", value_parser = value_parser!(u64).range(1..=MAX_SIDE as u64))]
    pub cols: u64,
    /// The pallets in the order; 0 gives a store for `control` and `simulate`
    #[arg(long, value_name = "N")]
    pub requests: u64,
    /// The empty cells, of which the doors are the first; by default the doors alone
    #[arg(long, value_name = "K", value_parser = value_parser!(u64).range(1..))]
    pub empty: Option<u64>,
    /// The cells of the doors; by default the last cell
    #[arg(long, value_name = "CELL,...", value_delimiter = ',')]
    pub doors: Vec<usize>,
    /// The shape of the hall; by default a bare rectangle
    #[arg(long, value_name = "SHAPE,...", value_delimiter = ',', value_parser = keyword::<Walls>())]
    pub walls: Vec<Walls>,
    /// Which pallets are due
    #[arg(long, value_parser = keyword::<Order>(), default_value_t, ignore_case = true)]
    pub order: Order,
    /// What can move at once
    #[arg(long, value_parser = keyword::<Motion>(), default_value_t, ignore_case = true)]
    pub motion: Motion,
    /// So many robots, on any cells, in place of a motion
    #[arg(long, value_name = "N", conflicts_with = "motion", value_parser = robot_count())]
    pub robots: Option<usize>,
    /// The steps that a robot needs to lift a pallet, and as many to set it down
    #[arg(long, value_name = "K", default_value_t = 1, requires = "robots", value_parser = value_parser!(u32).range(1..=MAX_ROBOT_TIME as i64))]
    pub lift: u32,
    /// The steps that a robot needs for a quarter turn
    #[arg(long, value_name = "K", default_value_t = 0, requires = "robots", value_parser = value_parser!(u32).range(0..=MAX_ROBOT_TIME as i64))]
    pub turn: u32,
    /// What a plan is judged by
    #[arg(long, value_parser = keyword::<Goal>(), default_value_t, ignore_case = true)]
    pub goal: Goal,
    /// The steps for which a served pallet keeps its door busy
    #[arg(long, value_name = "K", default_value_t = 0, value_parser = value_parser!(u32).range(0..=MAX_HANDLING as i64))]
    pub handling: u32,
    /// Where the requested pallets stand
    #[arg(long, value_parser = keyword::<Pattern>(), default_value_t)]
    pub pattern: Pattern,
    /// The order in which they are requested
    #[arg(long, value_parser = keyword::<Sequence>(), default_value_t)]
    pub sequence: Sequence,
    /// Where the empty cells are, besides the doors
    #[arg(long, value_parser = keyword::<Pattern>(), default_value_t, value_name = "PATTERN")]
    pub empty_pattern: Pattern,
    /// Put pallets on the doors, so that all the empty cells are elsewhere
    #[arg(long)]
    pub filled_doors: bool,
    /// The same seed gives the same instance. Without one, a seed is drawn and printed
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Replays a plan, and shows its first illegal move
    Check {
        #[command(flatten)]
        files: Files,
        /// Write one object: valid, moves, departures, wait and cause, and under Motion: also steps
        #[arg(long)]
        json: bool,
    },
    /// Writes a page that plays a plan, up to its first illegal move
    Animate {
        #[command(flatten)]
        files: Files,
        /// Where the page goes; by default beside the plan
        #[arg(long, value_name = "PAGE.html")]
        output: Option<PathBuf>,
    },
    /// Plans many instances, and writes a line of JSON for each: name, seconds, and the keys of --json
    Batch(Batch),
    /// Runs a store live: for each step it reads a line with the new requests, and writes a line of moves or commands
    Control(Control),
    /// Runs that controller against random requests or a log, and reports the waits
    Simulate(Simulate),
    /// Finds the cheapest numbers of robots and empty cells that keep limits on the waits, on nine of ten seeds
    Size(Size),
    /// Prints the floor with its cell numbers, as it was read
    Show {
        /// The file with the instance or the store, or - for standard input
        instance: PathBuf,
    },
    /// Writes a random instance
    Generate(Generate),
}
