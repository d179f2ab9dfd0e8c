//! The weights by which the dispatcher decides.

use crate::position::Position;
use crate::rules::Motion;
use crate::tunable::tunable;

tunable! {
    /// Costs are in steps.
    StepWeights {
        /// The cells by which a pallet keeps behind the one before it in the order.
        spacing,
        /// The cells of priority that a pallet loses for each step that it has been planned ahead.
        chronology,
        /// A pallet that is not due keeps this far from its door, times the root of the pallets before it.
        holding,
        /// The cost of each move of a hole.
        hole_move,
        /// The cost of pushing a requested pallet away from its door: one that comes earlier, and a later one.
        push_earlier,
        push_later,
        /// The cost of taking a hole other than one that a requested pallet has left behind.
        fresh_hole,
    }
}

/// Chosen by hand. `tune-pallets steps parallel` starts from them, and has found none better.
const PARALLEL: StepWeights = StepWeights {
    spacing: 2.6,
    chronology: 0.3,
    holding: 1.0,
    hole_move: 0.15,
    push_earlier: 3.0,
    push_later: 0.15,
    fresh_hole: 0.5,
};

/// The same holds for these and `tune-pallets steps block`.
const BLOCK: StepWeights = StepWeights {
    spacing: 1.6,
    chronology: 0.7,
    holding: 3.0,
    hole_move: 0.04,
    push_earlier: 5.0,
    push_later: 0.25,
    fresh_hole: 0.5,
};

pub fn step_weights_for(start: &Position) -> StepWeights {
    if start.motion() == Motion::Block {
        BLOCK
    } else {
        PARALLEL
    }
}
