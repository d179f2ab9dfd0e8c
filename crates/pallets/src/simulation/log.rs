//! Reads the requests of a day as a warehouse's software exports them.

mod calendar;
mod columns;
mod forms;
mod midnight;
mod optional;
mod summary;
mod texts;
mod times;
mod unused;

use super::arrivals::{Arrival, Arrivals, MOST_REQUESTS};
use crate::control::{Articles, WEIGHTS};
use crate::instance::{Instance, MAX_SIDE};
use crate::store::Kind;
use crate::text::{number, Row, Sheet};
use calendar::Calendar;
use chrono::DateTime;
use columns::Columns;
pub use columns::Role;
pub use forms::TimeFormat;
use forms::{DAY, SECOND};
use fxhash::FxHashSet;
use grid::{quoted, InputError};
use itertools::Itertools;
use optional::Optional;
use std::collections::BTreeMap;
use std::io::Read;
use std::sync::Arc;
pub use summary::{LogSummary, Skipped};
use texts::Texts;
pub use times::DateOrder;
use unused::Unused;

const LAST_STEP: usize = 1_000_000_000_000_000;

/// What a log does not show by itself.
#[derive(Clone, Debug, Default)]
pub struct LogFormat {
    /// The headings that are not the names of their roles. An empty one says that the log has no such column.
    pub columns: Vec<(Role, String)>,
    /// The warehouse's own words for the kinds. `None` is for the rows that are no request.
    pub kinds: Vec<(Option<Kind>, String)>,
    /// How long a step takes, from 0.001 to 3600. A log with times needs it.
    pub step_seconds: Option<f64>,
    /// Which comes first in its dates.
    pub dates: Option<DateOrder>,
    /// Those of its times, where they do not show theirs.
    pub time_formats: Vec<TimeFormat>,
}

impl LogFormat {
    /// `None` for a row that is no request.
    fn kind_of(&self, text: &str) -> Result<Option<Kind>, String> {
        let own = self.kinds.iter().filter(|(_, word)| word.to_lowercase() == text.to_lowercase());
        let unknown = |_| {
            let word = quoted(text.as_bytes());
            format!("a kind must be pick, ship or store, not {word}; say which it is, as in --kinds ship={word} or --kinds skip={word}")
        };
        match own.map(|&(kind, _)| kind).all_equal_value() {
            Ok(kind) => Ok(kind),
            Err(Some(_)) => Err(format!("--kinds gives {} two meanings", quoted(text.as_bytes()))),
            Err(None) if text.is_empty() => Ok(Some(Kind::Pick)),
            Err(None) => text.parse().map(Some).map_err(unknown),
        }
    }
}

/// The requests of a real day.
pub struct Log {
    pub(super) arrivals: Arc<Arrivals>,
    /// By pallet, the first that names it.
    lines: Vec<u64>,
    /// The first line that names each door for each kind.
    door_lines: BTreeMap<(u32, Kind), u64>,
    summary: LogSummary,
}

struct Reader<'a> {
    format: &'a LogFormat,
    columns: Columns,
    unused: Unused,
    list: Vec<Arrival>,
    pallets: Texts,
    orders: Texts,
    doors: Optional,
    door_lines: BTreeMap<(u32, Kind), u64>,
    weights: Optional,
    calendar: Calendar,
    skipped: Vec<Skipped>,
}

