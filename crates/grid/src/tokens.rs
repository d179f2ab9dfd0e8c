//! A streaming reader of words and numbers.

#[cfg(not(judge))]
use super::decode::Utf8Reader;
use super::{quoted, InputError};
use std::io::{ErrorKind, Read};
use std::ops::RangeInclusive;

#[cfg(judge)]
type Utf8Reader<R> = R;

const BUFFER_BYTES: usize = 1 << 16;
const LONGEST_WORD: usize = 1024;
const HIGH_BITS: u64 = 0x8080_8080_8080_8080;

/// Splits text at white space and counts its lines, in constant memory.
///
/// It reads no further than the separator after a token, so it can take an interactive reply.
/// CRLF or CR, no-break spaces, Ctrl-Z and a byte-order mark, also that of UTF-16, make no difference.
///
/// ```
/// let mut tokens = grid::Tokens::new("7\r\nseven".as_bytes());
/// assert_eq!(tokens.number("a side", 1..=9), Ok(7));
/// let error = tokens.number("a side", 1..=9).unwrap_err();
/// assert_eq!(error.to_string(), "line 2: a side must be a whole number from 1 to 9, not \"seven\"");
/// ```
pub struct Tokens<R> {
    source: Utf8Reader<R>,
    buffer: Box<[u8; BUFFER_BYTES + 8]>,
    next: usize,
    end: usize,
    word: Vec<u8>,
    /// The line of the next byte.
    next_line: u64,
    /// The last byte that has left the buffer.
    byte_before: u8,
    line: u64,
}

impl<R: Read> Tokens<R> {
    /// Reads from `source`, which needs no buffer of its own.
    pub fn new(source: R) -> Self {
        let source = Utf8Reader::from(source);
        let buffer = Box::new([0; BUFFER_BYTES + 8]);
        Tokens { source, buffer, next: 0, end: 0, word: Vec::new(), next_line: 1, byte_before: 0, line: 1 }
    }

    /// The line of the last token.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// An error at the last token.
    pub fn error(&self, cause: impl Into<String>) -> InputError {
        InputError { line: self.line, cause: cause.into() }
    }

    /// Whether only separators are left. Waits for more input.
    #[inline]
    pub fn at_end(&mut self) -> Result<bool, InputError> {
        while let Some(byte) = self.peek()? {
            if !Self::separates(byte) {
                return Ok(false);
            }
            self.skip_separator();
        }
        Ok(true)
    }

    /// The next token, of at most 1 KiB. `what` names it, in case it is missing.
    pub fn word(&mut self, what: &str) -> Result<&[u8], InputError> {
        if self.at_end()? {
            return Err(self.error(format!("the input ends before {what}")));
        }
        self.line = self.next_line;
        self.word.clear();
        while let Some(byte) = self.peek()? {
            if Self::separates(byte) {
                break;
            }
            if self.word.len() == LONGEST_WORD {
                return Err(self.error(format!("{what} is longer than the limit of {LONGEST_WORD} bytes")));
            }
            self.word.push(byte);
            self.next += 1;
            #[cfg(not(judge))]
            if byte == 0 || (byte == 0xBD && self.word.ends_with("\u{FFFD}".as_bytes())) {
                return Err(self.error("this is not readable as text; save it as UTF-8"));
            }
        }
        Ok(&self.word)
    }

