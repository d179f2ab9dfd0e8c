//! The cheapest of a study's designs that keeps some limits.

use super::day::{simulate, Day};
use super::limits::{at_best, broken, doors_alone, waits, Limit, Limits};
use super::racing::{cheapest, Design, Trial, SEEDS};
use super::run::Run;
use super::study::{InvalidStudy, Study};
use crate::control::Report;
use fxhash::FxHashMap;
use itertools::Itertools;
use rayon::iter::{IntoParallelIterator, ParallelIterator};
use serde::Serialize;
use std::ops::ControlFlow;

/// A run is held to its limits once in so many steps, and one more for each request of its day.
const STEPS_BETWEEN_CHECKS: usize = 200;

/// What a design costs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Prices {
    /// For each robot.
    pub robot: f64,
    /// For each empty cell.
    pub cell: f64,
}

/// What [`Study::size`] has learnt.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Sizing {
    /// The cheapest that passes.
    pub best: Option<Design>,
    /// The next dearer one that does.
    pub next: Option<Design>,
    /// Each that was tried, the cheapest first.
    pub designs: Vec<Design>,
    /// The waits of the first seed's day if pallets took no time to move, and were served in turn.
    pub doors_alone: Limits,
    /// Whether it was cancelled.
    pub partial: bool,
    /// The designs that were not tried.
    #[serde(skip)]
    pub others: Vec<Design>,
    /// After [`Study::record`], a seed with its run: a pass of the best design, or else the largest design's first.
    #[serde(skip)]
    pub example: Option<(u64, Run)>,
}

impl Study {
    /// Finds the cheapest design that serves all and keeps the limits on nine of ten seeds, from the study's own on.
    pub fn size(&self, limits: &Limits, prices: Prices) -> Result<Sizing, InvalidStudy> {
        let rate = self.rates().into_iter().exactly_one();
        let rate = rate.map_err(|_| InvalidStudy::Demand("a store is sized for one rate".into()))?;
        let mut designs = self.priced(prices)?;
        let largest = designs.last().expect("there is a design").clone();
        let variation = self.variation(largest.robots, largest.empty, self.seed)?;
        let doors_alone =
            waits(&doors_alone(&variation.store, &self.arrivals(&variation, rate)), rate.is_some(), limits);
        if let Some(limit) = limits.keys().find(|limit| !doors_alone.contains_key(limit)) {
            let need = if *limit == Limit::Hour { "a log, and --step-seconds" } else { "a log with orders" };
            return Err(InvalidStudy::Demand(format!("the limit {limit} needs {need}")));
        }
        let out_of_reach = variation.random.pallets_out_of_reach;
        let mut runner = Runner { study: self, limits, rate, out_of_reach, ahead: FxHashMap::default() };
        let mut run = |design: &Design, settled: f64| {
            (self.progress)(settled);
            runner.next_trial(design)
        };
        let best = cheapest(&mut designs, &mut run);
        let dearer = best.map_or(designs.len(), |best| best + 1);
        let next = cheapest(&mut designs[dearer..], &mut run).map(|index| designs[dearer + index].clone());
        let best = best.map(|index| designs[index].clone());
        let example = self.example(best.as_ref().unwrap_or(&largest), rate);
        let (designs, others) = designs.into_iter().partition(|design| design.runs > 0);
        Ok(Sizing { best, next, designs, doors_alone, partial: self.canceller.is_cancelled(), others, example })
    }

    /// The cheapest first, and the largest last.
    fn priced(&self, prices: Prices) -> Result<Vec<Design>, InvalidStudy> {
        if ![prices.robot, prices.cell].iter().all(|price| (0.0..=1e15).contains(price)) {
            return Err(InvalidStudy::Design("a price is from 0 to 10^15".into()));
        }
        let design = |(robots, empty): (Option<usize>, usize)| {
            let cost = prices.robot * robots.unwrap_or(0) as f64 + prices.cell * empty as f64;
            Design { robots, empty, cost, ..Design::default() }
        };
        Ok(self.designs()?.into_iter().map(design).sorted_by(|one, other| one.cost.total_cmp(&other.cost)).collect())
    }

    fn example(&self, design: &Design, rate: Option<f64>) -> Option<(u64, Run)> {
        let seed = self.records.then(|| self.seed.wrapping_add(design.first_pass.unwrap_or(0) as u64))?;
        let variation = self.variation(design.robots, design.empty, seed).ok()?;
        Some((seed, self.run_one(&variation, rate, 1, &|_| !self.canceller.is_cancelled())?))
    }
}

/// Makes a run for each core at once. The race takes them one by one, so its answer is the same on any machine.
struct Runner<'a> {
    study: &'a Study,
    limits: &'a Limits,
    rate: Option<f64>,
    /// The largest design's pallets that reach no door. Random requests spare those, so no design may have more.
    out_of_reach: usize,
    /// By robots, empty cells and the seed's number.
    ahead: FxHashMap<(Option<usize>, usize, usize), Option<Trial>>,
}

impl Runner<'_> {
    fn next_trial(&mut self, design: &Design) -> Option<Trial> {
        let key = |number: usize| (design.robots, design.empty, number);
        if !self.ahead.contains_key(&key(design.runs)) {
            let numbers = design.runs..SEEDS.min(design.runs + rayon::current_num_threads());
            let trials: Vec<_> =
                numbers.into_par_iter().map(|number| (key(number), self.trial(design, number))).collect();
            self.ahead.extend(trials);
        }
        self.ahead.remove(&key(design.runs))?
    }

    /// It stops once it can't keep a limit any more. `None` if it is cancelled.
    fn trial(&self, design: &Design, number: usize) -> Option<Trial> {
        let Runner { study, limits, rate, .. } = *self;
        let variation = study.variation(design.robots, design.empty, study.seed.wrapping_add(number as u64)).ok();
        let Some(variation) =
            variation.filter(|own| rate.is_none() || own.random.pallets_out_of_reach <= self.out_of_reach)
        else {
            return Some(Trial::LeftUnserved);
        };
        let arrivals = study.arrivals(&variation, rate);
        let judge = |day: &Day| {
            let waits = waits(day, rate.is_some(), limits);
            match broken(&waits, limits) {
                _ if day.outcomes.iter().any(|outcome| outcome.service.is_none()) => Trial::LeftUnserved,
                broken if broken.is_empty() => Trial::Kept(waits),
                broken => Trial::Broke(broken),
            }
        };
        let mut failure = None;
        let mut checks = (0..STEPS_BETWEEN_CHECKS + arrivals.list.len()).rev().cycle();
        let watch = |report: &Report, day: &Day| {
            if !report.errors.is_empty() {
                failure = Some(Trial::LeftUnserved);
            } else if checks.next() == Some(0) {
                failure =
                    Some(judge(&at_best(day, &arrivals, report.step))).filter(|own| !matches!(own, Trial::Kept(_)));
            }
            if failure.is_some() || study.canceller.is_cancelled() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        simulate(study.controller(&variation.store), &arrivals, watch).map(|day| judge(&day)).or(failure)
    }
}
