//! A beam search whose levels are the steps of the pallet that is due.
//!
//! All positions in a level have served the same pallets and have the next one equally far from the door.
//! So they compare fairly by their moves so far and the forecast of what the rest will cost.

mod floor;
mod forecast;
mod steps;
mod taste;
mod tending;
mod trail;

use crate::instance::Instance;
use crate::meter::Meter;
use crate::moves::Move;
use floor::{Floor, Slide, Spot, WALL};
use forecast::Forecast;
use fxhash::{FxHashMap, FxHashSet};
use std::ops::Range;
use steps::Stepper;
pub use taste::Taste;
use tending::Tender;
use trail::{NodeId, Trail};

pub(crate) const WIDEST: usize = 20_000;
/// A candidate that scores this many moves worse than the best is not kept.
const MARGIN: f32 = 12.0;
/// From this share of the budget on, a retrieval is finished in haste.
const LAST_CALL: f64 = 0.98;
const WORK_PER_REFRESHED_CELL: u64 = 12;

/// How many positions a level keeps.
#[derive(Clone, Copy)]
pub(crate) enum Width {
    Fixed(usize),
    /// As many as let the search end when this share of the budget is spent, starting from that many.
    Until(f64, usize),
    /// One, whose lanes are tended between retrievals.
    Tended,
}

#[derive(Clone, Copy)]
struct Position {
    node: NodeId,
    moves: u64,
}

struct Candidate {
    score: f32,
    key: u64,
    parent: Position,
    slides: Range<usize>,
}

pub(crate) struct Beam {
    floor: Floor,
    forecast: Forecast,
    trail: Trail,
    stepper: Stepper,
    tender: Option<Tender>,
    /// Best first at the end of a retrieval, in tree order otherwise.
    level: Vec<Position>,
    candidates: Vec<Candidate>,
    candidate_slides: Vec<Slide>,
    seen: FxHashSet<u64>,
    crowds: FxHashMap<(u32, u32), usize>,
    work_since_refresh: u64,
    prune_at: usize,
}

