//! A record's games as the data of a page. They are judged again here, so the page's script needs no rules.

use crate::boards::board::Board;
use crate::contest::Outcome;
use crate::game::{Reply, Score};
use crate::misses::AnalysedGame;
use crate::names::inert;
use crate::record::{Record, RecordedGame, RecordedRun, RecordedSet, SetKey};
use crate::verdict::{Fault, Verdict};
use fxhash::FxHashMap;
use itertools::Itertools;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
struct ShownBoard {
    rows: usize,
    cols: usize,
    /// The cells of each.
    ships: Vec<Vec<usize>>,
}

#[derive(Serialize)]
struct ShownGame {
    /// Each is 32 times its cell, plus 4 times the cause of its miss, plus its reply.
    shots: Vec<usize>,
    /// For each ship, the turn that sank it.
    sunk: Vec<Option<usize>>,
    finished: bool,
    turns: u64,
    misses: u64,
    /// By the number of the cause. The first counts the misses among shots that the record did not keep.
    causes: [u64; 5],
}

#[derive(Serialize)]
struct ShownRun<'a> {
    games: Vec<ShownGame>,
    verdict: Option<Verdict>,
    fault: Option<&'a Fault>,
    total: Score,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShownSet<'a> {
    name: String,
    size: usize,
    first_board: usize,
    boards: Vec<ShownBoard>,
    /// By player, for those that began the set.
    runs: BTreeMap<usize, ShownRun<'a>>,
}

fn shown_board(board: &Board) -> ShownBoard {
    let shape = board.shape();
    let ships = board.ships().map(|ship| ship.cells().map(|cell| shape.index(cell)).collect()).collect();
    ShownBoard { rows: shape.rows, cols: shape.cols, ships }
}

fn shown_game(RecordedGame { board, shots, turns, is_finished }: &RecordedGame) -> ShownGame {
    let ships = board.ships().enumerate();
    let owners: FxHashMap<_, _> = ships.flat_map(|(which, ship)| ship.cells().map(move |cell| (cell, which))).collect();
    let mut game = AnalysedGame::new(board);
    let mut shown = ShownGame {
        shots: Vec::new(),
        sunk: vec![None; board.ships().len()],
        finished: *is_finished,
        turns: *turns,
        misses: 0,
        causes: [0; 5],
    };
    for (turn, &index) in (1..).zip(shots) {
        let cell = board.shape().cell(index as usize);
        let (reply, cause) = game.shoot(cell);
        if reply == Reply::Sunk {
            shown.sunk[owners[&cell]].get_or_insert(turn);
        }
        cause.inspect(|&cause| shown.causes[cause as usize] += 1);
        shown.shots.push(32 * index as usize + 4 * cause.map_or(0, |cause| cause as usize) + reply as usize);
    }
    // A finished game has damaged every ship cell, whether the record kept those shots or not.
    let kept_hits = shots.len() as u64 - game.game().misses();
    shown.misses = turns.saturating_sub(if *is_finished { owners.len() as u64 } else { kept_hits });
    shown.causes[0] = shown.misses.saturating_sub(game.game().misses());
    shown
}

fn shown_run<'a>(RecordedRun { games, outcome }: &'a RecordedRun) -> ShownRun<'a> {
    let games = games.iter().map(shown_game).collect_vec();
    let finished = games.iter().filter(|game| game.finished);
    let total = Score::total(finished.map(|game| Score { turns: game.turns, misses: game.misses }));
    ShownRun {
        games,
        verdict: outcome.as_ref().map(Outcome::verdict),
        fault: outcome.as_ref().and_then(Outcome::fault),
        total,
    }
}

/// It holds no board but those that the shown players reached.
fn shown_set<'a>(set: &'a RecordedSet, name: &str, only: Option<usize>) -> ShownSet<'a> {
    let shown = set.runs.iter().filter(|(&player, _)| only.is_none_or(|only| only == player));
    let runs: BTreeMap<usize, ShownRun> =
        shown.map(|(&player, run)| (if only.is_some() { 0 } else { player }, shown_run(run))).collect();
    let reached = runs.values().map(|run| run.games.len()).max().unwrap_or(0);
    let boards = set.boards.iter().take(reached).map(|board| shown_board(board)).collect();
    ShownSet { name: inert(name), size: set.size, first_board: set.first_board, boards, runs }
}

/// All the sets, or `only` those that one player began.
pub(super) fn shown_sets(record: &Record, only: Option<usize>) -> impl Iterator<Item = (&SetKey, &RecordedSet)> {
    record.sets.iter().filter(move |(_, set)| only.is_none_or(|only| set.runs.contains_key(&only)))
}

/// JSON for a script element. With `only`, it is of that one player. `set_names` replace the record's, by number.
pub(super) fn page_data(record: &Record, only: Option<usize>, set_names: &[String]) -> String {
    #[derive(Serialize)]
    struct Data<'a> {
        players: Vec<String>,
        sets: Vec<ShownSet<'a>>,
    }
    let players = only.map_or(&record.players[..], |only| &record.players[only..=only]);
    let sets = shown_sets(record, only)
        .map(|(&(number, _), set)| shown_set(set, set_names.get(number).unwrap_or(&set.name), only));
    let data = Data { players: players.iter().map(|name| inert(name)).collect(), sets: sets.collect() };
    // Only `<` could end the script element that holds the data, and JSON has it inside strings alone.
    serde_json::to_string(&data).expect("the keys are strings").replace('<', "\\u003c")
}
