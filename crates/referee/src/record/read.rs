//! Reads a record, and checks it.

use super::{Header, Line, FORMAT, LATEST_VERSION};
use crate::boards::board::{Board, MAX_SIDE};
use crate::boards::file::add_row;
use crate::contest::{Contest, Outcome, Results, RunId};
use crate::game::Score;
use crate::names::make_distinct;
use crate::verdict::{Fault, Verdict};
use grid::{InputError, Shape, Utf8Reader};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};
use std::sync::Arc;

/// The longest game on the largest board takes half of this.
const LONGEST_LINE: u64 = 32 << 20;

/// A set's number, and the seed of its boards if they are fresh.
pub(crate) type SetKey = (usize, Option<u64>);

pub(crate) struct Record {
    pub players: Vec<String>,
    /// Those that any player began.
    pub sets: BTreeMap<SetKey, RecordedSet>,
    /// From version 3 on, with every board.
    pub contest: Option<Contest>,
    /// The last line, if the run was cut off in the middle of it.
    pub cut_line: Option<u64>,
}

pub(crate) struct RecordedSet {
    pub name: String,
    pub size: usize,
    pub first_board: usize,
    /// Those that any player reached.
    pub boards: Vec<Arc<Board>>,
    /// By player, for those that began the set.
    pub runs: BTreeMap<usize, RecordedRun>,
}

#[derive(Default)]
pub(crate) struct RecordedRun {
    pub games: Vec<RecordedGame>,
    /// `None` if the run was interrupted.
    pub outcome: Option<Outcome>,
}

pub(crate) struct RecordedGame {
    pub board: Arc<Board>,
    pub shots: Vec<u32>,
    pub turns: u64,
    pub is_finished: bool,
}

impl Record {
    /// For a record that knows its contest.
    pub fn results(&self) -> Option<Results> {
        let runs = self.sets.iter().flat_map(|(&(set, _), recorded)| {
            recorded.runs.iter().map(move |(&player, run)| (RunId { set, player }, run))
        });
        let outcomes = runs.filter_map(|(id, run)| Some((id, run.outcome.clone()?))).collect();
        Some(Results { contest: self.contest.clone()?, outcomes })
    }

    pub fn key(&self, run: RunId) -> SetKey {
        (run.set, self.contest.as_ref().and_then(|contest| contest.contestants.get(run.player)?.fresh_seed))
    }

    pub fn run(&self, run: RunId) -> Option<&RecordedRun> {
        self.sets.get(&self.key(run))?.runs.get(&run.player)
    }

    /// In version 1 a line is of the last set.
    fn open_run(&mut self, run: Option<RunId>) -> Result<(&mut RecordedSet, usize), String> {
        let run = run.unwrap_or(RunId { set: self.sets.len().saturating_sub(1), player: 0 });
        let key = self.key(run);
        let is_open = |set: &&mut RecordedSet| set.runs.get(&run.player).is_some_and(|run| run.outcome.is_none());
        Ok((self.sets.get_mut(&key).filter(is_open).ok_or("this entry is outside any set")?, run.player))
    }
}

/// It is refused once it has more than `most_shots`.
pub(crate) fn read_record(input: impl Read, most_shots: usize) -> Result<Record, InputError> {
    let mut input = BufReader::new(Utf8Reader::from(input));
    let mut text = Vec::new();
    let header = read_line(&mut input, &mut text).and_then(|()| read_header(&text));
    let (mut record, sizes) = header.map_err(|cause| InputError { line: 1, cause })?;
    let mut shots = 0;
    for line in 2.. {
        let at_line = |cause: String| InputError { line, cause };
        read_line(&mut input, &mut text).map_err(at_line)?;
        match serde_json::from_slice(&text) {
            _ if text.is_empty() => {
                if record
                    .contest
                    .iter()
                    .any(|contest| !contest.sets.iter().map(|set| set.boards.len()).eq(sizes.iter().copied()))
                {
                    let cause = "the record does not hold the boards that its first line counts".into();
                    return Err(InputError { line: line - 1, cause });
                }
                break;
            }
            _ if text.trim_ascii().is_empty() => {}
            Ok(entry) => shots += add(entry, &mut record).map_err(at_line)?,
            Err(error) if error.is_eof() && !text.ends_with(b"\n") => record.cut_line = Some(line),
            Err(error) => return Err(at_line(format!("not an entry of a record, from column {}", error.column()))),
        }
        if shots > most_shots {
            return Err(at_line(format!("the record is past the limit of {most_shots} shots for one page")));
        }
    }
    make_distinct(record.sets.values_mut().map(|set| &mut set.name));
    Ok(record)
}

fn read_line(input: &mut impl BufRead, text: &mut Vec<u8>) -> Result<(), String> {
    text.clear();
    let length = input.take(LONGEST_LINE).read_until(b'\n', text).map_err(|error| format!("cannot read: {error}"))?;
    if length as u64 == LONGEST_LINE {
        return Err(format!("a line is past the limit of {LONGEST_LINE} bytes"));
    }
    Ok(())
}

