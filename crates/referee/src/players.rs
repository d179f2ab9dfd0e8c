//! From what the user typed to a command that runs a player. No shell ever sees the words.

mod lineup;
mod naming;
mod resemblance;

pub(crate) use lineup::{absolute_text, Lineup};

use crate::contest::{in_parallel, Contest, Contestant};
use crate::entries::Unpacked;
use crate::executable;
use crate::process::{cores, own_file, Folder, Program};
use crate::toolchains::{Builder, Choice, Language, Owner};
use crate::verdict::{Fault, Verdict};
use grid::Failure;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use naming::{builtin_style, is_command, Named};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::Arc;

/// A player that is yet to be built.
pub(crate) struct Player {
    pub contestant: Contestant,
    /// What its name shares with that of another version. Only an entry of a download has it.
    likeness: Option<String>,
    source: Source,
}

enum Source {
    Own(Named),
    Entry(Unpacked),
}

/// By the player's number: what starts it, or why it fails every set.
pub(crate) type Programs = BTreeMap<usize, Result<Program, Fault>>;

impl Lineup {
    /// Builds these players, and notes in the contest which file plays. Only a tournament leaves an entry in doubt.
    pub fn build(
        &self,
        numbers: &[usize],
        builder: &Builder,
        jobs: usize,
        contest: &mut Contest,
    ) -> Result<Programs, Failure> {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} built").expect("the template is valid");
        let bar = ProgressBar::new(numbers.len() as u64).with_style(style).with_finish(ProgressFinish::AndClear);
        let named = contest.contestants.iter().map(|contestant| contestant.program.clone()).collect_vec();
        let build =
            |&number: &usize| self.players[number].build(named[number].as_deref(), builder).inspect(|_| bar.inc(1));
        let built = in_parallel(numbers, jobs.min(cores()), build);
        let mut programs = Programs::new();
        // What a stopped compiler says is not true of its source.
        for (number, choice) in numbers.iter().zip(built).filter(|_| !builder.stop.load(Ordering::Relaxed)) {
            // A compiler that could not be started beside others gets another try alone.
            let choice = choice.or_else(|_| build(number))?;
            let contestant = &mut contest.contestants[*number];
            contestant.doubt = choice.doubt.filter(|_| contest.is_ranked);
            contestant.program = choice.file;
            contestant.passed_over =
                [self.players[*number].contestant.passed_over.clone(), choice.passed_over].concat();
            programs.insert(*number, choice.program);
        }
        Ok(programs)
    }
}

impl Player {
    /// A failure is the user's or the referee's. The player's own goes into the result.
    fn build(&self, named: Option<&str>, builder: &Builder) -> Result<Choice, Failure> {
        let choice = match &self.source {
            Source::Own(named) => build_own(&named.words, builder)?,
            Source::Entry(entry) => match &entry.obstacle {
                Some(cause) => Choice::of(Err(Fault::compile_error(cause))),
                None => builder.entry(&entry.sources, named)?,
            },
        };
        match choice.program {
            Err(fault) if fault.is_referees => Err(Failure::Usage(fault.cause)),
            _ => Ok(choice),
        }
    }
}

fn build_own(words: &[OsString], builder: &Builder) -> Result<Choice, Failure> {
    let as_it_is = |words, owner| {
        let folder = Some(Arc::new(Folder::new()?));
        Ok(Choice::of(Ok(Program { folder, policy: builder.player_policy(owner, None), ..Program::new(words) })))
    };
    if let Some(style) = builtin_style(&words[0]) {
        return as_it_is(vec![own_file()?.into(), "opponent".into(), style.into()], Owner::Referee);
    }
    if is_command(&words[0]) {
        return as_it_is(words.into(), Owner::User);
    }
    let path = Path::new(&words[0]);
    // A judge takes a source for a source, even if it could run as it is.
    let language = Language::of(path).filter(|_| builder.rules.judge.is_some() || !executable::runs_as_it_is(path));
    if let Some(cause) = executable::obstacle(path, language.is_some()) {
        return Ok(Choice::of(Err(Fault::before_play(Verdict::RuntimeError, cause))));
    }
    let mut choice = builder.own_file(path, language)?;
    choice.program.iter_mut().for_each(|program| program.words.extend_from_slice(&words[1..]));
    Ok(choice)
}
