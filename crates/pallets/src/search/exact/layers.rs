//! One breadth-first search with layers of a limited width.

use super::heuristic::Heuristic;
use super::packed::{Packed, Packer};
use crate::bound::Remaining;
use crate::budget::{Meter, TurnOver};
use crate::plan::PlanBuilder;
use crate::plan::{Cost, Plan};
use crate::position::Start;
use crate::rules::Goal;
use fxhash::FxHashMap;

/// Positions whose parents are remembered, at 8 bytes each.
const MOST_POSITIONS: usize = 40_000_000;
/// The memory that is left is shared as if so many layers were to come, at most.
const LAYERS_AHEAD: usize = 20;
const VISITED_PER_WIDTH: usize = 32;
const MOST_VISITED: usize = 1 << 22;
/// A group is narrowed when it has twice the width and so many more.
const SPARE_CHILDREN: usize = 4096;
/// In the ranking of positions, a step of the lower bound counts as so many likely moves.
const MOVES_PER_STEP: f32 = 4.0;
/// The groups that have served most are the leaders, and each may take this share of the room left.
const LEADER_SHARE: f64 = 0.6;

const WORK_PER_SLOT: u64 = 8;
const WORK_PER_PARENT: u64 = 100;
const WORK_PER_CHILD: u64 = 60;
const WORK_PER_CHILD_AND_HOLE: u64 = 3;
const WORK_PER_CHILD_AND_REQUEST: u64 = 5;

pub struct Found {
    /// Better than the known plan.
    pub plan: Option<Plan>,
    pub lower_bound: Cost,
}

/// How a position was reached. The parent is an index into the history, and past its end for the start.
#[derive(Clone, Copy)]
struct Link {
    parent: u32,
    /// Which of the parent's steps it was.
    choice: u32,
}

/// What it has cost to reach a position.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Spent {
    objective: u32,
    moves: u32,
}

#[derive(Clone, Copy)]
struct Child {
    position: Packed,
    link: Link,
    likely: f32,
    spent: Spent,
    at_least: Cost,
}

#[derive(Clone, Copy)]
struct Parent {
    position: Packed,
    served: u32,
    spent: Spent,
    id: u32,
}

/// The positions of one layer that have served as many pallets.
#[derive(Default)]
struct Group {
    children: Vec<Child>,
    /// The least that each has cost.
    seen: FxHashMap<Packed, Spent>,
    /// Once some were dropped, a newcomer must promise more than this.
    cutoff: Option<f32>,
}

impl Group {
    /// Unless the position has been reached as cheaply.
    fn add(&mut self, child: Child) {
        let least = self.seen.entry(child.position).or_insert(Spent { objective: u32::MAX, moves: 0 });
        if child.spent < *least {
            *least = child.spent;
            self.children.push(child);
        }
    }

    /// Keeps the best, and returns the least bound among the others.
    fn narrow(&mut self, width: usize) -> Cost {
        if self.children.len() <= width {
            return Cost::MAX;
        }
        self.children.select_nth_unstable_by(width, |a, b| a.likely.total_cmp(&b.likely));
        self.cutoff = Some(self.children[width].likely);
        self.children.drain(width..).map(|child| child.at_least).min().unwrap_or(Cost::MAX)
    }
}

/// The positions of earlier layers. It has a fixed size, and may forget one, which costs only time.
struct Visited(Vec<Visit>);

#[derive(Clone, Copy)]
struct Visit {
    position: Packed,
    served: u32,
    objective: u32,
}

impl Visited {
    fn slot(&self, position: Packed) -> usize {
        (fxhash::hash64(&position) >> 32) as usize & (self.0.len() - 1)
    }

    /// Whether the position was reached before for less. An earlier step need not mean a shorter total wait.
    fn outdoes(&self, new: Visit) -> bool {
        let old = self.0[self.slot(new.position)];
        old.position == new.position && old.served == new.served && old.objective < new.objective
    }

    fn insert(&mut self, visit: Visit) {
        let slot = self.slot(visit.position);
        self.0[slot] = visit;
    }
}

pub struct Layers<'a> {
    start: &'a Start,
    packer: Packer,
    heuristic: Heuristic,
    width: usize,
    history: Vec<Link>,
    visited: Visited,
    /// By the pallets served.
    groups: Vec<Group>,
    /// The least bound of a position that was dropped for width.
    least_dropped: Cost,
}

