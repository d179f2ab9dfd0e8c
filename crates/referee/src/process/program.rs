//! All that it takes to start a program.

use super::environment::Environment;
use super::folder::Folder;
use super::limits::Limits;
use super::sandbox::Sandbox;
use super::wrapper::Wrapper;
use grid::Failure;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// What a program may do. The default is all that the user may.
#[derive(Clone, Default)]
pub(crate) struct Policy {
    pub environment: Environment,
    pub limits: Limits,
    pub sandbox: Option<Sandbox>,
    pub wrapper: Wrapper,
    /// Whether it starts among copies of its files, and not where the referee did.
    pub starts_in_folder: bool,
}

impl Policy {
    /// Whether the program may take its folder for its own, so that each run needs a fresh copy.
    pub fn owns_folder(&self) -> bool {
        self.starts_in_folder || self.wrapper.names_folder()
    }
}

#[derive(Clone, Default)]
pub(crate) struct Program {
    pub words: Vec<OsString>,
    /// Where it starts, if not where the referee did.
    pub directory: Option<PathBuf>,
    /// Holds what was built. In a sandbox it is the one place that can be written.
    pub folder: Option<Arc<Folder>>,
    pub policy: Policy,
}

impl Program {
    pub fn new(words: Vec<OsString>) -> Program {
        Program { words, ..Program::default() }
    }

    /// Shortens the paths in what it wrote, since its folder is soon gone.
    pub fn without_folder(&self, text: &str) -> String {
        let prefix = self.folder.as_ref().map(|folder| format!("{}/", folder.path().display()));
        prefix.map_or(text.into(), |prefix| text.replace(&prefix, ""))
    }

    /// The same program in a copy of any folder that it owns, so that it leaves nothing for its next run.
    pub fn in_fresh_folder(&self) -> Result<Program, Failure> {
        let Some(built) = self.folder.as_ref().filter(|_| self.policy.owns_folder()) else { return Ok(self.clone()) };
        let copy = built.copy()?;
        let moved = |word: &OsString| match word.to_str() {
            Some(text) => text.replace(&*built.path().to_string_lossy(), &copy.path().to_string_lossy()).into(),
            None => {
                Path::new(word).strip_prefix(built.path()).map_or(word.clone(), |rest| copy.path().join(rest).into())
            }
        };
        let words = self.words.iter().map(moved).collect();
        let directory = self.directory.as_ref().map(|directory| moved(&directory.into()).into());
        Ok(Program { words, directory, folder: Some(Arc::new(copy)), ..self.clone() })
    }
}

/// The referee's binary, which also plays the opponents and supervises each program.
pub(crate) fn own_file() -> Result<PathBuf, Failure> {
    static PATH: OnceLock<PathBuf> = OnceLock::new();
    // It is asked for once, since a rebuild during the run changes the answer.
    if let Some(path) = PATH.get() {
        return Ok(path.clone());
    }
    let path = std::env::current_exe().map_err(|error| Failure::cannot("find the referee's own file", error))?;
    Ok(PATH.get_or_init(|| path).clone())
}
