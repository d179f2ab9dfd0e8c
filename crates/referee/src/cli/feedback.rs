//! `--feedback`: a page for each student, in a folder or in a zip file for Moodle.

use super::saving::{all_of, is_zip, save};
use crate::contest::{Contestant, Results};
use crate::names::{file_name_for, inert, make_distinct};
use crate::record::Record;
use crate::report::page::{feedback_name, feedback_page};
use crate::stats::ranking::Standing;
use fxhash::FxHashSet;
use grid::Failure;
use itertools::Itertools;
use std::fs::{self, File};
use std::io::{Cursor, Write};
use std::path::Path;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

const PAGE_IN_ZIP: &str = "/feedback.html";

/// Refuses, before any game, a place that cannot be written or a zip file that holds anything else.
pub(super) fn check(path: &Path) -> Result<(), Failure> {
    if is_zip(path) && path.exists() {
        let zip = File::open(path).ok().and_then(|file| ZipArchive::new(file).ok());
        if !zip.is_some_and(|zip| zip.file_names().all(|name| name.is_ok_and(|name| name.ends_with(PAGE_IN_ZIP)))) {
            return Err(Failure::in_file(path, "this is another archive, and would be overwritten"));
        }
    }
    let existing = path.ancestors().skip(usize::from(is_zip(path))).find(|folder| folder.exists());
    let probe = tempfile::tempfile_in(existing.unwrap_or(Path::new(".")));
    probe.map(drop).map_err(|error| Failure::in_file(path, format_args!("cannot write pages into it: {error}")))
}

/// Any other page of a student among `earlier` is outdated, and is removed.
pub(super) fn write(
    path: &Path,
    results: &Results,
    standings: &[Standing],
    samples: &Record,
    earlier: &[Contestant],
) -> Result<(), Failure> {
    let received =
        standings.iter().filter(|standing| standing.is_received() && standing.contestant.doubt.is_none()).count();
    let students = standings.iter().filter(|standing| standing.contestant.is_entry || !results.contest.has_entries());
    let students = students.sorted_by_key(|standing| standing.player).collect_vec();
    let pages = students.iter().map(|standing| feedback_page(results, standing, received, samples));
    let folder = if is_zip(path) { path.parent().unwrap_or(path) } else { path };
    fs::create_dir_all(folder).map_err(|error| Failure::in_file(path, error))?;
    if is_zip(path) {
        let zip = zipped(&students, pages).map_err(|error| Failure::in_file(path, error))?;
        return save(path, results.is_interrupted(), zip);
    }
    // Some file systems take no notice of case.
    let mut taken = FxHashSet::default();
    let key = |path: &Path| path.to_string_lossy().to_lowercase();
    all_of(students.iter().zip(pages).map(|(standing, page)| {
        let wanted = folder.join(file_name_for(&standing.contestant.public_name) + ".html");
        let path = grid::untaken_name(&wanted, |path| feedback_name(path).is_some() && !taken.contains(&key(path)));
        taken.insert(key(&path));
        save(&path, results.is_interrupted(), page)
    }))?;
    let names = earlier.iter().map(|old| minijinja::HtmlEscape(&inert(&old.name)).to_string()).collect_vec();
    let is_outdated =
        |path: &Path| !taken.contains(&key(path)) && feedback_name(path).is_some_and(|name| names.contains(&name));
    let files = folder.read_dir().into_iter().flatten().flatten().map(|file| file.path());
    let outdated = files.filter(|path| !results.is_interrupted() && is_outdated(path));
    all_of(outdated.map(|path| fs::remove_file(&path).map_err(|error| Failure::in_file(&path, error))))
}

/// Moodle splits a folder's name at its underscores, and goes by the number.
fn zipped(students: &[&Standing], pages: impl Iterator<Item = String>) -> ZipResult<Vec<u8>> {
    let folder = |Contestant { public_name, site_id, .. }: &Contestant| {
        let name = file_name_for(public_name).replace('_', " ");
        site_id.as_ref().map_or(name.clone(), |id| format!("{name}_{}_assignsubmission_file_", file_name_for(id)))
    };
    let mut folders = students.iter().map(|standing| folder(standing.contestant)).collect_vec();
    make_distinct(&mut folders);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (folder, page) in folders.into_iter().zip(pages) {
        zip.start_file(folder + PAGE_IN_ZIP, SimpleFileOptions::default())?;
        zip.write_all(page.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
