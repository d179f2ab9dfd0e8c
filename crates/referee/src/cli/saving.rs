//! Writes a command's files so that nothing finished is lost.

use super::output::tell;
use grid::{Draft, Failure, Tokens};
use itertools::Itertools;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

pub(super) fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// Refuses an output that would replace a program, a download or a board file, as when a file's name was forgotten.
pub(super) fn guard(output: &Path) -> Result<(), Failure> {
    grid::guard_programs(output)?;
    if output.is_file() && is_zip(output) {
        return Err(Failure::in_file(output, "this is an archive, and would be overwritten"));
    }
    if starts_like_boards(&grid::start_of(output)) {
        return Err(Failure::in_file(output, "this is a board file, and would be overwritten"));
    }
    Ok(())
}

/// A number, and soon a row of a board. That holds of a file with a typing error in it too.
fn starts_like_boards(start: &[u8]) -> bool {
    let mut tokens = Tokens::new(start);
    let starts_with_number = tokens.number("", 0..=u64::MAX).is_ok();
    let mut words =
        std::iter::from_fn(|| tokens.word("").ok().map(|word| word.iter().all(|mark| b".#".contains(mark))));
    starts_with_number && words.contains(&true)
}

/// A file that cannot be written is refused before any game is played.
pub(super) fn check_outputs(outputs: &[&PathBuf], inputs: &[PathBuf], downloads: &[PathBuf]) -> Result<(), Failure> {
    let inputs = inputs.iter().map(PathBuf::as_path).collect_vec();
    let files = outputs.iter().filter(|path| path.is_file() || path.is_dir() || !path.exists()).collect_vec();
    let place = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_default();
    if let Some(twice) = files.iter().duplicates_by(|path| place(path)).next() {
        return Err(Failure::in_file(twice, "two options would write this file"));
    }
    for path in files {
        let is_students =
            |download: &PathBuf| place(path).strip_prefix(place(download)).is_ok_and(|rest| rest.iter().count() > 1);
        if path.exists() && downloads.iter().any(is_students) {
            return Err(Failure::in_file(path, "this belongs to an entry, and would be overwritten"));
        }
        guard(path)?;
        Draft::create(path, &inputs)?.discard();
    }
    Ok(())
}

fn beside(older: &Path, suffix: &str) -> PathBuf {
    let path = grid::untaken_name(&grid::with_suffix(older, suffix), |_| false);
    tell(format!("referee: {older:?} stays as it was, and this run's goes to {path:?}\n"));
    path
}

/// What an interrupted run has goes beside an older file, and not over it.
pub(super) fn save(path: &Path, is_partial: bool, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
    let path = if is_partial && path.is_file() { &beside(path, ".partial") } else { path };
    grid::save(path, &[], contents.as_ref())
}

/// Names every output that failed.
pub(super) fn all_of(results: impl IntoIterator<Item = Result<(), Failure>>) -> Result<(), Failure> {
    let failures = results.into_iter().filter_map(Result::err).join("\nreferee: ");
    if failures.is_empty() {
        Ok(())
    } else {
        Err(Failure::Usage(failures))
    }
}

/// The file of `--record`. An older one stays until the run has finished.
pub(super) struct RecordFile {
    draft: Draft,
    output: PathBuf,
}

impl RecordFile {
    /// With a handle to write through.
    pub fn create(output: &Path) -> Result<(RecordFile, File), Failure> {
        let mut draft = Draft::create(output, &[])?;
        // With no older file to protect, the record has its name from the start.
        let named = if draft.would_replace() { Ok(()) } else { draft.commit() };
        let handle = named.and_then(|()| draft.handle()).map_err(|error| Failure::in_file(output, error))?;
        Ok((RecordFile { draft, output: output.into() }, handle))
    }

    /// `has_games` says whether any player started, in this run or in the one that it resumes.
    pub fn close(mut self, written: io::Result<()>, is_partial: bool, has_games: bool) -> Result<(), Failure> {
        let closed = written.and_then(|()| match (self.draft.would_replace(), has_games, is_partial) {
            (true, false, false) => {
                self.draft.discard();
                tell(format!("referee: no game was played, so {:?} still holds an earlier run\n", self.output));
                Ok(())
            }
            (true, _, true) => self.draft.commit_as(beside(&self.output, ".partial")),
            _ => self.draft.commit(),
        });
        closed.map_err(|error| Failure::in_file(self.draft.path(), format_args!("the record is incomplete: {error}")))
    }
}
