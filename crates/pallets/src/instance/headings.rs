//! The letters and numbers that people write round a map. They are no cells, and their D is no door.

use crate::text::Row;
use grid::InputError;
use itertools::Itertools;

/// As a spreadsheet calls the column with this index.
fn letters(index: usize) -> String {
    let counts = std::iter::successors(Some(index), |count| (count / 26).checked_sub(1)).collect_vec();
    counts.iter().rev().map(|count| char::from(b'A' + (count % 26) as u8)).collect()
}

fn are_letters(fields: &[&str]) -> bool {
    let in_case =
        |case: fn(&str) -> String| fields.iter().enumerate().all(|(index, field)| *field == case(&letters(index)));
    in_case(str::to_uppercase) || in_case(str::to_lowercase)
}

/// Letters from A, or numbers from 0 or 1, forward or backward.
fn counts(fields: &[&str]) -> bool {
    let are_numbers = |fields: &[&str]| {
        (0..2).any(|first| fields.iter().zip(first..).all(|(field, number)| field.parse() == Ok(number)))
    };
    let backward = fields.iter().copied().rev().collect_vec();
    fields.len() > 1 && [fields, &backward].into_iter().any(|fields| are_letters(fields) || are_numbers(fields))
}

fn drawn(row: &Row) -> Vec<&str> {
    row.fields.iter().take(row.width()).collect()
}

/// Headings above and to the left, round a blank corner, are plainly so. A row of letters alone may be pallets.
pub fn without_headings(mut rows: Vec<Row>) -> Result<Vec<Row>, InputError> {
    let side = rows[1..].iter().map(|row| &row.fields[0]).collect_vec();
    if drawn(&rows[0]).split_first().is_some_and(|(corner, top)| corner.is_empty() && counts(top)) && counts(&side) {
        rows.remove(0);
        rows.iter_mut().for_each(|row| row.fields = row.fields.iter().skip(1).collect());
    }
    let has_letters_with_door = |row: &Row| {
        let fields = drawn(row);
        // A corner may stand before them.
        let first = fields.iter().position(|field| !field.is_empty()).unwrap_or(0);
        (first..fields.len().min(first + 2))
            .any(|first| fields.len() - first >= "ABCD".len() && are_letters(&fields[first..]))
    };
    let Some(lettered) = rows.iter().find(|row| has_letters_with_door(row)) else { return Ok(rows) };
    let others = || rows.iter().filter(|row| row.line != lettered.line).flat_map(|row| &row.fields);
    let has_other_door = others().any(|field| field.eq_ignore_ascii_case("D"));
    let has_next_letter = others().any(|field| field.eq_ignore_ascii_case(&letters(lettered.width())));
    if has_next_letter && !has_other_door {
        return Ok(rows);
    }
    Err(lettered.error(
        "these look like the letters of the columns, whose D would be a door; remove the row, or if it is a part of \
        the hall, write its D in the other letter case",
    ))
}
