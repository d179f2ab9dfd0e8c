//! Builds sources. No pattern is matched against their text: each toolchain says which of them can start.

mod builder;
mod c;
mod candidate;
mod choice;
mod diagnostics;
mod installed;
mod java;
mod language;
mod policy;
mod precedence;
mod project;
mod python;
mod rust;

pub(crate) use builder::Builder;
pub(crate) use candidate::Candidate;
pub(crate) use choice::{choose, Choice};
pub(crate) use language::{is_header, is_source, Language};
pub(crate) use policy::Owner;
pub(crate) use precedence::Precedence;

use crate::process::{Folder, Program};
use crate::verdict::Fault;
use grid::Failure;
use itertools::Itertools;
use project::{Built, Project};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

impl Builder<'_> {
    /// Builds a student's `files`, which lie below `root` in `folder`.
    pub fn entry(&self, folder: &Arc<Folder>, root: &Path, files: &[PathBuf]) -> Result<Vec<Candidate>, Failure> {
        let project = Project::new(self, Arc::clone(folder), root, Owner::Student);
        if self.rules.judge.is_none() {
            return Ok(project.finish(candidates(&project, files)));
        }
        // A judge takes one file.
        let mut found = project.finish(project.scripts(files));
        for file in project.in_order(files.iter().filter(|file| is_source(file))) {
            let alone = project.apart()?;
            let copy = alone.root.join(file.strip_prefix(root).unwrap_or(file));
            copy_file(file, &copy).map_err(|error| Failure::cannot("copy a source", error))?;
            found.extend(alone.finish(candidates(&alone, &[copy])));
            project.time_left.set(alone.time_left.get());
        }
        Ok(found)
    }

    /// Builds a source of the user's own, or takes an executable as it is.
    pub fn own_file(&self, path: &Path, language: Option<Language>) -> Result<Program, Fault> {
        let folder = Arc::new(Folder::new()?);
        let is_judged = self.rules.judge.is_some() && language.is_some();
        let mut file = Path::new(".").join(path);
        // A Java source may need another name.
        if self.player_policy(Owner::User, language).owns_folder() || language == Some(Language::Java) {
            let includes = if is_judged { Vec::new() } else { self.includes(&file, language, &folder) };
            file = copy_with(&file, &includes, folder.path()).map_err(|error| Failure::in_file(path, error))?;
        }
        let project = Project::new(self, folder, file.parent().unwrap_or(&file), Owner::User);
        let built = match language {
            Some(_) => candidates(&project, std::slice::from_ref(&file)),
            None => vec![Built::of(&file, Ok(vec![file.clone().into()]))],
        };
        let best = project.finish(built).into_iter().min_set_by_key(|candidate| candidate.precedence);
        match <[Candidate; 1]>::try_from(best) {
            Ok([only]) => Ok(only.programs?.swap_remove(0)),
            Err(several) => Err(no_single_program(several.iter())),
        }
    }

    /// The headers and modules that a source of the user's own draws in, as its compiler lists them.
    fn includes(&self, file: &Path, language: Option<Language>, folder: &Folder) -> Vec<PathBuf> {
        let listing = folder.path().join("includes.d");
        let command = match language {
            Some(Language::C | Language::Cpp) => c::listing_command(file, &listing),
            Some(Language::Rust) => rust::listing_command(file, &listing),
            _ => return Vec::new(),
        };
        self.ask(command);
        let includes = diagnostics::dependencies(&listing);
        let _ = fs::remove_file(listing);
        includes
    }
}

pub(crate) fn no_single_program<'a>(tied: impl Iterator<Item = &'a Candidate>) -> Fault {
    let names = tied.map(|candidate| &candidate.label).join(", ");
    Fault::compile_error(match names.is_empty() {
        true => "no source has a main function".into(),
        false => format!("there are several programs ({names:.300}); call only the one that plays main or player"),
    })
}

fn candidates(project: &Project, files: &[PathBuf]) -> Vec<Built> {
    let written_in = |languages: &[Language]| {
        project.in_order(files.iter().filter(|file| Language::of(file).is_some_and(|own| languages.contains(&own))))
    };
    let mut found = c::candidates(project, &written_in(&[Language::C, Language::Cpp]), files);
    found.extend(rust::candidates(project, &written_in(&[Language::Rust]), files));
    found.extend(python::candidates(project, &written_in(&[Language::Python])));
    found.extend(java::candidates(project, &written_in(&[Language::Java]), files));
    found.extend(project.scripts(files));
    found
}

fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    fs::copy(from, to).map(drop)
}

/// Copies a file with those of its includes that are code and lie beside it or below, and returns its copy.
fn copy_with(file: &Path, includes: &[PathBuf], folder: &Path) -> io::Result<PathBuf> {
    let home = file.parent().unwrap_or(file).canonicalize()?;
    let copy = folder.join(file.file_name().unwrap_or_default());
    copy_file(file, &copy)?;
    for include in includes.iter().filter(|include| is_source(include) || is_header(include)) {
        if let Some(target) =
            include.strip_prefix(&home).ok().map(|within| folder.join(within)).filter(|to| !to.exists())
        {
            copy_file(include, &target)?;
        }
    }
    Ok(copy)
}
