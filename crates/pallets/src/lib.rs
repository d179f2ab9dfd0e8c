//! Short plans for ordered retrieval from a sliding-puzzle warehouse, with a checker and an animation.

mod animate;
mod bound;
mod budget;
mod check;
mod cli;
mod control;
mod floor;
mod instance;
mod plan;
mod planner;
mod portfolio;
mod position;
mod robots;
mod rules;
mod search;
pub mod simulation;
mod store;
mod strategy;
mod text;
mod timeline;
mod tunable;
#[cfg(feature = "tuning")]
#[doc(hidden)]
pub mod tuning;

pub use animate::animate;
pub use budget::Budget;
pub use check::{check, Rejection};
pub use cli::run_command_line;
pub use control::{Controller, Refusal};
pub use grid::{Heading, InputError};
pub use instance::{Impossible, Instance, InstanceBuilder, InvalidInstance};
pub use plan::{Departure, Move, Plan};
pub use planner::{Canceller, Planner, Solution, Summary};
pub use rules::{Command, Goal, Motion, Order};
pub use store::Kind;
