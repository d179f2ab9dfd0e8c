//! What a file's name says of it.

use regex::Regex;
use std::path::Path;
use std::sync::LazyLock;

const CONVENTIONAL_NAMES: [&str; 4] = ["main", "__main__", "player", "jug"];

/// What a student, a browser or a file manager adds to the name of another version.
static VERSION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"([ _.-]v\d+|[ _]?\(\d+\)|( -)? copy( \d+)?)+$").expect("the pattern is valid"));

/// The likeliest program is the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Naming {
    Conventional,
    Other,
    Test,
}

/// In lower case. The name has no extension.
pub(crate) fn without_version(name: &str) -> String {
    VERSION.replace(&name.to_lowercase(), "").into_owned()
}

/// As `tests`, `test_aim`, `aim_test` and `AimTest` are, and `contest` is not.
fn names_a_test(name: &str) -> bool {
    let is_word = |word: &str| ["test", "tests"].iter().any(|test| word.eq_ignore_ascii_case(test));
    name.split(['_', '-']).any(is_word) || name.ends_with("Test") || name.ends_with("Tests")
}

pub(crate) fn is_conventional(file: &Path) -> bool {
    Naming::of(Path::new(""), &file.file_stem().unwrap_or_default().to_string_lossy()) == Naming::Conventional
}

impl Naming {
    /// `path` leads from the project's root, and `name` is that of its file or class, without an ending.
    pub fn of(path: &Path, name: &str) -> Naming {
        let mut folders = path.parent().into_iter().flatten();
        let is_among_tests =
            folders.any(|folder| ["test", "tests"].iter().any(|test| folder.eq_ignore_ascii_case(test)));
        match () {
            _ if is_among_tests || names_a_test(name) => Naming::Test,
            _ if CONVENTIONAL_NAMES.contains(&without_version(name).as_str()) => Naming::Conventional,
            _ => Naming::Other,
        }
    }
}
