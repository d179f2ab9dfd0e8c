//! Runs every player on every set.

use super::interactor::Interactor;
use super::one_set::{Event, Limits, SetRun};
use super::outcome::{Outcome, Verdict};
use crate::boards::file::BoardSet;
use crate::players::Player;
use grid::Failure;
use itertools::Itertools;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::OnceLock;
use std::thread;

/// One player on one set, by their places in their lists.
#[derive(Clone, Copy)]
pub(crate) struct RunId {
    pub set: usize,
    pub player: usize,
}

/// Is told what happens, from any thread. A run that is repeated alone begins again.
pub(crate) trait Observer: Sync {
    fn follows_dialogue(&self) -> bool;
    fn begin(&self, run: RunId);
    fn event(&self, run: RunId, event: Event);
    /// Only for the outcome that counts.
    fn end(&self, run: RunId, outcome: &mut Outcome);
}

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// Maps on up to `jobs` threads, or on as many as the system gives.
pub(crate) fn in_parallel<T: Sync, R: Send + Sync>(items: &[T], jobs: usize, job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let (results, next) = (items.iter().map(|_| OnceLock::new()).collect_vec(), AtomicUsize::new(0));
    let work = || {
        for index in
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&index| index < items.len())
        {
            let _ = results[index].set(job(&items[index]));
        }
    };
    thread::scope(|scope| {
        (1..jobs.min(items.len())).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, work)));
        work();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// The outcomes by set and then by player. After a stop, it holds the sets that every player finished.
pub(crate) fn run_all(
    players: &[Player],
    sets: &[BoardSet],
    limits: Limits,
    jobs: usize,
    observer: &impl Observer,
) -> Result<Vec<Vec<Outcome>>, Failure> {
    let have_deadlocked = players.iter().map(|_| AtomicBool::new(false)).collect_vec();
    let play = |run: RunId, jobs: usize| -> Result<Option<Outcome>, Failure> {
        if limits.stop.load(Ordering::Relaxed) {
            return Ok(None);
        }
        observer.begin(run);
        let set_run = SetRun {
            limits,
            spare_core: cores() >= 2 * jobs,
            follows_dialogue: observer.follows_dialogue(),
            has_deadlocked: &have_deadlocked[run.player],
            watch: &mut |event| observer.event(run, event),
        };
        match &players[run.player].command {
            Ok(command) => set_run.play(command, &sets[run.set]),
            Err(failure) => Ok(Some(Interactor::new(&sets[run.set]).outcome(Some(failure.clone())))),
        }
    };
    let count = |run: RunId, mut outcome: Outcome| {
        observer.end(run, &mut outcome);
        outcome
    };
    let runs =
        (0..sets.len()).cartesian_product(0..players.len()).map(|(set, player)| RunId { set, player }).collect_vec();
    let jobs = jobs.min(runs.len());
    // A neighbour may have taken the cores, the memory or the descriptors. What that could explain is repeated alone.
    let beside_others = |&run: &RunId| {
        let outcome = (jobs > 1).then(|| play(run, jobs).ok())???;
        (!could_be_neighbours_fault(&outcome)).then(|| count(run, outcome))
    };
    let mut outcomes = in_parallel(&runs, jobs, beside_others);
    for (&run, outcome) in runs.iter().zip(&mut outcomes).filter(|(_, outcome)| outcome.is_none()) {
        *outcome = play(run, 1)?.map(|outcome| count(run, outcome));
    }
    let by_set = outcomes.into_iter().chunks(players.len());
    Ok(by_set.into_iter().filter_map(|outcomes| outcomes.collect_vec().into_iter().collect()).collect())
}

/// The system ends a process with SIGKILL when memory runs out.
fn could_be_neighbours_fault(outcome: &Outcome) -> bool {
    outcome.verdict == Verdict::TimeLimit
        || outcome.fault.as_ref().is_some_and(|fault| fault.cause.ends_with("(SIGKILL)"))
}
