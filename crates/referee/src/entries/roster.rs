//! The coach's word on who is who, and on which file plays. It is CSV, as a spreadsheet saves it.

use crate::contest::Contest;
use grid::spreadsheet::{as_text, from_text};
use grid::{open_input, Failure, InputError, Utf8Reader};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::io::{self, BufReader, Read};
use std::path::Path;
use unicode_normalization::UnicodeNormalization;

const LONGEST_ROSTER: u64 = 16 << 20;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Roster {
    /// As it was typed.
    pub file: String,
    pub rows: Vec<Row>,
    /// One from a record may name what has since left the download.
    #[serde(skip)]
    pub is_typed: bool,
}

/// Any text may be empty.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Row {
    pub line: u64,
    pub student: String,
    pub path: String,
    pub program: String,
}

impl Roster {
    pub fn open(path: &Path) -> Result<Roster, Failure> {
        let text = io::read_to_string(BufReader::new(Utf8Reader::from(open_input(path)?)).take(LONGEST_ROSTER));
        let text = text.map_err(|error| Failure::in_file(path, format_args!("cannot read it: {error}")))?;
        if text.len() as u64 == LONGEST_ROSTER {
            return Err(Failure::in_file(path, "the roster is past the limit of 16 MiB"));
        }
        let text: String = text.replace("\r\n", "\n").replace('\r', "\n").trim_end_matches('\x1A').nfc().collect();
        let no_headings = "no row names the columns student and path; save it as CSV, as --save-roster does";
        let rows = b",;\t|".iter().find_map(|&delimiter| read_rows(&text, delimiter));
        let rows =
            rows.ok_or_else(|| Failure::in_file(path, no_headings))?.map_err(|error| Failure::in_file(path, error))?;
        Ok(Roster { file: path.to_string_lossy().into_owned(), rows, is_typed: true })
    }

    pub(super) fn error(&self, row: &Row, cause: String) -> Failure {
        Failure::in_file(self.file.as_ref(), InputError { line: row.line, cause })
    }
}

/// `None` without headings.
fn read_rows(text: &str, delimiter: u8) -> Option<Result<Vec<Row>, InputError>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    let mut records = builder.from_reader(text.as_bytes()).into_records().flatten();
    let (columns, width) = records.find_map(|headings| {
        let column = |name: &str| headings.iter().position(|heading| heading.eq_ignore_ascii_case(name));
        Some(([Some(column("student")?), Some(column("path")?), column("program")], headings.len()))
    })?;
    let row = |record: csv::StringRecord| {
        let start = record.position().cloned().unwrap_or(csv::Position::new());
        let line =
            start.line() + text[start.byte() as usize..].bytes().take_while(|&byte| byte == b'\n').count() as u64;
        let [student, path, program] =
            columns.map(|column| from_text(column.and_then(|at| record.get(at)).unwrap_or("")));
        let cause = match () {
            _ if [&student, &path, &program].iter().any(|text| text.contains('\u{FFFD}')) => {
                "this is not readable; save it as CSV in UTF-8"
            }
            _ if record.as_slice().contains('\n') => "a quote is not closed on its line",
            _ if record.iter().skip(width).any(|field| !field.is_empty()) => {
                "this row has more fields than the headings"
            }
            _ => return Ok(Row { line, student, path: path.replace('\\', "/"), program: program.replace('\\', "/") }),
        };
        Err(InputError { line, cause: cause.into() })
    };
    Some(records.map(row).filter_ok(|row| !row.student.is_empty() || !row.path.is_empty()).collect())
}

/// A row for each file or folder of each entry, and those that the contest's own roster leaves out.
pub(crate) fn roster_csv(contest: &Contest) -> Vec<u8> {
    // Without a byte-order mark, Excel garbles the accents.
    let mut writer = csv::Writer::from_writer("\u{FEFF}student,path,program,id,doubt\n".as_bytes().to_vec());
    let mut write = |row: [Option<&String>; 5]| {
        writer.write_record(row.map(|text| as_text(text.map_or("", String::as_str)))).expect("memory takes any row");
    };
    for (_, own) in contest.listed().filter(|(_, own)| own.is_entry && own.folder.is_none()) {
        let paths = own.paths.iter().map(Some).pad_using(1, |_| None);
        let mut program = own.program.as_ref().filter(|_| own.doubt.is_none());
        paths.for_each(|path| write([Some(&own.name), path, program.take(), own.site_id.as_ref(), own.doubt.as_ref()]));
    }
    let left_out = contest.roster.rows.iter().filter(|row| row.student.is_empty());
    left_out.for_each(|row| write([None, Some(&row.path), None, None, None]));
    writer.into_inner().expect("memory takes any row")
}
