//! Which of several programs plays, by their names.

use std::path::Path;

const CONVENTIONAL_NAMES: [&str; 4] = ["main", "__main__", "player", "jug"];

/// The least comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precedence {
    /// With its place among those names.
    Conventional(usize),
    Source,
    /// Beside a source, a script mostly builds or starts that source.
    Script,
    /// A test that imports the player may shoot as well.
    Test,
}

/// As `tests`, `test_aim`, `aim_test` and `AimTest` are, and `contest` is not.
fn names_a_test(name: &str) -> bool {
    let is_word = |word: &str| ["test", "tests"].iter().any(|test| word.eq_ignore_ascii_case(test));
    name.split(['_', '-']).any(is_word) || name.ends_with("Test") || name.ends_with("Tests")
}

pub(crate) fn is_conventional(file: &Path) -> bool {
    CONVENTIONAL_NAMES.iter().any(|name| file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name)))
}

impl Precedence {
    /// `path` leads from the project's root, and `name` is that of its file or class, without an ending.
    pub(super) fn of(path: &Path, name: &str, is_script: bool) -> Precedence {
        let mut folders = path.parent().into_iter().flatten();
        let is_among_tests =
            folders.any(|folder| ["test", "tests"].iter().any(|test| folder.eq_ignore_ascii_case(test)));
        match CONVENTIONAL_NAMES.iter().position(|known| name.eq_ignore_ascii_case(known)) {
            _ if is_among_tests || names_a_test(name) => Precedence::Test,
            Some(place) => Precedence::Conventional(place + if is_script { CONVENTIONAL_NAMES.len() } else { 0 }),
            None if is_script => Precedence::Script,
            None => Precedence::Source,
        }
    }
}
