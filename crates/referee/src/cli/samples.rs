//! The games that a feedback page shows. They are played on sample boards, so that the contest's stay secret.

use super::observer::{Detail, Progress};
use crate::contest::{Contest, Results, RunId, Schedule};
use crate::players::{Lineup, Programs};
use crate::record::{read_record, Record, Recorder};
use crate::toolchains::Builder;
use grid::Failure;
use itertools::Itertools;
use std::io::Seek;
use std::sync::atomic::Ordering;

/// Of a set that a player has passed. One that failed gets the whole, since its fault may lie in its state or its time.
const BOARDS_SHOWN: usize = 3;

/// For each set of the contest, the record has a short sample and then a whole one. `programs` are those yet built.
pub(super) fn play(
    results: &Results,
    lineup: &Lineup,
    mut programs: Programs,
    builder: &Builder,
    jobs: usize,
) -> Result<Record, Failure> {
    let is_shown = |&player: &usize| {
        player < lineup.players.len()
            && (results.contest.contestants[player].is_entry || !results.contest.has_entries())
    };
    let players = results.contest.graded().map(|(player, _)| player).filter(is_shown);
    let started = players.flat_map(|player| results.of_player(player)).filter(|(_, outcome)| outcome.has_started());
    let runs =
        started.map(|(run, outcome)| RunId { set: 2 * run.set + usize::from(!outcome.passed()), ..run }).collect_vec();
    let sets = results.contest.sets.iter().flat_map(|set| [BOARDS_SHOWN, usize::MAX].map(|boards| (set, boards)));
    let sets = sets
        .enumerate()
        .map(|(number, (set, boards))| set.sample(if runs.iter().any(|run| run.set == number) { boards } else { 0 }));
    let mut contest = Contest { sets: sets.collect(), ..results.contest.clone() };
    contest.contestants.iter_mut().for_each(|contestant| contestant.fresh_seed = None);
    let unbuilt =
        runs.iter().map(|run| run.player).unique().filter(|player| !programs.contains_key(player)).collect_vec();
    programs.extend(lineup.build(&unbuilt, builder, jobs, &mut contest)?);

    let unkept = |error| Failure::cannot("keep the games for the pages", error);
    let mut file = tempfile::tempfile().map_err(unkept)?;
    let recorder = Recorder::new(vec![file.try_clone().map_err(unkept)?], &contest);
    let progress = Progress::new(&contest, &runs, Detail::default(), recorder);
    Schedule { contest: &contest, runs: &runs, programs: &programs, jobs, stop: builder.stop }.play(&progress)?;
    if builder.stop.load(Ordering::Relaxed) && !results.is_interrupted() {
        return Err(Failure::Usage("the games on sample boards were stopped, so no feedback is written".into()));
    }
    progress.finish().recorder.finish(&[]).into_iter().try_for_each(|written| written.map_err(unkept))?;
    file.rewind().map_err(unkept)?;
    read_record(file, usize::MAX).map_err(|error| Failure::Usage(error.cause))
}
