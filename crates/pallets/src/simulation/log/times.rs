//! Reads a column of times. It has one form, which all its values show, and nothing is read by a guess.

use super::forms::{number, Form, Moment, TimeFormat};
use super::texts::Texts;
use grid::{quoted, InputError};
use itertools::Itertools;
use strum::{Display, EnumMessage, EnumString, IntoStaticStr, VariantArray};

const UNAMBIGUOUS: [&str; 9] =
    ["", "%Y-%m-%d", "%Y%m%d", "%d-%B-%Y", "%d-%B-%y", "%B-%d-%Y", "%Y-%B-%d", "%A-%d-%B-%Y", "%A-%B-%d-%Y"];
const SHORT_YEAR_FIRST: &str = "%y-%m-%d";

/// Which comes first in a date such as 3/4/25.
#[derive(Clone, Copy, Debug, PartialEq, Display, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum DateOrder {
    /// The day, then the month
    Dmy,
    /// The month, then the day
    Mdy,
    /// The year, even if it has two digits
    Ymd,
}

/// A short year comes first only where the user says so. Otherwise the impossible 30/02/25 would be a day of 2030.
pub fn forms(order: Option<DateOrder>) -> impl Iterator<Item = Form> {
    let ordered: &[&str] = match order {
        None => &["%d-%m-%Y", "%d-%m-%y", "%m-%d-%Y", "%m-%d-%y"],
        Some(DateOrder::Dmy) => &["%d-%m-%Y", "%d-%m-%y"],
        Some(DateOrder::Mdy) => &["%m-%d-%Y", "%m-%d-%y"],
        Some(DateOrder::Ymd) => &[SHORT_YEAR_FIRST],
    };
    UNAMBIGUOUS.iter().chain(ordered).copied().map(Form::Written).chain([1.0, 1e3, 1e6, 1e9].map(Form::Unix))
}

/// Each text has one of these formats.
pub fn read_as_told(column: &Texts, formats: &[TimeFormat]) -> Result<Vec<Moment>, InputError> {
    let mut moments: Vec<Moment> = Vec::new();
    for (index, text) in column.list.iter().enumerate() {
        let is_like_the_first = |moment: &Moment| moments.first().is_none_or(|first| first.has_date == moment.has_date);
        let Some(moment) = formats.iter().find_map(|format| format.read(text).filter(is_like_the_first)) else {
            let names = formats.iter().map(|format| quoted(format.to_string().as_bytes())).join(" or ");
            return Err(column.error(index, format_args!("is no time of the format {names}; a date needs its year")));
        };
        moments.push(moment);
    }
    Ok(moments)
}

/// The texts show their form themselves. There is at least one.
pub fn read_as_shown(column: &Texts, order: Option<DateOrder>) -> Result<Vec<Moment>, InputError> {
    let (readings, failures): (Vec<Vec<Moment>>, Vec<usize>) =
        forms(order).map(|form| read_all(&column.list, form)).partition_result();
    let Some(reading) = readings.first() else {
        return Err(unreadable(column, failures.into_iter().max().unwrap_or(0)));
    };
    if let Some(index) = readings.iter().find_map(|other| first_difference(reading, other)) {
        return Err(
            column.error(index, "may start with the day or the month; say which with --dates dmy or --dates mdy")
        );
    }
    if let Some(index) = order.is_none().then(|| doubt_about_year(&column.list, reading)).flatten() {
        return Err(column.error(index, "may start with the year; say which comes first with --dates ymd, dmy or mdy"));
    }
    Ok(readings.into_iter().next().unwrap_or_default())
}

/// It fails with the index of the first text that has not the form, or not the layout of those before it.
fn read_all(texts: &[String], form: Form) -> Result<Vec<Moment>, usize> {
    let (_, layout) = form.read(&texts[0]).ok_or(0_usize)?;
    let read = |text: &String| form.read(text).filter(|(_, own)| *own == layout).map(|(moment, _)| moment);
    texts.iter().enumerate().map(|(index, text)| read(text).ok_or(index)).collect()
}

fn first_difference(one: &[Moment], other: &[Moment]) -> Option<usize> {
    one.iter().zip(other).position(|(one, other)| one != other)
}

/// Nearly every date with a short year can be read backward, but days then lie years apart. So the year is in doubt
/// only if it makes the log shorter, or leaves it as long and is written with hyphens, as such dates are.
fn doubt_about_year(texts: &[String], reading: &[Moment]) -> Option<usize> {
    let form = Form::Written(SHORT_YEAR_FIRST);
    let other = read_all(texts, form).ok()?;
    let span = |moments: &[Moment]| {
        moments.iter().map(|moment| moment.clock).minmax().into_option().map(|(first, last)| last - first)
    };
    let has_hyphens = form.read(&texts[0])?.1.separator == Some('-');
    let is_likely = span(&other) < span(reading) || (span(&other) == span(reading) && has_hyphens);
    first_difference(reading, &other).filter(|_| is_likely)
}

fn unreadable(column: &Texts, index: usize) -> InputError {
    let first = &column.list[0];
    let cause = match index {
        0 if number(first).is_some() => "is a number, but no Unix time from 2000 to 2032; say what it is with \
            --time-format: days for a spreadsheet's, seconds, minutes, hours, or a pattern such as %H%M or %H.%M"
            .into(),
        0 => "is no time such as 2025-03-01 08:26, 1/3/2025 or 08:26; give its pattern with --time-format, as in \
            '%d.%m.%Y %H.%M'"
            .into(),
        _ => format!(
            "is no time of the same form as {} on line {}; mend it, or give each form with --time-format",
            quoted(first.as_bytes()),
            column.lines[0]
        ),
    };
    column.error(index, cause)
}
