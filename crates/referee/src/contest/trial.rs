//! Tells a player from a test, a library or an editor's stub, by what it does on one board.

use super::dialogue::{Attempt, SetRun};
use crate::boards::file::BoardSet;
use crate::process::Program;
use crate::verdict::Verdict;
use grid::Failure;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub(crate) enum Reaction {
    /// Its first line is a legal shot.
    Shoots,
    /// It exits with 0 and neither reads nor writes a line, as a module does.
    Silent,
    /// It writes something else and reads nothing, as an editor's first program does. This and the next have the cause.
    Stub(String),
    Crashes(String),
    Fails(String),
}

/// Takes the time that it uses off `time_left`.
pub(crate) fn trial(
    program: &Program,
    set: &BoardSet,
    limit: Duration,
    time_left: &mut Duration,
    stop: &AtomicBool,
) -> Result<Reaction, Failure> {
    let run = SetRun {
        time_limit: limit,
        stop,
        is_trial: true,
        spare_core: false,
        follows_dialogue: false,
        watch: &mut |_| (),
    };
    let Some(Attempt { outcome, has_read, .. }) = run.play(Ok(program), set)? else { return Ok(Reaction::Silent) };
    *time_left = time_left.saturating_sub(Duration::from_secs_f64(outcome.cost.unwrap_or_default().seconds));
    let Some(fault) = outcome.fault else { return Ok(Reaction::Shoots) };
    Ok(match fault.verdict {
        Verdict::WrongAnswer if !has_read && fault.exchanges.is_empty() => Reaction::Silent,
        Verdict::WrongAnswer if !has_read => Reaction::Stub(fault.cause),
        Verdict::RuntimeError => Reaction::Crashes(fault.cause),
        _ => Reaction::Fails(fault.cause),
    })
}
