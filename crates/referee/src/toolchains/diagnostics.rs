//! Reads what a compiler writes beside its product: its errors, and the files that it drew in.

use crate::verdict::Fault;
use itertools::Itertools;
use regex::Regex;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const OUTPUT_LINES_KEPT: usize = 10;

static ERROR: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(^|: |fatal )error(\[\w+\])?:|^\w+Error\b|undefined reference|multiple definition";
    Regex::new(pattern).expect("the pattern is valid")
});

/// The cause is the first line that reports an error, and the lines from there on are kept too.
pub(super) fn first_error(output: &str) -> Fault {
    let lines = output.lines().collect_vec();
    let first = lines.iter().position(|line| ERROR.is_match(line)).unwrap_or(0);
    let cause = lines.get(first).map_or("the compiler failed without a word", |line| line.trim());
    // Python names the place before the error.
    let kept = if lines.len() <= OUTPUT_LINES_KEPT { &lines[..] } else { &lines[first..] };
    let mut fault = Fault::compile_error(format!("{cause:.300}"));
    fault.stderr = kept.iter().take(OUTPUT_LINES_KEPT).map(|line| format!("{line:.300}\n")).collect();
    fault
}

/// The files that the first rule of a listing for `make` depends on, less the source itself, by their real paths.
pub(super) fn dependencies(listing: &Path) -> Vec<PathBuf> {
    let text = std::fs::read_to_string(listing).unwrap_or_default().replace("\\\n", " ");
    let files = text.lines().next().and_then(|rule| rule.split_once(": ")).map_or("", |(_, files)| files);
    let files = files.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    files
        .split_whitespace()
        .skip(1)
        .filter_map(|file| Path::new(&file.replace('\0', " ")).canonicalize().ok())
        .collect()
}
