//! Live operation: requests arrive while the robots move.

mod articles;
mod controller;
mod demand;
mod fleet;
mod horizon;
mod oldest;
mod parking;
mod session;
mod state;
mod steering;

pub(crate) use articles::Articles;
pub use controller::{Controller, Refusal};
pub(crate) use controller::{Report, DEFAULT_STEP_BUDGET_MS};
pub(crate) use session::{Answer, Id, NewRequest, Question, Session};
pub(crate) use state::{Header, State};
