//! The weights by which the beam search values a position.

use crate::tunable::tunable;

tunable! {
    /// The weights of the evaluation.
    Weights {
        /// What an advance toward the door saves a later pallet, however many holes there are.
        advance_worth_floor,
        /// What it saves beyond that while there is one hole.
        advance_worth_at_start,
        /// The holes, for each row and column of the store, at which half of that is left.
        advance_worth_onset,
        /// How far the next pallet is valued by its route's cost in place of its distance; at most 1 counts.
        route_trust,
        /// About how many later pallets are valued so.
        route_trust_horizon,
        /// The worth of a hole that all traffic crosses.
        hole_worth_ceiling,
        /// The traffic at which a hole has half of that worth.
        hole_half_traffic,
        /// About how many later pallets count as traffic.
        traffic_horizon,
        /// The difference in cost up to which traffic takes both ways.
        softness,
        /// The extra cost of passing a pallet that can move aside toward the door.
        push_forward,
        /// The same, for one that can only advance away from the door.
        push_back,
        /// Scales the cost of bringing the hole round again.
        reuse,
    }
}

impl Weights {
    /// What an advance toward the door saves a later pallet. It falls as holes, and so lanes, grow common.
    pub(super) fn advance_worth(self, holes: usize, half_perimeter: usize) -> f32 {
        let onset = self.advance_worth_onset * half_perimeter as f32;
        self.advance_worth_floor + self.advance_worth_at_start * onset / (onset + holes as f32)
    }

    /// The worth of a hole that this much traffic crosses.
    pub(super) fn hole_worth(self, traffic: f32) -> f32 {
        self.hole_worth_ceiling * traffic / (traffic + self.hole_half_traffic)
    }
}
