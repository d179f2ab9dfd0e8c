//! Starts, confines, meters and ends one program. Nothing here knows Battleship.

mod clock;
mod disk;
mod environment;
mod folder;
mod limits;
mod meter;
mod pipes;
mod program;
mod sandbox;
mod signals;
mod spin_wait;
mod supervised;
mod supervisor;
mod tool;
mod tree;
mod wrapper;

pub(crate) use clock::{cores, Clock};
pub(crate) use environment::Environment;
pub(crate) use folder::Folder;
pub(crate) use limits::{tight_limits, Excess, Limits, LARGEST_STACK_MB};
pub(crate) use pipes::{Heard, Process, LONGEST_LINE};
pub(crate) use program::{own_file, Policy, Program};
pub(crate) use sandbox::Sandbox;
pub(crate) use signals::catch_signals;
pub(crate) use supervised::Ending;
pub(crate) use supervisor::{supervise, Usage};
pub(crate) use tool::{run_tool, ToolRun};
pub(crate) use wrapper::Wrapper;
