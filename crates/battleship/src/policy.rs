//! The ways to choose a shot, from the cheapest to the dearest.

pub mod endgame;
pub mod greedy;
pub mod neural;
mod queue;
mod table;

use crate::position::{Position, Square};

/// What a policy answers.
pub struct Choice {
    /// `None` if the policy cannot decide this position.
    pub shot: Option<Square>,
    /// What the answer cost. A unit is about a nanosecond.
    pub work: u64,
}

/// A policy only reads the position. It may keep what it has worked out, and may be passed over on any turn.
pub trait Policy {
    fn begin_board(&mut self);

    /// `allowance` is the work that this turn should take.
    fn choose(&mut self, position: &Position, allowance: u64) -> Choice;
}
