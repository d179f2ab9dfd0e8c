//! The protocol over a whole set, without any I/O: lines in, replies out.

use crate::boards::board::Board;
use crate::boards::file::BoardSet;
use crate::game::{Reply, Score};
use crate::misses::{AnalysedGame, MissCause, MissCounts};
use crate::verdict::{Exchange, Fault};
use grid::{quoted, Cell, Shape};
use itertools::Itertools;
use std::collections::VecDeque;

const EXCHANGES_KEPT: usize = 8;

/// A game that is over, or that the player failed.
pub(crate) struct Played<'a> {
    pub board: &'a Board,
    /// Cells in reading order. A player that never stops has only its first shots here.
    pub shots: &'a [u32],
    pub turns: u64,
    pub finished: bool,
}

/// Why a line is a wrong answer.
pub(crate) struct Refusal {
    pub cause: String,
    pub hint: Option<&'static str>,
}

impl Refusal {
    pub fn of(cause: String) -> Refusal {
        Refusal { cause, hint: None }
    }
}

pub(crate) struct Interactor<'a> {
    set: &'a BoardSet,
    /// `None` after the last `FIN`.
    game: Option<AnalysedGame>,
    shots: Vec<u32>,
    scores: Vec<Score>,
    miss_causes: MissCounts,
    /// On this board: the last shots that were all repeats, and those after the last ship.
    repeats_in_a_row: u64,
    needless_turns: u64,
    last_shot: Option<Cell>,
    is_last_refused: bool,
    exchanges: VecDeque<(Vec<u8>, Option<Reply>)>,
}

impl<'a> Interactor<'a> {
    pub fn new(set: &'a BoardSet) -> Interactor<'a> {
        Interactor {
            set,
            game: None,
            shots: Vec::new(),
            scores: Vec::new(),
            miss_causes: MissCounts::default(),
            repeats_in_a_row: 0,
            needless_turns: 0,
            last_shot: None,
            is_last_refused: false,
            exchanges: VecDeque::new(),
        }
    }

    pub fn open(&mut self, replies: &mut Vec<u8>) {
        replies.extend(format!("{}\n", self.set.boards.len()).bytes());
        self.next_board(replies);
    }

    pub fn is_over(&self) -> bool {
        self.scores.len() == self.set.boards.len()
    }

    pub fn has_had_a_shot(&self) -> bool {
        self.last_shot.is_some()
    }

    pub fn is_board_cleared(&self) -> bool {
        self.game.as_ref().is_some_and(|analysed| analysed.game().ships_afloat() == 0)
    }

    /// The shots since the last ship sank.
    pub fn needless_turns(&self) -> u64 {
        self.needless_turns
    }

    /// The last shot, if the player has done nothing but repeat for longer than chance explains.
    pub fn endless_repeat(&self) -> Option<Cell> {
        let turns = self.game.as_ref()?.game().turns();
        self.last_shot.filter(|_| self.repeats_in_a_row >= 5 && 2 * self.repeats_in_a_row > turns)
    }

    /// Takes a line without its end, or says why it is a wrong answer.
    pub fn hear(&mut self, line: &[u8], replies: &mut Vec<u8>, watch: impl FnMut(Played)) -> Result<(), Refusal> {
        let text = line.trim_ascii();
        self.remember(text);
        self.answer(text, replies, watch).inspect_err(|_| self.is_last_refused = true)
    }

    fn answer(&mut self, text: &[u8], replies: &mut Vec<u8>, mut watch: impl FnMut(Played)) -> Result<(), Refusal> {
        let (Some(analysed), Some(board)) = (&mut self.game, self.set.boards.get(self.scores.len())) else {
            return if text.is_empty() {
                Ok(())
            } else {
                Err(Refusal {
                    hint: debug_hint(text),
                    ..Refusal::of(format!("{} came after the last FIN", quoted(text)))
                })
            };
        };
        let game = analysed.game();
        if text == b"FIN" {
            if game.ships_afloat() > 0 {
                return Err(Refusal::of(format!("FIN came too early; ships still afloat: {}", game.ships_afloat())));
            }
            watch(Played { board, shots: &self.shots, turns: game.turns(), finished: true });
            self.scores.push(Score { turns: game.turns(), misses: game.misses() });
            self.miss_causes = self.miss_causes + analysed.counts();
            self.next_board(replies);
            return Ok(());
        }
        let cell = parse_shot(text, board.shape())?;
        self.needless_turns += u64::from(game.ships_afloat() == 0);
        let (reply, miss) = analysed.shoot(cell);
        self.repeats_in_a_row = if miss == Some(MissCause::Repeat) { self.repeats_in_a_row + 1 } else { 0 };
        self.last_shot = Some(cell);
        replies.extend(reply.word().as_bytes());
        replies.push(b'\n');
        if self.shots.len() < 2 * board.shape().area() + 1000 {
            self.shots.push(board.shape().index(cell) as u32);
        }
        if let Some(last) = self.exchanges.back_mut() {
            last.1 = Some(reply);
        }
        Ok(())
    }

    pub fn unfinished(&self) -> Option<Played<'_>> {
        let board = self.set.boards.get(self.scores.len())?;
        let turns = self.game.as_ref()?.game().turns();
        Some(Played { board, shots: &self.shots, turns, finished: false })
    }

