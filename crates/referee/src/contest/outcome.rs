//! What was played, and how it went. Every report is drawn from `Results`.

use super::player::{Contestant, Status};
use super::rules::Rules;
use crate::boards::file::BoardSet;
use crate::entries::Roster;
use crate::game::Score;
use crate::misses::MissCounts;
use crate::process::Usage;
use crate::verdict::{Fault, Verdict};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// One player on one set, by their places in their lists.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct RunId {
    pub set: usize,
    pub player: usize,
}

/// What a player used on a set.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Cost {
    pub seconds: f64,
    #[serde(flatten)]
    pub usage: Usage,
}

/// How one run went.
#[derive(Clone, Default)]
pub(crate) struct Outcome {
    /// Those that were finished.
    pub boards: Vec<Score>,
    pub miss_causes: MissCounts,
    /// `None` for a player that cannot be built or run.
    pub cost: Option<Cost>,
    pub fault: Option<Fault>,
}

impl Outcome {
    pub fn passed(&self) -> bool {
        self.fault.is_none()
    }

    pub fn verdict(&self) -> Verdict {
        self.fault().map_or(Verdict::Ok, |fault| fault.verdict)
    }

    pub fn fault(&self) -> Option<&Fault> {
        self.fault.as_ref()
    }

    pub fn total(&self) -> Score {
        Score::total(self.boards.iter().copied())
    }

    pub fn has_started(&self) -> bool {
        self.cost.is_some()
    }
}

/// Who plays what, and under which rules.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Contest {
    /// `None` for board files.
    pub seed: Option<u64>,
    pub rules: Rules,
    /// Whether it is a tournament.
    pub is_ranked: bool,
    /// Whether the feedback of an older referee has shown the boards. Version 3 does not say, so it may have.
    #[serde(default = "assumed")]
    pub are_boards_known: bool,
    /// Where the entries came from.
    pub downloads: Vec<String>,
    #[serde(default)]
    pub roster: Roster,
    pub sets: Vec<BoardSet>,
    pub contestants: Vec<Contestant>,
}

fn assumed() -> bool {
    true
}

impl Contest {
    /// The players that reports list, with their numbers.
    pub fn listed(&self) -> impl Iterator<Item = (usize, &Contestant)> {
        self.contestants.iter().enumerate().filter(|(_, contestant)| contestant.status != Status::Withdrawn)
    }

    /// Those of them that get a grade.
    pub fn graded(&self) -> impl Iterator<Item = (usize, &Contestant)> {
        self.listed().filter(|(_, contestant)| contestant.doubt.is_none())
    }

    pub fn has_entries(&self) -> bool {
        self.contestants.iter().any(|contestant| contestant.is_entry)
    }
}

pub(crate) struct Results {
    pub contest: Contest,
    pub outcomes: BTreeMap<RunId, Outcome>,
}

impl Results {
    fn is_finished(&self, set: usize) -> bool {
        self.contest.graded().all(|(player, _)| self.outcomes.contains_key(&RunId { set, player }))
    }

    /// Those that every player finished. No other counts.
    pub fn finished_sets(&self) -> Vec<usize> {
        (0..self.contest.sets.len()).filter(|&set| self.is_finished(set)).collect()
    }

    /// The sets that an interruption left unfinished.
    pub fn missing_sets(&self) -> Vec<&str> {
        let sets = self.contest.sets.iter().enumerate();
        sets.filter(|&(set, _)| !self.is_finished(set)).map(|(_, set)| set.name.as_str()).collect()
    }

    pub fn is_interrupted(&self) -> bool {
        !self.missing_sets().is_empty()
    }

    /// A graded player's runs on the finished sets.
    pub fn of_player(&self, player: usize) -> Vec<(RunId, &Outcome)> {
        let runs = self.finished_sets().into_iter().map(|set| RunId { set, player });
        runs.map(|run| (run, &self.outcomes[&run])).collect()
    }

    pub fn has_everyone_passed(&self) -> bool {
        let has_passed = |player: usize| self.of_player(player).iter().all(|(_, outcome)| outcome.passed());
        self.contest.listed().all(|(player, contestant)| contestant.doubt.is_none() && has_passed(player))
    }
}
