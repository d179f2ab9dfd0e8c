//! What archivers, file managers and tools leave among a student's files.

use std::ffi::OsStr;
use std::path::Path;

const NAMES: [&str; 6] = ["__MACOSX", "Thumbs.db", "desktop.ini", "__pycache__", "node_modules", "CMakeFiles"];
/// A folder with one of these in it is a virtual environment, or was made by a build.
pub(super) const MARKS_OF_TOOLS: [&str; 4] = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", ".rustc_info.json"];

pub(super) fn is_litter_name(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || NAMES.iter().any(|litter| name == *litter)
}

pub(super) fn is_litter(path: &Path) -> bool {
    is_litter_name(path.file_name().unwrap_or_default()) || MARKS_OF_TOOLS.iter().any(|mark| path.join(mark).exists())
}
