//! Chooses the one program of an entry.
//!
//! The toolchains say what can start, and a trial says what plays. Among those that play, the names decide. So the
//! candidates are tried in the order of their names, and the search ends with the first name that plays.

use crate::contest::{trial, PassedOver, Reaction};
use crate::entries::Unpacked;
use crate::process::Program;
use crate::toolchains::{no_single_program, Builder, Candidate, Precedence};
use crate::verdict::Fault;
use grid::Failure;
use itertools::Itertools;
use std::time::Duration;

/// All the trials of one entry together get the time limit of so many sets.
const TRIALS_AT_THE_LIMIT: u32 = 6;
/// But never less than this, since a project may have hundreds of modules.
const LEAST_TRIAL_TIME: Duration = Duration::from_secs(60);

pub(crate) struct Choice {
    pub launch: Result<Program, Fault>,
    pub program: Option<String>,
    pub passed_over: Vec<PassedOver>,
}

struct Tried {
    candidate: Candidate,
    /// Of equal names, a file that was handed in loose comes before one from a zip file, which is mostly a backup.
    rank: (Precedence, bool),
    /// `None` if it was not started.
    reaction: Option<Reaction>,
}

impl Tried {
    fn shoots(&self) -> bool {
        matches!(self.reaction, Some(Reaction::Shoots))
    }

    fn is_broken_main(&self) -> bool {
        self.candidate.programs.is_err() && matches!(self.rank.0, Precedence::Conventional(_))
    }

    fn reason(&self) -> String {
        match (&self.candidate.programs, &self.reaction) {
            (Err(fault), _) => format!("it does not compile: {}", fault.cause),
            (_, Some(Reaction::Silent)) => "it makes no shot".into(),
            (_, Some(Reaction::Crashes(cause) | Reaction::Fails(cause))) => {
                format!("it makes no legal first shot: {cause}")
            }
            (_, Some(Reaction::Shoots)) => "it plays, and so does another".into(),
            (_, None) => "another's name comes first".into(),
        }
    }
}

pub(crate) fn choose(entry: &Unpacked, builder: &Builder) -> Result<Choice, Failure> {
    let refused = |fault: Fault| Choice { launch: Err(fault), program: None, passed_over: Vec::new() };
    if let Some(cause) = entry.obstacle.clone().or_else(|| (!entry.holds_program()).then(|| entry.what_is_missing())) {
        return Ok(refused(Fault::compile_error(cause)));
    }
    let untried = |candidate: Candidate| {
        let rank = (candidate.precedence, entry.packed.contains(&candidate.file));
        Tried { candidate, rank, reaction: None }
    };
    let mut all = builder.entry(&entry.folder, &entry.root, &entry.files)?.into_iter().map(untried).collect_vec();
    all.sort_by_key(|tried| tried.rank);
    if !try_in_order(&mut all, builder)? {
        return Ok(refused(Fault::compile_error(
            "its programs are too many or too slow to try; call the one that plays main",
        )));
    }
    let finalists = finalists(&all);
    let [index] = finalists[..] else { return Ok(refused(ambiguity(&all, &finalists)?)) };
    let chosen = all.remove(index).candidate;
    let launch = match chosen.programs {
        Ok(mut programs) => Ok(programs.swap_remove(0)),
        Err(fault) if fault.is_referees => return Err(Failure::Usage(fault.cause)),
        Err(fault) => Err(fault),
    };
    let passed_over =
        all.iter().map(|tried| PassedOver { file: tried.candidate.label.clone(), reason: tried.reason() });
    Ok(Choice { launch, program: Some(chosen.label), passed_over: passed_over.collect() })
}

/// Returns whether the time was enough.
fn try_in_order(all: &mut [Tried], builder: &Builder) -> Result<bool, Failure> {
    if all.iter().map(|tried| tried.candidate.programs.as_ref().map_or(1, Vec::len)).sum::<usize>() <= 1 {
        return Ok(true);
    }
    let limit = builder.rules.time();
    let mut time_left = LEAST_TRIAL_TIME.max(limit.saturating_mul(TRIALS_AT_THE_LIMIT));
    for equals in all.chunk_by_mut(|one, other| one.rank == other.rank) {
        for tried in equals.iter_mut() {
            let Ok(programs) = &mut tried.candidate.programs else { continue };
            for way in 0..programs.len() {
                if time_left.is_zero() {
                    return Ok(false);
                }
                let reaction = trial(&programs[way], limit, &mut time_left, builder.stop)?;
                // Only a crash can come from the wrong folder.
                let has_crashed = matches!(reaction, Reaction::Crashes(_));
                if way == 0 || !has_crashed {
                    programs.swap(0, way);
                    tried.reaction = Some(reaction);
                }
                if !has_crashed {
                    break;
                }
            }
        }
        if equals.iter().any(|tried| tried.shoots() || tried.is_broken_main()) {
            break;
        }
    }
    Ok(true)
}

/// The candidates that have the best claim. Where none plays, one that does something is likelier than a silent one.
fn finalists(all: &[Tried]) -> Vec<usize> {
    let claims: [fn(&Tried) -> bool; 4] = [
        |tried| tried.is_broken_main() || tried.shoots(),
        |tried| !matches!(tried.reaction, Some(Reaction::Silent)) && tried.rank.0 != Precedence::Test,
        |tried| tried.rank.0 != Precedence::Test,
        |_| true,
    ];
    let best = |claim: &fn(&Tried) -> bool| all.iter().positions(claim).min_set_by_key(|&index| all[index].rank);
    claims.iter().map(best).find(|found| !found.is_empty()).unwrap_or_default()
}

fn ambiguity(all: &[Tried], finalists: &[usize]) -> Result<Fault, Failure> {
    let finalists = finalists.iter().map(|&index| &all[index]).collect_vec();
    let mut fault = no_single_program(finalists.iter().map(|tried| &tried.candidate));
    match finalists.iter().find_map(|tried| tried.candidate.programs.as_ref().err()) {
        Some(fault) if fault.is_referees => return Err(Failure::Usage(fault.cause.clone())),
        Some(broken) => fault = broken.clone(),
        None => {}
    }
    if finalists.iter().any(|tried| !tried.shoots()) {
        let reasons = finalists.iter().map(|tried| format!("{}: {}", tried.candidate.label, tried.reason())).join("; ");
        fault.cause = format!("no single program plays ({reasons:.600})");
    }
    Ok(fault)
}
