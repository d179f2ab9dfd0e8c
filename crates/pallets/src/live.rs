//! Live operation: requests arrive while the robots move, and a served pallet stays in the store.

mod arrivals;
mod capacity;
mod controller;
mod horizon;
mod oldest;
mod parking;
mod simulation;
mod statistics;

pub(crate) use arrivals::{poisson, read_log, Arrival, MOST_REQUESTS};
pub(crate) use capacity::Capacity;
pub(crate) use controller::DEFAULT_STEP_BUDGET_MS;
pub use controller::{Controller, Refusal};
pub(crate) use simulation::{simulate, with_holes, Day};
pub(crate) use statistics::Figures;
