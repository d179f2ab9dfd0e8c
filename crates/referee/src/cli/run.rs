//! What `play`, `compare` and `tournament` all do: build the players, play the sets, and record the games.

use super::observer::{Detail, KeptInput, Observed, Progress};
use super::output::tell;
use super::resume::Earlier;
use super::saving::{check_outputs, RecordFile};
use crate::contest::{in_parallel, Contest, Results, RunId, Schedule};
use crate::players::{Lineup, Player};
use crate::process::{catch_signals, cores, Program};
use crate::record::Recorder;
use crate::toolchains::Builder;
use crate::verdict::Fault;
use grid::Failure;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::Ordering;

/// What shells report after Ctrl-C.
const INTERRUPTED: u8 = 130;

/// All that a command is about to play, and the files that it will write.
pub(super) struct Run<'a> {
    /// Its contestants are filled in from the lineup.
    pub contest: Contest,
    pub lineup: &'a Lineup,
    pub earlier: Option<&'a Earlier>,
    pub jobs: usize,
    pub detail: Detail,
    pub board_files: &'a [PathBuf],
    pub record: Option<&'a PathBuf>,
    /// A second file for the record, from which pages are made.
    pub games: Option<File>,
    pub other_outputs: Vec<&'a PathBuf>,
}

pub(super) struct Finished {
    pub results: Results,
    pub input: KeptInput,
    /// Whether the record and the running report were written. A failure does not stop the other reports.
    pub written: Vec<Result<(), Failure>>,
}

impl Run<'_> {
    pub fn play(mut self) -> Result<Finished, Failure> {
        let outputs = self.other_outputs.iter().copied().chain(self.record).collect_vec();
        let inputs = [&self.lineup.inputs, self.board_files].concat();
        check_outputs(&outputs, &inputs, &self.lineup.downloads)?;
        let stop = &catch_signals()?;
        self.contest.contestants = self.lineup.players.iter().map(|player| player.contestant.clone()).collect();
        let kept = self.earlier.map(|earlier| earlier.keep(&mut self.contest)).transpose()?.unwrap_or_default();
        let all_runs = (0..self.contest.sets.len()).cartesian_product(0..self.lineup.players.len());
        let runs =
            all_runs.map(|(set, player)| RunId { set, player }).filter(|run| !kept.contains_key(run)).collect_vec();

        let resumed = self.earlier.map(|earlier| &earlier.path);
        let private = inputs.iter().chain(outputs).chain(resumed).cloned().collect_vec();
        let contest = self.contest.clone();
        let builder = Builder::new(&contest, &private, stop)?;
        let programs = self.build(&runs, &builder)?;

        let (record_file, handle) = self.record.map(|path| RecordFile::create(path)).transpose()?.unzip();
        let mut recorder = Recorder::new(handle.into_iter().chain(self.games).collect(), &self.contest);
        kept.iter().for_each(|(&run, recorded)| recorder.copy(run, &self.contest.sets[run.set], recorded));
        let progress = Progress::new(&self.contest, &runs, self.detail, recorder);
        let played = Schedule { contest: &self.contest, runs: &runs, programs: &programs, jobs: self.jobs, stop }
            .play(&progress);
        let Observed { recorder, input, printed, has_games, .. } = progress.finish();

        let mut outcomes: BTreeMap<_, _> =
            kept.iter().filter_map(|(&run, recorded)| Some((run, recorded.outcome.clone()?))).collect();
        let failure = played.map(|new| outcomes.extend(new)).err();
        let results = Results { contest: self.contest, outcomes };
        let mut written = recorder.finish(&results.missing_sets()).into_iter();
        let is_partial = results.is_interrupted();
        let has_games = has_games || self.earlier.is_some();
        let closed = record_file.map(|file| file.close(written.next().unwrap_or(Ok(())), is_partial, has_games));
        let spooled =
            written.map(|written| written.map_err(|error| Failure::cannot("keep the games for the pages", error)));
        let written = closed.into_iter().chain(spooled).chain([printed]).collect();
        failure.map_or(Ok(Finished { results, input, written }), Err)
    }

    /// Builds those that have a run to play.
    fn build(&mut self, runs: &[RunId], builder: &Builder) -> Result<BTreeMap<usize, Result<Program, Fault>>, Failure> {
        let numbers = runs.iter().map(|run| run.player).unique().collect_vec();
        let players: Vec<&Player> = numbers.iter().map(|&number| &self.lineup.players[number]).collect();
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} built").expect("the template is valid");
        let bar = ProgressBar::new(players.len() as u64).with_style(style).with_finish(ProgressFinish::AndClear);
        let built =
            in_parallel(&players, self.jobs.min(cores()), |player| player.build(builder).inspect(|_| bar.inc(1)));
        let mut programs = BTreeMap::new();
        // What a stopped compiler says is not true of its source.
        if builder.stop.load(Ordering::Relaxed) {
            return Ok(programs);
        }
        for ((number, player), choice) in numbers.into_iter().zip(players).zip(built) {
            // A compiler that could not be started beside others gets another try alone.
            let choice = choice.or_else(|_| player.build(builder))?;
            let contestant = &mut self.contest.contestants[number];
            contestant.program = choice.file;
            contestant.passed_over = [player.contestant.passed_over.clone(), choice.passed_over].concat();
            programs.insert(number, choice.program);
        }
        Ok(programs)
    }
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
