//! What was read of a log, so that a wrong reading shows.

use super::columns::Role;
use crate::store::Kind;
use grid::quoted;
use itertools::Itertools;
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;
use std::fmt;

/// It displays as a few sentences, a line for each.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LogSummary {
    /// How many there are of each kind that the log has.
    pub requests: BTreeMap<Kind, usize>,
    /// The time or the step of the first.
    pub first: String,
    /// That of the last.
    pub last: String,
    /// Those that were used, with their headings.
    #[serde(serialize_with = "as_object")]
    pub columns: Vec<(Role, String)>,
    /// The rows that are no request.
    pub skipped: Vec<Skipped>,
}

/// The rows that were skipped for one reason.
#[derive(Clone, Debug, Serialize)]
pub struct Skipped {
    /// It completes "a row with".
    pub reason: &'static str,
    /// How many.
    pub rows: usize,
    /// That of the first.
    pub line: u64,
}

fn as_object<S: Serializer>(columns: &[(Role, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(columns.iter().map(|(role, heading)| (role.to_string(), heading)))
}

impl fmt::Display for LogSummary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let plural = |count: usize| if count == 1 { "" } else { "s" };
        let all: usize = self.requests.values().sum();
        let kinds = self.requests.iter().map(|(kind, count)| format!("{count} {kind}")).join(", ");
        writeln!(f, "The log has {all} request{} ({kinds}), from {} to {}.", plural(all), self.first, self.last)?;
        let columns = self.columns.iter().map(|(role, heading)| format!("{role}={}", quoted(heading.as_bytes())));
        writeln!(f, "They were read from the columns {}.", columns.format(", "))?;
        if self.skipped.is_empty() {
            return writeln!(f, "No row was skipped.");
        }
        self.skipped.iter().try_for_each(|&Skipped { reason, rows, line }| match rows {
            1 => writeln!(f, "1 row with {reason} was skipped, on line {line}."),
            _ => writeln!(f, "{rows} rows with {reason} were skipped, the first on line {line}."),
        })
    }
}
