//! Finds the cheapest store that keeps the user's limits.

mod page;
mod report;

use super::arguments::{Priced, Size};
use super::interrupt::INTERRUPTED;
use super::simulate::table::unit;
use super::study::{failure, inputs, opening, prepare};
use super::{progress, tell};
use grid::Failure;
use itertools::Itertools;
use pallets::simulation::{Limits, Prices};
use report::Report;
use serde_json::json;
use std::io::{self, Write};
use std::process::ExitCode;

pub fn size(options: &Size) -> Result<ExitCode, Failure> {
    let day = &options.day;
    let limits: Limits = options.limits.iter().map(|&(limit, wait)| (limit, wait * unit(day.step_seconds))).collect();
    if limits.len() < options.limits.len() {
        return Err(Failure::Usage("--limits names one limit twice".into()));
    }
    let prices = Prices { robot: price(options, Priced::Robot)?, cell: price(options, Priced::Cell)? };
    let (study, summary) = prepare(day, &options.output.iter().collect_vec())?;
    let opening = opening(summary.as_ref());
    let (bar, progress) = progress::bar("sizing {wide_bar} {elapsed}");
    bar.enable_steady_tick(std::time::Duration::from_secs(1));
    let sizing = study.record(options.output.is_some()).on_progress(progress).size(&limits, prices);
    bar.finish_and_clear();
    let mut sizing = sizing.map_err(|invalid| failure(invalid, day))?;
    let example = sizing.example.take();
    let report = Report { sizing: &sizing, limits: &limits, step_seconds: day.step_seconds };
    let text = if options.json {
        let mut object = json!(sizing);
        object["log"] = json!(summary);
        object["limits"] = json!(limits);
        object["seed"] = json!(day.seed);
        object["step_seconds"] = json!(day.step_seconds);
        format!("{object}\n")
    } else {
        opening.clone() + &report.text()
    };
    let written = io::stdout().write_all(text.as_bytes()).map_err(Failure::Output);
    if sizing.partial {
        tell(format_args!(
            "pallets: interrupted{}",
            if options.output.is_some() { ", so no file is written" } else { "" }
        ));
        return written.map(|()| ExitCode::from(INTERRUPTED));
    }
    if let Some((output, (seed, run))) = options.output.as_ref().zip(example) {
        grid::save(output, &inputs(day), page::render(day, &opening, &report, seed, run).as_bytes())?;
        tell(format_args!("wrote {output:?}"));
    }
    // A reader that has gone must not turn a negative answer into success.
    if sizing.best.is_none() {
        Ok(ExitCode::FAILURE)
    } else {
        written.map(|()| ExitCode::SUCCESS)
    }
}

fn price(options: &Size, item: Priced) -> Result<f64, Failure> {
    let counts = if item == Priced::Robot { &options.day.robots } else { &options.day.empty };
    let is_fixed = counts.iter().flat_map(|counts| &counts.0).all_equal();
    match options.costs.iter().filter(|(own, _)| *own == item).at_most_one() {
        Ok(Some(&(_, price))) => Ok(price),
        Ok(None) if is_fixed => Ok(0.0),
        _ => Err(Failure::Usage(format!("--costs needs one price for a {item}, as in {item}=900"))),
    }
}
