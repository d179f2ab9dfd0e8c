//! Results as text, JSON, CSV and pages. Whatever a user or a player wrote stays plain text in each.

mod comparison;
mod csv;
mod faults;
mod games;
pub(crate) mod json;
mod outcome;
pub(crate) mod page;
mod repeat;
mod standings;
mod xlsx;

pub(crate) use self::csv::standings_csv;
pub(crate) use comparison::Comparison;
pub(crate) use faults::{fault_lines, FaultDetails};
pub(crate) use outcome::{misses_table, outcome_line, program_lines};
pub(crate) use standings::{moved_points, standings_table};
pub(crate) use xlsx::standings_xlsx;

use crate::contest::Contestant;
use crate::names::inert;
use comfy_table::{presets, CellAlignment, Table};
use itertools::Itertools;

/// Aligns rows: the columns in `words` to the left, and the others to the right, `gap` apart.
pub(crate) fn table(rows: impl IntoIterator<Item = Vec<String>>, words: &[usize], gap: u16) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING);
    table.add_rows(rows.into_iter().map(|row| row.iter().map(|cell| inert(cell)).collect::<Vec<String>>()));
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, gap));
        column.set_cell_alignment(if words.contains(&index) { CellAlignment::Left } else { CellAlignment::Right });
    }
    table.trim_fmt() + "\n"
}

pub(crate) fn headings<const COUNT: usize>(words: [&str; COUNT]) -> Vec<String> {
    words.map(String::from).to_vec()
}

/// `1 board`, `2 boards`.
pub(crate) fn counted(count: impl std::fmt::Display, one: &str, many: &str) -> String {
    let count = count.to_string();
    format!("{count} {}", if count == "1" { one } else { many })
}

/// A set's name, quoted if it would be taken for the row that sums the table up.
fn set_label(name: &str, summary: &str) -> String {
    if name.trim() == summary {
        format!("{name:?}")
    } else {
        name.into()
    }
}

/// For one cell of a spreadsheet.
fn passed_over_text(contestant: &Contestant) -> String {
    let text = contestant.passed_over.iter().map(|passed| format!("{} ({})", passed.file, passed.reason)).join("; ");
    format!("{text:.1000}")
}
