//! What came of one store and one day of requests.

use super::arrivals::Arrivals;
use super::day::Outcome;
use super::recording::Recording;
use super::statistics::Figures;
use crate::store::Kind;
use chrono::{DateTime, NaiveDateTime};
use serde::Serialize;
use std::sync::Arc;

/// One line of a study's table.
#[derive(Serialize)]
pub struct Run {
    /// The random requests for each step. `None` for a log.
    pub rate: Option<f64>,
    /// The empty cells at the start.
    pub empty: usize,
    /// `None` under a motion, which has a robot for every pallet that moves.
    pub robots: Option<usize>,
    /// The requests that the store serves in a step, at a short backlog. `None` for a log.
    pub capacity: Option<f64>,
    /// The pallets that can't reach a door.
    pub out_of_reach: usize,
    /// The waits.
    #[serde(flatten)]
    pub figures: Figures,
    /// There is one after [`super::Study::record`].
    #[serde(skip)]
    pub recording: Option<Recording>,
    #[serde(skip)]
    pub(super) outcomes: Option<(Arc<Arrivals>, Vec<Outcome>)>,
}

/// A request of a run, and what became of it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Request<'a> {
    /// The label of its pallet, or else that pallet's first cell.
    pub pallet: &'a str,
    /// What it asks for.
    pub kind: Kind,
    /// Its order in a log.
    pub order: Option<&'a str>,
    /// How many times its wait counts.
    pub weight: f64,
    /// The steps that had been made before it came.
    pub arrival: u64,
    /// What the clock showed then. A log without dates begins on 1 January 1970.
    pub time: Option<NaiveDateTime>,
    /// The steps until it was served. `None` if it never could be.
    pub wait: Option<u64>,
    /// The cell on which it was served, counted from 1.
    pub door: Option<usize>,
}

impl Run {
    /// In the order of arrival. There are none after [`super::Study::figures_only`].
    pub fn requests(&self) -> impl Iterator<Item = Request<'_>> {
        self.outcomes.iter().flat_map(|(arrivals, outcomes)| outcomes.iter().map(|own| Request::of(own, arrivals)))
    }
}

impl<'a> Request<'a> {
    fn of(outcome: &Outcome, arrivals: &'a Arrivals) -> Request<'a> {
        let arrival = outcome.arrival;
        Request {
            pallet: &arrivals.pallets[arrival.pallet as usize],
            kind: arrival.kind,
            order: arrival.order.map(|order| arrivals.orders[order as usize].as_str()),
            weight: outcome.weight(),
            arrival: arrival.step,
            time: arrival.time.and_then(DateTime::from_timestamp_secs).map(|time| time.naive_utc()),
            wait: outcome.wait(),
            door: outcome.service.map(|(_, door)| door),
        }
    }
}
