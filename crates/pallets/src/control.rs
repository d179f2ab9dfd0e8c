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
pub(crate) use controller::Report;
pub use controller::{Controller, Refusal, DEFAULT_STEP_BUDGET_MS};
pub(crate) use demand::is_staffed;
pub use session::{Answer, Id, NewRequest, Question, Session};
pub use state::{Header, State};
