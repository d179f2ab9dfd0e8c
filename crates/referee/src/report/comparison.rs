//! Two players side by side.

use super::{counted, headings, set_label, table};
use crate::contest::{Outcome, Results, RunId};
use crate::names::inert;
use crate::stats::comparison::{estimate, Difference, Finding};
use crate::stats::repeats::find_repeats;
use crate::verdict::Verdict;
use itertools::{izip, Itertools};
use serde::Serialize;
use statrs::statistics::Statistics;
use std::collections::BTreeMap;

/// A difference of less than this share of the turns matters to no contest.
const PRACTICAL_SHARE: f64 = 0.005;

type Pair<'a> = [&'a Outcome; 2];

#[derive(Serialize)]
pub(crate) struct Comparison<'a> {
    players: Vec<&'a str>,
    sets: Vec<SetComparison<'a>>,
    /// Over the sets that both passed.
    overall: Option<Difference>,
    #[serde(skip)]
    mean_turns: f64,
    seed: Option<u64>,
    interrupted: bool,
}

#[derive(Serialize)]
struct SetComparison<'a> {
    name: &'a str,
    verdicts: [Verdict; 2],
    /// The boards that were left out, because they had been given before.
    repeated_boards: usize,
    difference: Option<Difference>,
    #[serde(skip)]
    mean_turns: f64,
}

impl<'a> Comparison<'a> {
    /// The results are of two players.
    pub fn new(results: &'a Results) -> Comparison<'a> {
        let finished = results.finished_sets();
        let played = finished.iter().map(|&set| &results.contest.sets[set]).collect_vec();
        let pairs: Vec<Pair> =
            finished.iter().map(|&set| [0, 1].map(|player| &results.outcomes[&RunId { set, player }])).collect();
        let repeats = find_repeats(&played);
        let paired = |(pair, repeats): (&Pair, &Vec<bool>)| {
            let boards = izip!(&pair[0].boards, &pair[1].boards, repeats)
                .filter(|_| pair.iter().all(|outcome| outcome.passed()));
            boards.filter(|board| !board.2).map(|(first, second, _)| first.turns as f64 - second.turns as f64).collect()
        };
        let differences: Vec<Vec<f64>> = pairs.iter().zip(&repeats).map(paired).collect();
        let sets =
            izip!(&played, &pairs, &differences, &repeats).map(|(set, pair, differences, repeats)| SetComparison {
                name: &set.name,
                verdicts: pair.map(Outcome::verdict),
                repeated_boards: repeats.iter().filter(|&&is_repeat| is_repeat).count(),
                difference: estimate([&differences[..]]),
                mean_turns: mean_turns([pair]),
            });
        // The rounds of a built-in set are draws of one kind, so together they show its spread.
        let mut by_kind = BTreeMap::<&str, Vec<f64>>::new();
        for (set, differences) in played.iter().zip(&differences) {
            by_kind.entry(set.kind()).or_default().extend(differences);
        }
        let overall = estimate(by_kind.values().map(Vec::as_slice));
        Comparison {
            players: results.contest.contestants.iter().map(|player| player.name.as_str()).collect(),
            seed: results.contest.seed,
            sets: sets.collect(),
            overall,
            mean_turns: mean_turns(&pairs),
            interrupted: results.is_interrupted(),
        }
    }

    pub fn text(&self) -> String {
        let head = headings(["set", "boards", "turns a board", "95% interval", "the first is"]);
        let sets = self.sets.iter().map(|SetComparison { name, verdicts, difference, repeated_boards, mean_turns }| {
            let why = match verdicts {
                [Verdict::Ok, Verdict::Ok] if *repeated_boards > 0 => "left out: these boards came before".into(),
                [first, second] => format!("left out: {first} against {second}"),
            };
            row(set_label(name, "overall"), difference.as_ref(), *mean_turns, why)
        });
        let overall = row(
            "overall".into(),
            self.overall.as_ref(),
            self.mean_turns,
            "can't tell: no board that both passed".into(),
        );
        let title = self.players.iter().map(|name| inert(name)).join(" minus ");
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

/// On a board of the sets that both passed.
fn mean_turns<'a>(pairs: impl IntoIterator<Item = &'a Pair<'a>>) -> f64 {
    let passed = pairs.into_iter().filter(|pair| pair.iter().all(|outcome| outcome.passed()));
    passed.flatten().flat_map(|outcome| &outcome.boards).map(|board| board.turns as f64).mean()
}

fn row(name: String, difference: Option<&Difference>, mean_turns: f64, otherwise: String) -> Vec<String> {
    let Some(Difference { boards, mean, interval, finding, more_boards }) = difference else {
        return vec![name, "0".into(), String::new(), String::new(), otherwise];
    };
    let is_negligible = interval.is_some_and(|ends| ends.iter().all(|end| end.abs() < PRACTICAL_SHARE * mean_turns));
    let finding = match (finding, *more_boards) {
        (Finding::Better, _) => "better".into(),
        (Finding::Worse, _) => "worse".into(),
        (Finding::Undecided, _) if interval.is_none() => "can't tell, each set needs two boards or more".into(),
        (Finding::Undecided, _) if is_negligible => "no practical difference on these boards".into(),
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
    fn no_practical_difference_needs_a_narrow_interval() {
        let finding = |differences: Vec<f64>| {
            row("set".into(), estimate([&differences[..]]).as_ref(), 400.0, String::new())[4].clone()
        };
        assert_eq!(finding([[9.0, -9.0].repeat(100), vec![1.0]].concat()), "no practical difference on these boards");
        assert!(finding([[90.0, -90.0].repeat(5), vec![1.0]].concat()).starts_with("can't tell"));
    }
}
