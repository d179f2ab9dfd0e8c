//! The forms in which one time may be written.

use chrono::format::{parse, Parsed, StrftimeItems};
use chrono::{Datelike, NaiveDate, NaiveTime, Timelike};
use itertools::Itertools;
use std::fmt::{self, Write};
use std::ops::Range;
use std::str::FromStr;

/// Times count microseconds, so that a tenth of a second is exact.
pub const SECOND: i64 = 1_000_000;
pub const HOUR: i64 = 3600 * SECOND;
pub const DAY: i64 = 24 * HOUR;
const UNITS: [(&str, i64); 5] =
    [("milliseconds", 1000), ("seconds", SECOND), ("minutes", 60 * SECOND), ("hours", HOUR), ("days", DAY)];
/// Outside these, a date stands for "none" or is mistyped.
const YEARS: Range<i32> = 1970..2100;
/// From 2000 to 2032. A later Unix time starts with 20, and so looks like a date without separators.
const UNIX_SECONDS: Range<f64> = 946_684_800.0..1_988_150_400.0;
/// A spreadsheet's number for 1 January 1970.
const SPREADSHEET_EPOCH: i64 = 25_569 * DAY;
/// A smaller number counts from the start of its log, and not from 1970.
const LONGEST_LOG: i64 = 3650 * DAY;
const LAST_MOMENT: f64 = 2e17;
/// A timetable counts on past 24:00, where it has no dates.
const LAST_HOUR: i64 = 47;

/// How a log's times are written: a pattern such as `%d.%m.%Y %H%M`, or the unit of its numbers.
///
/// The units are `milliseconds`, `seconds`, `minutes`, `hours` and a spreadsheet's `days`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TimeFormat(String);

impl FromStr for TimeFormat {
    type Err = String;

    fn from_str(text: &str) -> Result<TimeFormat, String> {
        let unit = if text == "%s" { "seconds".into() } else { text.to_lowercase() };
        if UNITS.iter().any(|&(name, _)| name == unit) {
            return Ok(TimeFormat(unit));
        }
        let is_pattern = text.contains('%') && StrftimeItems::new(text).parse().is_ok();
        let units = UNITS.iter().map(|(name, _)| name).join(", ");
        is_pattern
            .then(|| TimeFormat(text.into()))
            .ok_or(format!("it is a pattern such as '%d.%m.%Y %H%M', or one of {units}"))
    }
}

impl fmt::Display for TimeFormat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl TimeFormat {
    fn unit(&self) -> Option<i64> {
        UNITS.iter().find(|&&(name, _)| name == self.0).map(|&(_, unit)| unit)
    }

    /// Whether its numbers may count from any moment, and so need be no times of day.
    pub(super) fn may_be_elapsed(&self) -> bool {
        self.unit().is_some_and(|unit| unit != DAY)
    }

    /// A pattern's parts before and from its hour, for a date and a time that stand in two columns.
    pub(super) fn halves(&self) -> Vec<TimeFormat> {
        let hour = ["%H", "%I", "%k", "%l", "%R", "%T"].iter().filter_map(|field| self.0.find(field)).min();
        let halves = hour.into_iter().flat_map(|hour| <[&str; 2]>::from(self.0.split_at(hour)));
        halves.map(|half| TimeFormat(half.trim().into())).collect()
    }

    pub(super) fn read(&self, text: &str) -> Option<Moment> {
        let Some(unit) = self.unit() else { return by_pattern(text, &self.0) };
        // A number of days is seldom written with enough decimals for more than whole seconds.
        let grain = if unit == DAY { SECOND } else { 1 };
        let count = Some(number(text)? * unit as f64).filter(|&count| count < LAST_MOMENT)?;
        let count = (count / grain as f64).round() as i64 * grain;
        let has_date = count >= LONGEST_LOG;
        let clock = if has_date && unit == DAY { count - SPREADSHEET_EPOCH } else { count };
        Some(Moment { clock, offset: 0, has_date })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Moment {
    /// What the clock showed: since 1970 if it has a date, and else since the first midnight.
    pub clock: i64,
    /// The seconds by which that clock is ahead of UTC.
    pub offset: i32,
    pub has_date: bool,
}

impl Moment {
    fn new(date: Option<NaiveDate>, time: i64, offset: i32) -> Moment {
        let midnight = date.map_or(0, |date| i64::from(date.to_epoch_days()) * DAY);
        Moment { clock: midnight + time, offset, has_date: date.is_some() }
    }

    pub fn instant(self) -> i64 {
        self.clock - i64::from(self.offset) * SECOND
    }

    pub fn time_of_day(self) -> i64 {
        self.clock.rem_euclid(DAY)
    }
}

/// Digits, with a decimal point or comma. An exponent shows that a spreadsheet has cut digits off.
pub fn number(text: &str) -> Option<f64> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit() || b".,".contains(&byte));
    text.replace(',', ".").parse().ok().filter(|_| is_plain)
}

fn since_midnight(time: NaiveTime) -> i64 {
    i64::from(time.num_seconds_from_midnight()) * SECOND + i64::from(time.nanosecond() / 1000)
}

