//! Reads a log's column of times. The whole column says whether the day or the month comes first.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveTime};
use grid::quoted;
use itertools::Itertools;
use strum::{Display, EnumMessage, EnumString, IntoStaticStr, VariantArray};

/// With `-` for any separator. Each order that a column may have is one list.
const DAY_FIRST: &[&str] = &["%d-%m-%Y", "%d-%m-%y"];
const MONTH_FIRST: &[&str] = &["%m-%d-%Y", "%m-%d-%y"];
const UNAMBIGUOUS: &[&str] = &["%Y-%m-%d", "%Y%m%d", "%d-%B-%Y", "%d-%B-%y", "%B-%d-%Y"];
const CLOCKS: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];
/// A spreadsheet counts days, and these are the years from 1982 to 2091.
const SERIAL_DAYS: std::ops::Range<f64> = 30_000.0..70_000.0;
/// As seconds, a larger number would be after the year 5000.
const LEAST_MILLISECONDS: f64 = 1e11;

/// Which comes first in a date such as 3/4/2025.
#[derive(Clone, Copy, Debug, PartialEq, Display, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum DateOrder {
    /// The day, then the month
    Dmy,
    /// The month, then the day
    Mdy,
}

/// In seconds since 1970.
#[derive(Clone, Copy, PartialEq)]
pub struct Moment {
    pub instant: f64,
    /// What the clock showed there.
    pub clock: i64,
}

/// It fails with the index of a text.
pub fn read_times(texts: &[String], order: Option<DateOrder>) -> Result<Vec<Moment>, (usize, String)> {
    let unreadable = |index: usize| {
        (index, format!("{} is no time such as 2025-03-01 08:26, 1/3/2025 or 08:26", quoted(texts[index].as_bytes())))
    };
    let read = |order: DateOrder| -> Result<Vec<Moment>, usize> {
        let own = if order == DateOrder::Dmy { DAY_FIRST } else { MONTH_FIRST };
        texts.iter().enumerate().map(|(index, text)| moment(text, own).ok_or(index)).collect()
    };
    let numbers: Option<Vec<f64>> = texts
        .iter()
        .map(|text| text.replace(',', ".").parse().ok().filter(|number| (0.0..1e15).contains(number)))
        .collect();
    match (read(order.unwrap_or(DateOrder::Dmy)), read(order.unwrap_or(DateOrder::Mdy)), numbers) {
        (Ok(one), Ok(other), _) => match one.iter().zip(&other).position(|(one, other)| one != other) {
            Some(index) => Err((
                index,
                format!(
                    "{} may start with the day or the month; say which with --dates dmy or --dates mdy",
                    quoted(texts[index].as_bytes())
                ),
            )),
            None => Ok(one),
        },
        (Ok(moments), ..) | (_, Ok(moments), _) => Ok(moments),
        (.., Some(numbers))
            if numbers.iter().all(|number| SERIAL_DAYS.contains(number))
                && numbers.iter().any(|number| number.fract() > 0.0) =>
        {
            Err((0, "these look like a spreadsheet's numbers of days; give the column the format of a date".into()))
        }
        (.., Some(numbers)) => {
            let seconds =
                numbers.into_iter().map(|number| if number < LEAST_MILLISECONDS { number } else { number / 1e3 });
            Ok(seconds.map(|instant| Moment { instant, clock: instant as i64 }).collect())
        }
        (Err(one), Err(other), None) => Err(unreadable(one.max(other))),
    }
}

fn moment(text: &str, own_formats: &[&str]) -> Option<Moment> {
    if let Ok(zoned) = text.parse::<DateTime<FixedOffset>>() {
        return Some(Moment {
            instant: zoned.timestamp_millis() as f64 / 1e3,
            clock: zoned.naive_local().and_utc().timestamp(),
        });
    }
    let clock_start = text
        .find(':')
        .map_or(text.len(), |colon| text[..colon].trim_end_matches(|digit: char| digit.is_ascii_digit()).len());
    let (date, clock) = text.split_at(clock_start);
    let date = date.trim_end_matches('T').split(['/', '.', '-', ' ', ',']).filter(|part| !part.is_empty()).join("-");
    let is_plausible =
        |day: &NaiveDate| (1900..3000).contains(&day.year()) && date.len() >= 6 + 2 * usize::from(!date.contains('-'));
    let day = UNAMBIGUOUS
        .iter()
        .chain(own_formats)
        .find_map(|format| NaiveDate::parse_from_str(&date, format).ok().filter(is_plausible));
    let day = day.or((date.is_empty() && !clock.is_empty()).then_some(NaiveDate::default()))?;
    let time = CLOCKS.iter().find_map(|format| NaiveTime::parse_from_str(clock, format).ok());
    let moment = day.and_time(time.or(clock.is_empty().then_some(NaiveTime::MIN))?).and_utc();
    Some(Moment { instant: moment.timestamp_millis() as f64 / 1e3, clock: moment.timestamp() })
}
