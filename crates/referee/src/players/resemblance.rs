//! What entries have in common: a name, as versions of one student's do, or a file that was handed out.

use super::{Lineup, Source};
use crate::contest::{Contestant, IN_A_ROSTER};
use crate::toolchains::{is_source, without_version, Sources};
use itertools::Itertools;

/// A file that so many entries share was handed out to them.
const HOLDERS_OF_STARTER: usize = 3;
const OTHER_EXTENSIONS: &str = "zip tar gz tgz xz bz2 rar 7z txt sh x exe";

/// A name without its extensions and its version. A surname after a dot is no extension.
pub(super) fn likeness(name: &str) -> String {
    let is_extension = |own: &str| {
        is_source(name.as_ref()) || OTHER_EXTENSIONS.split(' ').any(|known| own.eq_ignore_ascii_case(known))
    };
    match name.rsplit_once('.') {
        Some((stem, extension)) if is_extension(extension) => likeness(stem),
        _ => without_version(name),
    }
}

impl Lineup {
    /// Puts in doubt the entries whose names are alike, unless all of them are settled.
    pub fn doubt_twins(&mut self, is_settled: impl Fn(&Contestant) -> bool) {
        let numbered = self.players.iter().enumerate();
        let groups = numbered.filter_map(|(number, player)| Some((player.likeness.clone()?, number))).into_group_map();
        for group in groups.into_values().filter(|group| group.len() > 1) {
            if group.iter().all(|&number| is_settled(&self.players[number].contestant)) {
                continue;
            }
            let names = group.iter().map(|&number| &self.players[number].contestant.name).join(", ");
            let doubt = format!("one student may have several entries ({names:.300}); keep one, or give each a name of its own, {IN_A_ROSTER}");
            for number in group {
                let contestant = &mut self.players[number].contestant;
                if contestant.site_id.is_none() && contestant.program.is_none() {
                    contestant.doubt = Some(doubt.clone());
                }
            }
        }
    }

    pub(super) fn mark_starter(&mut self) {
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
}
