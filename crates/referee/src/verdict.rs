//! Verdicts, and what is known of a fault. Their JSON is a public format.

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
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "CE")]
    CompileError,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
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
    /// Whether the last exchange is itself the fault. Older records do not say.
    pub is_last_refused: Option<bool>,
    /// The end of the player's standard error.
    pub stderr: String,
}

impl Fault {
    /// Of a player that cannot be built or started.
    pub fn before_play(cause: String) -> Fault {
        Fault {
            board: 1,
            turn: 1,
            cause,
            hint: None,
            exchanges: Vec::new(),
            is_last_refused: Some(false),
            stderr: String::new(),
        }
    }
}

/// A verdict other than `OK`, with its cause.
#[derive(Clone, Debug)]
pub(crate) struct Failed {
    pub verdict: Verdict,
    pub fault: Box<Fault>,
}

impl Failed {
    pub fn before_play(verdict: Verdict, cause: String) -> Failed {
        Failed { verdict, fault: Box::new(Fault::before_play(cause)) }
    }

    pub fn compile_error(cause: impl Into<String>) -> Failed {
        Failed::before_play(Verdict::CompileError, cause.into())
    }
}
