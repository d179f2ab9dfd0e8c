//! Writes a record as the games end.

use super::{Entry, Header, FORMAT, VERSION};
use crate::board_set::BoardSet;
use crate::run::{Outcome, Played};
use grid::Failure;
use serde::Serialize;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A failed write does not stop the games. `finish` reports it.
pub(crate) struct Recorder {
    path: PathBuf,
    /// An older file that this one replaces, once it is whole.
    replaces: Option<PathBuf>,
    file: io::Result<File>,
    has_results: bool,
}

impl Recorder {
    pub fn create(output: &Path, inputs: &[&Path], player: &str) -> Result<Recorder, Failure> {
        grid::guard_inputs(output, inputs)?;
        let replaces = output.canonicalize().ok().filter(|path| path.is_file());
        let mut path = replaces.as_deref().unwrap_or(output).as_os_str().to_owned();
        if replaces.is_some() {
            path.push(format!(".{}.partial", std::process::id()));
        }
        let file = File::create(&path).map_err(|error| Failure::in_file(output, error))?;
        let mut recorder = Recorder { path: path.into(), replaces, file: Ok(file), has_results: false };
        recorder.write(&Header { format: FORMAT.into(), version: VERSION, player: player.into() });
        Ok(recorder)
    }

    pub fn begin_set(&mut self, set: &BoardSet) {
        self.write(&Entry::Set { name: set.name.clone(), boards: set.boards.len() });
    }

    pub fn game(&mut self, Played { board, shots, turns, finished }: Played) {
        self.write(&Entry::Game { board: board.picture(), shots: shots.into(), turns, finished });
        self.has_results |= self.file.is_ok();
    }

    pub fn end_set(&mut self, outcome: &Outcome) {
        self.write(&Entry::End { verdict: outcome.verdict, seconds: outcome.seconds, fault: outcome.fault.clone() });
        self.has_results |= self.file.is_ok();
    }

    pub fn finish(self) -> Result<(), Failure> {
        let finished = match &self.replaces {
            None => self.file.map(drop),
            Some(_) if !self.has_results => fs::remove_file(&self.path).and(self.file.map(drop)),
            Some(older) => self.file.and_then(|file| file.sync_all()).and_then(|()| fs::rename(&self.path, older)),
        };
        finished.map_err(|error| Failure::in_file(&self.path, format_args!("the record is incomplete: {error}")))
    }

    fn write(&mut self, entry: &impl Serialize) {
        let Ok(file) = &mut self.file else { return };
        let line = serde_json::to_string(entry).map_err(io::Error::from);
        if let Err(error) = line.and_then(|line| file.write_all((line + "\n").as_bytes())) {
            self.file = Err(error);
        }
    }
}
