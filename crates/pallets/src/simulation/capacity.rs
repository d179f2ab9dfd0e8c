//! The rate at which a store can serve requests, and whether it keeps up with a given one.
//!
//! A store serves the more, the more requests it can choose from, and one visit to a door may serve several. Its
//! capacity is measured at a short backlog: one that keeps every hole or every robot at work, and is at most a fifth of
//! the pallets. Below that rate it keeps up. Above it, only the run can show whether the backlog levels off.

use super::arrivals::{Arrival, RandomDemand};
use super::day::Day;
use super::statistics::interval;
use crate::control::{Controller, Events, Id, Report, Request};
use itertools::Itertools;

const PALLETS_PER_AWAITED: usize = 5;
const AWAITED_PER_WORKER: usize = 4;
const LEAST_BACKLOG: usize = 2;
const LARGEST_BACKLOG: usize = 200;
/// The backlog is renewed so many times for a warm-up, and then measured for so many requests at least.
const WARM_UP_ROUNDS: usize = 3;
const MEASURED_ROUNDS: usize = 8;
pub const LEAST_MEASURED: usize = 2000;
/// A slow store, such as one with few robots, has done enough after its rounds and so many steps.
const ENOUGH_STEPS: u64 = 20_000;

/// In requests for each step.
#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    pub rate: f64,
    /// At 95%.
    pub interval: [f64; 2],
}

impl Capacity {
    /// Each request that is served is replaced by the next of `demand`. `goes_on` hears how many each step has served, and `None` means that it has ended the run.
    pub fn of(mut controller: Controller, demand: &RandomDemand, goes_on: impl Fn(usize) -> bool) -> Option<Capacity> {
        let pallets = demand.pallets.len();
        let holes = controller.store.holes().count();
        let request = |(arrival, id): (Arrival, i64)| {
            Request::new(Id::Number(id), arrival.kind, &demand.pallets[arrival.pallet as usize])
        };
        let mut coming = demand.arrivals(1.0).zip(0..).map(request);
        let robots = Some(controller.store.robots().len()).filter(|&robots| robots > 0);
        let workers = holes.min(robots.unwrap_or(holes));
        let backlog =
            LEAST_BACKLOG + (pallets / PALLETS_PER_AWAITED).min(AWAITED_PER_WORKER * workers).min(LARGEST_BACKLOG);
        let warm_up = WARM_UP_ROUNDS * backlog;
        let mut steps = Vec::new();
        let least = |made: u64| if made < ENOUGH_STEPS { LEAST_MEASURED } else { LEAST_MEASURED / 10 };
        while steps.len() < warm_up + least(controller.store.steps()).max(MEASURED_ROUNDS * backlog) {
            let requests = coming.by_ref().take(backlog - controller.open_requests()).collect();
            let Report { served, errors, .. } = controller.step(Events { requests, ..Events::default() });
            goes_on(served.len()).then_some(())?;
            steps.extend(served.iter().map(|served| served.step));
            // They count too, so that the measurement ends whatever becomes of its requests.
            steps.extend(errors.iter().map(|_| controller.store.steps()));
        }
        let gaps = steps[warm_up..].iter().tuple_windows().map(|(one, next)| next - one).collect_vec();
        let [shortest, longest] = interval(&gaps)?;
        Some(Capacity { rate: (shortest * longest).sqrt().recip(), interval: [longest.recip(), shortest.recip()] })
    }

    /// For a day of requests at this rate. `None` where it cannot tell.
    pub fn keeps_up(self, rate: f64, day: &Day) -> Option<bool> {
        let [least, most] = self.interval;
        // Where as many come as are served, the backlog still wanders by about this much.
        let chance = (day.outcomes.len() as f64).sqrt();
        match growth(day) {
            _ if rate < least => Some(true),
            growth if growth < chance / 4.0 => Some(true),
            growth if growth > chance && rate > most => Some(false),
            _ => None,
        }
    }
}

/// By how much the mean backlog that the last third of the requests find is longer than that of the first third.
fn growth(day: &Day) -> f64 {
    let services = day.outcomes.iter().map(|outcome| outcome.arrival.step + outcome.wait().unwrap_or(0));
    let services = services.sorted_unstable().collect_vec();
    let backlog = |index: usize| {
        let served = services.partition_point(|&step| step <= day.outcomes[index].arrival.step);
        index as f64 - served as f64
    };
    let third = services.len().div_ceil(3);
    let first: f64 = (0..third).map(backlog).sum();
    let last: f64 = (services.len() - third..services.len()).map(backlog).sum();
    (last - first) / third as f64
}
