//! A referee for interactive Battleship: boards, verdicts, tournaments and replays.
//!
//! The library gives what it takes to play games in process. Everything else is the `referee` command.

mod boards;
mod cli;
mod contest;
mod entries;
mod executable;
mod export;
#[cfg(test)]
mod fuzz;
mod game;
mod judge;
mod misses;
mod names;
mod opponents;
mod players;
mod process;
mod protocol;
mod record;
mod report;
mod stats;
mod toolchains;
mod verdict;

pub use boards::board::{Board, Fleet};
pub use boards::file::read_boards;
pub use boards::generate::{Generator, Placement};
#[doc(hidden)]
pub use cli::run_command_line;
pub use game::{Game, Reply};
pub use opponents::{Opponent, Style};
