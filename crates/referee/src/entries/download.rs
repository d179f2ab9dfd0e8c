//! Finds the students in the downloads. Everything at their tops ends as a student's, or is named as left out.

use super::archive::{is_archive, members};
use super::litter::is_litter_name;
use super::roster::{Roster, Row};
use super::sites::{copies, label, settle};
use super::submission::{Item, Submission};
use super::tree::{on_disk, Node};
use crate::toolchains::is_conventional;
use grid::Failure;
use itertools::Itertools;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};

fn is_litter(item: &Item) -> bool {
    (is_litter_name(&item.name) || item.name.as_encoded_bytes().ends_with(b"~")) && item.label.is_none()
}

fn items(nodes: &[Node]) -> Vec<Item> {
    let mut by_name = BTreeMap::<OsString, Vec<Node>>::new();
    for node in nodes {
        let mut parts = node.path.iter();
        let Some(name) = parts.next() else { continue };
        by_name.entry(name.into()).or_default().push(node.at(parts.as_path()));
    }
    by_name.into_iter().map(|(name, nodes)| Item { label: label(&name), name, nodes, ..Item::default() }).collect()
}

fn read_tree(download: &Path) -> io::Result<Vec<Node>> {
    if download.is_file() && is_archive(download) {
        return members(download, u64::MAX);
    }
    download.read_dir()?.map_ok(|file| on_disk(&file.path(), file.file_name().as_ref())).flatten_ok().collect()
}

/// The one folder at the top and what it holds, if that is the class and not a student.
fn inside_of_class(top: &[Item], download: &Path) -> Option<(OsString, Vec<Item>)> {
    let only = top.iter().filter(|item| !is_litter(item)).exactly_one().ok()?;
    let inside = items(&only.nodes);
    let own = inside.iter().filter(|item| !is_litter(item)).collect_vec();
    // A folder that was packed has itself at the top.
    let is_class = own.len() > 1 && !own.iter().any(|item| is_conventional(item.name.as_ref()));
    let was_packed = download.is_file() && (is_class || download.file_prefix() == Some(&only.name));
    let is_sites = own.iter().any(|item| item.label.is_some());
    (only.is_folder() && only.label.is_none() && (was_packed || is_sites)).then(|| (only.name.clone(), inside))
}

fn top_of(download: &Path, is_one_of_several: bool, left_out: &mut Vec<String>) -> Result<Vec<Item>, Failure> {
    let unreadable = |error| {
        Failure::in_file(download, format_args!("cannot read it as a folder or an archive of entries: {error}"))
    };
    let top = items(&read_tree(download).map_err(unreadable)?);
    let (class, mut top) = inside_of_class(&top, download).unwrap_or((OsString::new(), top));
    for copy in copies(&top).into_iter().rev() {
        left_out.push(format!("{:?} is left out: it is a copy of an upload", top.remove(copy).name));
    }
    settle(&mut top);
    let own_name = download.file_name().unwrap_or_default();
    for item in &mut top {
        item.prefix = if is_one_of_several { format!("{}/", own_name.display()) } else { String::new() };
        item.paths =
            [item.prefix.as_ref(), own_name, "".as_ref(), &class].map(|above| Path::new(above).join(&item.name)).into();
    }
    Ok(top)
}

/// Takes the file or the folder that a row names out of the downloads.
fn claim(row: &Row, items: &mut Vec<Item>) -> Result<Item, String> {
    let path: PathBuf = Path::new(&row.path).components().filter(|part| *part != Component::CurDir).collect();
    let holds = |item: &Item, within: &Path| item.nodes.iter().any(|node| node.path.starts_with(within));
    let within = |item: &Item| {
        item.paths.iter().filter_map(|own| path.strip_prefix(own).ok()).find(|within| holds(item, within))
    };
    let found = items.iter().enumerate().filter_map(|(index, item)| Some((index, within(item)?))).collect_vec();
    let (index, within) = match found[..] {
        [] => return Err(format!("the download has no file or folder {:?}, or another row has taken it", row.path)),
        [only] => only,
        _ => return Err(format!("several downloads have {:?}; put the name of one in front", row.path)),
    };
    let Some(name) = within.file_name() else { return Ok(items.remove(index)) };
    let whole = &mut items[index];
    whole.is_split = true;
    let taken = whole.nodes.extract_if(.., |node| node.path.starts_with(within));
    let nodes = taken.map(|node| node.at(node.path.strip_prefix(within).unwrap_or(within))).collect();
    let paths = vec![whole.paths[0].join(within)];
    Ok(Item { name: name.into(), nodes, prefix: whole.prefix.clone(), paths, ..Item::default() })
}

