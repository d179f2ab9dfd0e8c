//! `--resume`: what a tournament takes over from an earlier one's record.

use super::arguments::Match;
use crate::contest::{Contest, Contestant, Results, RunId, Status};
use crate::entries::Roster;
use crate::names::{inert, make_distinct};
use crate::players::{absolute_text, Lineup};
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
    /// The ids of those that play again although they are unchanged.
    repeated: Vec<String>,
}

impl Earlier {
    pub fn open(path: &Path, students: &[String]) -> Result<Earlier, Failure> {
        if path.exists() && !path.is_file() || path.as_os_str() == "-" {
            return Err(Failure::Usage("--resume updates its record, so that must be a file".into()));
        }
        let record = read_record(open_input(path)?, usize::MAX).map_err(|error| Failure::in_file(path, error))?;
        let too_old = "this record is from an older referee, and lacks the limits, the boards and the entries' \
            fingerprints that --resume needs; `referee replay` still opens it, but the tournament must be played again";
        let mut results = record.results().ok_or_else(|| Failure::in_file(path, too_old))?;
        if !results.contest.is_ranked {
            return Err(Failure::in_file(path, "this is the record of `play` or `compare`, and not of a tournament"));
        }
        note_named_folders(&mut results.contest);
        let id_of = |student: &String| {
            let found = results.contest.listed().find(|(_, old)| [&old.name, &old.id].contains(&student));
            let missing = || Failure::in_file(path, format_args!("this tournament has no student called {student:?}"));
            found.map(|(_, old)| old.id.clone()).ok_or_else(missing)
        };
        let repeated = students.iter().map(id_of).try_collect()?;
        Ok(Earlier { path: path.into(), record, results, repeated })
    }

    pub fn contestants(&self) -> &[Contestant] {
        &self.results.contest.contestants
    }

    pub fn roster(&self) -> &Roster {
        &self.results.contest.roster
    }

    /// The players as they are now. The downloads that are named replace the record's only if they hold its class.
    pub fn lineup(&self, downloads: &[PathBuf], roster: &Roster, words: &[OsString]) -> Result<Lineup, Failure> {
        let folders = words.iter().map(Path::new).filter(|word| word.is_dir());
        let named = downloads.iter().map(PathBuf::as_path).chain(folders).map(absolute_text).collect_vec();
        let is_kept = |own: &&String| named.is_empty() || (!named.contains(own) && Path::new(own).exists());
        let others = self.results.contest.downloads.iter().filter(is_kept).map(PathBuf::from).collect_vec();
        let holds_class = |lineup: &Lineup| {
            let entries = lineup
                .players
                .iter()
                .map(|player| &player.contestant)
                .filter(|new| new.is_entry && new.folder.is_none());
            let known = entries.filter(|new| self.by_id(&new.id).is_some()).collect_vec();
            let is_most = 2 * known.len() > self.results.contest.listed().filter(|(_, old)| old.is_entry).count();
            is_most || known.iter().any(|new| self.is_unchanged(new))
        };
        let alone = (!named.is_empty()).then(|| self.lineup_of(downloads, roster, words).ok()).flatten();
        match alone.filter(|lineup| others.is_empty() || holds_class(lineup)) {
            Some(lineup) => Ok(lineup),
            None => self.lineup_of(&[&others, downloads].concat(), roster, words),
        }
    }

