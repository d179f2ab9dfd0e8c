//! Reads the requests of a day as a warehouse's software exports them.

use super::arrivals::{Arrival, Arrivals, MOST_REQUESTS};
use super::dates::{read_times, DateOrder};
use crate::control::Articles;
use crate::instance::Instance;
use crate::store::Kind;
use crate::text::{number, Row, Sheet, DELIMITERS};
use fxhash::{FxHashMap, FxHashSet};
use grid::{quoted, InputError};
use itertools::Itertools;
use std::io::Read;
use std::sync::Arc;
use strum::{Display, EnumString};

const LAST_STEP: usize = 1_000_000_000_000_000;
/// The row that names the columns is among so many first ones.
const MOST_TITLE_ROWS: usize = 100;

/// What a column says.
#[derive(Clone, Copy, Debug, PartialEq, Display, EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Role {
    /// The steps that were made before the request.
    Step,
    /// Its time, with or without a date.
    Time,
    /// The label or the first cell of its pallet.
    Pallet,
    /// Whether it picks, ships or stores.
    Kind,
    /// What it belongs to.
    Order,
}

/// What a log does not show by itself.
#[derive(Clone, Debug, Default)]
pub struct LogFormat {
    /// The headings that are not the names of their roles.
    pub columns: Vec<(Role, String)>,
    /// How long a step takes. A log with times needs it.
    pub step_seconds: Option<f64>,
    /// Which comes first in its dates.
    pub dates: Option<DateOrder>,
}

/// The requests of a real day.
pub struct Log {
    pub(super) arrivals: Arc<Arrivals>,
    /// By pallet, the first that names it.
    lines: Vec<u64>,
}

struct Columns {
    /// That of the steps or of the times.
    when: usize,
    has_times: bool,
    pallet: usize,
    kind: Option<usize>,
    order: Option<usize>,
    width: usize,
}

/// Each distinct text, with the line on which it first stands.
#[derive(Default)]
struct Texts {
    list: Vec<String>,
    lines: Vec<u64>,
    indexes: FxHashMap<String, u32>,
}

impl Texts {
    fn index_of(&mut self, text: &str, line: u64) -> u32 {
        self.indexes.get(text).copied().unwrap_or_else(|| {
            self.indexes.insert(text.into(), self.list.len() as u32);
            self.list.push(text.into());
            self.lines.push(line);
            self.list.len() as u32 - 1
        })
    }

    fn error(&self, (index, cause): (usize, String)) -> InputError {
        InputError { line: self.lines[index], cause }
    }
}

impl LogFormat {
    fn heading(&self, role: Role) -> Option<&str> {
        self.columns.iter().rfind(|(own, _)| *own == role).map(|(_, heading)| heading.as_str())
    }

    fn columns_in(&self, row: &Row) -> Option<Columns> {
        let find = |role: Role| {
            let heading = self.heading(role).map_or(role.to_string(), str::to_lowercase);
            row.fields.iter().positions(|field| field.to_lowercase() == heading).exactly_one().ok()
        };
        let step = find(Role::Step).filter(|_| self.heading(Role::Time).is_none());
        let columns = Columns {
            when: step.or(find(Role::Time))?,
            has_times: step.is_none(),
            pallet: find(Role::Pallet)?,
            kind: find(Role::Kind),
            order: find(Role::Order),
            width: row.fields.len(),
        };
        self.columns.iter().all(|&(role, _)| find(role).is_some()).then_some(columns)
    }

    /// It names the headings of the first row that is as wide as any.
    fn no_header(&self, sheet: &Sheet) -> InputError {
        let rows = DELIMITERS.into_iter().flat_map(|delimiter| sheet.rows(delimiter).take(10).flatten());
        let widest = rows.min_by_key(|row| (std::cmp::Reverse(row.width()), row.line));
        let found =
            widest.iter().flat_map(|row| row.fields.iter().take(30)).map(|field| quoted(field.as_bytes())).join(", ");
        let named = self.columns.iter().map(|(_, heading)| format!(" and {heading:?}")).join("");
        let advice = "name one for each role, as in --columns time=Date,pallet=SKU";
        let cause = format!(
            "no row names the columns step or time, and pallet{named}; the headings seem to be {found}; {advice}"
        );
        InputError { line: widest.map_or(1, |row| row.line), cause }
    }
}

