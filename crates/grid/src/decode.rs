//! Turns bytes into text.

use encoding_rs::{Decoder, UTF_8};
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

/// Reads UTF-8, or UTF-16 with a byte-order mark, as UTF-8. Bytes that are neither become U+FFFD.
///
/// It returns as soon as it has a character. `encoding_rs_io` would wait for three bytes, and a judge may send two.
pub struct Utf8Reader<R> {
    source: BufReader<R>,
    /// `None` after the end of the input.
    decoder: Option<Decoder>,
    /// What was decoded for a buffer that is too short for some characters, and is yet to be read.
    pending: VecDeque<u8>,
}

impl<R: Read> From<R> for Utf8Reader<R> {
    fn from(source: R) -> Self {
        Utf8Reader {
            source: BufReader::with_capacity(1 << 16, source),
            decoder: Some(UTF_8.new_decoder()),
            pending: VecDeque::new(),
        }
    }
}

impl<R: Read> Read for Utf8Reader<R> {
    fn read(&mut self, text: &mut [u8]) -> io::Result<usize> {
        if self.pending.is_empty() && text.len() < 4 {
            let mut character = [0; 4];
            let length = self.read(&mut character)?;
            self.pending.extend(&character[..length]);
            return self.pending.read(text);
        }
        let mut written = self.pending.read(text)?;
        while let (0, Some(decoder)) = (written, &mut self.decoder) {
            let bytes = self.source.fill_buf()?;
            let is_last = bytes.is_empty();
            let (_, taken, decoded, _) = decoder.decode_to_utf8(bytes, text, is_last);
            self.source.consume(taken);
            written = decoded;
            if is_last {
                self.decoder = None;
            }
        }
        Ok(written)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_of_any_length_gets_the_whole_text() {
        for length in 1..6 {
            let mut reader = Utf8Reader::from("\u{FEFF}añ€😀z".as_bytes());
            let mut buffer = vec![0; length];
            let mut text = Vec::new();
            while let read @ 1.. = reader.read(&mut buffer).unwrap() {
                text.extend_from_slice(&buffer[..read]);
            }
            assert_eq!(text, "añ€😀z".as_bytes());
        }
    }
}
