//! The JSON of `play` and `tournament`, which is a public format.

use super::repeat::repeat_commands;
use crate::contest::{Contest, Cost, Outcome, PassedOver, Results, RunId};
use crate::game::Score;
use crate::misses::MissCounts;
use crate::stats::ranking::{SetPoints, Standing};
use crate::verdict::{Fault, Verdict};
use serde::Serialize;

/// What both say of a run.
#[derive(Serialize)]
struct Run<'a> {
    name: &'a str,
    verdict: Verdict,
    miss_causes: MissCounts,
    #[serde(flatten)]
    cost: Cost,
    fault: Option<&'a Fault>,
    repeat_set: Option<String>,
}

#[derive(Serialize)]
struct PlayedSet<'a> {
    #[serde(flatten)]
    run: Run<'a>,
    #[serde(flatten)]
    total: Score,
    boards: &'a [Score],
    repeat_board: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct Play<'a> {
    sets: Vec<PlayedSet<'a>>,
    miss_causes: MissCounts,
    program: Option<&'a str>,
    passed_over: &'a [PassedOver],
    seed: Option<u64>,
    interrupted: bool,
}

#[derive(Serialize)]
struct RankedSet<'a> {
    #[serde(flatten)]
    run: Run<'a>,
    turns: Option<u64>,
    chiqui_points: usize,
}

#[derive(Serialize)]
struct RankedPlayer<'a> {
    place: Option<usize>,
    name: &'a str,
    site_id: Option<&'a str>,
    fresh_seed: Option<u64>,
    points: Option<usize>,
    sets_passed: Option<usize>,
    chiqui_points: Option<usize>,
    doubt: Option<&'a str>,
    received: bool,
    program: Option<&'a str>,
    passed_over: &'a [PassedOver],
    sets: Vec<RankedSet<'a>>,
}

#[derive(Serialize)]
pub(crate) struct Tournament<'a> {
    players: Vec<RankedPlayer<'a>>,
    seed: Option<u64>,
    interrupted: bool,
}

fn run<'a>(contest: &'a Contest, run: RunId, outcome: &'a Outcome) -> Run<'a> {
    Run {
        name: &contest.sets[run.set].name,
        verdict: outcome.verdict(),
        miss_causes: outcome.miss_causes,
        cost: outcome.cost.unwrap_or_default(),
        fault: outcome.fault(),
        repeat_set: repeat_commands(contest, run, outcome).set,
    }
}

/// The results are of one player.
pub(crate) fn play(results: &Results) -> Play<'_> {
    let contest = &results.contest;
    let runs = results.of_player(0);
    let sets = runs.iter().map(|&(id, outcome)| PlayedSet {
        run: run(contest, id, outcome),
        total: outcome.total(),
        boards: &outcome.boards,
        repeat_board: repeat_commands(contest, id, outcome).board,
    });
    Play {
        sets: sets.collect(),
        miss_causes: runs.iter().fold(MissCounts::default(), |sum, (_, outcome)| sum + outcome.miss_causes),
        program: contest.contestants[0].program.as_deref(),
        passed_over: &contest.contestants[0].passed_over,
        seed: contest.seed,
        interrupted: results.is_interrupted(),
    }
}

pub(crate) fn tournament<'a>(results: &'a Results, standings: &'a [Standing]) -> Tournament<'a> {
    let set = |set: &'a SetPoints| RankedSet {
        run: run(&results.contest, set.run, set.outcome),
        turns: set.turns(),
        chiqui_points: set.chiqui_points,
    };
    let players = standings.iter().map(|standing| {
        let [place, points, sets_passed, chiqui_points] = standing.figures();
        RankedPlayer {
            place,
            name: &standing.contestant.name,
            site_id: standing.contestant.site_id.as_deref(),
            fresh_seed: standing.contestant.fresh_seed,
            points,
            sets_passed,
            chiqui_points,
            doubt: standing.contestant.doubt.as_deref(),
            received: standing.is_received(),
            program: standing.contestant.program.as_deref(),
            passed_over: &standing.contestant.passed_over,
            sets: standing.sets.iter().map(set).collect(),
        }
    });
    Tournament { players: players.collect(), seed: results.contest.seed, interrupted: results.is_interrupted() }
}
