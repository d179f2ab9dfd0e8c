//! The rules of one game, without any I/O.

use crate::boards::board::Board;
use fxhash::FxHashMap;
use grid::Cell;
use serde::Serialize;

/// The answer to a shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    /// `AGUA`.
    Water,
    /// `TOCADO`.
    Hit,
    /// `HUNDIDO`, also for any later shot at a sunk ship.
    Sunk,
}

impl Reply {
    const WORDS: [(Reply, &'static str); 3] =
        [(Reply::Water, "AGUA"), (Reply::Hit, "TOCADO"), (Reply::Sunk, "HUNDIDO")];

    pub(crate) fn word(self) -> &'static str {
        Reply::WORDS[self as usize].1
    }

    pub(crate) fn from_word(word: &[u8]) -> Option<Reply> {
        Reply::WORDS.iter().find(|(_, known)| word.eq_ignore_ascii_case(known.as_bytes())).map(|&(reply, _)| reply)
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Score {
    pub turns: u64,
    pub misses: u64,
}

impl Score {
    /// A set's figures, in every report and page, are this sum over the boards that were finished.
    pub fn total(finished_boards: impl IntoIterator<Item = Score>) -> Score {
        let add = |sum: Score, board: Score| Score {
            turns: sum.turns.saturating_add(board.turns),
            misses: sum.misses.saturating_add(board.misses),
        };
        finished_boards.into_iter().fold(Score { turns: 0, misses: 0 }, add)
    }
}

/// A game in progress. Starting one costs its ships' cells, and a shot takes constant time.
///
/// ```
/// use referee::{Game, Generator, Placement, Reply};
///
/// let shape = grid::Shape { rows: 1, cols: 2 };
/// let board = Generator::new(1, Placement::Sequential).board(shape, [0, 1, 0, 0, 0]).unwrap();
/// let mut game = Game::new(&board);
/// assert_eq!([0, 0, 1].map(|index| game.shoot(shape.cell(index))), [Reply::Hit, Reply::Hit, Reply::Sunk]);
/// assert_eq!((game.ships_afloat(), game.turns(), game.misses()), (0, 3, 1));
/// ```
pub struct Game {
    /// For each cell of a ship: which ship, and whether that cell is damaged.
    parts: FxHashMap<Cell, (usize, bool)>,
    intact_cells: Vec<usize>,
    afloat: usize,
    turns: u64,
    misses: u64,
}

impl Game {
    /// Starts a game with every ship intact.
    pub fn new(board: &Board) -> Game {
        let parts =
            board.ships().enumerate().flat_map(|(which, ship)| ship.cells().map(move |cell| (cell, (which, false))));
        let intact_cells = board.ships().map(|ship| ship.size).collect();
        Game { parts: parts.collect(), intact_cells, afloat: board.ships().len(), turns: 0, misses: 0 }
    }

    /// Takes one turn. The caller checks that the cell is on the board.
    pub fn shoot(&mut self, cell: Cell) -> Reply {
        self.turns += 1;
        let Some((ship, damaged)) = self.parts.get_mut(&cell) else {
            self.misses += 1;
            return Reply::Water;
        };
        let intact = &mut self.intact_cells[*ship];
        if std::mem::replace(damaged, true) {
            self.misses += 1;
        } else {
            *intact -= 1;
            self.afloat -= usize::from(*intact == 0);
        }
        if *intact == 0 {
            Reply::Sunk
        } else {
            Reply::Hit
        }
    }

    /// The ships not yet sunk.
    pub fn ships_afloat(&self) -> usize {
        self.afloat
    }

    /// The shots so far.
    pub fn turns(&self) -> u64 {
        self.turns
    }

    /// The shots that damaged nothing.
    pub fn misses(&self) -> u64 {
        self.misses
    }
}
