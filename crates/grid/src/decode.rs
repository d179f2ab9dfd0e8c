//! Turns bytes into text.

use encoding_rs::{Decoder, UTF_8};
use std::io::{self, BufRead, BufReader, Read};

/// Reads UTF-8, or UTF-16 with a byte-order mark, as UTF-8. Bytes that are neither become U+FFFD.
///
/// It returns as soon as it has a character. `encoding_rs_io` would wait for three bytes, and a judge may send two.
/// A buffer that it reads into must hold at least four bytes.
pub struct Utf8Reader<R> {
    source: BufReader<R>,
    /// `None` after the end of the input.
    decoder: Option<Decoder>,
}

impl<R: Read> From<R> for Utf8Reader<R> {
    fn from(source: R) -> Self {
        Utf8Reader { source: BufReader::with_capacity(1 << 16, source), decoder: Some(UTF_8.new_decoder()) }
    }
}

impl<R: Read> Read for Utf8Reader<R> {
    fn read(&mut self, text: &mut [u8]) -> io::Result<usize> {
        let mut written = 0;
        while let (0, Some(decoder)) = (written, &mut self.decoder) {
            if text.len() < 4 {
                return Err(io::ErrorKind::InvalidInput.into());
            }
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
