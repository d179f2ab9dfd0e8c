//! Threshold accepting: a local search takes each change that loses less than a threshold, which falls to nothing.

use crate::budget::Meter;
use rand::Rng;

/// A descent ends after so many proposals, or at this share of the turn.
#[derive(Clone, Copy)]
pub struct Limits {
    pub proposals: usize,
    pub until: f64,
}

pub struct Thresholds {
    first: f32,
    limits: Limits,
    /// Where proposals are cheap, the clock is read only once in so many.
    proposals_per_reading: usize,
    span: f64,
    proposals: usize,
    share_left: f64,
}

impl Thresholds {
    pub fn new(first: f32, limits: Limits, proposals_per_reading: usize, meter: &Meter) -> Thresholds {
        let span = (limits.until - meter.share_spent()).max(1e-9);
        Thresholds { first, limits, proposals_per_reading, span, proposals: 0, share_left: 1.0 }
    }

    /// What the next proposal may lose. `None` once the descent is over.
    #[inline]
    pub fn next(&mut self, meter: &Meter, random: &mut impl Rng) -> Option<f32> {
        if self.proposals.is_multiple_of(self.proposals_per_reading) {
            let by_budget = (self.limits.until - meter.share_spent()) / self.span;
            self.share_left = by_budget.min(1.0 - self.proposals as f64 / self.limits.proposals as f64);
        }
        self.proposals += 1;
        (self.share_left > 0.0).then(|| self.first * self.share_left as f32 * random.random::<f32>())
    }
}
