//! What a course site says by the name of a file or a folder. Each name is matched alone.

use chrono::NaiveDateTime;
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
    /// What tells namesakes apart.
    pub key: Option<String>,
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
        key: text("key").or(text("id")),
        file: text("file"),
        upload: text("upload").and_then(|number| number.parse().ok()),
        attempt: text("attempt"),
        is_text: text("text").is_some(),
    };
    while label.take_number_into_name().is_some() {}
    Some(label)
}

impl Label {
    /// A group's name may end in a number, as in `team_1_501_9001_main.py`. The upload's is the largest in the row.
    fn take_number_into_name(&mut self) -> Option<()> {
        let upload = self.upload?;
        let (number, file) = self.file.as_ref()?.split_once('_')?;
        let next = number.parse().ok().filter(|&next: &u128| next > upload)?;
        self.name = format!("{}_{}", self.name, self.id.as_ref()?);
        self.file = Some(file.into());
        self.upload = Some(next);
        self.id = Some(upload.to_string());
        self.key = self.id.clone();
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
