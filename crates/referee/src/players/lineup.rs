//! Gathers the players of one command: the user's own, and the entries of each download.

use super::naming::{builtin_style, folder_named, Named};
use super::resemblance::likeness;
use super::{Player, Source};
use crate::contest::{in_parallel, Contestant, Status};
use crate::entries::{list_downloads, one_submission, unpack, Roster, Submission};
use crate::names::make_distinct;
use crate::process::cores;
use crate::report::page::feedback_name;
use crate::toolchains::Sources;
use grid::Failure;
use itertools::Itertools;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(crate) struct Lineup {
    pub players: Vec<Player>,
    pub downloads: Vec<PathBuf>,
    /// A sentence for each file of a download that is no player.
    pub left_out: Vec<String>,
    /// Every path that a player's words name.
    pub inputs: Vec<PathBuf>,
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

pub(crate) fn absolute_text(path: &Path) -> String {
    text(&std::path::absolute(path).unwrap_or_default())
}

impl Lineup {
    /// Each word is one player, or a folder of entries as each of the `downloads` is.
    pub fn of_contest(downloads: &[PathBuf], roster: &Roster, words: &[OsString]) -> Result<Lineup, Failure> {
        let (folders, words): (Vec<&OsString>, Vec<&OsString>) =
            words.iter().partition(|word| Path::new(word).is_dir());
        let are_groups_apart = !folders.is_empty();
        let downloads = downloads.iter().cloned().chain(folders.into_iter().map(PathBuf::from)).collect_vec();
        let mut lineup = Lineup { inputs: downloads.clone(), ..Lineup::default() };
        let submissions = list_downloads(&downloads, roster, &mut lineup.left_out)?;
        let mut in_download = downloads.iter().flat_map(|download| ["--entry".into(), text(download)]).collect_vec();
        in_download
            .extend((!roster.rows.is_empty()).then(|| ["--roster".into(), roster.file.clone()]).into_iter().flatten());
        lineup.add_entries(submissions, &in_download, are_groups_apart)?;
        if let Some(download) = downloads.first().filter(|_| lineup.players.is_empty()) {
            return Err(Failure::in_file(download, "this holds no entry, since it has no program"));
        }
        for word in words {
            lineup.add_named(std::slice::from_ref(word))?;
        }
        lineup.mark_starter();
        lineup.make_distinct();
        Ok(Lineup { downloads, ..lineup })
    }

    /// One player, with its arguments. There is at least one word.
    pub fn of_words(words: &[OsString]) -> Result<Lineup, Failure> {
        let mut lineup = Lineup::default();
        lineup.add_named(words)?;
        Ok(lineup)
    }

    /// One entry, or with `student` the one of that name in the downloads. There is at least one path.
    pub fn of_entry(paths: &[PathBuf], roster: &Roster, student: Option<&str>) -> Result<Lineup, Failure> {
        if let Some(path) = paths.iter().find(|path| !path.exists()) {
            return Err(Failure::in_file(path, "there is no such file or folder"));
        }
        let mut lineup = Lineup::default();
        match (student, paths) {
            (None, [path]) => lineup.add_folder(None, path)?,
            (None, _) => return Err(Failure::Usage("several downloads need --student".into())),
            (Some(student), _) => {
                lineup = Lineup::of_contest(paths, roster, &[])?;
                let is_meant =
                    |Player { contestant, .. }: &Player| contestant.id == student || contestant.name == student;
                let missing = || Failure::in_file(&paths[0], format_args!("this holds no student called {student:?}"));
                lineup.players = vec![lineup.players.into_iter().find(is_meant).ok_or_else(missing)?];
                lineup.players[0].contestant.doubt = None;
            }
        }
        Ok(lineup)
    }

    /// Adds a recorded opponent or named folder that is not among the players. Unlike a recorded command, it is safe to run.
    pub fn add_recorded(&mut self, old: &Contestant) -> Result<(), Failure> {
        if self.players.iter().any(|player| player.contestant.id == old.id) {
            return Ok(());
        }
        match (&old.folder, &old.typed[..]) {
            (Some(folder), _) if Path::new(folder).is_dir() => {
                self.add_folder(Some(old.id.clone()), folder.as_ref())?;
            }
            (_, [_, word]) if !old.is_entry && builtin_style(word.as_ref()).is_some() => {
                self.players.push(Player {
                    contestant: old.clone(),
                    likeness: None,
                    source: Source::Own(Named::parse(&[word.into()])?),
                });
            }
            _ => {}
        }
        Ok(())
    }

    fn add_folder(&mut self, name: Option<String>, folder: &Path) -> Result<(), Failure> {
        let mut submission = one_submission(folder);
        submission.name = name.unwrap_or(submission.name);
        submission.id.clone_from(&submission.name);
        self.add_entries(vec![submission], &[], false)?;
        if let Some(player) = self.players.last_mut() {
            player.contestant.folder = Some(absolute_text(folder));
            player.likeness = None;
        }
        Ok(())
    }

    fn add_named(&mut self, words: &[OsString]) -> Result<(), Failure> {
        if let Some((name, folder)) = folder_named(words) {
            return self.add_folder(name, &folder);
        }
        let named = Named::parse(words)?;
        self.inputs.extend(named.words.iter().map(PathBuf::from));
        self.players.push(Player { contestant: named.contestant(), likeness: None, source: Source::Own(named) });
        Ok(())
    }

    /// `in_download` are the arguments of `play` that name the downloads. Groups that are apart may share names.
    fn add_entries(
        &mut self,
        submissions: Vec<Submission>,
        in_download: &[String],
        are_groups_apart: bool,
    ) -> Result<(), Failure> {
        let unpacked = in_parallel(&submissions, cores(), unpack);
        for (submission, entry) in submissions.into_iter().zip(unpacked) {
            let entry = entry?;
            let status = if entry.holds_program { Status::Received } else { Status::NoProgram };
            let Sources { root, files, .. } = &entry.sources;
            let is_feedback = !files.is_empty() && files.keys().all(|file| feedback_name(&root.join(file)).is_some());
            if (submission.is_loose && status == Status::NoProgram)
                || (is_feedback && submission.site_id.is_none() && !in_download.is_empty())
            {
                self.left_out.push(format!(
                    "{:?} is left out: {}",
                    submission.name,
                    entry.obstacle.unwrap_or_default()
                ));
                continue;
            }
            let id = submission.prefix.clone() + &submission.id;
            // Which of its files are the starter, and what the roster says, only its download can tell.
            let typed = match &submission.on_disk {
                Some(path) if in_download.is_empty() || (files.len() == 1 && !submission.is_in_roster) => {
                    vec!["--entry".into(), text(path)]
                }
                _ => [in_download, &["--student".into(), id.clone()]].concat(),
            };
            let prefix = if submission.is_in_roster { "" } else { &submission.prefix };
            let name = format!("{prefix}{}", submission.name);
            let likeness = Some(likeness(if are_groups_apart { &name } else { &submission.name }));
            self.inputs.extend(submission.on_disk);
            let contestant = Contestant {
                public_name: name.clone(),
                name,
                id,
                paths: submission.paths,
                is_in_roster: submission.is_in_roster,
                site_id: submission.site_id,
                typed,
                is_entry: true,
                status,
                fingerprint: entry.fingerprint.clone(),
                doubt: submission.doubt,
                program: entry.program.clone(),
                passed_over: [submission.earlier_attempts, entry.sources.provenance.unreadable.clone()].concat(),
                ..Contestant::default()
            };
            self.players.push(Player { contestant, likeness, source: Source::Entry(entry) });
        }
        Ok(())
    }

    fn make_distinct(&mut self) {
        make_distinct(self.players.iter_mut().map(|player| &mut player.contestant.name));
        make_distinct(self.players.iter_mut().map(|player| &mut player.contestant.public_name));
        make_distinct(self.players.iter_mut().map(|player| &mut player.contestant.id));
    }
}
