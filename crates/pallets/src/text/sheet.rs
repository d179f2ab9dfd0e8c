//! Reads the rows of a CSV file, as a spreadsheet or a warehouse's software saves it.

use super::decoded;
use grid::InputError;
use std::io::Read;

const LONGEST_SHEET: u64 = 1 << 30;
pub const DELIMITERS: [u8; 4] = *b",;\t|";
/// It follows the text as a row of its own, unless an open quote swallows it.
const END: &str = "\0";

pub struct Sheet(String);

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
        let text = std::io::read_to_string(decoded(source).take(LONGEST_SHEET + 1));
        let text = text.map_err(|error| at_start(format!("cannot read the input: {error}")))?;
        if text.len() as u64 > LONGEST_SHEET {
            return Err(at_start("the file is past the limit of 1 GiB".into()));
        }
        // Some programs on Windows end a file with Ctrl-Z.
        let text = text.trim_end_matches('\x1A').replace("\r\n", "\n").replace('\r', "\n").replace('\u{A0}', " ");
        Ok(Sheet(text + "\n" + END))
    }

    /// Those that may split its rows.
    pub fn delimiters(&self) -> &'static [u8] {
        &DELIMITERS
    }

    /// Without the empty lines. Each field is trimmed.
    pub fn rows(&self, delimiter: u8) -> impl Iterator<Item = Result<Row, InputError>> + '_ {
        let mut builder = csv::ReaderBuilder::new();
        let reader = builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
        // Text in memory, in rows of any length, leaves nothing to fail.
        let records = reader.from_reader(self.0.as_bytes()).into_records().flatten();
        records.filter(|fields| fields.as_slice() != END).map(move |fields| {
            let start = fields.position().cloned().unwrap_or(csv::Position::new());
            let blanks = self.0.bytes().skip(start.byte() as usize).take_while(|&byte| byte == b'\n').count();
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
}
