//! What follows from the turns of several players.

pub(crate) mod comparison;
pub(crate) mod ranking;
pub(crate) mod repeats;
