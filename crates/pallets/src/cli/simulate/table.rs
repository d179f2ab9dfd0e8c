//! The results of a simulation in cells and sentences, for the terminal and the page.

use itertools::Itertools;
use pallets::simulation::Hour;
use pallets::simulation::Run;
use std::collections::BTreeMap;

/// A longer log gets a row for each day.
const MOST_HOURS: usize = 48;

/// The number of steps in which waits are given: one, or those of a minute.
pub fn unit(step_seconds: Option<f64>) -> f64 {
    step_seconds.map_or(1.0, |seconds| 60.0 / seconds)
}

fn rate(run: &Run) -> String {
    run.rate.map_or("log".into(), |rate| rate.to_string())
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// What tells a run's store from the others.
pub fn store_of(run: &Run) -> String {
    let robots = run.robots.map(|robots| counted(robots, "robot"));
    robots.into_iter().chain([counted(run.empty, "empty cell")]).join(" and ")
}

fn has_several_days(runs: &[Run]) -> bool {
    runs.iter().flat_map(|run| &run.figures.hours).any(|hour| hour.day > 1)
}

pub fn day_name(hour: &Hour) -> String {
    hour.date.map_or(format!("day {}", hour.day), |date| date.to_string())
}

fn hour_name(hour: &Hour, has_days: bool) -> String {
    let day = has_days.then(|| day_name(hour));
    day.into_iter().chain([format!("{:02}:00", hour.hour)]).join(" ")
}

/// The headings, and a row for each run. A column that says nothing of any run is left out.
pub fn rows(runs: &[Run], step_seconds: Option<f64>) -> Vec<Vec<String>> {
    let wait = |steps: f64| format!("{:.1}", steps / unit(step_seconds));
    let whole = |steps: u64| step_seconds.map_or(steps.to_string(), |_| wait(steps as f64));
    let interval = |run: &Run| match (run.figures.interval, run.figures.keeps_up) {
        (Some([low, high]), _) => Some(format!("{} to {}", wait(low), wait(high))),
        (_, Some(false)) => Some("can't keep up".into()),
        _ => run.rate.map(|_| "can't tell".into()),
    };
    let has_days = has_several_days(runs);
    let worst = |hour: Hour| format!("{} at {}", wait(hour.mean_wait), hour_name(&hour, has_days));
    type Cell<'a> = &'a dyn Fn(&Run) -> Option<String>;
    let columns: &[(&str, Cell)] = &[
        ("rate", &|run| Some(rate(run))),
        ("robots", &|run| run.robots.map(|robots| robots.to_string())),
        ("empty", &|run| Some(run.empty.to_string())),
        ("mean wait", &|run| run.figures.mean_wait.map(wait)),
        ("95% interval", &interval),
        ("95th percentile", &|run| run.figures.mean_wait.map(|_| whole(run.figures.percentile_95))),
        ("longest", &|run| run.figures.mean_wait.map(|_| whole(run.figures.longest_wait))),
        ("moves/request", &|run| Some(format!("{:.1}", run.figures.moves_per_request))),
        ("served/step", &|run| Some(format!("{:.3}", run.figures.served_per_step))),
        ("robots work", &|run| run.figures.robot_utilisation.map(|share| format!("{:.0}%", 100.0 * share))),
        ("order wait", &|run| run.figures.mean_order_wait.map(wait)),
        ("worst hour", &|run| run.figures.worst_hour.map(worst)),
    ];
    let shown =
        columns.iter().filter(|(_, cell)| runs.is_empty() || runs.iter().any(|run| cell(run).is_some())).collect_vec();
    let rows = runs.iter().map(|run| shown.iter().map(|(_, cell)| cell(run).unwrap_or("-".into())).collect());
    [shown.iter().map(|(heading, _)| heading.to_string()).collect()].into_iter().chain(rows).collect()
}

pub fn warnings(runs: &[Run]) -> Vec<String> {
    let overload = |runs: &[Run]| {
        let stores = runs.iter().filter(|run| run.figures.keeps_up == Some(false)).map(store_of).join(", or with ");
        (!stores.is_empty()).then(|| {
            format!("At a rate of {} the store can't keep up with {stores}: requests pile up.", rate(&runs[0]))
        })
    };
    let out_of_reach = runs.iter().filter(|run| run.out_of_reach > 0);
    let out_of_reach = out_of_reach.map(|run| {
        format!("With {}, no door is within reach of {}.", store_of(run), counted(run.out_of_reach, "pallet"))
    });
    let unserved = runs.iter().filter(|run| run.figures.unserved > 0).map(|run| {
        let requests = counted(run.figures.unserved, "request");
        format!(
            "With {}, the waits leave out {requests} for which there was no pallet, no way out or no room.",
            store_of(run)
        )
    });
    runs.chunk_by(|one, next| one.rate == next.rate)
        .filter_map(overload)
        .chain(out_of_reach.unique())
        .chain(unserved)
        .collect()
}

/// The mean wait of each run, by the hour in which the requests came, or else in the worst hour of each day.
fn hours(runs: &[Run], step_seconds: Option<f64>) -> Option<String> {
    let is_by_day = runs.iter().any(|run| run.figures.hours.len() > MOST_HOURS);
    let has_days = has_several_days(runs);
    let mut periods: BTreeMap<(i64, i64), Vec<Vec<&Hour>>> = BTreeMap::new();
    for (index, run) in runs.iter().enumerate() {
        for hour in &run.figures.hours {
            let period = (hour.day, if is_by_day { 0 } else { hour.hour });
            periods.entry(period).or_insert_with(|| vec![Vec::new(); runs.len()])[index].push(hour);
        }
    }
    let cell = |hours: &Vec<&Hour>| {
        let worst = hours.iter().max_by(|one, other| one.mean_wait.total_cmp(&other.mean_wait))?;
        let when = if is_by_day { format!(" at {}", hour_name(worst, false)) } else { String::new() };
        Some(format!("{:.1}{when}", worst.mean_wait / unit(step_seconds)))
    };
    let row = |by_run: &Vec<Vec<&Hour>>| {
        let first = by_run.iter().flatten().next()?;
        let name = if is_by_day { day_name(first) } else { hour_name(first, has_days) };
        let requests = by_run.iter().map(|hours| hours.iter().map(|hour| hour.requests).sum::<usize>()).max()?;
        let cells = by_run.iter().map(|hours| cell(hours).unwrap_or("-".into()));
        Some([name, requests.to_string()].into_iter().chain(cells).collect())
    };
    let (title, period) = if is_by_day { ("The worst hour of each day:\n", "day") } else { ("", "hour") };
    let headings = [period.into(), "requests".into()].into_iter().chain(runs.iter().map(store_of)).collect();
    let rows = [headings].into_iter().chain(periods.values().filter_map(row)).collect_vec();
    (rows.len() > 1).then(|| format!("\n{title}{}", aligned(&rows)))
}

fn aligned(rows: &[Vec<String>]) -> String {
    let widths =
        (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0)).collect_vec();
    rows.iter()
        .map(|row| row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:>width$}")).join("  ") + "\n")
        .collect()
}

pub fn text(runs: &[Run], step_seconds: Option<f64>) -> String {
    let notes = step_seconds.map(|_| "The waits are in minutes.".into()).into_iter().chain(warnings(runs));
    let hours = hours(runs, step_seconds);
    aligned(&rows(runs, step_seconds)) + &notes.map(|note| note + "\n").join("") + &hours.unwrap_or_default()
}
