//! Runs a program that needs no input, such as a compiler, to its end.

use super::clock::Clock;
use super::program::Program;
use super::supervised::{Ending, Supervised};
use grid::Failure;
use rustix::event::{poll, PollFd, PollFlags, Timespec};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

const OUTPUT_KEPT: u64 = 1 << 20;
const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 10_000_000 };

pub(crate) enum ToolRun {
    /// Both with the start of its output.
    Passed(String),
    Failed(String),
    /// Its time ran out, or the referee was stopped.
    Late,
    Exceeded(super::Excess),
}

/// Takes the time that it uses off `time_left`.
pub(crate) fn run_tool(program: &Program, time_left: &mut Duration, stop: &AtomicBool) -> Result<ToolRun, Failure> {
    let cannot_run = |error| Failure::cannot(format_args!("run {:?}", program.words[0]), error);
    let input = File::open("/dev/null").map_err(cannot_run)?;
    let mut output = tempfile::tempfile().map_err(cannot_run)?;
    let mut tool = Supervised::start(program, [input.as_fd(), output.as_fd(), output.as_fd()])?;
    let mut clock = Clock::start();
    while tool.ending().is_none() && clock.read(tool.scheduling()) < *time_left && !stop.load(Ordering::Relaxed) {
        let _ = poll(&mut [PollFd::new(&tool.socket(), PollFlags::IN)], Some(&TICK));
    }
    *time_left = time_left.saturating_sub(clock.read(tool.scheduling()));
    let has_passed = match tool.ending() {
        None => return Ok(ToolRun::Late),
        Some(Ending::Exceeded(excess)) => return Ok(ToolRun::Exceeded(excess)),
        Some(Ending::NotConfined) => return Err(cannot_run(io::Error::other("the kernel refuses to confine it"))),
        Some(Ending::NotStarted(error)) => return Err(cannot_run(io::Error::from_raw_os_error(error))),
        Some(ending) => matches!(ending, Ending::Exited(status) if status.success()),
    };
    let mut bytes = Vec::new();
    output.rewind().and_then(|()| output.take(OUTPUT_KEPT).read_to_end(&mut bytes)).map_err(cannot_run)?;
    let text = String::from_utf8_lossy(&bytes).into_owned();
    Ok(if has_passed { ToolRun::Passed(text) } else { ToolRun::Failed(text) })
}
