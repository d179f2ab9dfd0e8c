//! From what the user typed to a command that runs a player. No shell ever sees the words.

mod build;
mod entry;
mod executable;
mod wrapper;

pub(crate) use build::is_source;
pub(crate) use entry::Entry;
pub(crate) use executable::is_executable;
pub(crate) use wrapper::Wrapper;

use crate::run::{Fault, Verdict};
use entry::Program;
use grid::Failure;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use tempfile::TempDir;

pub(crate) struct Player {
    pub name: String,
    /// The words that name it on a command line.
    pub typed: Vec<OsString>,
    /// What runs it, or why it fails every set.
    pub command: Result<Vec<OsString>, (Verdict, Fault)>,
    /// Holds what was built, until the run ends.
    _folder: Option<TempDir>,
}

impl Player {
    /// Builds a source file. A failure is the user's or the referee's; the player's own goes into `command`.
    pub fn prepare(entry: &Entry, wrapper: &Wrapper, stop: &AtomicBool) -> Result<Player, Failure> {
        let mut folder = None;
        let command = match &entry.program {
            Program::Builtin(style) => Ok(vec![own_file()?.into(), "opponent".into(), style.into()]),
            Program::Command(name) => {
                let folder = folder.insert(new_folder()?).path();
                Ok(wrapper.around(vec![name.clone()], folder))
            }
            Program::File(path) => {
                let folder = folder.insert(new_folder()?).path();
                file_command(entry, path, folder, wrapper, stop)?.map(|words| wrapper.around(words, folder))
            }
        };
        let command = command.map(|words| [words, entry.arguments.clone()].concat());
        Ok(Player { name: entry.name.clone(), typed: entry.typed(), command, _folder: folder })
    }
}

fn file_command(
    entry: &Entry,
    path: &Path,
    folder: &Path,
    wrapper: &Wrapper,
    stop: &AtomicBool,
) -> Result<Result<Vec<OsString>, (Verdict, Fault)>, Failure> {
    let language = build::language(path).filter(|_| !executable::runs_as_it_is(path));
    if let Some(cause) = executable::obstacle(path, language.is_some()) {
        return Ok(Err((Verdict::RuntimeError, Fault::before_play(cause))));
    }
    // In a class's folder, one entry must not be able to stand in for a module that another imports.
    let is_copied = wrapper.names_folder() || (entry.is_from_folder && language.is_some());
    let path = if is_copied { copy_into(path, folder)? } else { Path::new(".").join(path) };
    match language {
        Some(language) => {
            Ok(language.build(&path, folder, wrapper, stop)?.map_err(|fault| (Verdict::CompileError, fault)))
        }
        None => Ok(Ok(vec![path.into()])),
    }
}

fn copy_into(path: &Path, folder: &Path) -> Result<PathBuf, Failure> {
    let copy = folder.join(path.file_name().unwrap_or_default());
    std::fs::copy(path, &copy).map_err(|error| Failure::cannot(format_args!("copy {path:?}"), error))?;
    Ok(copy)
}

fn new_folder() -> Result<TempDir, Failure> {
    TempDir::with_prefix("referee-").map_err(|error| Failure::cannot("make a temporary folder", error))
}

/// The referee's binary, which also plays the opponents and supervises each player.
pub(crate) fn own_file() -> Result<PathBuf, Failure> {
    static PATH: std::sync::OnceLock<PathBuf> = std::sync::OnceLock::new();
    // It is asked for once, since a rebuild during the run changes the answer.
    if let Some(path) = PATH.get() {
        return Ok(path.clone());
    }
    let path = std::env::current_exe().map_err(|error| Failure::cannot("find the referee's own file", error))?;
    Ok(PATH.get_or_init(|| path).clone())
}
