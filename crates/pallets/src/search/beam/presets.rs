//! Tuned weights, from which the search on an instance starts.

use super::weights::Weights;
use crate::position::Position;
use crate::search::Switches;

/// Weights for random orders of one size in a square store. `tune-pallets preset SIDE REQUESTS` tunes them.
struct Preset {
    side: usize,
    requests: usize,
    weights: Weights,
}

const PRESETS: [Preset; 4] = [
    Preset {
        side: 10,
        requests: 99,
        weights: Weights {
            advance_worth_floor: 0.04,
            advance_worth_at_start: 1.40,
            advance_worth_onset: 0.15,
            route_trust: 0.14,
            route_trust_horizon: 6.30,
            hole_worth_ceiling: 13.60,
            hole_half_traffic: 15.34,
            traffic_horizon: 8.73,
            softness: 1.57,
            push_forward: 1.07,
            push_back: 5.45,
            reuse: 5.73,
        },
    },
    Preset {
        side: 30,
        requests: 899,
        weights: Weights {
            advance_worth_floor: 0.09,
            advance_worth_at_start: 0.71,
            advance_worth_onset: 1.92,
            route_trust: 0.09,
            route_trust_horizon: 0.11,
            hole_worth_ceiling: 44.61,
            hole_half_traffic: 59.54,
            traffic_horizon: 40.27,
            softness: 9.23,
            push_forward: 0.42,
            push_back: 2.84,
            reuse: 0.93,
        },
    },
    Preset {
        side: 100,
        requests: 1000,
        weights: Weights {
            advance_worth_floor: 0.14,
            advance_worth_at_start: 0.88,
            advance_worth_onset: 0.66,
            route_trust: 0.35,
            route_trust_horizon: 5.08,
            hole_worth_ceiling: 11.02,
            hole_half_traffic: 1.94,
            traffic_horizon: 9.00,
            softness: 2.31,
            push_forward: 6.26,
            push_back: 0.87,
            reuse: 4.40,
        },
    },
    Preset {
        side: 100,
        requests: 9999,
        weights: Weights {
            advance_worth_floor: 0.03,
            advance_worth_at_start: 0.77,
            advance_worth_onset: 0.26,
            route_trust: 0.11,
            route_trust_horizon: 1.46,
            hole_worth_ceiling: 5.16,
            hole_half_traffic: 4.47,
            traffic_horizon: 69.06,
            softness: 1.32,
            push_forward: 2.45,
            push_back: 5.64,
            reuse: 2.71,
        },
    },
];

/// For the last three quarters of a full order, when lanes lead everywhere. `tune-pallets many-holes` tunes them.
pub const MANY_HOLES: Weights = Weights {
    advance_worth_floor: 0.40,
    advance_worth_at_start: 6.46,
    advance_worth_onset: 1.30,
    route_trust: 0.21,
    route_trust_horizon: 2.42,
    hole_worth_ceiling: 6.76,
    hole_half_traffic: 29.69,
    traffic_horizon: 272.89,
    softness: 7.83,
    push_forward: 0.34,
    push_back: 14.64,
    reuse: 0.95,
};

impl Preset {
    fn name(&self) -> String {
        format!("preset {}/{}", self.side, self.requests)
    }

    /// How far an instance is from it in size and, above all, in the share requested.
    fn unlikeness(&self, start: &Position) -> f32 {
        let times = |one: f32, other: f32| (one / other).max(other / one);
        let area = start.floor().shape().area() as f32;
        let own_area = (self.side * self.side) as f32;
        let share = start.requests().max(1) as f32 / area;
        times(area, own_area) * times(share, self.requests as f32 / own_area).powi(3)
    }
}

/// The presets, with the one first whose instances are most like this.
pub fn presets_for(start: &Position, switches: &Switches) -> Vec<Weights> {
    let mut presets: Vec<&Preset> = PRESETS.iter().filter(|preset| switches.is_on(&preset.name())).collect();
    presets.sort_by(|a, b| a.unlikeness(start).total_cmp(&b.unlikeness(start)));
    presets.into_iter().map(|preset| preset.weights).collect()
}

#[cfg(feature = "tuning")]
pub fn preset_for(start: &Position) -> Weights {
    presets_for(start, &Switches::default())[0]
}
