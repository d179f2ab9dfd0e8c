//! A beam search whose levels are the steps of the pallet that is due.
//!
//! All positions in a level have served the same pallets and have the next one equally far from the door.
//! So they compare fairly by their moves so far and the evaluation of what the rest will cost.

mod eval;
mod lanes;
mod movegen;
mod presets;
mod tree;
mod weights;

use crate::budget::BudgetTracker;
use crate::instance::Instance;
use crate::plan::Move;
use crate::position::{Position, Slide, Square, HOLE, WALL};
use eval::Evaluation;
use fxhash::{FxHashMap, FxHashSet};
use lanes::LaneKeeper;
pub use lanes::{LaneWeights, LANE_WEIGHTS};
use movegen::MoveGenerator;
pub use presets::{preset_for, MANY_HOLES};
use std::ops::{ControlFlow, Range};
use tree::{NodeId, SearchTree};
pub use weights::Weights;

pub(crate) const WIDEST: usize = 20_000;
/// A candidate that scores this many moves worse than the best is not kept.
const MARGIN: f32 = 12.0;
/// From this share of the budget on, a retrieval is finished in haste.
const HURRY_FROM: f64 = 0.98;
const WORK_PER_REFRESHED_CELL: u64 = 12;

/// How many positions a level keeps.
#[derive(Clone, Copy)]
pub(crate) enum Width {
    Fixed(usize),
    /// As many as let the search end when this share of the budget is spent, starting from that many.
    Until(f64, usize),
    /// One, whose lanes are kept open between retrievals.
    KeepingLanes(LaneWeights),
}

#[derive(Clone, Copy)]
struct Leaf {
    node: NodeId,
    moves: u64,
}

struct Candidate {
    score: f32,
    key: u64,
    parent: Leaf,
    slides: Range<usize>,
}

struct Beam {
    position: Position,
    evaluation: Evaluation,
    tree: SearchTree,
    movegen: MoveGenerator,
    lane_keeper: Option<LaneKeeper>,
    /// Best first at the end of a retrieval, in tree order otherwise.
    level: Vec<Leaf>,
    candidates: Vec<Candidate>,
    candidate_slides: Vec<Slide>,
    seen: FxHashSet<u64>,
    per_step: FxHashMap<(u32, u32), usize>,
    work_since_refresh: u64,
    prune_at: usize,
}

/// Plans the whole order, or gives up with `None` if the budget runs out.
pub(crate) fn search(
    instance: &Instance,
    weights: Weights,
    width: Width,
    budget: &mut BudgetTracker,
) -> Option<Vec<Move>> {
    let (mut beam, mut plan) = (Beam::new(instance, weights), Vec::new());
    let mut steps_left = instance.total_distance() as f64;
    let mut now = if let Width::Fixed(first) | Width::Until(_, first) = width { first } else { 1 };
    if let Width::KeepingLanes(weights) = width {
        beam.lane_keeper = Some(LaneKeeper::new(weights));
    }
    let (mut spent, mut recent_cost, mut recent_nodes) = (budget.spent(), 0.0, 0.0);
    for &cell in &instance.requests {
        beam.retrieve(now, budget, |made| plan.push(made));
        if budget.spent() >= 1.0 {
            return None;
        }
        if let Width::Until(goal, _) = width {
            let (before, steps) = (std::mem::replace(&mut spent, budget.spent()), instance.distance(cell) as f64);
            let memory = 1.0 - (8.0 * steps / steps_left).min(0.5);
            recent_cost = recent_cost * memory + spent - before;
            recent_nodes = recent_nodes * memory + steps * now as f64;
            steps_left -= steps;
            let affordable = (goal - spent) * recent_nodes / (recent_cost * steps_left.max(1.0));
            now = (affordable as usize).clamp(1, WIDEST.min(2 * now));
        }
    }
    beam.finish(|made| plan.push(made));
    Some(plan)
}

