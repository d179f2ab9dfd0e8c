//! Plans an order and writes the plan.

use super::arguments;
use super::interrupt::cancel_on_interrupt;
use super::{progress, read_instance, tell};
use grid::Failure;
use itertools::Itertools;
use pallets::Purpose;
use pallets::{Format, PlanWriter};
use pallets::{Goal, Instance, Plan, Planner, Summary};
use serde_json::{json, Value};
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;

pub fn plan(options: &arguments::Plan) -> Result<ExitCode, Failure> {
    let instance = instance_from(&options.instance)?;
    if io::stderr().is_terminal() {
        tell(format_args!("read {}", instance.description()));
    }
    if let Err(impossible) = instance.check_possible() {
        tell(format_args!("pallets: {impossible}"));
        return Ok(ExitCode::from(if impossible.is_proven { 1 } else { 2 }));
    }
    let (bar, progress) = progress::bar("planning {wide_bar} {percent}%");
    let planner = options.effort.planner().canceller(cancel_on_interrupt()).on_progress(progress);
    let mut writer = PlanWriter::new(io::stdout().lock(), if options.json { Format::Json } else { Format::Text });
    let summary = write_plan(&planner, &instance, |part| {
        if io::stdout().is_terminal() {
            bar.finish_and_clear();
        }
        writer.write(part)
    });
    bar.finish_and_clear();
    let summary = summary.map_err(Failure::Output)?;
    writer.finish(&instance, &members(summary, &instance)).map_err(Failure::Output)?;
    report(summary, &instance);
    Ok(ExitCode::SUCCESS)
}

/// The order is possible.
pub fn write_plan(
    planner: &Planner,
    instance: &Instance,
    mut write: impl FnMut(&Plan) -> io::Result<()>,
) -> io::Result<Summary> {
    let mut written = Ok(());
    let summary = planner.stream(instance, |part| {
        written = write(part);
        written.as_ref().map_or(ControlFlow::Break(()), |()| ControlFlow::Continue(()))
    });
    written.and(summary.map_err(io::Error::other))
}

/// Those of the JSON object that are not in the plan itself.
pub fn members(summary: Summary, instance: &Instance) -> Vec<(&'static str, Value)> {
    let mut members = vec![
        ("moves", json!(summary.moves)),
        ("lower_bound", json!(summary.lower_bound)),
        ("proven", json!(summary.is_proven)),
    ];
    if instance.has_steps() {
        members.extend([("steps", json!(summary.steps)), ("proven_moves", json!(summary.are_moves_proven))]);
    }
    members
}

/// The words name a file, or are the instance itself.
fn instance_from(words: &[PathBuf]) -> Result<Instance, Failure> {
    let text = words.iter().map(|word| word.display()).join(" ");
    let has_sides = text.starts_with(|first: char| first.is_ascii_digit()) && text.contains(' ');
    match words {
        [first, ..] if has_sides && !first.exists() => {
            Instance::read(text.as_bytes()).map_err(|error| Failure::Usage(error.cause))
        }
        [file] => read_instance(file, Purpose::Planning),
        _ => Err(Failure::Usage("give one instance; to check a plan, type: pallets check INSTANCE PLAN".into())),
    }
}

fn report(summary: Summary, instance: &Instance) {
    let Summary { moves, steps, wait, lower_bound, .. } = summary;
    let (length, objective, best) = match instance.goal() {
        _ if !instance.has_steps() => (format!("{moves} moves"), moves, ""),
        Goal::Makespan => (format!("{moves} moves in {steps} steps"), steps, "the steps are proven fewest"),
        Goal::Wait => (format!("{moves} moves in {steps} steps, total wait {wait}"), wait, "the wait is proven least"),
    };
    if summary.are_moves_proven {
        tell(format_args!("{length}, proven shortest"));
    } else if summary.is_proven {
        tell(format_args!("{length}; {best}, but not the moves"));
    } else if io::stderr().is_terminal() {
        let gap = 100.0 * (objective - lower_bound) as f64 / lower_bound as f64;
        tell(format_args!("{length}, lower bound {lower_bound}, gap {gap:.1}%"));
    }
}
