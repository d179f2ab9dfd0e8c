//! Runs every player on every set.

use super::dialogue::{Attempt, Event, SetRun};
use super::outcome::{Contest, Outcome, RunId};
use crate::process::{cores, Program};
use crate::verdict::Fault;
use grid::Failure;
use itertools::Itertools;
use rayon::prelude::*;
use rayon::ThreadPoolBuilder;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

/// Is told what happens, from any thread. A run that is repeated alone begins again.
pub(crate) trait Observer: Sync {
    fn follows_dialogue(&self) -> bool;
    fn begin(&self, run: RunId);
    fn event(&self, run: RunId, event: Event);
    /// Only for the outcome that counts.
    fn end(&self, run: RunId, outcome: &Outcome);
}

/// Maps on up to `jobs` threads, which take the items in order. Where the system gives no threads, this one does it all.
pub(crate) fn in_parallel<T: Sync, R: Send>(items: &[T], jobs: usize, job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let Ok(pool) = ThreadPoolBuilder::new().num_threads(jobs.min(items.len()).max(1)).build() else {
        return items.iter().map(job).collect();
    };
    let numbered: Vec<(usize, R)> =
        pool.install(|| items.iter().enumerate().par_bridge().map(|(index, item)| (index, job(item))).collect());
    numbered.into_iter().sorted_by_key(|&(index, _)| index).map(|(_, result)| result).collect()
}

pub(crate) struct Schedule<'a> {
    pub contest: &'a Contest,
    pub runs: &'a [RunId],
    /// For each player in `runs`: what starts it, or why it fails every set.
    pub programs: &'a BTreeMap<usize, Result<Program, Fault>>,
    pub jobs: usize,
    pub stop: &'a AtomicBool,
}

impl Schedule<'_> {
    /// After a stop, it holds the runs that were finished.
    pub fn play(&self, observer: &impl Observer) -> Result<BTreeMap<RunId, Outcome>, Failure> {
        let jobs = self.jobs.min(self.runs.len());
        // A neighbour may have taken the caches, the memory or the descriptors. What that could explain is repeated alone.
        let beside_others = |&run: &RunId| {
            let attempt = (jobs > 1).then(|| self.play_one(run, jobs, observer).ok())???;
            (!attempt.may_be_starved).then_some(attempt.outcome).inspect(|outcome| observer.end(run, outcome))
        };
        let mut outcomes = BTreeMap::new();
        for (&run, mut outcome) in self.runs.iter().zip(in_parallel(self.runs, jobs, beside_others)) {
            if outcome.is_none() {
                outcome = self.play_one(run, 1, observer)?.map(|attempt| attempt.outcome);
                outcome.iter().for_each(|outcome| observer.end(run, outcome));
            }
            outcomes.extend(outcome.map(|outcome| (run, outcome)));
        }
        Ok(outcomes)
    }

    fn play_one(&self, run: RunId, jobs: usize, observer: &impl Observer) -> Result<Option<Attempt>, Failure> {
        if self.stop.load(Ordering::Relaxed) {
            return Ok(None);
        }
        observer.begin(run);
        let set_run = SetRun {
            time_limit: self.contest.rules.time(),
            stop: self.stop,
            is_trial: false,
            spare_core: cores() >= 2 * jobs,
            follows_dialogue: observer.follows_dialogue(),
            watch: &mut |event| observer.event(run, event),
        };
        set_run.play(self.programs[&run.player].as_ref(), &self.contest.sets[run.set])
    }
}
