//! Simulates a store at several rates and numbers of empty cells, on all cores.

mod page;
mod plot;
mod table;
mod waits;

use super::arguments::Simulate;
use super::interrupt::{cancel_on_interrupt, INTERRUPTED};
use super::progress;
use super::{guard_map, read_instance, tell};
use grid::{open_input, Failure};
use pallets::simulation::{Demand, InvalidStudy, Log, Study};
use pallets::Purpose;
use serde_json::json;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

pub fn simulate(options: &Simulate) -> Result<ExitCode, Failure> {
    let inputs: Vec<&Path> = [&options.store].into_iter().chain(&options.log).map(AsRef::as_ref).collect();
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
    let opening = summary.as_ref().map(|summary| format!("{summary}\n")).unwrap_or_default();
    // A file that can't be written should not cost the runs.
    if options.output.is_some() && options.output == options.save_waits {
        return Err(Failure::Usage("--output and --save-waits name the same file".into()));
    }
    for output in options.output.iter().chain(&options.save_waits) {
        grid::guard_programs(output)?;
        guard_map(output, &options.store, &store)?;
        grid::Draft::create(output, &inputs)?.discard();
    }

    let (bar, progress) = progress::bar("simulating {wide_bar} {percent}%, {eta} left");
    let study = Study::new(store, demand).map_err(|invalid| failure(invalid, options))?;
    let study = study
        .empty(options.empty.iter().copied())
        .robots(options.robots.iter().copied())
        .seed(options.seed)
        .budget(options.budget())
        .figures_only(options.save_waits.is_none())
        .record(options.output.is_some())
        .canceller(cancel_on_interrupt())
        .on_progress(progress);
    let runs = study.run();
    bar.finish_and_clear();
    let runs = runs.map_err(|invalid| failure(invalid, options))?;
    let planned = study.runs();
    let is_partial = runs.len() < planned;
    let text = if options.json {
        format!(
            "{}\n",
            json!({ "log": summary, "runs": runs, "seed": options.seed, "step_seconds": options.step_seconds, "partial": is_partial })
        )
    } else {
        opening.clone() + &table::text(&runs, options.step_seconds)
    };
    let written = io::stdout().write_all(text.as_bytes()).map_err(Failure::Output);
    if is_partial {
        let files =
            if options.output.is_some() || options.save_waits.is_some() { ", so no file is written" } else { "" };
        tell(format_args!("pallets: interrupted after {} of {planned} runs{files}", runs.len()));
        return written.map(|()| ExitCode::from(INTERRUPTED));
    }
    if let Some(output) = &options.save_waits {
        grid::save(output, &inputs, &waits::csv(&runs, options.step_seconds))?;
    }
    if let Some(output) = &options.output {
        grid::save(output, &inputs, page::render(options, &opening, runs).as_bytes())?;
    }
    options.save_waits.iter().chain(&options.output).for_each(|output| tell(format_args!("wrote {output:?}")));
    written.map(|()| ExitCode::SUCCESS)
}

fn demand(options: &Simulate) -> Result<Demand, Failure> {
    let Some(path) = &options.log else {
        return Ok(Demand::Random { rates: options.rate.clone(), requests: options.requests, skew: options.skew });
    };
    let log = Log::read(open_input(path)?, &options.log_format()).map_err(|error| Failure::in_file(path, error))?;
    Ok(if options.deal { Demand::DealtLog(log) } else { Demand::Log(log) })
}

/// It names the file that is at fault.
fn failure(invalid: InvalidStudy, options: &Simulate) -> Failure {
    match (&invalid, &options.log) {
        (InvalidStudy::Store(_), _) => Failure::in_file(&options.store, invalid),
        (InvalidStudy::Demand(_), Some(log)) => Failure::in_file(log, invalid),
        _ => Failure::Usage(invalid.to_string()),
    }
}
