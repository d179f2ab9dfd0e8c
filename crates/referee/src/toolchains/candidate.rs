//! From a command that was built to the ways of starting it.

use super::language::Language;
use super::precedence::Precedence;
use super::project::{stem, Built, Project};
use super::python;
use crate::process::Program;
use crate::verdict::Fault;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// A file from which a program might start.
pub(crate) struct Candidate {
    /// From the project's root.
    pub file: PathBuf,
    /// That path, and for Java maybe its class.
    pub label: String,
    pub precedence: Precedence,
    /// The ways to start it, most usual first.
    pub programs: Result<Vec<Program>, Fault>,
}

impl Project<'_> {
    pub fn finish(&self, built: Vec<Built>) -> Vec<Candidate> {
        built.into_iter().map(|built| self.candidate(built)).collect()
    }

    fn candidate(&self, Built { file, class, command }: Built) -> Candidate {
        let within = self.within(&file);
        let class = class.filter(|class| *class != stem(&file));
        let (label, precedence) = match class {
            Some(class) => (format!("{} (class {class})", within.display()), Precedence::of(within, &class, false)),
            None => (within.display().to_string(), self.precedence(&file)),
        };
        let programs = command.map(|command| self.ways_to_start(&file, command));
        Candidate { file: within.into(), label, precedence, programs }
    }

    /// An entry may expect its data or its packages beside its program, or at the top of its project.
    fn ways_to_start(&self, file: &Path, command: Vec<OsString>) -> Vec<Program> {
        let language = Language::of(file);
        let folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.root));
        let mut ways: Vec<(Vec<OsString>, &Path)> = folders.map(|folder| (command.clone(), folder)).collect();
        if language == Some(Language::Python) {
            python::start_as_modules(file, &mut ways);
        }
        let policy = self.builder.player_policy(self.owner, language);
        ways.into_iter().map(|(words, folder)| self.program(words, folder, policy.clone())).collect()
    }
}
