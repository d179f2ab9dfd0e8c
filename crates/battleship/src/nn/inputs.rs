//! The networks' inputs by name. Each constant is the index of an input, or of the first of a group.
//!
//! The hunt network reads `position` and `shot`. The target network reads all four, positions first. After a
//! change here the weights must be trained again.

use crate::position::LONGEST;

/// Lays inputs out one after another from a start, and names the index after the last `WIDTH`.
macro_rules! inputs {
    ($start:expr;) => {
        pub const WIDTH: usize = $start;
    };
    ($start:expr; $(#[$doc:meta])* $name:ident: $width:expr, $($rest:tt)*) => {
        $(#[$doc])*
        pub const $name: usize = $start;
        inputs!($name + $width; $($rest)*);
    };
}

/// The sizes from 2 up.
pub const LONG_SIZES: usize = LONGEST - 1;
/// The smallest sizes above 1 get inputs of their own, since those ships cost most to find.
pub const RANKS: usize = 2;
/// Means around a cell: its neighbours, its diagonal neighbours, two cells away, and a knight's move away.
pub const RINGS: usize = 4;

/// How many inputs a network has for the position, and for each shot.
#[derive(Clone, Copy)]
pub struct Widths {
    pub position: usize,
    pub shot: usize,
}

pub const HUNT: Widths = Widths { position: position::WIDTH, shot: shot::WIDTH };
pub const TARGET: Widths = Widths { position: target_position::WIDTH, shot: target_shot::WIDTH };

/// Of the ships of one size.
pub mod fleet {
    inputs! { 0;
        ANY: 1,
        /// n / (n + 1).
        MANY: 1,
        /// How much of their room they fill.
        COVER: 1,
    }
}

pub mod position {
    use super::*;
    inputs! { 0;
        /// The fourth root of the cheapest lattice's cost, capped.
        BREADTH: 1,
        /// The mean count of the smallest long ship, as a share of that in open water.
        OPENNESS: 1,
        ONE_OVER_SHIPS: 1,
        FLEETS: LONGEST * fleet::WIDTH,
        IS_SMALLEST_LONG: LONG_SIZES,
        FULLNESS: 1,
        /// From -1 for sequential placement to 1 for uniform, times the fullness.
        UNIFORM_PLACEMENT: 1,
        /// The share of the cheapest lattice that a minimum cover saves.
        COVER_SAVING: 1,
    }
}

/// The inputs of a shot that are sums over planes, and so are worked out for eight cells at once.
pub mod planar {
    use super::*;
    inputs! { 0;
        /// The chance of a hit over the board's mean.
        RELATIVE_CHANCE: 1,
        CHANCE: 1,
        DISCOUNTED_COUNTS: LONGEST,
        COUNTS: LONG_SIZES,
        /// How a hit here would go on: the fewer ways, the fewer misses beside it.
        LIKELIEST_HEADING: 1,
        LIKELIEST_AXIS: 1,
        /// The chance of water beside a ship, where a miss is pure loss.
        BESIDE_SHIP: 1,
        CHANCE_RINGS: RINGS,
        OPEN_RINGS: RINGS,
        OPEN_FAR_DIAGONAL: 1,
        OPEN_THREE_AWAY: 1,
        /// The prices of the placements that the shot would cover.
        COVERED_PRICES: RANKS,
        /// These three are of the smallest long ship.
        RELATIVE_COUNT: 1,
        COUNT_RINGS: RINGS,
        DEAD_END_RINGS: RINGS,
    }
}

/// Of a shot and one rank of size.
pub mod lattice {
    inputs! { 0;
        IS_ON_CHEAPEST: 1,
        /// A run of n cells needs n / size shots. On how many axes does this shot leave fewer to do?
        SAVES_ON_MEAN: 1,
        SAVES_ON_BOTH: 1,
    }
}

pub mod shot {
    use super::*;
    inputs! { planar::WIDTH;
        LATTICE_REGRET: 1,
        LATTICES: RANKS * lattice::WIDTH,
        /// Of the minimum covers for size 2.
        IN_NO_COVER: 1,
        IN_ALL_COVERS: 1,
        /// The board's sides that the cell is on, and that it is one cell from.
        AT_WALL: 1,
        NEAR_WALL: 1,
    }
}

pub mod target_position {
    use super::*;
    inputs! { position::WIDTH;
        SIZE_CHANCES: LONG_SIZES,
        IS_FIRST_HIT: 1,
        HITS: 1,
        HIGHEST_CHANCE: 1,
        /// The chance that all the hits are on one ship.
        ONE_SHIP: 1,
    }
}

pub mod target_shot {
    use super::*;
    inputs! { shot::WIDTH;
        CHANCE: 1,
        /// What the chance lacks of the highest.
        CHANCE_REGRET: 1,
        IS_BESIDE_HIT: 1,
        DISTANCE: 1,
        UNDISCOUNTED_CHANCE: 1,
        SINKS: 1,
        CHANCE_BY_SIZE: LONG_SIZES,
        /// The chance of a miss on a cell that the sinking would have cleared.
        MISSES_BESIDE: 1,
        /// The highest chance of a next hit, jointly with a miss and with a hit.
        NEXT_AFTER_MISS: 1,
        NEXT_AFTER_HIT: 1,
        /// The chance of a hit on a ship that lies along a side of the board.
        ALONG_WALL: 1,
        /// The open cells beside the ship if this is a hit on it, less the mean over all its placements.
        CLEARS: 1,
    }
}
