//! What all the builds of one command share.

use super::installed::Toolchains;
use super::policy::Owner;
use crate::boards::file::BoardSet;
use crate::contest::{Contest, Rules};
use crate::judge::{Judge, Ways};
use crate::process::{run_tool, Environment, Folder, Policy, Program, Sandbox, ToolRun, Wrapper};
use grid::Failure;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::Arc;
use std::time::Duration;

const COMPILE_TIME: Duration = Duration::from_secs(60);

pub(crate) struct Builder<'a> {
    pub rules: Rules,
    /// The board on which candidates are tried.
    pub(super) trial_set: BoardSet,
    pub stop: &'a AtomicBool,
    pub(super) wrapper: Wrapper,
    pub(super) environment: Environment,
    /// For entries, unless `--wrap` takes its place.
    pub(super) sandbox: Option<Sandbox>,
    pub(super) toolchains: Toolchains,
    /// It holds what a confined Python runs first.
    pub(super) prelude: Folder,
}

impl<'a> Builder<'a> {
    /// `private` is what no entry may read, even where it lies among installed software.
    pub fn new(contest: &Contest, private: &[PathBuf], stop: &'a AtomicBool) -> Result<Builder<'a>, Failure> {
        let rules = contest.rules.clone();
        let has_entries = contest.has_entries();
        let with_ships = contest.sets.iter().flat_map(|set| &set.boards).filter(|board| board.ships().len() > 0);
        let trial_set = BoardSet { boards: with_ships.take(1).cloned().collect(), ..BoardSet::default() };
        let wrapper = rules.wrap.as_ref().map(|command| Wrapper::new(command, COMPILE_TIME, stop)).transpose()?;
        let environment = Environment { is_clean: has_entries || rules.judge.is_some(), added: Vec::new() };
        let mut builder = Builder {
            rules,
            trial_set,
            stop,
            wrapper: wrapper.unwrap_or_default(),
            environment,
            sandbox: None,
            toolchains: Toolchains::default(),
            prelude: Folder::new()?,
        };
        if has_entries && !builder.wrapper.is_used() {
            let advice = "give a sandbox of your own with --wrap";
            let unconfined =
                |cause| Failure::Usage(format!("cannot confine entries on this system: {cause}; {advice}"));
            builder.confine(private).map_err(unconfined)?;
        }
        Ok(builder)
    }

    fn confine(&mut self, private: &[PathBuf]) -> Result<(), String> {
        Sandbox::check().map_err(|error| error.to_string())?;
        self.toolchains = Toolchains::find(|command| self.ask(command));
        let surroundings = [std::env::current_dir().ok(), std::env::home_dir(), Some(std::env::temp_dir())];
        let private: Vec<PathBuf> = private.iter().cloned().chain(surroundings.into_iter().flatten()).collect();
        let prelude = self.prelude.path();
        let written = std::fs::write(prelude.join("sitecustomize.py"), include_str!("sitecustomize.py"));
        written.map_err(|error| error.to_string())?;
        self.sandbox = Some(Sandbox::new(&[self.toolchains.folders(), &[prelude.into()]].concat(), &private));
        let folder = Arc::new(Folder::new().map_err(|failure| failure.to_string())?);
        let policy = self.compiler_policy(Owner::Student);
        let probe = Program { folder: Some(folder), policy, ..Program::new(vec!["true".into()]) };
        match run_tool(&probe, &mut { COMPILE_TIME }, self.stop).map_err(|failure| failure.to_string())? {
            ToolRun::Failed(output) => Err(format!("not even `true` runs: {:?}", output.trim())),
            _ => Ok(()),
        }
    }

    /// Runs a command of the referee's own with the user's rights, and returns its output if it passed.
    pub(super) fn ask(&self, words: Vec<OsString>) -> Option<String> {
        let policy = Policy { environment: self.environment.clone(), ..Policy::default() };
        let program = Program { policy, ..Program::new(words) };
        match run_tool(&program, &mut { COMPILE_TIME }, self.stop) {
            Ok(ToolRun::Passed(output)) => Some(output),
            _ => None,
        }
    }

    pub(super) fn judge(&self) -> Option<Ways> {
        self.rules.judge.map(Judge::ways)
    }

    pub(super) fn compile_time(&self) -> Duration {
        self.judge().map_or(COMPILE_TIME, |judge| judge.compile_time)
    }
}
