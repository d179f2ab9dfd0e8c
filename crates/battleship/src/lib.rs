//! A player for interactive Battleship (Jutge.org P61920) that aims for the fewest shots.

#![cfg_attr(feature = "tuning", allow(missing_docs))]
// The judge's compiler is slow on iterator adapters, so loops are mostly over indexes.
#![allow(clippy::needless_range_loop)]

mod clock;
mod inference;
mod nn;
mod placement;
mod player;
mod policy;
mod position;
mod protocol;
#[allow(unsafe_code)]
mod simd;
#[cfg(test)]
mod testing;
mod time_manager;

pub use self::player::Player;
pub use self::position::{Fleet, Reply};
pub use self::protocol::play;
pub use self::time_manager::Budget;

/// The player's parts, for the trainer and the arena. Not a stable interface.
#[cfg(feature = "tuning")]
#[doc(hidden)]
pub mod tuning {
    pub use crate::inference::{lattice::*, marginals::*, target::*, window::*};
    pub use crate::nn::{features::*, inputs, network::*, target_features::*, weights::*};
    pub use crate::policy::{greedy::*, Policy};
    pub use crate::{placement::*, position::*};
}
