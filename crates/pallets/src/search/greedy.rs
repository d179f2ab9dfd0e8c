//! The plain way: for each advance toward the door, fetch the hole that is nearest.
//!
//! It is the plan that exists before any search, so its time follows its length. It serves every order that is
//! possible: before a corridor, the pallet steps aside until the holes that it needs have passed it.

use super::router::Router;
use crate::budget::{Meter, TurnOver};
use crate::floor::{Axis, Exits, Floor, HoleCounts, Slide, Square};
use crate::position::{Position, Rank};
use crate::rules::Order;
use itertools::Itertools;

const WORK_PER_SQUARE: u64 = 5;
const WORK_PER_MOVE: u64 = 150;

/// `None` if the order is impossible.
pub fn plan(start: &Position) -> Option<Vec<Slide>> {
    serve(start, start.requests())
}

/// For a search that is stuck: the moves until one more pallet has left. If none can, that search's turn is over.
pub fn serve_next(start: &Position, meter: &mut Meter) -> Result<Vec<Slide>, TurnOver> {
    meter.spend(WORK_PER_SQUARE * start.floor().map_size() as u64)?;
    let Some(slides) = serve(start, start.served() + 1) else { return meter.close() };
    meter.spend(WORK_PER_MOVE * slides.len() as u64).map(|()| slides)
}

fn serve(start: &Position, pallets: usize) -> Option<Vec<Slide>> {
    let floor = start.floor();
    let cuts = floor.exits().map(|exits| (exits, exits.cuts.count(start.holes())));
    let mut greedy = Greedy {
        floor,
        position: start.clone(),
        router: Router::preferring_far_holes(floor),
        cuts,
        rank: 0,
        plan: Vec::new(),
        routes: [const { Vec::new() }; 2],
    };
    while greedy.position.served() < pallets {
        greedy.retrieve()?;
    }
    Some(greedy.plan)
}

/// The slides that take the hole at the start of a way to the pallet at its end, and change nothing between.
pub fn lead_hole(position: &Position, way: &[Square]) -> Vec<Slide> {
    // A hole on the way goes ahead, and the one behind takes its place.
    let stops = (0..way.len()).rev().filter(|&at| at == way.len() - 1 || position.is_hole(way[at]));
    stops.tuple_windows().flat_map(|(end, first)| (first..end).map(|at| Slide::new(way[at + 1], way[at]))).collect()
}

struct Greedy<'a> {
    floor: &'a Floor,
    position: Position,
    router: Router,
    /// For a floor that has any.
    cuts: Option<(&'a Exits, HoleCounts)>,
    /// Of the pallet that is being retrieved.
    rank: Rank,
    plan: Vec<Slide>,
    /// The best so far, and the one that is tried.
    routes: [Vec<Slide>; 2],
}

