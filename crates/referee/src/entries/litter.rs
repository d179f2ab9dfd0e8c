//! What archivers, file managers and tools leave among a student's files.

use super::tree::{Kind, Node};
use fxhash::FxHashSet;
use regex::Regex;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const NAMES: [&str; 6] = ["__MACOSX", "Thumbs.db", "desktop.ini", "__pycache__", "node_modules", "CMakeFiles"];
/// A folder with one of these in it was made by a package manager or by a build.
const MARKS_OF_TOOLS: [&str; 3] = ["conda-meta", "CACHEDIR.TAG", ".rustc_info.json"];
/// A virtual environment may share its folder with the student's own files, so only these parts of it are left out.
static ENVIRONMENT: LazyLock<Regex> = LazyLock::new(|| {
    let parts =
        r"pyvenv\.cfg|CACHEDIR\.TAG|bin|scripts|include|share|etc|man|lib(64)?/(python|pypy|site-packages)[^/]*";
    Regex::new(&format!("(?i)^({parts})$")).expect("the pattern is valid")
});

pub(super) fn is_litter_name(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || NAMES.iter().any(|litter| name == *litter)
}

/// The files that are no litter, and whether a tool has marked the top folder as its own.
pub(super) fn own_files(mut nodes: Vec<Node>) -> (Vec<Node>, bool) {
    let marked_by = |marks: &[&str]| -> FxHashSet<PathBuf> {
        let paths = nodes.iter().flat_map(|node| node.path.ancestors());
        let found = paths.filter(|path| marks.iter().any(|mark| path.ends_with(mark)));
        found.filter_map(Path::parent).map(PathBuf::from).collect()
    };
    let environments = marked_by(&["pyvenv.cfg"]);
    let made_by_tools = &marked_by(&MARKS_OF_TOOLS) - &environments;
    let is_in_environment = |path: &Path| {
        let homes = path.ancestors().skip(1).take(2).filter(|home| environments.contains(*home));
        homes.flat_map(|home| path.strip_prefix(home)).any(|part| ENVIRONMENT.is_match(&part.to_string_lossy()))
    };
    let is_litter = |path: &Path| {
        path.file_name().is_some_and(is_litter_name) || made_by_tools.contains(path) || is_in_environment(path)
    };
    nodes.retain(|node| node.kind == Kind::File && !node.path.ancestors().any(is_litter));
    (nodes, environments.contains(Path::new("")) || made_by_tools.contains(Path::new("")))
}
