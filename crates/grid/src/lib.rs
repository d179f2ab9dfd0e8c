//! What the grid problems share: geometry, reading input, and how a command ends.
//!
//! `scripts/bundle` leaves out what is marked `cfg(not(judge))`, since a judge limits the size of a file.

mod command;
#[cfg(not(judge))]
mod decode;
mod error;
mod geometry;
#[cfg(not(judge))]
#[doc(hidden)]
pub mod page;
#[cfg(not(judge))]
mod save;
#[cfg(not(judge))]
#[doc(hidden)]
pub mod spreadsheet;
mod tokens;

pub use self::command::{answer_help_or_version, exit_on_failure, open_input};
#[cfg(not(judge))]
pub use self::decode::Utf8Reader;
pub use self::error::{quoted, Failure, InputError};
pub use self::geometry::{Cell, Heading, Shape};
#[cfg(not(judge))]
pub use self::save::{guard_inputs, guard_programs, save, start_of, untaken_name, with_suffix, Draft};
pub use self::tokens::Tokens;
