//! One set's outcome as text.

use super::inert;
use crate::run::Outcome;

const STDERR_LINES: usize = 10;

pub(crate) fn outcome_line(outcome: &Outcome) -> String {
    let Outcome { name, verdict, turns, misses, seconds, boards, fault } = outcome;
    inert(&match fault {
        None => format!("{name}: {turns} turns ({misses} misses, {} boards, {seconds:.2} s)", boards.len()),
        Some(fault) => format!("{name}: {verdict} on board {}, turn {}: {}", fault.board, fault.turn, fault.cause),
    })
}

/// The hint and the last of the player's standard error, as indented lines.
pub(crate) fn fault_details(outcome: &Outcome) -> String {
    let Some(fault) = &outcome.fault else { return String::new() };
    let stderr: Vec<&str> = fault.stderr.lines().collect();
    let hint = fault.hint.iter().map(|hint| format!("  hint: {hint}\n"));
    let last = &stderr[stderr.len().saturating_sub(STDERR_LINES)..];
    hint.chain(last.iter().map(|line| format!("  stderr: {}\n", inert(line)))).collect()
}

/// Every failure among the outcomes by set and then by player.
pub(crate) fn fault_lines(names: &[&str], outcomes: &[Vec<Outcome>]) -> String {
    let failed = outcomes.iter().flat_map(|set| names.iter().zip(set)).filter(|(_, outcome)| !outcome.passed());
    failed.map(|(name, own)| format!("{} on {}\n{}", inert(name), outcome_line(own), fault_details(own))).collect()
}
