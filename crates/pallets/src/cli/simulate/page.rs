//! The page of a simulation: its table, a plot of the waits, and each run as an animation.

use super::plot::plot;
use super::table;
use crate::cli::arguments::Day;
use itertools::Itertools;
use minijinja::context;
use pallets::simulation::Recording;
use pallets::simulation::Run;
use std::path::Path;

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Which store, requests and seed a run is of.
pub fn description(run: &Run, options: &Day, seed: u64) -> String {
    let skew = options.skew.map(|skew| format!(" and a skew of {skew}")).unwrap_or_default();
    let requests = match (&options.log, run.rate) {
        (Some(log), _) => format!("the {} requests of {}", run.figures.requests, file_name(log)),
        (_, rate) => {
            format!("{} random requests at a rate of {}{skew}", run.figures.requests, rate.unwrap_or_default())
        }
    };
    format!("{} with {}, {requests}, and seed {seed}", file_name(&options.store), table::store_of(run))
}

/// The one that a reader would most likely choose: at the highest rate at which any keeps up, the shortest wait.
fn likeliest(runs: &[Run]) -> usize {
    let merit = |run: &Run| {
        (run.figures.keeps_up != Some(false), run.rate.unwrap_or(0.0), run.figures.mean_wait.map(|wait| -wait))
    };
    runs.iter()
        .position_max_by(|one, other| merit(one).partial_cmp(&merit(other)).unwrap_or(std::cmp::Ordering::Equal))
        .unwrap_or(0)
}

/// Each run has its recording. The `opening` says what was read.
pub fn render(options: &Day, opening: &str, mut runs: Vec<Run>) -> String {
    let recordings = runs.iter_mut().filter_map(|run| run.recording.take()).collect_vec();
    let mut rows = table::rows(&runs, options.step_seconds).into_iter();
    let headings = rows.next();
    let shown = runs.iter().zip(rows).zip(&recordings).map(|((run, cells), recording)| {
        let command = (recording.is_cut() && runs.len() > 1).then(|| options.command_for(run));
        context! { cells, description => description(run, options, options.seed), is_cut => recording.is_cut(), command }
    });
    let results = context! {
        opening,
        headings,
        runs => shown.collect_vec(),
        first => likeliest(&runs),
        warnings => table::warnings(&runs),
        is_in_minutes => options.step_seconds.is_some(),
        plot => plot(&runs, options.step_seconds),
    };
    Recording::page(recordings, &file_name(&options.store), options.step_seconds, results).expect("a study has a run")
}
