//! The distinct texts of a column.

use fxhash::FxHashMap;
use grid::{quoted, InputError};
use std::fmt::Display;

#[derive(Default)]
pub struct Texts {
    pub list: Vec<String>,
    /// The one on which each first stands.
    pub lines: Vec<u64>,
    indexes: FxHashMap<String, u32>,
}

impl Texts {
    pub fn index_of(&mut self, text: &str, line: u64) -> u32 {
        self.indexes.get(text).copied().unwrap_or_else(|| {
            self.indexes.insert(text.into(), self.list.len() as u32);
            self.list.push(text.into());
            self.lines.push(line);
            self.list.len() as u32 - 1
        })
    }

    /// The text is the subject of the `predicate`.
    pub fn error(&self, index: usize, predicate: impl Display) -> InputError {
        InputError { line: self.lines[index], cause: format!("{} {predicate}", quoted(self.list[index].as_bytes())) }
    }
}
