//! Chooses the one program of a player, or says that it is in doubt.
//!
//! The toolchains say what can start, and a trial says what reads its input. A name decides only where one program has
//! a conventional one and stands above the others. Any finer rule would be a guess, and a wrong grade is worse than none.

use super::candidate::Candidate;
use super::naming::Naming;
use super::{is_source, Builder};
use crate::contest::{trial, PassedOver, Reaction, IN_A_ROSTER};
use crate::process::Program;
use crate::verdict::Fault;
use grid::Failure;
use itertools::Itertools;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// All the trials of one entry together get the time limit of so many sets.
const TRIALS_AT_THE_LIMIT: u32 = 6;
/// But never less than this, since a project may have hundreds of modules.
const LEAST_TRIAL_TIME: Duration = Duration::from_secs(60);

pub(crate) struct Choice {
    /// Or why the player fails every set.
    pub program: Result<Program, Fault>,
    /// That of an entry.
    pub file: Option<String>,
    pub passed_over: Vec<PassedOver>,
    /// Why no program was chosen, although there may be one.
    pub doubt: Option<String>,
}

impl Choice {
    pub fn of(program: Result<Program, Fault>) -> Choice {
        Choice { program, file: None, passed_over: Vec::new(), doubt: None }
    }

    fn in_doubt(cause: String) -> Choice {
        let fault = Fault::compile_error(format!("{cause}; leave only the program that plays, or call it main"));
        Choice { doubt: Some(format!("{cause}; name its program {IN_A_ROSTER}")), ..Choice::of(Err(fault)) }
    }
}

/// What is known of an entry's files before any is built. Each path leads from its root.
#[derive(Default)]
pub(crate) struct Provenance {
    /// Those of which a later version was uploaded.
    pub superseded: BTreeSet<PathBuf>,
    /// Those that other entries have too.
    pub starter: BTreeSet<PathBuf>,
    /// Those that may hold a program, but can't be built.
    pub unreadable: Vec<PassedOver>,
}

struct Tried {
    candidate: Candidate,
    /// `None` if it was not started.
    reaction: Option<Reaction>,
    /// Why it is not among those to choose from.
    exclusion: Option<String>,
}

impl Tried {
    fn failure(&self) -> Option<String> {
        match (&self.candidate.programs, &self.reaction) {
            (Err(fault), _) => Some(format!("it does not compile: {}", fault.cause)),
            (_, Some(Reaction { is_silent: true, .. })) => Some("it makes no shot".into()),
            (_, reaction) => Some(format!("it makes no legal first shot: {}", reaction.as_ref()?.cause.as_ref()?)),
        }
    }

    /// A script that fails before it reads is mostly a build tool's.
    fn may_be_the_program(&self) -> bool {
        let Some(reaction) = &self.reaction else { return is_source(&self.candidate.file) || self.has_a_claim() };
        reaction.cause.is_none() || reaction.has_read || (reaction.has_crashed && is_source(&self.candidate.file))
    }

    /// Only another with a claim can take it for a module. Else a broken plotting script would replace the player.
    fn has_a_claim(&self) -> bool {
        self.failure().is_none() || self.candidate.naming == Naming::Conventional
    }

    fn try_out(&mut self, builder: &Builder, time_left: &mut Duration) -> Result<(), Failure> {
        let Ok(ways) = &mut self.candidate.programs else { return Ok(()) };
        for way in 0..ways.len() {
            let reaction = trial(&ways[way], &builder.trial_set, builder.rules.time(), time_left, builder.stop)?;
            // Only a crash can come from the wrong folder.
            let has_crashed = reaction.as_ref().is_some_and(|reaction| reaction.has_crashed);
            if way == 0 || !has_crashed {
                ways.swap(0, way);
                self.reaction = reaction;
            }
            if !has_crashed || time_left.is_zero() {
                break;
            }
        }
        Ok(())
    }
}

