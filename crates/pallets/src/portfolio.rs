//! Shares the budget among the searches, by what each has achieved on this instance.
//!
//! The greedy plan exists before any search starts. Each constructive search then makes a first plan. Rounds of
//! growing length follow, in which every search gets a trial, the leaders get most of the rest, and the improving
//! search gets the end. A turn is a share of what is left of its stage, so one that is early or slow leaves room for the next.

mod runner;

use crate::budget::Clock;
use crate::position::Start;
use crate::search::Incumbent;
use crate::strategy::Role;
use itertools::Itertools;
pub use runner::Options;
use runner::{Job, Runner};

/// What first plans may take beyond the budget, in nanoseconds: at least once, and else for each million moves of the bound.
const GRACE: f64 = 6e8;
/// Long enough to prove the challenge's small examples.
const FIRST_ROUND: f64 = 4e6;
/// Rounds of time grow so fast that all before the last take at most a seventh of the budget.
const ROUND_GROWTH: f64 = 8.0;
/// Once the goal is proven, the search for fewer moves ends after a round without a gain, but not before this.
const LEAST_PATIENCE: f64 = 2e8;
/// A proven plan is looked for again for so long, and for so many times what its proof took.
const LEAST_FOR_REPEATING: f64 = 1e9;
const TIMES_FOR_REPEATING: f64 = 3.0;

// These shares were chosen by hand, and checked with `measure-pallets table`.
const TRIAL_SHARE: f64 = 0.06;
const LONG_SHARE: f64 = 0.6;
/// A search whose plan is within this factor of the shortest may well overtake it.
const CLOSE: f64 = 1.02;

/// The best plan within the budget, and the most work that one thread counted after the first plans.
pub fn plan(start: &Start, clock: &Clock, options: &Options) -> (Incumbent, u64) {
    let mut runner = Runner::new(start, clock, options);
    let is_greedy_proven = runner.incumbent().is_proven();
    compete(&mut runner, clock);
    let best = runner.incumbent().clone();
    if clock.is_repeatable() || is_greedy_proven || !best.is_proven() {
        return (best, runner.work());
    }
    // Which of the shortest plans came first was up to the clock. Counted work finds the same one each time.
    let time = (LEAST_FOR_REPEATING + TIMES_FOR_REPEATING * runner.used()).min(clock.limit() - runner.used());
    let counter = clock.repeatable_for(time);
    let mut again = Runner::new(start, &counter, options);
    again.assume(best.lower_bound);
    compete(&mut again, &counter);
    (if again.incumbent().is_proven() { again.incumbent().clone() } else { best }, runner.work())
}

fn compete(runner: &mut Runner, clock: &Clock) {
    let grace = GRACE * (runner.incumbent().lower_bound.moves as f64 / 1e6).max(1.0);
    // The size of a budget of work must not change what is searched, so it lends nothing and pays nothing.
    make_first_plans(runner, if clock.is_repeatable() { 4.0 * grace } else { grace + clock.limit() });
    runner.start_budget();
    let mut length = leaders(runner).first().map_or(0.0, |&leader| 2.0 * runner[leader].first_turn).max(FIRST_ROUND);
    while !runner.is_finished() {
        let before = runner.incumbent().cost;
        let left = clock.limit() - runner.used();
        let is_last = !clock.is_repeatable() && left < ROUND_GROWTH * length;
        let end = runner.used() + if is_last { left } else { length };
        play_round(runner, end);
        let is_settled =
            runner.incumbent().cost == before && before.objective == runner.incumbent().lower_bound.objective;
        if is_last || (is_settled && runner.used() > LEAST_PATIENCE) {
            break;
        }
        // Rounds of work ignore the limit, so a larger budget makes all the searches of a smaller one.
        length *= if clock.is_repeatable() { 2.0 } else { ROUND_GROWTH };
    }
}

/// A search that has failed is tried again once there is twice the room.
fn make_first_plans(runner: &mut Runner, end: f64) {
    let room = LONG_SHARE * (end - runner.used());
    let mut searches = runner.with_role(Role::Constructive);
    searches.retain(|&index| runner[index].shortest.is_none() && 2.0 * runner[index].first_turn < room);
    runner.deal(&searches, LONG_SHARE, end);
}

fn play_round(runner: &mut Runner, end: f64) {
    make_first_plans(runner, (runner.used() + end) / 2.0);
    let trial = TRIAL_SHARE * (end - runner.used());
    let mut trials = runner.with_role(Role::Constructive);
    // A turn that is shorter than the search's first would show nothing.
    trials.retain(|&index| runner[index].shortest.is_some() && runner[index].first_turn < trial);
    runner.deal(&trials, TRIAL_SHARE, end);
    // These come second, since they gain from a short plan to beat.
    let provers = runner.with_role(Role::Exact);
    runner.deal(&provers, TRIAL_SHARE, end);

    let leaders = leaders(runner);
    let mut queues = (0..runner.threads()).map(|thread| shortening(runner, leaders.get(thread).copied())).collect_vec();
    // A trial says little of an exact search, which gains most at its greatest width. It needs its time in one piece.
    match (runner.with_role(Role::Exact).first(), &mut queues[..]) {
        (Some(&contender), [_, .., last]) => *last = vec![Job { contender, share: 1.0 }],
        (Some(&contender), [only]) if runner[contender].has_gained => {
            only.insert(0, Job { contender, share: LONG_SHARE });
        }
        _ => {}
    }
    runner.run(&queues, end);
}

/// A constructive search for each thread, from those that are close to the lead.
fn leaders(runner: &Runner) -> Vec<usize> {
    let planned =
        runner.with_role(Role::Constructive).into_iter().filter_map(|index| Some((runner[index].shortest?, index)));
    let ranked = planned.sorted().collect_vec();
    let close = ranked.iter().filter(|&&(length, _)| length as f64 <= CLOSE * ranked[0].0 as f64);
    close.map(|&(_, index)| index).cycle().take(runner.threads()).collect()
}

/// The leader, and then the improving search. If that gained nothing last time, it gets no more than a trial.
fn shortening(runner: &Runner, leader: Option<usize>) -> Vec<Job> {
    let improver = runner.with_role(Role::Improving).first().copied();
    let share = improver.map_or(1.0, |index| if runner[index].has_gained { LONG_SHARE } else { 1.0 - TRIAL_SHARE });
    let jobs = [(leader, share), (improver, 1.0)];
    jobs.into_iter().filter_map(|(contender, share)| Some(Job { contender: contender?, share })).collect()
}

#[cfg(test)]
mod tests;
