//! A store and its order, read from text.

use grid::{Cell, InputError, Shape, Tokens};
use std::fmt;
use std::io::Read;

const MAX_SIDE: u64 = 1_000;

/// A full store with the door in its last cell, and distinct pallets requested from it.
///
/// ```
/// let instance = pallets::Instance::read("3x2\nRequest: 02,04,01,05".as_bytes()).unwrap();
/// assert_eq!(instance, pallets::Instance::read("3 2 2 4 1 5".as_bytes()).unwrap());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance {
    pub(crate) shape: Shape,
    /// Cell indexes from 0, in the order in which they must leave.
    pub(crate) requests: Vec<usize>,
}

/// An order that a store of one row or column cannot serve.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Impossible {
    wanted: usize,
    blocker: usize,
}

impl fmt::Display for Impossible {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (wanted, blocker) = (self.wanted + 1, self.blocker + 1);
        write!(f, "impossible order: pallet {wanted} cannot pass pallet {blocker} in a store one cell wide")
    }
}

impl std::error::Error for Impossible {}

impl Instance {
    /// Reads `ROWS COLS` or `ROWSxCOLS`, an optional `Request:`, then the requested cells.
    pub fn read(input: impl Read) -> Result<Instance, InputError> {
        let mut tokens = Tokens::new(input).with_commas();
        let shape = read_shape(&mut tokens)?;
        let (mut requests, mut requested) = (Vec::new(), vec![false; shape.area()]);
        while !tokens.at_end()? {
            let word = tokens.word("a requested cell")?.to_vec();
            let digits = if requests.is_empty() { without_label(&word) } else { &word };
            if digits.is_empty() {
                continue;
            }
            let number = tokens.parse(digits, "a requested cell", 1..=shape.area() as u64)? as usize;
            if number == shape.area() {
                return Err(tokens.error(format!("cell {number} is the door, and holds no pallet")));
            }
            if std::mem::replace(&mut requested[number - 1], true) {
                return Err(tokens.error(format!("cell {number} is requested twice")));
            }
            requests.push(number - 1);
        }
        Ok(Instance { shape, requests })
    }

    pub(crate) fn door(&self) -> usize {
        self.shape.area() - 1
    }

    /// The rows and the columns between a cell and the door.
    pub(crate) fn offsets(&self, index: usize) -> (usize, usize) {
        let Cell { row, col } = self.shape.cell(index);
        (self.shape.rows - 1 - row, self.shape.cols - 1 - col)
    }

    pub(crate) fn distance(&self, index: usize) -> usize {
        let (down, across) = self.offsets(index);
        down + across
    }

    pub(crate) fn check_possible(&self) -> Result<(), Impossible> {
        let outward = (0..self.door()).rev().filter(|_| self.shape.rows == 1 || self.shape.cols == 1);
        let clash = self.requests.iter().zip(outward).find(|&(&wanted, nearest)| wanted != nearest);
        clash.map_or(Ok(()), |(&wanted, blocker)| Err(Impossible { wanted, blocker }))
    }
}

/// Takes `3 2`, `3x2`, `3 x 2` and `3x2:`.
fn read_shape(tokens: &mut Tokens<impl Read>) -> Result<Shape, InputError> {
    const NAMES: [&str; 2] = ["the number of rows", "the number of columns"];
    let mut sides = Vec::new();
    while let Some(name) = NAMES.get(sides.len()) {
        let word = String::from_utf8_lossy(tokens.word(name)?).into_owned();
        for digits in word.trim_end_matches(':').split(['x', 'X', '×']).filter(|digits| !digits.is_empty()) {
            let name = NAMES.get(sides.len()).ok_or_else(|| tokens.error("a store has two sides, not three"))?;
            sides.push(tokens.parse(digits.as_bytes(), name, 1..=MAX_SIDE)? as usize);
        }
    }
    Ok(Shape { rows: sides[0], cols: sides[1] })
}

fn without_label(word: &[u8]) -> &[u8] {
    let labelled =
        |label: &&str| word.get(..label.len()).is_some_and(|head| head.eq_ignore_ascii_case(label.as_bytes()));
    ["requests:", "request:", "req:"].into_iter().find(labelled).map_or(word, |label| &word[label.len()..])
}
