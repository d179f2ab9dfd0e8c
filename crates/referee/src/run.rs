//! Runs players as processes, and judges them.

mod batch;
mod hints;
mod inheritance;
mod interactor;
mod one_set;
mod outcome;
mod process;
mod process_tree;
mod signals;
mod spin_wait;
mod stderr;
mod stopwatch;
mod supervised;
mod supervisor;
mod tool;

pub(crate) use batch::{cores, in_parallel, run_all, Observer, RunId};
#[cfg(test)]
pub(crate) use interactor::Interactor;
pub(crate) use interactor::Played;
pub(crate) use one_set::{Event, Limits};
pub(crate) use outcome::{Fault, Outcome, Results, Verdict};
pub(crate) use signals::catch_signals;
pub(crate) use supervisor::supervise;
pub(crate) use tool::{run_tool, ToolRun, TOOL_TIME_LIMIT};
