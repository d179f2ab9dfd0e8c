//! Sets of positive weights, and the evolution strategy that improves them.

use rand::Rng;

const TRIALS: usize = 10;
const PARENTS: usize = 3;

/// Defines a struct of weights that is `Tunable`.
macro_rules! tunable {
    ($(#[$type_doc:meta])* $type:ident { $($(#[$doc:meta])* $name:ident,)* }) => {
        $(#[$type_doc])*
        #[derive(Clone, Copy, Debug)]
        #[allow(missing_docs)]
        pub struct $type {
            $($(#[$doc])* pub $name: f32,)*
        }

        impl $crate::tunable::Tunable for $type {
            fn zip(self, other: Self, mut combine: impl FnMut(f32, f32) -> f32) -> Self {
                $type { $($name: combine(self.$name, other.$name),)* }
            }
        }
    };
}
pub(crate) use tunable;

/// A set of positive weights.
pub trait Tunable: Copy {
    /// Combines each weight with the same one of `other`, in the order of their definition.
    fn zip(self, other: Self, combine: impl FnMut(f32, f32) -> f32) -> Self;

    /// Scales each weight up or down by a random factor of at most `1 + spread`.
    fn varied(self, spread: f32, random: &mut impl Rng) -> Self {
        self.zip(self, |weight, _| {
            let factor = 1.0 + spread * random.random::<f32>();
            (if random.random() { weight * factor } else { weight / factor }).clamp(0.01, 1000.0)
        })
    }

    /// One generation: the geometric mean of the best trials. `None` as soon as `moves` gives up.
    fn evolved(self, random: &mut impl Rng, mut moves: impl FnMut(Self) -> Option<usize>) -> Option<Self> {
        let mut trials = Vec::new();
        for _ in 0..TRIALS {
            let weights = self.varied(0.7, random);
            trials.push((moves(weights)?, weights));
        }
        trials.sort_by_key(|trial| trial.0);
        let parents = trials[..PARENTS].iter().map(|trial| trial.1);
        let product = parents.reduce(|product, parent| product.zip(parent, |a, b| a * b))?;
        Some(product.zip(product, |weight, _| weight.cbrt()))
    }
}
