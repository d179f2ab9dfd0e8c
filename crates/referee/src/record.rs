//! The record of a run: one JSON object a line, so that whatever was written before a crash can be read.
//!
//! One player's record has version 1. In version 2 several play at once, so each entry names its run.

mod read;
mod write;

pub(crate) use read::{read_record, Record, RecordedGame, RecordedRun, RecordedSet};
pub(crate) use write::Recorder;

use crate::run::{Fault, Verdict};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

const FORMAT: &str = "battleship-record";
const LATEST_VERSION: u64 = 2;

/// The first line.
#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
    /// In version 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    players: Vec<String>,
}

/// Both count from 0.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Run {
    set: usize,
    player: usize,
}

/// Every other line.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Entry<'a> {
    /// Starts a run, or starts it again.
    Set {
        #[serde(skip_serializing_if = "Option::is_none")]
        run: Option<Run>,
        name: String,
        boards: usize,
        /// Where `--board` picked one that is not the first.
        #[serde(skip_serializing_if = "Option::is_none")]
        first_board: Option<usize>,
    },
    Game {
        #[serde(skip_serializing_if = "Option::is_none")]
        run: Option<Run>,
        board: Vec<String>,
        shots: Cow<'a, [u32]>,
        turns: u64,
        finished: bool,
    },
    End {
        #[serde(skip_serializing_if = "Option::is_none")]
        run: Option<Run>,
        verdict: Verdict,
        seconds: f64,
        fault: Option<Fault>,
    },
}
