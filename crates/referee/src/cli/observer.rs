//! What a command does while its players run: the progress bar, the record, the trace and the saved input.

use super::output::{print, tell};
use crate::contest::{Contest, Event, Observer, Outcome, RunId};
use crate::names::inert;
use crate::record::Recorder;
use crate::report::{outcome_line, FaultDetails};
use grid::Failure;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What `play` can show or keep of its one player.
#[derive(Clone, Copy, Default)]
pub(super) struct Detail {
    pub prints_sets: bool,
    pub traces: bool,
    pub keeps_input: bool,
}

/// What the player was sent in the first set that it failed, or else in the last.
#[derive(Default)]
pub(super) struct KeptInput {
    pub set: String,
    pub text: Vec<u8>,
    has_failed: bool,
}

pub(super) struct Progress<'a> {
    contest: &'a Contest,
    detail: Detail,
    bar: ProgressBar,
    state: Mutex<Observed>,
}

pub(super) struct Observed {
    pub recorder: Recorder,
    pub input: KeptInput,
    pub printed: Result<(), Failure>,
    /// Whether any player started.
    pub has_games: bool,
    /// The boards that the bar has counted.
    counted: BTreeMap<RunId, usize>,
    faults: FaultDetails,
}

impl<'a> Progress<'a> {
    pub fn new(contest: &'a Contest, runs: &[RunId], detail: Detail, recorder: Recorder) -> Self {
        let style =
            ProgressStyle::with_template("{wide_bar} {pos}/{len} boards, {elapsed}").expect("the template is valid");
        let boards = runs.iter().map(|run| contest.sets[run.set].boards.len() as u64).sum();
        let bar = if detail.traces { ProgressBar::hidden() } else { ProgressBar::new(boards) };
        let state = Observed {
            recorder,
            input: KeptInput::default(),
            printed: Ok(()),
            has_games: false,
            counted: BTreeMap::new(),
            faults: FaultDetails::default(),
        };
        Progress {
            contest,
            detail,
            bar: bar.with_style(style).with_finish(ProgressFinish::AndClear),
            state: Mutex::new(state),
        }
    }

    pub fn finish(self) -> Observed {
        self.state.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn state(&self) -> MutexGuard<'_, Observed> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn count_boards(&self, run: RunId, count: impl FnOnce(usize) -> usize) {
        let mut state = self.state();
        let counted = state.counted.entry(run).or_default();
        let now = count(*counted).min(self.contest.sets[run.set].boards.len());
        self.bar.inc((now - std::mem::replace(counted, now)) as u64);
    }

    fn trace(&self, speaker: &str, text: &[u8]) {
        if self.detail.traces {
            let text = String::from_utf8_lossy(text);
            let lines = text.strip_suffix('\n').unwrap_or(&text).split('\n');
            tell(lines.map(|line| format!("{speaker:>7}: {}\n", inert(line))).join(""));
        }
    }
}

impl Observer for Progress<'_> {
    fn follows_dialogue(&self) -> bool {
        self.detail.traces || self.detail.keeps_input
    }

    fn begin(&self, run: RunId) {
        let mut state = self.state();
        let set = &self.contest.sets[run.set];
        state.recorder.begin_set(run, set);
        if !state.input.has_failed {
            state.input = KeptInput { set: set.name.clone(), ..KeptInput::default() };
        }
    }

    fn event(&self, run: RunId, event: Event) {
        match event {
            Event::Sent(text) => {
                self.trace("referee", text);
                let input = &mut self.state().input;
                if self.detail.keeps_input && !input.has_failed {
                    input.text.extend_from_slice(text);
                }
            }
            Event::Heard(line) => self.trace("player", line),
            Event::Stderr(text) => self.trace("stderr", text),
            Event::Game(game) => {
                self.count_boards(run, |counted| counted + 1);
                let mut state = self.state();
                state.has_games = true;
                state.recorder.game(run, game);
            }
        }
    }

    fn end(&self, run: RunId, outcome: &Outcome) {
        self.count_boards(run, |_| usize::MAX);
        let state = &mut *self.state();
        state.has_games |= outcome.has_started();
        state.input.has_failed |= !outcome.passed();
        state.recorder.end_set(run, outcome);
        // A player that cannot be started would fail every set with the same words.
        let is_news = run.set == 0 || outcome.has_started();
        if self.detail.prints_sets && is_news && state.printed.is_ok() {
            let line = outcome_line(&self.contest.sets[run.set].name, outcome);
            let text = format!("{line}\n{}", state.faults.lines(self.contest, run, outcome));
            state.printed = self.bar.suspend(|| print(text));
        }
    }
}
