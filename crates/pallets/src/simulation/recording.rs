//! The start of a simulated day, as far as a page can hold it.

use super::arrivals::Arrivals;
use super::day::{index_of, Day};
use crate::animate::{Clock, Page, Request, Run};
use crate::control::{Report, Served};
use crate::instance::Instance;
use crate::store::Kind;
use fxhash::FxHashMap;
use itertools::Itertools;
use serde::Serialize;
use std::sync::Arc;

/// The runs of one page share about so many.
const MOST_MOVES: usize = 2_000_000;
const MOST_REQUESTS: usize = 100_000;

/// The steps of a run, for an animation.
pub struct Recording {
    store: Instance,
    arrivals: Arc<Arrivals>,
    run: Run,
    is_cut: bool,
    runs: usize,
    /// By cell, the number that the page has for its pallet.
    pallets: Vec<usize>,
    next_pallet: usize,
    /// By the day's index of a request, the pallet that has served it and the end of its handling.
    services: FxHashMap<usize, (usize, u64)>,
}

impl Recording {
    /// One page that plays these runs of a study, below the `results` that `page/results.html` lays out, or
    /// `page/designs.html` if they have a `grid`.
    /// `None` without a run.
    pub fn page(
        recordings: Vec<Recording>,
        title: &str,
        step_seconds: Option<f64>,
        results: impl Serialize,
    ) -> Option<String> {
        let instance = &recordings.first()?.store.clone();
        let arrivals = &recordings[0].arrivals;
        let clock = step_seconds.map(|seconds| Clock {
            seconds,
            times: arrivals.clock(seconds),
            has_dates: arrivals.has_dates,
        });
        let runs = recordings.into_iter().map(|recording| recording.run).collect();
        let results = Some(minijinja::Value::from_serialize(results));
        Some(Page { title, instance, runs, fault: None, clock, results }.render())
    }

    /// Whether it ends before its run does. The runs of a study share 2 million moves and 100,000 requests.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// For one of so many runs.
    pub(super) fn new(store: &Instance, arrivals: Arc<Arrivals>, runs: usize) -> Recording {
        let pallets = (1..=store.shape.area()).collect_vec();
        Recording {
            store: store.clone(),
            arrivals,
            run: Run::new(store),
            is_cut: false,
            runs,
            next_pallet: pallets.len() + 1,
            pallets,
            services: FxHashMap::default(),
        }
    }

    /// Takes the step that the controller has just made, by which so many requests have come.
    pub(super) fn add(&mut self, report: &Report, requests: usize) {
        self.is_cut |= self.run.steps.moves() * self.runs >= MOST_MOVES || requests * self.runs > MOST_REQUESTS;
        if !self.is_cut {
            let skipped = report.step - 1 - self.run.steps.count;
            if skipped > self.run.skips.last().map_or(0, |&(_, before)| before) {
                self.run.skips.push((self.run.steps.count, skipped));
            }
            self.run.steps.push(&report.moves, &report.commands);
        }
        let (before, after) = report.served.split_at(report.served.partition_point(|own| own.step < report.step));
        before.iter().for_each(|served| self.serve(served));
        for made in &report.moves {
            let shape = self.store.shape;
            let to = shape.step(shape.cell(made.cell - 1), made.heading).expect("the move is legal");
            self.pallets[shape.index(to)] = self.pallets[made.cell - 1];
        }
        after.iter().for_each(|served| self.serve(served));
    }

    fn serve(&mut self, served: &Served) {
        if served.kind == Kind::Store {
            self.pallets[served.door - 1] = self.next_pallet;
            self.next_pallet += 1;
        }
        let index = index_of(&served.id);
        if index * self.runs <= MOST_REQUESTS {
            self.services.insert(index, (self.pallets[served.door - 1], served.until));
        }
    }

    pub(super) fn finish(&mut self, day: &Day) {
        let Run { skips, steps, requests, labels, .. } = &mut self.run;
        let shown = |step: u64| {
            step - skips[..skips.partition_point(|&(from, skipped)| from + skipped <= step)]
                .last()
                .map_or(0, |&(_, skipped)| skipped)
        };
        for (&index, &(pallet, until)) in
            self.services.iter().sorted_by_key(|(&index, _)| (day.outcomes[index].service, index))
        {
            let arrival = day.outcomes[index].arrival;
            let service = day.outcomes[index].service.filter(|&(step, _)| shown(step) <= steps.count);
            if shown(arrival.step) <= steps.count {
                labels.extend(
                    (arrival.kind == Kind::Store)
                        .then(|| (pallet - 1, self.arrivals.pallets[arrival.pallet as usize].clone())),
                );
                let (step, door) = service.unzip();
                let until = step.map(|step| shown(step) + until.saturating_sub(step));
                requests.push(Request {
                    pallet,
                    kind: arrival.kind,
                    arrival: shown(arrival.step),
                    step: step.map(shown),
                    until,
                    door,
                });
            }
        }
    }
}
