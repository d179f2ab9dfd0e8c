//! `--wrap`: a command, such as a sandbox, that runs each player.

use crate::run::{run_tool, ToolRun};
use grid::Failure;
use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::AtomicBool;

/// Stands for the player's own temporary folder.
const FOLDER: &str = "{dir}";

/// Without words it changes nothing.
#[derive(Default)]
pub(crate) struct Wrapper(Vec<String>);

impl Wrapper {
    /// Tries the command once, since a broken one would fail every player.
    pub fn new(command: &str, stop: &AtomicBool) -> Result<Wrapper, Failure> {
        let words = shlex::split(command).ok_or_else(|| Failure::Usage(format!("{command:?} has an open quote")))?;
        let (wrapper, folder) = (Wrapper(words), super::new_folder()?);
        match run_tool(&wrapper.around(vec!["true".into()], folder.path()), stop)? {
            ToolRun::Failed(output) => {
                Err(Failure::Usage(format!("--wrap cannot even run `true`: {:?}", output.trim())))
            }
            _ => Ok(wrapper),
        }
    }

    pub(super) fn names_folder(&self) -> bool {
        self.0.iter().any(|word| word.contains(FOLDER))
    }

    pub(super) fn around(&self, command: Vec<OsString>, folder: &Path) -> Vec<OsString> {
        self.0.iter().map(|word| word.replace(FOLDER, &folder.to_string_lossy()).into()).chain(command).collect()
    }
}
