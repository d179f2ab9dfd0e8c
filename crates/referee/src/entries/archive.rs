//! Reads zip files. Nothing here writes, so a member's name can lead nowhere.

use super::litter::{is_litter_name, MARKS_OF_TOOLS};
use fxhash::FxHashSet;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use zip::ZipArchive;

/// The entries of one download share it.
#[derive(Clone)]
pub(super) struct Archive(Arc<Mutex<ZipArchive<BufReader<File>>>>);

pub(super) struct Member {
    /// Relative, and with no `..`.
    pub path: PathBuf,
    pub index: usize,
    pub is_folder: bool,
}

/// By its name alone, since a jar and a Word document are zip files too.
pub(super) fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// `None` for a name that leads out of its folder. Some programs for Windows write backslashes.
fn enclosed(name: &str) -> Option<PathBuf> {
    let name = name.replace('\\', "/");
    let parts = Path::new(&name).components().filter(|part| *part != Component::CurDir);
    let path: Option<PathBuf> = parts.map(|part| matches!(part, Component::Normal(_)).then_some(part)).collect();
    path.filter(|path| path.file_name().is_some() && !name.contains('\0'))
}

impl Archive {
    /// With its members, less links, litter and names that lead outside.
    pub fn open(file: File) -> io::Result<(Archive, Vec<Member>)> {
        let zip = ZipArchive::new(BufReader::new(file))?;
        let mut members = Vec::new();
        for index in 0..zip.len() {
            let member = zip.by_index_data(index)?;
            let name = member.name()?;
            let is_folder = name.ends_with(['/', '\\']);
            members.extend(enclosed(&name).filter(|_| !member.is_symlink()).map(|path| Member {
                path,
                index,
                is_folder,
            }));
        }
        let marks = members.iter().flat_map(|member| member.path.ancestors());
        let marks = marks.filter(|path| MARKS_OF_TOOLS.iter().any(|mark| path.ends_with(mark)));
        let made_by_tools: FxHashSet<PathBuf> = marks.filter_map(Path::parent).map(PathBuf::from).collect();
        let is_litter =
            |path: &Path| path.file_name().is_some_and(|name| is_litter_name(name) || made_by_tools.contains(path));
        members.retain(|member| !member.path.ancestors().any(is_litter));
        Ok((Archive(Arc::new(Mutex::new(zip))), members))
    }

    pub fn read<T>(&self, index: usize, reader: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> io::Result<T> {
        let mut zip = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut member = zip.by_index(index)?;
        reader(&mut member)
    }
}
