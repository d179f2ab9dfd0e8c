//! The names of players and sets, as reports show them.

use fxhash::FxHashSet;
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

/// In bytes. It leaves room for a suffix.
const LONGEST_FILE_NAME: usize = 200;

/// Escapes what a terminal would obey or hide: control characters, and the marks that reorder text or have no width.
pub(crate) fn inert(text: &str) -> String {
    let is_unseen = |letter: char| {
        letter.is_control()
            || matches!(letter, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{FEFF}')
    };
    text.chars()
        .map(|letter| if is_unseen(letter) { letter.escape_default().to_string() } else { letter.into() })
        .collect()
}

/// A file's name that every system takes, and that leads to no other folder.
pub(crate) fn file_name_for(name: &str) -> String {
    let is_safe = |letter: char| letter.is_alphanumeric() || " .,-_()'#".contains(letter);
    let safe: String = name.chars().map(|letter| if is_safe(letter) { letter } else { '_' }).collect();
    let safe = safe.trim_start_matches(['.', '-', ' ']);
    if safe.is_empty() {
        "_".into()
    } else {
        safe[..safe.floor_char_boundary(LONGEST_FILE_NAME)].into()
    }
}

/// What is left of a name in a table, a page or a spreadsheet.
fn appearance(name: &str) -> String {
    inert(name).nfkc().filter(|&letter| letter != '\'').collect::<String>().split_whitespace().join(" ")
}

/// Numbers each name that looks like an earlier one: `a`, `a #2`.
pub(crate) fn make_distinct<'a>(names: impl IntoIterator<Item = &'a mut String>) {
    let mut names = names.into_iter().collect_vec();
    let mut taken = FxHashSet::default();
    names.retain(|name| !taken.insert(appearance(name)));
    let mut last_numbers = fxhash::FxHashMap::<String, usize>::default();
    for name in names {
        let number = last_numbers.entry(appearance(name)).or_insert(1);
        loop {
            *number += 1;
            if taken.insert(appearance(&format!("{name} #{number}"))) {
                break;
            }
        }
        *name = format!("{name} #{number}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_look_alike_are_numbered_and_others_stay() {
        let mut names = ["a", "a", "a #2", "a ", "\n", "\\n", "é", "e\u{301}", "=1", "'=1"].map(String::from);
        make_distinct(&mut names);
        assert_eq!(names, ["a", "a #3", "a #2", "a  #4", "\n", "\\n #2", "é", "e\u{301} #2", "=1", "'=1 #2"]);
    }
}
