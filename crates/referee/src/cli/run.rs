//! What `play`, `compare` and `tournament` all do: build the players, play the sets, and record the games.

use super::observer::{Detail, KeptInput, Observed, Progress};
use super::output::tell;
use super::resume::Earlier;
use super::saving::{check_outputs, RecordFile};
use crate::contest::{Contest, Results, RunId, Schedule};
use crate::players::{Lineup, Programs};
use crate::process::catch_signals;
use crate::record::{Record, RecordedRun, Recorder};
use crate::toolchains::Builder;
use grid::Failure;
use itertools::Itertools;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;

/// What shells report after Ctrl-C.
const INTERRUPTED: u8 = 130;

/// All that a command is about to play, and the files that it will write.
#[derive(Default)]
pub(super) struct Run<'a> {
    /// Its contestants are filled in from the lineup.
    pub contest: Contest,
    pub earlier: Option<&'a Earlier>,
    pub jobs: usize,
    pub detail: Detail,
    pub board_files: &'a [PathBuf],
    pub record: Option<&'a PathBuf>,
    /// A second file for the record, from which pages are made.
    pub games: Option<File>,
    pub needs_samples: bool,
    pub other_outputs: Vec<&'a PathBuf>,
}

pub(super) struct Finished {
    pub results: Results,
    pub input: KeptInput,
    /// The games for feedback pages.
    pub samples: Option<Result<Record, Failure>>,
    /// Whether the record and the running report were written. A failure does not stop the other reports.
    pub written: Vec<Result<(), Failure>>,
}

impl Run<'_> {
    pub fn play(mut self, lineup: &Lineup) -> Result<Finished, Failure> {
        let private = self.checked_files(lineup)?;
        let stop = &catch_signals()?;
        self.contest.contestants = lineup.players.iter().map(|player| player.contestant.clone()).collect();
        let kept = self.earlier.map(|earlier| earlier.keep(&mut self.contest)).transpose()?.unwrap_or_default();
        let runs_left = |contest: &Contest| {
            let players = contest.graded().map(|(player, _)| player).filter(|&player| player < lineup.players.len());
            let all = (0..contest.sets.len()).cartesian_product(players.collect_vec());
            all.map(|(set, player)| RunId { set, player }).filter(|run| !kept.contains_key(run)).collect_vec()
        };
        let builder = Builder::new(&self.contest, &private, stop)?;
        let players = runs_left(&self.contest).iter().map(|run| run.player).unique().collect_vec();
        let programs = lineup.build(&players, &builder, self.jobs, &mut self.contest)?;
        let runs = runs_left(&self.contest);
        let Run { jobs, needs_samples, .. } = self;
        let finished = self.play_and_record(&runs, &programs, &kept, stop)?;
        let samples = needs_samples.then(|| super::samples::play(&finished.results, lineup, programs, &builder, jobs));
        Ok(Finished { samples, ..finished })
    }

    /// Every file that the command reads or writes, none of which an entry may see.
    fn checked_files(&self, lineup: &Lineup) -> Result<Vec<PathBuf>, Failure> {
        let outputs = self.other_outputs.iter().copied().chain(self.record).collect_vec();
        let inputs = [&lineup.inputs, self.board_files].concat();
        check_outputs(&outputs, &inputs, &lineup.downloads)?;
        Ok(inputs.iter().chain(outputs).chain(self.earlier.map(|earlier| &earlier.path)).cloned().collect())
    }

    fn play_and_record(
        self,
        runs: &[RunId],
        programs: &Programs,
        kept: &BTreeMap<RunId, &RecordedRun>,
        stop: &AtomicBool,
    ) -> Result<Finished, Failure> {
        let Run { contest, jobs, .. } = self;
        let (record_file, handle) = self.record.map(|path| RecordFile::create(path)).transpose()?.unzip();
        let mut recorder = Recorder::new(handle.into_iter().chain(self.games).collect(), &contest);
        kept.iter().for_each(|(&run, recorded)| recorder.copy(run, &contest.sets[run.set], recorded));
        let progress = Progress::new(&contest, runs, self.detail, recorder);
        let played = Schedule { contest: &contest, runs, programs, jobs, stop }.play(&progress);
        let Observed { recorder, input, printed, has_games, .. } = progress.finish();

        let outcomes = kept.iter().filter_map(|(&run, recorded)| Some((run, recorded.outcome.clone()?))).collect();
        let mut results = Results { contest, outcomes };
        let played = played.map(|new| results.outcomes.extend(new));
        let mut written = close(recorder, record_file, &results, has_games || self.earlier.is_some());
        written.push(printed);
        played.map(|()| Finished { results, input, samples: None, written })
    }
}

fn close(recorder: Recorder, file: Option<RecordFile>, results: &Results, has_games: bool) -> Vec<Result<(), Failure>> {
    let mut written = recorder.finish(&results.missing_sets()).into_iter();
    let closed = file.map(|file| file.close(written.next().unwrap_or(Ok(())), results.is_interrupted(), has_games));
    let spooled =
        written.map(|written| written.map_err(|error| Failure::cannot("keep the games for the pages", error)));
    closed.into_iter().chain(spooled).collect()
}

pub(super) fn status(results: &Results) -> ExitCode {
    if results.is_interrupted() {
        tell(format!(
            "referee: interrupted after {} of {} sets\n",
            results.finished_sets().len(),
            results.contest.sets.len()
        ));
        return ExitCode::from(INTERRUPTED);
    }
    ExitCode::from(u8::from(!results.has_everyone_passed()))
}
