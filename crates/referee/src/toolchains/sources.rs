//! Builds the files of an entry.

use super::candidate::Candidate;
use super::choice::{choose, Choice, Provenance};
use super::policy::Owner;
use super::project::{copy_file, Project};
use super::{is_source, Builder};
use crate::executable;
use crate::process::Folder;
use grid::Failure;
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A copy of what a student handed in. Each path leads from `root`.
pub(crate) struct Sources {
    pub folder: Arc<Folder>,
    pub root: PathBuf,
    /// Each file, with a hash of its contents.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    pub provenance: Provenance,
}

impl Sources {
    pub fn has_code(&self) -> bool {
        self.files.keys().any(|file| self.is_code(file))
    }

    fn is_code(&self, file: &Path) -> bool {
        is_source(file) || executable::is_program(&self.root.join(file))
    }

    /// The whole paths of its files, less the code that only repeats another file.
    fn without_copies(&self, project: &Project, named: Option<&str>) -> Vec<PathBuf> {
        let (mut code, data): (Vec<&PathBuf>, Vec<_>) = self.files.keys().partition(|file| self.is_code(file));
        let beside: std::collections::HashMap<_, BTreeSet<_>> =
            code.iter().map(|&file| (file.parent(), &self.files[file])).into_grouping_map().collect();
        // The same text is another program where other helpers stand beside it.
        let is_copy = |file: &Path, original: &Path| {
            let is_below = original.parent().is_some_and(|folder| file.starts_with(folder));
            is_below || beside[&file.parent()].is_subset(&beside[&original.parent()])
        };
        code.sort_by_cached_key(|file| {
            let is_named = named.is_some_and(|named| *file == Path::new(named));
            (
                !is_named,
                self.provenance.superseded.contains(*file),
                project.naming(file),
                file.iter().count(),
                file.as_os_str().len(),
            )
        });
        let mut originals = BTreeMap::<&[u8], Vec<&PathBuf>>::new();
        for file in code {
            let alike = originals.entry(&self.files[file]).or_default();
            if !alike.iter().any(|original| is_copy(file, original)) {
                alike.push(file);
            }
        }
        originals.into_values().flatten().chain(data).sorted().map(|file| self.root.join(file)).collect()
    }
}

impl Builder<'_> {
    /// `named` is the program that a roster or a record gives.
    pub fn entry(&self, sources: &Sources, named: Option<&str>) -> Result<Choice, Failure> {
        let project = Project::new(self, Arc::clone(&sources.folder), &sources.root, Owner::Student);
        let files = sources.without_copies(&project, named);
        let candidates = if self.judge().is_some() { each_alone(&project, &files)? } else { project.build(&files) };
        choose(candidates, named, &sources.provenance, self)
    }
}

/// A judge takes one file.
fn each_alone(project: &Project, files: &[PathBuf]) -> Result<Vec<Candidate>, Failure> {
    let (sources, others): (Vec<PathBuf>, Vec<PathBuf>) = files.iter().cloned().partition(|file| is_source(file));
    let mut found = project.build(&others);
    for file in project.in_order(sources.iter()) {
        let alone = project.apart()?;
        let copy = alone.root.join(project.within(file));
        copy_file(file, &copy).map_err(|error| Failure::cannot("copy a source", error))?;
        found.extend(alone.build(&[copy]));
        project.time_left.set(alone.time_left.get());
    }
    Ok(found)
}
