//! Tells a search how much of its budget is left, so that no search reads a clock.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// What a planner may spend. Its first plan is made whatever that takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Budget {
    /// Wall-clock time.
    Time(Duration),
    /// Units of work for each thread, each about a nanosecond. The same seed then gives the same plan.
    Work(u64),
}

#[derive(Clone, Copy)]
pub(crate) struct BudgetTracker<'a> {
    budget: Budget,
    started: Instant,
    work: u64,
    stopped: &'a AtomicBool,
    progress: &'a (dyn Fn(f64) + Sync),
}

impl<'a> BudgetTracker<'a> {
    pub fn new(budget: Budget, stopped: &'a AtomicBool, progress: &'a (dyn Fn(f64) + Sync)) -> BudgetTracker<'a> {
        BudgetTracker { budget, started: Instant::now(), work: 0, stopped, progress }
    }

    pub fn charge(&mut self, work: u64) {
        self.work += work;
    }

    /// The share of the budget that is gone: 1 or more when it is time to stop.
    pub fn spent(&self) -> f64 {
        let share = match self.budget {
            _ if self.stopped.load(Ordering::Relaxed) => 1.0,
            Budget::Time(time) => (self.started.elapsed().as_secs_f64() + 1e-9) / (time.as_secs_f64() + 1e-9),
            Budget::Work(work) => (self.work as f64 + 1.0) / (work as f64 + 1.0),
        };
        (self.progress)(share.min(1.0));
        share
    }

    pub fn is_repeatable(&self) -> bool {
        matches!(self.budget, Budget::Work(_))
    }

    /// Spends the rest of the budget, for every thread.
    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }
}
