//! Builds a file of the user's own.

use super::choice::{choose, Choice, Provenance};
use super::policy::Owner;
use super::project::{copy_file, Built, Project};
use super::{c, diagnostics, is_header, is_source, java, rust, Builder, Language};
use crate::process::Folder;
use grid::Failure;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

impl Builder<'_> {
    /// Without a language, the file is taken as it is.
    pub fn own_file(&self, path: &Path, language: Option<Language>) -> Result<Choice, Failure> {
        let folder = Arc::new(Folder::new()?);
        let mut file = Path::new(".").join(path);
        // A Java source may need another name.
        if self.player_policy(Owner::User, language).owns_folder() || language == Some(Language::Java) {
            file = self.copy_into(folder.path(), &file, language).map_err(|error| Failure::in_file(path, error))?;
        }
        let project = Project::new(self, folder, file.parent().unwrap_or(&file), Owner::User);
        let candidates = match language {
            Some(_) => project.build(std::slice::from_ref(&file)),
            None => vec![project.candidate(Built::of(&file, Ok(vec![file.clone().into()])))],
        };
        choose(candidates, None, &Provenance::default(), self).map(|choice| Choice::of(choice.program))
    }

    /// Copies a file with the code beside it or below that it may draw in, and returns its copy.
    fn copy_into(&self, folder: &Path, file: &Path, language: Option<Language>) -> io::Result<PathBuf> {
        let home = file.parent().unwrap_or(file).canonicalize()?;
        let copy = folder.join(file.file_name().unwrap_or_default());
        copy_file(file, &copy)?;
        let listing = folder.join("includes.d");
        // A judge takes one file.
        match language.filter(|_| self.judge().is_none()) {
            Some(Language::C | Language::Cpp) => drop(self.ask(c::listing_command(file, &listing))),
            Some(Language::Rust) => drop(self.ask(rust::listing_command(file, &listing))),
            Some(Language::Java) => java::copy_neighbours(&home, folder)?,
            _ => {}
        }
        for include in diagnostics::dependencies(&listing).iter().filter(|file| is_source(file) || is_header(file)) {
            let target = include.strip_prefix(&home).map(|within| folder.join(within));
            target.iter().filter(|target| !target.exists()).try_for_each(|target| copy_file(include, target))?;
        }
        let _ = fs::remove_file(listing);
        Ok(copy)
    }
}
