//! The planner's parts, for the programs in `scripts/tuning`. Not a stable interface.

pub use crate::instance::{Pattern, Recipe, Sequence, Walls};
pub use crate::rules::{Goal, Motion, Order, Rules};
pub use crate::search::beam::{LaneWeights, Weights, LANE_WEIGHTS, MANY_HOLES};
pub use crate::search::convoy::{ConvoyWeights, CONVOY_WEIGHTS};
pub use crate::search::dispatch::StepWeights;
pub use crate::search::exact::{HeuristicWeights, HEURISTIC_WEIGHTS};
pub use crate::tunable::Tunable;

use crate::budget::with_work;
use crate::floor::Slide;
use crate::plan::plan_of_sequence;
use crate::plan::Cost;
use crate::position::Start;
use crate::search::beam::{self, Width};
use crate::search::convoy::Convoys;
use crate::search::{dispatch, exact, greedy, run_alone};
use crate::{Instance, Planner};

/// Switches off a search or a preset, by its name.
pub fn without(mut planner: Planner, part: &str) -> Planner {
    planner.options.switches.off.push(part.into());
    planner
}

/// The beam's first weights for this instance.
pub fn preset_for(instance: &Instance) -> Weights {
    beam::preset_for(&Start::of(instance))
}

fn beam_plan(instance: &Instance, weights: Weights, width: Width) -> Vec<Slide> {
    let plan = with_work(u64::MAX, |mut meter| beam::search(&Start::of(instance), weights, width, &mut meter));
    plan.expect("the budget has no end")
}

/// What is left once the planner has served a quarter of a long order.
pub fn after_a_quarter(instance: &Instance) -> Instance {
    let mut position = Start::of(instance).position;
    for made in beam_plan(instance, preset_for(instance), Width::KeepingLanes(LANE_WEIGHTS)) {
        if 4 * position.served() < position.requests() {
            position.play(made);
        }
    }
    let floor = position.floor();
    let requests = position.waiting().map(|place| floor.index(place)).collect();
    let empty = position.holes().map(|hole| floor.index(hole)).collect();
    Instance { requests, empty, ..instance.clone() }
}

/// The length of the greedy plan.
pub fn greedy_length(instance: &Instance) -> usize {
    let start = Start::of(instance);
    plan_of_sequence(&start, &greedy::plan(&start).unwrap()).cost().objective
}

/// The moves of one beam.
pub fn beam_moves(instance: &Instance, weights: Weights, width: usize) -> usize {
    beam_plan(instance, weights, Width::Fixed(width)).len()
}

/// The moves of one beam that keeps its lanes open.
pub fn lane_moves(instance: &Instance, weights: LaneWeights) -> usize {
    beam_plan(instance, preset_for(instance), Width::KeepingLanes(weights)).len()
}

/// The moves of the exact search, with layers so narrow that the heuristic decides. At most twice the greedy plan's.
pub fn exact_moves(instance: &Instance, weights: HeuristicWeights, width: usize) -> usize {
    let failure = 2 * greedy_length(instance);
    let found = with_work(u64::MAX, |mut meter| {
        exact::search(&Start::of(instance), weights, Cost::of_moves(failure), width, &mut meter)
    });
    found.ok().and_then(|found| found.plan).map_or(failure, |plan| plan.cost().moves)
}

/// The moves of the convoys after so much work. At most the greedy plan's.
pub fn convoy_moves(instance: &Instance, weights: ConvoyWeights, work: u64) -> usize {
    let start = Start::of(instance);
    run_alone(&mut Convoys::new(weights), &start, &greedy::plan(&start).unwrap(), work).cost.moves
}

/// The dispatcher's first weights for this instance.
pub fn step_weights_for(instance: &Instance) -> StepWeights {
    dispatch::step_weights_for(&Start::of(instance))
}

/// The steps of the dispatcher's plan. At most twice the greedy plan's.
pub fn dispatched_steps(instance: &Instance, weights: StepWeights) -> usize {
    let failure = 2 * greedy_length(instance);
    dispatch::dispatch(&Start::of(instance), weights, failure).unwrap_or(failure)
}
