//! The record of a run: one JSON object a line, so that whatever was written before a crash can be read.
//!
//! Version 5 is written. Version 4 has no roster and no entry in doubt, and its late entries may have boards of their
//! own. Version 3 does not say who has seen the boards. Versions 1 and 2 lack the contest and the boards that nobody
//! reached, and version 1 is of one player, whose lines name no run.

mod read;
mod write;

pub(crate) use read::{read_record, Record, RecordedGame, RecordedRun, RecordedSet, SetKey};
pub(crate) use write::Recorder;

use crate::contest::{Contest, Cost, RunId};
use crate::misses::MissCounts;
use crate::verdict::{Fault, Verdict};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

const FORMAT: &str = "battleship-record";
const LATEST_VERSION: u64 = 5;

/// The first line.
#[derive(Serialize, Deserialize)]
struct Header<'a> {
    format: String,
    version: u64,
    /// In version 1.
    #[serde(skip_serializing)]
    player: Option<String>,
    #[serde(default)]
    players: Vec<String>,
    /// The number of boards in each set.
    #[serde(default)]
    boards: Vec<usize>,
    #[serde(flatten)]
    contest: Option<Cow<'a, Contest>>,
}

/// Every other line.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Line<'a> {
    /// The next board of a set. All of these come before any run.
    Board {
        set: usize,
        rows: Vec<String>,
    },
    /// Starts a run, or starts it again.
    Set {
        run: Option<RunId>,
        name: String,
        boards: usize,
        /// Where `--board` picked one that is not the first.
        #[serde(skip_serializing_if = "Option::is_none")]
        first_board: Option<usize>,
    },
    Game {
        run: Option<RunId>,
        board: Vec<String>,
        shots: Cow<'a, [u32]>,
        turns: u64,
        finished: bool,
    },
    End {
        run: Option<RunId>,
        verdict: Verdict,
        #[serde(flatten)]
        cost: Cost,
        #[serde(default)]
        has_started: bool,
        #[serde(default)]
        miss_causes: MissCounts,
        fault: Option<Box<Fault>>,
    },
    /// Ends the record of a run that was stopped.
    Partial {
        missing_sets: Vec<String>,
    },
}
