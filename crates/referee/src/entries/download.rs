//! Finds the students in a download. Everything at its top ends as a student's, or is named as left out.

use super::archive::{is_archive, members};
use super::litter::{is_litter_name, own_files};
use super::sites::{label, Label};
use super::tree::{normalised, on_disk, Kind, Node, Origin};
use crate::contest::{PassedOver, IN_A_ROSTER};
use crate::toolchains::is_conventional;
use grid::Failure;
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

/// What a student handed in, before it is copied.
#[derive(Default)]
pub(crate) struct Submission {
    pub name: String,
    /// It is unique in its download.
    pub id: String,
    pub site_id: Option<String>,
    /// Where it is one file or folder under its own name.
    pub path: Option<PathBuf>,
    /// Whether it may be nobody's, and so is a student's only if it holds a program.
    pub is_loose: bool,
    pub earlier_attempts: Vec<PassedOver>,
    pub doubt: Option<String>,
    /// The one that a roster names.
    pub program: Option<String>,
    /// Each with whether it was handed in alone.
    pub(super) files: Vec<(Node, bool)>,
    /// For each name that Canvas may have numbered, the files that would have it, the latest first.
    pub(super) versions: BTreeMap<PathBuf, Vec<PathBuf>>,
}

/// A file or a folder at the top. Its nodes lead from itself, so its own has an empty path.
struct Item {
    name: OsString,
    nodes: Vec<Node>,
}

impl Item {
    fn is_folder(&self) -> bool {
        self.nodes.iter().any(|node| node.kind == Kind::Folder || node.path.file_name().is_some())
    }

    fn is_litter(&self) -> bool {
        (is_litter_name(&self.name) || self.name.as_encoded_bytes().ends_with(b"~")) && label(&self.name).is_none()
    }

    /// Hands its files to a submission. One that is alone gets the name `file`.
    fn hand_to(self, submission: &mut Submission, file: &Path) {
        if self.is_folder() {
            let (files, is_tools) = own_files(self.nodes);
            submission.is_loose |= is_tools;
            submission.files.extend(files.into_iter().map(|node| (node, false)));
        } else {
            submission.is_loose = true;
            let own = self.nodes.iter().filter(|node| node.kind == Kind::File);
            submission.files.extend(own.map(|node| (node.at(file), true)));
        }
    }

    fn under_its_own_name(self) -> Submission {
        let name = self.name.to_string_lossy().into_owned();
        let path = self.nodes.first().and_then(|node| match &node.origin {
            Origin::Disk(path) => Some(path.clone()),
            _ => None,
        });
        let mut submission = Submission { id: name.clone(), name, path, ..Submission::default() };
        let file = PathBuf::from(&self.name);
        self.hand_to(&mut submission, &file);
        submission
    }
}

fn items(nodes: &[Node]) -> Vec<Item> {
    let mut by_name = BTreeMap::<OsString, Vec<Node>>::new();
    for node in nodes {
        let mut parts = node.path.iter();
        let Some(name) = parts.next() else { continue };
        by_name.entry(name.into()).or_default().push(node.at(parts.as_path()));
    }
    by_name.into_iter().map(|(name, nodes)| Item { name, nodes }).collect()
}

fn read_tree(download: &Path) -> io::Result<Vec<Node>> {
    if download.is_file() && is_archive(download) {
        return members(download, u64::MAX);
    }
    download.read_dir()?.map_ok(|file| on_disk(&file.path(), file.file_name().as_ref())).flatten_ok().collect()
}

/// What the one folder at the top holds, if that is the class and not a student.
fn inside_of_class(top: &[Item], download: &Path) -> Option<Vec<Item>> {
    let only = top.iter().filter(|item| !item.is_litter()).exactly_one().ok()?;
    let inside = items(&only.nodes);
    let names = inside.iter().filter(|item| !item.is_litter()).map(|item| &item.name).collect_vec();
    // A folder that was packed has itself at the top.
    let is_class = names.len() > 1 && !names.iter().any(|name| is_conventional(name.as_ref()));
    let was_packed = download.is_file() && (is_class || download.file_prefix() == Some(&only.name));
    let is_sites = names.iter().any(|name| label(name).is_some());
    (only.is_folder() && label(&only.name).is_none() && (was_packed || is_sites)).then_some(inside)
}

/// Also returns the names that are hidden or were made by a tool.
pub(crate) fn list_download(download: &Path) -> Result<(Vec<Submission>, Vec<OsString>), Failure> {
    let unreadable = |error| {
        Failure::in_file(download, format_args!("cannot read it as a folder or an archive of entries: {error}"))
    };
    let top = items(&read_tree(download).map_err(unreadable)?);
    let mut litter = Vec::new();
    let mut found = Vec::new();
    let mut students = BTreeMap::<(String, Option<String>), Vec<(Label, Item)>>::new();
    for item in inside_of_class(&top, download).unwrap_or(top) {
        match label(&item.name) {
            Some(label) => students.entry((label.name.clone(), label.key.clone())).or_default().push((label, item)),
            None if item.is_litter() => litter.push(item.name),
            None => found.push(item.under_its_own_name()),
        }
    }
    let bearers = students.keys().map(|(name, _)| name.clone()).counts();
    for ((name, key), items) in students {
        let id = key.map_or(name.clone(), |key| format!("{name} ({key})"));
        let is_loose = items.iter().all(|(_, item)| is_litter_name(&item.name) && !item.is_folder());
        let name = if bearers[&name] > 1 { id.clone() } else { name };
        found.insert(0, Submission { name, id, is_loose, site_id: items[0].0.id.clone(), ..latest_attempt(items) });
    }
    found.sort_by(|one, other| one.name.cmp(&other.name));
    Ok((found, litter))
}

/// One student's file or folder, under its own name.
pub(crate) fn one_submission(path: &Path) -> Submission {
    let name = normalised(path.file_name().map_or(path, Path::new)).into();
    Item { name, nodes: on_disk(path, Path::new("")) }.under_its_own_name()
}

fn latest_attempt(mut items: Vec<(Label, Item)>) -> Submission {
    let mut submission = Submission::default();
    items.retain(|(label, _)| !label.is_text);
    items.sort_by_key(|(label, _)| std::cmp::Reverse((label.date(), label.upload)));
    let attempts: BTreeSet<&String> = items.iter().filter_map(|(label, _)| label.attempt.as_ref()).collect();
    if attempts.len() > 1 && items.iter().any(|(label, _)| label.date().is_none()) {
        submission.doubt =
            Some(format!("the dates of its attempts {attempts:?} cannot be read; keep only the latest {IN_A_ROSTER}"));
    }
    let latest = items.first().and_then(|(label, _)| label.attempt.clone());
    for (label, item) in items {
        if label.attempt != latest {
            let file = item.name.to_string_lossy().into_owned();
            submission.earlier_attempts.push(PassedOver { file, reason: "a later attempt was handed in".into() });
            continue;
        }
        // A name such as `..` is no file's.
        let file = label.file.as_ref().map(PathBuf::from).filter(|file| file.file_name().is_some());
        let file = file.unwrap_or(item.name.clone().into());
        label.plain_file().inspect(|plain| submission.versions.entry(plain.into()).or_default().push(file.clone()));
        item.hand_to(&mut submission, &file);
    }
    submission
}
