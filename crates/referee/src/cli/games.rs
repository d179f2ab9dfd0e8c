//! `play` and `compare`.

use super::arguments::{Play, Rivals};
use super::boards::secret_seed;
use super::observer::Detail;
use super::output::{json, print, tell};
use super::run::{status, Finished, Run};
use super::saving::{all_of, save};
use crate::contest::Contest;
use crate::entries::Roster;
use crate::names::inert;
use crate::players::Lineup;
use crate::report::{self, Comparison};
use grid::Failure;
use itertools::Itertools;
use std::process::ExitCode;

pub(super) fn play(options: &Play) -> Result<ExitCode, Failure> {
    let Play { settings, board, entry, student, roster, trace, save_input } = options;
    let (files, words) = settings.files_and_players(!entry.is_empty())?;
    let roster = roster.as_deref().map(Roster::open).transpose()?.unwrap_or_default();
    let lineup = match &entry[..] {
        [] => Lineup::of_words(&words)?,
        _ if !words.is_empty() => return Err(Failure::Usage("give --entry or a player, not both".into())),
        paths => Lineup::of_entry(paths, &roster, student.as_deref())?,
    };
    let (mut sets, seed) = settings.boards(&files).load(|| 0)?;
    if let Some(board) = board {
        let needs_one = |_| Failure::Usage("--board needs one set: a board file, or --set NAME".into());
        sets = vec![sets.into_iter().exactly_one().map_err(needs_one)?.pick(board.clone())?];
    }
    let run = Run {
        contest: Contest { seed, rules: settings.rules(), sets, ..Contest::default() },
        jobs: 1,
        detail: Detail { prints_sets: !settings.json, traces: *trace, keeps_input: save_input.is_some() },
        board_files: &files,
        record: settings.record.as_ref(),
        other_outputs: save_input.iter().chain(&settings.save_json).collect(),
        ..Run::default()
    };
    let Finished { results, input, mut written, .. } = run.play(&lineup)?;
    let as_json = json(&report::json::play(&results));
    let text = report::program_lines(&results.contest.contestants[0]) + &report::misses_table(&results);
    written.push(print(if settings.json { &as_json } else { &text }));
    if let Some(path) = save_input {
        tell(format!("referee: the saved input is that of {:?}\n", input.set));
        written.push(save(path, results.is_interrupted(), input.text));
    }
    written.extend(settings.save_json.iter().map(|path| save(path, results.is_interrupted(), &as_json)));
    all_of(written).map(|()| status(&results))
}

pub(super) fn compare(rivals: &Rivals) -> Result<ExitCode, Failure> {
    let settings = &rivals.settings;
    let (files, words) = settings.files_and_players(false)?;
    let mut lineup = Lineup::of_contest(&[], &Roster::default(), &words)?;
    lineup.players.iter_mut().for_each(|player| player.contestant.doubt = None);
    tell(left_out_lines(&lineup));
    let given = lineup.players.len();
    if given != 2 {
        return Err(Failure::Usage(format!(
            "compare takes 2 players, not {given}; quote a command that has arguments"
        )));
    }
    let (sets, seed) = settings.boards(&files).load(|| default_seed(&lineup))?;
    let run = Run {
        contest: Contest { seed, rules: settings.rules(), sets, ..Contest::default() },
        jobs: rivals.jobs(),
        board_files: &files,
        record: settings.record.as_ref(),
        other_outputs: settings.save_json.iter().collect(),
        ..Run::default()
    };
    let Finished { results, mut written, .. } = run.play(&lineup)?;
    let comparison = Comparison::new(&results);
    written.push(print(if settings.json { json(&comparison) } else { comparison.text() }));
    let programs: String = results.contest.contestants.iter().map(report::program_lines).collect();
    tell(programs + &comparison.warning() + &report::fault_lines(&results));
    written.extend(settings.save_json.iter().map(|path| save(path, results.is_interrupted(), json(&comparison))));
    all_of(written).map(|()| status(&results))
}

/// An entry could have been written for the boards that anyone can print.
pub(super) fn default_seed(lineup: &Lineup) -> u64 {
    if lineup.players.iter().any(|player| player.contestant.is_entry) {
        secret_seed()
    } else {
        0
    }
}

pub(super) fn left_out_lines(lineup: &Lineup) -> String {
    lineup.left_out.iter().map(|sentence| inert(sentence) + "\n").collect()
}
