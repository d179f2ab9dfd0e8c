//! Who plays.

use serde::{Deserialize, Serialize};

/// It ends the advice for an entry in doubt.
pub(crate) const IN_A_ROSTER: &str = "in the file that --save-roster FILE.csv writes, and type --roster FILE.csv";

/// What reports and records say of a player.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Contestant {
    pub name: String,
    /// The name for pages that are handed out, with no path in it.
    pub public_name: String,
    /// It stays the same when a namesake joins.
    pub id: String,
    /// What the course site calls this student or team.
    pub site_id: Option<String>,
    /// The arguments of `referee play` that name it.
    pub typed: Vec<String>,
    pub is_entry: bool,
    pub status: Status,
    /// A hash of its files.
    pub fingerprint: String,
    /// Those of an entry in its download, as a roster has them.
    #[serde(default)]
    pub paths: Vec<String>,
    /// Whether a roster has given it its name.
    #[serde(default)]
    pub is_in_roster: bool,
    /// Where an entry lies that was named by itself, and is no part of a download.
    pub folder: Option<String>,
    /// In a record of version 4, a late entry may have played boards of its own, which this seed drew.
    pub fresh_seed: Option<u64>,
    /// Why it has no grade, and what would settle that. Any runs that it has do not count.
    pub doubt: Option<String>,
    /// The file of an entry that plays. Before it is built, this is the one that must.
    pub program: Option<String>,
    pub passed_over: Vec<PassedOver>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    /// It counts among the solutions received.
    #[default]
    Received,
    /// It is listed with no points.
    NoProgram,
    /// It has left the download. The record keeps its games, and no report lists it.
    Withdrawn,
}

/// A file of an entry that could have been its program.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PassedOver {
    pub file: String,
    pub reason: String,
}