    fn lineup_of(&self, downloads: &[PathBuf], roster: &Roster, words: &[OsString]) -> Result<Lineup, Failure> {
        let mut lineup = Lineup::of_contest(downloads, roster, words)?;
        self.contestants().iter().try_for_each(|old| lineup.add_recorded(old))?;
        for old in self.contestants().iter().filter(|old| old.is_entry && old.folder.is_none()) {
            let is_present = lineup.players.iter().any(|player| player.contestant.id == old.id);
            let mut now = lineup.players.iter_mut().map(|player| &mut player.contestant);
            // Among several downloads an id starts with that of its own, and in one it does not.
            let is_same = |new: &&mut Contestant| {
                let ends_in = |long: &str, short: &str| long.split_once('/').is_some_and(|(_, rest)| rest == short);
                (ends_in(&new.id, &old.id) || ends_in(&old.id, &new.id)) && self.by_id(&new.id).is_none()
            };
            now.find(is_same).filter(|_| !is_present).into_iter().for_each(|new| new.id.clone_from(&old.id));
        }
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

    fn by_id(&self, id: &str) -> Option<(usize, &Contestant)> {
        self.contestants().iter().find_position(|old| old.id == id)
    }

    fn is_unchanged(&self, new: &Contestant) -> bool {
        self.by_id(&new.id).is_some_and(|(_, old)| old.fingerprint == new.fingerprint)
    }

    /// Whether it has had a grade, which still stands.
    pub fn is_kept(&self, new: &Contestant) -> bool {
        self.has_its_runs(new) && self.by_id(&new.id).is_some_and(|(_, old)| old.doubt.is_none())
    }

    /// Runs on boards of its own count only if none is missing, since those boards are not drawn again.
    fn has_its_runs(&self, new: &Contestant) -> bool {
        let Some((player, old)) = self.by_id(&new.id) else { return false };
        let has_same_program = new.program.is_none() || new.program == old.program;
        let is_whole = old.fresh_seed.is_none() || self.has_finished(player);
        self.is_unchanged(new) && has_same_program && is_whole && !self.repeated.contains(&new.id)
    }

    /// The finished runs that still count, by their new numbers. The recorded players that `contest` lacks join it.
    pub fn keep(&self, contest: &mut Contest) -> Result<BTreeMap<RunId, &RecordedRun>, Failure> {
        for (player, old) in self.contestants().iter().enumerate() {
            if contest.contestants.iter().any(|new| new.id == old.id) {
                continue;
            }
            let has_left = old.is_entry && old.folder.is_none();
            if self.repeated.contains(&old.id) || !(has_left || old.doubt.is_some() || self.has_finished(player)) {
                let cause = format!("{:?} has sets left to play; name that player again, after --", old.name);
                return Err(Failure::in_file(&self.path, cause));
            }
            contest
                .contestants
                .push(Contestant { status: if has_left { Status::Withdrawn } else { old.status }, ..old.clone() });
        }
        let mut kept = BTreeMap::new();
        for (player, new) in contest.contestants.iter_mut().enumerate() {
            let old = self.by_id(&new.id);
            let may_know_boards = contest.are_boards_known && new.is_entry && new.status == Status::Received;
            let is_suspect = may_know_boards && !self.is_unchanged(new) && !self.repeated.contains(&new.id);
            if is_suspect {
                let cause = "it came or changed after older feedback pages had shown the boards";
                new.doubt = Some(format!("{cause}; to play it on them all the same, type --student {:?}", new.id));
                // The record goes on describing what was graded, so that a change can be undone.
                new.fingerprint = old.map(|(_, old)| old.fingerprint.clone()).unwrap_or_default();
            }
            let Some((old_player, old)) = old else { continue };
            if !new.is_in_roster && !old.is_in_roster {
                new.name.clone_from(&old.name);
                new.public_name.clone_from(&old.public_name);
            }
            let runs = (0..contest.sets.len()).filter_map(|set| {
                let run = self.record.run(RunId { set, player: old_player }).filter(|run| run.outcome.is_some())?;
                Some((RunId { set, player }, run))
            });
            let runs = runs.collect_vec();
            if !runs.is_empty() && self.has_its_runs(new) {
                new.fresh_seed = old.fresh_seed;
                new.program.clone_from(&old.program);
                new.passed_over.clone_from(&old.passed_over);
                kept.extend(runs);
            }
        }
        // Those that were there first keep their names.
        let mut in_order = contest
            .contestants
            .iter_mut()
            .sorted_by_key(|new| (new.status == Status::Withdrawn, self.by_id(&new.id).is_none()))
            .collect_vec();
        make_distinct(in_order.iter_mut().map(|contestant| &mut contestant.name));
        make_distinct(in_order.iter_mut().map(|contestant| &mut contestant.public_name));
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
        let (kept, played): (Vec<_>, Vec<_>) =
            results.contest.graded().map(|(_, contestant)| contestant).partition(|contestant| self.is_kept(contestant));
        let names = played.iter().map(|contestant| inert(&contestant.name)).join(", ");
        let played = if played.is_empty() { "nobody" } else { &names };
        let summary =
            format!("referee: kept the results of {}, and played {played}\n", counted(kept.len(), "player", "players"));
        summary + &moved_points(&rank(&self.results), standings)
    }
}

/// Version 3 does not mark the entries that were named by themselves. They are those that lie in no download.
fn note_named_folders(contest: &mut Contest) {
    for old in contest.contestants.iter_mut().filter(|old| old.is_entry && old.folder.is_none()) {
        let [_, path] = &old.typed[..] else { continue };
        let above = Path::new(path).parent().unwrap_or(Path::new(""));
        let is_in = |download: &String| {
            above.file_name().is_some_and(|name| Path::new(download).ends_with(name))
                || Path::new(&absolute_text(path.as_ref())).starts_with(download)
        };
        old.folder = (!contest.downloads.iter().any(is_in)).then(|| path.clone());
    }
}
