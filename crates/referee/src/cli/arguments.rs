//! The command line's grammar.

use crate::boards::board::{Fleet, MAX_BOARDS, MAX_SIDE};
use crate::{Placement, Style};
use clap::{value_parser, Args, Parser, Subcommand};
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

/// Judges Battleship players: verdicts, turns, rankings and replays
#[derive(Parser)]
#[command(name = "referee", version, args_conflicts_with_subcommands = true, arg_required_else_help = true)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// A player, to run on the built-in sets
    pub program: Option<OsString>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Writes a board file
    Generate(Generate),
    /// Runs one player, and prints its turns for each set
    Play(Play),
    /// Ranks players as the contest does
    Tournament(Tournament),
    /// Tells whether the first of two players takes fewer turns
    Compare(Players),
    /// Turns a record into a page
    Replay {
        /// A file from `play --record`
        record: PathBuf,
        /// The page to write [default: the record's name, ending in .html]
        #[arg(long, value_name = "PAGE.html")]
        output: Option<PathBuf>,
    },
    /// Plays as a built-in opponent, on standard input and output
    Opponent { style: Style },
}

#[derive(Args)]
pub(super) struct Generate {
    #[arg(long, value_parser = value_parser!(u64).range(1..=MAX_SIDE))]
    pub rows: u64,
    #[arg(long, value_parser = value_parser!(u64).range(1..=MAX_SIDE))]
    pub cols: u64,
    /// The numbers of ships of size 1 to 5
    #[arg(long, value_name = "C1,C2,C3,C4,C5", value_parser = fleet)]
    pub fleet: Fleet,
    #[arg(long, value_parser = value_parser!(u64).range(0..=MAX_BOARDS))]
    pub boards: u64,
    /// The same seed gives the same file
    #[arg(long)]
    pub seed: u64,
    #[arg(long, value_enum, default_value = "sequential")]
    pub placement: Placement,
}

/// What is played, and for how long.
#[derive(Args)]
pub(super) struct Match {
    /// Test sets; without any, the built-in ones
    #[arg(value_name = "BOARD_FILE")]
    pub files: Vec<PathBuf>,
    /// Wall clock for a set
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub time_limit: Duration,
    /// Draws other boards for the built-in sets
    #[arg(long, default_value_t = 0, conflicts_with = "files")]
    pub seed: u64,
    /// Plays the built-in sets this many times, with new boards
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u64).range(1..=1000), conflicts_with = "files")]
    pub rounds: u64,
    /// Writes JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Parser)]
pub(super) struct Play {
    #[command(flatten)]
    pub settings: Match,
    /// Writes each game to this file as it ends, for `replay`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// The player and its arguments, or builtin:dumb, builtin:hunt or builtin:density
    #[arg(last = true, required = true)]
    pub command: Vec<OsString>,
}

#[derive(Args)]
pub(super) struct Players {
    #[command(flatten)]
    pub settings: Match,
    /// Players to run at once [default: one for each core]
    #[arg(long)]
    pub jobs: Option<NonZeroUsize>,
    /// Each is a file, a quoted command, or builtin:dumb, builtin:hunt or builtin:density; NAME= may go in front
    #[arg(last = true, required = true, value_name = "PLAYER")]
    pub entries: Vec<String>,
}

#[derive(Args)]
pub(super) struct Tournament {
    #[command(flatten)]
    pub players: Players,
    /// Writes CSV
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
}

fn fleet(text: &str) -> Result<Fleet, String> {
    let count = |word: &str| word.trim().parse().ok().filter(|&count| count as u64 <= MAX_SIDE * MAX_SIDE);
    let counts: Option<Vec<usize>> = text.split(',').map(count).collect();
    let fleet = counts.and_then(|counts| counts.try_into().ok());
    fleet.ok_or_else(|| format!("a fleet is five counts from 0 to {}, such as 0,1,2,1,1", MAX_SIDE * MAX_SIDE))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("a time limit is a positive number of seconds")
}
