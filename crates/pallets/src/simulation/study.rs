//! The runs of a study: one for each rate and each variation of the store.

use super::arrivals::{Arrivals, RandomDemand, Skew, MOST_REQUESTS};
use super::capacity::{Capacity, LEAST_MEASURED};
use super::day::simulate;
use super::log::Log;
use super::recording::Recording;
use super::run::Run;
use super::statistics::Figures;
use super::stock::{dealt, with_holes};
use crate::control::{Controller, DEFAULT_STEP_BUDGET_MS};
use crate::{Budget, Canceller, InputError, Instance};
use itertools::Itertools;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::iter::{ParallelBridge, ParallelIterator};
use std::fmt;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

const MOST_RUNS: usize = 10_000;

/// The requests that a store is to serve.
pub enum Demand {
    /// A real day, whose articles the store holds or takes in.
    Log(Log),
    /// A real day, whose articles are dealt out over the store's pallets.
    DealtLog(Log),
    /// Picks that arrive as a Poisson process.
    Random {
        /// Requests for each step. Each gives a run.
        rates: Vec<f64>,
        /// Those of one run.
        requests: usize,
        /// Without one, all articles are equally wanted.
        skew: Option<Skew>,
    },
}

/// Why a study can't be run, by what is at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InvalidStudy {
    /// No controller can run the store.
    Store(String),
    /// The requests do not suit the store.
    Demand(String),
    /// The store has no room for so many robots or empty cells.
    Design(String),
}

impl fmt::Display for InvalidStudy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (InvalidStudy::Store(cause) | InvalidStudy::Demand(cause) | InvalidStudy::Design(cause)) = self;
        f.write_str(cause)
    }
}

impl std::error::Error for InvalidStudy {}

/// Simulates a store with several numbers of robots and of empty cells, on all cores.
///
/// ```
/// use pallets::simulation::{Demand, Log, LogFormat, Study};
/// use pallets::{Instance, Motion};
///
/// let hall = Instance::builder(1, 3).empty([2, 3]).labels([(1, "tea")]).motion(Motion::Block).build()?;
/// let log = Log::read("step,pallet\n0,tea".as_bytes(), &LogFormat::default())?;
/// let runs = Study::new(hall, Demand::Log(log))?.run()?;
/// assert_eq!(runs[0].requests().next().unwrap().wait, Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Study {
    store: Instance,
    demand: Demand,
    empty: Vec<usize>,
    robots: Vec<usize>,
    pub(super) seed: u64,
    budget: Option<Budget>,
    keeps_requests: bool,
    pub(super) records: bool,
    pub(super) canceller: Canceller,
    pub(super) progress: Box<dyn Fn(f64) + Send + Sync>,
}

/// The store with one number of robots and one of empty cells.
pub(super) struct Variation {
    pub store: Instance,
    pub random: RandomDemand,
    capacity: OnceLock<Option<Capacity>>,
}

impl Study {
    /// It has the store's own robots and empty cells, and the seed 0.
    pub fn new(store: Instance, mut demand: Demand) -> Result<Study, InvalidStudy> {
        let unsuited = |error: InputError| InvalidStudy::Demand(error.to_string());
        match &mut demand {
            Demand::Log(log) => log.match_articles(&store).and(log.check_doors(&store)).map_err(unsuited)?,
            Demand::DealtLog(log) => log.check_doors(&store).map_err(unsuited)?,
            Demand::Random { rates, requests, skew } => {
                let has_rates = !rates.is_empty() && rates.iter().all(|rate| (1e-6..=1e3).contains(rate));
                if !has_rates || !(1..=MOST_REQUESTS).contains(requests) || !skew.is_none_or(Skew::is_valid) {
                    return Err(InvalidStudy::Demand(format!(
                        "rates are from 0.000001 to 1000, requests from 1 to {MOST_REQUESTS}, and shares between 0 and 1"
                    )));
                }
                rates.sort_by(f64::total_cmp);
                rates.dedup();
            }
        }
        Ok(Study {
            store,
            demand,
            empty: Vec::new(),
            robots: Vec::new(),
            seed: 0,
            budget: None,
            keeps_requests: true,
            records: false,
            canceller: Canceller::default(),
            progress: Box::new(|_| ()),
        })
    }

