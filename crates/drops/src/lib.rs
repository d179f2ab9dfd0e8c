//! The chain reaction of HDU 5336, "XYZ and Drops", at a cost that follows neither the area nor `T`.

mod case;
mod engine;
mod output;
mod parse;

pub use self::case::{Case, Fate};
pub use self::engine::Solver;
pub use self::output::answer_all;
pub use self::parse::Cases;
