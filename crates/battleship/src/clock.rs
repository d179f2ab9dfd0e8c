//! The only place that reads the time.

use std::time::Instant;

/// Nanoseconds since the start of a run.
pub enum Clock {
    Wall(Instant),
    /// Moves only by the work that it is told of.
    Simulated {
        now: f64,
        time_per_work: f64,
    },
}

impl Clock {
    /// The time, after so much more work.
    pub fn read(&mut self, work: u64) -> f64 {
        match self {
            Clock::Wall(started) => started.elapsed().as_secs_f64() * 1e9,
            Clock::Simulated { now, time_per_work } => {
                *now += work as f64 * *time_per_work;
                *now
            }
        }
    }
}
