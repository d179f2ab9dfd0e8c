//! Lets a label in quotes hold spaces and other separators.
//!
//! A spreadsheet puts quotes round any cell, also one with several requests. So what stands in quotes is one word only
//! if it is a label, and the labels are known only once the first words have been read.

use super::{Word, Words};
use grid::InputError;
use std::collections::VecDeque;
use std::io::BufRead;

/// There is room to name every cell of the largest store.
const LONGEST_QUOTATION: usize = 1 << 24;

/// The words of a text, each of which knows the quotation that it opens.
pub struct Phrases<R> {
    words: Words<R>,
    quoted: VecDeque<Result<Word, InputError>>,
}

impl<R: BufRead> Phrases<R> {
    pub fn new(source: R) -> Phrases<R> {
        Phrases { words: Words::new(source), quoted: VecDeque::new() }
    }

    /// The words up to the closing quote, or the end of the line.
    fn read_quotation(&mut self) -> Result<(), InputError> {
        let mut bytes = vec![b'"'];
        while let Some(byte) = self.words.peek()?.filter(|byte| !b"\"\r\n".contains(byte)) {
            self.words.consume(byte);
            bytes.push(byte);
            if bytes.len() > LONGEST_QUOTATION {
                return Err(self.words.error("a text in quotes is past the limit of 16 MiB".into()));
            }
        }
        let text = String::from_utf8_lossy(&bytes[1..]).replace('\u{A0}', " ").trim().to_string();
        bytes.push(b'"');
        self.quoted = Words { line: self.words.line, ..Words::new(&bytes[..]) }.collect();
        let count = self.quoted.len();
        if let Some(Ok(first)) = self.quoted.front_mut() {
            first.quotation = Some((text, count));
        }
        Ok(())
    }

    fn next_word(&mut self) -> Result<Option<Word>, InputError> {
        while self.quoted.is_empty() {
            let mut word = Word::default();
            match self.words.read_unless_quoted(&mut word, true)? {
                true => return Ok(Some(word)),
                false if self.words.peek()?.is_none() => return Ok(None),
                false => self.read_quotation()?,
            }
        }
        self.quoted.pop_front().transpose()
    }
}

impl<R: BufRead> Iterator for Phrases<R> {
    type Item = Result<Word, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_word().transpose()
    }
}

/// Makes one word of each quotation that is a label.
pub fn join_labels(
    mut words: impl Iterator<Item = Result<Word, InputError>>,
    is_label: impl Fn(&str) -> bool,
) -> impl Iterator<Item = Result<Word, InputError>> {
    std::iter::from_fn(move || {
        let mut next = words.next()?;
        if let Ok(word) = &mut next {
            if let Some((label, count)) = word.quotation.take().filter(|(text, _)| is_label(text)) {
                words.by_ref().take(count - 1).for_each(drop);
                word.text = label;
            }
        }
        Some(next)
    })
}
