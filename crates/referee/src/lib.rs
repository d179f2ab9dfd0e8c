//! A referee for interactive Battleship.

mod board;
mod game;
mod generate;
mod opponents;

pub use board::{Board, Fleet};
pub use game::{Game, Reply};
pub use generate::{Generator, Placement};
pub use opponents::{Opponent, Style};
