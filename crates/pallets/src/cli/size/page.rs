//! The page of `size`: robots against empty cells, and one day as an animation.

use super::report::{cost, faults, passes, Report};
use crate::cli::arguments::Day;
use crate::cli::simulate::page::{description, file_name};
use itertools::Itertools;
use minijinja::{context, Value};
use pallets::simulation::{Design, Recording, Run};

/// The run of this seed has its recording. The `opening` says what was read.
pub fn render(options: &Day, opening: &str, report: &Report, seed: u64, mut run: Run) -> String {
    let sizing = report.sizing;
    let all = sizing.designs.iter().chain(&sizing.others).sorted_by_key(|own| (own.robots, own.empty)).collect_vec();
    let cell = |design: &&Design| {
        let is_best =
            sizing.best.as_ref().is_some_and(|best| (best.robots, best.empty) == (design.robots, design.empty));
        let verdict = match () {
            _ if is_best => "best",
            _ if design.passed => "passed",
            _ if design.has_failed() => "failed",
            _ => "open",
        };
        (design.runs > 0)
            .then(|| context! { verdict, cost => cost(design), passes => passes(design), faults => faults(design) })
    };
    let row = |own: &[&Design]| context! { robots => own[0].robots, cells => own.iter().map(cell).collect_vec() };
    let recording = run.recording.take().expect("the run was recorded");
    let results = context! {
        opening,
        verdict => report.verdict(),
        margins => report.margins(),
        left_out => report.left_out(),
        empty => all.iter().map(|design| design.empty).unique().collect_vec(),
        grid => all.chunk_by(|one, next| one.robots == next.robots).map(row).collect::<Vec<Value>>(),
        description => description(&run, options, seed),
        is_cut => recording.is_cut(),
    };
    Recording::page(vec![recording], &file_name(&options.store), options.step_seconds, results).expect("there is a run")
}
