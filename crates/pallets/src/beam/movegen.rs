//! The ways to bring the pallet that is due one step nearer the door.
//!
//! A step takes a hole nearby, may let it draw a convoy of later pallets forward, and then leads it to the cell
//! in front of the pallet by the shortest route that does the later pallets most good.

use super::eval::Evaluation;
use crate::position::{key_of, Position, Slide, Square, HOLE, WALL};

const HOLES_TRIED: usize = 3;
/// A hole this much farther than the nearest is still tried. Less than 2 could leave no way at all.
const HOLE_SLACK: usize = 2;
const CONVOY_MOVES: usize = 40;
/// A route across more cells than this starts straight, so that its cost follows its length.
const LARGEST_ROUTE_AREA: usize = 12_000;
const BLOCKED: f32 = 1e9;

/// One way to take a step: its slides, their count plus the change in the evaluation, and the key after them.
pub struct Step<'a> {
    pub slides: &'a [Slide],
    pub cost: f32,
    pub key: u64,
}

#[derive(Default)]
pub struct MoveGenerator {
    holes: Vec<(f32, Square)>,
    slides: Vec<Slide>,
    costs: Vec<f32>,
    convoy_moves_left: usize,
    pub work: u64,
}

struct StepSearch<'a, F> {
    position: &'a mut Position,
    evaluation: &'a Evaluation,
    step: Slide,
    offer: F,
    offers: usize,
}

impl MoveGenerator {
    /// Offers at least one way, unless the store is one cell wide and the way is blocked.
    pub fn ways(&mut self, position: &mut Position, evaluation: &Evaluation, step: Slide, offer: impl FnMut(Step)) {
        let (front, mut search) = (step.to as Square, StepSearch { position, evaluation, step, offer, offers: 0 });
        self.slides.clear();
        if search.position.cells[front] == HOLE {
            return self.finish(&mut search, 0.0, 0);
        }
        self.find_holes(search.position, evaluation, front);
        let mut tried = 0;
        for index in 0..self.holes.len() {
            let offers = search.offers;
            self.convoy_moves_left = CONVOY_MOVES;
            self.lead(&mut search, self.holes[index].1, 0.0, true);
            tried += usize::from(search.offers > offers);
            if tried == HOLES_TRIED {
                break;
            }
        }
    }

