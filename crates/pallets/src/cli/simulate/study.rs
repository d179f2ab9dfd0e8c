//! The runs of a study: one for each rate and each variation of the store.

use super::recording::Recording;
use crate::cli::arguments::Simulate;
use crate::cli::interrupt::cancel_on_interrupt;
use crate::simulation::{simulate, with_holes, Arrivals, Capacity, Day, Figures, RandomDemand, LEAST_MEASURED};
use crate::{Canceller, Controller, Instance};
use grid::Failure;
use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::iter::{ParallelBridge, ParallelIterator};
use serde::Serialize;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

/// One line of the table.
#[derive(Serialize)]
pub struct Run {
    /// `None` for a log.
    pub rate: Option<f64>,
    pub empty: usize,
    /// `None` under a motion, which has a robot for every pallet that moves.
    pub robots: Option<usize>,
    /// The requests that the store can serve in a step. `None` for a log.
    pub capacity: Option<f64>,
    /// The pallets that can't reach a door.
    pub out_of_reach: usize,
    #[serde(flatten)]
    pub figures: Figures,
    /// They are kept only for the files that need them.
    #[serde(skip)]
    pub requests: Option<(Arc<Arrivals>, Day)>,
    #[serde(skip)]
    pub recording: Option<Recording>,
}

struct Variation {
    store: Instance,
    demand: RandomDemand,
    capacity: OnceLock<Option<Capacity>>,
}

pub struct Study<'a> {
    options: &'a Simulate,
    variations: Vec<Variation>,
    log: Option<Arc<Arrivals>>,
}

impl<'a> Study<'a> {
    pub fn new(options: &'a Simulate, store: &Instance, log: Option<Arrivals>) -> Result<Study<'a>, Failure> {
        let variation = |(robots, holes): (Option<usize>, usize)| {
            let no_room = || {
                Failure::Usage(format!(
                    "the store has no room for {holes} empty cells beside the pallets that are requested"
                ))
            };
            let store = with_holes(store, holes, log.as_ref().unwrap_or(&Arrivals::default()), options.seed)
                .ok_or_else(no_room)?;
            let store = match robots {
                Some(count) => store
                    .with_robots(count, &mut ChaCha8Rng::seed_from_u64(options.seed))
                    .map_err(|invalid| Failure::Usage(invalid.to_string()))?,
                None => store,
            };
            Controller::new(&store).map_err(|refusal| Failure::in_file(&options.store, refusal))?;
            let demand = RandomDemand::new(&store, options.skew, options.seed);
            if demand.pallets.is_empty() && log.is_none() {
                return Err(Failure::in_file(&options.store, "the store has no pallet that can reach a door"));
            }
            Ok(Variation { store, demand, capacity: OnceLock::new() })
        };
        let holes = options.empty.iter().copied().sorted().dedup().pad_using(1, |_| store.empty.len());
        let robots = options.robots.iter().copied().sorted().dedup().map(Some).pad_using(1, |_| None);
        let variations = robots.cartesian_product(holes).map(variation).try_collect()?;
        Ok(Study { options, variations, log: log.map(Arc::new) })
    }

    /// Those that were finished, and how many there were to be.
    pub fn run_all(&self) -> (Vec<Run>, usize) {
        let rates =
            self.options.rate.iter().copied().sorted_by(f64::total_cmp).dedup().map(Some).pad_using(1, |_| None);
        let jobs = rates.cartesian_product(&self.variations).collect_vec();
        let requests = self.log.as_ref().map_or(self.options.requests, |log| log.list.len());
        let style = ProgressStyle::with_template("simulating {wide_bar} {percent}%, {eta} left")
            .expect("the template is valid");
        let for_capacities = if self.log.is_none() { self.variations.len() * LEAST_MEASURED } else { 0 };
        let bar = ProgressBar::new((jobs.len() * requests + for_capacities) as u64).with_style(style);
        bar.tick();
        let canceller = cancel_on_interrupt();
        let run = |(index, &(rate, variation)): (usize, _)| {
            Some((index, self.run(variation, rate, jobs.len(), &bar, &canceller)?))
        };
        let finished: Vec<(usize, Run)> = jobs.iter().enumerate().par_bridge().filter_map(run).collect();
        bar.finish_and_clear();
        (finished.into_iter().sorted_by_key(|(index, _)| *index).map(|(_, run)| run).collect(), jobs.len())
    }

    /// `None` if it is interrupted.
    fn run(
        &self,
        variation: &Variation,
        rate: Option<f64>,
        runs: usize,
        bar: &ProgressBar,
        canceller: &Canceller,
    ) -> Option<Run> {
        let Variation { store, demand, capacity } = variation;
        let controller = || Some(Controller::new(store).ok()?.budget(self.options.budget(store)));
        let arrivals = rate.map(|rate| Arc::new(demand.day(rate, self.options.requests))).or(self.log.clone())?;
        let mut recording = self.options.output.as_ref().map(|_| Recording::new(store, runs));
        let goes_on = |done: usize| {
            bar.inc(done as u64);
            !canceller.is_cancelled()
        };
        let day = simulate(controller()?, &arrivals, |controller, report, indexes| {
            recording.iter_mut().for_each(|recording| recording.add(controller, report, indexes));
            match goes_on(report.served.len() + report.refused.len()) {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        })?;
        let measure = || Capacity::of(controller()?, demand, goes_on);
        let capacity = rate.map_or(Some(None), |_| capacity.get_or_init(measure).map(Some))?;
        recording.iter_mut().for_each(|recording| recording.finish(&arrivals, &day));
        Some(Run {
            rate,
            empty: store.empty.len(),
            robots: store.rules.has_robots.then_some(store.robots.len()),
            capacity: capacity.map(|capacity| capacity.rate),
            out_of_reach: demand.pallets_out_of_reach,
            figures: Figures::of(
                &day,
                rate.is_some(),
                capacity.zip(rate).and_then(|(capacity, rate)| capacity.keeps_up(rate)),
            ),
            requests: self.options.save_waits.as_ref().map(|_| (arrivals, day)),
            recording,
        })
    }
}
