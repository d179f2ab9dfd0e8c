//! The pages, each with what its readers may see.
//!
//! A template gets only what is put into a `Page` here, so this file alone decides what a hand-out holds.

use super::counted;
use super::faults::exception;
use super::games::{page_data, shown_sets};
use crate::boards::file::BoardSet;
use crate::contest::{Contest, Contestant, PassedOver, Results, Rules, RunId};
use crate::names::{inert, make_distinct};
use crate::record::Record;
use crate::stats::ranking::{rank, SetPoints, Standing};
use crate::verdict::{Fault, Verdict};
use itertools::Itertools;
use minijinja::{context, Environment, Value};
use serde::Serialize;
use std::path::Path;

/// A page holds every shot, so it can take no more than a browser can.
pub(crate) const MOST_SHOTS: usize = 20_000_000;
const TITLE: &str = "Battleship: ";
const FEEDBACK_TITLE: &str = "Battleship feedback: ";

#[derive(Default, Serialize)]
struct Page<'a> {
    title: String,
    standings: Vec<Row<'a>>,
    missing_sets: Vec<String>,
    seed: Option<u64>,
    /// How one student's points came about.
    reckoning: Option<String>,
    /// The seconds for a set, on a student's page.
    time_limit: Option<f64>,
    /// The games.
    data: Option<String>,
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    /// Its place, points, sets passed and chiqui-points.
    figures: [Option<usize>; 4],
    doubt: Option<&'a str>,
    sets: Vec<SetCell<'a>>,
    has_fresh_boards: bool,
    program: Option<&'a str>,
    passed_over: &'a [PassedOver],
}

#[derive(Serialize)]
struct SetCell<'a> {
    name: String,
    verdict: Verdict,
    turns: Option<u64>,
    chiqui_points: usize,
    has_started: bool,
    /// For a student, that on the sample boards.
    fault: Option<&'a Fault>,
    exception: Option<String>,
    sample: Option<FailedSample>,
    /// Of its games within the page.
    address: Option<String>,
}

/// The sample of a set that a student has failed: a board file to save, and the command that plays it.
#[derive(Serialize)]
struct FailedSample {
    /// On the sample boards.
    verdict: Verdict,
    file: String,
    text: String,
    command: String,
}

pub(crate) fn is_replay_title(title: &str) -> bool {
    title.starts_with(TITLE) && !title.ends_with("scoreboard")
}

/// Whose feedback page the file holds, as HTML.
pub(crate) fn feedback_name(path: &Path) -> Option<String> {
    let title = grid::page::title_of(path)?;
    Some(title.strip_prefix(FEEDBACK_TITLE)?.trim_end_matches(" (partial)").into())
}

/// Places, points, verdicts and turns: what the whole class may see.
fn public_row<'a>(standing: &'a Standing, set_names: &[String]) -> Row<'a> {
    let cell = |set: &SetPoints| SetCell {
        name: set_names[set.run.set].clone(),
        verdict: set.outcome.verdict(),
        turns: set.turns(),
        chiqui_points: set.chiqui_points,
        has_started: set.outcome.has_started(),
        fault: None,
        exception: None,
        sample: None,
        address: None,
    };
    Row {
        name: &standing.contestant.public_name,
        figures: standing.figures(),
        doubt: None,
        sets: standing.sets.iter().map(cell).collect(),
        has_fresh_boards: standing.contestant.fresh_seed.is_some(),
        program: None,
        passed_over: &[],
    }
}

/// Also its files, its faults and the way to its games, which are shown with those of `players`.
fn coachs_row<'a>(standing: &'a Standing, set_names: &[String], record: Option<&Record>, players: &[usize]) -> Row<'a> {
    let mut row = students_row(standing, set_names);
    let players = players.iter().map(|player| player + 1).join(",");
    for (cell, set) in row.sets.iter_mut().zip(&standing.sets) {
        let place = record.and_then(|record| record.sets.keys().position(|&key| key == record.key(set.run)));
        cell.fault = set.outcome.fault();
        cell.exception = exception(set.outcome);
        cell.address = place.map(|place| format!("#set={}&players={players}", place + 1));
    }
    Row { doubt: standing.contestant.doubt.as_deref(), ..row }
}

