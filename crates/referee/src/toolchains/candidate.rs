//! From a project's files to the programs that can start.

use super::language::Language;
use super::naming::Naming;
use super::project::{stem, Built, Project};
use super::{c, java, python, rust};
use crate::process::Program;
use crate::verdict::Fault;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// A file from which a program might start.
pub(super) struct Candidate {
    /// From the project's root.
    pub file: PathBuf,
    /// That path, and for Java maybe its class.
    pub label: String,
    pub naming: Naming,
    /// The sources that it draws in, from the project's root.
    pub modules: Vec<PathBuf>,
    /// The ways to start it, most usual first.
    pub programs: Result<Vec<Program>, Fault>,
}

impl Project<'_> {
    pub fn build(&self, files: &[PathBuf]) -> Vec<Candidate> {
        let written_in = |languages: &[Language]| {
            self.in_order(files.iter().filter(|file| Language::of(file).is_some_and(|own| languages.contains(&own))))
        };
        let mut found = c::candidates(self, &written_in(&[Language::C, Language::Cpp]), files);
        found.extend(rust::candidates(self, &written_in(&[Language::Rust]), files));
        found.extend(python::candidates(self, &written_in(&[Language::Python])));
        found.extend(java::candidates(self, &written_in(&[Language::Java]), files));
        for source in written_in(&[Language::JavaScript]) {
            let checked = self.compile(vec!["node".into(), "--check".into(), source.into()]);
            found.push(Built::of(source, checked.map(|_| vec!["node".into(), source.into()])));
        }
        found.extend(self.scripts(files));
        found.into_iter().map(|built| self.candidate(built)).collect()
    }

    pub fn candidate(&self, Built { file, class, command, modules }: Built) -> Candidate {
        let within = self.within(&file);
        let class = class.filter(|class| *class != stem(&file));
        let (label, naming) = match class {
            Some(class) => (format!("{} (class {class})", within.display()), Naming::of(within, &class)),
            None => (within.display().to_string(), self.naming(&file)),
        };
        let programs = command.map(|command| self.ways_to_start(&file, command));
        let modules = modules.iter().map(|module| self.within(module).into()).collect();
        Candidate { file: within.into(), label, naming, modules, programs }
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
