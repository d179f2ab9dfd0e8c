//! The exact search for a single request: branch and bound over the pallet's path alone.
//!
//! Each advance of a path needs a hole: one of the first, or one that an earlier advance left behind. Bringing it costs
//! at least their distance, so an assignment of holes to advances bounds all plans with that path. The bound is nearly
//! always met. And where a search by moves drowns in the orders in which scattered holes can move, this has none.
//!
//! A path need not cross itself. Without a loop the holes reach the same places in two moves fewer, and that pays
//! for the detours round the pallet that `hole_costs` charges at any one square. That holds on a bare rectangle.

mod assignment;
mod estimate;

use super::greedy::lead_hole;
use super::{Progress, Search, Switches, Turn};
use crate::budget::TurnOver;
use crate::floor::{Floor, Slide, Square, SquareMap};
use crate::plan::Cost;
use crate::position::Position;
use crate::rules::Motion;
use assignment::Assignment;
use estimate::Estimate;

/// Each pass looks at the paths that may take so many more moves than the bound so far.
const DEEPENING: usize = 3;
/// The assignment takes memory and time that grow with the holes times the advances.
const MOST_HOLES_TIMES_ADVANCES: usize = 100_000;
/// Costs count in such parts. A detour that the bound may not charge costs a part or two, which only breaks ties.
const PARTS_PER_MOVE: usize = 1024;
const WORK_PER_NODE: u64 = 150;
const WORK_PER_COLUMN: u64 = 12;
const WORK_PER_PLANNED_MOVE: u64 = 100;

#[derive(Clone)]
struct Deepening {
    /// Every path whose bound is below this has been seen.
    seen_below: usize,
    /// The least bound of a whole path. It is below the best plan only if no plan met it.
    least_of_a_path: usize,
}

pub fn new(start: &Position, _: &Switches) -> Option<Box<dyn Search>> {
    let advances = start.total_distance();
    let is_small = (start.holes_after(0) + advances) * advances <= MOST_HOLES_TIMES_ADVANCES;
    let suits = start.requests() == 1
        && !start.floor().is_line()
        && !start.floor().has_walls()
        && start.motion() == Motion::Single
        && is_small;
    suits.then(|| Box::new(Deepening { seen_below: 0, least_of_a_path: usize::MAX }) as _)
}

impl Search for Deepening {
    fn run(&mut self, turn: &mut Turn) -> Result<Progress, TurnOver> {
        let mut paths = Paths::new(turn)?;
        self.seen_below = self.seen_below.max(paths.estimate.rest(paths.path[0], paths.first_distance(), true));
        while self.seen_below < turn.incumbent().cost.moves {
            paths.threshold = self.seen_below + DEEPENING;
            paths.extend(&Assignment::default(), paths.first_distance(), turn)?;
            self.seen_below = paths.threshold.min(turn.incumbent().cost.moves);
            self.least_of_a_path = self.least_of_a_path.min(paths.least_of_a_path);
            turn.prove(Cost::of_moves(self.seen_below.min(self.least_of_a_path)))?;
        }
        turn.prove(Cost::of_moves(self.seen_below.min(self.least_of_a_path)))?;
        Ok(Progress::Exhausted)
    }
}

/// A depth-first search over the pallet's paths.
struct Paths<'a> {
    start: &'a Position,
    estimate: Estimate<'a>,
    first_holes: Vec<Square>,
    path: Vec<Square>,
    is_on_path: SquareMap<bool>,
    /// For each advance, the cost of each hole that can serve it: the first ones, then those left on the path.
    costs: Vec<Vec<i32>>,
    threshold: usize,
    least_of_a_path: usize,
}

/// A way to go on by one advance.
struct Branch {
    bound: usize,
    square: Square,
    costs: Vec<i32>,
    assignment: Assignment,
}

