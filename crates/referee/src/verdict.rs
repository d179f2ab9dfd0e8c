//! Verdicts, and what is known of a fault. Their JSON is a public format.

use grid::Failure;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Verdict {
    #[default]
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

impl Verdict {
    /// For a reader who has never met a judge.
    pub fn meaning(self) -> &'static str {
        match self {
            Verdict::Ok => "passed: the program sank every ship",
            Verdict::WrongAnswer => "wrong answer: the program wrote a line that the protocol does not allow there",
            Verdict::TimeLimit => "time limit exceeded: the program was too slow, or did not flush its output",
            Verdict::RuntimeError => "runtime error: the program crashed, or ended with a status other than 0",
            Verdict::MemoryLimit => "memory limit exceeded: the program took too much memory",
            Verdict::CompileError => "compile error: no program was found, or it could not be built",
        }
    }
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

/// Why a player cannot be built, or fails a set.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Fault {
    /// The public formats give it beside the fault.
    #[serde(skip)]
    pub verdict: Verdict,
    /// Such a fault is no player's, and ends the command if that player is to play.
    #[serde(skip)]
    pub is_referees: bool,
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
    pub fn before_play(verdict: Verdict, cause: String) -> Fault {
        Fault { verdict, board: 1, turn: 1, cause, is_last_refused: Some(false), ..Fault::default() }
    }

    pub fn compile_error(cause: impl Into<String>) -> Fault {
        Fault::before_play(Verdict::CompileError, cause.into())
    }
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Fault {
        Fault { is_referees: true, ..Fault::compile_error(failure.to_string()) }
    }
}
