//! `--resume`: what a tournament takes over from an earlier one's record.

use super::arguments::Match;
use crate::contest::{Contest, Contestant, Results, RunId, Status};
use crate::names::{inert, make_distinct};
use crate::players::Lineup;
use crate::record::{read_record, Record, RecordedRun};
use crate::report::{counted, moved_points};
use crate::stats::ranking::{rank, Standing};
use grid::{open_input, Failure};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub(super) struct Earlier {
    pub path: PathBuf,
    record: Record,
    results: Results,
}

impl Earlier {
    pub fn open(path: &Path) -> Result<Earlier, Failure> {
        if path.exists() && !path.is_file() || path.as_os_str() == "-" {
            return Err(Failure::Usage("--resume updates its record, so that must be a file".into()));
        }
        let record = read_record(open_input(path)?, usize::MAX).map_err(|error| Failure::in_file(path, error))?;
        let too_old = "this record is from an older referee, and lacks the limits, the boards and the entries' \
            fingerprints that --resume needs; `referee replay` still opens it, but the tournament must be played again";
        let results = record.results().ok_or_else(|| Failure::in_file(path, too_old))?;
        if !results.contest.is_ranked {
            return Err(Failure::in_file(path, "this is the record of `play` or `compare`, and not of a tournament"));
        }
        Ok(Earlier { path: path.into(), record, results })
    }

    /// The players as they are now. Without any entries among them, those of the record's downloads join them.
    pub fn lineup(&self, downloads: &[PathBuf], words: &[OsString]) -> Result<Lineup, Failure> {
        let has_entries = !downloads.is_empty() || words.iter().any(|word| Path::new(word).is_dir());
        let recorded = self.results.contest.downloads.iter().map(PathBuf::from).collect_vec();
        let mut lineup = Lineup::of_contest(if has_entries { downloads } else { &recorded }, words)?;
        self.results.contest.contestants.iter().for_each(|contestant| lineup.add_if_builtin(contestant));
        Ok(lineup)
    }

    /// The recorded boards and limits. An option that is typed again must agree with them.
    pub fn contest(&self, settings: &Match, files: &[PathBuf]) -> Result<Contest, Failure> {
        let contest = &self.results.contest;
        let refused = |cause: String| Err(Failure::in_file(&self.path, cause));
        let typed = settings.rules();
        if typed.time_limit.is_some() && typed.time() != contest.rules.time() {
            return refused("this tournament had another --time-limit, which --resume takes from its record".into());
        }
        for ((flag, typed), (_, recorded)) in typed.options().into_iter().zip(contest.rules.options()) {
            if typed.is_some() && typed != recorded {
                return refused(format!("this tournament had another {flag}, which --resume takes from its record"));
            }
        }
        // A record is only data, so no command in it is run unless the user types it.
        if let Some(command) = contest.rules.wrap.as_ref().filter(|_| typed.wrap.is_none()) {
            return refused(format!("this tournament had --wrap {command:?}; type that again"));
        }
        let choice = settings.boards(files);
        let names_sets = !files.is_empty() || choice.set.is_some() || choice.rounds.is_some();
        let has_other_sets = names_sets && {
            let (sets, _) = choice.load(|| contest.seed.unwrap_or(0))?;
            !sets.iter().map(|set| &set.boards).eq(contest.sets.iter().map(|set| &set.boards))
        };
        if has_other_sets || (files.is_empty() && choice.seed.is_some_and(|seed| Some(seed) != contest.seed)) {
            return refused("this tournament had other boards, which --resume takes from its record".into());
        }
        Ok(contest.clone())
    }

    fn unchanged(&self, contestant: &Contestant) -> Option<(usize, &Contestant)> {
        let is_same = |old: &&Contestant| old.id == contestant.id && old.fingerprint == contestant.fingerprint;
        self.results.contest.contestants.iter().find_position(is_same)
    }

    /// The finished runs that still count, by their new numbers. The recorded players that `contest` lacks join it.
    pub fn keep(&self, contest: &mut Contest) -> Result<BTreeMap<RunId, &RecordedRun>, Failure> {
        for (player, old) in self.results.contest.contestants.iter().enumerate() {
            if contest.contestants.iter().any(|new| new.id == old.id) {
                continue;
            }
            if !old.is_entry && !self.has_finished(player) {
                let cause = format!("{:?} has sets left to play; name that player again, after --", old.name);
                return Err(Failure::in_file(&self.path, cause));
            }
            let status = if old.is_entry { Status::Withdrawn } else { old.status };
            contest.contestants.push(Contestant { status, ..old.clone() });
        }
        make_distinct(contest.contestants.iter_mut().map(|contestant| &mut contestant.name));
        let mut kept = BTreeMap::new();
        for (player, contestant) in contest.contestants.iter_mut().enumerate() {
            let Some((old_player, old)) = self.unchanged(contestant) else { continue };
            contestant.program.clone_from(&old.program);
            contestant.passed_over.clone_from(&old.passed_over);
            for set in 0..contest.sets.len() {
                let run = self.record.run(RunId { set, player: old_player }).filter(|run| run.outcome.is_some());
                kept.extend(run.map(|run| (RunId { set, player }, run)));
            }
        }
        Ok(kept)
    }

    fn has_finished(&self, player: usize) -> bool {
        (0..self.results.contest.sets.len()).all(|set| self.results.outcomes.contains_key(&RunId { set, player }))
    }

    /// Who played again, and whose points moved.
    pub fn changes(&self, results: &Results, standings: &[Standing]) -> String {
        if results.is_interrupted() {
            return String::new();
        }
        if self.results.is_interrupted() {
            return "referee: the stopped tournament is now finished\n".into();
        }
        let (kept, played): (Vec<_>, Vec<_>) = results
            .contest
            .listed()
            .map(|(_, contestant)| contestant)
            .partition(|contestant| self.unchanged(contestant).is_some());
        let names = played.iter().map(|contestant| inert(&contestant.name)).join(", ");
        let played = if played.is_empty() { "nobody" } else { &names };
        let summary =
            format!("referee: kept the results of {}, and played {played}\n", counted(kept.len(), "player", "players"));
        summary + &moved_points(&rank(&self.results), standings)
    }
}
