//! Runs many players on many sets, in parallel.

use super::{run_set, Limits, Outcome, Program};
use crate::boards::file::BoardSet;
use grid::Failure;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;

/// A flag that Ctrl-C raises, so that the players can be ended and the finished sets reported.
pub(crate) fn stop_on_signals() -> Result<Arc<AtomicBool>, Failure> {
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, Arc::clone(&stop))
            .map_err(|error| Failure::cannot("catch signals", error))?;
    }
    Ok(stop)
}

/// Counts boards on standard error, if that is a terminal.
pub(crate) fn progress_bar(sets: &[BoardSet], players: usize) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {pos}/{len} boards, {elapsed}").expect("the template is valid");
    let boards = sets.iter().map(|set| (set.boards.len() * players) as u64).sum();
    ProgressBar::new(boards).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// The outcomes by set and then by player. After a stop, it holds the sets that every player finished.
pub(crate) fn run_all(
    players: &[Program],
    sets: &[BoardSet],
    limits: Limits,
    jobs: usize,
) -> Result<Vec<Vec<Outcome>>, Failure> {
    let runs: Vec<_> = sets.iter().cartesian_product(players).map(|run| (run, OnceLock::new())).collect();
    let (next, bar) = (AtomicUsize::new(0), progress_bar(sets, players.len()));
    let work = || {
        while let Some(((set, player), result)) = runs.get(next.fetch_add(1, Ordering::Relaxed)) {
            if limits.stop.load(Ordering::Relaxed) {
                break;
            }
            let mut unplayed = set.boards.len() as u64;
            let outcome = run_set(player, set, limits, |_| {
                unplayed -= 1;
                bar.inc(1);
            });
            bar.inc(unplayed);
            limits.stop.fetch_or(outcome.is_err(), Ordering::Relaxed);
            let _ = result.set(outcome);
        }
    };
    thread::scope(|scope| (0..jobs.min(runs.len())).for_each(|_| drop(scope.spawn(work))));
    bar.finish_and_clear();
    let outcomes: Vec<_> = runs.into_iter().map(|(_, result)| result.into_inner().unwrap_or(Ok(None))).try_collect()?;
    let by_set = outcomes.into_iter().chunks(players.len());
    Ok(by_set.into_iter().filter_map(|outcomes| outcomes.collect_vec().into_iter().collect()).collect())
}
