//! A tournament's standings for a spreadsheet.

use super::passed_over_text;
use crate::contest::Results;
use crate::names::inert;
use crate::stats::ranking::Standing;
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

const HEADINGS: &str = "place,player,points,chiqui_points,set,verdict,turns,set_chiqui_points,sets_passed,program,\
    passed_over,seed,status,site_id,fresh_seed";

/// A row for each player and set. That of a set which was not finished has no verdict.
pub(crate) fn standings_csv(results: &Results, standings: &[Standing]) -> Vec<u8> {
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    writer.write_record(HEADINGS.split(',')).expect("memory takes any row");
    let missing_sets = results.missing_sets();
    let status = if missing_sets.is_empty() { "final" } else { "partial" };
    for standing in standings {
        let Standing { contestant, place, points, chiqui_points, .. } = standing;
        let rank = (place, as_text(&contestant.name), points, chiqui_points);
        let program = contestant.program.as_deref().map(as_text);
        let notes =
            (standing.sets_passed(), program, as_text(&passed_over_text(contestant)), results.contest.seed, status);
        let additions = (contestant.site_id.as_deref().map(as_text), contestant.fresh_seed);
        let played = standing
            .sets
            .iter()
            .map(|set| (as_text(set.name), Some(set.outcome.verdict()), set.turns(), Some(set.chiqui_points)));
        for set in played.chain(missing_sets.iter().map(|name| (as_text(name), None, None, None))) {
            writer.serialize((&rank, set, &notes, &additions)).expect("memory takes any row");
        }
    }
    writer.into_inner().expect("memory takes any row")
}

/// An apostrophe keeps a spreadsheet from taking a cell for anything but text.
fn as_text(name: &str) -> String {
    let text = FORMULA.replace_all(&inert(name), "$1'$2").into_owned();
    if VALUE.is_match(&text) && !text.starts_with('\'') {
        format!("'{text}")
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_spreadsheet_would_evaluate_gets_an_apostrophe() {
        for name in ["=1+1", " @a", "-2", "007", "1e5", "1,5", "3/4", "12:30 pm", "$5", "TRUE", "#N/A", "＝1"] {
            assert_eq!(as_text(name), format!("'{name}"));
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
    }
}
