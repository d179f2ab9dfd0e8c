//! The figures of a simulated day.

use super::day::{Day, Outcome};
use crate::store::Kind;
use chrono::NaiveDate;
use itertools::Itertools;
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;
use std::collections::BTreeMap;

/// One in so many requests, the first ones, is the warm-up.
const REQUESTS_PER_WARM_UP: usize = 10;
/// Few and long batches are nearly independent, even in a busy store.
const BATCHES: usize = 6;
const SHORTEST_BATCH: usize = 8;
/// A run is steady only if it lasts for so many mean waits.
const WAITS_PER_RUN: f64 = 10.0;

/// The requests that came in one hour of one day.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Hour {
    /// `None` if the log has no dates.
    pub date: Option<NaiveDate>,
    /// The log's first day is 1.
    pub day: i64,
    /// From 0 to 23.
    pub hour: i64,
    /// Those that were served.
    pub requests: usize,
    /// In steps.
    pub mean_wait: f64,
}

/// The waits of one kind of request, in steps.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Waits {
    /// Those that were served after the warm-up.
    pub requests: usize,
    /// Each counts by its weight.
    pub mean_wait: f64,
    /// Of those.
    pub longest_wait: u64,
}

/// Waits are in steps, and are those of the requests that were served. In their mean, each counts by its weight.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// All that came.
    pub requests: usize,
    /// Those for which there was no pallet, no way out or no room.
    pub unserved: usize,
    /// The first requests, which the mean, its interval and the percentile leave out.
    pub warm_up: usize,
    /// After the warm-up. `None` if no such request was served.
    pub mean_wait: Option<f64>,
    /// At 95%. There is one only where the store keeps up, and so has a steady mean.
    pub interval: Option<[f64; 2]>,
    /// The wait that 95 of 100 requests do not pass.
    pub percentile_95: u64,
    /// Of any request.
    pub longest_wait: u64,
    /// With the moves of idle holes.
    pub moves_per_request: f64,
    /// From the first request to the last service.
    pub served_per_step: f64,
    /// The share of the time, from the first request to the last service, in which a robot works.
    pub robot_utilisation: Option<f64>,
    /// `None` for a log, which has no steady state, and where the run cannot tell.
    pub keeps_up: Option<bool>,
    /// Those that were served whole.
    pub orders: usize,
    /// From an order's first request until its last is served.
    pub mean_order_wait: Option<f64>,
    /// The longest such wait.
    pub longest_order_wait: Option<u64>,
    /// Those of which any request was served.
    pub kinds: BTreeMap<Kind, Waits>,
    /// At any time of the day. A pallet counts as gone once it is shipped.
    pub fewest_empty: usize,
    /// Those of a log with times, in their order.
    pub hours: Vec<Hour>,
    /// The one with the longest mean wait.
    pub worst_hour: Option<Hour>,
}

impl Figures {
    /// The day has a request. One that really starts with an idle store has no warm-up. One that is too
    /// short for an interval is not said to keep up.
    pub(super) fn of(day: &Day, has_warm_up: bool, keeps_up: Option<bool>) -> Figures {
        let requests = day.outcomes.len();
        let warm_up = if has_warm_up { requests / REQUESTS_PER_WARM_UP } else { 0 };
        let waits = day.outcomes[warm_up..].iter().filter_map(Outcome::wait).collect_vec();
        let served = day.outcomes.iter().filter_map(|outcome| outcome.service).map(|(step, _)| step).collect_vec();
        let first = day.outcomes[0].arrival.step;
        let span = day.outcomes[requests - 1].arrival.step - first;
        let interval =
            interval(&waits).filter(|_| keeps_up == Some(true) && span as f64 > WAITS_PER_RUN * mean(&waits));
        let length = served.iter().max().map_or(1, |end| end - first).max(1) as f64;
        let order_waits = order_waits(day);
        let hours = hours(day);
        Figures {
            requests,
            unserved: requests - served.len(),
            warm_up,
            mean_wait: weighted_mean(&day.outcomes[warm_up..]),
            interval,
            percentile_95: waits
                .iter()
                .copied()
                .sorted_unstable()
                .nth((95 * waits.len()).div_ceil(100).max(1) - 1)
                .unwrap_or(0),
            longest_wait: day.outcomes.iter().filter_map(Outcome::wait).max().unwrap_or(0),
            moves_per_request: day.moves as f64 / requests as f64,
            served_per_step: served.len() as f64 / length,
            robot_utilisation: (day.robots > 0)
                .then(|| (day.working_steps as f64 / day.robots as f64 / length).min(1.0)),
            keeps_up: keeps_up.filter(|&keeps_up| !keeps_up || interval.is_some()),
            orders: order_waits.len(),
            mean_order_wait: (!order_waits.is_empty()).then(|| mean(&order_waits)),
            longest_order_wait: order_waits.last().copied(),
            kinds: kinds(&day.outcomes[warm_up..]),
            fewest_empty: day.fewest_holes,
            worst_hour: hours.iter().copied().max_by(|one, other| one.mean_wait.total_cmp(&other.mean_wait)),
            hours,
        }
    }
}

fn kinds(outcomes: &[Outcome]) -> BTreeMap<Kind, Waits> {
    let waits = |kind: Kind| {
        let served = || outcomes.iter().filter(move |own| own.arrival.kind == kind && own.service.is_some());
        let longest_wait = served().filter_map(Outcome::wait).max()?;
        Some((kind, Waits { requests: served().count(), mean_wait: weighted_mean(served())?, longest_wait }))
    };
    [Kind::Pick, Kind::Ship, Kind::Store].into_iter().filter_map(waits).collect()
}