/// `named` is the program that a roster or a record gives.
pub(super) fn choose(
    candidates: Vec<Candidate>,
    named: Option<&str>,
    known: &Provenance,
    builder: &Builder,
) -> Result<Choice, Failure> {
    let is_named = |own: &Candidate| named.is_some_and(|named| own.label == named || own.file == Path::new(named));
    if let Some(named) = named.filter(|_| !candidates.iter().any(is_named)) {
        let labels = candidates.iter().map(|candidate| &candidate.label).join(", ");
        return Ok(Choice::in_doubt(format!("{named:?} is none of its programs ({labels:.300})")));
    }
    let untried = |candidate: Candidate| {
        let exclusion = match named {
            Some(_) => (!is_named(&candidate)).then_some("another was named"),
            None if known.superseded.contains(&candidate.file) => Some("a later version was uploaded"),
            None => (candidate.naming == Naming::Test).then_some("it is a test"),
        };
        Tried { exclusion: exclusion.map(String::from), candidate, reaction: None }
    };
    let mut all = candidates.into_iter().map(untried).collect_vec();
    let ways: usize = all.iter().map(|tried| tried.candidate.programs.as_ref().map_or(1, Vec::len)).sum();
    let needs_trials = ways > 1 || !known.unreadable.is_empty();
    let mut time_left = LEAST_TRIAL_TIME.max(builder.rules.time().saturating_mul(TRIALS_AT_THE_LIMIT));
    for tried in all.iter_mut().filter(|tried| needs_trials && tried.exclusion.is_none()) {
        if time_left.is_zero() {
            return Ok(Choice::in_doubt("its programs are too many or too slow to try".into()));
        }
        tried.try_out(builder, &mut time_left)?;
        tried.exclusion = tried.failure().filter(|_| named.is_none() && !tried.may_be_the_program());
    }
    exclude_modules(&mut all);
    let is_own = |tried: &Tried| tried.exclusion.is_none() && !known.starter.contains(&tried.candidate.file);
    if all.iter().any(is_own) {
        all.iter_mut()
            .filter(|tried| !is_own(tried))
            .for_each(|tried| _ = tried.exclusion.get_or_insert("it is the starter".into()));
    } else if let Some(PassedOver { file, reason }) = known.unreadable.first().filter(|_| named.is_none()) {
        return Ok(Choice::in_doubt(format!("its own program may be in {file:?}, but {reason}")));
    }
    let index = match finalist(&all) {
        Ok(Some(index)) => index,
        Ok(None) => return Ok(Choice::of(Err(Fault::compile_error("no source has a main function")))),
        Err(cause) => return Ok(Choice::in_doubt(cause)),
    };
    let mut chosen = all.remove(index);
    if needs_trials && chosen.reaction.is_none() {
        chosen.try_out(builder, &mut time_left)?;
    }
    let passed_over = all.iter().map(|tried| PassedOver {
        file: tried.candidate.label.clone(),
        reason: tried.exclusion.clone().or(tried.failure()).unwrap_or("another is called main, player or jug".into()),
    });
    let program = chosen.candidate.programs.map(|mut ways| ways.swap_remove(0));
    Ok(Choice { file: Some(chosen.candidate.label), passed_over: passed_over.collect(), ..Choice::of(program) })
}

/// Of two that use each other, the first stays.
fn exclude_modules(all: &mut [Tried]) {
    for user in (0..all.len()).sorted_by_key(|&user| all[user].candidate.naming) {
        if all[user].exclusion.is_some() {
            continue;
        }
        let mut is_used = all.iter().map(|tried| tried.candidate.file == all[user].candidate.file).collect_vec();
        let mut modules = all[user].candidate.modules.clone();
        while let Some(module) = modules.pop() {
            let Some(index) = all.iter().position(|tried| tried.candidate.file == module) else { continue };
            if !std::mem::replace(&mut is_used[index], true) {
                modules.extend_from_slice(&all[index].candidate.modules);
                if all[user].has_a_claim() || !all[index].has_a_claim() {
                    let reason = format!("it is a module of {}", all[user].candidate.label);
                    all[index].exclusion.get_or_insert(reason);
                }
            }
        }
    }
}

/// It fails with the cause of its doubt. Where all are excluded, any plays, so that the student gets a verdict.
fn finalist(all: &[Tried]) -> Result<Option<usize>, String> {
    let left = all.iter().positions(|tried| tried.exclusion.is_none()).collect_vec();
    let stands_above = |main: &usize| {
        let folder = all[*main].candidate.file.parent().unwrap_or(Path::new(""));
        left.iter().all(|&other| all[other].candidate.file.starts_with(folder))
    };
    let conventional = left.iter().copied().filter(|&index| all[index].candidate.naming == Naming::Conventional);
    let is_silent = |tried: &Tried| tried.reaction.as_ref().is_some_and(|reaction| reaction.is_silent);
    match (&left[..], conventional.exactly_one().ok().filter(stands_above)) {
        ([], _) => Ok(all.iter().position_min_by_key(|tried| (is_silent(tried), tried.candidate.naming))),
        (&[only], _) | (_, Some(only)) => Ok(Some(only)),
        _ => {
            let labels = left.iter().map(|&index| &all[index].candidate.label).join(", ");
            Err(format!("there are several programs ({labels:.300})"))
        }
    }
}