    /// As `number`, but faster where there are many, at the price of more code.
    #[inline(always)]
    pub fn bulk_number(&mut self, what: &str, range: RangeInclusive<u64>) -> Result<u64, InputError> {
        // Up to seven digits are converted at once, with no branch on their count.
        if let Some((digits, others)) = self.eight_bytes() {
            let bits = others.trailing_zeros() & 56;
            let after = (digits >> bits) as u8 ^ 0x30;
            let pairs = (digits.wrapping_shl(64 - bits).wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
            let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
            let value = fours.wrapping_mul(10_000 << 32 | 1) >> 32;
            if bits > 0 && (after == b' ') | (after == b'\n') | (after == b'\r') && range.contains(&value) {
                self.next += bits as usize / 8 + 1;
                self.line = self.next_line;
                self.next_line += u64::from(after != b' ');
                if after == b'\r' {
                    self.skip_buffered_separators();
                }
                return Ok(value);
            }
        }
        let number = self.number(what, range);
        self.skip_buffered_separators();
        number
    }

    /// The fast paths start at a digit. Without this, one odd separator could keep every later number off them.
    #[inline]
    fn skip_buffered_separators(&mut self) {
        while self.next < self.end && Self::separates(self.buffer[self.next]) {
            self.skip_separator();
        }
    }

    /// A line ends at CR, or at LF unless CR came just before.
    #[inline]
    fn skip_separator(&mut self) {
        let byte = self.buffer[self.next];
        self.next_line += u64::from(byte == b'\r' || (byte == b'\n' && self.previous_byte() != b'\r'));
        self.next += 1;
    }

    fn previous_byte(&self) -> u8 {
        self.next.checked_sub(1).map_or(self.byte_before, |before| self.buffer[before])
    }

    /// A fast path for a line of small numbers, each from 1 to its limit, all converted at once.
    ///
    /// It takes only the plainest spelling: two digits at most, single spaces, eight bytes in all. Otherwise
    /// it consumes nothing, and `number` must do the work.
    #[inline(always)]
    pub fn short_line<const COUNT: usize>(&mut self, limits: [u64; COUNT]) -> Option<[u32; COUNT]> {
        let (digits, mut others) = self.eight_bytes()?;
        let digit_mask = ((others ^ HIGH_BITS) >> 7) * 0xFF;
        // Each digit's byte gains ten times the digit before it, and moves onto the byte after.
        let values = ((digits & digit_mask).wrapping_mul(10 << 8 | 1) & digit_mask) << 8;
        let mut numbers = [0; COUNT];
        let mut bits = 0;
        for (number, limit) in numbers.iter_mut().zip(limits) {
            bits = others.trailing_zeros() & 56;
            others &= others.wrapping_sub(1);
            *number = u32::from((values >> bits) as u8);
            if u64::from(*number).wrapping_sub(1) >= limit {
                return None;
            }
        }
        let third_digits = digit_mask & digit_mask << 8 & digit_mask << 16;
        let not_spaces = (digits ^ 0x1010_1010_1010_1010) & !digit_mask;
        if (third_digits | not_spaces) << 8 << (56 - bits) != 0 {
            return None;
        }
        let last = self.next % BUFFER_BYTES + bits as usize / 8;
        self.next = match self.buffer[last] {
            b'\n' => last + 1,
            b'\r' if self.buffer[..self.end].get(last + 1) == Some(&b'\n') => last + 2,
            b'\r' => last + 1,
            _ => return None,
        };
        self.line = self.next_line;
        self.next_line += 1;
        Some(numbers)
    }

    /// The next eight bytes with digits turned into their values, and the high bit of each byte that is no digit.
    #[inline(always)]
    fn eight_bytes(&self) -> Option<(u64, u64)> {
        let mut bytes = [0; 8];
        bytes.copy_from_slice(self.buffer[self.next % BUFFER_BYTES..].get(..8).filter(|_| self.next + 8 <= self.end)?);
        let digits = u64::from_le_bytes(bytes) ^ 0x3030_3030_3030_3030;
        Some((digits, (digits | digits.wrapping_add(0x7676_7676_7676_7676)) & HIGH_BITS))
    }

    /// The next token, as a number in `range`.
    #[inline(never)]
    pub fn number(&mut self, what: &str, range: RangeInclusive<u64>) -> Result<u64, InputError> {
        self.word(what)?;
        self.parse(&self.word, what, range)
    }

    /// Reads `digits`, a part of the last token, as a number in `range`.
    pub fn parse(&self, digits: &[u8], what: &str, range: RangeInclusive<u64>) -> Result<u64, InputError> {
        let append = |value: u64, &byte: &u8| value.checked_mul(10)?.checked_add((byte as char).to_digit(10)?.into());
        digits.iter().try_fold(0, append).filter(|value| !digits.is_empty() && range.contains(value)).ok_or_else(|| {
            let (low, high) = range.into_inner();
            self.error(format!("{what} must be a whole number from {low} to {high}, not {}", quoted(digits)))
        })
    }

    fn separates(byte: u8) -> bool {
        matches!(byte, b' ' | b'\t'..=b'\r' | 0x1A)
    }

    #[inline]
    fn peek(&mut self) -> Result<Option<u8>, InputError> {
        if self.next == self.end && !self.refill()? {
            return Ok(None);
        }
        #[cfg(not(judge))]
        if self.buffer[self.next] == 0xC2 {
            if self.next + 1 == self.end {
                self.refill()?;
            }
            if self.buffer[self.next..self.end].starts_with("\u{A0}".as_bytes()) {
                self.buffer[self.next..self.next + 2].fill(b' ');
            }
        }
        Ok(Some(self.buffer[self.next]))
    }

    /// Reads once more, and says whether anything came.
    #[cold]
    fn refill(&mut self) -> Result<bool, InputError> {
        self.byte_before = self.previous_byte();
        self.buffer.copy_within(self.next..self.end, 0);
        self.end -= self.next;
        self.next = 0;
        loop {
            match self.source.read(&mut self.buffer[self.end..BUFFER_BYTES]) {
                Ok(count) => {
                    self.end += count;
                    return Ok(count > 0);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => {
                    return Err(InputError { line: self.next_line, cause: format!("cannot read the input: {error}") })
                }
            }
        }
    }
}
