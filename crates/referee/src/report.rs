//! Results as text, JSON and CSV. Whatever a user or a player wrote stays plain text in each.

mod comparison;
mod outcome;
mod replay;
mod standings;

pub(crate) use comparison::Comparison;
pub(crate) use outcome::{fault_details, fault_lines, outcome_line};
pub(crate) use replay::replay_page;
pub(crate) use standings::{standings_csv, standings_table};

use comfy_table::{presets, CellAlignment, Table};

/// Escapes what a terminal would obey: control characters, and the marks that reorder text.
fn inert(text: &str) -> String {
    let obeyed =
        |letter: char| letter.is_control() || matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.chars()
        .map(|letter| if obeyed(letter) { letter.escape_default().to_string() } else { letter.into() })
        .collect()
}

/// Aligns rows: the columns in `words` to the left, and the others to the right.
fn table(rows: impl IntoIterator<Item = Vec<String>>, words: &[usize]) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING);
    table.add_rows(rows.into_iter().map(|row| row.iter().map(|cell| inert(cell)).collect::<Vec<String>>()));
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        column.set_cell_alignment(if words.contains(&index) { CellAlignment::Left } else { CellAlignment::Right });
    }
    table.trim_fmt() + "\n"
}
