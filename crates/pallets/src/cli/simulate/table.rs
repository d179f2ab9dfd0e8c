//! The results of a simulation in cells and sentences, for the terminal and the page.

use crate::cli::columns::fitted;
use itertools::Itertools;
use pallets::simulation::{Hour, Run};
use pallets::Kind;
use std::collections::BTreeMap;

/// A longer log gets a row for each day.
const MOST_HOURS: usize = 48;

/// The number of steps in which waits are given: one, or those of a minute.
pub fn unit(step_seconds: Option<f64>) -> f64 {
    step_seconds.map_or(1.0, |seconds| 60.0 / seconds)
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// What tells a run's store from the others.
pub fn store_of(run: &Run) -> String {
    store_with(run.robots, run.empty)
}

pub fn store_with(robots: Option<usize>, empty: usize) -> String {
    let robots = robots.map(|robots| counted(robots, "robot"));
    robots.into_iter().chain([counted(empty, "empty cell")]).join(" and ")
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
    let of_kind = |run: &Run, kind: Kind| {
        run.figures.kinds.get(&kind).filter(|_| run.figures.kinds.len() > 1).map(|own| wait(own.mean_wait))
    };
    type Cell<'a> = &'a dyn Fn(&Run) -> Option<String>;
    let columns: &[(&str, Cell)] = &[
        ("rate", &|run| run.rate.map(|rate| rate.to_string())),
        ("robots", &|run| run.robots.map(|robots| robots.to_string())),
        ("empty", &|run| Some(run.empty.to_string())),
        ("mean wait", &|run| run.figures.mean_wait.map(wait)),
        ("95% interval", &interval),
        ("95th percentile", &|run| run.figures.mean_wait.map(|_| whole(run.figures.percentile_95))),
        ("longest", &|run| run.figures.mean_wait.map(|_| whole(run.figures.longest_wait))),
        ("moves/request", &|run| Some(format!("{:.1}", run.figures.moves_per_request))),
        ("served/step", &|run| run.rate.map(|_| format!("{:.3}", run.figures.served_per_step))),
        ("robots work", &|run| run.figures.robot_utilisation.map(|share| format!("{:.0}%", 100.0 * share))),
        ("order wait", &|run| run.figures.mean_order_wait.map(wait)),
        ("longest order", &|run| run.figures.longest_order_wait.map(whole)),
        ("worst hour", &|run| run.figures.worst_hour.map(worst)),
        ("pick wait", &|run| of_kind(run, Kind::Pick)),
        ("ship wait", &|run| of_kind(run, Kind::Ship)),
        ("store wait", &|run| of_kind(run, Kind::Store)),
        ("fewest empty", &|run| run.figures.kinds.get(&Kind::Store).map(|_| run.figures.fewest_empty.to_string())),
    ];
    let shown =
        columns.iter().filter(|(_, cell)| runs.is_empty() || runs.iter().any(|run| cell(run).is_some())).collect_vec();
    let rows = runs.iter().map(|run| shown.iter().map(|(_, cell)| cell(run).unwrap_or("-".into())).collect());
    [shown.iter().map(|(heading, _)| heading.to_string()).collect()].into_iter().chain(rows).collect()
}

pub fn warnings(runs: &[Run]) -> Vec<String> {
    let overload = |runs: &[Run]| {
        let stores = runs.iter().filter(|run| run.figures.keeps_up == Some(false)).map(store_of).join(", or with ");
        let rate = runs[0].rate.filter(|_| !stores.is_empty())?;
        Some(format!("At a rate of {rate} the store can't keep up with {stores}: requests pile up."))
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
    let robots = runs.iter().filter_map(|run| Some(counted(run.robots?, "robot")));
    let above = [String::new(), String::new()].into_iter().chain(robots).collect_vec();
    let empty = runs.iter().map(|run| format!("{} empty", run.empty));
    let headings = [period.into(), "requests".into()].into_iter().chain(empty).collect_vec();
    let rows = [above, headings].into_iter().filter(|row| row.len() > 2).chain(periods.values().filter_map(row));
    (!periods.is_empty()).then(|| format!("\n{title}{}", fitted(&rows.collect_vec(), 2)))
}

pub fn text(runs: &[Run], step_seconds: Option<f64>) -> String {
    let notes = step_seconds.map(|_| "The waits are in minutes.".into()).into_iter().chain(warnings(runs));
    let hours = hours(runs, step_seconds);
    let rows = rows(runs, step_seconds);
    let keys = rows[0].iter().take_while(|heading| *heading != "empty").count() + 1;
    fitted(&rows, keys) + &notes.map(|note| note + "\n").join("") + &hours.unwrap_or_default()
}