/// Plans the whole order, or gives up with `None` if the meter runs out.
pub(crate) fn search(instance: &Instance, taste: Taste, width: Width, meter: &mut Meter) -> Option<Vec<Move>> {
    let (mut beam, mut plan) = (Beam::new(instance, taste), Vec::new());
    let mut steps_left: f64 = instance.requests.iter().map(|&cell| instance.distance(cell) as f64).sum();
    let mut now = if let Width::Fixed(first) | Width::Until(_, first) = width { first } else { 1 };
    beam.tender = matches!(width, Width::Tended).then(Tender::default);
    let (mut spent, mut recent_cost, mut recent_nodes) = (meter.spent(), 0.0, 0.0);
    for &cell in &instance.requests {
        beam.retrieve(now, meter, |made| plan.push(made));
        if meter.spent() >= 1.0 {
            return None;
        }
        if let Width::Until(goal, _) = width {
            let (before, steps) = (std::mem::replace(&mut spent, meter.spent()), instance.distance(cell) as f64);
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

impl Beam {
    pub fn new(instance: &Instance, taste: Taste) -> Beam {
        let floor = Floor::new(instance);
        let (stepper, candidates, candidate_slides, seen, crowds) = Default::default();
        let (forecast, level) = (Forecast::new(&floor, taste), vec![Position { node: 0, moves: 0 }]);
        let (trail, work_since_refresh) = (Trail::new(), u64::MAX / 2);
        Beam {
            floor,
            forecast,
            trail,
            stepper,
            tender: None,
            level,
            candidates,
            candidate_slides,
            seen,
            crowds,
            work_since_refresh,
            prune_at: 0,
        }
    }

    /// Retrieves the next pallet, and passes on the moves that are settled.
    pub fn retrieve(&mut self, mut width: usize, meter: &mut Meter, settled: impl FnMut(Move)) {
        self.trail.walk(self.level[0].node, &mut self.floor, &self.forecast);
        if self.trail.size() >= self.prune_at {
            self.prune(settled);
        }
        let stage = self.floor.served;
        self.forecast.begin_stage(stage);
        let refresh_work = WORK_PER_REFRESHED_CELL * (self.floor.rows * self.floor.cols) as u64;
        if self.work_since_refresh >= refresh_work {
            self.forecast.refresh(&self.floor);
            self.work_since_refresh = 0;
            meter.charge(refresh_work * if self.tend() { 3 } else { 1 });
        }
        self.trail.outlook = 0.0;
        let base = self.level[0].moves;
        // Positions join the search at the level of their own distance.
        self.level.sort_unstable_by_key(|position| position.node);
        let mut waiting: Vec<(usize, Position)> = Vec::with_capacity(self.level.len());
        for position in self.level.drain(..) {
            self.trail.walk(position.node, &mut self.floor, &self.forecast);
            waiting.push((self.floor.gap(self.floor.places[stage] as Spot, self.floor.door), position));
        }
        waiting.sort_by_key(|entry| entry.0);
        for distance in (1..=waiting[waiting.len() - 1].0).rev() {
            self.level
                .extend(waiting.drain(waiting.partition_point(|entry| entry.0 < distance)..).map(|entry| entry.1));
            self.expand(width, base);
            self.select(width, distance == 1);
            let work = std::mem::take(&mut self.stepper.work);
            self.work_since_refresh += work;
            meter.charge(work);
            if width > 50 && meter.spent() >= LAST_CALL {
                width = 1;
            }
        }
    }

    /// Passes on the rest of the shortest plan.
    pub fn finish(mut self, settled: impl FnMut(Move)) {
        self.level.sort_by_key(|position| position.moves);
        self.level.truncate(1);
        self.trail.walk(self.level[0].node, &mut self.floor, &self.forecast);
        self.prune(settled);
    }

    /// Improves the lanes of the only position, until holes are plenty. Returns whether it tried.
    fn tend(&mut self) -> bool {
        let Some(tender) = &mut self.tender else { return false };
        if 4 * self.floor.served >= self.floor.rows * self.floor.cols {
            (self.tender, self.forecast) = (None, Forecast::new(&self.floor, Taste::OPEN_FLOOR));
            self.forecast.begin_stage(self.floor.served);
            self.forecast.refresh(&self.floor);
            return false;
        }
        let (slides, position) = (tender.errands(&mut self.floor, &self.forecast), &mut self.level[0]);
        if !slides.is_empty() {
            position.node = self.trail.grow(position.node, &slides);
            position.moves += slides.len() as u64;
            self.trail.walk(position.node, &mut self.floor, &self.forecast);
            self.forecast.refresh(&self.floor);
        }
        true
    }

    fn prune(&mut self, mut settled: impl FnMut(Move)) {
        let mut leaves: Vec<NodeId> = self.level.iter().map(|position| position.node).collect();
        self.trail.prune(&mut leaves, |slide| settled(self.floor.to_move(slide)));
        self.level.iter_mut().zip(leaves).for_each(|(position, leaf)| position.node = leaf);
        self.prune_at = 10_000 + 3 * self.trail.size();
    }

    fn expand(&mut self, width: usize, base: u64) {
        let Beam { floor, forecast, trail, stepper, candidates, candidate_slides, .. } = self;
        let margin = if width == 1 { 0.0 } else { MARGIN };
        let mut best = f32::MAX;
        for &parent in &self.level {
            stepper.work += 60 + 8 * trail.walk(parent.node, floor, forecast) as u64;
            let (due, standing) =
                (floor.places[floor.served] as Spot, (parent.moves as i64 - base as i64) as f32 + trail.outlook);
            let mut steps = [1, floor.width].map(|ahead| Slide::new(due, due + ahead));
            if forecast.onward(steps[1]) < forecast.onward(steps[0]) {
                steps.swap(0, 1);
            }
            for step in steps {
                let onward = standing + forecast.onward(step);
                let blocked = floor.cells[step.to as Spot] != floor::HOLE;
                if floor.cells[step.to as Spot] == WALL || (blocked && onward + 1.0 > best + margin) {
                    continue;
                }
                stepper.ways(floor, forecast, step, |way| {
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
        self.stepper.work += 50 * self.candidates.len() as u64;
        self.candidates.sort_unstable_by(|a, b| a.score.total_cmp(&b.score).then(a.key.cmp(&b.key)));
        if width == 1 {
            self.candidates.truncate(1);
        } else {
            let crowd = if retrieved { width } else { 1 + width / 4 };
            let mut room = width;
            self.seen.clear();
            self.crowds.clear();
            self.candidates.retain(|candidate| {
                let step = self.candidate_slides[candidate.slides.end - 1];
                let kept = room > 0 && self.seen.insert(candidate.key.rotate_left(32)) && {
                    let count = self.crowds.entry((step.from, step.to)).or_default();
                    *count += 1;
                    *count <= crowd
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
            self.level.push(Position { node: self.trail.grow(parent.node, &self.candidate_slides[slides]), moves });
            if retrieved && key == best_key {
                let last = self.level.len() - 1;
                self.level.swap(0, last);
            }
        }
        self.candidate_slides.clear();
    }
}
