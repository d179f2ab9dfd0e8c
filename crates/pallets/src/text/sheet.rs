//! Reads the rows of a CSV file or a workbook, as a spreadsheet or a warehouse's software saves it.

use super::workbook::Workbook;
use grid::InputError;
use itertools::Either;
use std::io::Read;

const LONGEST_SHEET: u64 = 1 << 30;
const DELIMITERS: [u8; 4] = *b",;\t|";
/// It follows the text as a row of its own, unless an open quote swallows it.
const END: &str = "\0";

pub enum Sheet {
    Text(String),
    Workbook(Workbook),
}

pub struct Row {
    /// Counted from 1.
    pub line: u64,
    pub fields: csv::StringRecord,
}

impl Row {
    pub fn error(&self, cause: impl Into<String>) -> InputError {
        InputError { line: self.line, cause: cause.into() }
    }

    /// Up to its last field that is not blank.
    pub fn width(&self) -> usize {
        (0..self.fields.len()).rfind(|&column| !self.fields[column].is_empty()).map_or(0, |column| column + 1)
    }
}

impl Sheet {
    pub fn read(source: impl Read) -> Result<Sheet, InputError> {
        let at_start = |cause: String| InputError { line: 1, cause };
        let unreadable = |error: std::io::Error| at_start(format!("cannot read the input: {error}"));
        let mut bytes = Vec::new();
        source.take(LONGEST_SHEET + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.len() as u64 > LONGEST_SHEET {
            return Err(at_start("the file is past the limit of 1 GiB".into()));
        }
        if Workbook::begins(&bytes) {
            return Workbook::read(&bytes).map(Sheet::Workbook).map_err(at_start);
        }
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        // Some programs on Windows end a file with Ctrl-Z.
        let text = text.trim_end_matches('\x1A').replace("\r\n", "\n").replace('\r', "\n").replace('\u{A0}', " ");
        Ok(Sheet::Text(text + "\n" + END))
    }

    /// Those that may split its rows. A workbook needs none, so any one will do.
    pub fn delimiters(&self) -> &'static [u8] {
        match self {
            Sheet::Text(_) => &DELIMITERS,
            Sheet::Workbook(_) => &DELIMITERS[..1],
        }
    }

    /// Without the empty lines. Each field is trimmed.
    pub fn rows(&self, delimiter: u8) -> impl Iterator<Item = Result<Row, InputError>> + '_ {
        match self {
            Sheet::Text(text) => Either::Left(csv_rows(text, delimiter)),
            Sheet::Workbook(workbook) => Either::Right(workbook.rows().map(Ok)),
        }
    }
}

fn csv_rows(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Row, InputError>> + '_ {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    // Text in memory, in rows of any length, leaves nothing to fail.
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    records.filter(|fields| fields.as_slice() != END).map(move |fields| {
        let start = fields.position().cloned().unwrap_or(csv::Position::new());
        let blanks = text.bytes().skip(start.byte() as usize).take_while(|&byte| byte == b'\n').count();
        let row = Row { line: start.line() + blanks as u64, fields };
        // A note may run over several lines, but those do not look like rows.
        let is_row =
            |line: &str| line == END || line.matches(char::from(delimiter)).count() + 1 >= row.fields.len().max(2);
        if row.fields.iter().flat_map(|field| field.lines().skip(1)).any(is_row) {
            return Err(row.error("a quote is not closed, and would swallow the rows after it"));
        }
        Ok(row)
    })
}
