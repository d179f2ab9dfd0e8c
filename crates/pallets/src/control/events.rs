//! What a controller hears, and what it answers. Cells and robots count from 1.

use crate::plan::Move;
use crate::rules::Command;
use crate::store::Kind;
use serde::{Deserialize, Deserializer, Serialize};
use std::fmt;
use std::ops::RangeInclusive;

/// The weights that a request may have.
pub const WEIGHTS: RangeInclusive<f32> = 0.001..=1e6;

/// The caller's own name for a request.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged, expecting = "a text or a whole number")]
pub enum Id {
    /// As it was written.
    Text(String),
    /// It is not the same as its digits in a text.
    Number(i64),
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Id::Text(text) => f.write_str(text),
            Id::Number(number) => number.fmt(f),
        }
    }
}

/// A request as it comes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// No other open request has it.
    pub id: Id,
    /// What it asks for.
    #[serde(default)]
    pub kind: Kind,
    /// A label, or a first cell.
    #[serde(deserialize_with = "text_or_number")]
    pub pallet: String,
    /// The only door that may serve it, or for a new pallet the only inbound cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub door: Option<usize>,
    /// Its wait counts so many times, or else once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<f32>,
}

fn text_or_number<'a, D: Deserializer<'a>>(source: D) -> Result<String, D::Error> {
    Id::deserialize(source).map(|name| name.to_string())
}

impl Request {
    /// At any door, and with the weight 1.
    pub fn new(id: Id, kind: Kind, pallet: impl Into<String>) -> Request {
        Request { id, kind, pallet: pallet.into(), door: None, weight: None }
    }
}

/// A part of the last step that was not made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Failed {
    /// In a store with a motion.
    Move(Move),
    /// The number of one that did nothing.
    Robot(usize),
}

impl fmt::Display for Failed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Failed::Move(made) => made.fmt(f),
            Failed::Robot(number) => number.fmt(f),
        }
    }
}

/// What has happened since the last step. The parts count in this order.
#[derive(Clone, Debug, Default)]
pub struct Events {
    /// What these would have served is open again.
    pub failed: Vec<Failed>,
    /// The label of what really stands on a cell, or `None` if it is empty.
    pub pallets: Vec<(usize, Option<String>)>,
    /// The cell on which a robot really stands, unloaded and facing north, or `None` if it has left the floor.
    pub robots: Vec<(usize, Option<usize>)>,
    /// All the blocked cells, if they have changed.
    pub blocked: Option<Vec<usize>>,
    /// The requests that are withdrawn.
    pub cancel: Vec<Id>,
    /// The new ones.
    pub requests: Vec<Request>,
}

/// A request that is done.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Served {
    /// That of the request.
    pub id: Id,
    /// What it asked for.
    pub kind: Kind,
    /// The cell on which it was served.
    pub door: usize,
    /// The step at whose end that was. It is the one before the report's, if the pallet stood there already.
    pub step: u64,
    /// The last step in which its pallet is handled, which may be past.
    pub until: u64,
}

/// Why a controller can't run a store, or what it could not obey.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// The one that is given up, if any is.
    pub request: Option<Id>,
    /// In words.
    pub cause: String,
}

impl Refusal {
    pub(super) fn new(cause: impl Into<String>) -> Refusal {
        Refusal { request: None, cause: cause.into() }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.request.iter().try_for_each(|id| write!(f, "request {id}: "))?;
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Refusal {}

/// One step.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Its number, from 1.
    pub step: u64,
    /// The head of each line comes first.
    pub moves: Vec<Move>,
    /// By robot. The moves are those that they make.
    pub commands: Vec<Command>,
    /// Just before the moves, or at their end.
    pub served: Vec<Served>,
    /// All else has counted.
    pub errors: Vec<Refusal>,
}
