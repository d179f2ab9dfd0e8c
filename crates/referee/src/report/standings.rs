//! A tournament's standings as text.

use super::{headings, table};
use crate::names::inert;
use crate::stats::ranking::Standing;
use itertools::Itertools;

/// With more sets than this their columns are numbered, and with more than that they go on in another table.
const NAMED_SETS: usize = 3;
const SETS_IN_TABLE: usize = 10;
const LEGEND_WIDTH: usize = 78;

/// A row for each player, with its turns or its verdict on each set.
pub(crate) fn standings_table(standings: &[Standing]) -> String {
    let names = standings.iter().take(1).flat_map(|best| &best.sets).map(|set| set.name).collect_vec();
    let is_numbered = names.len() > NAMED_SETS;
    let mut tables = Vec::new();
    for first in (0..names.len().max(1)).step_by(SETS_IN_TABLE) {
        let sets = first..names.len().min(first + SETS_IN_TABLE);
        let mut head = headings(["#", "player", "points", "chiqui"]);
        head.extend(sets.clone().map(|set| if is_numbered { format!("[{}]", set + 1) } else { names[set].into() }));
        let rows = standings.iter().map(|Standing { place, name, points, chiqui_points, sets: own }| {
            let results = own[sets.clone()]
                .iter()
                .map(|set| set.turns.map_or(set.verdict.to_string(), |turns| turns.to_string()));
            [place.to_string(), name.to_string(), points.to_string(), chiqui_points.to_string()]
                .into_iter()
                .chain(results)
                .collect()
        });
        let table = table([head].into_iter().chain(rows), &[1], if is_numbered { 1 } else { 2 });
        let labels = sets.filter(|_| is_numbered).map(|set| format!("[{}] {}", set + 1, inert(names[set])));
        tables.push(table + &legend(labels));
    }
    tables.join("\n")
}

fn legend(labels: impl Iterator<Item = String>) -> String {
    let fill = |line: String, label: String| match line.len() + label.len() < LEGEND_WIDTH {
        true => Ok(format!("{line}  {label}")),
        false => Err((line, label)),
    };
    labels.coalesce(fill).map(|line| line + "\n").collect()
}