impl Greedy<'_> {
    /// `None` once the pallet has left.
    fn place(&self) -> Option<Square> {
        self.position.place_of(self.rank)
    }

    fn retrieve(&mut self) -> Option<()> {
        let floor = self.floor;
        let due = if self.position.order() == Order::Given { 1 } else { usize::MAX };
        let way_out = |(rank, place): (Rank, Square)| match &self.cuts {
            Some((exits, counts)) => exits
                .find(floor, counts, place)
                .map(|exit| (rank, Some(exit.hub).filter(|_| exits.sticks_at(floor, counts, place).is_some()))),
            None => Some((rank, None)),
        };
        let (rank, hub) = self.position.waiting_by_rank().take(due).find_map(way_out)?;
        self.rank = rank;
        let mut door = None;
        if let Some((hub, exits)) = hub.zip(floor.exits()) {
            while let Some(front) =
                self.place().filter(|&place| place != hub).and_then(|place| exits.toward_hub(floor, place, hub))
            {
                self.advance([Some(front), None]);
            }
            let (_, counts) = self.cuts.as_ref()?;
            let stuck = self.place().filter(|&place| exits.sticks_at(floor, counts, place).is_some());
            door = stuck.and_then(|place| exits.find(floor, counts, place)).map(|exit| exit.door);
        }
        while let Some(place) = self.place() {
            let door = *door.get_or_insert(floor.door_of(place));
            let [across, down] = floor.spans(place, door);
            // On a tie, keep to the diagonal, where an advance costs least.
            let first = if across > down { Axis::Horizontal } else { Axis::Vertical };
            let ahead = floor.approach(place, door);
            let fronts = [first, first.other()].map(|axis| Some(place + ahead[axis]?));
            self.let_holes_pass(Slide::new(place, fronts[0].or(fronts[1])?));
            self.advance(fronts);
        }
        Some(())
    }

    /// Moves the pallet to whichever of these squares a hole reaches first.
    fn advance(&mut self, fronts: [Option<Square>; 2]) {
        let Some(place) = self.place() else { return };
        let mut best = fronts.into_iter().flatten().find(|&front| self.position.is_hole(front));
        let [mut route, mut tried] = std::mem::take(&mut self.routes);
        route.clear();
        for front in fronts.into_iter().flatten() {
            let may_gain = best.is_none() || route.len() > 1;
            let is_other = |rank: Rank, _| (rank != self.rank).then_some(0);
            if may_gain
                && self.router.route(&self.position, front, is_other, &mut tried)
                && (best.is_none() || tried.len() < route.len())
            {
                best = Some(front);
                std::mem::swap(&mut route, &mut tried);
            }
        }
        route.push(Slide::new(place, best.expect("a hole can reach the pallet")));
        route.iter().for_each(|&slide| self.make(slide));
        self.routes = [route, tried];
    }

    fn make(&mut self, slide: Slide) {
        if self.position.is_idle(slide) {
            return;
        }
        let served = self.position.served();
        self.position.play(slide);
        self.plan.push(slide);
        if let Some((exits, counts)) = &mut self.cuts {
            exits.cuts.add(counts, slide.from, 1);
            exits.cuts.add(counts, slide.to, -1);
            self.position.departures_since(served).for_each(|(_, door)| exits.cuts.add(counts, door, 1));
        }
    }

    fn holes_ahead(&self, slide: Slide) -> usize {
        self.cuts.as_ref().map_or(usize::MAX, |(exits, counts)| exits.cuts.holes_ahead(self.floor, counts, slide))
    }

    /// A free pallet waits on each of its other sides in turn, while the holes of the rest go ahead.
    fn let_holes_pass(&mut self, onward: Slide) {
        let Some(exits) = self.floor.exits() else { return };
        let is_short =
            |own: &Self| own.place().is_some() && own.holes_ahead(onward) < exits.holes_needed(own.floor, onward);
        if !is_short(self) {
            return;
        }
        let place = onward.from;
        let all = self.floor.neighbours(place).collect_vec();
        let others = all
            .iter()
            .copied()
            .filter(|&near| exits.cuts.block(Slide::new(place, near)) != exits.cuts.block(onward))
            .collect_vec();
        let has_hole = |own: &Self, near: Square| own.holes_ahead(Slide::new(place, near)) > 0;
        for &siding in &others {
            let lenders = all.iter().copied().filter(|&near| has_hole(self, near)).next_tuple();
            if let Some((stop, lender)) = lenders.filter(|_| is_short(self) && !has_hole(self, siding)) {
                self.advance([Some(stop), None]);
                self.pass_hole(place, lender, siding);
                self.advance([Some(place), None]);
            }
            if is_short(self) && has_hole(self, siding) {
                self.advance([Some(siding), None]);
                for &source in others.iter().filter(|&&source| source != siding) {
                    while is_short(self) && self.pass_hole(place, source, onward.to).is_some() {}
                }
                self.advance([Some(place), None]);
            }
        }
    }

    /// Takes a hole from beyond one neighbour of an empty square to beyond another.
    fn pass_hole(&mut self, middle: Square, source: Square, target: Square) -> Option<()> {
        let barred = [middle, self.place()?];
        let mut way = self.floor.way_to(source, &barred, |square| self.position.is_hole(square))?;
        way.push(middle);
        way.extend(self.floor.way_to(target, &barred, |square| !self.position.is_hole(square))?.into_iter().rev());
        lead_hole(&self.position, &way).into_iter().for_each(|slide| self.make(slide));
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::position::Start;
    use crate::Instance;

    #[test]
    fn the_holes_ahead_are_spared_wherever_the_door_is() {
        for door in [1, 30, 871, 900] {
            let requests = (0..900).map(|rank| 1 + rank * 367 % 900).filter(|&cell| cell != door);
            let start = Start::of(&Instance::builder(30, 30).requests(requests).doors([door]).build().unwrap());
            let moves = plan(&start).unwrap().len() as f64 / start.total_distance() as f64;
            assert!(moves < 1.65, "{door}: {moves} moves for each cell");
        }
    }
}
