//! The constants of the search for a tree.

use super::gather::RouteCosts;
use super::topology::EdgeCosts;
use crate::tunable::tunable;

tunable! {
    /// Costs and thresholds, in moves.
    ConvoyWeights {
        /// See `EdgeCosts`.
        straight,
        /// Its `spreading` is this for each pallet, up to the ceiling.
        spreading_per_pallet,
        spreading_ceiling,
        /// The cost of a straight advance where the queue is modelled too.
        straight_with_queue,
        /// The first thresholds of the three objectives, in moves. That of the edges grows by their `spreading`.
        edge_threshold,
        queue_threshold,
        plan_threshold,
        /// The mean rise in the edges' cost up to which a change is worth the dearer objectives.
        queue_slack,
        plan_slack,
        /// See `RouteCosts`.
        crossing_later,
        crossing_earlier,
        blocking,
    }
}

/// `tune-pallets convoys` tunes these.
pub const CONVOY_WEIGHTS: ConvoyWeights = ConvoyWeights {
    straight: 1.29,
    spreading_per_pallet: 0.38,
    spreading_ceiling: 76.56,
    straight_with_queue: 1.33,
    edge_threshold: 9.64,
    queue_threshold: 19.15,
    plan_threshold: 4.87,
    queue_slack: 24.41,
    plan_slack: 9.36,
    crossing_later: 5.98,
    crossing_earlier: 7.47,
    blocking: 4.06,
};

impl ConvoyWeights {
    pub(super) fn edge_costs(self, pallets: usize) -> EdgeCosts {
        let spreading = (self.spreading_per_pallet * pallets as f32).min(self.spreading_ceiling);
        EdgeCosts { straight: self.straight, spreading }
    }

    pub(super) fn route_costs(self) -> RouteCosts {
        RouteCosts { later: self.crossing_later, earlier: self.crossing_earlier, blocking: self.blocking }
    }
}
