//! The rate at which a store can serve requests, and so whether it keeps up with a given one.
//!
//! A store serves the more, the more requests it can choose from. With most of its pallets awaited it would keep up
//! with any rate, since one visit serves several. So its capacity is measured at a fixed backlog: one that keeps every
//! hole or every robot at work, and is at most a fifth of the pallets.

use super::arrivals::RandomDemand;
use super::statistics::interval;
use crate::control::Controller;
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
        let mut arrivals = demand.arrivals(1.0);
        let robots = Some(controller.store.robots().len()).filter(|&robots| robots > 0);
        let workers = holes.min(robots.unwrap_or(holes));
        let backlog =
            LEAST_BACKLOG + (pallets / PALLETS_PER_AWAITED).min(AWAITED_PER_WORKER * workers).min(LARGEST_BACKLOG);
        let warm_up = WARM_UP_ROUNDS * backlog;
        let mut steps = Vec::new();
        let least = |made: u64| if made < ENOUGH_STEPS { LEAST_MEASURED } else { LEAST_MEASURED / 10 };
        while steps.len() < warm_up + least(controller.store.steps()).max(MEASURED_ROUNDS * backlog) {
            for arrival in arrivals.by_ref().take(backlog - controller.open_requests()) {
                controller.request(&demand.pallets[arrival.pallet as usize], arrival.kind).ok()?;
            }
            let served = controller.report_step(|_| ()).served;
            goes_on(served.len()).then_some(())?;
            steps.extend(served.iter().map(|served| served.step));
        }
        let gaps = steps[warm_up..].iter().tuple_windows().map(|(one, next)| next - one).collect_vec();
        let [shortest, longest] = interval(&gaps)?;
        Some(Capacity { rate: (shortest * longest).sqrt().recip(), interval: [longest.recip(), shortest.recip()] })
    }

    /// `None` where the rate is too near to tell.
    pub fn keeps_up(self, rate: f64) -> Option<bool> {
        let [least, most] = self.interval;
        (!(least..=most).contains(&rate)).then_some(rate < least)
    }
}