/// Also its files.
fn students_row<'a>(standing: &'a Standing, set_names: &[String]) -> Row<'a> {
    let Contestant { name, program, passed_over, .. } = standing.contestant;
    Row { name, program: program.as_deref(), passed_over, ..public_row(standing, set_names) }
}

/// A board file goes by its name alone.
fn public_set_names(contest: &Contest) -> Vec<String> {
    let name = |path: &Path| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
    let mut names = contest.sets.iter().map(|set| name(set.name.as_ref())).collect_vec();
    make_distinct(&mut names);
    names
}

/// Its title ends in `kind`.
fn page_of<'a>(results: &Results, set_names: &[String], kind: &str) -> Page<'a> {
    let finished = results.finished_sets();
    let missing = (0..set_names.len()).filter(|set| !finished.contains(set));
    let title = format!("{TITLE}{}{kind}", if results.is_interrupted() { "partial " } else { "" });
    Page { title, missing_sets: missing.map(|set| set_names[set].clone()).collect(), ..Page::default() }
}

fn whole_view(results: &Results, standings: &[Standing], record: Option<&Record>, kind: &str) -> String {
    let set_names = results.contest.sets.iter().map(|set| set.name.clone()).collect_vec();
    let rows = standings.iter().map(|standing| {
        let rival = results.contest.graded().map(|(other, _)| other).find(|&other| other != standing.player);
        coachs_row(standing, &set_names, record, &[standing.player].into_iter().chain(rival).collect_vec())
    });
    render(Page {
        standings: rows.collect(),
        seed: results.contest.seed,
        data: record.filter(|record| !record.sets.is_empty()).map(|record| page_data(record, None, &[])),
        ..page_of(results, &set_names, kind)
    })
}

/// All that the record holds, with the standings of a tournament in front.
pub(crate) fn replay_page(record: &Record) -> String {
    let players = record.players.join(", ");
    match record.results() {
        Some(results) if results.contest.is_ranked => {
            whole_view(&results, &rank(&results), Some(record), "replay of a tournament")
        }
        Some(results) => whole_view(&results, &[], Some(record), &format!("replay of {players}")),
        None => render(Page {
            title: format!("{TITLE}replay of {players}"),
            data: Some(page_data(record, None, &[])),
            ..Page::default()
        }),
    }
}

/// Of the user's own players.
pub(crate) fn scoreboard_page(results: &Results, standings: &[Standing], record: Option<&Record>) -> String {
    whole_view(results, standings, record, "scoreboard")
}

/// For the whole class.
pub(crate) fn public_page(results: &Results, standings: &[Standing]) -> String {
    let set_names = public_set_names(&results.contest);
    let standings = standings.iter().map(|standing| public_row(standing, &set_names)).collect();
    render(Page { standings, ..page_of(results, &set_names, "scoreboard") })
}

/// For one student, of the `received` who handed in a program. Of a run on the secret boards it takes only the verdict
/// and the turns. `samples` has a short set and a whole one for each of the contest's.
pub(crate) fn feedback_page(results: &Results, standing: &Standing, received: usize, samples: &Record) -> String {
    let set_names = public_set_names(&results.contest);
    let sample_names = set_names.iter().flat_map(|name| [(); 2].map(|()| format!("sample of {name}"))).collect_vec();
    let only = Some(standing.player);
    let mut row = students_row(standing, &set_names);
    for (cell, set) in row.sets.iter_mut().zip(&standing.sets) {
        cell.fault = set.outcome.fault().filter(|_| !set.outcome.has_started());
        let Some((place, (&(number, _), _))) =
            shown_sets(samples, only).find_position(|((own, _), _)| own / 2 == set.run.set)
        else {
            continue;
        };
        cell.address = Some(format!("#set={}&players=1", place + 1));
        let outcome = samples.run(RunId { set: number, ..set.run }).and_then(|run| run.outcome.as_ref());
        if let Some((outcome, contest)) = outcome.zip(samples.contest.as_ref()).filter(|_| !set.outcome.passed()) {
            cell.fault = outcome.fault();
            cell.exception = exception(outcome);
            cell.sample = Some(failed_sample(set.run, &contest.sets[number], outcome.verdict(), &contest.rules));
        }
    }
    render(Page {
        title: format!(
            "{FEEDBACK_TITLE}{}{}",
            standing.contestant.name,
            if results.is_interrupted() { " (partial)" } else { "" }
        ),
        standings: vec![row],
        reckoning: (!standing.sets.is_empty() || standing.contestant.doubt.is_some())
            .then(|| reckoning(standing, received)),
        time_limit: Some(results.contest.rules.time().as_secs_f64()),
        data: shown_sets(samples, only).next().map(|_| page_data(samples, only, &sample_names)),
        ..page_of(results, &set_names, "")
    })
}

