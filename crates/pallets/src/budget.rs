//! Tells a search how much of its budget is left, so that no search reads a clock.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The work of the shortest round.
const FIRST_ROUND: f64 = 4e6;

/// What a planner may spend. Its first plan is made whatever that takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Budget {
    /// Wall-clock time.
    Time(Duration),
    /// Units of work for each thread, each about a nanosecond. The same seed then gives the same plan, and more
    /// work never a longer one.
    Work(u64),
}

/// Amounts are in nanoseconds or in units of work, as the budget is.
#[derive(Clone)]
pub(crate) struct BudgetTracker<'a> {
    budget: Budget,
    started: Instant,
    work: u64,
    /// What the present search was given.
    phase: Range<f64>,
    stopped: &'a AtomicBool,
    progress: &'a (dyn Fn(f64) + Sync),
}

impl<'a> BudgetTracker<'a> {
    pub fn new(budget: Budget, stopped: &'a AtomicBool, progress: &'a (dyn Fn(f64) + Sync)) -> BudgetTracker<'a> {
        BudgetTracker { budget, started: Instant::now(), work: 0, phase: 0.0..f64::MAX, stopped, progress }
    }

    pub fn charge(&mut self, work: u64) {
        self.work += work;
    }

    fn used_and_limit(&self) -> (f64, f64) {
        match self.budget {
            Budget::Time(time) => (self.started.elapsed().as_nanos() as f64, time.as_nanos() as f64),
            Budget::Work(work) => (self.work as f64, work as f64),
        }
    }

    /// Where the next round of searches should end. Rounds of work double and ignore the limit, so a larger
    /// budget makes all the searches of a smaller one.
    pub fn round_end(&self) -> f64 {
        let (used, limit) = self.used_and_limit();
        if self.is_repeatable() {
            used + used.max(FIRST_ROUND)
        } else {
            limit
        }
    }

    /// Where a share of what is left of the round ends.
    pub fn end_of(&self, share: f64, round_end: f64) -> f64 {
        let (used, _) = self.used_and_limit();
        used + share * (round_end - used).max(1.0)
    }

    /// Gives the next search a share of what is left of the round.
    pub fn begin_phase(&mut self, share: f64, round_end: f64) {
        self.phase = self.used_and_limit().0..self.end_of(share, round_end);
    }

    /// The share of the phase that is gone: 1 or more when it is time to stop.
    pub fn spent(&self) -> f64 {
        if self.is_over() {
            return 1.0;
        }
        (self.used_and_limit().0 - self.phase.start) / (self.phase.end - self.phase.start)
    }

    /// Whether the whole budget is gone.
    pub fn is_over(&self) -> bool {
        let (used, limit) = self.used_and_limit();
        (self.progress)(((used + 1.0) / (limit + 1.0)).min(1.0));
        used >= limit || self.stopped.load(Ordering::Relaxed)
    }

    pub fn is_repeatable(&self) -> bool {
        matches!(self.budget, Budget::Work(_))
    }

    /// Spends the rest of the budget, for every thread.
    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }
}
