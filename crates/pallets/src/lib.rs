//! Short plans for ordered retrieval from a sliding-puzzle warehouse, with a checker and an animation.

mod animate;
mod bound;
mod budget;
mod check;
pub mod control;
mod floor;
mod instance;
mod noise;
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

pub use animate::{animate, animate_up_to_fault};
pub use budget::Budget;
pub use check::{check, replay, Fault, Rejection, Replay};
pub use control::{Controller, Refusal};
pub use grid::{Heading, InputError};
pub use instance::{Impossible, Instance, InstanceBuilder, InvalidInstance, MapOpener, Purpose};
pub use instance::{Pattern, Recipe, Sequence, Walls, MAX_HANDLING, MAX_ROBOTS, MAX_ROBOT_TIME, MAX_SIDE};
pub use plan::{Departure, Format, Move, Plan, PlanWriter};
pub use planner::{Canceller, Planner, Solution, Summary, DEFAULT_BUDGET_MS, DEFAULT_THREADS};
pub use rules::{Command, Goal, Motion, Order, Rules, Timing};
pub use store::Kind;
