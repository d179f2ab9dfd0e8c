//! The commands that run players.

use super::arguments::{Match, Play, Players, Tournament};
use crate::boards::builtin::builtin_sets;
use crate::boards::file::BoardSet;
use crate::record::Recorder;
use crate::report::{fault_details, fault_lines, outcome_line, standings_csv, standings_table, Comparison};
use crate::run::{progress_bar, run_all, run_set, stop_on_signals, Limits, Outcome, Program};
use crate::stats::ranking::rank;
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

pub(super) fn play(Play { settings, record, command }: Play) -> Result<ExitCode, Failure> {
    let (program, sets) = (Program::from_words(command)?, load_sets(&settings)?);
    let inputs = settings.files.iter().map(Path::new).chain(program.words.iter().map(Path::new)).collect_vec();
    let mut recorder = record.map(|path| Recorder::create(&path, &inputs, &program.name)).transpose()?;
    let played = play_sets(&program, &sets, &settings, &mut recorder);
    let recorded = recorder.map_or(Ok(()), Recorder::finish);
    let outcomes = played?;
    if settings.json {
        print_json(&PlayReport { sets: &outcomes, interrupted: outcomes.len() < sets.len() })
            .map_err(Failure::Output)?;
    }
    recorded.map(|()| status(outcomes.len(), sets.len(), outcomes.iter()))
}

fn play_sets(
    program: &Program,
    sets: &[BoardSet],
    settings: &Match,
    recorder: &mut Option<Recorder>,
) -> Result<Vec<Outcome>, Failure> {
    let (stop, bar, mut outcomes) = (stop_on_signals()?, progress_bar(sets, 1), Vec::new());
    let limits = Limits { time_limit: settings.time_limit, stop: &stop, spare_core: cores() >= 2 };
    for set in sets.iter().take_while(|_| !stop.load(Ordering::Relaxed)) {
        let end_position = bar.position() + set.boards.len() as u64;
        recorder.iter_mut().for_each(|recorder| recorder.begin_set(set));
        let outcome = run_set(program, set, limits, |game| {
            bar.inc(1);
            if let Some(recorder) = recorder {
                recorder.game(game);
            }
        });
        let Some(outcome) = outcome? else { break };
        recorder.iter_mut().for_each(|recorder| recorder.end_set(&outcome));
        bar.set_position(end_position);
        if !settings.json {
            bar.suspend(|| write!(io::stdout(), "{}\n{}", outcome_line(&outcome), fault_details(&outcome)))
                .map_err(Failure::Output)?;
        }
        outcomes.push(outcome);
    }
    Ok(outcomes)
}

pub(super) fn tournament(Tournament { players, csv }: &Tournament) -> Result<ExitCode, Failure> {
    contest(players, |names, outcomes, interrupted| {
        let standings = rank(names, outcomes);
        match (players.settings.json, csv) {
            (true, _) => print_json(&json!({ "players": standings, "interrupted": interrupted })),
            (_, true) => io::stdout().write_all(&standings_csv(&standings)?),
            _ => io::stdout().write_all(standings_table(&standings).as_bytes()),
        }
    })
}

pub(super) fn compare(players: &Players) -> Result<ExitCode, Failure> {
    if players.entries.len() != 2 {
        let given = players.entries.len();
        return Err(Failure::Usage(format!(
            "compare takes 2 players, not {given}; quote a command that has arguments"
        )));
    }
    contest(players, |names, outcomes, interrupted| {
        let comparison = Comparison::new([names[0], names[1]], outcomes, interrupted);
        match players.settings.json {
            true => print_json(&comparison),
            false => io::stdout().write_all(comparison.text().as_bytes()),
        }
    })
}

/// Runs every player on every set. `report` gets the names, the outcomes by set, and whether sets are missing.
fn contest(
    Players { settings, jobs, entries }: &Players,
    report: impl FnOnce(&[&str], &[Vec<Outcome>], bool) -> io::Result<()>,
) -> Result<ExitCode, Failure> {
    let players: Vec<Program> = entries.iter().map(|entry| Program::from_entry(entry)).try_collect()?;
    let (sets, stop) = (load_sets(settings)?, stop_on_signals()?);
    let jobs = jobs.map_or(cores(), NonZeroUsize::get);
    let limits = Limits { time_limit: settings.time_limit, stop: &stop, spare_core: cores() / 2 >= jobs };
    let outcomes = run_all(&players, &sets, limits, jobs)?;
    let names = players.iter().map(|player| player.name.as_str()).collect_vec();
    report(&names, &outcomes, outcomes.len() < sets.len()).map_err(Failure::Output)?;
    let _ = io::stderr().write_all(fault_lines(&names, &outcomes).as_bytes());
    Ok(status(outcomes.len(), sets.len(), outcomes.iter().flatten()))
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

fn load_sets(settings: &Match) -> Result<Vec<BoardSet>, Failure> {
    if settings.files.is_empty() {
        return builtin_sets(settings.seed, settings.rounds).map_err(Failure::Usage);
    }
    settings.files.iter().map(|path| BoardSet::open(path)).collect()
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