fn by_roster(roster: &Roster, items: &mut Vec<Item>) -> Result<Vec<Submission>, Failure> {
    let mut claimed = BTreeMap::new();
    // A row for a file goes before the row for its folder.
    let deepest_first = roster.rows.iter().sorted_by_key(|row| std::cmp::Reverse(Path::new(&row.path).iter().count()));
    for row in deepest_first.filter(|row| !row.path.is_empty()) {
        match claim(row, items) {
            Err(cause) if roster.is_typed => return Err(roster.error(row, cause)),
            found => claimed.extend(found.map(|item| (row.line, item))),
        }
    }
    let mut found = Vec::new();
    for (student, rows) in
        roster.rows.iter().filter(|row| !row.student.is_empty()).into_group_map_by(|row| &row.student)
    {
        let mut own = rows.iter().filter_map(|row| claimed.remove(&row.line)).collect_vec();
        // What a site gives to the same student would otherwise take a second place.
        let entries = own.iter().filter_map(|item| Some(item.label.as_ref()?.entry.clone())).collect_vec();
        own.extend(
            items.extract_if(.., |item| item.label.as_ref().is_some_and(|label| entries.contains(&label.entry))),
        );
        let programs = rows.iter().filter(|row| !row.program.is_empty()).unique_by(|row| &row.program).collect_vec();
        if let Some(second) = programs.get(1) {
            return Err(roster.error(second, format!("{student:?} has another program on line {}", programs[0].line)));
        }
        let program = programs.first().map(|row| within_entry(&row.program, &own));
        let id = own.is_empty().then(|| student.clone());
        let submission = Submission::of(own);
        let id = id.unwrap_or(submission.id.clone());
        found.push(Submission {
            name: student.clone(),
            id,
            program,
            is_loose: false,
            is_in_roster: true,
            ..submission
        });
    }
    Ok(found)
}

/// A roster may also give a program by its path in the download.
fn within_entry(program: &str, items: &[Item]) -> String {
    let rest = items.iter().find_map(|item| {
        let rest = item.paths.iter().find_map(|path| Path::new(program).strip_prefix(path).ok())?;
        let is_sole_folder = items.iter().filter(|item| item.is_folder()).count() == 1;
        match item.is_folder() {
            true => (is_sole_folder && item.nodes.iter().any(|node| node.path == rest)).then(|| rest.into()),
            false => Some(item.file()),
        }
    });
    rest.map_or(program.trim_start_matches("./").into(), |rest| rest.display().to_string())
}

/// `left_out` gains a sentence for each file that is nobody's.
pub(crate) fn list_downloads(
    downloads: &[PathBuf],
    roster: &Roster,
    left_out: &mut Vec<String>,
) -> Result<Vec<Submission>, Failure> {
    let tops = downloads.iter().map(|download| top_of(download, downloads.len() > 1, left_out));
    let mut items: Vec<Item> = tops.flatten_ok().try_collect()?;
    let mut found = by_roster(roster, &mut items)?;
    let litter = items.extract_if(.., |item| is_litter(item));
    left_out.extend(litter.map(|item| format!("{:?} is left out: it is hidden or was made by a tool", item.name)));
    let (labelled, others): (Vec<Item>, Vec<Item>) = items.into_iter().partition(|item| item.label.is_some());
    let students = labelled.into_iter().into_group_map_by(|item| item.label.as_ref().map(|label| label.entry.clone()));
    let mut students = students.into_values().map(Submission::of).collect_vec();
    let bearers = students.iter().map(|student| student.name.clone()).counts();
    students
        .iter_mut()
        .filter(|student| bearers[&student.name] > 1)
        .for_each(|student| student.name = student.id.clone());
    found.extend(students.into_iter().chain(others.into_iter().map(|item| Submission::of(vec![item]))));
    found.sort_by(|one, other| (&one.prefix, &one.name, &one.id).cmp(&(&other.prefix, &other.name, &other.id)));
    Ok(found)
}
