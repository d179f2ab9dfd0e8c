//! `tournament`, and the files that it writes.

use super::arguments::Tournament;
use super::games::{default_seed, left_out_lines};
use super::observer::Detail;
use super::output::{json, print, tell};
use super::resume::Earlier;
use super::run::{status, Finished, Run};
use super::saving::{all_of, save};
use crate::contest::{Contest, Results};
use crate::entries::{roster_csv, Roster};
use crate::players::{absolute_text, Lineup};
use crate::record::{read_record, Record};
use crate::report;
use crate::report::page::{public_page, scoreboard_page, MOST_SHOTS};
use crate::stats::ranking::{rank, Standing};
use grid::Failure;
use itertools::Itertools;
use std::fs::File;
use std::io::Seek;
use std::process::ExitCode;

pub(super) fn tournament(options: &Tournament) -> Result<ExitCode, Failure> {
    let Tournament { rivals, entries, resume, feedback, save_csv, save_xlsx, html, .. } = options;
    let settings = &rivals.settings;
    let (files, words) = settings.files_and_players(!entries.is_empty() || resume.is_some())?;
    let earlier = resume.as_deref().map(|path| Earlier::open(path, &options.student)).transpose()?;
    let roster = options.roster.as_deref().map(Roster::open).transpose()?;
    let roster = roster.or(earlier.as_ref().map(|earlier| earlier.roster().clone())).unwrap_or_default();
    let (mut lineup, contest) = match &earlier {
        Some(earlier) => (earlier.lineup(entries, &roster, &words)?, earlier.contest(settings, &files)?),
        None => {
            let lineup = Lineup::of_contest(entries, &roster, &words)?;
            let (sets, seed) = settings.boards(&files).load(|| default_seed(&lineup))?;
            (lineup, Contest { seed, rules: settings.rules(), is_ranked: true, sets, ..Contest::default() })
        }
    };
    lineup.doubt_twins(|entry| earlier.as_ref().is_some_and(|earlier| earlier.is_kept(entry)));
    lineup.inputs.extend(options.roster.clone());
    let downloads = lineup.downloads.iter().map(|path| absolute_text(path)).collect_vec();
    let record = settings.record.as_ref().or(resume.as_ref());
    let needs_games = html.is_some() && record.is_some() && downloads.is_empty();
    let temporary = |error| Failure::cannot("make a temporary file", error);
    let games = needs_games.then(tempfile::tempfile).transpose().map_err(temporary)?;
    feedback.iter().try_for_each(|folder| super::feedback::check(folder))?;
    let other_outputs =
        [save_csv, save_xlsx, html, &options.save_roster, &settings.save_json].into_iter().flatten().collect_vec();
    other_outputs.iter().try_for_each(|output| grid::guard_inputs(output, resume.as_deref().as_slice()))?;
    let run = Run {
        contest: Contest { downloads, roster, ..contest },
        earlier: earlier.as_ref(),
        jobs: rivals.jobs(),
        detail: Detail::default(),
        board_files: &files,
        record,
        games: games.as_ref().map(File::try_clone).transpose().map_err(temporary)?,
        needs_samples: feedback.is_some(),
        other_outputs,
    };
    let Finished { results, samples, mut written, .. } = run.play(&lineup)?;
    let standings = rank(&results);
    written.extend(write_tables(options, &results, &standings));
    written.extend(
        html.iter().map(|path| save(path, results.is_interrupted(), scoreboard(&results, &standings, games.as_ref()))),
    );
    let students = earlier.as_ref().map_or(&[][..], Earlier::contestants);
    let pages = feedback.iter().zip(samples);
    written
        .extend(pages.map(|(path, samples)| super::feedback::write(path, &results, &standings, &samples?, students)));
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
    written.extend(options.save_roster.iter().map(|path| save(path, is_partial, roster_csv(&results.contest))));
    written.extend(options.save_xlsx.iter().map(|path| {
        let workbook = report::standings_xlsx(results, standings).map_err(|error| Failure::in_file(path, error))?;
        save(path, is_partial, workbook)
    }));
    written
}

fn scoreboard(results: &Results, standings: &[Standing], games: Option<&File>) -> String {
    if results.contest.has_entries() {
        return public_page(results, standings);
    }
    // The scoreboard is worth having even where the games cannot go into it.
    let record = games.map(read_games).transpose();
    let record = record.inspect_err(|failure| tell(format!("referee: the scoreboard has no replays: {failure}\n")));
    scoreboard_page(results, standings, record.ok().flatten().as_ref())
}

/// They are those of this run, whatever became of its record.
fn read_games(mut games: &File) -> Result<Record, Failure> {
    games.rewind().map_err(|error| Failure::cannot("read the games", error))?;
    read_record(games, MOST_SHOTS).map_err(|error| Failure::Usage(error.cause))
}
