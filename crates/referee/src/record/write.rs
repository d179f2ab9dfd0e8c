//! Writes a record as the games end.

use super::{Entry, Header, FORMAT, VERSION};
use crate::boards::file::BoardSet;
use crate::run::{Outcome, Played};
use grid::{Draft, Failure};
use serde::Serialize;
use std::io::{self, Write};
use std::path::Path;

/// A failed write does not stop the games. `finish` reports it.
pub(crate) struct Recorder {
    draft: Draft,
    written: io::Result<()>,
    has_results: bool,
}

impl Recorder {
    pub fn create(output: &Path, inputs: &[&Path], player: &str) -> Result<Recorder, Failure> {
        let mut draft = Draft::create(output, inputs)?;
        // With no older file to protect, the record has its name from the start.
        let written = if output.exists() { Ok(()) } else { draft.commit() };
        let mut recorder = Recorder { draft, written, has_results: false };
        recorder.write(&Header { format: FORMAT.into(), version: VERSION, player: player.into() });
        Ok(recorder)
    }

    pub fn begin_set(&mut self, set: &BoardSet) {
        self.write(&Entry::Set { name: set.name.clone(), boards: set.boards.len() });
    }

    pub fn game(&mut self, Played { board, shots, turns, finished }: Played) {
        self.write(&Entry::Game { board: board.picture(), shots: shots.into(), turns, finished });
        self.has_results |= self.written.is_ok();
    }

    pub fn end_set(&mut self, outcome: &Outcome) {
        self.write(&Entry::End { verdict: outcome.verdict, seconds: outcome.seconds, fault: outcome.fault.clone() });
        self.has_results |= self.written.is_ok();
    }

    pub fn finish(mut self) -> Result<(), Failure> {
        if !self.has_results {
            self.draft.discard();
        }
        let finished = self.written.and_then(|()| if self.has_results { self.draft.commit() } else { Ok(()) });
        finished.map_err(|error| Failure::in_file(self.draft.path(), format_args!("the record is incomplete: {error}")))
    }

    fn write(&mut self, entry: &impl Serialize) {
        if self.written.is_ok() {
            let line = serde_json::to_string(entry).map_err(io::Error::from);
            self.written = line.and_then(|line| self.draft.write_all((line + "\n").as_bytes()));
        }
    }
}
