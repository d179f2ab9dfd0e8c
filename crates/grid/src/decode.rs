//! Turns what editors and shells save (UTF-8 or UTF-16, marked or not) into plain UTF-8.

use std::io::{self, Read};

pub(super) struct Decoder<R> {
    source: R,
    sniffed: bool,
    utf16_unit: Option<fn([u8; 2]) -> u16>,
    /// Read from the source, and not yet passed on.
    held: Vec<u8>,
}

impl<R> From<R> for Decoder<R> {
    fn from(source: R) -> Self {
        Decoder { source, sniffed: false, utf16_unit: None, held: Vec::new() }
    }
}

impl<R: Read> Decoder<R> {
    /// Like `Read::read`, for a buffer of at least 2 KiB.
    pub(super) fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if !self.sniffed {
            self.sniff()?;
        }
        if let Some(unit) = self.utf16_unit {
            self.hold(2)?;
            let whole = self.held.len() & !1;
            if whole == 0 && !self.held.is_empty() {
                return Err(io::Error::new(io::ErrorKind::InvalidData, "the UTF-16 text ends inside a character"));
            }
            let units = self.held[..whole].chunks(2).map(|pair| unit([pair[0], pair[1]]));
            let text = String::from_utf16_lossy(&units.collect::<Vec<u16>>());
            self.held.drain(..whole);
            return text.as_bytes().read(into);
        }
        if self.held.is_empty() {
            return self.source.read(into);
        }
        self.held.split_off(0).as_slice().read(into)
    }

    /// No token is complete in fewer than two bytes, so this never waits for more than a reply.
    fn sniff(&mut self) -> io::Result<()> {
        self.hold(2)?;
        if self.held.starts_with(&[0xEF, 0xBB]) {
            self.hold(3)?;
        }
        let (mark, unit): (usize, Option<fn(_) -> _>) = match self.held[..] {
            [0xEF, 0xBB, 0xBF, ..] => (3, None),
            [0xFF, 0xFE, ..] => (2, Some(u16::from_le_bytes)),
            [0xFE, 0xFF, ..] => (2, Some(u16::from_be_bytes)),
            [1..=127, 0, ..] => (0, Some(u16::from_le_bytes)),
            [0, 1..=127, ..] => (0, Some(u16::from_be_bytes)),
            _ => (0, None),
        };
        self.held.drain(..mark);
        self.utf16_unit = unit;
        self.sniffed = true;
        Ok(())
    }

    fn hold(&mut self, wanted: usize) -> io::Result<()> {
        let mut chunk = [0; 1024];
        while self.held.len() < wanted {
            match self.source.read(&mut chunk)? {
                0 => break,
                count => self.held.extend_from_slice(&chunk[..count]),
            }
        }
        Ok(())
    }
}
