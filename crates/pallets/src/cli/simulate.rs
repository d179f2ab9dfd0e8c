//! Simulates a store at several rates and numbers of empty cells, on all cores.

pub mod page;
mod plot;
pub mod table;
mod waits;

use super::arguments::Simulate;
use super::interrupt::INTERRUPTED;
use super::progress;
use super::study::{failure, inputs, opening, prepare};
use super::tell;
use grid::Failure;
use itertools::Itertools;
use serde_json::json;
use std::io::{self, Write};
use std::process::ExitCode;

pub fn simulate(options: &Simulate) -> Result<ExitCode, Failure> {
    let day = &options.day;
    let inputs = inputs(day);
    let (study, summary) = prepare(day, &options.output.iter().chain(&options.save_waits).collect_vec())?;
    let opening = opening(summary.as_ref());
    let (bar, progress) = progress::bar("simulating {wide_bar} {percent}%, {eta} left");
    let study = study.figures_only(options.save_waits.is_none()).record(options.output.is_some()).on_progress(progress);
    let runs = study.run();
    bar.finish_and_clear();
    let runs = runs.map_err(|invalid| failure(invalid, day))?;
    let planned = study.runs();
    let is_partial = runs.len() < planned;
    let text = if options.json {
        format!(
            "{}\n",
            json!({ "log": summary, "runs": runs, "seed": day.seed, "step_seconds": day.step_seconds, "partial": is_partial })
        )
    } else {
        opening.clone() + &table::text(&runs, day.step_seconds)
    };
    let written = io::stdout().write_all(text.as_bytes()).map_err(Failure::Output);
    if is_partial {
        let files =
            if options.output.is_some() || options.save_waits.is_some() { ", so no file is written" } else { "" };
        tell(format_args!("pallets: interrupted after {} of {planned} runs{files}", runs.len()));
        return written.map(|()| ExitCode::from(INTERRUPTED));
    }
    if let Some(output) = &options.save_waits {
        grid::save(output, &inputs, &waits::csv(&runs, day.step_seconds))?;
    }
    if let Some(output) = &options.output {
        grid::save(output, &inputs, page::render(day, &opening, runs).as_bytes())?;
    }
    options.save_waits.iter().chain(&options.output).for_each(|output| tell(format_args!("wrote {output:?}")));
    written.map(|()| ExitCode::SUCCESS)
}