/// With the number of boards in each set.
fn read_header(text: &[u8]) -> Result<(Record, Vec<usize>), String> {
    let header = serde_json::from_slice::<Header>(text).ok().filter(|header| header.format == FORMAT);
    let Header { version, player, players, boards, contest, .. } =
        header.ok_or("this is not a record as `referee play --record` writes it")?;
    let (players, contest) = match version {
        1 => (vec![player.unwrap_or_default()], None),
        2 => (players, None),
        3..=LATEST_VERSION => {
            let contest = contest.filter(|contest| contest.contestants.len() == players.len());
            (players, Some(contest.ok_or("the record's description of its contest is damaged")?.into_owned()))
        }
        _ => return Err(format!("the record has version {version}; this referee reads up to {LATEST_VERSION}")),
    };
    if players.is_empty() {
        return Err("the record names no player".into());
    }
    Ok((Record { players, sets: BTreeMap::new(), contest, cut_line: None }, boards))
}

/// The first releases did not record whether the last line was refused, but worded the cause so.
fn migrated(fault: Fault) -> Fault {
    let by_wording = fault.cause.starts_with("FIN came too early") || fault.cause.ends_with("after the last FIN");
    Fault { is_last_refused: fault.is_last_refused.or(Some(by_wording)), ..fault }
}

/// A finished game has damaged every cell of every ship once.
fn score(game: &RecordedGame) -> Score {
    let hits: usize = game.board.ships().map(|ship| ship.size).sum();
    Score { turns: game.turns, misses: game.turns.saturating_sub(hits as u64) }
}

/// Returns the number of shots added.
fn add(line: Line, record: &mut Record) -> Result<usize, String> {
    match line {
        Line::Board { set, rows } => {
            let set = record.contest.as_mut().and_then(|contest| contest.sets.get_mut(set));
            set.ok_or("this board belongs to no set")?.boards.push(read_picture(&rows)?);
        }
        Line::Partial { .. } => {}
        Line::Set { run, name, boards: size, first_board } => {
            let run @ RunId { set, player } = run.unwrap_or(RunId { set: record.sets.len(), player: 0 });
            if player >= record.players.len() {
                return Err(format!("the record has no player {player}"));
            }
            if record.contest.as_ref().is_some_and(|contest| set >= contest.sets.len()) {
                return Err(format!("the record has no set {set}"));
            }
            let key = record.key(run);
            let name = if key.1.is_some() { format!("{name} (fresh boards)") } else { name };
            let first_board = first_board.unwrap_or(1);
            let new = RecordedSet { name, size, first_board, boards: Vec::new(), runs: BTreeMap::new() };
            record.sets.entry(key).or_insert(new).runs.insert(player, RecordedRun::default());
        }
        Line::End { run, verdict, cost, has_started, miss_causes, fault } => {
            let (set, player) = record.open_run(run)?;
            if (verdict == Verdict::Ok) != fault.is_none() {
                return Err(format!("the verdict {verdict} does not go with its fault"));
            }
            let run = set.runs.entry(player).or_default();
            let boards: Vec<Score> = run.games.iter().filter(|game| game.is_finished).map(score).collect();
            let due = fault.as_ref().map_or(set.size, |fault| fault.board.saturating_sub(set.first_board));
            if !(due..=set.size).contains(&boards.len()) {
                return Err(format!(
                    "the record has lost lines: this run finished {due} games, and it holds {}",
                    boards.len()
                ));
            }
            let fault = fault.map(|fault| Fault { verdict, ..migrated(*fault) });
            run.outcome = Some(Outcome { boards, miss_causes, cost: has_started.then_some(cost), fault });
        }
        Line::Game { run, board, shots, turns, finished } => {
            let board = read_picture(&board)?;
            let count = shots.len();
            if let Some(shot) = shots.iter().find(|&&shot| shot as usize >= board.shape().area()) {
                return Err(format!("the shot at cell {shot} is off the board"));
            }
            if turns < count as u64 {
                return Err(format!("the game has {count} shots in {turns} turns"));
            }
            let (RecordedSet { boards, runs, .. }, player) = record.open_run(run)?;
            let games = &mut runs.entry(player).or_default().games;
            match boards.get(games.len()) {
                Some(known) if **known != board => {
                    return Err("another player had a different board here, so the record may have lost lines".into())
                }
                Some(_) => {}
                None => boards.push(Arc::new(board)),
            }
            let board = Arc::clone(&boards[games.len()]);
            games.push(RecordedGame { board, shots: shots.into_owned(), turns, is_finished: finished });
            return Ok(count);
        }
    }
    Ok(0)
}

fn read_picture(rows: &[String]) -> Result<Board, String> {
    let shape = Shape { rows: rows.len(), cols: rows.first().map_or(0, String::len) };
    let mut occupied = Vec::new();
    if shape.area() == 0 || shape.rows.max(shape.cols) as u64 > MAX_SIDE {
        return Err(format!("a board's sides must be from 1 to {MAX_SIDE}"));
    }
    rows.iter().try_for_each(|row| add_row(row.as_bytes(), shape.cols, &mut occupied))?;
    Board::from_picture(shape, &occupied).map_err(|(_, cause)| cause)
}