/// Of the orders that were served whole, in rising order.
fn order_waits(day: &Day) -> Vec<u64> {
    let orders = day.outcomes.iter().filter_map(|outcome| Some((outcome.arrival.order?, outcome))).into_group_map();
    let wait = |outcomes: Vec<&Outcome>| {
        let last = outcomes.iter().try_fold(0, |last, outcome| Some(outcome.service?.0.max(last)))?;
        Some(last - outcomes[0].arrival.step)
    };
    orders.into_values().filter_map(wait).sorted_unstable().collect()
}

fn hours(day: &Day) -> Vec<Hour> {
    let hour_of = |outcome: &Outcome| Some(outcome.arrival.time?.div_euclid(3600));
    let first_day = day.outcomes.iter().filter_map(hour_of).min().unwrap_or(0).div_euclid(24);
    let timed = day.outcomes.iter().filter_map(|outcome| outcome.service.and(hour_of(outcome)).zip(Some(outcome)));
    let hour = |(hours, served): (i64, Vec<&Outcome>)| Hour {
        date: NaiveDate::from_epoch_days(hours.div_euclid(24) as i32).filter(|_| day.has_dates),
        day: 1 + hours.div_euclid(24) - first_day,
        hour: hours.rem_euclid(24),
        requests: served.len(),
        mean_wait: weighted_mean(served).unwrap_or(0.0),
    };
    timed.into_group_map().into_iter().sorted_by_key(|own| own.0).map(hour).collect()
}

/// Of those that were served, if any were.
fn weighted_mean<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Option<f64> {
    let weighted = |own: &Outcome| Some((own.weight() * own.wait()? as f64, own.weight()));
    let sums = outcomes.into_iter().filter_map(weighted).reduce(|sum, own| (sum.0 + own.0, sum.1 + own.1));
    sums.map(|(waits, weights)| waits / weights)
}

fn mean(waits: &[u64]) -> f64 {
    waits.iter().map(|&wait| wait as f64).mean()
}

/// By batch means: one wait is much like the next, but the means of long batches are not. Those means lean to the
/// right, since a jam is rare and long, so the interval is made for their logarithm.
pub fn interval(waits: &[u64]) -> Option<[f64; 2]> {
    let bound = |batch: usize| batch * waits.len() / BATCHES;
    let means = (0..BATCHES).map(|batch| mean(&waits[bound(batch)..bound(batch + 1)]));
    let student = StudentsT::new(0.0, 1.0, (BATCHES - 1) as f64).ok()?;
    let margin = student.inverse_cdf(0.975) * means.std_dev() / (BATCHES as f64).sqrt();
    let factor = (margin / mean(waits).max(f64::MIN_POSITIVE)).exp();
    (waits.len() >= BATCHES * SHORTEST_BATCH).then(|| [mean(waits) / factor, mean(waits) * factor])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulation::arrivals::{Arrival, RandomDemand};
    use crate::Instance;

    /// One server that takes a step for each request, in the order of arrival.
    fn queue(rate: f64, requests: usize, seed: u64) -> Figures {
        let store = Instance::builder(2, 2).build().unwrap();
        let mut free_at = 0;
        let serve = |arrival: Arrival| {
            free_at = arrival.step.max(free_at) + 1;
            Outcome { arrival, service: Some((free_at, 1)) }
        };
        let outcomes = RandomDemand::new(&store, None, seed).arrivals(rate).take(requests).map(serve).collect();
        Figures::of(&Day { outcomes, ..Day::default() }, true, Some(true))
    }

    #[test]
    fn the_interval_covers_the_known_mean_of_a_queue_19_times_in_20() {
        // A busy queue forgets slowly, and needs a longer day.
        for (rate, requests) in [(0.3, 2000), (0.8, 20_000)] {
            // The mean time in a slotted M/D/1 queue.
            let truth = 1.0 + rate / (2.0 * (1.0 - rate));
            let intervals = (0..400).map(|seed| queue(rate, requests, seed).interval.unwrap());
            let covered = intervals.filter(|[low, high]| (low..=high).contains(&&truth)).count();

            assert!((368..=392).contains(&covered), "{rate}: {covered} of 400");
        }
    }

    #[test]
    fn a_run_that_is_too_short_cannot_tell() {
        let figures = [40, 400].map(|requests| queue(0.5, requests, 1));
        assert_eq!(figures.map(|own| (own.keeps_up, own.interval.is_some())), [(None, false), (Some(true), true)]);
    }

    #[test]
    fn the_warm_up_counts_for_the_longest_wait_alone() {
        let outcome = |wait: u64| Outcome { arrival: Arrival::default(), service: Some((wait, 1)) };
        let day =
            Day { outcomes: [500; 11].into_iter().chain(1..=100).map(outcome).collect(), moves: 222, ..Day::default() };
        let Figures { warm_up, mean_wait, percentile_95, longest_wait, moves_per_request, .. } =
            Figures::of(&day, true, Some(true));
        assert_eq!((warm_up, percentile_95, longest_wait, moves_per_request), (11, 95, 500, 2.0));
        assert!((mean_wait.unwrap() - 50.5).abs() < 1e-9);
        assert!(Figures::of(&Day { outcomes: vec![outcome(3)], ..Day::default() }, true, Some(true))
            .interval
            .is_none());
    }
}
