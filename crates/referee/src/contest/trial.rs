//! Tells a player from a test, a library or an editor's stub, by what it does on one board.

use super::dialogue::{Attempt, SetRun};
use crate::boards::file::BoardSet;
use crate::process::Program;
use crate::verdict::Verdict;
use grid::Failure;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub(crate) struct Reaction {
    /// Why its first line is no legal shot. `None` if it is one.
    pub cause: Option<String>,
    pub has_read: bool,
    pub has_crashed: bool,
    /// It exits with 0 and neither reads nor writes a line, as a module does.
    pub is_silent: bool,
}

/// Takes the time that it uses off `time_left`. `None` if the referee was stopped.
pub(crate) fn trial(
    program: &Program,
    set: &BoardSet,
    limit: Duration,
    time_left: &mut Duration,
    stop: &AtomicBool,
) -> Result<Option<Reaction>, Failure> {
    let run = SetRun {
        time_limit: limit,
        stop,
        is_trial: true,
        spare_core: false,
        follows_dialogue: false,
        watch: &mut |_| (),
    };
    let Some(Attempt { outcome, has_read, .. }) = run.play(Ok(program), set)? else { return Ok(None) };
    *time_left = time_left.saturating_sub(Duration::from_secs_f64(outcome.cost.unwrap_or_default().seconds));
    let has_crashed = matches!(outcome.verdict(), Verdict::RuntimeError | Verdict::MemoryLimit);
    let has_written = outcome.fault().is_none_or(|fault| !fault.exchanges.is_empty());
    let is_silent = outcome.verdict() == Verdict::WrongAnswer && !has_read && !has_written;
    Ok(Some(Reaction { cause: outcome.fault.map(|fault| fault.cause), has_read, has_crashed, is_silent }))
}
