//! Plays every player on every set, and fills one result type.

mod dialogue;
mod hints;
mod outcome;
mod player;
mod rules;
mod ruling;
mod schedule;
mod stderr;
mod trial;

pub(crate) use dialogue::Event;
pub(crate) use outcome::{Contest, Cost, Outcome, Results, RunId};
pub(crate) use player::{Contestant, PassedOver, Status, IN_A_ROSTER};
pub(crate) use rules::Rules;
pub(crate) use schedule::{in_parallel, Observer, Schedule};
pub(crate) use trial::{trial, Reaction};
