//! From what the user typed to a command that runs a player. No shell ever sees the words.

mod lineup;
mod naming;

pub(crate) use lineup::Lineup;

use crate::contest::Contestant;
use crate::entries::Unpacked;
use crate::executable;
use crate::process::{own_file, Folder, Program};
use crate::toolchains::{choose, Builder, Choice, Language, Owner};
use crate::verdict::{Fault, Verdict};
use grid::Failure;
use naming::{builtin_style, is_command, Named};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

/// A player that is yet to be built.
pub(crate) struct Player {
    pub contestant: Contestant,
    source: Source,
}

enum Source {
    Own(Named),
    Entry(Unpacked),
}

impl Player {
    /// A failure is the user's or the referee's. The player's own goes into the result.
    pub fn build(&self, builder: &Builder) -> Result<Choice, Failure> {
        let named = match &self.source {
            Source::Entry(entry) => return choose(entry, builder),
            Source::Own(named) => named,
        };
        let launch = match launch(&named.words[0], builder) {
            Ok(mut launch) => {
                launch.words.extend_from_slice(&named.words[1..]);
                Ok(launch)
            }
            Err(fault) if fault.is_referees => return Err(Failure::Usage(fault.cause)),
            Err(fault) => Err(fault),
        };
        Ok(Choice { launch, program: None, passed_over: Vec::new() })
    }
}

fn launch(word: &OsStr, builder: &Builder) -> Result<Program, Fault> {
    if let Some(style) = builtin_style(word) {
        let words = vec![own_file()?.into(), "opponent".into(), style.into()];
        return Ok(Program { policy: builder.player_policy(Owner::Referee, None), ..Program::new(words) });
    }
    if is_command(word) {
        let policy = builder.player_policy(Owner::User, None);
        return Ok(Program { folder: Some(Arc::new(Folder::new()?)), policy, ..Program::new(vec![word.into()]) });
    }
    let path = Path::new(word);
    // A judge takes a source for a source, even if it could run as it is.
    let language = Language::of(path).filter(|_| builder.rules.judge.is_some() || !executable::runs_as_it_is(path));
    match executable::obstacle(path, language.is_some()) {
        Some(cause) => Err(Fault::before_play(Verdict::RuntimeError, cause)),
        None => builder.own_file(path, language),
    }
}