    /// A fault at the turn that is due. After the last `FIN` that is still on the last board.
    pub fn fault(&self, cause: String) -> Fault {
        let turns =
            self.game.as_ref().map(|analysed| analysed.game().turns()).or(self.scores.last().map(|score| score.turns));
        let exchange = |(line, reply): &(Vec<u8>, Option<Reply>)| Exchange {
            player: String::from_utf8_lossy(line).into_owned(),
            referee: reply.map(|reply| reply.word().to_string()),
        };
        Fault {
            board: self.set.first_number() - 1 + self.set.boards.len().min(self.scores.len() + 1),
            turn: turns.unwrap_or(0) + 1,
            cause,
            exchanges: self.exchanges.iter().map(exchange).collect(),
            is_last_refused: Some(self.is_last_refused),
            ..Fault::default()
        }
    }

    /// The boards that were finished, and their misses.
    pub fn finished(self) -> (Vec<Score>, MissCounts) {
        (self.scores, self.miss_causes)
    }

    fn next_board(&mut self, replies: &mut Vec<u8>) {
        let board = self.set.boards.get(self.scores.len());
        replies.extend(board.map(Board::header).unwrap_or_default().as_bytes());
        self.game = board.map(AnalysedGame::new);
        self.repeats_in_a_row = 0;
        self.needless_turns = 0;
        self.shots.clear();
    }

    fn remember(&mut self, text: &[u8]) {
        let oldest = if self.exchanges.len() == EXCHANGES_KEPT { self.exchanges.pop_front() } else { None };
        let mut buffer = oldest.unwrap_or_default().0;
        text.clone_into(&mut buffer);
        self.exchanges.push_back((buffer, None));
    }
}

fn parse_shot(text: &[u8], shape: Shape) -> Result<Cell, Refusal> {
    let words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let Some((Some(row), Some(col))) = words.map(coordinate).collect_tuple() else {
        let cause = format!("expected a row and a column, or FIN, but got {}{}", quoted(text), diagnosis(text));
        return Err(Refusal { cause, hint: debug_hint(text) });
    };
    let cell = Cell { row, col };
    if !shape.contains(cell) {
        let Shape { rows, cols } = shape;
        let cause = format!("the shot {} is off the {rows}x{cols} board, whose cells count from 0", quoted(text));
        let is_swapped = shape.contains(Cell { row: col, col: row });
        let hint = is_swapped.then_some(
            "With its numbers swapped the shot would be on the board. The row comes first, and then the column.",
        );
        return Err(Refusal { cause, hint });
    }
    Ok(cell)
}

/// A negative or enormous number is well formed, and off every board.
fn coordinate(word: &[u8]) -> Option<usize> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    let append = |value: usize, digit: &u8| value.saturating_mul(10).saturating_add(usize::from(digit - b'0'));
    let value = (!digits.is_empty() && digits.iter().all(u8::is_ascii_digit)).then(|| digits.iter().fold(0, append))?;
    Some(if digits.len() < word.len() { usize::MAX } else { value })
}

fn debug_hint(text: &[u8]) -> Option<&'static str> {
    let is_prose =
        text.iter().any(u8::is_ascii_alphabetic) && !text.eq_ignore_ascii_case(b"FIN") && diagnosis(text).is_empty();
    is_prose.then_some("Standard output is for shots and FIN alone. Write anything else to standard error: cerr in C++, file=sys.stderr in Python.")
}

fn diagnosis(text: &[u8]) -> &'static str {
    match text {
        [] => ", an empty line",
        _ if text.contains(&0) => ", which looks like UTF-16",
        [0xEF, 0xBB, 0xBF, ..] => ", which starts with a byte-order mark",
        _ if text.contains(&0x1A) => ", which holds a Ctrl-Z",
        _ if text.eq_ignore_ascii_case(b"FIN") => "; FIN takes capitals",
        _ => "",
    }
}
