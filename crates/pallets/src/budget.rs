//! Counts a search's work and tells it when to stop, so that no search reads a clock.
//!
//! The two are one call, `Meter::spend`. A search can't count its work without also hearing that its time is up.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A reading of the clock costs about a thousandth of this.
const WORK_BETWEEN_READINGS: u64 = 30_000;

/// What a planner may spend. Its first plans may take a second more, and another for each million moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Budget {
    /// Wall-clock time.
    Time(Duration),
    /// Units of work for each thread after the first plans, each about a nanosecond. The same seed and threads then give the same plan, and more
    /// work never a longer one.
    Work(u64),
}

impl Budget {
    pub(crate) fn part(self, share: f64) -> Budget {
        match self {
            Budget::Time(time) => Budget::Time(time.mul_f64(share)),
            Budget::Work(work) => Budget::Work((work as f64 * share) as u64),
        }
    }
}

/// The meter has run out or was closed, and the search must return now. Only a meter makes one.
#[derive(Debug)]
pub struct TurnOver(());

/// What the threads of one run share. Amounts are in nanoseconds or in units of work, as the budget is.
pub struct Clock<'a> {
    budget: Budget,
    started: Instant,
    /// It ends even a budget of work.
    deadline: Option<Instant>,
    cancelled: &'a AtomicBool,
    is_over: AtomicBool,
    progress: &'a (dyn Fn(f64) + Sync),
}

impl<'a> Clock<'a> {
    pub fn new(budget: Budget, cancelled: &'a AtomicBool, progress: &'a (dyn Fn(f64) + Sync)) -> Clock<'a> {
        Clock { budget, started: Instant::now(), deadline: None, cancelled, is_over: AtomicBool::new(false), progress }
    }

    /// One that counts work without a limit, and stops after so many nanoseconds of real time.
    pub fn repeatable_for(&self, nanoseconds: f64) -> Clock<'a> {
        let deadline = Instant::now().checked_add(Duration::from_nanos(nanoseconds as u64));
        Clock { deadline, ..Clock::new(Budget::Work(u64::MAX), self.cancelled, &|_| ()) }
    }

    pub fn limit(&self) -> f64 {
        match self.budget {
            Budget::Time(time) => time.as_nanos() as f64,
            Budget::Work(work) => work as f64,
        }
    }

    pub fn is_repeatable(&self) -> bool {
        matches!(self.budget, Budget::Work(_))
    }

    /// How much of the budget is used, for a thread that has counted this much work.
    pub fn used(&self, work: u64) -> f64 {
        if self.is_repeatable() {
            work as f64
        } else {
            self.started.elapsed().as_nanos() as f64
        }
    }

    /// Ends the run, for every thread.
    pub fn stop(&self) {
        self.is_over.store(true, Ordering::Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        is_late || self.is_over.load(Ordering::Relaxed) || self.cancelled.load(Ordering::Relaxed)
    }
}

/// One search's part of the budget.
pub struct Meter<'a> {
    clock: &'a Clock<'a>,
    /// All that this thread has counted in the run.
    work: u64,
    work_at_reading: u64,
    start: f64,
    length: f64,
    limit: f64,
}

impl<'a> Meter<'a> {
    /// A part of this length, for a thread that has counted `work` so far. It ends at `limit` at the latest.
    pub fn new(clock: &'a Clock<'a>, work: u64, length: f64, limit: f64) -> Meter<'a> {
        let start = clock.used(work);
        Meter { clock, work, work_at_reading: work, start, length, limit }
    }

    /// Counts work, and fails if the part is over. Large work is counted before it is done, and is then refused if
    /// it would not end in time.
    #[inline]
    pub fn spend(&mut self, work: u64) -> Result<(), TurnOver> {
        if self.work + work - self.work_at_reading >= WORK_BETWEEN_READINGS {
            self.read_clock(work)?;
        }
        self.work += work;
        Ok(())
    }

    fn read_clock(&mut self, work: u64) -> Result<(), TurnOver> {
        let used = self.used();
        (self.clock.progress)(((used + 1.0) / (self.clock.limit() + 1.0)).min(1.0));
        if self.clock.is_stopped() {
            return Err(TurnOver(()));
        }
        let deadline = self.limit.min(self.start + self.length);
        if used + work as f64 >= deadline {
            if self.clock.is_repeatable() {
                self.work = self.work.max(deadline.ceil() as u64);
            }
            return Err(TurnOver(()));
        }
        self.work_at_reading = self.work + work;
        Ok(())
    }

    /// Fails unless so much more of the budget is left.
    pub fn check_room(&self, amount: f64) -> Result<(), TurnOver> {
        if self.used() + amount < self.limit {
            Ok(())
        } else {
            Err(TurnOver(()))
        }
    }

    /// Ends the part, since it has done its job.
    pub fn close<T>(&mut self) -> Result<T, TurnOver> {
        self.limit = 0.0;
        Err(TurnOver(()))
    }

    /// Fails once a budget of work is used up. What a search has when that cuts it short, a run with more work might never see.
    pub fn check_limit(&self) -> Result<(), TurnOver> {
        if self.clock.is_repeatable() && self.used() >= self.limit {
            Err(TurnOver(()))
        } else {
            Ok(())
        }
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    /// How much of the whole budget is used.
    pub fn used(&self) -> f64 {
        self.clock.used(self.work)
    }

    /// How much of this part is used.
    pub fn spent(&self) -> f64 {
        self.used() - self.start
    }

    pub fn length(&self) -> f64 {
        self.length
    }

    pub fn share_spent(&self) -> f64 {
        self.spent() / self.length
    }
}

/// Runs a job with a part of so much work, which nothing else ends.
#[cfg(any(test, feature = "tuning"))]
pub fn with_work<T>(work: u64, job: impl FnOnce(Meter) -> T) -> T {
    let never = AtomicBool::new(false);
    let clock = Clock::new(Budget::Work(work), &never, &|_| ());
    job(Meter::new(&clock, 0, work as f64, f64::MAX))
}
