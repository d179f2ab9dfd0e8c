//! The command line.

use clap::builder::{PossibleValue, PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{value_parser, ArgGroup, Args, Parser, Subcommand};
use pallets::control::DEFAULT_STEP_BUDGET_MS;
use pallets::simulation::{DateOrder, LogFormat, Role, Run, Skew, TimeFormat, MOST_REQUESTS};
use pallets::{Budget, Kind, Planner};
use pallets::{Goal, Motion, Order};
use pallets::{Pattern, Sequence, Walls, MAX_HANDLING, MAX_ROBOTS, MAX_ROBOT_TIME, MAX_SIDE};
use pallets::{DEFAULT_BUDGET_MS, DEFAULT_THREADS};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;
use strum::{EnumMessage, VariantArray};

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
#[command(group(ArgGroup::new("arrivals").required(true).args(["rate", "log"])))]
pub struct Simulate {
    /// A file with an instance that has no requests; it needs Motion: or Robots:, unless --robots is given
    pub store: PathBuf,
    /// Random requests for each step, on average; a list gives a run for each
    #[arg(long, value_name = "R,...", value_delimiter = ',', value_parser = rate)]
    pub rate: Vec<f64>,
    /// The random requests of one run
    #[arg(long, value_name = "N", default_value_t = 2000, conflicts_with = "log", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MOST_REQUESTS as u64))]
    pub requests: usize,
    /// So many in 100 random requests are for so many in 100 articles, as in 80/20; by default all are equally wanted
    #[arg(long, value_name = "A/B", conflicts_with = "log", value_parser = skew)]
    pub skew: Option<Skew>,
    /// Real requests in place of random ones: CSV or a workbook with the columns pallet, and step or else date, time or both, and perhaps kind, order, door and weight
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    /// The log's own headings for those columns, as in time=Date,pallet=SKU; kind= says that it has no such column
    #[arg(long, value_name = "ROLE=HEADING,...", value_delimiter = ',', conflicts_with = "rate", value_parser = column)]
    pub columns: Vec<(Role, String)>,
    /// The log's own words for the kinds, as in pick=PCK,ship=Out,store=In; skip=WORD is for rows that are no request
    #[arg(long, value_name = "KIND=WORD,...", value_delimiter = ',', conflicts_with = "rate", value_parser = kind_word)]
    pub kinds: Vec<(Option<Kind>, String)>,
    /// How the log's times are written, where they do not show it: a pattern such as '%d.%m.%Y %H%M', or for numbers days, hours, minutes, seconds or milliseconds; give it once for each form
    #[arg(long, value_name = "FORMAT", conflicts_with = "rate")]
    pub time_format: Vec<TimeFormat>,
    /// Which comes first in the log's dates, where they do not show it
    #[arg(long, value_name = "ORDER", conflicts_with = "rate", value_parser = keyword::<DateOrder>(), ignore_case = true)]
    pub dates: Option<DateOrder>,
    /// Deal the log's articles out over the store's pallets
    #[arg(long, conflicts_with = "rate")]
    pub deal: bool,
    /// How long a step takes; waits are then given in minutes, and a log's by the hour
    #[arg(long, value_name = "S", value_parser = seconds)]
    pub step_seconds: Option<f64>,
    /// Also write each request with its arrival, its service and its door
    #[arg(long, value_name = "FILE.csv")]
    pub save_waits: Option<PathBuf>,
    /// Numbers of empty cells to try in place of the store's own
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    pub empty: Vec<usize>,
    /// Numbers of robots to try in place of the store's own robots or motion
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    pub robots: Vec<usize>,
    /// Draws the requests, and the empty cells and robots that are added
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// The controller's work for each step; 1 is about a millisecond [default: from 4 to 20, by the empty cells]
    #[arg(long, value_name = "N")]
    work: Option<u64>,
    /// Write one object, whose runs are the lines of the table
    #[arg(long)]
    pub json: bool,
    /// Also write a page with a plot of the waits and an animation of each run
    #[arg(long, value_name = "PAGE.html")]
    pub output: Option<PathBuf>,
}

impl Simulate {
    /// What writes a page of one run alone, as it is typed in a shell.
    pub fn command_for(&self, run: &Run) -> String {
        let rate = run.rate;
        let text = |path: &PathBuf| path.to_string_lossy().into_owned();
        let columns = self.columns.iter().map(|(role, heading)| format!("{role}={heading}"));
        let kind = |kind: &Option<Kind>| kind.map_or("skip".into(), |kind| kind.to_string());
        let kinds = self.kinds.iter().map(|(own, word)| format!("{}={word}", kind(own)));
        let formats = self.time_format.iter().map(|format| ("--time-format", Some(format.to_string())));
        let options = [
            ("--rate", rate.map(|rate| rate.to_string())),
            ("--requests", rate.map(|_| self.requests.to_string())),
            ("--skew", self.skew.map(|skew| skew.to_string())),
            ("--log", self.log.as_ref().map(text)),
            ("--columns", columns.reduce(|one, other| format!("{one},{other}"))),
            ("--kinds", kinds.reduce(|one, other| format!("{one},{other}"))),
            ("--dates", self.dates.map(|order| order.to_string())),
            ("--step-seconds", self.step_seconds.map(|seconds| seconds.to_string())),
            ("--empty", Some(run.empty.to_string())),
            ("--robots", self.robots.first().and(run.robots).map(|robots| robots.to_string())),
            ("--seed", Some(self.seed.to_string())),
            ("--work", self.work.map(|work| work.to_string())),
            ("--output", Some("run.html".into())),
        ];
        let options =
            options.into_iter().chain(formats).filter_map(|(flag, value)| Some([flag.into(), value?])).flatten();
        let words: Vec<String> =
            [text(&self.store)].into_iter().chain(self.deal.then(|| "--deal".into())).chain(options).collect();
        format!("pallets simulate {}", shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default())
    }

    pub fn budget(&self) -> Option<Budget> {
        self.work.map(|work| budget(0, Some(work)))
    }

    pub fn log_format(&self) -> LogFormat {
        LogFormat {
            columns: self.columns.clone(),
            kinds: self.kinds.clone(),
            step_seconds: self.step_seconds,
            dates: self.dates,
            time_formats: self.time_format.clone(),
        }
    }
}

fn skew(text: &str) -> Result<Skew, String> {
    let share = |part: &str| {
        part.trim()
            .parse()
            .ok()
            .filter(|percent| 0.0 < *percent && *percent < 100.0)
            .map(|percent: f64| percent / 100.0)
    };
    let skew = text
        .split_once('/')
        .and_then(|(requests, articles)| Some(Skew { requests: share(requests)?, articles: share(articles)? }));
    skew.ok_or("a skew is two numbers between 0 and 100, as in 80/20".into())
}

fn column(text: &str) -> Result<(Role, String), String> {
    let column =
        text.split_once('=').and_then(|(role, heading)| Some((role.trim().parse().ok()?, heading.trim().into())));
    column.ok_or("it is ROLE=HEADING, and the roles are step, date, time, pallet, kind, order, door and weight".into())
}

fn kind_word(text: &str) -> Result<(Option<Kind>, String), String> {
    let kind = |name: &str| if name.eq_ignore_ascii_case("skip") { Some(None) } else { name.parse().ok().map(Some) };
    let named = text.split_once('=').and_then(|(name, word)| Some((kind(name.trim())?, word.trim().into())));
    named.ok_or("it is KIND=WORD, and the kinds are pick, ship, store and skip".into())
}

fn seconds(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|seconds| (1e-3..=3600.0).contains(seconds))
        .ok_or("a step takes from 0.001 to 3600 seconds".into())
}

fn rate(text: &str) -> Result<f64, String> {
    let rate = text.trim().parse().ok().filter(|rate| (1e-6..=1e3).contains(rate));
    rate.ok_or("a rate is from 0.000001 to 1000, with a decimal point, as in 0.2,0.4".into())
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
    /// Prints the floor with its cell numbers, as it was read
    Show {
        /// The file with the instance or the store, or - for standard input
        instance: PathBuf,
    },
    /// Writes a random instance
    Generate(Generate),
}
