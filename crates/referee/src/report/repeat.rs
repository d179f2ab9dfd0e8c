//! The commands that play a failed run again, as they are typed in a shell.

use crate::contest::{Contest, Outcome, RunId};
use itertools::Itertools;
use std::ops::RangeInclusive;

#[derive(Default)]
pub(super) struct RepeatCommands {
    /// The board of the fault alone.
    pub board: Option<String>,
    /// That board after the one before, which may have left the cause.
    pub two_boards: Option<String>,
    pub set: Option<String>,
}

pub(super) fn repeat_commands(contest: &Contest, run: RunId, outcome: &Outcome) -> RepeatCommands {
    let has_contests_boards = contest.contestants[run.player].fresh_seed.is_none();
    let Some(fault) = outcome.fault().filter(|_| has_contests_boards) else { return RepeatCommands::default() };
    let set = &contest.sets[run.set];
    let has_played = outcome.has_started() && set.boards.len() > 1;
    let has_earlier = has_played && fault.board > set.first_number();
    RepeatCommands {
        board: has_played.then(|| command(contest, run, Some(fault.board..=fault.board))),
        two_boards: has_earlier.then(|| command(contest, run, Some(fault.board - 1..=fault.board))),
        set: Some(command(contest, run, set.picked.clone())),
    }
}

fn command(contest: &Contest, run: RunId, boards: Option<RangeInclusive<usize>>) -> String {
    let referee = std::env::args_os().next().map_or("referee".into(), |name| name.to_string_lossy().into_owned());
    let mut words = vec![referee, "play".into()];
    words.extend_from_slice(&contest.sets[run.set].arguments);
    words.extend(contest.rules.arguments());
    if let Some(boards) = boards {
        words.extend(["--board".into(), [boards.start(), boards.end()].iter().dedup().join("-")]);
    }
    words.extend_from_slice(&contest.contestants[run.player].typed);
    shlex::Quoter::new().allow_nul(true).join(words.iter().map(String::as_str)).expect("any word can be quoted")
}
