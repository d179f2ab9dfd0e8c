//! Live operation: requests arrive while the robots move.

mod arrivals;
mod articles;
mod capacity;
mod controller;
mod dates;
mod demand;
mod fleet;
mod horizon;
mod log;
mod oldest;
mod parking;
mod session;
mod simulation;
mod state;
mod statistics;
mod steering;
mod stock;

pub(crate) use arrivals::{Arrivals, RandomDemand, Skew, MOST_REQUESTS};
pub(crate) use capacity::{Capacity, LEAST_MEASURED};
pub use controller::{Controller, Refusal};
pub(crate) use controller::{Report, DEFAULT_STEP_BUDGET_MS};
pub(crate) use dates::DateOrder;
pub(crate) use log::{read_log, LogOptions, Role};
pub(crate) use session::{Answer, Id, NewRequest, Question, Session};
pub(crate) use simulation::{simulate, Day};
pub(crate) use state::{Header, State};
pub(crate) use statistics::{Figures, Hour};
pub(crate) use stock::{dealt, with_holes};
