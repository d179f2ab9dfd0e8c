//! A referee for interactive Battleship: boards, verdicts, tournaments and replays.
//!
//! The library gives what it takes to play games in process. Everything else is the `referee` command.

mod board;
mod board_set;
mod builtin_sets;
mod command;
mod comparison;
#[cfg(test)]
mod fuzz;
mod game;
mod generate;
mod opponents;
mod ranking;
mod record;
mod replay;
mod report;
mod run;

pub use board::{Board, Fleet};
pub use board_set::read_boards;
#[doc(hidden)]
pub use command::run_command_line;
pub use game::{Game, Reply};
pub use generate::{Generator, Placement};
pub use opponents::{Opponent, Style};
