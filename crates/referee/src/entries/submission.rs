//! What one student handed in, put together from files and folders of a download.

use super::litter::{is_litter_name, own_files};
use super::sites::Label;
use super::tree::{normalised, on_disk, Kind, Node, Origin};
use crate::contest::{PassedOver, IN_A_ROSTER};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// It is yet to be copied.
#[derive(Default)]
pub(crate) struct Submission {
    pub name: String,
    /// Among several downloads, its name is shown behind that of its own.
    pub prefix: String,
    pub id: String,
    pub site_id: Option<String>,
    /// Those of its files and folders, as a roster has them.
    pub paths: Vec<String>,
    /// Where it is one file or folder on a disk, under its own name.
    pub on_disk: Option<PathBuf>,
    /// Whether it may be nobody's, and so is a student's only if it holds a program.
    pub is_loose: bool,
    pub is_in_roster: bool,
    /// The one that a roster names.
    pub program: Option<String>,
    pub doubt: Option<String>,
    pub earlier_attempts: Vec<PassedOver>,
    /// Each with whether it was handed in alone.
    pub(super) files: Vec<(Node, bool)>,
    /// For each name that Canvas may have numbered, the files that would have it, the latest first.
    pub(super) versions: BTreeMap<PathBuf, Vec<PathBuf>>,
}

/// A file or a folder of a download. Its nodes lead from itself, so its own has an empty path.
#[derive(Default)]
pub(super) struct Item {
    pub name: OsString,
    pub nodes: Vec<Node>,
    pub label: Option<Label>,
    /// Among several downloads, the name of its own and a slash.
    pub prefix: String,
    /// The ways in which a roster may write its path, the usual one first.
    pub paths: Vec<PathBuf>,
    /// Whether a roster has taken a part of it away.
    pub is_split: bool,
}

impl Item {
    pub fn is_folder(&self) -> bool {
        self.nodes.iter().any(|node| node.kind == Kind::Folder || node.path.file_name().is_some())
    }

    /// The name that its student gave it. One such as `..` is no file's.
    pub fn file(&self) -> PathBuf {
        let given = self.label.as_ref().and_then(|label| label.file.as_ref()).map(PathBuf::from);
        given.filter(|file| file.file_name().is_some()).unwrap_or(self.name.clone().into())
    }
}

impl Submission {
    /// Only the latest attempt counts.
    pub(super) fn of(mut items: Vec<Item>) -> Submission {
        let label = items.iter().find_map(|item| item.label.as_ref());
        let own_name = items.first().map(|item| item.name.to_string_lossy().into_owned()).unwrap_or_default();
        let mut submission = Submission {
            name: label.map_or(own_name.clone(), |label| label.name.clone()),
            id: label.map_or(own_name, |label| label.entry.clone()),
            site_id: label.and_then(|label| label.id.clone()),
            prefix: items.first().map(|item| item.prefix.clone()).unwrap_or_default(),
            paths: items.iter().filter_map(|item| item.paths.first()).map(|path| path.display().to_string()).collect(),
            ..Submission::default()
        };
        if let Some(path) = submission.paths.first().filter(|_| label.is_none()) {
            submission.id = path[submission.prefix.len()..].into();
        }
        let is_nobodys = |item: &Item| !item.is_folder() && (item.label.is_none() || is_litter_name(&item.name));
        submission.is_loose = items.iter().all(|item| item.is_split || is_nobodys(item));
        if let [Item { nodes, label: None, is_split: false, .. }] = &items[..] {
            submission.on_disk = nodes.first().and_then(|node| match &node.origin {
                Origin::Disk(path) => Some(path.clone()),
                _ => None,
            });
        }
        items.retain(|item| !item.label.as_ref().is_some_and(|label| label.is_text));
        items.sort_by_key(|item| std::cmp::Reverse(item.label.as_ref().map(|label| (label.date(), label.upload))));
        submission.drop_earlier_attempts(&mut items);
        let has_several_folders = items.iter().filter(|item| item.is_folder()).count() > 1;
        items.into_iter().for_each(|item| submission.add(item, has_several_folders));
        submission
    }

    fn drop_earlier_attempts(&mut self, items: &mut Vec<Item>) {
        let attempt = |item: &Item| item.label.as_ref()?.attempt.clone();
        let attempts: BTreeSet<String> = items.iter().filter_map(attempt).collect();
        let is_undated = |label: &Label| label.attempt.is_some() && label.date().is_none();
        if attempts.len() > 1 && items.iter().filter_map(|item| item.label.as_ref()).any(is_undated) {
            self.doubt = Some(format!(
                "the dates of its attempts {attempts:?} cannot be read; keep only the latest {IN_A_ROSTER}"
            ));
        }
        let latest = items.iter().find_map(attempt);
        for item in items.extract_if(.., |item| attempt(item).is_some() && attempt(item) != latest) {
            let file = item.name.to_string_lossy().into_owned();
            self.earlier_attempts.push(PassedOver { file, reason: "a later attempt was handed in".into() });
        }
    }

    /// A file never hides another of its name, unless it is a later upload.
    fn add(&mut self, item: Item, has_several_folders: bool) {
        let file = item.file();
        let plain = item.label.as_ref().and_then(Label::plain_file);
        plain.iter().for_each(|plain| self.versions.entry(plain.into()).or_default().push(file.clone()));
        let is_folder = item.is_folder();
        let (nodes, is_tools) = match is_folder {
            true => own_files(item.nodes),
            false => {
                (item.nodes.iter().filter(|node| node.kind == Kind::File).map(|node| node.at(&file)).collect(), false)
            }
        };
        self.is_loose |= is_tools;
        let clashes =
            plain.is_none() && nodes.iter().any(|node| self.files.iter().any(|(own, _)| own.path == node.path));
        let is_apart = clashes || (is_folder && has_several_folders && item.label.is_none());
        let home = item.paths.first().filter(|_| is_apart).cloned().unwrap_or_default();
        self.files.extend(nodes.iter().map(|node| (node.at(home.join(&node.path)), !is_folder)));
    }
}

/// One student's file or folder, under its own name.
pub(crate) fn one_submission(path: &Path) -> Submission {
    let name = normalised(path.file_name().map_or(path, Path::new)).into();
    let item = Item { name, nodes: on_disk(path, Path::new("")), ..Item::default() };
    Submission { is_loose: false, ..Submission::of(vec![item]) }
}