fn by_pattern(text: &str, pattern: &str) -> Option<Moment> {
    // A spreadsheet drops the zeros in front of 0130, and the rest would read as 13:00.
    let mut sample = String::new();
    let _ = write!(sample, "{}", NaiveDate::default().and_time(NaiveTime::MIN).format(pattern));
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let width = if is_digits(text) && is_digits(&sample) { sample.len() } else { 0 };
    let mut parsed = Parsed::new();
    parse(&mut parsed, &format!("{text:0>width$}"), StrftimeItems::new(pattern)).ok()?;
    let has_date = parsed.day().or(parsed.month()).or(parsed.ordinal()).or(parsed.isoweek()).is_some();
    let date = has_date.then(|| parsed.to_naive_date()).transpose().ok()?;
    let has_clock = parsed.hour_mod_12().or(parsed.minute()).is_some();
    let _ = parsed.set_minute(0);
    let time = if has_clock { parsed.to_naive_time().ok()? } else { NaiveTime::MIN };
    let is_plausible = date.map_or(has_clock, |date| YEARS.contains(&date.year()));
    is_plausible.then(|| Moment::new(date, since_midnight(time), parsed.offset().unwrap_or(0)))
}

/// A form that a time shows by itself.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// In so many parts of a second.
    Unix(f64),
    /// With a date of this pattern, in which `-` is any separator. It is empty for a time of day alone.
    Written(&'static str),
}

/// What else the times of one column have in common.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Layout {
    /// The first in its date.
    pub separator: Option<char>,
    has_clock: bool,
    has_am_or_pm: bool,
    has_offset: bool,
}

impl Form {
    pub fn read(self, text: &str) -> Option<(Moment, Layout)> {
        match self {
            Form::Unix(parts) => {
                let seconds = Some(number(text)? / parts).filter(|seconds| UNIX_SECONDS.contains(seconds))?;
                let clock = (seconds * SECOND as f64).round() as i64;
                Some((Moment { clock, offset: 0, has_date: true }, Layout::default()))
            }
            Form::Written(pattern) => written(with_colons(text).as_deref().unwrap_or(text), pattern),
        }
    }
}

/// Spells out a compact stamp, such as `20250301080000` or `20250301T0800Z`.
fn with_colons(text: &str) -> Option<String> {
    let (date, rest) = text.split_at_checked(8).filter(|(date, _)| date.bytes().all(|byte| byte.is_ascii_digit()))?;
    let rest = rest.strip_prefix(['T', ' ', '_', '-']).unwrap_or(rest);
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    match digits {
        4 => Some(format!("{date} {}:{}", &rest[..2], &rest[2..])),
        6 => Some(format!("{date} {}:{}:{}", &rest[..2], &rest[2..4], &rest[4..])),
        _ => None,
    }
}

fn written(text: &str, pattern: &str) -> Option<(Moment, Layout)> {
    let before_digits = |end: usize| text[..end].trim_end_matches(|digit: char| digit.is_ascii_digit()).len();
    let (date, rest) = text.split_at(text.find(':').map_or(text.len(), before_digits));
    let (clock, zone) = rest.split_at(rest.find(['+', '-', 'Z', 'z', 'U', 'u', 'G', 'g']).unwrap_or(rest.len()));
    let date = date.trim_end_matches(['T', 't', ' ', ',', '_']);
    let layout = Layout {
        separator: date.chars().find(|letter| !letter.is_alphanumeric()),
        has_clock: !clock.is_empty(),
        has_am_or_pm: clock.contains(char::is_alphabetic),
        has_offset: !zone.is_empty(),
    };
    let date = match pattern {
        "" if date.is_empty() && layout.has_clock => None,
        _ => Some(date_of(date, pattern)?),
    };
    let time = if layout.has_clock { time_of(clock.trim_end())? } else { 0 };
    (date.is_none() || time <= DAY).then_some((Moment::new(date, time, offset_of(zone)?), layout))
}

fn date_of(text: &str, pattern: &str) -> Option<NaiveDate> {
    let text = text.split(['/', '.', '-', ' ', ',']).filter(|part| !part.is_empty()).join("-");
    let shortest = if text.contains('-') { "1-1-25".len() } else { "20250101".len() };
    NaiveDate::parse_from_str(&text, pattern).ok().filter(|date| YEARS.contains(&date.year()) && text.len() >= shortest)
}

fn time_of(clock: &str) -> Option<i64> {
    let clock = clock.replace(',', ".");
    let read = |text: &str, patterns: [&str; 2]| {
        patterns.iter().find_map(|pattern| NaiveTime::parse_from_str(text, pattern).ok()).map(since_midnight)
    };
    if clock.contains(char::is_alphabetic) {
        return read(&clock, ["%I:%M:%S%.f %p", "%I:%M %p"]);
    }
    let (hour, rest) = clock.split_once(':')?;
    let hour: i64 = hour.parse().ok().filter(|&hour| hour <= LAST_HOUR)?;
    Some(hour * HOUR + read(&format!("0:{rest}"), ["%H:%M:%S%.f", "%H:%M"])?)
}

fn offset_of(zone: &str) -> Option<i32> {
    let zone = zone.to_uppercase();
    let offset = ["UTC", "GMT", "Z"].iter().find_map(|name| zone.strip_prefix(name)).unwrap_or(&zone);
    if offset.is_empty() {
        return Some(0);
    }
    let mut parsed = Parsed::new();
    parse(&mut parsed, offset, StrftimeItems::new("%#z")).ok()?;
    parsed.offset()
}