/// A beam of width one, whose moves are passed on as they come until `emit` breaks. Returns how many there were.
pub(crate) fn stream(
    instance: &Instance,
    budget: &mut BudgetTracker,
    progress: &dyn Fn(f64),
    mut emit: impl FnMut(Move) -> ControlFlow<()>,
) -> u64 {
    let mut beam = Beam::new(instance, preset_for(instance));
    let (mut moves, mut stopped) = (0, false);
    let mut pass_on = |made: Move, stopped: &mut bool| {
        moves += 1;
        *stopped = *stopped || emit(made).is_break();
    };
    for served in 0..instance.requests.len() {
        progress(served as f64 / instance.requests.len() as f64);
        beam.retrieve(1, budget, |made| pass_on(made, &mut stopped));
        if stopped {
            break;
        }
    }
    beam.finish(|made| pass_on(made, &mut stopped));
    moves
}

impl Beam {
    fn new(instance: &Instance, weights: Weights) -> Beam {
        let position = Position::new(instance);
        let (movegen, candidates, candidate_slides, seen, per_step) = Default::default();
        let (evaluation, level) = (Evaluation::new(&position, weights), vec![Leaf { node: 0, moves: 0 }]);
        let (tree, work_since_refresh) = (SearchTree::new(), u64::MAX / 2);
        Beam {
            position,
            evaluation,
            tree,
            movegen,
            lane_keeper: None,
            level,
            candidates,
            candidate_slides,
            seen,
            per_step,
            work_since_refresh,
            prune_at: 0,
        }
    }

    /// Retrieves the next pallet, and passes on the moves that are settled.
    fn retrieve(&mut self, mut width: usize, budget: &mut BudgetTracker, settled: impl FnMut(Move)) {
        self.tree.walk(self.level[0].node, &mut self.position, &self.evaluation);
        if self.tree.size() >= self.prune_at {
            self.prune(settled);
        }
        let stage = self.position.served;
        self.evaluation.begin_stage(stage);
        let refresh_work = WORK_PER_REFRESHED_CELL * (self.position.rows * self.position.cols) as u64;
        if self.work_since_refresh >= refresh_work {
            self.evaluation.refresh(&self.position);
            self.work_since_refresh = 0;
            budget.charge(refresh_work * if self.keep_lanes() { 3 } else { 1 });
        }
        self.tree.cost = 0.0;
        let base = self.level[0].moves;
        // Positions join the search at the level of their own distance.
        self.level.sort_unstable_by_key(|leaf| leaf.node);
        let mut waiting: Vec<(usize, Leaf)> = Vec::with_capacity(self.level.len());
        for leaf in self.level.drain(..) {
            self.tree.walk(leaf.node, &mut self.position, &self.evaluation);
            waiting.push((self.position.gap(self.position.places[stage] as Square, self.position.door), leaf));
        }
        waiting.sort_by_key(|entry| entry.0);
        for distance in (1..=waiting[waiting.len() - 1].0).rev() {
            self.level
                .extend(waiting.drain(waiting.partition_point(|entry| entry.0 < distance)..).map(|entry| entry.1));
            self.expand(width, base);
            self.select(width, distance == 1);
            let work = std::mem::take(&mut self.movegen.work);
            self.work_since_refresh += work;
            budget.charge(work);
            if width > 50 && budget.spent() >= HURRY_FROM {
                width = 1;
            }
        }
    }

    /// Passes on the rest of the shortest plan.
    fn finish(mut self, settled: impl FnMut(Move)) {
        self.level.sort_by_key(|leaf| leaf.moves);
        self.level.truncate(1);
        self.tree.walk(self.level[0].node, &mut self.position, &self.evaluation);
        self.prune(settled);
    }

