//! Two players side by side.

use super::{inert, table};
use crate::run::{Outcome, Verdict};
use crate::stats::comparison::{estimate, Difference, Finding};
use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct Comparison<'a> {
    players: [&'a str; 2],
    sets: Vec<SetComparison<'a>>,
    /// Over the sets that both passed.
    overall: Option<Difference>,
    interrupted: bool,
}

#[derive(Serialize)]
struct SetComparison<'a> {
    name: &'a str,
    verdicts: [Verdict; 2],
    difference: Option<Difference>,
}

impl<'a> Comparison<'a> {
    /// Takes the outcomes by set and then by player.
    pub fn new(players: [&'a str; 2], outcomes: &'a [Vec<Outcome>], interrupted: bool) -> Comparison<'a> {
        let paired = |pair: &Vec<Outcome>| {
            let boards = pair[0].boards.iter().zip(&pair[1].boards).filter(|_| pair.iter().all(Outcome::passed));
            boards.map(|(first, second)| first.turns as f64 - second.turns as f64).collect()
        };
        let differences: Vec<Vec<f64>> = outcomes.iter().map(paired).collect();
        let sets = outcomes.iter().zip(&differences).map(|(pair, differences)| SetComparison {
            name: &pair[0].name,
            verdicts: [pair[0].verdict, pair[1].verdict],
            difference: estimate([&differences[..]]),
        });
        let overall = estimate(differences.iter().map(Vec::as_slice));
        Comparison { players, sets: sets.collect(), overall, interrupted }
    }

    pub fn text(&self) -> String {
        let head = ["set", "boards", "turns a board", "95% interval", "the first is"].map(String::from).to_vec();
        let sets = self.sets.iter().map(|SetComparison { name, verdicts: [first, second], difference }| {
            row(name, difference.as_ref(), format!("left out: {first} against {second}"))
        });
        let overall = row("overall", self.overall.as_ref(), "can't tell: no board that both passed".into());
        let [first, second] = self.players.map(inert);
        format!("{first} less {second}\n{}", table([head].into_iter().chain(sets).chain([overall]), &[0, 4]))
    }
}

fn row(name: &str, difference: Option<&Difference>, otherwise: String) -> Vec<String> {
    let Some(Difference { boards, mean, interval, finding, more_boards }) = difference else {
        return vec![name.into(), "0".into(), String::new(), String::new(), otherwise];
    };
    let finding = match (finding, more_boards) {
        (Finding::Better, _) => "better".into(),
        (Finding::Worse, _) => "worse".into(),
        (Finding::Undecided, Some(more)) => format!("can't tell, about {more} more boards needed"),
        (Finding::Undecided, None) => "can't tell, the totals are equal".into(),
    };
    let interval = interval.map_or(String::new(), |[low, high]| format!("{low:+.2} to {high:+.2}"));
    vec![name.into(), boards.to_string(), format!("{mean:+.2}"), interval, finding]
}
