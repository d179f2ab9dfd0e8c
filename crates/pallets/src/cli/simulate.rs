//! Simulates a store at several rates and numbers of empty cells, on all cores.

mod page;
mod plot;
mod recording;
mod study;
mod table;
mod waits;

use super::arguments::Simulate;
use super::interrupt::INTERRUPTED;
use super::{guard_map, read_instance, tell};
use crate::instance::Purpose;
use crate::simulation::{dealt, read_log, LogOptions};
use grid::{open_input, Failure};
use serde_json::json;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use study::Study;

pub fn simulate(options: &Simulate) -> Result<ExitCode, Failure> {
    let inputs: Vec<&Path> = [&options.store].into_iter().chain(&options.log).map(AsRef::as_ref).collect();
    if inputs.iter().filter(|input| input.as_os_str() == "-").count() > 1 {
        return Err(Failure::Usage("the store and the log cannot both come from standard input".into()));
    }
    let purpose = if options.robots.is_empty() { Purpose::Running } else { Purpose::PlacingRobots };
    let mut store = read_instance(&options.store, purpose)?;
    let mut log = None;
    if let Some(path) = &options.log {
        let Simulate { columns, step_seconds, dates, .. } = options;
        let reading = LogOptions {
            columns,
            step_seconds: *step_seconds,
            dates: *dates,
            store: (!options.deal).then_some(&store),
        };
        let log = log.insert(read_log(open_input(path)?, &reading).map_err(|error| Failure::in_file(path, error))?);
        if options.deal {
            store = dealt(&store, log, options.seed).map_err(|cause| Failure::in_file(path, cause))?;
        }
    }
    let study = Study::new(options, &store, log)?;
    // A file that can't be written should not cost the runs.
    if options.output.is_some() && options.output == options.save_waits {
        return Err(Failure::Usage("--output and --save-waits name the same file".into()));
    }
    for output in options.output.iter().chain(&options.save_waits) {
        grid::guard_programs(output)?;
        guard_map(output, &options.store, &store)?;
        grid::Draft::create(output, &inputs)?.discard();
    }

    let (runs, planned) = study.run_all();
    let is_partial = runs.len() < planned;
    let text = if options.json {
        format!(
            "{}\n",
            json!({ "runs": runs, "seed": options.seed, "step_seconds": options.step_seconds, "partial": is_partial })
        )
    } else {
        table::text(&runs, options.step_seconds)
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
        grid::save(output, &inputs, page::render(options, runs).as_bytes())?;
    }
    options.save_waits.iter().chain(&options.output).for_each(|output| tell(format_args!("wrote {output:?}")));
    written.map(|()| ExitCode::SUCCESS)
}
