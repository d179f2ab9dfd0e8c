//! Waits for a quick answer awake, since waking a sleeping core can cost ten times as much as a turn.
//!
//! That only pays if the player is quick and has a core of its own. So after each wait in vain, twice as many
//! chances are passed up.

use std::time::{Duration, Instant};

const LONGEST_WAIT: Duration = Duration::from_micros(100);
const LONGEST_PAUSE: u32 = 1024;

#[derive(Clone, Copy, Default)]
pub(super) struct SpinWait {
    pause: u32,
    to_skip: u32,
}

impl SpinWait {
    /// Asks `answered` again and again for a moment, or not at all, and returns whether it came true.
    pub fn wait(&mut self, mut answered: impl FnMut() -> bool) -> bool {
        if self.to_skip > 0 {
            self.to_skip -= 1;
            return false;
        }
        let started = Instant::now();
        while started.elapsed() < LONGEST_WAIT {
            if answered() {
                self.pause /= 2;
                return true;
            }
        }
        self.pause = LONGEST_PAUSE.min(2 * self.pause + 1);
        self.to_skip = self.pause;
        false
    }
}
