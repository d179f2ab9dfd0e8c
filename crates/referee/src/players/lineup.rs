//! Gathers the players of one command: the user's own, and the entries of each download.

use super::naming::{builtin_style, folder_named, Named};
use super::{Player, Source};
use crate::contest::{in_parallel, Contestant, Status};
use crate::entries::{list_download, one_submission, unpack, Submission};
use crate::names::make_distinct;
use crate::process::cores;
use crate::report::page::feedback_name;
use crate::toolchains::Sources;
use grid::Failure;
use itertools::Itertools;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// A file that so many entries share was handed out to them.
const HOLDERS_OF_STARTER: usize = 3;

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
    pub fn of_contest(downloads: &[PathBuf], words: &[OsString]) -> Result<Lineup, Failure> {
        let (folders, words): (Vec<&OsString>, Vec<&OsString>) =
            words.iter().partition(|word| Path::new(word).is_dir());
        let downloads = downloads.iter().cloned().chain(folders.into_iter().map(PathBuf::from)).collect_vec();
        let mut lineup = Lineup::default();
        for download in &downloads {
            lineup.add_download(download, downloads.len() > 1)?;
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

    /// One entry, or with `student` the one of that name in a download.
    pub fn of_entry(path: &Path, student: Option<&str>) -> Result<Lineup, Failure> {
        if !path.exists() {
            return Err(Failure::in_file(path, "there is no such file or folder"));
        }
        let mut submission = match student {
            Some(student) => {
                let found = list_download(path)?.0.into_iter().find(|each| each.id == student || each.name == student);
                found.ok_or_else(|| Failure::in_file(path, format_args!("this holds no student called {student:?}")))?
            }
            None => one_submission(path),
        };
        submission.is_loose = false;
        let mut lineup = Lineup::default();
        lineup.add_entries(path, vec![submission])?;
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
                self.players
                    .push(Player { contestant: old.clone(), source: Source::Own(Named::parse(&[word.into()])?) });
            }
            _ => {}
        }
        Ok(())
    }

    fn add_folder(&mut self, name: Option<String>, folder: &Path) -> Result<(), Failure> {
        let mut submission = one_submission(folder);
        submission.is_loose = false;
        submission.name = name.unwrap_or(submission.name);
        submission.id.clone_from(&submission.name);
        self.add_entries(folder, vec![submission])?;
        self.players.last_mut().into_iter().for_each(|player| player.contestant.folder = Some(absolute_text(folder)));
        Ok(())
    }

    fn add_named(&mut self, words: &[OsString]) -> Result<(), Failure> {
        if let Some((name, folder)) = folder_named(words) {
            return self.add_folder(name, &folder);
        }
        let named = Named::parse(words)?;
        self.inputs.extend(named.words.iter().map(PathBuf::from));
        self.players.push(Player { contestant: named.contestant(), source: Source::Own(named) });
        Ok(())
    }

    /// Among several downloads, each name starts with that of its own.
    fn add_download(&mut self, download: &Path, is_one_of_several: bool) -> Result<(), Failure> {
        let (submissions, litter) = list_download(download)?;
        self.left_out
            .extend(litter.iter().map(|path| format!("{path:?} is left out: it is hidden or was made by a tool")));
        let before = self.players.len();
        self.add_entries(download, submissions)?;
        if self.players.len() == before {
            return Err(Failure::in_file(download, "this holds no entry, since it has no program"));
        }
        let folder = download.file_name().unwrap_or_default().to_string_lossy();
        for Player { contestant, .. } in self.players[before..].iter_mut().filter(|_| is_one_of_several) {
            for name in [&mut contestant.name, &mut contestant.public_name, &mut contestant.id] {
                *name = format!("{folder}/{name}");
            }
        }
        Ok(())
    }

    fn add_entries(&mut self, download: &Path, submissions: Vec<Submission>) -> Result<(), Failure> {
        self.inputs.push(download.into());
        let unpacked = in_parallel(&submissions, cores(), unpack);
        for (submission, entry) in submissions.into_iter().zip(unpacked) {
            let entry = entry?;
            let status = if entry.holds_program { Status::Received } else { Status::NoProgram };
            let Sources { root, files, .. } = &entry.sources;
            let is_feedback = !files.is_empty() && files.keys().all(|file| feedback_name(&root.join(file)).is_some());
            if (submission.is_loose && status == Status::NoProgram) || (is_feedback && submission.site_id.is_none()) {
                self.left_out.push(format!(
                    "{:?} is left out: {}",
                    submission.name,
                    entry.obstacle.unwrap_or_default()
                ));
                continue;
            }
            let typed = match &submission.path {
                Some(path) => vec!["--entry".into(), text(path)],
                None => vec!["--entry".into(), text(download), "--student".into(), submission.id.clone()],
            };
            self.inputs.extend(submission.path);
            let contestant = Contestant {
                public_name: submission.name.clone(),
                name: submission.name,
                id: submission.id,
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
            self.players.push(Player { contestant, source: Source::Entry(entry) });
        }
        Ok(())
    }

    fn mark_starter(&mut self) {
        let entries = self.players.iter_mut().filter_map(|player| match &mut player.source {
            Source::Entry(entry) => Some(&mut entry.sources),
            Source::Own(_) => None,
        });
        let entries = entries.collect_vec();
        let holders = entries.iter().flat_map(|sources| sources.files.values().unique()).cloned().counts();
        for Sources { files, provenance, .. } in entries {
            let shared = files.iter().filter(|(_, hash)| holders[*hash] >= HOLDERS_OF_STARTER);
            provenance.starter = shared.map(|(file, _)| file.clone()).collect();
        }
    }

    fn make_distinct(&mut self) {
        make_distinct(self.players.iter_mut().map(|player| &mut player.contestant.name));
        make_distinct(self.players.iter_mut().map(|player| &mut player.contestant.public_name));
        make_distinct(self.players.iter_mut().map(|player| &mut player.contestant.id));
    }
}