    fn find_holes(&mut self, position: &Position, evaluation: &Evaluation, front: Square) {
        let mut radius = 1 + HOLE_SLACK;
        loop {
            let mut nearest = usize::MAX - HOLE_SLACK;
            self.holes.clear();
            position.holes_within(front, radius, |hole| {
                nearest = nearest.min(position.gap(hole, front));
                self.holes.push((position.gap(hole, front) as f32 + evaluation.hole_worth(hole), hole));
            });
            self.work += 15 * radius as u64 + 5 * self.holes.len() as u64;
            if nearest + HOLE_SLACK <= radius {
                self.holes.retain(|hole| position.gap(hole.1, front) <= nearest + HOLE_SLACK);
                return self.holes.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
            radius = (nearest + HOLE_SLACK).min(2 * radius);
        }
    }

    /// Routes the hole from here, and from every place that a useful detour takes it to.
    fn lead(&mut self, search: &mut StepSearch<impl FnMut(Step)>, hole: Square, cost: f32, may_sidestep: bool) {
        let (front, due) = (search.step.to as Square, search.step.from as Square);
        self.route(search, hole, cost);
        let (here, there, gap) =
            (search.position.split(hole), search.position.split(front), search.position.gap(hole, front));
        let in_line = here.0 == there.0 || here.1 == there.1;
        for next in search.position.around(hole) {
            let (rank, slide) = (search.position.cells[next], Slide::new(next, hole));
            if rank >= WALL || next == due || search.position.gap(next, front) < gap {
                continue;
            }
            let change = search.evaluation.change(rank, slide);
            let draws = change < -1.5 && (rank as usize) < search.position.requests() && self.convoy_moves_left > 0;
            let aside = search.position.split(next);
            let sidesteps = may_sidestep && in_line && gap > 1 && aside.0 != there.0 && aside.1 != there.1;
            if draws || sidesteps {
                self.convoy_moves_left -= usize::from(draws);
                search.position.shift(slide);
                self.slides.push(slide);
                self.lead(search, next, cost + 1.0 + change, draws);
                self.slides.pop();
                search.position.shift(Slide::new(hole, next));
            }
        }
    }

    /// Offers the best shortest route from the hole to the front, if pallets line one all the way.
    fn route(&mut self, search: &mut StepSearch<impl FnMut(Step)>, hole: Square, cost: f32) {
        let (position, evaluation, front) = (&*search.position, search.evaluation, search.step.to as Square);
        let (from, to) = (position.split(hole), position.split(front));
        let (rows, cols) = (from.0.abs_diff(to.0), from.1.abs_diff(to.1));
        let down = if to.0 > from.0 { position.width } else { position.width.wrapping_neg() };
        let across = if to.1 > from.1 { 1 } else { usize::MAX };
        let hop = |at: Square, by: usize| {
            let next = at.wrapping_add(by);
            let rank = position.cells[next];
            if rank == HOLE || next == search.step.from as Square {
                BLOCKED
            } else {
                1.0 + evaluation.change(rank, Slide::new(next, at))
            }
        };
        let (mark, mut at, mut rows, mut cols, mut cost) = (self.slides.len(), hole, rows, cols, cost);
        while rows * cols > LARGEST_ROUTE_AREA {
            let (by, left) = if rows > cols { (down, &mut rows) } else { (across, &mut cols) };
            *left -= 1;
            cost += hop(at, by);
            self.slides.push(Slide::new(at.wrapping_add(by), at));
            at = at.wrapping_add(by);
        }
        // `costs` holds the cheapest way to the front, by the rows and the columns still to go.
        self.costs.clear();
        self.costs.push(0.0);
        for row in 0..=rows {
            for col in usize::from(row == 0)..=cols {
                let square = front.wrapping_sub(down.wrapping_mul(row)).wrapping_sub(across.wrapping_mul(col));
                let index = self.costs.len();
                let by_row = if row > 0 { self.costs[index - cols - 1] + hop(square, down) } else { BLOCKED };
                let by_col = if col > 0 { self.costs[index - 1] + hop(square, across) } else { BLOCKED };
                self.costs.push(if by_row < by_col { by_row } else { by_col });
            }
        }
        self.work += 30 + 10 * self.costs.len() as u64;
        let (mut index, mut key) = (self.costs.len() - 1, 0);
        cost += self.costs[index];
        if cost < BLOCKED / 2.0 {
            while index > 0 {
                let by_row = index > cols && self.costs[index] == self.costs[index - cols - 1] + hop(at, down);
                let next = at.wrapping_add(if by_row { down } else { across });
                index -= if by_row { cols + 1 } else { 1 };
                self.slides.push(Slide::new(next, at));
                at = next;
            }
            for slide in &self.slides[mark..] {
                let rank = position.cells[slide.from as Square];
                key ^= key_of(rank, slide.from) ^ key_of(rank, slide.to);
            }
            self.finish(search, cost, key);
        }
        self.slides.truncate(mark);
    }

    fn finish(&mut self, search: &mut StepSearch<impl FnMut(Step)>, cost: f32, route_key: u64) {
        let (step, rank) = (search.step, search.position.served as u32);
        let key = search.position.key ^ route_key ^ key_of(rank, step.from) ^ key_of(rank, step.to);
        self.slides.push(step);
        (search.offer)(Step { slides: &self.slides, cost: cost + 1.0 + search.evaluation.change(rank, step), key });
        self.slides.pop();
        search.offers += 1;
        self.work += 40;
    }
}
