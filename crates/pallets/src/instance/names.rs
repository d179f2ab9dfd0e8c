//! A pallet is known by its label on a drawn floor, or else by its first cell.

use super::Instance;
use crate::plan::Departure;
use serde::Serialize;
use std::fmt;

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub(crate) enum Name<'a> {
    Label(&'a str),
    /// Counted from 1.
    Cell(usize),
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            // A terminal would obey control characters.
            Name::Label(label) => f.write_str(&label.replace(char::is_control, "\u{FFFD}")),
            Name::Cell(cell) => cell.fmt(f),
        }
    }
}

#[derive(Serialize)]
struct NamedDeparture<'a> {
    pallet: Name<'a>,
    step: u64,
    door: usize,
}

impl Instance {
    /// Of the pallet that starts on the cell with this index.
    pub(crate) fn name_of(&self, cell: usize) -> Name<'_> {
        self.labels.get(&cell).map_or(Name::Cell(cell + 1), |label| Name::Label(label))
    }

    /// The departures as JSON has them, each with its pallet's label if it has one.
    pub fn named(&self, departures: &[Departure]) -> impl Serialize + '_ {
        departures
            .iter()
            .map(|&Departure { pallet, step, door }| NamedDeparture { pallet: self.name_of(pallet - 1), step, door })
            .collect::<Vec<_>>()
    }
}

/// A cell as a reader finds it in a drawing.
pub(crate) fn describe(shape: grid::Shape, cell: usize) -> String {
    let grid::Cell { row, col } = shape.cell(cell);
    format!("cell {} (row {}, column {})", cell + 1, row + 1, col + 1)
}
