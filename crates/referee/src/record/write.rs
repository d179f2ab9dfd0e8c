//! Writes a record as the games end.

use super::{Header, Line, RecordedGame, RecordedRun, FORMAT, LATEST_VERSION};
use crate::boards::file::BoardSet;
use crate::contest::{Contest, Outcome, RunId};
use crate::protocol::Played;
use serde::Serialize;
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Write};

/// A failed write does not stop the games. `finish` reports it.
pub(crate) struct Recorder {
    /// Each gets every line, until a write to it fails.
    files: Vec<(File, io::Result<()>)>,
}

impl Recorder {
    /// Without files it does nothing.
    pub fn new(files: Vec<File>, contest: &Contest) -> Recorder {
        let mut recorder = Recorder { files: files.into_iter().map(|file| (file, Ok(()))).collect() };
        recorder.write(|| Header {
            format: FORMAT.into(),
            version: LATEST_VERSION,
            player: None,
            players: contest.contestants.iter().map(|contestant| contestant.name.clone()).collect(),
            boards: contest.sets.iter().map(|set| set.boards.len()).collect(),
            contest: Some(Cow::Borrowed(contest)),
        });
        for (set, BoardSet { boards, .. }) in contest.sets.iter().enumerate() {
            boards.iter().for_each(|board| recorder.write(|| Line::Board { set, rows: board.picture() }));
        }
        recorder
    }

    pub fn begin_set(&mut self, run: RunId, set: &BoardSet) {
        let first_board = set.picked.as_ref().map(|_| set.first_number());
        self.write(|| Line::Set { run: Some(run), name: set.name.clone(), boards: set.boards.len(), first_board });
    }

    pub fn game(&mut self, run: RunId, Played { board, shots, turns, finished }: Played) {
        self.write(|| Line::Game { run: Some(run), board: board.picture(), shots: shots.into(), turns, finished });
    }

    pub fn end_set(&mut self, run: RunId, outcome: &Outcome) {
        self.write(|| Line::End {
            run: Some(run),
            verdict: outcome.verdict(),
            cost: outcome.cost.unwrap_or_default(),
            has_started: outcome.has_started(),
            miss_causes: outcome.miss_causes,
            fault: outcome.fault.clone().map(Box::new),
        });
    }

    /// Takes over a run from an earlier record.
    pub fn copy(&mut self, run: RunId, set: &BoardSet, recorded: &RecordedRun) {
        self.begin_set(run, set);
        for RecordedGame { board, shots, turns, is_finished } in &recorded.games {
            self.game(run, Played { board, shots, turns: *turns, finished: *is_finished });
        }
        recorded.outcome.iter().for_each(|outcome| self.end_set(run, outcome));
    }

    /// Says of each file whether all was written.
    pub fn finish(mut self, missing_sets: &[&str]) -> Vec<io::Result<()>> {
        if !missing_sets.is_empty() {
            self.write(|| Line::Partial { missing_sets: missing_sets.iter().map(|name| name.to_string()).collect() });
        }
        self.files.into_iter().map(|(_, written)| written).collect()
    }

    fn write<T: Serialize>(&mut self, line: impl FnOnce() -> T) {
        if self.files.is_empty() {
            return;
        }
        let line = serde_json::to_string(&line()).expect("the keys are strings") + "\n";
        for (file, written) in self.files.iter_mut().filter(|(_, written)| written.is_ok()) {
            *written = file.write_all(line.as_bytes());
        }
    }
}
