//! Chooses the one program of a player.
//!
//! The toolchains say what can start, and a trial says what plays. Among those that play, the names decide. So the
//! candidates are tried in the order of their names, and the search ends with the first name that plays. A
//! conventional name is the program even if it fails, unless it is a stub: else a teacher's starter would be graded.

use super::candidate::Candidate;
use super::precedence::Precedence;
use super::Builder;
use crate::contest::{trial, PassedOver, Reaction};
use crate::process::Program;
use crate::verdict::Fault;
use grid::Failure;
use itertools::Itertools;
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
}

impl Choice {
    pub fn of(program: Result<Program, Fault>) -> Choice {
        Choice { program, file: None, passed_over: Vec::new() }
    }
}

struct Tried {
    candidate: Candidate,
    /// `None` if it was not started.
    reaction: Option<Reaction>,
}

impl Tried {
    fn shoots(&self) -> bool {
        matches!(self.reaction, Some(Reaction::Shoots))
    }

    fn is_test(&self) -> bool {
        self.candidate.rank.precedence == Precedence::Test
    }

    fn is_meant_to_play(&self) -> bool {
        let has_failed = matches!(self.reaction, Some(Reaction::Crashes(_) | Reaction::Fails(_)));
        let is_conventional = matches!(self.candidate.rank.precedence, Precedence::Conventional(_));
        self.shoots() || (is_conventional && (has_failed || self.candidate.programs.is_err()))
    }

    fn reason(&self) -> String {
        match (&self.candidate.programs, &self.reaction) {
            (Err(fault), _) => format!("it does not compile: {}", fault.cause),
            (_, Some(Reaction::Silent)) => "it makes no shot".into(),
            (_, Some(Reaction::Stub(cause) | Reaction::Crashes(cause) | Reaction::Fails(cause))) => {
                format!("it makes no legal first shot: {cause}")
            }
            (_, Some(Reaction::Shoots)) => "it plays, and so does another".into(),
            (_, None) if self.candidate.rank.is_superseded => "a later version was uploaded".into(),
            (_, None) => "another's name comes first".into(),
        }
    }
}

pub(super) fn choose(candidates: Vec<Candidate>, builder: &Builder) -> Result<Choice, Failure> {
    let ranked = candidates.into_iter().sorted_by_key(|candidate| candidate.rank);
    let mut all = ranked.map(|candidate| Tried { candidate, reaction: None }).collect_vec();
    if !try_in_order(&mut all, builder)? {
        let cause = "its programs are too many or too slow to try; call the one that plays main";
        return Ok(Choice::of(Err(Fault::compile_error(cause))));
    }
    let finalists = finalists(&all);
    let [index] = finalists[..] else {
        return Ok(Choice::of(Err(ambiguity(&finalists.iter().map(|&index| &all[index]).collect_vec()))));
    };
    let Candidate { label, programs, .. } = all.remove(index).candidate;
    let passed_over =
        all.iter().map(|tried| PassedOver { file: tried.candidate.label.clone(), reason: tried.reason() });
    let program = programs.map(|mut ways| ways.swap_remove(0));
    Ok(Choice { program, file: Some(label), passed_over: passed_over.collect() })
}

/// Returns whether the time was enough.
fn try_in_order(all: &mut [Tried], builder: &Builder) -> Result<bool, Failure> {
    if all.iter().map(|tried| tried.candidate.programs.as_ref().map_or(1, Vec::len)).sum::<usize>() <= 1 {
        return Ok(true);
    }
    let limit = builder.rules.time();
    let mut time_left = LEAST_TRIAL_TIME.max(limit.saturating_mul(TRIALS_AT_THE_LIMIT));
    for equals in all.chunk_by_mut(|one, other| one.candidate.rank == other.candidate.rank) {
        for tried in equals.iter_mut() {
            let Ok(ways) = &mut tried.candidate.programs else { continue };
            for way in 0..ways.len() {
                if time_left.is_zero() {
                    return Ok(false);
                }
                let reaction = trial(&ways[way], &builder.trial_set, limit, &mut time_left, builder.stop)?;
                // Only a crash can come from the wrong folder.
                let has_crashed = matches!(reaction, Reaction::Crashes(_));
                if way == 0 || !has_crashed {
                    ways.swap(0, way);
                    tried.reaction = Some(reaction);
                }
                if !has_crashed {
                    break;
                }
            }
        }
        if equals.iter().any(Tried::is_meant_to_play) {
            break;
        }
    }
    Ok(true)
}

/// The candidates that have the best claim. Where none plays, one that does something is likelier than a silent one.
fn finalists(all: &[Tried]) -> Vec<usize> {
    let claims: [fn(&Tried) -> bool; 4] = [
        Tried::is_meant_to_play,
        |tried| !matches!(tried.reaction, Some(Reaction::Silent)) && !tried.is_test(),
        |tried| !tried.is_test(),
        |_| true,
    ];
    let best = |claim| all.iter().positions(claim).min_set_by_key(|&index| all[index].candidate.rank);
    let found = claims.into_iter().map(best).find(|found| !found.is_empty()).unwrap_or_default();
    // Of `main.py` and `old/main.py`, of which one fails, the upper is the student's either way.
    let do_all_shoot = found.iter().all(|&index| all[index].shoots());
    found.into_iter().min_set_by_key(|&index| if do_all_shoot { 0 } else { all[index].candidate.file.iter().count() })
}

fn ambiguity(finalists: &[&Tried]) -> Fault {
    let names = finalists.iter().map(|tried| &tried.candidate.label).join(", ");
    let reasons = finalists.iter().map(|tried| format!("{}: {}", tried.candidate.label, tried.reason())).join("; ");
    let cause = if finalists.is_empty() {
        "no source has a main function".into()
    } else if finalists.iter().all(|tried| tried.shoots()) {
        format!("there are several programs ({names:.300}); call only the one that plays main or player")
    } else {
        format!("no single program plays ({reasons:.600})")
    };
    match finalists.iter().find_map(|tried| tried.candidate.programs.as_ref().err()) {
        Some(broken) => Fault { cause, ..broken.clone() },
        None => Fault::compile_error(cause),
    }
}
