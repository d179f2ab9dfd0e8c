//! The `pallets` command.

use clap::{Args, Parser, Subcommand};
use grid::{exit_on_failure, open_input, Failure};
use indicatif::{ProgressBar, ProgressStyle};
use pallets::{Budget, Instance, Planner, Rejection, Summary};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

const BAR_STEPS: u64 = 100;

/// Plans ordered retrieval from a sliding-puzzle warehouse
#[derive(Parser)]
#[command(name = "pallets", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    plan: Plan,
}

#[derive(Args)]
struct Plan {
    /// The instance: ROWS COLS, then the requested cells
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Wall clock to spend on a shorter plan
    #[arg(long, value_name = "MS", default_value_t = 8000)]
    budget_ms: u64,
    /// Count work in place of time, so that a seed always gives the same plan; 1 is about a millisecond
    #[arg(long, value_name = "N", conflicts_with = "budget_ms")]
    work: Option<u64>,
    /// Varies the search
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(Subcommand)]
enum Command {
    /// Replays a plan, and names its first illegal move
    Check { instance: PathBuf, plan: PathBuf },
    /// Writes a page that plays a plan
    Animate {
        instance: PathBuf,
        plan: PathBuf,
        #[arg(long, value_name = "PAGE.html")]
        output: PathBuf,
    },
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let ended = match &arguments.command {
        None => plan(&arguments.plan),
        Some(Command::Check { instance, plan }) => check(instance, plan),
        Some(Command::Animate { instance, plan, output }) => animate(instance, plan, output),
    };
    exit_on_failure("pallets", ended)
}

fn read_instance(path: &Path) -> Result<Instance, Failure> {
    Instance::read(open_input(path)?).map_err(|error| Failure::in_file(path, error))
}

fn tell(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

fn plan(options: &Plan) -> Result<ExitCode, Failure> {
    let instance = read_instance(&options.file)?;
    let planner = match Planner::new(&instance) {
        Ok(planner) => planner,
        Err(impossible) => {
            tell(format_args!("pallets: {impossible}"));
            return Ok(ExitCode::FAILURE);
        }
    };
    let time = Budget::Time(Duration::from_millis(options.budget_ms));
    let budget = options.work.map_or(time, |work| Budget::Work(work.saturating_mul(1_000_000)));
    let style = ProgressStyle::with_template("planning {wide_bar} {percent}%").expect("the template is valid");
    let bar = ProgressBar::new(BAR_STEPS).with_style(style);
    let progress = |share: f64| {
        let step = (share * BAR_STEPS as f64) as u64;
        if step > bar.position() {
            bar.set_position(step);
        }
    };
    let (mut output, mut written) = (BufWriter::with_capacity(1 << 16, io::stdout().lock()), Ok(()));
    let (mut separator, on_screen) = ("", io::stdout().is_terminal());
    let summary = planner.plan(budget, options.seed, &progress, |made| {
        if on_screen && separator.is_empty() {
            bar.finish_and_clear();
        }
        written = write!(output, "{}{made}", std::mem::replace(&mut separator, ","));
        if written.is_ok() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    bar.finish_and_clear();
    written.and_then(|()| writeln!(output)).and_then(|()| output.flush()).map_err(Failure::Output)?;
    report(summary);
    Ok(ExitCode::SUCCESS)
}

fn report(Summary { moves, lower_bound, .. }: Summary) {
    if moves == lower_bound {
        tell(format_args!("{moves} moves, proven shortest"));
    } else if io::stderr().is_terminal() {
        let gap = 100.0 * (moves - lower_bound) as f64 / lower_bound as f64;
        tell(format_args!("{moves} moves, lower bound {lower_bound}, gap {gap:.1}%"));
    }
}

fn rejected(plan: &Path, rejection: Rejection) -> Result<ExitCode, Failure> {
    if let Rejection::Unreadable(error) = rejection {
        return Err(Failure::in_file(plan, error));
    }
    tell(format_args!("pallets: invalid plan: {rejection}"));
    Ok(ExitCode::FAILURE)
}

fn check(instance: &Path, plan: &Path) -> Result<ExitCode, Failure> {
    match pallets::check(&read_instance(instance)?, open_input(plan)?) {
        Ok(moves) => {
            writeln!(io::stdout(), "valid: {moves} moves").map(|()| ExitCode::SUCCESS).map_err(Failure::Output)
        }
        Err(rejection) => rejected(plan, rejection),
    }
}

fn animate(instance: &Path, plan: &Path, output: &Path) -> Result<ExitCode, Failure> {
    let title = instance.file_name().unwrap_or_default().to_string_lossy();
    match pallets::animate(&read_instance(instance)?, open_input(plan)?, &title) {
        Ok(page) => grid::save(output, &[instance, plan], page.as_bytes()).map(|()| ExitCode::SUCCESS),
        Err(rejection) => rejected(plan, rejection),
    }
}
