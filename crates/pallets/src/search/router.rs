//! Finds the cheapest way to bring a hole to a square: A* from that square to the holes nearest to it.

use crate::floor::{Floor, Slide, Square, SquareMap};
use crate::position::{Occupant, Position, Rank};

/// The search aims at so many holes, and ends at any.
const HOLES_AIMED_AT: usize = 3;
/// None of them is farther than the nearest by more than this.
const HOLE_SLACK: usize = 3;
/// One long way round a wall must not slow all the searches after it.
const MOST_BUCKETS_KEPT: usize = 1024;
const WORK_PER_BUCKET: u64 = 2;
const WORK_PER_VISIT: u64 = 45;

#[derive(Clone, Copy, Default)]
struct Visit {
    search: u32,
    cost: u32,
    /// The square whose pallet moves here.
    from: Square,
}

#[derive(Clone)]
pub struct Router {
    visits: SquareMap<Visit>,
    search: u32,
    /// By how far their estimates lie above the first. The newest goes first, which heads straight for the goal.
    open: Vec<Vec<(Square, u32)>>,
    holes: Vec<(usize, Square)>,
    /// Of equal routes it then takes one that leads away from the doors, which spares the holes that lie ahead.
    prefers_far_holes: bool,
    pub work: u64,
}

impl Router {
    pub fn new(floor: &Floor) -> Router {
        Router {
            visits: floor.map(Visit::default()),
            search: 0,
            open: Vec::new(),
            holes: Vec::new(),
            prefers_far_holes: false,
            work: 0,
        }
    }

    pub fn preferring_far_holes(floor: &Floor) -> Router {
        Router { prefers_far_holes: true, ..Router::new(floor) }
    }

    /// Fills `route` with the slides that empty `goal`, whose pallet is the last to move. `extra_cost` is that of a
    /// wanted pallet's slide, or `None` if it must stay. Returns whether there is a route.
    pub fn route(
        &mut self,
        position: &Position,
        goal: Square,
        extra_cost: impl Fn(Rank, Slide) -> Option<u32>,
        route: &mut Vec<Slide>,
    ) -> bool {
        self.find_holes(position, goal);
        let holes = std::mem::take(&mut self.holes);
        let estimate =
            |square: Square| holes.iter().map(|hole| position.floor().gap(square, hole.1)).min().unwrap_or(0) as u32;
        let found = self.search(position, goal, estimate, extra_cost);
        self.holes = holes;
        route.clear();
        let Some(mut to) = found else { return false };
        while to != goal {
            route.push(Slide::new(self.visits[to].from, to));
            to = self.visits[to].from;
        }
        true
    }

    fn find_holes(&mut self, position: &Position, goal: Square) {
        self.work +=
            position.nearest_holes(goal, HOLE_SLACK, |hole| Some(position.floor().gap(hole, goal)), &mut self.holes);
        self.holes.sort_unstable();
        self.holes.truncate(HOLES_AIMED_AT);
    }

    fn search(
        &mut self,
        position: &Position,
        goal: Square,
        estimate: impl Fn(Square) -> u32,
        extra_cost: impl Fn(Rank, Slide) -> Option<u32>,
    ) -> Option<Square> {
        self.search += 1;
        self.work += WORK_PER_BUCKET * self.open.len() as u64;
        self.open.truncate(MOST_BUCKETS_KEPT);
        self.open.iter_mut().for_each(Vec::clear);
        self.open.resize_with(self.open.len().max(1), Vec::new);
        self.open[0].push((goal, 0));
        self.visits[goal] = Visit { search: self.search, cost: 0, from: goal };
        let least = estimate(goal);
        let mut level = 0;
        while level < self.open.len() {
            let Some((from, cost)) = self.open[level].pop() else {
                level += 1;
                continue;
            };
            if position.is_hole(from) {
                return Some(from);
            }
            if cost > self.visits[from].cost {
                continue;
            }
            self.work += WORK_PER_VISIT;
            let mut around = position.floor().around(from);
            if self.prefers_far_holes {
                around.sort_by_key(|&to| position.floor().distance(to));
            }
            for to in around {
                let extra =
                    position.occupant(from).rank().map_or(Some(0), |rank| extra_cost(rank, Slide::new(from, to)));
                let Some(cost) =
                    extra.filter(|_| position.occupant(to) != Occupant::Wall).map(|extra| cost + 1 + extra)
                else {
                    continue;
                };
                if self.visits[to].search != self.search || cost < self.visits[to].cost {
                    self.visits[to] = Visit { search: self.search, cost, from };
                    let level = (cost + estimate(to) - least) as usize;
                    self.open.resize_with(self.open.len().max(level + 1), Vec::new);
                    self.open[level].push((to, cost));
                }
            }
        }
        None
    }
}
