//! What a course site says by the name of a file or a folder. Each name is matched alone, and then the
//! download as a whole must keep what the site guarantees.

use super::submission::Item;
use chrono::NaiveDateTime;
use itertools::Itertools;
use regex::Regex;
use std::ffi::OsStr;
use std::sync::LazyLock;

/// The first row that matches counts. The groups are those of a `Label`.
const SITES: [&str; 6] = [
    // Moodle: a folder for each kind of submission, or that name before each file. The default group has no number.
    r"(?<name>.+?)(_(?<id>\d+))?_assignsubmission_((?<text>onlinetext|comments)|[a-z0-9]+)(_(?<file>.*))?",
    // Blackboard: the task and the user, before each file and before a receipt.
    r"(?<key>.+?_(?<id>[^_]+))_attempt_(?<attempt>\d{4}(-\d\d){5})((?<text>\.txt)|_(?<file>.+))?",
    // Brightspace: a folder for each attempt, or that name before each file.
    r"(?<id>\d+)-\d+ - (?<name>.+?) - (?<attempt>[^-]*\d{4}.*?)( - (?<file>.+))?",
    // Canvas: anonymous grading, what was typed into the site, and files.
    r"(LATE_)?(?<name>anon_[[:alnum:]]{5})_((?<text>text|link)\.html|(?<upload>\d+)_(?<file>.+))",
    r"(?<name>[\w-]*?(_\d\d?|[^\W\d_]\d*))(_LATE|_late)?_(?<id>\d+)_(?<text>text|link)\.html",
    r"(?<name>[\w-]+?)(_LATE|_late)?_(?<id>[1-9]\d*)_(?<upload>[1-9]\d{2,})_(?<file>.+)",
];
const DATE_FORMATS: [&str; 5] =
    ["%Y-%m-%d-%H-%M-%S", "%B %d %Y %I:%M %p", "%d %B %Y %I:%M %p", "%d %B %Y %H:%M", "%Y-%m-%d %H:%M"];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static PATTERNS: LazyLock<[Regex; 6]> = LazyLock::new(|| SITES.map(|site| pattern(&format!("^{site}$"))));
/// A file's name cannot hold the colon.
static CLOCK: LazyLock<Regex> = LazyLock::new(|| pattern(r" (\d\d?)[_.]?(\d\d)( [AP]M)?$"));
/// What Canvas adds to a name that the student has uploaded before, and what a browser adds to one that it has saved.
static VERSION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.+?)(-\d+|-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}| ?\(\d+\))+(\.[^.]+)$"));

pub(super) struct Label {
    pub name: String,
    /// The site's own for this student.
    pub id: Option<String>,
    /// It is the same for all that this student handed in, and tells namesakes apart.
    pub entry: String,
    /// Blackboard's task and user, with an underscore between them and perhaps within each.
    task_and_user: Option<String>,
    /// The name that the student gave a file.
    pub file: Option<String>,
    /// Canvas numbers uploads as they come.
    pub upload: Option<u128>,
    /// Its date, where the site keeps every attempt.
    pub attempt: Option<String>,
    /// Whether it was typed into the site, and so holds no program.
    pub is_text: bool,
}

pub(super) fn label(name: &OsStr) -> Option<Label> {
    let name = name.to_string_lossy();
    // macOS and editors leave such copies of any name.
    let is_copy = name.starts_with("._") || name.ends_with('~');
    let found = PATTERNS.iter().find_map(|site| site.captures(&name)).filter(|_| !is_copy)?;
    let text = |group| found.name(group).map(|part| part.as_str().to_string());
    let mut label = Label {
        name: text("name").or(text("id"))?,
        id: text("id"),
        entry: String::new(),
        task_and_user: text("key"),
        file: text("file"),
        upload: text("upload").and_then(|number| number.parse().ok()),
        attempt: text("attempt"),
        is_text: text("text").is_some(),
    };
    while label.take_number_into_name().is_some() {}
    label.entry = text("key").or(label.id.clone()).map_or(label.name.clone(), |key| format!("{} ({key})", label.name));
    Some(label)
}

fn upload(item: &Item) -> Option<u128> {
    item.label.as_ref()?.upload
}

/// The places of what was made from a Canvas upload beside it: `NAME.py.bak`, `NAME (1).py`, or its unpacked folder.
pub(super) fn copies(items: &[Item]) -> Vec<usize> {
    let is_copy_of = |copy: &Item, original: &Item| {
        let [copy_name, name] = [copy, original].map(|item| item.name.to_string_lossy());
        let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
        let is_renamed = copy_name
            .strip_prefix(stem)
            .is_some_and(|rest| (rest.is_empty() && copy.is_folder()) || rest.starts_with([' ', '(']));
        copy_name != name && !original.is_folder() && (is_renamed || copy_name.starts_with(&*name))
    };
    let uploads = items.iter().filter(|item| upload(item).is_some()).into_group_map_by(|item| upload(item));
    let is_copy = |item: &Item| uploads.get(&upload(item)).into_iter().flatten().any(|other| is_copy_of(item, other));
    items.iter().positions(is_copy).collect()
}

/// Corrects the labels by what the whole download shows.
pub(super) fn settle(items: &mut [Item]) {
    // Canvas gives each upload a number of its own, and each id one name.
    let uploads = items.iter().filter_map(|item| item.label.as_ref()).filter(|label| label.upload.is_some());
    let students = uploads.clone().filter_map(|label| Some((label.id.as_ref()?, &label.name))).unique();
    if !uploads.map(|label| label.upload).all_unique() || !students.map(|(id, _)| id).all_unique() {
        items.iter_mut().filter(|item| upload(item).is_some()).for_each(|item| item.label = None);
    }
    // Blackboard's task is the words that all its names begin with.
    let keys = items.iter().filter_map(|item| item.label.as_ref()?.task_and_user.clone()).unique().collect_vec();
    for label in items.iter_mut().filter_map(|item| item.label.as_mut()) {
        let Some(key) = &label.task_and_user else { continue };
        let begun_with = |end: usize| keys.iter().filter(|other| other.starts_with(&key[..=end])).count();
        let ends = key.match_indices('_').map(|(end, _)| end).collect_vec();
        let end = ends.iter().rfind(|&&end| begun_with(end) == begun_with(ends[0])).map_or(0, |end| end + 1);
        label.name = key[end..].into();
        label.id = Some(label.name.clone());
    }
}

impl Label {
    /// A group's name may end in a short number, as in `team_1_501_9001_main.py`. The upload's is the largest.
    fn take_number_into_name(&mut self) -> Option<()> {
        let upload = self.upload.filter(|_| self.id.as_ref().is_some_and(|id| id.len() <= 2))?;
        let (number, file) = self.file.as_ref()?.split_once('_')?;
        let next = number.parse().ok().filter(|&next: &u128| next > upload)?;
        self.name = format!("{}_{}", self.name, self.id.as_ref()?);
        self.file = Some(file.into());
        self.upload = Some(next);
        self.id = Some(upload.to_string());
        Some(())
    }

    /// The file's name without the number that Canvas may have added.
    pub fn plain_file(&self) -> Option<String> {
        self.upload.and(self.file.as_ref()).map(|file| VERSION.replace(file, "$1$4").into_owned())
    }

    pub fn date(&self) -> Option<NaiveDateTime> {
        let text = CLOCK.replace(self.attempt.as_ref()?, " $1:$2$3").replace(',', "");
        DATE_FORMATS.iter().find_map(|format| NaiveDateTime::parse_from_str(&text, format).ok())
    }
}
