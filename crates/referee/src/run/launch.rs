//! How a player is started, and the limits under which it runs.

use super::environment::Environment;
use super::outcome::{Fault, Verdict};
use grid::Failure;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::OnceLock;
use std::time::Duration;
use std::{fs, io};
use tempfile::TempDir;
use walkdir::WalkDir;

/// A stack may grow to the memory limit. Each thread reserves as much, so there is a most.
pub(crate) const LARGEST_STACK_MB: u64 = 1024;

#[derive(Clone, Copy)]
pub(crate) struct Limits<'a> {
    pub time: Duration,
    pub cpu_time: Option<Duration>,
    pub memory_mb: Option<u64>,
    pub is_single_process: bool,
    pub environment: Environment,
    pub stop: &'a AtomicBool,
}

impl Limits<'_> {
    /// The limit in MB, if the peak has passed it.
    pub fn memory_passed_by(&self, peak_kib: u64) -> Option<u64> {
        self.memory_mb.filter(|&limit| peak_kib > limit * 1024)
    }
}

pub(crate) struct Player {
    pub name: String,
    /// The arguments of `referee play` that name it.
    pub typed: Vec<OsString>,
    /// What runs it, or why it fails every set.
    pub launch: Result<Launch, (Verdict, Fault)>,
}

pub(crate) struct Launch {
    pub words: Vec<OsString>,
    /// Holds what was built, until the run ends.
    pub folder: Option<TempDir>,
    /// Whether the player may take that folder for its own, so that each set needs a fresh copy.
    pub owns_folder: bool,
    /// Where it starts, if not where the referee did.
    pub directory: Option<PathBuf>,
    /// A sandbox reports a signal as an exit status, and needs processes of its own.
    pub is_wrapped: bool,
}

impl Launch {
    pub fn bare(words: Vec<OsString>) -> Launch {
        Launch { words, folder: None, owns_folder: false, directory: None, is_wrapped: false }
    }

    /// The same player, with nothing in its folder that an earlier set wrote.
    pub(super) fn for_one_set(&self) -> Result<Launch, Failure> {
        let same = Launch {
            directory: self.directory.clone(),
            is_wrapped: self.is_wrapped,
            ..Launch::bare(self.words.clone())
        };
        let Some(built) = self.folder.as_ref().filter(|_| self.owns_folder) else { return Ok(same) };
        let copy = new_folder()?;
        copy_tree(built.path(), copy.path()).map_err(|error| Failure::cannot("copy a player's folder", error))?;
        let moved = |word: OsString| match word.to_str() {
            Some(text) => text.replace(&*built.path().to_string_lossy(), &copy.path().to_string_lossy()).into(),
            None => {
                Path::new(&word).strip_prefix(built.path()).map_or(word.clone(), |rest| copy.path().join(rest).into())
            }
        };
        let words = same.words.into_iter().map(moved).collect();
        let directory = same.directory.map(|directory| moved(directory.into()).into());
        Ok(Launch { words, directory, folder: Some(copy), ..same })
    }
}

fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    for file in WalkDir::new(from).min_depth(1) {
        let file = file?;
        let copy = to.join(file.path().strip_prefix(from).unwrap_or(file.path()));
        if file.file_type().is_dir() {
            fs::create_dir(copy)?;
        } else if file.file_type().is_file() {
            fs::copy(file.path(), copy)?;
        }
    }
    Ok(())
}

pub(crate) fn new_folder() -> Result<TempDir, Failure> {
    TempDir::with_prefix("referee-").map_err(|error| Failure::cannot("make a temporary folder", error))
}

/// The referee's binary, which also plays the opponents and supervises each player.
pub(crate) fn own_file() -> Result<PathBuf, Failure> {
    static PATH: OnceLock<PathBuf> = OnceLock::new();
    // It is asked for once, since a rebuild during the run changes the answer.
    if let Some(path) = PATH.get() {
        return Ok(path.clone());
    }
    let path = std::env::current_exe().map_err(|error| Failure::cannot("find the referee's own file", error))?;
    Ok(PATH.get_or_init(|| path).clone())
}