impl<'a> Paths<'a> {
    fn new(turn: &mut Turn<'a>) -> Result<Paths<'a>, TurnOver> {
        let start = &turn.start.position;
        let estimate = Estimate::new(start, &mut turn.meter)?;
        let path = start.waiting().collect::<Vec<Square>>();
        let mut is_on_path = start.floor().map(false);
        is_on_path[path[0]] = true;
        let first_holes = start.holes().collect();
        Ok(Paths {
            start,
            estimate,
            first_holes,
            path,
            is_on_path,
            costs: Vec::new(),
            threshold: 0,
            least_of_a_path: usize::MAX,
        })
    }

    fn first_distance(&self) -> usize {
        self.start.floor().distance(self.path[0])
    }

    /// Tries all ways on from the path, which has come as near to a door as `record`.
    fn extend(&mut self, assignment: &Assignment, record: usize, turn: &mut Turn) -> Result<(), TurnOver> {
        let floor = self.start.floor();
        let columns = self.first_holes.len() + self.path.len();
        turn.meter.spend(WORK_PER_NODE + WORK_PER_COLUMN * columns as u64)?;
        for branch in self.branches(assignment, record) {
            if branch.bound >= self.threshold.min(turn.incumbent().cost.moves) {
                break;
            }
            self.path.push(branch.square);
            self.costs.push(branch.costs);
            self.is_on_path[branch.square] = true;
            if floor.is_door(branch.square) {
                self.least_of_a_path = self.least_of_a_path.min(branch.bound);
                turn.meter.spend(WORK_PER_PLANNED_MOVE * branch.bound as u64 + floor.map_size() as u64)?;
                turn.offer(&self.plan(&branch.assignment))?;
            } else {
                self.extend(&branch.assignment, record.min(floor.distance(branch.square)), turn)?;
            }
            self.is_on_path[branch.square] = false;
            self.costs.pop();
            self.path.pop();
        }
        Ok(())
    }

    /// Those below the threshold, the most promising first.
    fn branches(&mut self, before: &Assignment, record: usize) -> Vec<Branch> {
        let floor = self.start.floor();
        let advances = self.path.len();
        let mut branches = Vec::new();
        for square in floor.neighbours(self.path[advances - 1]).filter(|&square| !self.is_on_path[square]) {
            let distance = floor.distance(square);
            let rest = self.estimate.rest(square, record.min(distance), distance < record);
            if advances + before.cost() / PARTS_PER_MOVE + rest >= self.threshold {
                continue;
            }
            self.costs.push(self.hole_costs(square));
            let assignment = before.with_last_row(&self.costs);
            let costs = self.costs.pop().unwrap_or_default();
            branches.push(Branch {
                bound: advances + assignment.cost() / PARTS_PER_MOVE + rest,
                square,
                costs,
                assignment,
            });
        }
        branches.sort_by_key(|branch| branch.bound);
        branches
    }

    /// The least that each hole takes to reach the square of the next advance.
    ///
    /// A hole that the pallet has kept right behind it must go round it, in two more moves. Two holes can share the
    /// pallet's moving aside, so one that waited for two advances is charged one move, and an older one none.
    fn hole_costs(&self, front: Square) -> Vec<i32> {
        let floor = self.start.floor();
        let advances = self.path.len();
        let pallet = self.path[advances - 1];
        let ahead = Slide::new(pallet, front).offset();
        let went_straight = advances > 1 && self.path[advances - 2] + ahead == pallet;
        let cost = |hole: Square, is_just_left: bool, is_left_before: bool| {
            let detour = gap_round(floor, hole, front, pallet).map_or(0, |gap| gap - floor.gap(hole, front));
            let charged = match () {
                _ if is_just_left => detour,
                _ if is_left_before && went_straight && floor.gap(hole, pallet) == 2 => detour / 2,
                _ => 0,
            };
            ((floor.gap(hole, front) + charged) * PARTS_PER_MOVE + detour - charged) as i32
        };
        let first = self.first_holes.iter().map(|&hole| cost(hole, advances == 1, advances == 2));
        let left = (0..advances - 1).map(|at| cost(self.path[at], at + 2 == advances, at + 3 == advances));
        first.chain(left).collect()
    }

    /// Makes the plan of a whole path. Each hole sets out when its way round the pallet is shortest, and as late as
    /// that allows.
    fn plan(&self, assignment: &Assignment) -> Vec<Slide> {
        let floor = self.start.floor();
        let mut trips = vec![Vec::new(); self.costs.len()];
        for (advance, column) in assignment.columns().into_iter().enumerate() {
            let left_at = column.checked_sub(self.first_holes.len());
            let hole = left_at.map_or_else(|| self.first_holes[column], |at| self.path[at]);
            let front = self.path[advance + 1];
            let times = (left_at.map_or(0, |at| at + 1)..=advance).rev();
            let time = times
                .min_by_key(|&time| gap_round(floor, hole, front, self.path[time]).unwrap_or(usize::MAX))
                .unwrap_or(advance);
            trips[time].push((hole, front));
        }
        let mut position = self.start.clone();
        let mut slides = Vec::new();
        for (time, trips) in trips.into_iter().enumerate() {
            let advance = Slide::new(self.path[time], self.path[time + 1]);
            for (hole, front) in trips {
                bring_hole(&mut position, hole, front, advance.from, &mut slides);
            }
            // Trips can get in each other's way, which the assignment does not know.
            let nearest = position.holes().min_by_key(|&hole| gap_round(floor, hole, advance.to, advance.from));
            bring_hole(&mut position, nearest.unwrap_or(advance.to), advance.to, advance.from, &mut slides);
            position.shift(advance);
            slides.push(advance);
        }
        slides
    }
}

/// Leaves a hole at `goal` in place of the one at `hole`, if there is the one and not the other.
fn bring_hole(position: &mut Position, hole: Square, goal: Square, pallet: Square, slides: &mut Vec<Slide>) {
    if !position.is_hole(hole) || position.is_hole(goal) {
        return;
    }
    let floor = position.floor();
    let next = |&at: &Square| {
        let rest = gap_round(floor, at, goal, pallet)?.checked_sub(1)?;
        let toward = floor.toward(at, goal).into_iter().flatten().map(|offset| at + offset);
        toward.chain(floor.neighbours(at)).find(|&near| gap_round(floor, near, goal, pallet) == Some(rest))
    };
    let way: Vec<Square> = std::iter::successors(Some(hole), next).collect();
    for slide in lead_hole(position, &way) {
        position.shift(slide);
        slides.push(slide);
    }
}

/// The distance between two squares by a way that avoids a third. `None` if that is one of them.
fn gap_round(floor: &Floor, one: Square, other: Square, avoided: Square) -> Option<usize> {
    let gap = floor.gap(one, other);
    if !floor.spans(one, other).contains(&0) || floor.gap(one, avoided) + floor.gap(avoided, other) > gap {
        return Some(gap);
    }
    (one != avoided && other != avoided).then_some(gap + 2)
}
