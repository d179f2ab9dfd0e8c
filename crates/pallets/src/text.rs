//! Splits the text of an instance, a plan or a line of requests into words.
//!
//! White space, commas, semicolons and quotes all separate, so that a spreadsheet's file reads as a typed one does.
//! `#` starts a comment.

mod labels;
mod sheet;
mod workbook;

use grid::{quoted, InputError, Utf8Reader};
pub use labels::{join_labels, Phrases};
pub use sheet::{Row, Sheet};
use std::io::{BufRead, BufReader, Read};
use std::ops::RangeInclusive;

const LONGEST_WORD: usize = 1024;
/// What spreadsheets write after `#` for a formula that failed, in the commonest languages. The marked ones end in `!` or `?`.
const UNMARKED_ERRORS: [&str; 5] = ["N/A", "N/D", "N/B", "NV", "GETTING_DATA"];
const MARKED_ERRORS: &str =
    "DIV/0 REF RIF BEZUG VALUE VALOR VALEUR VALORE WERT NAME NOMBRE NOM NOME NUM ZAHL NULL NULO NUL SPILL CALC ERROR";

/// Text that has been decoded, once and for all.
pub type Decoded<R> = BufReader<Utf8Reader<R>>;

pub fn decoded<R: Read>(source: R) -> Decoded<R> {
    BufReader::with_capacity(1 << 16, Utf8Reader::from(source))
}

#[derive(Clone, Default)]
pub struct Word {
    pub text: String,
    /// Counted from 1.
    pub line: u64,
    /// Whether a comma alone joins it to the word before, where cells are told apart by quotes or semicolons.
    pub is_within_cell: bool,
    /// All the text of the quotes that it is the first word of, and how many words they hold. Only `Phrases` finds it.
    pub quotation: Option<(String, usize)>,
}

impl Word {
    pub fn error(&self, cause: impl Into<String>) -> InputError {
        InputError { line: self.line, cause: cause.into() }
    }

    pub fn quoted(&self) -> String {
        quoted(self.text.as_bytes())
    }
}

/// `what` names the number, in case it is none.
pub fn number(digits: &str, what: &str, range: RangeInclusive<usize>) -> Result<usize, String> {
    let value = digits.parse().ok().filter(|value| range.contains(value) && !digits.starts_with('+'));
    let (low, high) = range.into_inner();
    value
        .ok_or_else(|| format!("{what} must be a whole number from {low} to {high}, not {}", quoted(digits.as_bytes())))
}

/// Takes constant memory.
pub struct Words<R> {
    source: R,
    line: u64,
    is_after_return: bool,
    is_in_quotes: bool,
    has_semicolons: bool,
    /// Whether a word was refused before its end. What is left of it is no word.
    is_in_long_word: bool,
    bytes: Vec<u8>,
}

fn separates(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r' | 0x1A | b',' | b';' | b'"')
}

impl<R: BufRead> Words<R> {
    /// The source is UTF-8.
    pub fn new(source: R) -> Words<R> {
        Words {
            source,
            line: 1,
            is_after_return: false,
            is_in_quotes: false,
            has_semicolons: false,
            is_in_long_word: false,
            bytes: Vec::new(),
        }
    }

    fn error(&self, cause: String) -> InputError {
        InputError { line: self.line, cause }
    }

    fn peek(&mut self) -> Result<Option<u8>, InputError> {
        let next = self.source.fill_buf().map(|bytes| bytes.first().copied());
        next.map_err(|error| self.error(format!("cannot read the input: {error}")))
    }

    /// A line ends at CR, or at LF unless CR came just before.
    fn consume(&mut self, byte: u8) {
        self.source.consume(1);
        self.line += u64::from(byte == b'\r' || (byte == b'\n' && !self.is_after_return));
        self.is_after_return = byte == b'\r';
    }

