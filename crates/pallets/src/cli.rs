//! The `pallets` command.

mod arguments;
mod batch;
mod columns;
mod control;
mod generate;
mod interrupt;
mod planning;
mod progress;
mod simulate;
mod size;
mod study;

use arguments::{Arguments, Command, Files};
use clap::Parser;
use grid::{exit_on_failure, open_input, Failure};
use pallets::{animate_up_to_fault, replay, Goal, Instance, Purpose, Replay};
use serde_json::json;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Runs the `pallets` command on the process's arguments.
pub fn run_command_line() -> ExitCode {
    let arguments = Arguments::parse();
    let ended = match arguments.command {
        None => planning::plan(&arguments.plan),
        Some(Command::Check { files, json }) => check(&files, json),
        Some(Command::Animate { files, output }) => animate(&files, output),
        Some(Command::Batch(options)) => batch::batch(&options),
        Some(Command::Control(options)) => control::control(&options),
        Some(Command::Simulate(options)) => simulate::simulate(&options),
        Some(Command::Size(options)) => size::size(&options),
        Some(Command::Show { instance }) => show(&instance),
        Some(Command::Generate(options)) => generate::generate(&options),
    };
    exit_on_failure("pallets", ended)
}

fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

fn read_instance(path: &Path, purpose: Purpose) -> Result<Instance, Failure> {
    let open_map = |name: &str| Ok(Box::new(File::open(path.with_file_name(name))?) as Box<dyn Read>);
    Instance::read_for(purpose, open_input(path)?, &open_map).map_err(|error| Failure::in_file(path, error))
}

/// Refuses an output that would replace the map of an instance.
fn guard_map(output: &Path, path: &Path, instance: &Instance) -> Result<(), Failure> {
    instance.map().iter().try_for_each(|name| grid::guard_inputs(output, &[&path.with_file_name(name)]))
}

fn show(path: &Path) -> Result<ExitCode, Failure> {
    let instance = read_instance(path, Purpose::Showing)?;
    writeln!(io::stdout(), "{}", instance.drawing()).map_err(Failure::Output)?;
    Ok(ExitCode::SUCCESS)
}

fn open(Files { instance, plan }: &Files) -> Result<(Instance, Box<dyn Read>), Failure> {
    if instance.as_os_str() == "-" && plan.as_os_str() == "-" {
        return Err(Failure::Usage("the instance and the plan cannot both come from standard input".into()));
    }
    Ok((read_instance(instance, Purpose::Planning)?, open_input(plan)?))
}

/// Tells of the fault, if there is one.
fn report(replay: &Replay) -> ExitCode {
    let Some(fault) = &replay.fault else { return ExitCode::SUCCESS };
    tell(format_args!("pallets: invalid plan: {}", fault.cause));
    if !fault.drawing.is_empty() {
        tell(format_args!(
            "The cells around it before that move, with a dot for an empty one:\n{}",
            fault.drawing.trim_end()
        ));
    }
    ExitCode::FAILURE
}

fn check(files: &Files, json: bool) -> Result<ExitCode, Failure> {
    let (instance, plan) = open(files)?;
    let replay = replay(&instance, plan).map_err(|error| Failure::in_file(&files.plan, error))?;
    let status = report(&replay);
    let wait = replay.wait();
    let cause = replay.fault.map(|fault| fault.cause);
    let written = match cause {
        _ if json => {
            let mut object = json!({ "valid": cause.is_none(), "moves": replay.moves, "cause": cause, "wait": wait });
            object["departures"] = json!(instance.named(&replay.departures));
            if instance.has_steps() {
                object["steps"] = replay.steps.into();
            }
            writeln!(io::stdout(), "{object}")
        }
        None => {
            let steps = if instance.has_steps() { format!("{} steps, ", replay.steps) } else { String::new() };
            let wait = if instance.goal() == Goal::Wait { format!(", total wait {wait}") } else { String::new() };
            writeln!(io::stdout(), "valid: {steps}{} moves{wait}", replay.moves)
        }
        Some(_) => Ok(()),
    };
    match written {
        // A reader that has gone must not turn an invalid plan into success.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::Output(error)),
        _ => Ok(status),
    }
}

fn animate(files: &Files, output: Option<PathBuf>) -> Result<ExitCode, Failure> {
    let (instance, plan) = open(files)?;
    let title = files.instance.file_name().unwrap_or_default().to_string_lossy();
    let (page, replay) =
        animate_up_to_fault(&instance, plan, &title).map_err(|error| Failure::in_file(&files.plan, error))?;
    let output =
        output.unwrap_or_else(|| grid::page::path_beside(&files.plan, "plan", |title| title.starts_with("Pallets: ")));
    grid::guard_programs(&output)?;
    guard_map(&output, &files.instance, &instance)?;
    let status = report(&replay);
    grid::save(&output, &[&files.instance, &files.plan], page.as_bytes())?;
    tell(format_args!("wrote {output:?}"));
    Ok(status)
}
