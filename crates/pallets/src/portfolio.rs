//! Shares the budget among the searches, by what each has achieved on this instance.
//!
//! The greedy plan exists before any search starts. Each constructive search then makes a first plan. Rounds of
//! growing length follow, in which every search gets a trial, the leaders get most of the rest, and the improving
//! searches get the end.

mod runner;

use crate::budget::Clock;
use crate::position::Position;
use crate::search::{Ending, Incumbent};
use crate::strategy::Role;
use itertools::Itertools;
pub use runner::Options;
use runner::{Job, Runner};

/// What first plans may take beyond the budget on a store of up to 100x100, in nanoseconds. The rest of the second
/// that the manual allows is for the greedy plan and the output.
const GRACE: f64 = 6e8;
/// The store for which `GRACE` holds: its rows plus its columns, and the distances of a full order.
const GRACE_HALF_PERIMETER: f64 = 200.0;
const GRACE_DISTANCE: f64 = 1e6;
/// A larger budget lets a first plan take this share of it, besides the grace.
const OPENING_SHARE: f64 = 0.4;
/// Long enough to prove the challenge's small examples.
const FIRST_ROUND: f64 = 4e6;
/// Rounds of time grow so fast that all before the last take at most a seventh of the budget.
const ROUND_GROWTH: f64 = 8.0;
/// Less time than this is not worth starting threads for.
const SHORTEST_ROUND: f64 = 1e6;

// These shares were chosen by hand, and checked with `measure-pallets table`.
/// The share of a round that each search's trial gets.
const TRIAL_SHARE: f64 = 0.06;
/// The share of the rest that the leaders get.
const LEADERS_SHARE: f64 = 0.6;
/// The end of a round is dealt out in so many turns.
const IMPROVING_TURNS: usize = 6;
/// A search whose plan is within this factor of the shortest may well overtake it.
const CLOSE: f64 = 1.02;
/// With one thread, an exact search gets a long turn only once it has closed this share of the gap between plan and bound.
const PROOF_PROGRESS: f64 = 0.2;

/// The best plan within the budget, and the most work that one thread counted.
pub fn plan(start: &Position, clock: &Clock, options: &Options) -> (Incumbent, u64) {
    let mut runner = Runner::new(start, clock, options);
    let first_bound = runner.incumbent().lower_bound.objective;
    open(&mut runner, start, clock);
    let mut length = FIRST_ROUND;
    while !runner.is_finished() {
        let used = runner.used();
        let left = clock.limit() - used;
        // Rounds of work ignore the limit, so a larger budget makes all the searches of a smaller one.
        if clock.is_repeatable() {
            length = used.max(FIRST_ROUND);
        } else if left < SHORTEST_ROUND {
            break;
        } else if left < ROUND_GROWTH * length {
            length = left;
        }
        // Once the steps are proven, one more round looks for fewer moves.
        let is_last = runner.incumbent().cost.objective == runner.incumbent().lower_bound.objective;
        play_round(&mut runner, used + length, first_bound);
        if is_last {
            break;
        }
        length *= ROUND_GROWTH;
    }
    (runner.incumbent().clone(), runner.work())
}

/// What the first plans may take together, whatever the budget.
pub fn grace(start: &Position, clock: &Clock) -> f64 {
    let shape = start.floor().shape();
    let by_size = (shape.rows + shape.cols) as f64 / GRACE_HALF_PERIMETER;
    let by_distance = start.total_distance() as f64 / GRACE_DISTANCE;
    // A budget of work can't lend a share of itself, since its size must not change what is searched.
    let by_budget = if clock.is_repeatable() { 2.0 } else { 1.0 };
    GRACE * by_size.max(1.0) * by_distance.max(1.0) * by_budget
}

fn open(runner: &mut Runner, start: &Position, clock: &Clock) {
    let lendable = if clock.is_repeatable() { 0.0 } else { clock.limit() };
    let grace = grace(start, clock);
    let job = |(place, contender): (usize, usize)| {
        // The first search may take the whole budget, or no search might ever finish a plan.
        let limit = grace + if place == 0 { lendable } else { OPENING_SHARE * lendable };
        Job { contender, length: limit, limit }
    };
    let jobs = with_role(runner, Role::Constructive).into_iter().enumerate().map(job).collect_vec();
    runner.run(&jobs, Ending::AtFirstPlan);
}

fn with_role(runner: &Runner, role: Role) -> Vec<usize> {
    runner.contenders().iter().positions(|contender| contender.role == role && !contender.is_exhausted).collect()
}

fn play_round(runner: &mut Runner, end: f64, first_bound: usize) {
    let trial = TRIAL_SHARE * (end - runner.used());
    let mut constructive = with_role(runner, Role::Constructive);
    // A search that needed longer than this for its first plan would show nothing.
    constructive.retain(|&index| runner.contenders()[index].first_turn < trial);
    runner.run_within_budget(&constructive, trial);
    // These come second, since they gain from a short plan to beat.
    runner.run_within_budget(&with_role(runner, Role::Exact), trial);

    // A trial says little of an exact search, which gains most at its greatest width. It needs its time in one piece.
    let Some(&exact) = with_role(runner, Role::Exact).first() else { return shorten(runner, end) };
    let gap = runner.incumbent().cost.objective - first_bound;
    if runner.threads() > 1 {
        runner.run_beside(exact, end - runner.used(), |others| shorten(others, end));
    } else {
        let is_proving = runner.contenders()[exact].bound_gain as f64 > PROOF_PROGRESS * gap as f64;
        if is_proving {
            runner.run_within_budget(&[exact], LEADERS_SHARE * (end - runner.used()));
        }
        shorten(runner, end);
    }
}

fn shorten(runner: &mut Runner, end: f64) {
    let leaders = leaders(runner);
    runner.run_within_budget(&leaders, LEADERS_SHARE * (end - runner.used()));
    if !improve(runner, end) {
        runner.run_within_budget(&leaders, end - runner.used());
    }
}

/// A constructive search for each thread, from those that are close to the lead.
fn leaders(runner: &Runner) -> Vec<usize> {
    let length = |&index: &usize| runner.contenders()[index].shortest.unwrap_or(usize::MAX);
    let mut ranked = with_role(runner, Role::Constructive);
    ranked.sort_by_key(length);
    let shortest = ranked.first().map_or(usize::MAX, length);
    ranked.retain(|index| length(index) as f64 <= CLOSE * shortest as f64);
    ranked.into_iter().cycle().take(runner.threads()).collect()
}

/// Gives each turn to the improving search that has lately gained most. Returns whether they used up the round.
fn improve(runner: &mut Runner, end: f64) -> bool {
    let searches = with_role(runner, Role::Improving);
    let mut gains: Vec<Option<f64>> = vec![None; searches.len()];
    for turns_left in (1..=IMPROVING_TURNS).rev() {
        let promise = |&which: &usize| gains[which].unwrap_or(f64::MAX);
        let promising = (0..searches.len()).filter(|which| promise(which) > 0.0);
        let Some(which) = promising.min_by(|a, b| promise(b).total_cmp(&promise(a))) else { return false };
        let before = runner.incumbent().cost;
        let jobs = vec![searches[which]; runner.threads()];
        runner.run_within_budget(&jobs, (end - runner.used()) / turns_left as f64);
        let after = runner.incumbent().cost;
        let gain = (before.objective - after.objective) as f64
            + before.moves.saturating_sub(after.moves) as f64 / before.moves as f64;
        gains[which] = Some(gains[which].map_or(gain, |earlier| 0.5 * (earlier + gain)));
    }
    true
}

#[cfg(test)]
mod tests;
