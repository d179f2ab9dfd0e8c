//! The results of a simulation in cells and sentences, for the terminal and the page.

use super::Run;
use itertools::Itertools;

pub const HEADINGS: [&str; 8] =
    ["rate", "empty", "mean wait", "95% interval", "95th percentile", "longest", "moves/request", "served/step"];

fn rate(run: &Run) -> String {
    run.rate.map_or("log".into(), |rate| rate.to_string())
}

pub fn cells(run: &Run) -> [String; 8] {
    let figures = run.figures;
    let without = match figures.keeps_up {
        Some(false) => "can't keep up",
        _ if run.rate.is_none() => "-",
        _ => "can't tell",
    };
    [
        rate(run),
        run.empty.to_string(),
        format!("{:.1}", figures.mean_wait),
        figures.interval.map_or(without.into(), |[low, high]| format!("{low:.1} to {high:.1}")),
        figures.percentile_95.to_string(),
        figures.longest_wait.to_string(),
        format!("{:.1}", figures.moves_per_request),
        format!("{:.3}", figures.served_per_step),
    ]
}

/// One for each rate at which a store can't keep up.
pub fn warnings(runs: &[Run]) -> Vec<String> {
    let warning = |runs: &[Run]| {
        let counts = runs.iter().filter(|run| run.figures.keeps_up == Some(false)).map(|run| run.empty).collect_vec();
        let when = format!("At a rate of {}", rate(&runs[0]));
        let cells = format!("{} empty {}", counts.iter().join(" or "), if counts == [1] { "cell" } else { "cells" });
        (!counts.is_empty()).then(|| format!("{when} the store can't keep up with {cells}: requests pile up."))
    };
    runs.chunk_by(|one, next| one.rate == next.rate).filter_map(warning).collect()
}

pub fn text(runs: &[Run]) -> String {
    let rows = [HEADINGS.map(String::from)].into_iter().chain(runs.iter().map(cells)).collect_vec();
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let widths = (0..HEADINGS.len()).map(width).collect_vec();
    let lines =
        rows.iter().map(|row| row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:>width$}")).join("  "));
    lines.chain(warnings(runs)).map(|line| line + "\n").collect()
}
