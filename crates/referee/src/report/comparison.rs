//! Two players side by side.

use super::{counted, headings, set_label, table};
use crate::boards::file::BoardSet;
use crate::names::inert;
use crate::run::{Outcome, Results, Verdict};
use crate::stats::comparison::{estimate, Difference, Finding};
use crate::stats::repeats::find_repeats;
use itertools::{izip, Itertools};
use serde::Serialize;

/// A difference that would take more boards than this to show matters to no contest.
const MOST_PRACTICAL_BOARDS: u64 = 100_000;

#[derive(Serialize)]
pub(crate) struct Comparison<'a> {
    players: &'a [String],
    sets: Vec<SetComparison<'a>>,
    /// Over the sets that both passed.
    overall: Option<Difference>,
    interrupted: bool,
}

#[derive(Serialize)]
struct SetComparison<'a> {
    name: &'a str,
    verdicts: [Verdict; 2],
    /// The boards that were left out, because they had been given before.
    repeated_boards: usize,
    difference: Option<Difference>,
}

impl<'a> Comparison<'a> {
    /// The results are of two players.
    pub fn new(results: &'a Results, sets: &[BoardSet]) -> Comparison<'a> {
        let set_of = |pair: &Vec<Outcome>| sets.iter().find(|set| set.name == pair[0].name);
        let repeats = find_repeats(&results.outcomes.iter().filter_map(set_of).collect_vec());
        let paired = |(pair, repeats): (&Vec<Outcome>, &Vec<bool>)| {
            let boards = izip!(&pair[0].boards, &pair[1].boards, repeats).filter(|_| pair.iter().all(Outcome::passed));
            boards.filter(|board| !board.2).map(|(first, second, _)| first.turns as f64 - second.turns as f64).collect()
        };
        let differences: Vec<Vec<f64>> = results.outcomes.iter().zip(&repeats).map(paired).collect();
        let sets = izip!(&results.outcomes, &differences, &repeats).map(|(pair, differences, repeats)| SetComparison {
            name: &pair[0].name,
            verdicts: [pair[0].verdict, pair[1].verdict],
            repeated_boards: repeats.iter().filter(|&&is_repeat| is_repeat).count(),
            difference: estimate([&differences[..]]),
        });
        let overall = estimate(differences.iter().map(Vec::as_slice));
        Comparison { players: &results.players, sets: sets.collect(), overall, interrupted: results.is_interrupted() }
    }

    pub fn text(&self) -> String {
        let head = headings(["set", "boards", "turns a board", "95% interval", "the first is"]);
        let sets = self.sets.iter().map(|SetComparison { name, verdicts, difference, repeated_boards }| {
            let why = match verdicts {
                [Verdict::Ok, Verdict::Ok] if *repeated_boards > 0 => "left out: these boards came before".into(),
                [first, second] => format!("left out: {first} against {second}"),
            };
            row(set_label(name, "overall"), difference.as_ref(), why)
        });
        let overall = row("overall".into(), self.overall.as_ref(), "can't tell: no board that both passed".into());
        let title = self.players.iter().map(|name| inert(name)).join(" less ");
        format!("{title}\n{}", table([head].into_iter().chain(sets).chain([overall]), &[0, 4], 2))
    }

    /// A line if any board was left out as a repeat.
    pub fn warning(&self) -> String {
        match self.sets.iter().map(|set| set.repeated_boards).sum() {
            0usize => String::new(),
            count => format!(
                "referee: left out {}: a repeat adds no evidence\n",
                counted(count, "repeated board", "repeated boards")
            ),
        }
    }
}

fn row(name: String, difference: Option<&Difference>, otherwise: String) -> Vec<String> {
    let Some(Difference { boards, mean, interval, finding, more_boards }) = difference else {
        return vec![name, "0".into(), String::new(), String::new(), otherwise];
    };
    let finding = match (finding, *more_boards) {
        (Finding::Better, _) => "better".into(),
        (Finding::Worse, _) => "worse".into(),
        (Finding::Undecided, Some(more)) if more > MOST_PRACTICAL_BOARDS => {
            "no practical difference on these boards".into()
        }
        (Finding::Undecided, Some(more)) => {
            format!("can't tell, about {} needed", counted(more, "more board", "more boards"))
        }
        (Finding::Undecided, None) => "can't tell, the totals are equal".into(),
    };
    let interval = interval.map_or(String::new(), |[low, high]| format!("{low:+.2} to {high:+.2}"));
    vec![name, boards.to_string(), format!("{mean:+.2}"), interval, finding]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_that_millions_of_boards_would_show_is_no_practical_one() {
        let differences = [[9.0, -9.0].repeat(100), vec![1.0]].concat();
        let cells = row("set".into(), estimate([&differences[..]]).as_ref(), String::new());
        assert_eq!(cells[4], "no practical difference on these boards");
    }
}
