//! Puts a moment to each request, from a column of times, a column of dates, or both.

use super::columns::{Columns, Role};
use super::forms::{Moment, TimeFormat, DAY};
use super::texts::Texts;
use super::times::{read_as_shown, read_as_told};
use super::{midnight, LogFormat};
use crate::text::Row;
use grid::InputError;
use itertools::Itertools;

/// What one row has, by the indexes of its texts.
struct Stamp {
    line: u64,
    date: u32,
    time: u32,
}

#[derive(Default)]
pub struct Calendar {
    dates: Texts,
    times: Texts,
    stamps: Vec<Stamp>,
}

impl Calendar {
    pub fn note(&mut self, row: &Row, columns: &Columns) {
        let index_in =
            |texts: &mut Texts, role| columns.field(row, role).map_or(0, |text| texts.index_of(text, row.line));
        let date = index_in(&mut self.dates, Role::Date);
        let time = index_in(&mut self.times, Role::Time);
        self.stamps.push(Stamp { line: row.line, date, time });
    }

    /// For each row that it has seen. A column of dates is dropped if the times have their own.
    pub fn moments(&self, columns: &mut Columns, format: &LogFormat) -> Result<Vec<Moment>, InputError> {
        if self.times.list.is_empty() {
            let dates = self.read_dates(&format.time_formats, format)?;
            return Ok(self.stamps.iter().map(|stamp| dates[stamp.date as usize]).collect());
        }
        let times = read(&self.times, &self.formats_for(&self.times, format), format)?;
        let mut moments = self.stamps.iter().map(|stamp| times[stamp.time as usize]).collect_vec();
        match (times[0].has_date, self.dates.list.is_empty()) {
            (true, true) => {}
            (true, false) => {
                let is_one_day = times.iter().map(|time| time.clock.div_euclid(DAY)).all_equal();
                if format.names(Role::Date) || (is_one_day && self.dates.list.len() > 1) {
                    let advice = "keep it with --columns date=, or drop it with a --time-format that spells it out";
                    return Err(self.times.error(0, format_args!("has a date, and so has another column; {advice}")));
                }
                columns.drop(Role::Date);
            }
            (false, false) => self.add_dates(&mut moments, format)?,
            (false, true) if format.time_formats.iter().any(TimeFormat::may_be_elapsed) => {}
            (false, true) => self.pass_midnight(&mut moments)?,
        }
        Ok(moments)
    }

    /// With two columns, a format may be for either or for both, and a column for which none is meant shows its own.
    fn formats_for(&self, column: &Texts, format: &LogFormat) -> Vec<TimeFormat> {
        if self.dates.list.is_empty() {
            return format.time_formats.clone();
        }
        let is_for_dates = std::ptr::eq(column, &self.dates);
        let suits = |own: &TimeFormat| {
            let first = own.read(&column.list[0]);
            first.is_some_and(|first| !is_for_dates || (first.has_date && first.time_of_day() == 0))
        };
        let all = format.time_formats.iter().flat_map(|own| [vec![own.clone()], own.halves()].concat());
        all.filter(suits).collect()
    }

    fn read_dates(&self, formats: &[TimeFormat], format: &LogFormat) -> Result<Vec<Moment>, InputError> {
        let dates = read(&self.dates, formats, format)?;
        match dates[0].has_date {
            true => Ok(dates),
            false => Err(self.dates.error(0, "is no date; name a column of times as in --columns time=Date")),
        }
    }

    fn add_dates(&self, moments: &mut [Moment], format: &LogFormat) -> Result<(), InputError> {
        let dates = self.read_dates(&self.formats_for(&self.dates, format), format)?;
        if let Some(index) = dates.iter().position(|date| date.time_of_day() != 0) {
            return Err(self.dates.error(index, "has a time, and so has another column; keep it with --columns time="));
        }
        for (moment, stamp) in moments.iter_mut().zip(&self.stamps) {
            moment.clock += dates[stamp.date as usize].clock;
            moment.has_date = true;
        }
        Ok(())
    }

    fn pass_midnight(&self, moments: &mut [Moment]) -> Result<(), InputError> {
        let mut clocks = moments.iter().map(|moment| moment.clock).collect_vec();
        if clocks.iter().any(|&clock| clock >= DAY) {
            return Ok(());
        }
        midnight::unwrap(&mut clocks).map_err(|row| {
            let Stamp { line, time, .. } = self.stamps[row];
            let doubt = "may be of the same day as the row beside it, or of another; name a column of dates with \
                --columns date=HEADING, or sort the rows by time if they are of one day";
            InputError { line, ..self.times.error(time as usize, doubt) }
        })?;
        moments.iter_mut().zip(clocks).for_each(|(moment, clock)| moment.clock = clock);
        Ok(())
    }
}

fn read(column: &Texts, formats: &[TimeFormat], format: &LogFormat) -> Result<Vec<Moment>, InputError> {
    match formats {
        [] => read_as_shown(column, format.dates),
        _ => read_as_told(column, formats),
    }
}
