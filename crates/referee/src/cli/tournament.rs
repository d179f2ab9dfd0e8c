//! `tournament`, and the files that it writes.

use super::arguments::Tournament;
use super::games::{default_seed, left_out_lines};
use super::observer::Detail;
use super::output::{json, print, tell};
use super::resume::Earlier;
use super::run::{status, Finished, Run};
use super::saving::{all_of, save};
use crate::contest::{Contest, Results};
use crate::names::file_name_for;
use crate::players::Lineup;
use crate::record::{read_record, Record};
use crate::report;
use crate::report::page::{feedback_page, is_feedback_title, public_page, scoreboard_page, MOST_SHOTS};
use crate::stats::ranking::{rank, Standing};
use fxhash::FxHashSet;
use grid::Failure;
use itertools::Itertools;
use std::fs::{self, File};
use std::io::Seek;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub(super) fn tournament(options: &Tournament) -> Result<ExitCode, Failure> {
    let Tournament { rivals, entries, resume, feedback, save_csv, save_xlsx, html, .. } = options;
    let settings = &rivals.settings;
    let (files, words) = settings.files_and_players(entries.is_some() || resume.is_some())?;
    let earlier = resume.as_deref().map(Earlier::open).transpose()?;
    let (lineup, contest) = match &earlier {
        Some(earlier) => (earlier.lineup(entries.as_slice(), &words)?, earlier.contest(settings, &files)?),
        None => {
            let lineup = Lineup::of_contest(entries.as_slice(), &words)?;
            let (sets, seed) = settings.boards(&files).load(|| default_seed(&lineup))?;
            (lineup, Contest { seed, rules: settings.rules(), is_ranked: true, sets, ..Contest::default() })
        }
    };
    let absolute = |path: &PathBuf| std::path::absolute(path).unwrap_or_default().to_string_lossy().into_owned();
    let downloads = lineup.downloads.iter().map(absolute).collect_vec();
    let record = settings.record.as_ref().or(resume.as_ref());
    let needs_games = feedback.is_some() || (html.is_some() && record.is_some() && downloads.is_empty());
    let temporary = |error| Failure::cannot("make a temporary file", error);
    let games = needs_games.then(tempfile::tempfile).transpose().map_err(temporary)?;
    feedback.iter().try_for_each(|folder| check_folder(folder))?;
    let other_outputs = [save_csv, save_xlsx, html, &settings.save_json].into_iter().flatten().collect_vec();
    other_outputs.iter().try_for_each(|output| grid::guard_inputs(output, resume.as_deref().as_slice()))?;
    let run = Run {
        contest: Contest { downloads, ..contest },
        earlier: earlier.as_ref(),
        jobs: rivals.jobs(),
        detail: Detail::default(),
        board_files: &files,
        record,
        games: games.as_ref().map(File::try_clone).transpose().map_err(temporary)?,
        other_outputs,
    };
    let Finished { results, mut written, .. } = run.play(&lineup)?;
    let standings = rank(&results);
    written.extend(write_tables(options, &results, &standings));
    written.extend(write_pages(options, &results, &standings, games.as_ref()));
    earlier.iter().for_each(|earlier| tell(earlier.changes(&results, &standings)));
    tell(left_out_lines(&lineup) + &report::fault_lines(&results));
    all_of(written).map(|()| status(&results))
}

fn write_tables(options: &Tournament, results: &Results, standings: &[Standing]) -> Vec<Result<(), Failure>> {
    let settings = &options.rivals.settings;
    let is_partial = results.is_interrupted();
    let as_json = || json(&report::json::tournament(results, standings));
    let as_csv = || report::standings_csv(results, standings);
    let mut written = vec![match (settings.json, options.csv) {
        (true, _) => print(as_json()),
        (_, true) => print(as_csv()),
        _ => print(report::standings_table(standings)),
    }];
    written.extend(settings.save_json.iter().map(|path| save(path, is_partial, as_json())));
    written.extend(options.save_csv.iter().map(|path| save(path, is_partial, as_csv())));
    written.extend(options.save_xlsx.iter().map(|path| {
        let workbook = report::standings_xlsx(results, standings).map_err(|error| Failure::in_file(path, error))?;
        save(path, is_partial, workbook)
    }));
    written
}

fn write_pages(
    options: &Tournament,
    results: &Results,
    standings: &[Standing],
    games: Option<&File>,
) -> Vec<Result<(), Failure>> {
    let scoreboard = options.html.iter().map(|path| {
        if results.contest.has_entries() {
            return save(path, results.is_interrupted(), public_page(results, standings));
        }
        // The scoreboard is worth having even where the games cannot go into it.
        let record = games.map(|games| read_games(games, MOST_SHOTS)).transpose();
        let record = record.inspect_err(|failure| tell(format!("referee: the scoreboard has no replays: {failure}\n")));
        save(path, results.is_interrupted(), scoreboard_page(results, standings, record.ok().flatten().as_ref()))
    });
    let feedback = options.feedback.iter().zip(games);
    let feedback =
        feedback.map(|(folder, games)| write_feedback(folder, results, standings, &read_games(games, usize::MAX)?));
    scoreboard.chain(feedback).collect()
}

/// They are those of this run, whatever became of its record.
fn read_games(mut games: &File, most_shots: usize) -> Result<Record, Failure> {
    games.rewind().map_err(|error| Failure::cannot("read the games", error))?;
    read_record(games, most_shots).map_err(|error| Failure::Usage(error.cause))
}

fn check_folder(folder: &Path) -> Result<(), Failure> {
    let probe = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    probe.map(drop).map_err(|error| Failure::in_file(folder, format_args!("cannot write pages into it: {error}")))
}

fn write_feedback(folder: &Path, results: &Results, standings: &[Standing], record: &Record) -> Result<(), Failure> {
    let received = standings.iter().filter(|standing| standing.is_received()).count();
    let students = standings.iter().filter(|standing| standing.contestant.is_entry || !results.contest.has_entries());
    // Some file systems take no notice of case.
    let mut taken = FxHashSet::default();
    let key = |path: &Path| path.to_string_lossy().to_lowercase();
    all_of(students.sorted_by_key(|standing| standing.player).map(|standing| {
        let wanted = folder.join(file_name_for(&standing.contestant.public_name) + ".html");
        let is_feedback = |path: &Path| grid::page::title_of(path).is_some_and(|title| is_feedback_title(&title));
        let path = grid::untaken_name(&wanted, |path| is_feedback(path) && !taken.contains(&key(path)));
        taken.insert(key(&path));
        save(&path, results.is_interrupted(), feedback_page(results, standing, received, record))
    }))
}
