//! A program's time: the wall clock that it would take on an idle machine.
//!
//! The clock stands still while the referee does, and what the program or its referee waits for a core is taken off.
//! Threads that crowd each other out wait too, so the time is never less than the program's own work needs.

use procfs_core::process::Schedstat;
use procfs_core::FromRead;
use serde::{Deserialize, Serialize};
use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// The referee looks at the clock many times more often. A longer gap means that it was stopped, or that its
/// output was blocked, and the program could get no reply.
const LONGEST_GAP: Duration = Duration::from_millis(100);
/// How often the referee asks what it has waited itself.
const SAMPLING_PERIOD: Duration = Duration::from_millis(10);

pub(crate) fn cores() -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
    *CORES
}

/// What the scheduler has done with a program so far.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Scheduling {
    /// For a core. From one look to the next, the thread that waited longest counts.
    pub(super) waited: Duration,
    pub(super) cpu: Duration,
    pub(super) busiest_thread: Duration,
}

pub(crate) struct Clock {
    last_look: Instant,
    elapsed: Duration,
    next_sample: Duration,
    own_wait_at_sample: Duration,
    /// The referee's waits that held up a reply.
    own_wait: Duration,
    has_replied: bool,
}

fn wait_of_this_thread() -> Duration {
    Duration::from_nanos(Schedstat::from_file("/proc/thread-self/schedstat").map_or(0, |times| times.run_delay))
}

impl Clock {
    pub fn start() -> Clock {
        Clock {
            own_wait_at_sample: wait_of_this_thread(),
            last_look: Instant::now(),
            elapsed: Duration::ZERO,
            next_sample: SAMPLING_PERIOD,
            own_wait: Duration::ZERO,
            has_replied: false,
        }
    }

    /// With no regard to waiting.
    pub fn elapsed(&mut self) -> Duration {
        let before = std::mem::replace(&mut self.last_look, Instant::now());
        self.elapsed += LONGEST_GAP.min(self.last_look - before);
        self.elapsed
    }

    /// The program's time.
    pub fn read(&mut self, scheduling: Scheduling) -> Duration {
        if self.elapsed() > self.next_sample {
            self.next_sample = self.elapsed + SAMPLING_PERIOD;
            let before = std::mem::replace(&mut self.own_wait_at_sample, wait_of_this_thread());
            if std::mem::take(&mut self.has_replied) {
                self.own_wait += self.own_wait_at_sample.saturating_sub(before);
            }
        }
        scheduling.time_on_idle_machine(self.elapsed.saturating_sub(self.own_wait), cores())
    }

    /// Says that the program is being answered, so that the referee's waiting is its waiting too.
    pub fn note_reply(&mut self) {
        self.has_replied = true;
    }

    /// Does something of the referee's own, which the program is not charged for.
    pub fn pause_for(&mut self, job: impl FnOnce()) {
        self.elapsed();
        job();
        self.last_look = Instant::now();
    }
}

impl Scheduling {
    fn time_on_idle_machine(self, elapsed: Duration, cores: usize) -> Duration {
        elapsed.saturating_sub(self.waited).max(self.busiest_thread).max(self.cpu / cores as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waiting_for_a_core_is_free_unless_the_program_itself_is_the_cause() {
        let seconds = Duration::from_secs;
        // Each runs for 8 s on 2 cores.
        for (what, waited, cpu, busiest_thread, expected) in [
            ("asleep", 0, 0, 0, 8),
            ("one thread among strangers", 6, 2, 2, 2),
            ("eight threads alone", 6, 16, 2, 8),
            ("a busy thread and a starved one", 7, 6, 5, 5),
        ] {
            let scheduling =
                Scheduling { waited: seconds(waited), cpu: seconds(cpu), busiest_thread: seconds(busiest_thread) };
            assert_eq!(scheduling.time_on_idle_machine(seconds(8), 2), seconds(expected), "{what}");
        }
    }
}
