//! What `simulate` and `size` do before their runs.

use super::arguments::Day;
use super::interrupt::cancel_on_interrupt;
use super::{guard_map, read_instance};
use grid::{open_input, Failure};
use itertools::Itertools;
use pallets::simulation::{Demand, InvalidStudy, Log, LogSummary, Study};
use pallets::Purpose;
use std::path::{Path, PathBuf};

pub fn inputs(options: &Day) -> Vec<&Path> {
    [&options.store].into_iter().chain(&options.log).map(AsRef::as_ref).collect()
}

/// With what was read of any log. An output that can't be written is refused now, so that it does not cost the runs.
pub fn prepare(options: &Day, outputs: &[&PathBuf]) -> Result<(Study, Option<LogSummary>), Failure> {
    let inputs = inputs(options);
    if inputs.iter().filter(|input| input.as_os_str() == "-").count() > 1 {
        return Err(Failure::Usage("the store and the log cannot both come from standard input".into()));
    }
    let purpose = if options.robots.is_empty() { Purpose::Running } else { Purpose::PlacingRobots };
    let store = read_instance(&options.store, purpose)?;
    let demand = demand(options)?;
    let summary = match &demand {
        Demand::Log(log) | Demand::DealtLog(log) => Some(log.summary().clone()),
        Demand::Random { .. } => None,
    };
    if !outputs.iter().all_unique() {
        return Err(Failure::Usage("--output and --save-waits name the same file".into()));
    }
    for output in outputs {
        grid::guard_programs(output)?;
        guard_map(output, &options.store, &store)?;
        grid::Draft::create(output, &inputs)?.discard();
    }
    let study = Study::new(store, demand).map_err(|invalid| failure(invalid, options))?;
    let study = study
        .empty(options.empty.iter().flat_map(|counts| counts.0.iter().copied()))
        .robots(options.robots.iter().flat_map(|counts| counts.0.iter().copied()))
        .seed(options.seed)
        .budget(options.budget())
        .canceller(cancel_on_interrupt());
    Ok((study, summary))
}

/// The first paragraph of a report.
pub fn opening(summary: Option<&LogSummary>) -> String {
    summary.map(|summary| format!("{summary}\n")).unwrap_or_default()
}

fn demand(options: &Day) -> Result<Demand, Failure> {
    let Some(path) = &options.log else {
        return Ok(Demand::Random { rates: options.rate.clone(), requests: options.requests, skew: options.skew });
    };
    let log = Log::read(open_input(path)?, &options.log_format()).map_err(|error| Failure::in_file(path, error))?;
    Ok(if options.deal { Demand::DealtLog(log) } else { Demand::Log(log) })
}

/// It names the file that is at fault.
pub fn failure(invalid: InvalidStudy, options: &Day) -> Failure {
    match (&invalid, &options.log) {
        (InvalidStudy::Store(_), _) => Failure::in_file(&options.store, invalid),
        (InvalidStudy::Demand(_), Some(log)) => Failure::in_file(log, invalid),
        _ => Failure::Usage(invalid.to_string()),
    }
}
