//! Reads the first sheet of an xlsx, xls or ods workbook, with its cells as the text that a CSV file would have.

use super::sheet::Row;
use calamine::{open_workbook_auto_from_rs, Data, DataType, Range, Reader};
use chrono::TimeDelta;
use std::io::Cursor;

/// Those of a zip file and of a compound file.
const SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"\xD0\xCF\x11\xE0"];
/// A typed time is a number of days, and one below this has no date.
const DAYS_WITHOUT_DATE: f64 = 2.0;

pub struct Workbook(Range<Data>);

impl Workbook {
    pub fn begins(bytes: &[u8]) -> bool {
        SIGNATURES.iter().any(|signature| bytes.starts_with(signature))
    }

    pub fn read(bytes: &[u8]) -> Result<Workbook, String> {
        let unreadable =
            |error| format!("this is no workbook that can be read ({error}); save it as xlsx or CSV, with no password");
        let mut workbook = open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
        let sheet = workbook.worksheet_range_at(0).ok_or("the workbook has no sheet")?;
        sheet.map(Workbook).map_err(unreadable)
    }

    /// From the cell A1 on, so that a row's line is its number in the sheet.
    pub fn rows(&self) -> impl Iterator<Item = Row> + '_ {
        let (top, left) = self.0.start().unwrap_or_default();
        let width = left as usize + self.0.width();
        let above = (0..top).map(move |_| vec![""; width].into());
        let filled =
            self.0.rows().map(move |cells| (0..left).map(|_| String::new()).chain(cells.iter().map(text)).collect());
        above.chain(filled).zip(1..).map(|(fields, line)| Row { line, fields })
    }
}

fn text(cell: &Data) -> String {
    let typed = match cell {
        Data::DateTime(typed) if typed.as_f64() < DAYS_WITHOUT_DATE => typed.as_duration().map(clock),
        Data::DurationIso(_) => cell.as_duration().map(clock),
        Data::DateTime(_) | Data::DateTimeIso(_) => {
            let at_midnight = || cell.as_date().map(chrono::NaiveDateTime::from);
            cell.as_datetime().or_else(at_midnight).map(|time| time.to_string())
        }
        _ => None,
    };
    typed.unwrap_or_else(|| cell.to_string().replace('\u{A0}', " ").trim().into())
}

fn clock(time: TimeDelta) -> String {
    format!(
        "{:02}:{:02}:{:02}.{:03}",
        time.num_hours(),
        time.num_minutes() % 60,
        time.num_seconds() % 60,
        time.subsec_millis()
    )
}