    /// Fills `word`, and returns whether there was one.
    pub fn read(&mut self, word: &mut Word) -> Result<bool, InputError> {
        self.read_unless_quoted(word, false)
    }

    /// With `stops_at_quotes`, it finds none if it comes to text in quotes first. A comment there is still skipped.
    fn read_unless_quoted(&mut self, word: &mut Word, stops_at_quotes: bool) -> Result<bool, InputError> {
        let mut skipped = 0;
        word.is_within_cell = false;
        while let Some(byte) = self.peek()? {
            self.is_in_long_word &= !separates(byte);
            if byte == b'#' {
                self.skip_comment()?;
            } else if separates(byte) {
                word.is_within_cell = skipped == 0 && byte == b',' && (self.is_in_quotes || self.has_semicolons);
                self.is_in_quotes ^= byte == b'"';
                self.has_semicolons |= byte == b';';
                self.consume(byte);
                if stops_at_quotes && byte == b'"' && self.is_in_quotes && self.peek()? != Some(b'#') {
                    return Ok(false);
                }
            } else if self.is_in_long_word {
                self.consume(byte);
            } else if self.read_bytes()? {
                let text = std::str::from_utf8(&self.bytes).ok().filter(|text| !text.contains(['\0', '\u{FFFD}']));
                text.ok_or_else(|| self.error("this is not readable as text; save it as UTF-8".into()))?
                    .clone_into(&mut word.text);
                word.line = self.line;
                return Ok(true);
            }
            skipped += 1;
        }
        Ok(false)
    }

    /// Up to a separator or a comment. Returns whether there were any.
    fn read_bytes(&mut self) -> Result<bool, InputError> {
        const NO_BREAK_SPACE: &[u8] = "\u{A0}".as_bytes();
        self.bytes.clear();
        while let Some(byte) = self.peek()?.filter(|&byte| !separates(byte) && byte != b'#') {
            self.consume(byte);
            self.bytes.push(byte);
            if self.bytes.ends_with(NO_BREAK_SPACE) {
                self.bytes.truncate(self.bytes.len() - NO_BREAK_SPACE.len());
                break;
            }
            self.is_in_long_word = self.bytes.len() > LONGEST_WORD;
            if self.is_in_long_word {
                return Err(self.error(format!("a word is longer than the limit of {LONGEST_WORD} bytes")));
            }
        }
        Ok(!self.bytes.is_empty())
    }

    /// A spreadsheet's error cell looks like one, and would hide the rest of its row.
    fn skip_comment(&mut self) -> Result<(), InputError> {
        let mut start = Vec::new();
        while let Some(byte) = self.peek()?.filter(|byte| !b"\r\n".contains(byte)) {
            self.consume(byte);
            self.is_in_quotes &= byte != b'"';
            start.extend((start.len() < LONGEST_WORD).then_some(byte));
        }
        let length = start.iter().position(|&byte| separates(byte)).unwrap_or(start.len());
        let cell = String::from_utf8_lossy(&start[..length]);
        let name = cell[1..].trim_start_matches(['¡', '¿', '\u{FFFD}']).trim_end_matches(['!', '?']);
        let is_marked = name.len() < cell.len() - 1
            && name.chars().any(char::is_uppercase)
            && !name.chars().any(char::is_lowercase);
        let is_in_row = matches!(start.get(length), Some(b',' | b';' | b'"'));
        let is_known =
            UNMARKED_ERRORS.contains(&name) || (is_marked && MARKED_ERRORS.split(' ').any(|known| name == known));
        if is_known || (is_marked && is_in_row) {
            return Err(
                self.error(format!("{} is a spreadsheet's error cell; mend its formula", quoted(cell.as_bytes())))
            );
        }
        Ok(())
    }
}

impl<R: BufRead> Iterator for Words<R> {
    type Item = Result<Word, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut word = Word::default();
        self.read(&mut word).map(|has_word| has_word.then_some(word)).transpose()
    }
}
