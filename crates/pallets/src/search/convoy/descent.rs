//! Threshold accepting over the trees.

use super::gather::{Gatherer, RouteCosts};
use super::neighbours::Neighbours;
use super::topology::Topology;
use super::weights::ConvoyWeights;
use crate::budget::{Meter, TurnOver};
use crate::position::Position;
use crate::search::threshold::{Limits, Thresholds};
use crate::search::Turn;
use crate::tunable::Tunable;
use rand::Rng;

/// The models are so cheap that the meter is asked only once in so many proposals.
const PROPOSALS_PER_READING: usize = 64;
/// One in so many proposals that change nothing varies the costs of routes instead.
const IDLE_PROPOSALS_PER_VARIATION: u32 = 20;

const WORK_PER_PROPOSAL: u64 = 200;
const WORK_PER_EDIT: u64 = 15;
const WORK_PER_NODE: u64 = 9;
const WORK_PER_PAIR: u64 = 1;
const WORK_PER_SQUARE: u64 = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Objective {
    /// The sum of the edges' costs, which a change updates.
    Edges,
    /// The edges, minus what the queue at the door saves.
    Queue,
    /// The moves of the real plan.
    Plan,
}

/// The trees and the costs of routes, which together give one plan.
#[derive(Clone)]
pub struct Solution {
    topology: Topology,
    route_costs: RouteCosts,
}

#[derive(Clone)]
pub struct Descent {
    weights: ConvoyWeights,
    neighbours: Neighbours,
    gatherer: Gatherer,
    best: Solution,
    fewest_moves: Option<usize>,
}

impl Descent {
    pub fn new(start: &Position, weights: ConvoyWeights, meter: &mut Meter) -> Result<Descent, TurnOver> {
        let pallets = start.requests();
        meter.spend(WORK_PER_PAIR * (pallets as u64).pow(2) + WORK_PER_SQUARE * start.floor().map_size() as u64)?;
        let route_costs = weights.route_costs();
        Ok(Descent {
            weights,
            best: Solution { topology: Topology::new(start, weights.edge_costs(pallets)), route_costs },
            neighbours: Neighbours::new(start, meter)?,
            gatherer: Gatherer::new(start.clone(), route_costs),
            fewest_moves: None,
        })
    }

    pub fn best(&self) -> &Solution {
        &self.best
    }

    pub fn fewest_moves(&self) -> Option<usize> {
        self.fewest_moves
    }

    pub fn descend(
        &mut self,
        solution: &mut Solution,
        objective: Objective,
        limits: Limits,
        turn: &mut Turn,
    ) -> Result<(), TurnOver> {
        let per_reading = if objective == Objective::Plan { 1 } else { PROPOSALS_PER_READING };
        let mut thresholds = Thresholds::new(self.first_threshold(objective), limits, per_reading, &turn.meter);
        let mut cost = self.cost(solution, objective, f32::MAX, turn)?;
        while let Some(threshold) = thresholds.next(&turn.meter, &mut turn.random) {
            turn.meter.spend(WORK_PER_PROPOSAL + WORK_PER_EDIT * solution.topology.take_edits())?;
            cost = self.try_change(solution, objective, cost + threshold, turn)?.unwrap_or(cost);
        }
        Ok(())
    }

    /// Returns the new cost, if a change was made and kept.
    fn try_change(
        &mut self,
        solution: &mut Solution,
        objective: Objective,
        tolerated: f32,
        turn: &mut Turn,
    ) -> Result<Option<f32>, TurnOver> {
        let is_real = objective == Objective::Plan;
        let Some(graft) = solution.topology.propose(&self.neighbours, is_real, &mut turn.random) else {
            return Ok(None);
        };
        let edges = solution.topology.cost();
        let route_costs = solution.route_costs;
        let undo = solution.topology.regraft(graft);
        let varies_routes = is_real && undo == graft && turn.random.random_ratio(1, IDLE_PROPOSALS_PER_VARIATION);
        if varies_routes {
            solution.route_costs = route_costs.varied(1.0, &mut turn.random);
        }
        let rise = solution.topology.cost() - edges;
        let is_promising = undo != graft && rise <= 2.0 * self.slack(objective) * turn.random.random::<f32>();
        if is_promising || varies_routes {
            let cost = self.cost(solution, objective, tolerated, turn)?;
            if cost <= tolerated {
                return Ok(Some(cost));
            }
        }
        solution.topology.regraft(undo);
        solution.route_costs = route_costs;
        Ok(None)
    }

    fn first_threshold(&self, objective: Objective) -> f32 {
        match objective {
            Objective::Edges => {
                self.weights.edge_threshold + self.weights.edge_costs(self.best.topology.pallets()).spreading
            }
            Objective::Queue => self.weights.queue_threshold,
            Objective::Plan => self.weights.plan_threshold,
        }
    }

    fn slack(&self, objective: Objective) -> f32 {
        match objective {
            Objective::Edges => 1e9,
            Objective::Queue => self.weights.queue_slack,
            Objective::Plan => self.weights.plan_slack,
        }
    }

    /// A cost above `tolerated` may be given as infinite.
    fn cost(
        &mut self,
        solution: &Solution,
        objective: Objective,
        tolerated: f32,
        turn: &mut Turn,
    ) -> Result<f32, TurnOver> {
        Ok(match objective {
            Objective::Edges => solution.topology.cost(),
            Objective::Queue => {
                let (cost, visited) = solution.topology.cost_with_queue(self.weights.straight_with_queue);
                turn.meter.spend(WORK_PER_NODE * visited as u64)?;
                cost
            }
            Objective::Plan => {
                self.play(solution, tolerated as usize, turn)?.map_or(f32::INFINITY, |moves| moves as f32)
            }
        })
    }

    /// The length of a solution's plan, if that is at most `most_moves`. The best solution is kept, and offered.
    pub fn play(&mut self, solution: &Solution, most_moves: usize, turn: &mut Turn) -> Result<Option<usize>, TurnOver> {
        let moves = self.gatherer.run(&solution.topology, solution.route_costs, most_moves, &mut turn.meter)?;
        if moves.is_some_and(|moves| self.fewest_moves.is_none_or(|fewest| moves < fewest)) {
            self.best = solution.clone();
            self.fewest_moves = moves;
            turn.offer(self.gatherer.plan())?;
        }
        Ok(moves)
    }
}