    /// The numbers of empty cells to try. The store's own are used as far as they go.
    pub fn empty(self, counts: impl IntoIterator<Item = usize>) -> Study {
        Study { empty: counts.into_iter().sorted().dedup().collect(), ..self }
    }

    /// The numbers of robots to try, in place of any motion. The store's own are used as far as they go.
    pub fn robots(self, counts: impl IntoIterator<Item = usize>) -> Study {
        Study { robots: counts.into_iter().sorted().dedup().collect(), ..self }
    }

    /// Draws the random requests, the dealing, and the empty cells and robots that are added.
    pub fn seed(self, seed: u64) -> Study {
        Study { seed, ..self }
    }

    /// What the controller may spend on each step. The default is as much work as gives the waits of live operation.
    pub fn budget(self, budget: Option<Budget>) -> Study {
        Study { budget, ..self }
    }

    /// Whether the runs forget their requests, which saves memory.
    pub fn figures_only(self, is_so: bool) -> Study {
        Study { keeps_requests: !is_so, ..self }
    }

    /// Whether each run keeps its steps for an animation.
    pub fn record(self, records: bool) -> Study {
        Study { records, ..self }
    }

    /// Lets a clone of this canceller end the study.
    pub fn canceller(self, canceller: Canceller) -> Study {
        Study { canceller, ..self }
    }

    /// It is told, often and from any thread, what share of the study is done.
    pub fn on_progress(self, progress: impl Fn(f64) + Send + Sync + 'static) -> Study {
        Study { progress: Box::new(progress), ..self }
    }

    /// How many runs there are to be.
    pub fn runs(&self) -> usize {
        self.rates().len() * self.robots.len().max(1) * self.empty.len().max(1)
    }

    /// By rate, then by robots, then by empty cells. A study that is cancelled gives those that it has finished.
    pub fn run(&self) -> Result<Vec<Run>, InvalidStudy> {
        let variation = |(robots, holes)| self.variation(robots, holes, self.seed);
        let variations: Vec<Variation> = self.designs()?.into_iter().map(variation).try_collect()?;
        let requests = match &self.demand {
            Demand::Log(log) | Demand::DealtLog(log) => self.runs() * log.arrivals.list.len(),
            Demand::Random { requests, .. } => self.runs() * requests + variations.len() * LEAST_MEASURED,
        };
        let done = AtomicUsize::new(0);
        let goes_on = |more: usize| {
            let sum = done.fetch_add(more, Ordering::Relaxed) + more;
            (self.progress)(sum.min(requests) as f64 / requests as f64);
            !self.canceller.is_cancelled()
        };
        let jobs = self.rates().into_iter().cartesian_product(&variations).enumerate();
        let run = |(index, (rate, variation))| Some((index, self.run_one(variation, rate, self.runs(), &goes_on)?));
        let finished: Vec<(usize, Run)> = jobs.par_bridge().filter_map(run).collect();
        Ok(finished.into_iter().sorted_by_key(|(index, _)| *index).map(|(_, run)| run).collect())
    }

    /// Each number of robots with each of empty cells, in rising order.
    pub(super) fn designs(&self) -> Result<Vec<(Option<usize>, usize)>, InvalidStudy> {
        if self.runs() > MOST_RUNS {
            return Err(InvalidStudy::Design(format!(
                "the lists make more than the limit of {MOST_RUNS} combinations"
            )));
        }
        let own_robots = self.store.rules.has_robots().then_some(self.store.robots.len());
        let holes = self.empty.iter().copied().pad_using(1, |_| self.store.empty.len());
        Ok(self.robots.iter().copied().map(Some).pad_using(1, |_| own_robots).cartesian_product(holes).collect())
    }

