//! The levels of the beam: how one is expanded, and which of its children make the next.

use super::eval::Evaluation;
use super::lanes::{LaneKeeper, LaneWeights};
use super::movegen::MoveGenerator;
use super::presets::MANY_HOLES;
use super::tree::{NodeId, SearchTree};
use super::weights::Weights;
use crate::budget::{Meter, TurnOver};
use crate::floor::Slide;
use crate::position::Position;
use crate::search::greedy;
use fxhash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// A candidate that scores this many moves worse than the best is not kept.
const MARGIN: f32 = 12.0;
/// From this share of the turn on, a beam wider than `HURRIED_WIDTH` finishes its retrieval with one position.
const HURRY_FROM: f64 = 0.98;
const HURRIED_WIDTH: usize = 50;
/// The slides that the tree may hold beyond three times what its last pruning left.
const SLIDES_BEFORE_PRUNING: usize = 10_000;

const WORK_PER_REFRESHED_CELL: u64 = 12;
const WORK_PER_PARENT: u64 = 60;
const WORK_PER_WALKED_SLIDE: u64 = 8;
const WORK_PER_CANDIDATE: u64 = 50;

#[derive(Clone, Copy)]
struct Leaf {
    node: NodeId,
    moves: u64,
}

/// A leaf whose due pallet is this far from its door, so that it joins the search at that level.
struct Entrant {
    distance: usize,
    leaf: Leaf,
}

struct Candidate {
    score: f32,
    key: u64,
    parent: Leaf,
    slides: Range<usize>,
}

pub struct Beam {
    position: Position,
    evaluation: Evaluation,
    tree: SearchTree,
    movegen: MoveGenerator,
    lane_keeper: Option<LaneKeeper>,
    /// The rank of the pallet that is retrieved next.
    stage: usize,
    /// Best first at the end of a retrieval, in tree order otherwise.
    level: Vec<Leaf>,
    candidates: Vec<Candidate>,
    candidate_slides: Vec<Slide>,
    seen: FxHashSet<u64>,
    per_advance: FxHashMap<Option<Slide>, usize>,
    /// `None` before the first refresh.
    work_since_refresh: Option<u64>,
    prune_at: usize,
}

impl Beam {
    pub fn new(start: &Position, weights: Weights) -> Beam {
        Beam {
            position: start.clone(),
            evaluation: Evaluation::new(start, weights),
            tree: SearchTree::new(),
            movegen: MoveGenerator::default(),
            lane_keeper: None,
            stage: 0,
            level: vec![Leaf { node: 0, moves: 0 }],
            candidates: Vec::new(),
            candidate_slides: Vec::new(),
            seen: FxHashSet::default(),
            per_advance: FxHashMap::default(),
            work_since_refresh: None,
            prune_at: 0,
        }
    }

    /// Only for a beam of width one.
    pub fn keep_lanes_by(&mut self, weights: LaneWeights) {
        self.lane_keeper = Some(LaneKeeper::new(self.position.floor(), weights));
    }

    /// Retrieves the next pallet, and passes on the moves that are settled.
    pub fn retrieve(
        &mut self,
        mut width: usize,
        meter: &mut Meter,
        settled: impl FnMut(Slide),
    ) -> Result<(), TurnOver> {
        self.walk_to(self.level[0]);
        if self.tree.size() >= self.prune_at {
            self.prune(settled);
        }
        self.evaluation.begin_stage(self.stage);
        meter.spend(self.refresh_if_due())?;
        self.tree.cost = 0.0;
        let base = self.level[0].moves;
        let mut entrants = self.take_entrants();
        let farthest = entrants[entrants.len() - 1].distance;
        for distance in (1..=farthest.max(1)).rev() {
            let nearer = entrants.partition_point(|entrant| entrant.distance < distance);
            self.level.extend(entrants.drain(nearer..).map(|entrant| entrant.leaf));
            self.expand(width, base);
            let is_last = distance == 1;
            if is_last {
                entrants.drain(..).for_each(|entrant| self.carry_over(entrant.leaf, base));
            }
            let is_stuck = self.candidates.is_empty();
            if is_stuck {
                self.finish_greedily(meter)?;
            }
            self.select(width, is_last);
            let work = std::mem::take(&mut self.movegen.work);
            self.work_since_refresh = self.work_since_refresh.map(|earlier| earlier + work);
            meter.spend(work)?;
            if is_stuck {
                break;
            }
            if width > HURRIED_WIDTH && meter.share_spent() >= HURRY_FROM {
                width = 1;
            }
        }
        self.stage += 1;
        Ok(())
    }

