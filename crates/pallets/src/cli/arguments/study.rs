//! The options of `simulate` and `size`.

use super::{budget, keyword};
use clap::builder::RangedU64ValueParser;
use clap::{ArgGroup, Args};
use pallets::simulation::{DateOrder, Limit, LogFormat, Role, Run, Skew, TimeFormat, MOST_REQUESTS};
use pallets::{Budget, Kind};
use std::path::PathBuf;

/// No store has more cells under a motion.
const LARGEST_COUNT: usize = 40_000;

#[derive(Args)]
#[command(group(ArgGroup::new("arrivals").required(true).args(["rate", "log"])))]
pub struct Day {
    /// A file with an instance that has no requests; it needs Motion: or Robots:, unless --robots is given
    pub store: PathBuf,
    /// Random requests for each step, on average; `simulate` takes a list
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
    /// Numbers of empty cells to try in place of the store's own, as in 4,8 or 4-8, or in steps as in 12-72:12
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = counts)]
    pub empty: Vec<Counts>,
    /// Numbers of robots to try in place of the store's own robots or motion
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = counts)]
    pub robots: Vec<Counts>,
    /// Draws the requests, and the empty cells and robots that are added
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// The controller's work for each step; 1 is about a millisecond [default: from 4 to 20, by the empty cells]
    #[arg(long, value_name = "N")]
    work: Option<u64>,
}

#[derive(Args)]
pub struct Size {
    #[command(flatten)]
    pub day: Day,
    /// The waits to keep: mean, hour (the worst hour's mean), longest and order (an order's longest); in minutes with --step-seconds, else in steps
    #[arg(long, required = true, value_name = "NAME=WAIT,...", value_delimiter = ',', value_parser = limit)]
    pub limits: Vec<(Limit, f64)>,
    /// The price of a robot and of an empty cell; one whose number is fixed needs none
    #[arg(long, required = true, value_name = "robot=PRICE,cell=PRICE", value_delimiter = ',', value_parser = price)]
    pub costs: Vec<(Priced, f64)>,
    /// Write one object, with best, next and each of the designs that were tried
    #[arg(long)]
    pub json: bool,
    /// Also write a page with the designs, and an animation of the best one's day
    #[arg(long, value_name = "PAGE.html")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Simulate {
    #[command(flatten)]
    pub day: Day,
    /// Also write each request with its arrival, its service and its door
    #[arg(long, value_name = "FILE.csv")]
    pub save_waits: Option<PathBuf>,
    /// Write one object, whose runs are the lines of the table
    #[arg(long)]
    pub json: bool,
    /// Also write a page with a plot of the waits and an animation of each run
    #[arg(long, value_name = "PAGE.html")]
    pub output: Option<PathBuf>,
}

impl Day {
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

/// Numbers that were written as one, or as a range.
#[derive(Clone)]
pub struct Counts(pub Vec<usize>);

fn counts(text: &str) -> Result<Counts, String> {
    let (range, step) = text.split_once(':').unwrap_or((text, "1"));
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let count = |text: &str| text.trim().parse().ok().filter(|count| (1..=LARGEST_COUNT).contains(count));
    match [first, last, step].map(count) {
        [Some(first), Some(last), Some(step)] if first <= last => Ok(Counts((first..=last).step_by(step).collect())),
        _ => Err(format!(
            "it is a number from 1 to {LARGEST_COUNT}, a range such as 2-10, or one in steps such as 12-72:12"
        )),
    }
}

/// What has a price.
#[derive(Clone, Copy, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Priced {
    Robot,
    Cell,
}

fn named_amount<T: std::str::FromStr>(text: &str) -> Option<(T, f64)> {
    let (name, amount) = text.split_once('=')?;
    Some((name.trim().parse().ok()?, amount.trim().parse().ok().filter(|amount| (0.0..=1e15).contains(amount))?))
}

fn limit(text: &str) -> Result<(Limit, f64), String> {
    named_amount(text).ok_or(
        "it is NAME=WAIT with a plain number, as in hour=2.5, and the names are mean, hour, longest and order".into(),
    )
}

fn price(text: &str) -> Result<(Priced, f64), String> {
    named_amount(text).ok_or("it is robot=PRICE or cell=PRICE with a plain number, as in robot=40000,cell=900".into())
}
