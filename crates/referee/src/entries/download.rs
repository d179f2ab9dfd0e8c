//! Lists the students in a download, which is a folder or a zip file.

use super::archive::{is_zip, Archive, Member};
use super::litter::is_litter;
use super::sites::{has_sites_name, submissions};
use super::upload::{Item, Origin, Submission, Upload};
use crate::toolchains::is_source;
use grid::Failure;
use itertools::Itertools;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use unicode_normalization::UnicodeNormalization;

/// Also returns the paths that are hidden or made by a tool, and could have held a program.
pub(crate) fn list_download(download: &Path) -> Result<(Vec<Submission>, Vec<PathBuf>), Failure> {
    let listed = if is_zip(download) && download.is_file() { in_zip(download) } else { in_folder(download) };
    let unreadable = |error| {
        Failure::in_file(download, format_args!("cannot read it as a folder or a zip file of entries: {error}"))
    };
    let (items, litter) = listed.map_err(unreadable)?;
    if items.is_empty() {
        return Err(Failure::in_file(download, "this holds no entry"));
    }
    Ok((submissions(items), litter))
}

/// One student's file or folder, under its own name.
pub(crate) fn one_submission(path: &Path) -> Submission {
    let item = on_disk(path);
    Submission {
        id: item.name.clone(),
        name: item.name,
        path: Some(path.into()),
        uploads: item.uploads,
        ..Submission::default()
    }
}

/// macOS stores an accent apart from its letter.
fn text_of(name: &OsStr) -> String {
    name.to_string_lossy().nfc().collect()
}

fn on_disk(path: &Path) -> Item {
    let name = path.file_name().unwrap_or(path.as_os_str());
    let is_folder = path.is_dir();
    let upload =
        Upload { path: if is_folder { PathBuf::new() } else { name.into() }, origin: Origin::Disk(path.into()) };
    Item { name: text_of(name), is_folder, uploads: vec![upload] }
}

fn in_folder(folder: &Path) -> io::Result<(Vec<Item>, Vec<PathBuf>)> {
    let paths: Vec<PathBuf> = folder.read_dir()?.map_ok(|file| file.path()).try_collect()?;
    let (mut litter, paths): (Vec<PathBuf>, Vec<PathBuf>) =
        paths.into_iter().sorted().partition(|path| is_litter(path));
    // An archiver may have put a folder round a site's download.
    if let [only] = &paths[..] {
        let mut inside = only.read_dir().into_iter().flatten().flatten();
        if inside.any(|file| has_sites_name(&text_of(&file.file_name()))) {
            return in_folder(only);
        }
    }
    litter.retain(|path| (path.is_dir() && !path.ends_with("__MACOSX")) || is_source(path));
    Ok((paths.iter().map(|path| on_disk(path)).collect(), litter))
}

fn in_zip(path: &Path) -> io::Result<(Vec<Item>, Vec<PathBuf>)> {
    let (archive, members) = Archive::open(File::open(path)?)?;
    let top = members.iter().map(|member| member.path.iter().next()).all_equal_value().ok().flatten();
    // A folder that was packed has itself at the top.
    let is_round_all =
        |top: &&OsStr| !has_sites_name(&text_of(top)) && members.iter().any(|member| member.path != *top);
    let depth = usize::from(top.filter(is_round_all).is_some());
    let mut items = BTreeMap::<String, Item>::new();
    for Member { path, index, is_folder } in &members {
        let mut parts = path.iter().skip(depth);
        let Some(first) = parts.next() else { continue };
        let rest: PathBuf = parts.collect();
        let is_top = rest.as_os_str().is_empty();
        let new_item = || Item { name: text_of(first), is_folder: *is_folder || !is_top, uploads: Vec::new() };
        let item = items.entry(text_of(first)).or_insert_with(new_item);
        if !is_folder {
            let path = if is_top { first.into() } else { rest };
            item.uploads.push(Upload { path, origin: Origin::Member(archive.clone(), *index) });
        }
    }
    Ok((items.into_values().collect(), Vec::new()))
}
