//! The ways to bring the pallet that is due one advance nearer the door.
//!
//! An advance takes a hole nearby, may let it draw a convoy of later pallets forward, and then leads it to the cell
//! in front of the pallet by the shortest route that does the later pallets most good.

use super::eval::Evaluation;
use crate::floor::{Axis, Offset, Slide, Square};
use crate::position::{Occupant, Position};
use crate::search::router::Router;

const HOLES_TRIED: usize = 3;
/// A hole this much farther than the nearest is still tried. Less than 2 could leave no way at all.
const HOLE_SLACK: usize = 2;
const CONVOY_MOVES: usize = 40;
/// A hole goes out of its way for a later pallet whose slide gains more moves than this.
const LEAST_DRAWING_GAIN: f32 = 1.5;
/// A route across more cells than this starts straight, so that its cost follows its length.
const LARGEST_ROUTE_AREA: usize = 12_000;
const BLOCKED: f32 = 1e9;

const WORK_PER_ROUTE: u64 = 30;
const WORK_PER_ROUTE_CELL: u64 = 10;
const WORK_PER_WAY: u64 = 40;

/// One way to take an advance: its slides, their count plus the change in the evaluation, and the key after them.
pub struct Way<'a> {
    pub slides: &'a [Slide],
    pub cost: f32,
    pub key: u64,
}

#[derive(Default)]
pub struct MoveGenerator {
    /// Each with its distance from the front.
    holes: Vec<(usize, Square)>,
    slides: Vec<Slide>,
    /// The cheapest way to the front, by the rows and then the columns still to go.
    costs: Vec<f32>,
    convoy_moves_left: usize,
    /// Made when it is first needed.
    router: Option<Router>,
    pub work: u64,
}

struct AdvanceSearch<'a, F> {
    position: &'a mut Position,
    evaluation: &'a Evaluation,
    advance: Slide,
    offer: F,
    offers: usize,
}

impl<F> AdvanceSearch<'_, F> {
    /// The cost of the hole's going on from a square.
    #[inline]
    fn hop(&self, hole: Square, by: Offset) -> f32 {
        let next = hole + by;
        let pallet = self.position.occupant(next);
        if !pallet.is_pallet() || next == self.advance.from {
            BLOCKED
        } else {
            1.0 + self.evaluation.change(pallet, Slide::new(next, hole))
        }
    }
}

/// The shortest routes from a square to the front, which fill a rectangle.
#[derive(Clone, Copy)]
struct Rectangle {
    /// On each axis: the offset toward the front, and how many of them are left.
    offsets: [Offset; 2],
    spans: [usize; 2],
}

impl MoveGenerator {
    /// Offers at least one way, if any hole can get ahead of the pallet.
    pub fn ways(&mut self, position: &mut Position, evaluation: &Evaluation, advance: Slide, offer: impl FnMut(Way)) {
        let mut search = AdvanceSearch { position, evaluation, advance, offer, offers: 0 };
        self.slides.clear();
        if search.position.is_hole(advance.to) {
            return self.finish(&mut search, 0.0, 0);
        }
        self.find_holes(search.position, evaluation, advance.to);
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
        if search.offers == 0 {
            self.route_round_walls(&mut search);
        }
    }

    fn route_round_walls(&mut self, search: &mut AdvanceSearch<impl FnMut(Way)>) {
        let position = &*search.position;
        let due = position.occupant(search.advance.from).rank();
        let router = self.router.get_or_insert_with(|| Router::new(position.floor()));
        let is_routed =
            router.route(position, search.advance.to, |rank, _| (Some(rank) != due).then_some(0), &mut self.slides);
        self.work += std::mem::take(&mut router.work);
        if is_routed {
            let cost = self.slides.iter().map(|&slide| search.hop(slide.to, slide.reversed().offset())).sum();
            let key = self.slides.iter().fold(0, |key, &slide| key ^ position.key_change(slide));
            self.finish(search, cost, key);
        }
    }

    fn find_holes(&mut self, position: &Position, evaluation: &Evaluation, front: Square) {
        self.work +=
            position.nearest_holes(front, HOLE_SLACK, |hole| Some(position.floor().gap(hole, front)), &mut self.holes);
        let price = |&(gap, hole): &(usize, Square)| gap as f32 + evaluation.hole_worth(hole);
        self.holes.sort_by(|a, b| price(a).total_cmp(&price(b)));
    }

