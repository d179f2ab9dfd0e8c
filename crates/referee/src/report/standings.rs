//! A tournament's standings as text.

use super::{headings, table};
use crate::contest::Contestant;
use crate::names::inert;
use crate::stats::ranking::{SetPoints, Standing};
use itertools::Itertools;

/// With more sets than this their columns are numbered, and with more than that they go on in another table.
const NAMED_SETS: usize = 3;
const SETS_IN_TABLE: usize = 10;
const LEGEND_WIDTH: usize = 78;
const PASSED_OVER_SHOWN: usize = 3;

/// A row for each player, with its turns or its verdict on each set.
pub(crate) fn standings_table(standings: &[Standing]) -> String {
    let names = standings.iter().take(1).flat_map(|best| &best.sets).map(|set| set.name).collect_vec();
    let is_numbered = names.len() > NAMED_SETS;
    let mut tables = Vec::new();
    for first in (0..names.len().max(1)).step_by(SETS_IN_TABLE) {
        let sets = first..names.len().min(first + SETS_IN_TABLE);
        let shows_programs = first == 0 && standings.iter().any(|standing| standing.contestant.is_entry);
        let mut head = headings(["#", "player", "points", "passed", "chiqui"]);
        head.extend(sets.clone().map(|set| if is_numbered { format!("[{}]", set + 1) } else { names[set].into() }));
        let words = [1, head.len()];
        head.extend(shows_programs.then(|| "program".into()));
        let row = |standing: &Standing| {
            let mut row =
                standing.figures().map(|figure| figure.map(|number| number.to_string()).unwrap_or_default()).to_vec();
            row.insert(1, standing.contestant.name.clone());
            let cell =
                |set: &SetPoints| set.turns().map_or(set.outcome.verdict().to_string(), |turns| turns.to_string());
            row.extend(sets.clone().map(|set| standing.sets.get(set).map(cell).unwrap_or_default()));
            row.extend(shows_programs.then(|| program_cell(standing.contestant)));
            row
        };
        let table = table([head].into_iter().chain(standings.iter().map(row)), &words, if is_numbered { 1 } else { 2 });
        let labels = sets.filter(|_| is_numbered).map(|set| format!("[{}] {}", set + 1, inert(names[set])));
        tables.push(table + &legend(labels));
    }
    let fresh = standings.iter().map(|standing| standing.contestant).filter(|each| each.fresh_seed.is_some());
    let fresh = fresh.map(|contestant| inert(&contestant.name)).join(", ");
    tables.extend(
        (!fresh.is_empty()).then(|| format!("On fresh boards, since feedback had shown the others: {fresh}\n")),
    );
    tables.join("\n")
}

fn legend(labels: impl Iterator<Item = String>) -> String {
    let fill = |line: String, label: String| match line.len() + label.len() < LEGEND_WIDTH {
        true => Ok(format!("{line}  {label}")),
        false => Err((line, label)),
    };
    labels.coalesce(fill).map(|line| line + "\n").collect()
}

fn program_cell(Contestant { program, passed_over, doubt, .. }: &Contestant) -> String {
    let program = program.clone().unwrap_or_default();
    let shown = passed_over.iter().take(PASSED_OVER_SHOWN).map(|passed| &passed.file).join(", ");
    match passed_over.len() {
        _ if doubt.is_some() => "(in doubt)".into(),
        0 => program,
        1..=PASSED_OVER_SHOWN => format!("{program} (passed over: {shown})"),
        count => format!("{program} (passed over: {shown} and {} more)", count - PASSED_OVER_SHOWN),
    }
}

/// A line for each player whose points are not what they were.
pub(crate) fn moved_points(before: &[Standing], after: &[Standing]) -> String {
    let points_of = |standings: &[Standing], id: &str| {
        standings.iter().find(|each| each.contestant.id == id).map(|each| each.figures()[1])
    };
    let line = |contestant: &Contestant| {
        let change = match (points_of(before, &contestant.id), points_of(after, &contestant.id)) {
            (Some(Some(old)), Some(Some(new))) if old != new => format!("moved from {old} to {new} points"),
            (Some(Some(old)), Some(None)) => format!("had {old} points, and is now in doubt"),
            (Some(None), Some(Some(new))) => format!("was in doubt, and has {new} points"),
            (None, Some(Some(new))) => format!("is new, with {new} points"),
            (Some(Some(old)), None) => format!("had {old} points, and is no longer among the entries"),
            _ => return None,
        };
        Some(format!("{} {change}\n", inert(&contestant.name)))
    };
    let everyone =
        after.iter().chain(before).map(|standing| standing.contestant).unique_by(|contestant| &contestant.id);
    let lines: String = everyone.filter_map(line).collect();
    if lines.is_empty() {
        "referee: nobody's points moved\n".into()
    } else {
        lines
    }
}
