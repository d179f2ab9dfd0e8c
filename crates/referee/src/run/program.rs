//! A player as the user names it. No shell ever sees the words.

use grid::Failure;
use std::env;
use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

pub(crate) struct Program {
    pub name: String,
    /// Never empty.
    pub words: Vec<OsString>,
}

impl Program {
    /// An executable and its arguments, or `builtin:STYLE`.
    pub fn from_words(mut words: Vec<OsString>) -> Result<Program, Failure> {
        let name = words.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        let first = words.first().cloned().ok_or_else(|| Failure::Usage("a player's command is empty".into()))?;
        if let Some(style) = first.to_str().and_then(|word| word.strip_prefix("builtin:")) {
            if <crate::Style as clap::ValueEnum>::from_str(style, false).is_err() {
                return Err(Failure::Usage(format!("the built-in players are dumb, hunt and density, not {style:?}")));
            }
            let referee = env::current_exe().map_err(|error| Failure::cannot("find the referee's own file", error))?;
            words.splice(..1, [referee.into(), "opponent".into(), style.into()]);
        } else if is_executable(Path::new(&first)) {
            // The official simulator takes `jug.x` for `./jug.x`.
            words[0] = Path::new(".").join(&first).into();
        }
        Ok(Program { name, words })
    }

    /// One argument: a file, or `[NAME=]COMMAND` with words quoted as in a shell.
    pub fn from_entry(entry: &str) -> Result<Program, Failure> {
        if Path::new(entry).is_file() {
            return Program::from_words(vec![entry.into()]);
        }
        let named = entry.split_once('=').filter(|(name, _)| !name.is_empty() && !name.contains([' ', '/']));
        let (name, command) = named.unwrap_or((entry, entry));
        let words = match Path::new(command).is_file() {
            true => vec![command.to_string()],
            false => shlex::split(command).ok_or_else(|| Failure::Usage(format!("{entry:?} has an open quote")))?,
        };
        Ok(Program { name: name.to_string(), ..Program::from_words(words.into_iter().map(Into::into).collect())? })
    }
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}