impl Reader<'_> {
    fn skip(&mut self, row: &Row, reason: &'static str) {
        match self.skipped.iter_mut().find(|skipped| skipped.reason == reason) {
            Some(skipped) => skipped.rows += 1,
            None => self.skipped.push(Skipped { reason, rows: 1, line: row.line }),
        }
    }

    fn read_row(&mut self, row: &Row) -> Result<(), String> {
        let headings = self.columns.headings.fields.len();
        if row.width() > headings {
            return Err(format!("this row has {} fields, and the headings are {headings}", row.width()));
        }
        let field = |role: Role| self.columns.field(row, role);
        let pallet = field(Role::Pallet).unwrap_or_default();
        let kind = match () {
            _ if self.columns.are_repeated_in(row) => Err("the headings again"),
            _ if pallet.is_empty() => Err("no pallet"),
            _ => self.format.kind_of(field(Role::Kind).unwrap_or_default())?.ok_or("a kind to skip"),
        };
        let kind = match kind {
            Ok(kind) => kind,
            Err(reason) => {
                self.skip(row, reason);
                return Ok(());
            }
        };
        if self.list.len() == MOST_REQUESTS {
            return Err(format!("the log is past the limit of {MOST_REQUESTS} requests"));
        }
        if pallet.starts_with('#') || pallet.contains('\u{FFFD}') {
            return Err(format!(
                "a pallet must be a cell's number or a label in UTF-8, not {}",
                quoted(pallet.as_bytes())
            ));
        }
        let step = field(Role::Step).map(|step| number(without_zero_decimals(step), "a step", 0..=LAST_STEP));
        let order = field(Role::Order).filter(|order| !order.is_empty());
        if step.is_none() {
            self.calendar.note(row, &self.columns);
        }
        self.unused.note(row);
        let door = self.doors.read(row, &self.columns, door);
        door.inspect(|&door| _ = self.door_lines.entry((door, kind)).or_insert(row.line));
        self.list.push(Arrival {
            step: step.unwrap_or(Ok(0))? as u64,
            pallet: self.pallets.index_of(pallet, row.line),
            kind,
            order: order.map(|order| self.orders.index_of(order, row.line)),
            door,
            weight: self.weights.read(row, &self.columns, weight),
            time: None,
        });
        Ok(())
    }

    fn check_kinds(&self) -> Result<(), InputError> {
        if self.columns.of(Role::Kind).is_some() {
            return Ok(());
        }
        self.unused.check(Role::Kind, &self.columns, self.format)?;
        match self.format.kinds.is_empty() {
            true => Ok(()),
            false => Err(self.columns.headings.error("--kinds needs a column; name it, as in --columns kind=Type")),
        }
    }

    /// Gives each request its step and its time, and sorts them. Returns whether those have dates.
    fn count_steps(&mut self) -> Result<bool, InputError> {
        let step_seconds = self.format.step_seconds;
        if self.columns.of(Role::Step).is_some() {
            for arrival in &mut self.list {
                arrival.time = step_seconds.map(|seconds| (arrival.step as f64 * seconds) as i64);
            }
            self.list.sort_by_key(|arrival| arrival.step);
            return Ok(false);
        }
        let no_length = "the log has times; say how long a step takes with --step-seconds";
        let nanoseconds = step_seconds.map(|seconds| (seconds * 1e9).round() as u128).filter(|&length| length > 0);
        let nanoseconds = nanoseconds.ok_or_else(|| self.columns.headings.error(no_length))?;
        let moments = self.calendar.moments(&mut self.columns, self.format)?;
        let has_dates = moments[0].has_date;
        if !has_dates {
            self.unused.check(Role::Date, &self.columns, self.format)?;
        } else if moments.iter().all(|moment| moment.time_of_day() == 0) {
            self.unused.check(Role::Time, &self.columns, self.format)?;
        }
        let first = moments.iter().map(|moment| moment.instant()).min().unwrap_or(0);
        for (arrival, moment) in self.list.iter_mut().zip(moments) {
            arrival.step = moment.instant().abs_diff(first);
            arrival.time = Some(moment.clock.div_euclid(SECOND));
        }
        // By the microsecond, so that the order of the rows changes nothing within a step.
        self.list.sort_by_key(|arrival| arrival.step);
        self.list.iter_mut().for_each(|arrival| arrival.step = (u128::from(arrival.step) * 1000 / nanoseconds) as u64);
        Ok(has_dates)
    }

    fn finish(mut self) -> Result<Log, InputError> {
        if self.list.is_empty() {
            return Err(self.columns.headings.error("the log has no request"));
        }
        self.check_kinds()?;
        self.doors.check(&mut self.columns, self.format)?;
        self.weights.check(&mut self.columns, self.format)?;
        let has_dates = self.count_steps()?;
        let when = |arrival: &Arrival| match arrival.time.filter(|_| self.columns.of(Role::Step).is_none()) {
            Some(time) => clock(time, has_dates),
            None => format!("step {}", arrival.step),
        };
        let summary = LogSummary {
            requests: self.list.iter().map(|arrival| arrival.kind).counts().into_iter().collect(),
            first: when(&self.list[0]),
            last: when(&self.list[self.list.len() - 1]),
            columns: self.columns.named(),
            skipped: self.skipped,
        };
        let arrivals = Arrivals { list: self.list, pallets: self.pallets.list, orders: self.orders.list, has_dates };
        Ok(Log { arrivals: Arc::new(arrivals), lines: self.pallets.lines, door_lines: self.door_lines, summary })
    }
}

