//! Runs the controller through a log or through random requests, and reports the waits.
//!
//! A [`Study`] takes a store and its [`Demand`], and gives a [`Run`] for each design. `examples/study.rs` shows one.

mod arrivals;
mod capacity;
mod day;
mod gathering;
mod log;
mod recording;
mod run;
mod statistics;
mod stock;
mod study;

pub use arrivals::{Skew, MOST_REQUESTS};
pub use log::{DateOrder, Log, LogFormat, LogSummary, Role, Skipped, TimeFormat};
pub use recording::Recording;
pub use run::{Request, Run};
pub use statistics::{Figures, Hour, Waits};
pub use study::{Demand, InvalidStudy, Study};
