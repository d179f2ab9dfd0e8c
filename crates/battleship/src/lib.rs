//! A player for interactive Battleship (Jutge.org P61920) that aims for the fewest shots.
//!
//! A judge's compile time goes to the standard library's generic code, of which each use gets its own copy. So the player
//! avoids chains of iterator adapters, `array::map` and sorting, and keeps its larger functions out of line.

// The judge's compiler is slow on iterator adapters, so loops are mostly over indexes.
#![allow(clippy::needless_range_loop)]

mod clock;
mod heuristic;
mod inference;
mod nn;
mod placement;
mod player;
mod policy;
mod position;
mod protocol;
#[allow(unsafe_code)]
mod simd;
mod sweep;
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
    pub use crate::heuristic::{HeuristicWeights, HEURISTIC_WEIGHTS};
    pub use crate::inference::prior::FIRST_BELIEF;
    pub use crate::inference::target::{target_placements, Targets};
    pub use crate::nn::features::Features;
    pub use crate::nn::inputs;
    pub use crate::nn::network::{decode, step_of, Network, FIRST, GROUP, LEAK, SECOND, TAIL, ZERO};
    pub use crate::nn::target_features::TargetFeatures;
    pub use crate::nn::weights::{HUNT_WEIGHTS, TARGET_WEIGHTS};
    pub use crate::placement::Placement;
    pub use crate::position::{Mark, Position, Reply, Square, LONGEST};
}
