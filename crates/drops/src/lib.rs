//! The chain reaction of HDU 5336, "XYZ and Drops", at a cost that follows neither the area nor `T`.

mod case;
mod compact;
mod print;
mod solver;
mod vast;

pub use self::case::{Case, Cases};
pub use self::print::answer_all;
pub use self::solver::{Fate, Solver};
