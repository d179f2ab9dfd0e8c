//! The weights by which the beam search values a position, and how they are improved.

use rand::Rng;

const TRIALS: usize = 10;
const PARENTS: usize = 3;

/// Defines the struct, and a walk over all of its fields.
macro_rules! weights {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// All are positive.
        #[derive(Clone, Copy, Debug)]
        pub struct Weights {
            $($(#[$doc])* pub $name: f32,)*
        }

        impl Weights {
            /// Combines each weight with the same one of `other`, in the order of their definition.
            fn zip(self, other: Weights, mut combine: impl FnMut(f32, f32) -> f32) -> Weights {
                Weights { $($name: combine(self.$name, other.$name),)* }
            }
        }
    };
}

weights! {
    /// What a step toward the door saves a later pallet, however many holes there are.
    step_worth_floor,
    /// What it saves beyond that while there is one hole.
    step_worth_at_start,
    /// The holes, for each row and column of the store, at which half of that is left.
    step_worth_onset,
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
    /// The extra cost of passing a pallet that can step aside toward the door.
    push_forward,
    /// The same, for one that can only step away from the door.
    push_back,
    /// Scales the cost of bringing the hole round again.
    reuse,
}

impl Weights {
    fn map(self, mut change: impl FnMut(f32) -> f32) -> Weights {
        self.zip(self, |weight, _| change(weight))
    }

    /// Scales each weight up or down by a random factor of at most `1 + spread`.
    pub fn varied(self, spread: f32, random: &mut impl Rng) -> Weights {
        self.map(|weight| {
            let factor = 1.0 + spread * random.random::<f32>();
            (if random.random() { weight * factor } else { weight / factor }).clamp(0.01, 1000.0)
        })
    }

    /// One generation of an evolution strategy. `None` as soon as `moves` gives up.
    pub fn evolved(self, random: &mut impl Rng, mut moves: impl FnMut(Weights) -> Option<usize>) -> Option<Weights> {
        let mut trials = Vec::new();
        for _ in 0..TRIALS {
            let weights = self.varied(0.7, random);
            trials.push((moves(weights)?, weights));
        }
        trials.sort_by_key(|trial| trial.0);
        let parents = trials[..PARENTS].iter().map(|trial| trial.1);
        Some(parents.reduce(|product, parent| product.zip(parent, |a, b| a * b))?.map(f32::cbrt))
    }

    /// What a step toward the door saves a later pallet. It falls as holes, and so lanes, grow common.
    pub(super) fn step_worth(self, holes: usize, half_perimeter: usize) -> f32 {
        let onset = self.step_worth_onset * half_perimeter as f32;
        self.step_worth_floor + self.step_worth_at_start * onset / (onset + holes as f32)
    }

    /// The worth of a hole that this much traffic crosses.
    pub(super) fn hole_worth(self, traffic: f32) -> f32 {
        self.hole_worth_ceiling * traffic / (traffic + self.hole_half_traffic)
    }
}
