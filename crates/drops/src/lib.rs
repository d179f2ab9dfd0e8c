//! The chain reaction of HDU 5336, "XYZ and Drops", at a cost that follows neither the area nor `T`.
//!
//! At the judge's size, reading and printing are much of the work. So a line of three small numbers is converted in one
//! 64-bit word, and answers come from a table.

mod case;
mod engine;
mod output;
mod parse;

pub use self::case::{Case, Fate};
pub use self::engine::Solver;
pub use self::output::answer_all;
pub use self::parse::Cases;
