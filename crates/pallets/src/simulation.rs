//! Runs the controller through a log or through random requests, and reports the waits.
//!
//! A [`Study`] takes a store and its [`Demand`], and gives a [`Run`] for each design, or finds the cheapest.
//! `examples/study.rs` shows one.

mod arrivals;
mod capacity;
mod day;
mod gathering;
mod limits;
mod log;
mod racing;
mod recording;
mod run;
mod sizing;
mod statistics;
mod stock;
mod study;

pub use arrivals::{Skew, MOST_REQUESTS};
pub use limits::{Limit, Limits};
pub use log::{DateOrder, Log, LogFormat, LogSummary, Role, Skipped, TimeFormat};
pub use racing::{Design, SEEDS};
pub use recording::Recording;
pub use run::{Request, Run};
pub use sizing::{Prices, Sizing};
pub use statistics::{Figures, Hour, Waits};
pub use study::{Demand, InvalidStudy, Study};
