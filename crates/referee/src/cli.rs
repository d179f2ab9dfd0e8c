//! The `referee` command: from arguments to an exit status.

mod arguments;
mod files;
mod games;

use arguments::{Arguments, Command, Play};
use clap::Parser;
use grid::Failure;
use std::io;
use std::process::ExitCode;

/// The whole of the `referee` binary, and no interface: it takes over the process's signals and children.
pub fn run_command_line() -> Result<ExitCode, Failure> {
    let Arguments { command, program } = Arguments::parse();
    let succeeded = |()| ExitCode::SUCCESS;
    match command {
        None => games::play(Play::parse_from(["play".into(), "--".into()].into_iter().chain(program))),
        Some(Command::Play(options)) => games::play(options),
        Some(Command::Tournament(options)) => games::tournament(&options),
        Some(Command::Compare(options)) => games::compare(&options),
        Some(Command::Generate(options)) => files::generate(&options).map(succeeded),
        Some(Command::Replay { record, output }) => files::replay(&record, output).map(succeeded),
        Some(Command::Opponent { style }) => crate::opponents::play_as(style, io::stdin(), io::stdout()).map(succeeded),
    }
}