    /// Improves the lanes of the only position, until holes are plenty. Returns whether it tried.
    fn keep_lanes(&mut self) -> bool {
        let Some(lane_keeper) = &mut self.lane_keeper else { return false };
        if 4 * (self.position.holes_after(self.position.served) - 1) >= self.position.rows * self.position.cols {
            (self.lane_keeper, self.evaluation) = (None, Evaluation::new(&self.position, MANY_HOLES));
            self.evaluation.begin_stage(self.position.served);
            self.evaluation.refresh(&self.position);
            return false;
        }
        let (slides, leaf) = (lane_keeper.slides(&mut self.position, &self.evaluation), &mut self.level[0]);
        if !slides.is_empty() {
            leaf.node = self.tree.grow(leaf.node, &slides);
            leaf.moves += slides.len() as u64;
            self.tree.walk(leaf.node, &mut self.position, &self.evaluation);
            self.evaluation.refresh(&self.position);
        }
        true
    }

    fn prune(&mut self, mut settled: impl FnMut(Move)) {
        let mut leaves: Vec<NodeId> = self.level.iter().map(|leaf| leaf.node).collect();
        self.tree.prune(&mut leaves, |slide| settled(self.position.to_move(slide)));
        self.level.iter_mut().zip(leaves).for_each(|(leaf, node)| leaf.node = node);
        self.prune_at = 10_000 + 3 * self.tree.size();
    }

    fn expand(&mut self, width: usize, base: u64) {
        let Beam { position, evaluation, tree, movegen, candidates, candidate_slides, .. } = self;
        let margin = if width == 1 { 0.0 } else { MARGIN };
        let mut best = f32::MAX;
        for &parent in &self.level {
            movegen.work += 60 + 8 * tree.walk(parent.node, position, evaluation) as u64;
            let (due, standing) =
                (position.places[position.served] as Square, (parent.moves as i64 - base as i64) as f32 + tree.cost);
            let mut steps = [1, position.width].map(|ahead| Slide::new(due, due + ahead));
            if evaluation.onward(steps[1]) < evaluation.onward(steps[0]) {
                steps.swap(0, 1);
            }
            for step in steps {
                let onward = standing + evaluation.onward(step);
                let blocked = position.cells[step.to as Square] != HOLE;
                if position.cells[step.to as Square] == WALL || (blocked && onward + 1.0 > best + margin) {
                    continue;
                }
                movegen.ways(position, evaluation, step, |way| {
                    let score = onward + way.cost;
                    if score < best + margin {
                        best = best.min(score);
                        let first = candidate_slides.len();
                        candidate_slides.extend_from_slice(way.slides);
                        candidates.push(Candidate {
                            score,
                            key: way.key,
                            parent,
                            slides: first..candidate_slides.len(),
                        });
                    }
                });
            }
        }
    }

    /// Keeps the best distinct candidates, but not too many that end with the same step.
    fn select(&mut self, width: usize, retrieved: bool) {
        self.movegen.work += 50 * self.candidates.len() as u64;
        self.candidates.sort_unstable_by(|a, b| a.score.total_cmp(&b.score).then(a.key.cmp(&b.key)));
        if width == 1 {
            self.candidates.truncate(1);
        } else {
            let most_per_step = if retrieved { width } else { 1 + width / 4 };
            let mut room = width;
            self.seen.clear();
            self.per_step.clear();
            self.candidates.retain(|candidate| {
                let step = self.candidate_slides[candidate.slides.end - 1];
                let kept = room > 0 && self.seen.insert(candidate.key.rotate_left(32)) && {
                    let count = self.per_step.entry((step.from, step.to)).or_default();
                    *count += 1;
                    *count <= most_per_step
                };
                room -= usize::from(kept);
                kept
            });
        }
        let best_key = self.candidates[0].key;
        self.candidates.sort_unstable_by_key(|candidate| (candidate.parent.node, candidate.slides.start));
        self.level.clear();
        for Candidate { key, parent, slides, .. } in self.candidates.drain(..) {
            let moves = parent.moves + slides.len() as u64;
            self.level.push(Leaf { node: self.tree.grow(parent.node, &self.candidate_slides[slides]), moves });
            if retrieved && key == best_key {
                let last = self.level.len() - 1;
                self.level.swap(0, last);
            }
        }
        self.candidate_slides.clear();
    }
}
