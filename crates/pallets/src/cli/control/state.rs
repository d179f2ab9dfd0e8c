//! The file of `control --state`, which one controller holds at a time.

use super::json::Answer;
use grid::Failure;
use pallets::control::{State, STATE_FORMAT, STATE_VERSION};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

#[derive(Serialize, Deserialize)]
pub struct Saved {
    #[serde(flatten)]
    pub state: State,
    pub answer: Answer,
}

pub struct StateFile {
    /// With links followed, so that all names of one file share a lock.
    path: PathBuf,
    folder: File,
    /// The state's own file is replaced in each step, so it can't hold the lock. The system frees it when we end.
    _lock: File,
}

impl StateFile {
    /// With what it holds, unless it is new or empty.
    pub fn open(name: &Path) -> Result<(StateFile, Option<Saved>), Failure> {
        let cannot = |what: &str, error: io::Error| Failure::in_file(name, format_args!("cannot {what} it: {error}"));
        let path =
            fs::canonicalize(name).or_else(|_| std::path::absolute(name)).map_err(|error| cannot("read", error))?;
        let folder = File::open(path.parent().unwrap_or(&path)).map_err(|error| cannot("write", error))?;
        let lock = File::options().create(true).append(true).open(path.with_added_extension("lock"));
        let lock = lock.map_err(|error| cannot("write", error))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Failure::in_file(name, "another controller is using this state"),
            TryLockError::Error(error) => cannot("lock", error),
        })?;
        let text = match fs::read(&path) {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(cannot("read", error)),
            read => read.unwrap_or_default(),
        };
        let saved =
            (!text.is_empty()).then(|| parse(&text)).transpose().map_err(|cause| Failure::in_file(name, cause))?;
        Ok((StateFile { path, folder, _lock: lock }, saved))
    }

    /// Once it returns, not even a power cut loses this state.
    pub fn save(&self, saved: &Saved) -> Result<(), Failure> {
        self.write(saved).map_err(|error| Failure::in_file(&self.path, format_args!("cannot write it: {error}")))
    }

    /// The draft always has the same name, so that a kill leaves no more than one.
    fn write(&self, saved: &Saved) -> io::Result<()> {
        let draft = self.path.with_added_extension("partial");
        let mut file = File::create(&draft)?;
        file.write_all(&serde_json::to_vec(saved)?)?;
        file.sync_data()?;
        fs::rename(draft, &self.path)?;
        self.folder.sync_all()
    }
}

fn parse(text: &[u8]) -> Result<Saved, String> {
    let damaged = |error: serde_json::Error| format!("this is not the whole state of a controller: {error}");
    let mut saved: Value = serde_json::from_slice(text).map_err(damaged)?;
    match saved["version"].as_u64().filter(|_| saved["format"] == STATE_FORMAT) {
        None => return Err("this is not the state of a controller".into()),
        // It has the last step's number and commands only in the answer.
        Some(1) => {
            saved["step"] = saved["answer"]["step"].clone();
            saved["commands"] = saved["answer"]["commands"].as_str().unwrap_or_default().into();
        }
        Some(STATE_VERSION) => {}
        Some(other) => return Err(format!("the state has version {other}; this program reads up to {STATE_VERSION}")),
    }
    serde_json::from_value(saved).map_err(damaged)
}
