//! Live operation: requests arrive while the robots move.
//!
//! A [`Controller`] hears of [`Events`], and answers each time with the [`Report`] of one step.

mod agenda;
mod articles;
mod controller;
mod corrections;
mod demand;
mod events;
mod failures;
mod fleet;
mod horizon;
mod intake;
mod oldest;
mod parking;
mod state;
mod steering;

pub(crate) use articles::Articles;
pub use controller::{Controller, DEFAULT_STEP_BUDGET_MS};
pub(crate) use demand::within_reach;
pub use events::{Events, Failed, Id, Refusal, Report, Request, Served, WEIGHTS};
pub use state::{State, STATE_FORMAT, STATE_VERSION};
