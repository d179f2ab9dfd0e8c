//! Runs the controller through a log or through random requests, and reports the waits.

mod arrivals;
mod capacity;
mod dates;
mod day;
mod log;
mod statistics;
mod stock;

pub(crate) use arrivals::{Arrivals, RandomDemand, Skew, MOST_REQUESTS};
pub(crate) use capacity::{Capacity, LEAST_MEASURED};
pub(crate) use dates::DateOrder;
pub(crate) use day::{simulate, Day};
pub(crate) use log::{read_log, LogOptions, Role};
pub(crate) use statistics::{Figures, Hour};
pub(crate) use stock::{dealt, with_holes};
