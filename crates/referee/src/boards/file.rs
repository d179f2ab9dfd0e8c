//! Reads board files.

use crate::boards::board::{Board, Fleet, MAX_BOARDS, MAX_SIDE};
use crate::boards::builtin::placement_of;
use crate::boards::generate::Generator;
use grid::{open_input, quoted, Failure, InputError, Shape, Tokens};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

/// The boards that one run of a player gets.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct BoardSet {
    pub name: String,
    #[serde(skip)]
    pub boards: Vec<Board>,
    /// Counted from 1, where boards were picked from a larger set.
    pub picked: Option<RangeInclusive<usize>>,
    /// The arguments of `referee play` that name the set.
    pub arguments: Vec<String>,
}

impl BoardSet {
    /// The path `-` is standard input.
    pub fn open(path: &Path) -> Result<BoardSet, Failure> {
        let boards = read_boards(open_input(path)?).map_err(|error| Failure::in_file(path, error))?;
        let name = path.to_string_lossy().into_owned();
        Ok(BoardSet { arguments: vec![name.clone()], name, boards, ..BoardSet::default() })
    }

    /// Keeps some boards, counted from 1.
    pub fn pick(mut self, numbers: RangeInclusive<usize>) -> Result<BoardSet, Failure> {
        if *numbers.end() > self.boards.len() {
            return Err(Failure::Usage(format!(
                "{:?} has {} boards, and none numbered {}",
                self.name,
                self.boards.len(),
                numbers.end()
            )));
        }
        let boards = self.boards.drain(numbers.start() - 1..*numbers.end()).collect();
        Ok(BoardSet { boards, picked: Some(numbers), ..self })
    }

    /// Boards of the sizes and fleets of its first ones, which tell nothing else of those. A fleet for which no layout
    /// is found is left out.
    pub fn sample(&self, boards: usize) -> BoardSet {
        // The seed 0 itself would draw a coach's own file again, if that was drawn with it.
        let seed = Generator::new(0, placement_of(self.kind())).below(usize::MAX) as u64;
        let mut generator = Generator::new(seed, placement_of(self.kind()));
        let boards = self.boards.iter().take(boards).filter_map(|own| generator.board(own.shape(), own.fleet()).ok());
        BoardSet { boards: boards.collect(), ..self.clone() }
    }

    /// Its name, less the round of a built-in set.
    pub fn kind(&self) -> &str {
        let is_builtin = self.arguments.len() > 1;
        self.name.trim_end_matches(|letter: char| is_builtin && (letter == '-' || letter.is_ascii_digit()))
    }

    /// The number that its first board has in the whole set.
    pub fn first_number(&self) -> usize {
        self.picked.as_ref().map_or(1, |numbers| *numbers.start())
    }
}

/// Reads a board file: the number of boards, then each one's sides, counts of ships and picture.
///
/// ```
/// let boards = referee::read_boards("1\n2 3\n1 1 0 0 0\n##.\n..#\n".as_bytes()).unwrap();
/// assert_eq!(boards[0].fleet(), [1, 1, 0, 0, 0]);
/// ```
pub fn read_boards(input: impl Read) -> Result<Vec<Board>, InputError> {
    let mut tokens = Tokens::new(input);
    let promised = tokens.number("the number of boards", 0..=MAX_BOARDS)?;
    let mut boards = Vec::new();
    for read in 0..promised {
        if tokens.at_end()? {
            return Err(tokens.error(format!("the input ends after {read} of its {promised} boards")));
        }
        boards.push(read_board(&mut tokens)?);
    }
    if !tokens.at_end()? {
        let extra = quoted(tokens.word("more text")?);
        return Err(tokens.error(format!("{extra} follows the last of the {promised} boards")));
    }
    Ok(boards)
}

/// The two lines that open a board.
pub(crate) fn read_header(tokens: &mut Tokens<impl Read>) -> Result<(Shape, Fleet), InputError> {
    let rows = tokens.number("the number of rows", 1..=MAX_SIDE)? as usize;
    let cols = tokens.number("the number of columns", 1..=MAX_SIDE)? as usize;
    let mut fleet = Fleet::default();
    for count in &mut fleet {
        *count = tokens.number("a count of ships", 0..=MAX_SIDE * MAX_SIDE)? as usize;
    }
    Ok((Shape { rows, cols }, fleet))
}

fn read_board(tokens: &mut Tokens<impl Read>) -> Result<Board, InputError> {
    let (shape, fleet) = read_header(tokens)?;
    let fleet_line = tokens.line();
    let mut row_lines = Vec::new();
    let mut occupied = Vec::new();
    for _ in 0..shape.rows {
        let added = add_row(tokens.word("a row of the board")?, shape.cols, &mut occupied);
        added.map_err(|cause| tokens.error(cause))?;
        row_lines.push(tokens.line());
    }
    let board = Board::from_picture(shape, &occupied)
        .map_err(|(cell, cause)| InputError { line: row_lines[cell.row], cause })?;
    if board.fleet() != fleet {
        let said = fleet.iter().join(" ");
        let held = board.fleet().iter().join(" ");
        return Err(InputError {
            line: fleet_line,
            cause: format!("the counts say {said}, but the board holds {held}"),
        });
    }
    Ok(board)
}

pub(crate) fn add_row(row: &[u8], cols: usize, occupied: &mut Vec<bool>) -> Result<(), String> {
    if row.iter().any(|mark| !b".#".contains(mark)) {
        return Err(format!("a row holds only . and #, not {}", quoted(row)));
    }
    if row.len() != cols {
        return Err(format!("a row must have {cols} cells with no spaces between, not {}", row.len()));
    }
    occupied.extend(row.iter().map(|&mark| mark == b'#'));
    Ok(())
}
