//! Runs one player on one set.

mod batch;
mod interactor;
mod outcome;
mod process;
mod program;
mod reaper;
mod spin_wait;

pub(crate) use batch::{progress_bar, run_all, stop_on_signals};
pub(crate) use interactor::{Interactor, Played};
pub(crate) use outcome::{Fault, Outcome, Verdict};
pub(crate) use program::Program;

use crate::boards::file::BoardSet;
use grid::Failure;
use process::{Heard, Process};
use std::io::ErrorKind;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// What holds for every run of a command.
#[derive(Clone, Copy)]
pub(crate) struct Limits<'a> {
    pub time_limit: Duration,
    pub stop: &'a AtomicBool,
    /// Whether the referee may keep a core busy without slowing any player.
    pub spare_core: bool,
}

/// Plays a set, and shows `watch` each game as it ends, a failed one too. `None` if it was stopped.
pub(crate) fn run_set(
    program: &Program,
    set: &BoardSet,
    limits: Limits,
    mut watch: impl FnMut(Played),
) -> Result<Option<Outcome>, Failure> {
    let (mut interactor, started) = (Interactor::new(&set.boards), Instant::now());
    let mut process = match Process::start(program, limits.spare_core) {
        Ok(process) => process,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied) => {
            return Err(Failure::Usage(format!("cannot run {:?}: {error}", program.words[0])));
        }
        Err(error) => {
            let fault = interactor.fault(format!("the player could not be started: {error}"));
            return Ok(Some(interactor.outcome(&set.name, 0.0, Some((Verdict::RuntimeError, fault)))));
        }
    };
    interactor.open(process.outbox());
    let mut line = Vec::new();
    let mut last_heard = started;
    let failure = loop {
        let now = Instant::now();
        if limits.stop.load(Ordering::Relaxed) {
            return Ok(None);
        }
        if now - started > limits.time_limit {
            let silent = now - last_heard > limits.time_limit / 4;
            break Some((Verdict::TimeLimit, late(&interactor, &process, limits.time_limit, silent)));
        }
        let refused = match process.listen(&mut line) {
            Heard::Nothing => continue,
            Heard::Exit(status) => break after_exit(&interactor, status),
            Heard::LongLine => Err(format!("a line is longer than the limit of {} bytes", process::LONGEST_LINE)),
            Heard::Line => interactor.hear(&line, process.outbox(), &mut watch),
        };
        if let Err(cause) = refused {
            break Some((Verdict::WrongAnswer, interactor.fault(cause)));
        }
        last_heard = now;
    };
    let seconds = started.elapsed().as_secs_f64();
    let stderr = process.end();
    if let Some(unfinished) = interactor.unfinished() {
        watch(unfinished);
    }
    Ok(Some(interactor.outcome(
        &set.name,
        seconds,
        failure.map(|(verdict, fault)| (verdict, Fault { stderr, ..fault })),
    )))
}

fn after_exit(interactor: &Interactor, status: ExitStatus) -> Option<(Verdict, Fault)> {
    let (verdict, cause) = match (status.code(), status.signal()) {
        (Some(0), _) if interactor.is_over() => return None,
        (Some(0), _) => (Verdict::WrongAnswer, "the player exited before its last FIN".to_string()),
        (Some(code), _) => (Verdict::RuntimeError, format!("the player exited with status {code}")),
        (None, signal) => {
            let number = signal.unwrap_or_default();
            let name = signal_hook::low_level::signal_name(number).unwrap_or("unknown");
            (Verdict::RuntimeError, format!("the player was killed by signal {number} ({name})"))
        }
    };
    Some((verdict, interactor.fault(cause)))
}

fn late(interactor: &Interactor, process: &Process, limit: Duration, silent: bool) -> Fault {
    let hint = if interactor.is_over() {
        Some("Exit after the last FIN, without waiting for the end of the input.")
    } else if process.is_ignoring_replies() {
        Some("The player does not read its replies.")
    } else if !silent || process.has_closed_its_output() {
        None
    } else if process.has_unfinished_line() {
        Some("The player's last output has no line end. End each shot and FIN with one, and flush.")
    } else if process.is_computing() {
        None
    } else {
        Some("The player is waiting, and so is the referee. Flush after each line: flush=True in Python, endl in C++.")
    };
    let state = match (interactor.is_over(), process.has_closed_its_output()) {
        (true, _) => "had not exited",
        (false, true) => "had closed its output, and was still running",
        (false, false) => "had not finished",
    };
    let cause = format!("the player {state} at the limit of {} s", limit.as_secs_f64());
    Fault { hint: hint.map(String::from), ..interactor.fault(cause) }
}
