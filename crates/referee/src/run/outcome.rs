//! How a set went. Every report is drawn from these types, and their JSON is a public format.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Verdict {
    #[serde(rename = "OK")]
    Ok,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "RE")]
    RuntimeError,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Score {
    pub turns: u64,
    pub misses: u64,
}

/// A line from the player, and the reply if it got one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Exchange {
    pub player: String,
    pub referee: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Fault {
    /// Counted from 1, like the turn on that board that was due.
    pub board: usize,
    pub turn: u64,
    pub cause: String,
    pub hint: Option<String>,
    pub exchanges: Vec<Exchange>,
    /// The end of the player's standard error.
    pub stderr: String,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Outcome {
    pub name: String,
    pub verdict: Verdict,
    /// Like `misses`, the sum over `boards`.
    pub turns: u64,
    pub misses: u64,
    pub seconds: f64,
    /// The boards that were finished.
    pub boards: Vec<Score>,
    pub fault: Option<Fault>,
}

impl Outcome {
    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Ok
    }
}
