//! The one way to name a player: `[NAME=]PROGRAM [ARGUMENTS]`, as several words or as one in quotes.

use super::{build, executable};
use grid::Failure;
use itertools::Itertools;
use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub(super) enum Program {
    Builtin(String),
    /// An executable or a source file.
    File(PathBuf),
    /// One that is found on the `PATH`.
    Command(OsString),
}

pub(crate) struct Entry {
    pub name: String,
    pub(super) program: Program,
    pub(super) arguments: Vec<OsString>,
    pub(super) is_from_folder: bool,
}

impl Entry {
    /// There is at least one word.
    pub fn parse(words: &[OsString]) -> Result<Entry, Failure> {
        let (name, first) = split_name(&words[0]);
        let name = name.unwrap_or_else(|| words.iter().map(|word| word.to_string_lossy()).join(" "));
        let words = match first.to_str() {
            Some(command) if words.len() == 1 && !Path::new(command).exists() => split_command(command)?,
            _ => [&[first], &words[1..]].concat(),
        };
        let mut words = words.into_iter();
        let first = words.next().ok_or_else(|| Failure::Usage("a player's command is empty".into()))?;
        Ok(Entry { name, program: Program::find(first)?, arguments: words.collect(), is_from_folder: false })
    }

    /// One player, or all those in a folder and below it.
    pub fn parse_or_list(word: &OsString) -> Result<Vec<Entry>, Failure> {
        let folder = Path::new(word);
        if !folder.is_dir() {
            return Ok(vec![Entry::parse(std::slice::from_ref(word))?]);
        }
        let is_shown = |file: &walkdir::DirEntry| {
            !file.file_name().as_encoded_bytes().starts_with(b".") && file.file_name() != "__pycache__"
        };
        let mut entries = Vec::new();
        for file in WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_shown) {
            let path = file.map_err(|error| Failure::in_file(folder, error))?.into_path();
            if path.is_file() && (build::is_source(&path) || executable::is_program(&path)) {
                let name = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().into_owned();
                entries.push(Entry { name, program: Program::File(path), arguments: Vec::new(), is_from_folder: true });
            } else if !path.is_dir() {
                let _ = writeln!(io::stderr(), "referee: {path:?} is no source file and no program, and is left out");
            }
        }
        if entries.is_empty() {
            return Err(Failure::in_file(folder, "this folder holds no player"));
        }
        Ok(entries)
    }

    /// The words that name the same player.
    pub fn typed(&self) -> Vec<OsString> {
        let program = match &self.program {
            Program::Builtin(style) => format!("builtin:{style}").into(),
            Program::File(path) => path.into(),
            Program::Command(name) => name.clone(),
        };
        [vec![program], self.arguments.clone()].concat()
    }
}

impl Program {
    fn find(word: OsString) -> Result<Program, Failure> {
        let path = Path::new(&word);
        if let Some(style) = word.to_str().and_then(|word| word.strip_prefix("builtin:")) {
            if <crate::Style as clap::ValueEnum>::from_str(style, false).is_err() {
                return Err(Failure::Usage(format!("the built-in players are dumb, hunt and density, not {style:?}")));
            }
            return Ok(Program::Builtin(style.into()));
        }
        // The official simulator takes `jug.x` for `./jug.x`, so a file here comes before the `PATH`.
        let is_runnable_here = path.is_file() && (executable::is_executable(path) || build::is_source(path));
        if !is_runnable_here && executable::is_on_path(&word) {
            return Ok(Program::Command(word));
        }
        match path.metadata() {
            Ok(file) if file.is_dir() => Err(Failure::in_file(path, "a folder of players is for `referee tournament`")),
            Ok(_) => Ok(Program::File(word.into())),
            Err(error) => Err(Failure::Usage(format!("cannot run {word:?}: {error}"))),
        }
    }
}

fn split_name(word: &OsStr) -> (Option<String>, OsString) {
    let parts = word.to_str().filter(|_| !Path::new(word).exists()).and_then(|text| text.split_once('='));
    match parts.filter(|(name, _)| !name.is_empty() && !name.contains([' ', '/'])) {
        Some((name, rest)) => (Some(name.into()), rest.into()),
        None => (None, word.into()),
    }
}

/// Splits as a shell does, but keeps together the words that name a file only together.
fn split_command(command: &str) -> Result<Vec<OsString>, Failure> {
    let words = shlex::split(command).ok_or_else(|| Failure::Usage(format!("{command:?} has an open quote")))?;
    let (mut rest, mut joined) = (&words[..], Vec::new());
    while let Some(first) = rest.first() {
        let names_file = |count: &usize| Path::new(&rest[..*count].join(" ")).is_file();
        let count = (1..=rest.len()).find(names_file).filter(|_| !first.starts_with('-')).unwrap_or(1);
        joined.push(rest[..count].join(" ").into());
        rest = &rest[count..];
    }
    Ok(joined)
}
