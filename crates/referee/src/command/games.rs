//! The commands that run players.

use super::arguments::{Field, Play, Tournament, Trial};
use crate::board_set::BoardSet;
use crate::builtin_sets::builtin_sets;
use crate::ranking::rank;
use crate::record::Recorder;
use crate::report::{fault_details, fault_lines, outcome_line, standings_csv, standings_table, Comparison};
use crate::run::{progress_bar, run_all, run_set, stop_on_signals, Outcome, Program, Terms};
use grid::Failure;
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;
use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::Ordering;
use std::thread;

/// What shells report after Ctrl-C.
const INTERRUPTED: u8 = 130;

#[derive(Serialize)]
struct PlayReport<'a> {
    sets: &'a [Outcome],
    interrupted: bool,
}

pub(super) fn play(Play { trial, record, command }: Play) -> Result<ExitCode, Failure> {
    let (program, sets) = (Program::from_words(command)?, load_sets(&trial)?);
    let inputs = trial.files.iter().map(Path::new).chain(program.words.iter().map(Path::new)).collect_vec();
    let mut recorder = record.map(|path| Recorder::create(&path, &inputs, &program.name)).transpose()?;
    let played = play_sets(&program, &sets, &trial, &mut recorder);
    let recorded = recorder.map_or(Ok(()), Recorder::finish);
    let outcomes = played?;
    if trial.json {
        print_json(&PlayReport { sets: &outcomes, interrupted: outcomes.len() < sets.len() })?;
    }
    recorded.map(|()| status(outcomes.len(), sets.len(), outcomes.iter()))
}

fn play_sets(
    program: &Program,
    sets: &[BoardSet],
    trial: &Trial,
    recorder: &mut Option<Recorder>,
) -> Result<Vec<Outcome>, Failure> {
    let (stop, bar, mut outcomes) = (stop_on_signals()?, progress_bar(sets, 1), Vec::new());
    let terms = Terms { time_limit: trial.time_limit, stop: &stop, spare_core: cores() >= 2 };
    for set in sets.iter().take_while(|_| !stop.load(Ordering::Relaxed)) {
        let end_position = bar.position() + set.boards.len() as u64;
        recorder.iter_mut().for_each(|recorder| recorder.begin_set(set));
        let outcome = run_set(program, set, terms, |game| {
            bar.inc(1);
            if let Some(recorder) = recorder {
                recorder.game(game);
            }
        });
        let Some(outcome) = outcome? else { break };
        recorder.iter_mut().for_each(|recorder| recorder.end_set(&outcome));
        bar.set_position(end_position);
        if !trial.json {
            bar.suspend(|| write!(io::stdout(), "{}\n{}", outcome_line(&outcome), fault_details(&outcome)))?;
        }
        outcomes.push(outcome);
    }
    Ok(outcomes)
}

pub(super) fn tournament(Tournament { field, csv }: &Tournament) -> Result<ExitCode, Failure> {
    contest(field, |names, outcomes, interrupted| {
        let standings = rank(names, outcomes);
        match (field.trial.json, csv) {
            (true, _) => print_json(&json!({ "players": standings, "interrupted": interrupted })),
            (_, true) => io::stdout().write_all(&standings_csv(&standings)?),
            _ => io::stdout().write_all(standings_table(&standings).as_bytes()),
        }
    })
}

pub(super) fn compare(field: &Field) -> Result<ExitCode, Failure> {
    if field.players.len() != 2 {
        let given = field.players.len();
        return Err(Failure::Usage(format!(
            "compare takes 2 players, not {given}; quote a command that has arguments"
        )));
    }
    contest(field, |names, outcomes, interrupted| {
        let comparison = Comparison::new([names[0], names[1]], outcomes, interrupted);
        match field.trial.json {
            true => print_json(&comparison),
            false => io::stdout().write_all(comparison.text().as_bytes()),
        }
    })
}

/// Runs every player on every set. `report` gets the names, the outcomes by set, and whether sets are missing.
fn contest(
    Field { trial, jobs, players }: &Field,
    report: impl FnOnce(&[&str], &[Vec<Outcome>], bool) -> io::Result<()>,
) -> Result<ExitCode, Failure> {
    let players: Vec<Program> = players.iter().map(|entry| Program::from_entry(entry)).try_collect()?;
    let (sets, stop) = (load_sets(trial)?, stop_on_signals()?);
    let jobs = jobs.map_or(cores(), NonZeroUsize::get);
    let terms = Terms { time_limit: trial.time_limit, stop: &stop, spare_core: cores() / 2 >= jobs };
    let outcomes = run_all(&players, &sets, terms, jobs)?;
    let names = players.iter().map(|player| player.name.as_str()).collect_vec();
    report(&names, &outcomes, outcomes.len() < sets.len())?;
    let _ = io::stderr().write_all(fault_lines(&names, &outcomes).as_bytes());
    Ok(status(outcomes.len(), sets.len(), outcomes.iter().flatten()))
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

fn load_sets(trial: &Trial) -> Result<Vec<BoardSet>, Failure> {
    if trial.files.is_empty() {
        return builtin_sets(trial.seed, trial.rounds).map_err(Failure::Usage);
    }
    trial.files.iter().map(|path| BoardSet::open(path)).collect()
}

fn print_json(value: &impl Serialize) -> io::Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut output, value)?;
    writeln!(output).and_then(|()| output.flush())
}

fn status<'a>(finished: usize, sets: usize, mut outcomes: impl Iterator<Item = &'a Outcome>) -> ExitCode {
    if finished < sets {
        let _ = writeln!(io::stderr(), "referee: interrupted after {finished} of {sets} sets");
        return ExitCode::from(INTERRUPTED);
    }
    ExitCode::from(u8::from(!outcomes.all(Outcome::passed)))
}