    /// A log has one run, and no rate.
    pub(super) fn rates(&self) -> Vec<Option<f64>> {
        match &self.demand {
            Demand::Random { rates, .. } => rates.iter().copied().map(Some).collect(),
            _ => vec![None],
        }
    }

    pub(super) fn variation(&self, robots: Option<usize>, holes: usize, seed: u64) -> Result<Variation, InvalidStudy> {
        let (store, log, skew) = match &self.demand {
            Demand::Log(log) => (&self.store, &*log.arrivals, None),
            Demand::DealtLog(log) => {
                (&dealt(&self.store, &log.arrivals, seed).map_err(InvalidStudy::Demand)?, &*log.arrivals, None)
            }
            Demand::Random { skew, .. } => (&self.store, &Arrivals::default(), *skew),
        };
        let no_room = format!("the store has no room for {holes} empty cells beside the pallets that are requested");
        let mut store = with_holes(store, holes, log, seed).ok_or(InvalidStudy::Design(no_room))?;
        if let Some(count) = robots.filter(|_| !self.robots.is_empty()) {
            let staffed = store.with_robots(count, &mut ChaCha8Rng::seed_from_u64(seed));
            store = staffed.map_err(|invalid| InvalidStudy::Design(invalid.to_string()))?;
        }
        Controller::new(&store).map_err(|refusal| InvalidStudy::Store(refusal.to_string()))?;
        let random = RandomDemand::new(&store, skew, seed);
        if random.pallets.is_empty() && log.list.is_empty() {
            return Err(InvalidStudy::Store(
                "the store has no pallet that can reach a door, for want of empty cells or robots".into(),
            ));
        }
        Ok(Variation { store, random, capacity: OnceLock::new() })
    }

    pub(super) fn arrivals(&self, variation: &Variation, rate: Option<f64>) -> Arc<Arrivals> {
        match &self.demand {
            Demand::Log(log) | Demand::DealtLog(log) => log.arrivals.clone(),
            Demand::Random { requests, rates, .. } => {
                Arc::new(variation.random.day(rate.unwrap_or(rates[0]), *requests))
            }
        }
    }

    pub(super) fn controller(&self, store: &Instance) -> Controller {
        // A store with few holes has little to plan, and waits as long with less work than live operation has.
        let milliseconds = DEFAULT_STEP_BUDGET_MS.min(4 + store.empty.len() as u64 / 4);
        let budget = self.budget.unwrap_or(Budget::Work(milliseconds * 1_000_000));
        Controller::new(store).expect("each variation has had one").budget(budget)
    }

    /// One of so many runs. `goes_on` hears how many requests each step has ended. `None` if it ends the run.
    pub(super) fn run_one(
        &self,
        variation: &Variation,
        rate: Option<f64>,
        runs: usize,
        goes_on: &impl Fn(usize) -> bool,
    ) -> Option<Run> {
        let Variation { store, random, capacity } = variation;
        let arrivals = self.arrivals(variation, rate);
        let mut recording = self.records.then(|| Recording::new(store, arrivals.clone(), runs));
        let day = simulate(self.controller(store), &arrivals, |report, day| {
            recording.iter_mut().for_each(|recording| recording.add(report, day.outcomes.len()));
            match goes_on(report.served.len() + report.errors.len()) {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        })?;
        recording.iter_mut().for_each(|recording| recording.finish(&day));
        let capacity = match rate {
            Some(_) => Some((*capacity.get_or_init(|| Capacity::of(self.controller(store), random, goes_on)))?),
            None => None,
        };
        let keeps_up = capacity.zip(rate).and_then(|(capacity, rate)| capacity.keeps_up(rate, &day));
        Some(Run {
            rate,
            empty: store.empty.len(),
            robots: store.rules.has_robots().then_some(store.robots.len()),
            capacity: capacity.map(|capacity| capacity.rate),
            out_of_reach: random.pallets_out_of_reach,
            figures: Figures::of(&day, rate.is_some(), keeps_up),
            recording,
            outcomes: self.keeps_requests.then_some((arrivals, day.outcomes)),
        })
    }
}
