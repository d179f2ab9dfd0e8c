//! Runs a compiler, or another command that is no player.

use super::stopwatch::Stopwatch;
use super::supervised::{Ending, Supervised};
use grid::Failure;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub(crate) const TOOL_TIME_LIMIT: Duration = Duration::from_secs(60);
const OUTPUT_KEPT: u64 = 1 << 20;

pub(crate) enum ToolRun {
    Passed,
    /// With the start of its output.
    Failed(String),
    /// The time ran out, or the referee was stopped.
    Unfinished,
}

pub(crate) fn run_tool(words: &[OsString], stop: &AtomicBool) -> Result<ToolRun, Failure> {
    let cannot_run = |error| Failure::cannot(format_args!("run {:?}", words[0]), error);
    let (input, mut output) = (File::open("/dev/null").map_err(cannot_run)?, tempfile::tempfile().map_err(cannot_run)?);
    let mut tool = Supervised::start(words, [input.as_fd(), output.as_fd(), output.as_fd()])?;
    let mut stopwatch = Stopwatch::start();
    while stopwatch.read() < TOOL_TIME_LIMIT && !stop.load(Ordering::Relaxed) {
        match tool.ending() {
            None => std::thread::sleep(Duration::from_millis(5)),
            Some(Ending::Exited(status)) if status.success() => return Ok(ToolRun::Passed),
            Some(Ending::NotStarted(error)) => return Err(cannot_run(io::Error::from_raw_os_error(error))),
            Some(_) => {
                let mut text = Vec::new();
                output.rewind().and_then(|()| output.take(OUTPUT_KEPT).read_to_end(&mut text)).map_err(cannot_run)?;
                return Ok(ToolRun::Failed(String::from_utf8_lossy(&text).into_owned()));
            }
        }
    }
    Ok(ToolRun::Unfinished)
}
