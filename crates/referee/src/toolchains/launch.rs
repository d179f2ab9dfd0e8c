//! From a command that was built to the ways of starting it, under the limits of its kind.

use super::builder::Builder;
use super::language::Language;
use super::precedence::Precedence;
use super::project::{stem, Built, Project};
use super::python;
use crate::contest::Launch;
use crate::process::{Folder, Limits, Program, LARGEST_STACK_MB};
use crate::verdict::Fault;
use grid::Failure;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const ENTRY_MEMORY_MB: u64 = 1024;

/// A file from which a program might start.
pub(crate) struct Candidate {
    /// From the project's root.
    pub file: PathBuf,
    /// That path, and for Java maybe its class.
    pub label: String,
    pub precedence: Precedence,
    /// The ways to start it, most usual first. A fault of the referee's matters only if this one is to play.
    pub launches: Result<Vec<Launch>, Fault>,
}

impl Builder<'_> {
    /// For a command that needs no building.
    pub fn command(&self, words: Vec<OsString>) -> Result<Launch, Failure> {
        let project = Project::new(self, Arc::new(Folder::new()?), Path::new("."), false);
        Ok(project.launch(words, None, None))
    }

    /// For the referee's own binary, which no wrapper needs to hide.
    pub fn builtin(&self, words: Vec<OsString>) -> Launch {
        let program =
            Program { environment: self.environment.clone(), limits: self.limits(false, None), ..Program::new(words) };
        Launch { program, owns_folder: false, is_wrapped: false }
    }

    pub(super) fn limits(&self, is_entry: bool, language: Option<Language>) -> Limits {
        let is_java = language == Some(Language::Java);
        let judges = self.judge().map(|judge| if is_java { judge.java_memory_mb } else { judge.address_space_mb });
        let memory_mb = self.rules.memory_limit.or(judges).or(is_entry.then_some(ENTRY_MEMORY_MB));
        // Java's runtime and the user's sandbox both need threads and address space of their own.
        let is_strict = judges.is_some() && !is_java && !self.wrapper.is_used();
        Limits {
            memory_mb,
            stack_mb: memory_mb.map(|limit| limit.min(LARGEST_STACK_MB)),
            address_space_mb: memory_mb.filter(|_| is_strict),
            is_single_threaded: is_strict,
        }
    }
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
        let launch = |(words, directory)| self.launch(words, directory, Language::of(&file));
        let launches = command.map(|command| self.ways_to_start(&file, command).into_iter().map(launch).collect());
        Candidate { file: within.into(), label, precedence, launches }
    }

    /// An entry may expect its data or its packages beside its program, or at the top of its project.
    fn ways_to_start(&self, file: &Path, command: Vec<OsString>) -> Vec<(Vec<OsString>, Option<PathBuf>)> {
        let is_judged = self.builder.rules.judge.is_some() && file.starts_with(self.folder.path());
        if !self.is_entry || is_judged {
            return vec![(command, file.parent().filter(|_| is_judged).map(PathBuf::from))];
        }
        let folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.root));
        let mut ways: Vec<(Vec<OsString>, &Path)> = folders.map(|folder| (command.clone(), folder)).collect();
        if Language::of(file) == Some(Language::Python) {
            python::start_as_modules(file, &mut ways);
        }
        ways.into_iter().map(|(words, folder)| (words, Some(folder.into()))).collect()
    }

    fn launch(&self, words: Vec<OsString>, directory: Option<PathBuf>, language: Option<Language>) -> Launch {
        let wrapper = &self.builder.wrapper;
        let owns_folder = directory.is_some() || wrapper.names_folder();
        let limits = self.builder.limits(self.is_entry, language);
        Launch {
            program: Program { directory, limits, ..self.program(words, true) },
            owns_folder,
            is_wrapped: wrapper.is_used(),
        }
    }
}