impl<'a> Layers<'a> {
    pub fn new(
        start: &'a Start,
        heuristic: Heuristic,
        width: usize,
        meter: &mut Meter,
    ) -> Result<Layers<'a>, TurnOver> {
        let slots = (VISITED_PER_WIDTH * width).next_power_of_two().min(MOST_VISITED);
        meter.spend(WORK_PER_SLOT * (slots + start.floor().map_size()) as u64)?;
        let packer = Packer::new(start);
        let visited = Visited(vec![Visit { position: packer.start(), served: 0, objective: 0 }; slots]);
        let groups = (0..=start.requests()).map(|_| Group::default()).collect();
        Ok(Layers { start, packer, heuristic, width, history: Vec::new(), visited, groups, least_dropped: Cost::MAX })
    }

    pub fn search(mut self, mut known: Cost, meter: &mut Meter) -> Result<Found, TurnOver> {
        let mut layer =
            vec![Parent { position: self.packer.start(), served: 0, spent: Spent::default(), id: u32::MAX }];
        let mut best = None;
        // By either goal, a plan has no more steps than its objective.
        for steps in 1..=known.objective {
            let layers_left = (known.objective + 1).saturating_sub(steps).clamp(1, LAYERS_AHEAD);
            let width = self.width.min((MOST_POSITIONS - self.history.len()) / layers_left / 2);
            for &parent in &layer {
                meter.spend(WORK_PER_PARENT)?;
                self.expand(parent, Layer { steps, width, known }, meter)?;
            }
            let finished = std::mem::take(&mut self.groups[self.start.requests()]).children;
            if let Some(last) = finished.iter().min_by_key(|child| child.spent) {
                known = last.at_least;
                best = Some(last.link);
                // A plan of more steps can still have a shorter total wait.
                if self.start.rules().goal == Goal::Makespan {
                    break;
                }
            }
            layer = self.next_layer(width);
            if layer.is_empty() {
                break;
            }
        }
        Ok(Found { plan: best.map(|last| self.plan_ending_with(last)), lower_bound: known.min(self.least_dropped) })
    }

    /// Puts the children in their groups.
    fn expand(&mut self, parent: Parent, layer: Layer, meter: &mut Meter) -> Result<(), TurnOver> {
        let requests = self.start.requests();
        let objective = match self.start.rules().goal {
            Goal::Makespan => layer.steps as u32,
            Goal::Wait => parent.spent.objective + requests as u32 - parent.served,
        };
        let mut choices = 0;
        self.packer.expand(parent.position, parent.served as usize, |packer, slides, squares| {
            let link = Link { parent: parent.id, choice: choices };
            choices += 1;
            let holes = squares.holes();
            let wanted = squares.wanted();
            meter.spend(
                WORK_PER_CHILD
                    + WORK_PER_CHILD_AND_REQUEST * wanted.len() as u64
                    + WORK_PER_CHILD_AND_HOLE * holes.len() as u64,
            )?;
            let spent = Spent { objective, moves: parent.spent.moves + slides.len() as u32 };
            let rest = Remaining { start: self.start, holes, wanted }.cost();
            let at_least =
                Cost { objective: objective as usize + rest.objective, moves: spent.moves as usize + rest.moves };
            if at_least >= layer.known {
                return Ok(());
            }
            let for_steps = if self.start.motion().has_steps() {
                MOVES_PER_STEP * (at_least.objective - layer.steps) as f32
            } else {
                0.0
            };
            let likely = self.heuristic.likely(squares) + for_steps;
            let served = requests - wanted.len();
            let group = &mut self.groups[served];
            if group.cutoff.is_some_and(|cutoff| likely >= cutoff) {
                self.least_dropped = self.least_dropped.min(at_least);
                return Ok(());
            }
            let position = packer.pack(squares);
            if !self.visited.outdoes(Visit { position, served: served as u32, objective }) {
                group.add(Child { position, link, likely, spent, at_least });
            }
            if group.children.len() > 2 * layer.width + SPARE_CHILDREN {
                self.least_dropped = self.least_dropped.min(group.narrow(layer.width));
            }
            Ok(())
        })
    }

    fn next_layer(&mut self, width: usize) -> Vec<Parent> {
        let mut layer = Vec::new();
        for (served, group) in self.groups.iter_mut().enumerate().rev() {
            if self.start.motion().has_steps() {
                group.children.retain(|child| child.spent == group.seen[&child.position]);
            }
            let room = (LEADER_SHARE * (width - layer.len()) as f64) as usize;
            self.least_dropped = self.least_dropped.min(group.narrow(room));
            for Child { position, link, spent, .. } in std::mem::take(group).children {
                self.visited.insert(Visit { position, served: served as u32, objective: spent.objective });
                layer.push(Parent { position, served: served as u32, spent, id: self.history.len() as u32 });
                self.history.push(link);
            }
        }
        layer
    }

    /// Follows the choices from the start again.
    fn plan_ending_with(&mut self, last: Link) -> Plan {
        let links: Vec<Link> =
            std::iter::successors(Some(last), |link| self.history.get(link.parent as usize).copied()).collect();
        let mut builder = PlanBuilder::new(self.start.store.clone());
        let mut position = self.packer.start();
        let mut served = 0;
        for link in links.iter().rev() {
            let mut choices = 0..link.choice;
            let _ = self.packer.expand(position, served, |packer, slides, squares| {
                if choices.next().is_some() {
                    return Ok(());
                }
                builder.add_step(slides);
                position = packer.pack(squares);
                served = self.start.requests() - squares.wanted().len();
                Err(())
            });
        }
        builder.take_plan()
    }
}

/// The layer that is being made.
#[derive(Clone, Copy)]
struct Layer {
    steps: usize,
    width: usize,
    known: Cost,
}
