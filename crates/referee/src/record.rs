//! The record of a run: one JSON object a line, so that whatever was written before a crash can be read.

mod read;
mod write;

pub(crate) use read::{read_record, RecordedGame, RecordedSet};
pub(crate) use write::Recorder;

use crate::run::{Fault, Verdict};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

const FORMAT: &str = "battleship-record";
const VERSION: u64 = 1;

/// The first line.
#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
    #[serde(default)]
    player: String,
}

/// Every other line.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Entry<'a> {
    Set { name: String, boards: usize },
    Game { board: Vec<String>, shots: Cow<'a, [u32]>, turns: u64, finished: bool },
    End { verdict: Verdict, seconds: f64, fault: Option<Fault> },
}
