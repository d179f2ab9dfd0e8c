//! Reads a record, and checks it.

use super::{Entry, Header, FORMAT, VERSION};
use crate::boards::board::{Board, MAX_SIDE};
use crate::boards::file::add_row;
use crate::run::{Fault, Verdict};
use grid::{InputError, Shape, Utf8Reader};
use std::io::{BufRead, BufReader, Read};

/// The longest game on the largest board takes half of this.
const LONGEST_LINE: u64 = 32 << 20;
/// A page holds every shot, so it can take no more than a browser can.
const MOST_SHOTS: usize = 20_000_000;

pub(crate) struct Record {
    pub player: String,
    pub sets: Vec<RecordedSet>,
    /// The last line, if the run was cut off in the middle of it.
    pub cut_line: Option<u64>,
}

pub(crate) struct RecordedSet {
    pub name: String,
    pub boards: usize,
    pub games: Vec<RecordedGame>,
    /// `None` if the run was interrupted.
    pub verdict: Option<Verdict>,
    pub fault: Option<Fault>,
}

pub(crate) struct RecordedGame {
    pub board: Board,
    pub shots: Vec<u32>,
    pub turns: u64,
}

pub(crate) fn read_record(input: impl Read) -> Result<Record, InputError> {
    let mut input = BufReader::new(Utf8Reader::from(input));
    let mut text = Vec::new();
    let header = read_line(&mut input, &mut text).and_then(|()| read_header(&text));
    let player = header.map_err(|cause| InputError { line: 1, cause })?;
    let (mut record, mut shots) = (Record { player, sets: Vec::new(), cut_line: None }, 0);
    for line in 2.. {
        let at_line = |cause: String| InputError { line, cause };
        read_line(&mut input, &mut text).map_err(at_line)?;
        match serde_json::from_slice(&text) {
            _ if text.is_empty() => break,
            _ if text.trim_ascii().is_empty() => {}
            Ok(entry) => shots += add(entry, &mut record.sets).map_err(at_line)?,
            Err(error) if error.is_eof() && !text.ends_with(b"\n") => record.cut_line = Some(line),
            Err(error) => return Err(at_line(format!("not an entry of a record, from column {}", error.column()))),
        }
        if shots > MOST_SHOTS {
            return Err(at_line(format!("the record is past the limit of {MOST_SHOTS} shots for one page")));
        }
    }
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

fn read_header(text: &[u8]) -> Result<String, String> {
    let header = serde_json::from_slice::<Header>(text);
    match header.ok().filter(|header| header.format == FORMAT) {
        Some(Header { version: VERSION, player, .. }) => Ok(player),
        Some(Header { version, .. }) => Err(format!("the record has version {version}; this referee reads {VERSION}")),
        None => Err("this is not a record as `referee play --record` writes it".into()),
    }
}

/// Returns the number of shots added.
fn add(entry: Entry, sets: &mut Vec<RecordedSet>) -> Result<usize, String> {
    let open_set = sets.last_mut().filter(|set| set.verdict.is_none()).ok_or("this entry is outside any set");
    match entry {
        Entry::Set { name, boards } => {
            sets.push(RecordedSet { name, boards, games: vec![], verdict: None, fault: None });
        }
        Entry::End { verdict, fault, .. } => {
            let set = open_set?;
            (set.verdict, set.fault) = (Some(verdict), fault);
        }
        Entry::Game { board, shots, turns, .. } => {
            let (board, count) = (read_picture(&board)?, shots.len());
            if let Some(shot) = shots.iter().find(|&&shot| shot as usize >= board.shape().area()) {
                return Err(format!("the shot at cell {shot} is off the board"));
            }
            if turns < count as u64 {
                return Err(format!("the game has {count} shots in {turns} turns"));
            }
            open_set?.games.push(RecordedGame { board, shots: shots.into_owned(), turns });
            return Ok(count);
        }
    }
    Ok(0)
}

fn read_picture(rows: &[String]) -> Result<Board, String> {
    let (shape, mut occupied) = (Shape { rows: rows.len(), cols: rows.first().map_or(0, String::len) }, Vec::new());
    if shape.area() == 0 || shape.rows.max(shape.cols) as u64 > MAX_SIDE {
        return Err(format!("a board's sides must be from 1 to {MAX_SIDE}"));
    }
    rows.iter().try_for_each(|row| add_row(row.as_bytes(), shape.cols, &mut occupied))?;
    Board::from_picture(shape, &occupied).map_err(|(_, cause)| cause)
}