fn clock(seconds: i64, has_date: bool) -> String {
    let time = DateTime::from_timestamp_secs(seconds).unwrap_or_default().naive_utc();
    match seconds / (DAY / SECOND) {
        _ if has_date => time.to_string(),
        0 => time.time().to_string(),
        days => format!("{} of day {}", time.time(), days + 1),
    }
}

impl Log {
    /// Reads CSV or a workbook's first sheet, as the manual describes them.
    pub fn read(source: impl Read, format: &LogFormat) -> Result<Log, InputError> {
        let sheet = Sheet::read(source)?;
        let (columns, rows) = Columns::find(&sheet, format)?;
        let mut reader = Reader {
            format,
            unused: Unused::new(&columns),
            columns,
            list: Vec::new(),
            pallets: Texts::default(),
            orders: Texts::default(),
            doors: Optional::new(Role::Door),
            door_lines: BTreeMap::new(),
            weights: Optional::new(Role::Weight),
            calendar: Calendar::default(),
            skipped: Vec::new(),
        };
        for row in rows.filter_ok(|row| row.width() > 0) {
            let row = row?;
            reader.read_row(&row).map_err(|cause| row.error(cause))?;
        }
        reader.finish()
    }

    /// What was read.
    pub fn summary(&self) -> &LogSummary {
        &self.summary
    }

    pub(super) fn check_doors(&self, store: &Instance) -> Result<(), InputError> {
        self.door_lines.iter().sorted_by_key(|(_, &line)| line).try_for_each(|(&(door, kind), &line)| {
            let advice = "to leave that column out, give --columns door=";
            store
                .check_door(kind, door as usize)
                .map_err(|cause| InputError { line, cause: format!("{cause}; {advice}") })
        })
    }

    /// Each article must be in the store, or enter it at some time. It gets the name that it has there.
    pub(super) fn match_articles(&mut self, store: &Instance) -> Result<(), InputError> {
        let Arrivals { list, pallets, .. } = Arc::make_mut(&mut self.arrivals);
        let articles = Articles::new(store);
        let entering: FxHashSet<u32> =
            list.iter().filter(|arrival| arrival.kind == Kind::Store).map(|arrival| arrival.pallet).collect();
        for (name, index) in pallets.iter_mut().zip(0..).filter(|(_, index)| !entering.contains(index)) {
            let Some(article) = articles.find(name).or_else(|| articles.find(without_zero_decimals(name))) else {
                let cause = format!(
                    "there is no pallet {} in the store; draw it on a Map:, or give --deal",
                    quoted(name.as_bytes())
                );
                return Err(InputError { line: self.lines[index as usize], cause });
            };
            *name = articles.name(article).into();
        }
        Ok(())
    }
}

fn door(text: &str) -> Result<u32, String> {
    number(without_zero_decimals(text), "a door's cell", 1..=MAX_SIDE * MAX_SIDE).map(|cell| cell as u32)
}

/// A comma is a decimal one, unless three digits after it could be thousands.
fn weight(text: &str) -> Result<f32, String> {
    let has_thousands = text.rsplit_once(',').is_some_and(|(_, decimals)| decimals.len() == 3);
    let weight = text.replace(',', ".").parse().ok().filter(|weight| WEIGHTS.contains(weight) && !has_thousands);
    let range = format!("from {} to {}", WEIGHTS.start(), WEIGHTS.end());
    weight.ok_or_else(|| format!("a weight must be a plain number {range}, not {}", quoted(text.as_bytes())))
}

/// Three zeros could be thousands, and stay.
fn without_zero_decimals(cell: &str) -> &str {
    [".0", ".00", ",0", ",00"].iter().find_map(|decimals| cell.strip_suffix(decimals)).unwrap_or(cell)
}
