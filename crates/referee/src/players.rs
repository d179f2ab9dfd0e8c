//! From what the user typed to a command that runs a player. No shell ever sees the words.

mod lineup;
mod naming;

pub(crate) use lineup::Lineup;

use crate::contest::{Contestant, Launch};
use crate::entries::Unpacked;
use crate::executable;
use crate::process::own_file;
use crate::toolchains::{choose, Builder, Choice, Language};
use crate::verdict::{Fault, Verdict};
use grid::Failure;
use naming::{Named, Program};
use std::path::Path;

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
        let launch = match launch(&named.program, builder) {
            Ok(mut launch) => {
                launch.program.words.extend_from_slice(&named.arguments);
                Ok(launch)
            }
            Err(fault) if fault.is_referees => return Err(Failure::Usage(fault.cause)),
            Err(fault) => Err(fault),
        };
        Ok(Choice { launch, program: None, passed_over: Vec::new() })
    }
}

fn launch(program: &Program, builder: &Builder) -> Result<Launch, Fault> {
    match program {
        Program::Builtin(style) => Ok(builder.builtin(vec![own_file()?.into(), "opponent".into(), style.into()])),
        Program::Command(name) => Ok(builder.command(vec![name.clone()])?),
        Program::File(path) => launch_file(path, builder),
    }
}

fn launch_file(path: &Path, builder: &Builder) -> Result<Launch, Fault> {
    // A judge takes a source for a source, even if it could run as it is.
    let language = Language::of(path).filter(|_| builder.rules.judge.is_some() || !executable::runs_as_it_is(path));
    match executable::obstacle(path, language.is_some()) {
        Some(cause) => Err(Fault::before_play(Verdict::RuntimeError, cause)),
        None => builder.own_file(path, language),
    }
}
