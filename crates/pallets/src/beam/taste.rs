//! The weights by which the beam search values a position, and how they are improved.

use crate::instance::Instance;
use rand::Rng;

const WEIGHTS: usize = 12;
const TRIALS: usize = 10;
const PARENTS: usize = 3;

/// The side of a square store, its requests, and the weights that `examples/tune.rs` found for them.
const PRESETS: [(usize, usize, [f32; WEIGHTS]); 6] = [
    (10, 10, [0.19, 6.25, 0.46, 0.84, 14.82, 15.27, 4.58, 22.42, 6.53, 1.12, 3.21, 0.87]),
    (10, 99, [0.04, 1.40, 0.15, 0.14, 6.30, 13.60, 15.34, 8.73, 1.57, 1.07, 5.45, 5.73]),
    (30, 899, [0.09, 0.71, 1.92, 0.09, 0.11, 44.61, 59.54, 40.27, 9.23, 0.42, 2.84, 0.93]),
    (100, 100, [1.06, 14.02, 0.36, 0.10, 5.96, 30.03, 3.41, 27.50, 0.46, 0.32, 1.26, 0.55]),
    (100, 1000, [0.14, 0.88, 0.66, 0.35, 5.08, 11.02, 1.94, 9.00, 2.31, 6.26, 0.87, 4.40]),
    (100, 9999, [0.03, 0.77, 0.26, 0.11, 1.46, 5.16, 4.47, 69.06, 1.32, 2.45, 5.64, 2.71]),
];

/// Positive weights, each described by the method that reads it.
#[derive(Clone, Copy, Debug)]
pub struct Taste(pub [f32; WEIGHTS]);

impl Taste {
    /// Evolved on the last three quarters of a full order on 100x100, when lanes lead everywhere.
    pub(super) const OPEN_FLOOR: Taste =
        Taste([0.40, 6.46, 1.30, 0.21, 2.42, 6.76, 29.69, 272.89, 7.83, 0.34, 14.64, 0.95]);

    /// The preset for the instance that is most like this one in size and in the share requested.
    pub fn suited_to(instance: &Instance) -> Taste {
        let area = instance.shape.area() as f32;
        let share = instance.requests.len().max(1) as f32 / area;
        let times = |one: f32, other: f32| (one / other).max(other / one);
        let unlikeness = |&(side, requests, _): &(usize, usize, _)| {
            let preset_area = (side * side) as f32;
            times(area, preset_area) * times(share, requests as f32 / preset_area).powi(3)
        };
        Taste(PRESETS.iter().min_by(|a, b| unlikeness(a).total_cmp(&unlikeness(b))).unwrap_or(&PRESETS[0]).2)
    }

    /// Scales each weight up or down by a random factor of at most `1 + spread`.
    pub fn varied(self, spread: f32, random: &mut impl Rng) -> Taste {
        Taste(self.0.map(|weight| {
            let factor = 1.0 + spread * random.random::<f32>();
            (if random.random() { weight * factor } else { weight / factor }).clamp(0.01, 1000.0)
        }))
    }

    /// One generation of an evolution strategy. `None` as soon as `moves` gives up.
    pub fn evolved(self, random: &mut impl Rng, mut moves: impl FnMut(Taste) -> Option<usize>) -> Option<Taste> {
        let mut trials = Vec::new();
        for _ in 0..TRIALS {
            let taste = self.varied(0.7, random);
            trials.push((moves(taste)?, taste));
        }
        trials.sort_by_key(|trial| trial.0);
        let product = |index: usize| trials[..PARENTS].iter().map(|trial| trial.1 .0[index]).product::<f32>();
        Some(Taste(std::array::from_fn(|index| product(index).cbrt())))
    }

    /// What a step toward the door saves a later pallet. It falls as holes, and so lanes, grow common.
    pub(super) fn step_worth(self, holes: usize, half_perimeter: usize) -> f32 {
        let onset = self.0[2] * half_perimeter as f32;
        self.0[0] + self.0[1] * onset / (onset + holes as f32)
    }

    /// How far the next pallet is valued by its route's cost in place of its distance, and the decay for later ones.
    pub(super) fn route_trust(self) -> (f32, f32) {
        (self.0[3].min(1.0), self.0[4] / (1.0 + self.0[4]))
    }

    /// The worth of a hole that this much traffic crosses.
    pub(super) fn hole_worth(self, traffic: f32) -> f32 {
        self.0[5] * traffic / (traffic + self.0[6])
    }

    /// About how many later pallets count as traffic.
    pub(super) fn traffic_horizon(self) -> f32 {
        self.0[7]
    }

    /// The difference in cost up to which traffic takes both ways.
    pub(super) fn softness(self) -> f32 {
        self.0[8]
    }

    /// The extra cost of passing a pallet that can step aside toward the door, or away from it.
    pub(super) fn push_costs(self) -> (f32, f32) {
        (self.0[9], self.0[10])
    }

    /// Scales the cost of bringing the hole round again.
    pub(super) fn reuse(self) -> f32 {
        self.0[11]
    }
}
