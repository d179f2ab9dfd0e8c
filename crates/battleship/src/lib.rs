//! A player for interactive Battleship (Jutge.org P61920) that aims for the fewest shots.

#![cfg_attr(feature = "tuning", allow(missing_docs))]

mod beliefs;
mod chart;
mod clock;
mod endgame;
mod features;
mod judgement;
mod lattice;
mod layouts;
mod network;
#[allow(unsafe_code, clippy::missing_transmute_annotations)]
mod plane;
mod player;
mod protocol;
mod reflex;
mod weights;
mod wound;

pub use self::chart::{Fleet, Reply};
pub use self::clock::Budget;
pub use self::player::Player;
pub use self::protocol::play;

#[cfg(feature = "tuning")]
#[doc(hidden)]
pub mod tuning {
    pub use crate::{beliefs::*, chart::*, features::*, network::*, wound::*};

    /// The lengths of the two descriptions of a position.
    pub const POSITION: usize = 22;
    pub const WOUND_POSITION: usize = POSITION + 8;
}
