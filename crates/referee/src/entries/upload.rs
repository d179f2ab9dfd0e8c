//! What a student handed in, before it is copied.

use super::archive::Archive;
use crate::contest::PassedOver;
use std::path::PathBuf;

#[derive(Clone)]
pub(super) enum Origin {
    /// A file, or a folder with all that it holds.
    Disk(PathBuf),
    /// With its index.
    Member(Archive, usize),
}

#[derive(Clone)]
pub(super) struct Upload {
    /// Its place within the entry.
    pub path: PathBuf,
    pub origin: Origin,
}

/// A file or a folder directly in a download.
pub(super) struct Item {
    pub name: String,
    pub is_folder: bool,
    pub uploads: Vec<Upload>,
}

#[derive(Default)]
pub(crate) struct Submission {
    pub name: String,
    /// It is unique in its download.
    pub id: String,
    /// Where it is one file or folder under its own name.
    pub path: Option<PathBuf>,
    /// Whether it is a file that no course site has named after a student, and so may be nobody's.
    pub is_loose: bool,
    /// Earlier versions of its sources.
    pub superseded: Vec<PassedOver>,
    pub(super) uploads: Vec<Upload>,
}
