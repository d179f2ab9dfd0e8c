//! What went wrong: in full for a player of the user's own, and in one line for an entry.

use super::counted;
use super::outcome::outcome_line;
use super::repeat::repeat_commands;
use crate::contest::{Contest, Contestant, Outcome, Results, RunId};
use crate::names::inert;
use crate::verdict::Verdict;
use fxhash::FxHashSet;
use itertools::Itertools;

const STDERR_LINES: usize = 10;

/// Writes what follows one player's faults, and says nothing twice.
#[derive(Default)]
pub(crate) struct FaultDetails {
    said: FxHashSet<String>,
}

impl FaultDetails {
    /// The hint, the last of the player's standard error, and the commands that repeat the fault.
    pub fn lines(&mut self, contest: &Contest, run: RunId, outcome: &Outcome) -> String {
        let Some(fault) = outcome.fault() else { return String::new() };
        let repeat = repeat_commands(contest, run, outcome);
        let mut text = String::new();
        let mut add = |label: &str, line: &str| text += &format!("  {label}: {}\n", inert(line));
        let mut is_new = |words: &&String| self.said.insert(words.to_string());
        fault.hint.as_ref().filter(&mut is_new).inspect(|hint| add("hint", hint));
        let stderr: Vec<&str> = Some(&fault.stderr).filter(is_new).iter().flat_map(|text| text.lines()).collect();
        stderr[stderr.len().saturating_sub(STDERR_LINES)..]
            .iter()
            .for_each(|line| add("stderr", &line.replace('\t', "    ")));
        repeat.board.iter().for_each(|command| add("that board alone", command));
        repeat.two_boards.iter().for_each(|command| add("if that passes, with the board before it", command));
        repeat.set.iter().for_each(|command| add("repeat", command));
        text
    }
}

/// The entries come last, and of those the ones in doubt.
pub(crate) fn fault_lines(results: &Results) -> String {
    let mut text = String::new();
    for (player, contestant) in results.contest.graded().sorted_by_key(|(_, contestant)| contestant.is_entry) {
        let runs = results.of_player(player);
        let failed = runs.iter().copied().filter(|(_, outcome)| !outcome.passed()).collect_vec();
        let name = inert(&contestant.name);
        let Some(&(first_run, first)) = failed.first() else { continue };
        let line_of = |run: RunId, outcome| outcome_line(&results.contest.sets[run.set].name, outcome);
        let mut details = FaultDetails::default();
        // One that was never started has failed once.
        if let Some(fault) = first.fault().filter(|_| !first.has_started()) {
            text += &format!("{name}: {}: {}\n", first.verdict(), inert(&fault.cause));
            if !contestant.is_entry {
                text += &details.lines(&results.contest, first_run, first);
            }
        } else if contestant.is_entry {
            let count = format!("{} of {}", failed.len(), counted(runs.len(), "set", "sets"));
            text += &format!("{name}: failed {count}, first on {}{}\n", line_of(first_run, first), last_words(first));
        } else {
            for (run, outcome) in failed {
                text +=
                    &format!("{name} on {}\n{}", line_of(run, outcome), details.lines(&results.contest, run, outcome));
            }
        }
    }
    for (_, Contestant { name, doubt, .. }) in results.contest.listed() {
        text.extend(doubt.iter().map(|doubt| inert(&format!("{name}: no grade: {doubt}")) + "\n"));
    }
    text
}

/// The one line of a crash's report that says most: Python ends with it, and Java and Rust indent what follows it.
pub(super) fn exception(outcome: &Outcome) -> Option<String> {
    let is_telling = |line: &&str| !line.is_empty() && !line.starts_with([' ', '\t']) && !line.starts_with("note:");
    let fault = outcome.fault().filter(|_| outcome.verdict() == Verdict::RuntimeError)?;
    fault.stderr.lines().rfind(is_telling).map(|words| format!("{words:.120}"))
}

fn last_words(outcome: &Outcome) -> String {
    let words = exception(outcome).into_iter().chain(outcome.fault().and_then(|fault| fault.hint.clone()));
    words.map(|words| inert(&format!(" ({words})"))).collect()
}
