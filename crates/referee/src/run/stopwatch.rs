//! A player's wall clock, which stands still while the referee does.

use std::time::{Duration, Instant};

/// The referee looks at the clock many times more often. A longer gap means that it was stopped, or that its
/// output was blocked, and the player could get no reply.
const LONGEST_GAP: Duration = Duration::from_millis(100);

pub(super) struct Stopwatch {
    last_look: Instant,
    elapsed: Duration,
}

impl Stopwatch {
    pub fn start() -> Stopwatch {
        Stopwatch { last_look: Instant::now(), elapsed: Duration::ZERO }
    }

    pub fn read(&mut self) -> Duration {
        let before = std::mem::replace(&mut self.last_look, Instant::now());
        self.elapsed += LONGEST_GAP.min(self.last_look - before);
        self.elapsed
    }

    /// Does something of the referee's own, which the player is not charged for.
    pub fn pause_for(&mut self, job: impl FnOnce()) {
        self.read();
        job();
        self.last_look = Instant::now();
    }
}
