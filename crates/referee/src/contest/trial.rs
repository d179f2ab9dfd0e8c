//! Tells a player from a test, a library or an editor's stub, by what it does on a tiny board.

use super::dialogue::SetRun;
use crate::boards::file::{read_boards, BoardSet};
use crate::process::Program;
use crate::verdict::Verdict;
use grid::Failure;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

const BOARD: &str = "1  5 5  1 1 1 0 0  #.... ..##. ..... .###. .....";

pub(crate) enum Reaction {
    /// Its first line is a legal shot.
    Shoots,
    /// It exits with 0 and writes no line, as a module does.
    Silent,
    /// With the cause.
    Crashes(String),
    Fails(String),
}

/// Takes the time that it uses off `time_left`.
pub(crate) fn trial(
    program: &Program,
    limit: Duration,
    time_left: &mut Duration,
    stop: &AtomicBool,
) -> Result<Reaction, Failure> {
    let set = BoardSet { boards: read_boards(BOARD.as_bytes()).expect("the board is valid"), ..BoardSet::default() };
    let run = SetRun {
        time_limit: limit,
        stop,
        is_trial: true,
        spare_core: false,
        follows_dialogue: false,
        watch: &mut |_| (),
    };
    let Some((outcome, _)) = run.play(Ok(program), &set)? else { return Ok(Reaction::Silent) };
    *time_left = time_left.saturating_sub(Duration::from_secs_f64(outcome.cost.unwrap_or_default().seconds));
    let Some(fault) = outcome.fault else { return Ok(Reaction::Shoots) };
    Ok(match fault.verdict {
        Verdict::WrongAnswer if fault.exchanges.is_empty() => Reaction::Silent,
        Verdict::RuntimeError => Reaction::Crashes(fault.cause),
        _ => Reaction::Fails(fault.cause),
    })
}