impl Log {
    /// Reads CSV, as the manual describes it.
    pub fn read(source: impl Read, options: &LogFormat) -> Result<Log, InputError> {
        let sheet = Sheet::read(source)?;
        let header = |delimiter: u8| {
            let mut rows = sheet.rows(delimiter);
            let found = rows
                .by_ref()
                .take(MOST_TITLE_ROWS)
                .flatten()
                .find_map(|row| Some((options.columns_in(&row)?, row.line)));
            Some((found?, rows))
        };
        let ((columns, line), rows) =
            DELIMITERS.into_iter().find_map(header).ok_or_else(|| options.no_header(&sheet))?;
        let mut texts: [Texts; 3] = Default::default();
        let mut list = Vec::new();
        for row in rows.filter_ok(|row| row.width() > 0) {
            let row = row?;
            if list.len() == MOST_REQUESTS {
                return Err(row.error(format!("the log is past the limit of {MOST_REQUESTS} requests")));
            }
            list.push(arrival_of(&row, &columns, &mut texts).map_err(|cause| row.error(cause))?);
        }
        let [pallets, orders, times] = texts;
        match (columns.has_times, options.step_seconds) {
            _ if list.is_empty() => return Err(InputError { line, cause: "the log has no request".into() }),
            (true, None) => {
                return Err(InputError {
                    line,
                    cause: "the log has times; say how long a step takes with --step-seconds".into(),
                })
            }
            (true, Some(seconds)) => {
                let moments = read_times(&times.list, options.dates).map_err(|fault| times.error(fault))?;
                let first = moments.iter().map(|moment| moment.instant).fold(f64::MAX, f64::min);
                for arrival in &mut list {
                    let moment = moments[arrival.step as usize];
                    *arrival = Arrival {
                        step: ((moment.instant - first) / seconds) as u64,
                        time: Some(moment.clock),
                        ..*arrival
                    };
                }
            }
            (false, seconds) => list
                .iter_mut()
                .for_each(|arrival| arrival.time = seconds.map(|seconds| (arrival.step as f64 * seconds) as i64)),
        }
        list.sort_by_key(|arrival| arrival.step);
        Ok(Log {
            arrivals: Arc::new(Arrivals { list, pallets: pallets.list, orders: orders.list }),
            lines: pallets.lines,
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

/// With a column of times, its step is for now the index of its time.
fn arrival_of(row: &Row, columns: &Columns, [pallets, orders, times]: &mut [Texts; 3]) -> Result<Arrival, String> {
    let field = |column: usize| row.fields.get(column).unwrap_or_default();
    let optional = |column: Option<usize>| column.map(field).filter(|text| !text.is_empty());
    if row.width() > columns.width {
        return Err(format!("this row has {} fields, and the headings are {}", row.width(), columns.width));
    }
    let step = match columns.has_times {
        true => times.index_of(field(columns.when), row.line).into(),
        false => number(without_zero_decimals(field(columns.when)), "a step", 0..=LAST_STEP)? as u64,
    };
    let pallet = field(columns.pallet);
    if pallet.is_empty() || pallet.starts_with('#') || pallet.contains('\u{FFFD}') {
        return Err(format!("a pallet must be a cell's number or a label in UTF-8, not {}", quoted(pallet.as_bytes())));
    }
    let unknown = |kind: &str| format!("a kind must be pick, ship or store, not {}", quoted(kind.as_bytes()));
    Ok(Arrival {
        step,
        pallet: pallets.index_of(pallet, row.line),
        kind: optional(columns.kind).map_or(Ok(Kind::Pick), |kind| kind.parse().map_err(|_| unknown(kind)))?,
        order: optional(columns.order).map(|order| orders.index_of(order, row.line)),
        time: None,
    })
}

/// Three zeros could be thousands, and stay.
fn without_zero_decimals(cell: &str) -> &str {
    [".0", ".00", ",0", ",00"].iter().find_map(|decimals| cell.strip_suffix(decimals)).unwrap_or(cell)
}
