//! Simulates a store at several rates and numbers of empty cells, on all cores.

mod page;
mod table;

use super::arguments::Simulate;
use super::interrupt::{cancel_on_interrupt, INTERRUPTED};
use super::{read_instance, tell};
use crate::instance::Purpose;
use crate::live::{poisson, read_log, simulate, with_holes, Arrival, Capacity, Figures};
use crate::{Canceller, Controller, Instance};
use grid::{open_input, Failure};
use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use page::Recording;
use rayon::iter::{ParallelBridge, ParallelIterator};
use serde::Serialize;
use serde_json::json;
use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;
use std::sync::OnceLock;

/// One line of the table.
#[derive(Serialize)]
struct Run {
    /// `None` for a log.
    rate: Option<f64>,
    empty: usize,
    /// The requests that the store can serve in a step. `None` for a log.
    capacity: Option<f64>,
    #[serde(flatten)]
    figures: Figures,
    /// Only the first has one, and only for a page.
    #[serde(skip)]
    recording: Option<Recording>,
}

struct Study<'a> {
    options: &'a Simulate,
    log: Option<Vec<Arrival>>,
    bar: ProgressBar,
    canceller: Canceller,
}

pub fn study(options: &Simulate) -> Result<ExitCode, Failure> {
    let inputs: Vec<&Path> = [&options.store].into_iter().chain(&options.log).map(AsRef::as_ref).collect();
    if inputs.iter().filter(|input| input.as_os_str() == "-").count() > 1 {
        return Err(Failure::Usage("the store and the log cannot both come from standard input".into()));
    }
    let store = read_instance(&options.store, Purpose::Running)?;
    let read = |path: &Path| read_log(open_input(path)?, &store).map_err(|error| Failure::in_file(path, error));
    let log = options.log.as_deref().map(read).transpose()?;
    let stores = stores(&store, log.as_deref().unwrap_or_default(), options)?;
    // A page that can't be written should not cost the runs.
    if let Some(output) = &options.output {
        grid::guard_programs(output)?;
        grid::Draft::create(output, &inputs)?.discard();
    }

    let rates = options.rate.iter().copied().sorted_by(f64::total_cmp).dedup().map(Some).pad_using(1, |_| None);
    let jobs = rates.cartesian_product(0..stores.len()).collect_vec();
    let requests = log.as_ref().map_or(options.requests, Vec::len);
    let style =
        ProgressStyle::with_template("simulating {wide_bar} {percent}%, {eta} left").expect("the template is valid");
    let bar = ProgressBar::new((jobs.len() * requests) as u64).with_style(style);
    let study = Study { options, log, bar, canceller: cancel_on_interrupt() };
    let capacities: Vec<OnceLock<Option<Capacity>>> = stores.iter().map(|_| OnceLock::new()).collect();
    let run = |(index, &(rate, store)): (usize, &(Option<f64>, usize))| {
        let capacity = rate.and_then(|_| *capacities[store].get_or_init(|| study.capacity(&stores[store])));
        Some((index, study.run(&stores[store], rate, capacity, index == 0 && options.output.is_some())?))
    };
    let finished: Vec<(usize, Run)> = jobs.iter().enumerate().par_bridge().filter_map(run).collect();
    study.bar.finish_and_clear();

    let runs = finished.into_iter().sorted_by_key(|(index, _)| *index).map(|(_, run)| run).collect_vec();
    let missing = jobs.len() - runs.len();
    let text = if options.json {
        format!("{}\n", json!({ "runs": runs, "seed": options.seed, "partial": missing > 0 }))
    } else {
        table::text(&runs)
    };
    let written = io::stdout().write_all(text.as_bytes()).map_err(Failure::Output);
    if missing > 0 {
        let page = if options.output.is_some() { ", so no page is written" } else { "" };
        tell(format_args!("pallets: interrupted after {} of {} runs{page}", runs.len(), jobs.len()));
        return written.map(|()| ExitCode::from(INTERRUPTED));
    }
    if let Some(output) = &options.output {
        let title = options.store.file_name().unwrap_or_default().to_string_lossy();
        grid::save(output, &inputs, page::render(&title, &stores[0], runs).as_bytes())?;
        tell(format_args!("wrote {output:?}"));
    }
    written.map(|()| ExitCode::SUCCESS)
}

/// One for each number of empty cells, or the store as it is.
fn stores(store: &Instance, log: &[Arrival], options: &Simulate) -> Result<Vec<Instance>, Failure> {
    let counts = options.empty.iter().copied().sorted().dedup().pad_using(1, |_| store.empty.len());
    let with_count = |count: usize| {
        let no_room = || {
            Failure::Usage(format!(
                "the store has no room for {count} empty cells beside the pallets that are requested"
            ))
        };
        let store = with_holes(store, count, log, options.seed).ok_or_else(no_room)?;
        Controller::new(&store).map_err(|refusal| Failure::in_file(&options.store, refusal))?;
        Ok(store)
    };
    counts.map(with_count).collect()
}

impl Study<'_> {
    fn capacity(&self, store: &Instance) -> Option<Capacity> {
        let controller = Controller::new(store).ok()?.budget(self.options.budget(store.empty.len()));
        let demand = poisson(store, 1.0, 100_000, self.options.seed).into_iter().map(|arrival| arrival.pallet);
        Capacity::of(controller, demand.cycle(), || !self.canceller.is_cancelled())
    }

    /// `None` if it is interrupted.
    fn run(&self, store: &Instance, rate: Option<f64>, capacity: Option<Capacity>, is_recorded: bool) -> Option<Run> {
        let arrivals = match rate {
            Some(rate) => Cow::Owned(poisson(store, rate, self.options.requests, self.options.seed)),
            None => Cow::Borrowed(self.log.as_ref()?),
        };
        let controller = Controller::new(store).ok()?.budget(self.options.budget(store.empty.len()));
        let mut recording = is_recorded.then(Recording::default);
        let mut shown = 0;
        let day = simulate(controller, &arrivals, |step, moves, served| {
            recording.iter_mut().for_each(|recording| recording.add_step(step, moves));
            self.bar.inc((served - std::mem::replace(&mut shown, served)) as u64);
            if self.canceller.is_cancelled() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        let empty = store.empty.len();
        let figures =
            Figures::of(&day, rate.is_some(), capacity.zip(rate).and_then(|(capacity, rate)| capacity.keeps_up(rate)));
        Some(Run {
            rate,
            empty,
            capacity: capacity.map(|capacity| capacity.rate),
            figures,
            recording: recording.map(|recording| recording.with_requests(&day)),
        })
    }
}