    /// Passes on the rest of the shortest plan.
    pub fn finish(mut self, settled: impl FnMut(Slide)) {
        self.level.sort_by_key(|leaf| leaf.moves);
        self.level.truncate(1);
        self.walk_to(self.level[0]);
        self.prune(settled);
    }

    fn walk_to(&mut self, leaf: Leaf) -> usize {
        self.tree.walk(leaf.node, &mut self.position, &self.evaluation)
    }

    /// Refreshes the evaluation once the search has done as much work as that takes. Returns the work.
    fn refresh_if_due(&mut self) -> u64 {
        let work = WORK_PER_REFRESHED_CELL * self.position.floor().shape().area() as u64;
        if self.work_since_refresh.is_some_and(|since| since < work) {
            return 0;
        }
        self.evaluation.refresh(&self.position);
        self.work_since_refresh = Some(0);
        if self.keep_lanes() {
            3 * work
        } else {
            work
        }
    }

    /// Empties the level. The result is sorted by distance.
    fn take_entrants(&mut self) -> Vec<Entrant> {
        self.level.sort_unstable_by_key(|leaf| leaf.node);
        let mut entrants = Vec::with_capacity(self.level.len());
        for leaf in self.level.drain(..) {
            self.tree.walk(leaf.node, &mut self.position, &self.evaluation);
            let distance = self.position.floor().distance(self.position.places()[self.stage]);
            entrants.push(Entrant { distance, leaf });
        }
        entrants.sort_by_key(|entrant| entrant.distance);
        entrants
    }

    /// Improves the lanes of the only position, until holes are plenty. Returns whether it tried.
    fn keep_lanes(&mut self) -> bool {
        let Some(lane_keeper) = &mut self.lane_keeper else { return false };
        let spare_holes = self.position.holes_after(self.stage) - 1;
        if 4 * spare_holes >= self.position.floor().outward().len() {
            self.lane_keeper = None;
            self.evaluation = Evaluation::new(&self.position, MANY_HOLES);
            self.evaluation.begin_stage(self.stage);
            self.evaluation.refresh(&self.position);
            return false;
        }
        let slides = lane_keeper.slides(&mut self.position, &self.evaluation);
        if !slides.is_empty() {
            let leaf = &mut self.level[0];
            leaf.node = self.tree.grow(leaf.node, &slides);
            leaf.moves += slides.len() as u64;
            self.walk_to(self.level[0]);
            self.evaluation.refresh(&self.position);
        }
        true
    }

    fn prune(&mut self, settled: impl FnMut(Slide)) {
        let mut leaves: Vec<NodeId> = self.level.iter().map(|leaf| leaf.node).collect();
        self.tree.prune(&mut leaves, settled);
        for (leaf, node) in self.level.iter_mut().zip(leaves) {
            leaf.node = node;
        }
        self.prune_at = SLIDES_BEFORE_PRUNING + 3 * self.tree.size();
    }

    /// The score of the leaf that the position is at. Moves count from `base`, which keeps the floats exact.
    fn standing(&self, leaf: Leaf, base: u64) -> f32 {
        (leaf.moves as i64 - base as i64) as f32 + self.tree.cost
    }

    /// A leaf whose pallet stood on a door when it became due is a candidate as it is.
    fn carry_over(&mut self, leaf: Leaf, base: u64) {
        self.walk_to(leaf);
        let score = self.standing(leaf, base);
        self.candidates.push(Candidate { score, key: self.position.key(), parent: leaf, slides: 0..0 });
    }

