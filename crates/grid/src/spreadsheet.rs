//! Keeps a user's text as text in a CSV file.

use regex::Regex;
use std::sync::LazyLock;

/// The start of a formula or an error, also after a character at which some locale starts a new cell.
static FORMULA: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(^|[;,|])([\s"]*[=+\-@＝＋－＠]|#[A-Z])"#).expect("the pattern is valid"));

/// A number, an amount, a date in digits, a time or a truth value.
static VALUE: LazyLock<Regex> = LazyLock::new(|| {
    let truth = "true|false|verdadero|falso|wahr|falsch|vrai|faux|vero";
    Regex::new(&format!(r"(?i)^\s*({truth}|[\W&&[^/]]*\d(\W|\d|[et]|[ap]m)*)\s*$")).expect("the pattern is valid")
});

/// An apostrophe keeps a spreadsheet from taking a cell for anything but text.
pub fn as_text(name: &str) -> String {
    let text = FORMULA.replace_all(&name.replace(char::is_control, " "), "$1'$2").into_owned();
    if VALUE.is_match(&text) && !text.starts_with('\'') {
        format!("'{text}")
    } else {
        text
    }
}

/// Takes away the apostrophes that `as_text` has added, which a spreadsheet saves as a part of the cell.
pub fn from_text(cell: &str) -> String {
    let marks = [";", ",", "|"].into_iter();
    let bare = marks.fold(cell.strip_prefix('\'').unwrap_or(cell).to_string(), |text, mark| {
        text.replace(&format!("{mark}'"), mark)
    });
    if as_text(&bare) == cell {
        bare
    } else {
        cell.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_spreadsheet_would_evaluate_gets_an_apostrophe() {
        for name in ["=1+1", " @a", "-2", "007", "1e5", "1,5", "3/4", "12:30 pm", "$5", "TRUE", "#N/A", "＝1"] {
            assert_eq!(as_text(name), format!("'{name}"));
            assert_eq!(from_text(&as_text(name)), name);
        }
        assert_eq!(as_text("a;=1+1,\"+2"), "a;'=1+1,'\"+2");
    }

    #[test]
    fn other_names_stay_as_they_are() {
        for name in
            ["a", "p1", "1.txt", "./jug.x", "./2", "marta1", "mixed-small", "classic-2", "a #2", "python3 p.py --fast"]
        {
            assert_eq!(as_text(name), name);
        }
        assert_eq!(from_text("'t Hooft"), "'t Hooft");
    }
}
