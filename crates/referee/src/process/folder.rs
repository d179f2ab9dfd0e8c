//! A temporary folder that a program may have for its own.

use grid::Failure;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Only its user can open it. Dropping it removes it.
pub(crate) struct Folder(PathBuf);

impl Folder {
    pub fn new() -> Result<Folder, Failure> {
        let make = || -> io::Result<Folder> {
            let home = std::env::temp_dir().canonicalize()?;
            let made = tempfile::Builder::new().prefix("referee-").permissions(own_only()).tempdir_in(home)?;
            Ok(Folder(made.keep()))
        };
        make().map_err(|error| Failure::cannot("make a temporary folder", error))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub(super) fn copy(&self) -> Result<Folder, Failure> {
        let copy = Folder::new()?;
        copy_tree(&self.0, &copy.0).map_err(|error| Failure::cannot("copy a player's folder", error))?;
        Ok(copy)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if fs::remove_dir_all(&self.0).is_err() {
            unlock(&self.0);
            let _ = fs::remove_dir_all(&self.0);
        }
    }
}

fn own_only() -> Permissions {
    Permissions::from_mode(0o700)
}

/// A program can make a folder that its owner may not list.
fn unlock(folder: &Path) {
    let _ = fs::set_permissions(folder, own_only());
    let inside = fs::read_dir(folder).into_iter().flatten().flatten();
    inside.filter(|file| file.file_type().is_ok_and(|kind| kind.is_dir())).for_each(|file| unlock(&file.path()));
}

fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    for file in WalkDir::new(from).min_depth(1) {
        let file = file?;
        let copy = to.join(file.path().strip_prefix(from).unwrap_or(file.path()));
        if file.file_type().is_dir() {
            fs::create_dir(copy)?;
        } else if file.file_type().is_file() {
            fs::copy(file.path(), copy)?;
        }
    }
    Ok(())
}
