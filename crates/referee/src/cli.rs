//! The `referee` command: from arguments to an exit status.

mod arguments;
mod boards;
mod feedback;
mod files;
mod games;
mod observer;
mod output;
mod resume;
mod run;
mod samples;
mod saving;
mod tournament;

use arguments::{Arguments, Command};
use grid::Failure;
use std::io;
use std::process::ExitCode;

/// The whole of the `referee` binary, and no interface: it takes over the process's signals and children.
pub fn run_command_line() -> Result<ExitCode, Failure> {
    let succeeded = |()| ExitCode::SUCCESS;
    match Arguments::from_command_line().command {
        Command::Play(options) => games::play(&options),
        Command::Tournament(options) => tournament::tournament(&options),
        Command::Compare(options) => games::compare(&options),
        Command::Generate(options) => files::generate(&options).map(succeeded),
        Command::Sets { name, seed } => files::sets(name.as_deref(), seed).map(succeeded),
        Command::Export(options) => files::export(&options).map(succeeded),
        Command::Replay { record, output } => files::replay(&record, output).map(succeeded),
        Command::Opponent { style } => crate::opponents::play_as(style, io::stdin(), io::stdout()).map(succeeded),
        Command::Supervise { orders, words } => crate::process::supervise(&orders, &words)
            .map(succeeded)
            .map_err(|error| Failure::cannot("supervise a player", error)),
    }
}
