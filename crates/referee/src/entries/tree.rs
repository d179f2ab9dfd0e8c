//! Files by their paths, whether they lie on a disk or in an archive. Nothing here writes.

use super::litter::is_litter_name;
use super::sites::label;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;
use zip::ZipArchive;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    File,
    Folder,
    /// A link is not followed, since it could lead to another's files.
    Other,
}

#[derive(Clone)]
pub(super) enum Origin {
    Disk(PathBuf),
    /// With its index.
    Zip(Arc<Mutex<ZipArchive<BufReader<File>>>>, usize),
    /// With its bytes.
    Tar(Arc<Mutex<File>>, Range<u64>),
}

#[derive(Clone)]
pub(super) struct Node {
    /// Relative, and with no `..`.
    pub path: PathBuf,
    pub kind: Kind,
    pub origin: Origin,
}

/// macOS stores an accent apart from its letter.
pub(super) fn normalised(path: &Path) -> PathBuf {
    path.to_str().map_or(path.into(), |text| text.nfc().collect::<String>().into())
}

impl Node {
    pub fn new(path: &Path, kind: Kind, origin: Origin) -> Node {
        Node { path: normalised(path), kind, origin }
    }

    pub fn at(&self, path: impl Into<PathBuf>) -> Node {
        Node { path: path.into(), ..self.clone() }
    }

    pub fn read<T>(&self, reader: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> io::Result<T> {
        match &self.origin {
            Origin::Disk(path) => reader(&mut File::open(path)?),
            Origin::Zip(zip, index) => {
                reader(&mut zip.lock().unwrap_or_else(PoisonError::into_inner).by_index(*index)?)
            }
            Origin::Tar(tar, bytes) => {
                let mut tar = tar.lock().unwrap_or_else(PoisonError::into_inner);
                tar.seek(SeekFrom::Start(bytes.start))?;
                reader(&mut (&*tar).take(bytes.end - bytes.start))
            }
        }
    }
}

/// A file, or a folder with all that it holds, under `name`. The user has named `top`, so it may be a link.
pub(super) fn on_disk(top: &Path, name: &Path) -> Vec<Node> {
    let mut nodes = Vec::new();
    let mut walk = WalkDir::new(top).sort_by_file_name().into_iter();
    while let Some(found) = walk.next() {
        let (path, kind) = match &found {
            Ok(file) if file.file_type().is_dir() || (file.depth() == 0 && top.is_dir()) => (file.path(), Kind::Folder),
            Ok(file) if file.file_type().is_file() || (file.depth() == 0 && top.is_file()) => (file.path(), Kind::File),
            // Reading it gives the error again, to the entry that it belongs to.
            Err(error) if top.exists() => (error.path().unwrap_or(top), Kind::File),
            _ => (found.as_ref().map_or(top, |file| file.path()), Kind::Other),
        };
        let own_name = path.file_name().unwrap_or_default();
        if kind == Kind::Folder && path != top && is_litter_name(own_name) && label(own_name).is_none() {
            walk.skip_current_dir();
        }
        let within: PathBuf = name.iter().chain(path.strip_prefix(top).unwrap_or(path)).collect();
        nodes.push(Node::new(&within, kind, Origin::Disk(path.into())));
    }
    nodes
}