    /// In a corridor, the pallet may have to let holes pass first.
    fn finish_greedily(&mut self, meter: &mut Meter) -> Result<(), TurnOver> {
        let parent = self.level[0];
        self.walk_to(parent);
        self.candidate_slides = greedy::serve_next(&self.position, meter)?;
        self.candidates.push(Candidate { score: 0.0, key: 0, parent, slides: 0..self.candidate_slides.len() });
        Ok(())
    }

    fn expand(&mut self, width: usize, base: u64) {
        let margin = if width == 1 { 0.0 } else { MARGIN };
        let mut best = f32::MAX;
        for index in 0..self.level.len() {
            let parent = self.level[index];
            let walked = self.walk_to(parent);
            self.movegen.work += WORK_PER_PARENT + WORK_PER_WALKED_SLIDE * walked as u64;
            let standing = self.standing(parent, base);
            for advance in self.advances_by_promise().into_iter().flatten() {
                let onward = standing + self.evaluation.onward(advance);
                let is_blocked = !self.position.is_hole(advance.to);
                if is_blocked && onward + 1.0 > best + margin {
                    continue;
                }
                self.movegen.ways(&mut self.position, &self.evaluation, advance, |way| {
                    let score = onward + way.cost;
                    if score < best + margin {
                        best = best.min(score);
                        let first = self.candidate_slides.len();
                        self.candidate_slides.extend_from_slice(way.slides);
                        let slides = first..self.candidate_slides.len();
                        self.candidates.push(Candidate { score, key: way.key, parent, slides });
                    }
                });
            }
        }
    }

    /// The due pallet's advances downhill, the more promising one first.
    fn advances_by_promise(&self) -> [Option<Slide>; 2] {
        let due = self.position.places()[self.stage];
        let advances = self.position.floor().downhill(due).map(|ahead| Some(Slide::new(due, due + ahead?)));
        match advances {
            [Some(one), Some(other)] if self.evaluation.onward(other) < self.evaluation.onward(one) => {
                [Some(other), Some(one)]
            }
            _ => advances,
        }
    }

    /// Makes the best candidates the new level.
    fn select(&mut self, width: usize, is_last: bool) {
        self.movegen.work += WORK_PER_CANDIDATE * self.candidates.len() as u64;
        self.candidates.sort_unstable_by(|a, b| a.score.total_cmp(&b.score).then(a.key.cmp(&b.key)));
        if width == 1 {
            self.candidates.truncate(1);
        } else {
            self.keep_diverse(width, if is_last { width } else { 1 + width / 4 });
        }
        let best_key = self.candidates[0].key;
        self.candidates.sort_unstable_by_key(|candidate| (candidate.parent.node, candidate.slides.start));
        self.level.clear();
        for Candidate { key, parent, slides, .. } in self.candidates.drain(..) {
            let moves = parent.moves + slides.len() as u64;
            let node = self.tree.grow(parent.node, &self.candidate_slides[slides]);
            self.level.push(Leaf { node, moves });
            if is_last && key == best_key {
                let last = self.level.len() - 1;
                self.level.swap(0, last);
            }
        }
        self.candidate_slides.clear();
    }

    /// Keeps the first distinct candidates, but not too many that end with the same advance.
    fn keep_diverse(&mut self, width: usize, most_per_advance: usize) {
        let mut room = width;
        self.seen.clear();
        self.per_advance.clear();
        self.candidates.retain(|candidate| {
            // The hash set looks at the low bits, and the key's high ones are better mixed.
            if room == 0 || !self.seen.insert(candidate.key.rotate_left(32)) {
                return false;
            }
            let advance = self.candidate_slides[candidate.slides.clone()].last().copied();
            let count = self.per_advance.entry(advance).or_default();
            *count += 1;
            let is_kept = *count <= most_per_advance;
            room -= usize::from(is_kept);
            is_kept
        });
    }
}
