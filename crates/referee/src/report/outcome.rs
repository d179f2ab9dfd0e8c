//! Single outcomes, and the report of `play`.

use super::{counted, headings, set_label, table};
use crate::contest::{Contestant, Outcome, Results};
use crate::misses::MissCounts;
use crate::names::inert;
use crate::process::Usage;
use crate::verdict::Verdict;

pub(crate) fn outcome_line(set: &str, outcome: &Outcome) -> String {
    let verdict = outcome.verdict();
    inert(&match outcome.fault() {
        None => {
            let turns = counted(outcome.total().turns, "turn", "turns");
            let misses = counted(outcome.total().misses, "miss", "misses");
            let boards = counted(outcome.boards.len(), "board", "boards");
            format!("{set}: {turns} ({misses}, {boards}, {:.2} s)", outcome.cost.unwrap_or_default().seconds)
        }
        Some(fault) if verdict == Verdict::CompileError => format!("{set}: {verdict}: {}", fault.cause),
        Some(fault) => format!("{set}: {verdict} on board {}, turn {}: {}", fault.board, fault.turn, fault.cause),
    })
}

/// Which file of an entry played, and which did not.
pub(crate) fn program_lines(contestant: &Contestant) -> String {
    let played = contestant.program.iter().map(|file| format!("program of {}: {file}", contestant.name));
    let others =
        contestant.passed_over.iter().map(|passed| format!("  passed over: {}, since {}", passed.file, passed.reason));
    played.chain(others).map(|line| inert(&line) + "\n").collect()
}

/// Where one player's misses on the finished boards went, and what each set cost. Empty if no board was finished.
pub(crate) fn misses_table(results: &Results) -> String {
    let runs = results.of_player(0);
    if runs.iter().all(|(_, outcome)| outcome.boards.is_empty()) {
        return String::new();
    }
    let row = |name: String, misses: MissCounts, usage: Usage| {
        let counts = [misses.open_water, misses.beside_ship, misses.beside_wreck, misses.repeats];
        let costs = [format!("{:.2} s", usage.cpu_seconds), format!("{} MB", usage.peak_kib.div_ceil(1024))];
        [name].into_iter().chain(counts.map(|count| count.to_string())).chain(costs).collect()
    };
    let mut rows =
        vec![headings(["misses", "open water", "beside a ship", "beside a wreck", "repeats", "CPU", "memory"])];
    let mut all_misses = MissCounts::default();
    let mut all_usage = Usage::default();
    for (run, outcome) in runs {
        let usage = outcome.cost.unwrap_or_default().usage;
        rows.push(row(set_label(&results.contest.sets[run.set].name, "total"), outcome.miss_causes, usage));
        all_misses = all_misses + outcome.miss_causes;
        all_usage.cpu_seconds += usage.cpu_seconds;
        all_usage.peak_kib = all_usage.peak_kib.max(usage.peak_kib);
    }
    rows.push(row("total".into(), all_misses, all_usage));
    format!("\n{}", table(rows, &[0], 2))
}
