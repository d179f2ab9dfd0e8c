//! The weights by which pallets are relocated.

use crate::tunable::tunable;

tunable! {
    /// Those that are not said to be in steps are in carries, so that they hold for any `Lift:` and `Turn:`.
    CarryWeights {
        /// In steps, for each cell that a pallet in the way is carried. Its robot has to come back too.
        cell,
        /// In steps of a robot's work, for each step by which the task ends later.
        delay,
        /// For each pallet that stands on the requested one's way.
        blocker,
        /// For each cell that the search for that way has yet to go. More is faster, and misses more aisles.
        pace,
        /// For going straight on, divided by the square of the holes. One hole is soonest ahead again round a corner.
        straight,
        /// The most that clearing a cell ahead may cost before the requested pallet moves up.
        patience,
        /// For filling a hole that the requested pallet will need later on.
        reuse,
        /// For filling a hole, times its worth.
        keep,
        /// For parting holes that lie together.
        cut,
        /// Scales the random part, in steps.
        noise,
    }
}

impl Default for CarryWeights {
    /// They were chosen by hand, on other days than the manual's.
    fn default() -> CarryWeights {
        CarryWeights {
            cell: 1.0,
            delay: 0.9,
            blocker: 2.2,
            pace: 0.25,
            straight: 2.0,
            patience: 4.0,
            reuse: 2.0,
            keep: 2.0,
            cut: 1.2,
            noise: 0.3,
        }
    }
}
