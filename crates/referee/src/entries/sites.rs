//! Puts together the files that a course site has named after one student.
//!
//! The layouts are those of Moodle's `mod/assign/classes/downloader.php` and of Canvas's `lib/content_zipper.rb`.

use super::upload::{Item, Origin, Submission, Upload};
use crate::contest::PassedOver;
use crate::toolchains::is_source;
use itertools::Itertools;
use regex::Regex;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// A folder for each kind of submission, or that name in front of each file. The default group has no number.
static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?<name>.+?)(_(?<id>\d+))?_assignsubmission_(?<kind>[a-z0-9]+)(_(?<file>.*))?$"));
/// Anonymous grading leaves the name out.
static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    let student = r"(LATE_)?(?<anonymous>anon_[[:alnum:]]{5})|(?<name>[\w-]+?)(_LATE|_late)?_(?<id>\d+)";
    pattern(&format!(r"^({student})_((?<upload>\d+)_(?<file>.+)|text\.html|link\.html)$"))
});
/// What Canvas adds to a name that the student has uploaded before, and what a browser adds to one that it has saved.
static VERSION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.+?)(-\d+|-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}| ?\(\d+\))+(\.[^.]+)$"));

/// What a site's name for an item says.
struct Label {
    student: String,
    id: String,
    /// The name that the student gave a file.
    file: Option<String>,
    /// Canvas numbers uploads as they come.
    upload: Option<u128>,
    /// Whether it was typed into the site, and so holds no program.
    is_text: bool,
}

pub(super) fn has_sites_name(name: &str) -> bool {
    MOODLE.is_match(name) || CANVAS.is_match(name)
}

fn moodle_label(item: &Item) -> Option<Label> {
    let found = MOODLE.captures(&item.name)?;
    let text = |group| found.name(group).map(|part| part.as_str().to_string());
    Some(Label {
        student: text("name")?,
        id: text("id").unwrap_or_default(),
        file: text("file").filter(|_| !item.is_folder),
        upload: None,
        is_text: ["onlinetext", "comments"].contains(&&found["kind"]),
    })
}

fn canvas_label(item: &Item) -> Option<Label> {
    let found = CANVAS.captures(&item.name).filter(|_| !item.is_folder)?;
    let text = |group| found.name(group).map(|part| part.as_str().to_string());
    Some(Label {
        student: text("name").or(text("anonymous"))?,
        id: text("id").unwrap_or_default(),
        file: text("file"),
        upload: text("upload").and_then(|number| number.parse().ok()),
        is_text: text("file").is_none(),
    })
}

/// Names such as `lab_1_2_ana.py` only look like Canvas's: there no number belongs to two students.
fn is_from_canvas(items: &[Item]) -> bool {
    let labels = items.iter().filter_map(canvas_label).collect_vec();
    let students = labels.iter().filter(|label| !label.id.is_empty()).map(|label| (&label.id, &label.student));
    students.unique().map(|(id, _)| id).all_unique() && labels.iter().filter_map(|label| label.upload).all_unique()
}

pub(super) fn submissions(items: Vec<Item>) -> Vec<Submission> {
    let is_canvas = is_from_canvas(&items);
    let mut found = Vec::new();
    let mut students = BTreeMap::<(String, String), Vec<(Label, Item)>>::new();
    for item in items {
        match moodle_label(&item).or_else(|| canvas_label(&item).filter(|_| is_canvas)) {
            Some(label) => students.entry((label.student.clone(), label.id.clone())).or_default().push((label, item)),
            None => found.push(unlabelled(item)),
        }
    }
    let names = found.iter().map(|submission| submission.name.clone());
    let bearers = names.chain(students.keys().map(|(name, _)| name.clone())).counts();
    for ((name, id), items) in students {
        let id = if id.is_empty() { name.clone() } else { format!("{name} ({id})") };
        let name = if bearers[&name] > 1 { id.clone() } else { name };
        found.push(Submission { name, id, ..latest_files(items) });
    }
    found.sort_by(|one, other| one.name.cmp(&other.name));
    found
}

fn unlabelled(Item { name, is_folder, uploads }: Item) -> Submission {
    let path = match &uploads[..] {
        [Upload { origin: Origin::Disk(path), .. }] => Some(path.clone()),
        _ => None,
    };
    Submission { id: name.clone(), name, path, is_loose: !is_folder, uploads, superseded: Vec::new() }
}

fn latest_files(mut items: Vec<(Label, Item)>) -> Submission {
    let mut submission = Submission::default();
    items.retain(|(label, _)| !label.is_text);
    items.sort_by_key(|(label, _)| std::cmp::Reverse(label.upload));
    for (label, item) in items {
        // A name such as `..` is no file's.
        let Some(uploaded) = label.file.filter(|name| Path::new(name).file_name().is_some()) else {
            submission.uploads.extend(item.uploads);
            continue;
        };
        let original =
            if label.upload.is_some() { VERSION.replace(&uploaded, "$1$4").into_owned() } else { uploaded.clone() };
        let mut add = |name: &str| {
            let is_new = submission.uploads.iter().all(|upload| upload.path != Path::new(name));
            let renamed = item.uploads.iter().map(|upload| Upload { path: name.into(), ..upload.clone() });
            submission.uploads.extend(renamed.filter(|_| is_new));
            is_new
        };
        let is_latest = add(&original);
        let is_code = is_source(Path::new(&original)) || super::archive::is_zip(Path::new(&original));
        if !is_code {
            // The ending may be the student's own, as in `weights-2.txt`.
            add(&uploaded);
        } else if !is_latest {
            submission.superseded.push(PassedOver { file: uploaded, reason: "a later version was uploaded".into() });
        }
    }
    submission
}
