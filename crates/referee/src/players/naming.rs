//! The one way to name a player: `[NAME=]PROGRAM [ARGUMENTS]`, as several words or as one in quotes.

use crate::contest::Contestant;
use crate::executable;
use crate::toolchains::is_source;
use grid::Failure;
use itertools::Itertools;
use sha2::{Digest, Sha256};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// A player of the user's own.
pub(super) struct Named {
    name: String,
    is_name_given: bool,
    /// Its program and its arguments.
    pub words: Vec<OsString>,
}

/// The style, if the word names a built-in opponent.
pub(super) fn builtin_style(word: &OsStr) -> Option<&str> {
    word.to_str()?.strip_prefix("builtin:")
}

/// The official simulator takes `jug.x` for `./jug.x`, so a file here comes before the `PATH`.
pub(super) fn is_command(word: &OsStr) -> bool {
    let path = Path::new(word);
    let is_runnable_here = path.is_file() && (executable::is_executable(path) || is_source(path));
    !is_runnable_here && executable::is_on_path(word)
}

/// The name and the path, if the words are `[NAME=]FOLDER`.
pub(super) fn folder_named(words: &[OsString]) -> Option<(Option<String>, PathBuf)> {
    let [word] = words else { return None };
    let (name, rest) = split_name(word);
    Path::new(&rest).is_dir().then(|| (name, rest.into()))
}

impl Named {
    /// There is at least one word.
    pub fn parse(words: &[OsString]) -> Result<Named, Failure> {
        let (name, first) = split_name(&words[0]);
        let explained = |failure: Failure| match &name {
            Some(name) => Failure::Usage(format!(
                "{failure}. {name}= was taken for the player's name; to set a variable, type it before `referee`"
            )),
            None => failure,
        };
        let is_name_given = name.is_some();
        let name = name.clone().unwrap_or_else(|| words.iter().map(|word| word.to_string_lossy()).join(" "));
        let words = match first.to_str() {
            Some(command) if words.len() == 1 && !Path::new(command).exists() => split_command(command)?,
            _ => [&[first], &words[1..]].concat(),
        };
        let program = words.first().ok_or_else(|| Failure::Usage("a player's command is empty".into()))?;
        check_program(program).map_err(explained)?;
        Ok(Named { name, is_name_given, words })
    }

    pub fn contestant(&self) -> Contestant {
        let words = &self.words;
        let mut hash = Sha256::new();
        for word in words {
            hash.update([word.as_encoded_bytes(), b"\0"].concat());
            if Path::new(word).is_file() {
                let _ = std::fs::read(word).map(|contents| hash.update(contents));
            }
        }
        let without_folders =
            words.iter().map(|word| Path::new(word).file_name().unwrap_or(word).to_string_lossy()).join(" ");
        Contestant {
            name: self.name.clone(),
            public_name: if self.is_name_given { self.name.clone() } else { without_folders },
            id: self.name.clone(),
            typed: ["--".into()]
                .into_iter()
                .chain(words.iter().map(|word| word.to_string_lossy().into_owned()))
                .collect(),
            fingerprint: hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect(),
            ..Contestant::default()
        }
    }
}

fn check_program(word: &OsStr) -> Result<(), Failure> {
    if let Some(style) = builtin_style(word) {
        let unknown = |_| Failure::Usage(format!("the built-in players are dumb, hunt and density, not {style:?}"));
        return <crate::Style as clap::ValueEnum>::from_str(style, false).map(drop).map_err(unknown);
    }
    match Path::new(word).metadata() {
        _ if is_command(word) => Ok(()),
        Ok(file) if file.is_dir() => {
            Err(Failure::in_file(word.as_ref(), "a folder is an entry, and takes no arguments"))
        }
        Ok(_) => Ok(()),
        Err(error) => Err(Failure::Usage(format!("cannot run {word:?}: {error}"))),
    }
}

fn split_name(word: &OsStr) -> (Option<String>, OsString) {
    let parts = word.to_str().filter(|_| !Path::new(word).exists()).and_then(|text| text.split_once('='));
    // In `python3 p.py --depth=3` and `env A=1 p.py` the first word is a program, and in `Ana García=p.py` it is none.
    let has_program = |name: &str| name.split_once(' ').is_some_and(|(first, _)| check_program(first.as_ref()).is_ok());
    match parts.filter(|(name, _)| !name.is_empty() && !name.contains('/') && !has_program(name)) {
        Some((name, rest)) => (Some(name.into()), rest.into()),
        None => (None, word.into()),
    }
}

/// Splits as a shell does, but keeps together the words that name a file only together.
fn split_command(command: &str) -> Result<Vec<OsString>, Failure> {
    let words = shlex::split(command).ok_or_else(|| Failure::Usage(format!("{command:?} has an open quote")))?;
    let mut rest = &words[..];
    let mut joined = Vec::new();
    while let Some(first) = rest.first() {
        let names_file = |count: &usize| Path::new(&rest[..*count].join(" ")).is_file();
        let count = (1..=rest.len()).find(names_file).filter(|_| !first.starts_with('-')).unwrap_or(1);
        joined.push(rest[..count].join(" ").into());
        rest = &rest[count..];
    }
    Ok(joined)
}
