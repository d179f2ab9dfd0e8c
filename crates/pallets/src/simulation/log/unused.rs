//! Looks at the columns that have no role, since one of them may hold what the others lack.

use super::columns::{Columns, Role};
use super::forms::{Form, Moment};
use super::times::forms;
use super::LogFormat;
use crate::text::Row;
use grid::{quoted, InputError};
use itertools::Itertools;

/// A column with so many distinct values holds no kinds, and they are enough to show whether it holds times.
const SAMPLE_SIZE: usize = 16;
const WORDS_FOR_PICKS: [&str; 3] = ["pick", "picks", "picking"];
const WORDS_FOR_OTHER_KINDS: &str = "ship shipped shipment shipping dispatch issue retrieval out outbound \
    store stored storage receipt receive received receiving putaway put-away in inbound";

pub struct Unused {
    /// Each column with its first distinct values.
    samples: Vec<(usize, Vec<String>)>,
}

impl Unused {
    pub fn new(columns: &Columns) -> Unused {
        Unused { samples: columns.unused().map(|column| (column, Vec::new())).collect() }
    }

    pub fn note(&mut self, row: &Row) {
        for (column, values) in self.samples.iter_mut().filter(|(_, values)| values.len() < SAMPLE_SIZE) {
            let field = row.fields.get(*column).unwrap_or_default();
            if !field.is_empty() && values.iter().all(|value| !value.eq_ignore_ascii_case(field)) {
                values.push(field.into());
            }
        }
    }

    /// Fails if the log lacks a role that one of them could have, unless the user has said that it has none.
    pub fn check(&self, role: Role, columns: &Columns, format: &LogFormat) -> Result<(), InputError> {
        let holds = |values: &[String]| match role {
            Role::Date => mostly(values, |moment| moment.has_date),
            Role::Time => mostly(values, |moment| moment.time_of_day() != 0),
            _ => are_kinds(values, format),
        };
        let found = self.samples.iter().find(|(_, values)| holds(values));
        let Some((column, values)) = found.filter(|_| format.heading(role) != Some("")) else { return Ok(()) };
        let heading = quoted(columns.headings.fields[*column].as_bytes());
        let examples = values.iter().take(3).map(|value| quoted(value.as_bytes())).join(", ");
        // The dates may stand in the column that now has the role of the time.
        let dates = columns.of(Role::Date).or(columns.of(Role::Time)).filter(|_| role == Role::Time);
        let dates = dates.map(|column| format!("date={},", quoted(columns.headings.fields[column].as_bytes())));
        let option = format!("--columns {}{role}=", dates.unwrap_or_default());
        Err(columns.headings.error(format!(
            "the column {heading} is not used, but seems to hold {role}s, such as {examples}; \
            use it with {option}{heading}, or leave it out with {option}"
        )))
    }
}

fn mostly(values: &[String], holds: impl Fn(Moment) -> bool) -> bool {
    // Many an order's number would pass for a Unix time.
    let written = || forms(None).filter(|form| matches!(form, Form::Written(_)));
    let is_such = |value: &&String| written().any(|form| form.read(value).is_some_and(|(moment, _)| holds(moment)));
    2 * values.iter().filter(is_such).count() > values.len()
}

/// One such word among others is not enough, since "store" and "web" are the ways to sell.
fn are_kinds(values: &[String], format: &LogFormat) -> bool {
    let is_pick = |value: &String| WORDS_FOR_PICKS.iter().any(|word| word.eq_ignore_ascii_case(value));
    let own_words = format.kinds.iter().map(|(_, word)| word.as_str());
    let other_words = WORDS_FOR_OTHER_KINDS.split(' ').chain(own_words);
    let is_other = |value: &String| other_words.clone().any(|word| word.eq_ignore_ascii_case(value));
    let known = values.iter().filter(|value| is_pick(value) || is_other(value)).count();
    values.len() < SAMPLE_SIZE && values.iter().any(is_other) && known >= values.len().min(2)
}
