//! The start of a simulated day, as far as a page can hold it.

use super::arrivals::Arrivals;
use super::day::Day;
use crate::animate::{Page, Request, Run};
use crate::control::Report;
use crate::instance::Instance;
use crate::store::{Kind, Served};
use crate::Controller;
use fxhash::FxHashMap;
use itertools::Itertools;
use serde::Serialize;

/// The runs of one page share about so many.
const MOST_MOVES: usize = 2_000_000;
const MOST_REQUESTS: usize = 100_000;

/// The steps of a run, for an animation.
pub struct Recording {
    store: Instance,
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
    /// One page that plays these runs of a study, below the `results` that `page/results.html` lays out.
    /// `None` without a run.
    pub fn page(recordings: Vec<Recording>, title: &str, results: impl Serialize) -> Option<String> {
        let instance = &recordings.first()?.store.clone();
        let runs = recordings.into_iter().map(|recording| recording.run).collect();
        let results = Some(minijinja::Value::from_serialize(results));
        Some(Page { title, instance, runs, fault: None, results }.render())
    }

    /// Whether it ends before its run does. The runs of a study share 2 million moves and 100,000 requests.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// For one of so many runs.
    pub(super) fn new(store: &Instance, runs: usize) -> Recording {
        let pallets = (1..=store.shape.area()).collect_vec();
        Recording {
            store: store.clone(),
            run: Run::new(store),
            is_cut: false,
            runs,
            next_pallet: pallets.len() + 1,
            pallets,
            services: FxHashMap::default(),
        }
    }

    /// Takes the step that the controller has just made. `indexes` are the day's, by ticket.
    pub(super) fn add(&mut self, controller: &Controller, report: &Report, indexes: &[usize]) {
        let store = controller.store();
        let index = |square| store.floor().index(square);
        self.is_cut |= self.run.steps.moves() * self.runs >= MOST_MOVES || indexes.len() * self.runs > MOST_REQUESTS;
        if !self.is_cut {
            let skipped = store.steps() - 1 - self.run.steps.count;
            if skipped > self.run.skips.last().map_or(0, |&(_, before)| before) {
                self.run.skips.push((self.run.steps.count, skipped));
            }
            self.run.steps.push(&controller.moves_of(&report.step), &report.step.commands);
        }
        let mut slides = report.step.slides.iter();
        for &Served { ticket, request, door, step, until } in &report.served {
            for slide in slides.by_ref().take(if step == store.steps() { usize::MAX } else { 0 }) {
                self.pallets[index(slide.to)] = self.pallets[index(slide.from)];
            }
            if request.kind == Kind::Store {
                self.pallets[index(door)] = self.next_pallet;
                self.next_pallet += 1;
            }
            if ticket as usize * self.runs <= MOST_REQUESTS {
                self.services.insert(indexes[ticket as usize], (self.pallets[index(door)], until));
            }
        }
        slides.for_each(|slide| self.pallets[index(slide.to)] = self.pallets[index(slide.from)]);
    }

    pub(super) fn finish(&mut self, arrivals: &Arrivals, day: &Day) {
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
                        .then(|| (pallet - 1, arrivals.pallets[arrival.pallet as usize].clone())),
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
