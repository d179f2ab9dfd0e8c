//! Measures all of a program's processes together, and tells when they pass a limit.

use super::clock::Scheduling;
use super::disk::DiskMeter;
use super::limits::{Excess, Limits, MOST_PROCESSES, MOST_THREADS};
use super::tree::{ProcessTree, Thread};
use fxhash::FxHashMap;
use itertools::Itertools;
use procfs_core::process::Schedstat;
use rustix::process::getpid;
use std::path::Path;
use std::time::Duration;

pub(super) struct Meter {
    pub tree: ProcessTree,
    pub peak_kib: u64,
    pub scheduling: Scheduling,
    limits: Limits,
    /// Only a confined program has one, and only its processes are counted.
    disk: Option<DiskMeter>,
    /// By thread, at the last look.
    times: FxHashMap<i32, Schedstat>,
}

impl Meter {
    /// For the processes that this one is about to start.
    pub fn new(limits: Limits, confined_to: Option<&Path>) -> Meter {
        Meter {
            tree: ProcessTree::new(getpid()),
            peak_kib: 0,
            scheduling: Scheduling::default(),
            limits,
            disk: confined_to.map(DiskMeter::new),
            times: FxHashMap::default(),
        }
    }

    pub fn look(&mut self) -> Option<Excess> {
        let is_confined = self.disk.is_some();
        let most_processes = if is_confined { MOST_PROCESSES } else { usize::MAX };
        let most_threads = if is_confined { MOST_THREADS } else { usize::MAX - 1 };
        self.tree.update(most_processes);
        let threads = self.tree.threads().take(most_threads + 1).collect_vec();
        if self.tree.len() > most_processes || threads.len() > most_threads {
            return Some(Excess::Processes);
        }
        self.add_times(&threads);
        // A process's first thread may have ended while the others go on, so any living one speaks for it.
        let by_process = threads.chunk_by(|one, other| one.process == other.process);
        let living = by_process.filter_map(|own| own.iter().find_map(|thread| Some((thread, thread.resident_kib()?))));
        let (processes, sizes): (Vec<&Thread>, Vec<u64>) = living.unzip();
        self.add_memory(&processes, sizes.iter().sum());
        let is_disk_full = self.disk.as_mut().is_some_and(|disk| disk.is_exceeded(&processes));
        self.limits.memory_excess(self.peak_kib).or(is_disk_full.then_some(Excess::Disk))
    }

    /// Shared pages are slow to count, so that is done only where it can matter.
    fn add_memory(&mut self, processes: &[&Thread], mut resident_kib: u64) {
        if resident_kib > self.peak_kib && processes.len() > 1 {
            let own_share = |process: &&Thread| {
                let others_share = process.others_share_kib().unwrap_or(0);
                process.resident_kib().unwrap_or(0).saturating_sub(others_share)
            };
            resident_kib = processes.iter().map(own_share).sum();
        }
        self.peak_kib = self.peak_kib.max(resident_kib);
    }

    fn add_times(&mut self, threads: &[Thread]) {
        let times: FxHashMap<i32, Schedstat> =
            threads.iter().filter_map(|thread| Some((thread.id, thread.times()?))).collect();
        let mut longest_wait = 0;
        for (id, now) in &times {
            let before = self.times.get(id);
            let ran = now.sum_exec_runtime.saturating_sub(before.map_or(0, |before| before.sum_exec_runtime));
            let waited = now.run_delay.saturating_sub(before.map_or(0, |before| before.run_delay));
            longest_wait = longest_wait.max(waited);
            self.scheduling.cpu += Duration::from_nanos(ran);
            self.scheduling.busiest_thread =
                self.scheduling.busiest_thread.max(Duration::from_nanos(now.sum_exec_runtime));
        }
        self.scheduling.waited += Duration::from_nanos(longest_wait);
        self.times = times;
    }
}