fn failed_sample(run: RunId, sample: &BoardSet, verdict: Verdict, rules: &Rules) -> FailedSample {
    let file = format!("sample-{}.txt", run.set + 1);
    // The coach's own sandbox is nothing that a student has, or should see.
    let options = Rules { wrap: None, ..rules.clone() }.arguments();
    let command =
        ["referee", "play", &file].into_iter().chain(options.iter().map(String::as_str)).join(" ") + " --entry .";
    FailedSample { verdict, file, text: format!("{}\n{}", sample.boards.len(), sample.boards.iter().join("")), command }
}

fn reckoning(standing: &Standing, received: usize) -> String {
    let Standing { place, points, chiqui_points, sets, .. } = standing;
    if standing.contestant.doubt.is_some() {
        return "Your entry has no grade yet, since your coach has to say which program is to play.".into();
    }
    if !standing.is_received() {
        return "Your entry holds no program, so it comes last and gets 0 points.".into();
    }
    if standing.sets_passed() == 0 {
        return "You passed no set, and so get 0 points.".into();
    }
    let passed = format!("You passed {} of {}", standing.sets_passed(), counted(sets.len(), "set", "sets"));
    let terms = sets.iter().map(|set| set.chiqui_points).join(" + ");
    let sum = if sets.len() > 1 { format!("{terms} = {chiqui_points}") } else { terms };
    let ahead = format!("Of the {} received, {} had more", counted(received, "program", "programs"), place - 1);
    let formula = format!("100 × ({received} − {place} + 1) / {received}");
    format!("{passed}, and a failed set gives nothing. Your chiqui-points are {sum}. {ahead}, so your place is {place}. That place gets {formula} points, rounded up: {points}.")
}

fn render(page: Page) -> String {
    let style = [grid::page::STYLE, include_str!("../../page/replay.css")].concat();
    let script = grid::page::join_scripts(&[
        include_str!("../../page/board.js"),
        include_str!("../../page/analysis.js"),
        include_str!("../../page/place.js"),
        include_str!("../../page/replay.js"),
    ]);
    let mut environment = Environment::new();
    environment.add_filter("inert", |text: &str| inert(text));
    // A browser breaks a line at a space, but not at the marks that join the words of a file's name.
    environment.add_filter("words", |text: &str| text.split_inclusive(['_', '/', '.']).map(String::from).collect_vec());
    for (name, template) in
        [("controls.html", grid::page::CONTROLS), ("scoreboard.html", include_str!("../../page/scoreboard.html"))]
    {
        environment.add_template(name, template).expect("the built-in template is valid");
    }
    let failed = page.standings.iter().flat_map(|row| &row.sets).filter(|set| set.turns.is_none());
    let verdicts_met = failed.map(|set| (set.verdict.to_string(), set.verdict.meaning())).unique().collect_vec();
    let values = context! { style, script, verdicts_met, ..Value::from_serialize(page) };
    environment
        .render_named_str("replay.html", include_str!("../../page/replay.html"), values)
        .expect("the built-in template is valid")
}