    /// Routes the hole from here, and from every place that a useful detour takes it to.
    fn lead(&mut self, search: &mut AdvanceSearch<impl FnMut(Way)>, hole: Square, cost: f32, may_sidestep: bool) {
        self.route(search, hole, cost);
        let front = search.advance.to;
        let gap = search.position.floor().gap(hole, front);
        let is_in_line = search.position.floor().spans(hole, front).contains(&0);
        for next in search.position.floor().around(hole) {
            let floor = search.position.floor();
            let pallet = search.position.occupant(next);
            if !pallet.is_pallet() || next == search.advance.from || floor.gap(next, front) < gap {
                continue;
            }
            let slide = Slide::new(next, hole);
            let change = search.evaluation.change(pallet, slide);
            let draws = change < -LEAST_DRAWING_GAIN && pallet != Occupant::Unrequested && self.convoy_moves_left > 0;
            let sidesteps = may_sidestep && is_in_line && gap > 1 && !floor.spans(next, front).contains(&0);
            if draws || sidesteps {
                self.convoy_moves_left -= usize::from(draws);
                search.position.shift(slide);
                self.slides.push(slide);
                self.lead(search, next, cost + 1.0 + change, draws);
                self.slides.pop();
                search.position.shift(slide.reversed());
            }
        }
    }

    /// Offers the best shortest route from the hole to the front, if pallets line one all the way.
    fn route(&mut self, search: &mut AdvanceSearch<impl FnMut(Way)>, mut hole: Square, mut cost: f32) {
        let floor = search.position.floor();
        let offsets = floor.toward(hole, search.advance.to).map(Option::unwrap_or_default);
        let mut rectangle = Rectangle { offsets, spans: floor.spans(hole, search.advance.to) };
        let mark = self.slides.len();
        while rectangle.spans.iter().product::<usize>() > LARGEST_ROUTE_AREA {
            let [cols, rows] = rectangle.spans;
            let axis = if rows > cols { Axis::Vertical } else { Axis::Horizontal };
            rectangle.spans[axis] -= 1;
            cost += search.hop(hole, offsets[axis]);
            self.slides.push(Slide::new(hole + offsets[axis], hole));
            hole = hole + offsets[axis];
        }
        cost += self.price(search, rectangle);
        if cost < BLOCKED / 2.0 {
            self.trace(search, rectangle, hole);
            let key = self.slides[mark..].iter().fold(0, |key, &slide| key ^ search.position.key_change(slide));
            self.finish(search, cost, key);
        }
        self.slides.truncate(mark);
    }

    /// Fills `costs`, and returns that of the far corner.
    fn price<F>(&mut self, search: &AdvanceSearch<F>, rectangle: Rectangle) -> f32 {
        let [across, down] = rectangle.offsets;
        let [cols, rows] = rectangle.spans;
        self.costs.clear();
        self.costs.push(0.0);
        for row in 0..=rows {
            for col in usize::from(row == 0)..=cols {
                let square = search.advance.to - down * row - across * col;
                let index = self.costs.len();
                let by_row = if row > 0 { self.costs[index - cols - 1] + search.hop(square, down) } else { BLOCKED };
                let by_col = if col > 0 { self.costs[index - 1] + search.hop(square, across) } else { BLOCKED };
                self.costs.push(if by_row < by_col { by_row } else { by_col });
            }
        }
        self.work += WORK_PER_ROUTE + WORK_PER_ROUTE_CELL * self.costs.len() as u64;
        self.costs[self.costs.len() - 1]
    }

    /// Adds the slides of the cheapest route in `costs`.
    fn trace<F>(&mut self, search: &AdvanceSearch<F>, rectangle: Rectangle, mut hole: Square) {
        let [across, down] = rectangle.offsets;
        let row_length = rectangle.spans[Axis::Horizontal] + 1;
        let mut index = self.costs.len() - 1;
        while index > 0 {
            let is_by_row =
                index >= row_length && self.costs[index] == self.costs[index - row_length] + search.hop(hole, down);
            let next = hole + if is_by_row { down } else { across };
            index -= if is_by_row { row_length } else { 1 };
            self.slides.push(Slide::new(next, hole));
            hole = next;
        }
    }

    fn finish(&mut self, search: &mut AdvanceSearch<impl FnMut(Way)>, cost: f32, route_key: u64) {
        let advance = search.advance;
        let key = search.position.key() ^ route_key ^ search.position.key_change(advance);
        let cost = cost + 1.0 + search.evaluation.change(search.position.occupant(advance.from), advance);
        self.slides.push(advance);
        (search.offer)(Way { slides: &self.slides, cost, key });
        self.slides.pop();
        search.offers += 1;
        self.work += WORK_PER_WAY;
    }
}
