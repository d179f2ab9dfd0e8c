//! The part of a player's standard error that tells why it failed.

const BYTES_HELD: usize = 16 << 10;
const BYTES_SHOWN: usize = 2 << 10;

#[derive(Default)]
pub(super) struct StderrTail(Vec<u8>);

impl StderrTail {
    pub fn add(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
        self.0.drain(..self.0.len().saturating_sub(BYTES_HELD));
    }

    /// Its end. A sanitizer's report ends at its summary here, since only a legend follows that.
    pub fn excerpt(&self) -> String {
        let text = String::from_utf8_lossy(&self.0);
        let is_summary =
            |line: &&str| line.starts_with("SUMMARY: ") && line.contains("Sanitizer") && !line.contains("Undefined");
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let text = lines[..lines.iter().rposition(is_summary).map_or(lines.len(), |summary| summary + 1)].concat();
        text[text.ceil_char_boundary(text.len().saturating_sub(BYTES_SHOWN))..].into()
    }
}
