//! Lists the files of a zip file or a tar file.

use super::tree::{Kind, Node, Origin};
use flate2::read::MultiGzDecoder;
use itertools::Itertools;
use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};
use zip::ZipArchive;

/// It goes by its name alone, since a jar and a Word document are zip files too.
fn ending(path: &Path) -> Option<&'static str> {
    let name = path.to_string_lossy().to_ascii_lowercase();
    [".zip", ".tar", ".tar.gz", ".tgz"].into_iter().find(|ending| name.ends_with(ending))
}

pub(super) fn is_archive(path: &Path) -> bool {
    ending(path).is_some()
}

/// `None` for a name that leads out of its folder. Some programs for Windows write backslashes.
fn enclosed(name: &str) -> Option<PathBuf> {
    let name = name.replace('\\', "/");
    let parts = Path::new(&name).components().filter(|part| *part != Component::CurDir);
    let path: Option<PathBuf> = parts.map(|part| matches!(part, Component::Normal(_)).then_some(part)).collect();
    path.filter(|path| path.file_name().is_some() && !name.contains('\0'))
}

/// A compressed tar file has no index, so it is inflated first, to at most `most_bytes`.
pub(super) fn members(path: &Path, most_bytes: u64) -> io::Result<Vec<Node>> {
    let file = File::open(path)?;
    match ending(path) {
        Some(".zip") => in_zip(file),
        Some(".tar") => in_tar(file),
        _ => {
            let mut inflated = tempfile::tempfile()?;
            if io::copy(&mut MultiGzDecoder::new(file).take(most_bytes), &mut inflated)? == most_bytes {
                return Err(ErrorKind::FileTooLarge.into());
            }
            inflated.rewind()?;
            in_tar(inflated)
        }
    }
}

fn in_zip(file: File) -> io::Result<Vec<Node>> {
    let zip = ZipArchive::new(BufReader::new(file))?;
    let mut listed = Vec::new();
    for index in 0..zip.len() {
        let member = zip.by_index_data(index)?;
        let name = member.name()?;
        let kind = if name.ends_with(['/', '\\']) { Kind::Folder } else { Kind::File };
        listed.extend(enclosed(&name).map(|path| (path, if member.is_symlink() { Kind::Other } else { kind }, index)));
    }
    let zip = Arc::new(Mutex::new(zip));
    Ok(listed.iter().map(|(path, kind, index)| Node::new(path, *kind, Origin::Zip(zip.clone(), *index))).collect())
}

fn in_tar(file: File) -> io::Result<Vec<Node>> {
    let shared = Arc::new(Mutex::new(file.try_clone()?));
    let mut nodes = Vec::new();
    for member in tar::Archive::new(file).entries_with_seek()? {
        let member = member?;
        let kind = match member.header().entry_type() {
            tar::EntryType::Regular => Kind::File,
            tar::EntryType::Directory => Kind::Folder,
            tar::EntryType::XGlobalHeader => continue,
            _ => Kind::Other,
        };
        let bytes = member.raw_file_position()..member.raw_file_position().saturating_add(member.size());
        let path = enclosed(&String::from_utf8_lossy(&member.path_bytes()));
        nodes.extend(path.map(|path| Node::new(&path, kind, Origin::Tar(shared.clone(), bytes))));
    }
    // A file that was added again replaces the earlier one.
    Ok(nodes.into_iter().rev().unique_by(|node| node.path.clone()).collect())
}
