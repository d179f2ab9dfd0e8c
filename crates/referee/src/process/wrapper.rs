//! `--wrap`: a command, such as a sandbox, that runs each player.

use super::{run_tool, Folder, Program, ToolRun};
use grid::Failure;
use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// Stands for the player's own temporary folder.
const FOLDER: &str = "{dir}";

/// Without words it changes nothing.
#[derive(Clone, Default)]
pub(crate) struct Wrapper(Vec<String>);

impl Wrapper {
    /// Tries the command once, since a broken one would fail every player.
    pub fn new(command: &str, mut time_limit: Duration, stop: &AtomicBool) -> Result<Wrapper, Failure> {
        let mut words =
            shlex::split(command).ok_or_else(|| Failure::Usage(format!("{command:?} has an open quote")))?;
        // An entry starts in its own folder.
        if let Some(program) = words.first_mut().filter(|program| program.contains('/')) {
            *program =
                std::path::absolute(&*program).map_or(program.clone(), |path| path.to_string_lossy().into_owned());
        }
        let wrapper = Wrapper(words);
        let folder = Folder::new()?;
        let program = Program::new(wrapper.around(&["true".into()], folder.path()));
        match run_tool(&program, &mut time_limit, stop)? {
            ToolRun::Failed(output) => {
                Err(Failure::Usage(format!("--wrap cannot even run `true`: {:?}", output.trim())))
            }
            _ => Ok(wrapper),
        }
    }

    pub fn is_used(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn names_folder(&self) -> bool {
        self.0.iter().any(|word| word.contains(FOLDER))
    }

    pub(super) fn around(&self, command: &[OsString], folder: &Path) -> Vec<OsString> {
        let own = self.0.iter().map(|word| word.replace(FOLDER, &folder.to_string_lossy()).into());
        own.chain(command.iter().cloned()).collect()
    }
}
