//! Moves the pallets along the tree, in the order in which they must leave.
//!
//! A square takes the earliest of the pallets behind it, and the square that this one leaves takes the next, as in
//! the sifting of a heap. So one hole moves a whole convoy, and convoys merge in order at each junction.

use super::topology::Topology;
use super::tracks::Tracks;
use crate::budget::{Meter, TurnOver};
use crate::floor::{Slide, Square};
use crate::position::{Occupant, Position, Rank};
use crate::search::greedy;
use crate::search::router::Router;
use crate::tunable::tunable;

tunable! {
    /// What a hole's route pays, in moves, for pushing a wanted pallet off its way.
    RouteCosts {
        /// For a pallet that is due after the one that the hole is fetched for.
        later,
        earlier,
        /// It pays this too if the pallet then blocks an earlier one.
        blocking,
    }
}

const HIGHEST_COST: f32 = 80.0;
/// Routes without progress after which the costs rise.
const PATIENCE: u32 = 16;
/// Routes without progress after which the due pallet goes ahead alone, which always ends a stall.
const MOST_STALLS: u32 = 2 * PATIENCE;
const WORK_PER_SLIDE: u64 = 40;
const SQUARES_PER_WORK: u64 = 2;

/// Why a gathering ends early.
enum Halt {
    /// The pallets keep pushing each other back.
    Stalled,
    /// No hole can get ahead of a pallet.
    Stuck,
    /// They take too many moves.
    Failed,
    TurnOver(TurnOver),
}

impl From<TurnOver> for Halt {
    fn from(over: TurnOver) -> Halt {
        Halt::TurnOver(over)
    }
}

#[derive(Clone)]
pub struct Gatherer {
    start: Position,
    position: Position,
    tracks: Tracks,
    router: Router,
    route: Vec<Slide>,
    slides: Vec<Slide>,
    costs: RouteCosts,
    most_moves: usize,
    /// The advances by which the wanted pallets are short of their furthest advance, and the routes taken since that.
    setback: usize,
    stalls: u32,
    /// The sum of the wanted pallets' distances.
    advances_left: usize,
}

impl Gatherer {
    pub fn new(start: Position, costs: RouteCosts) -> Gatherer {
        Gatherer {
            position: start.clone(),
            tracks: Tracks::new(start.floor()),
            router: Router::new(start.floor()),
            start,
            route: Vec::new(),
            slides: Vec::new(),
            costs,
            most_moves: 0,
            setback: 0,
            stalls: 0,
            advances_left: 0,
        }
    }

    /// Serves the order, and returns the number of moves. `None` if the pallets need more than `most_moves`.
    pub fn run(
        &mut self,
        topology: &Topology,
        costs: RouteCosts,
        most_moves: usize,
        meter: &mut Meter,
    ) -> Result<Option<usize>, TurnOver> {
        meter.spend(self.start.floor().map_size() as u64 / SQUARES_PER_WORK)?;
        self.position.reset_to(&self.start);
        self.tracks.lay(topology, &self.position);
        meter.spend(std::mem::take(&mut self.tracks.work))?;
        self.slides.clear();
        self.costs = costs;
        self.most_moves = most_moves;
        self.advances_left = self.start.total_distance();
        self.setback = 0;
        self.stalls = 0;
        match self.serve(meter) {
            Ok(()) => Ok(Some(self.slides.len())),
            Err(Halt::TurnOver(over)) => Err(over),
            Err(_) => Ok(None),
        }
    }

    fn serve(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        // It doubles with each stall of the same pallet, so that the others can't push that back for ever.
        let mut lead = 1;
        while let Some(due) = self.position.due() {
            let served = self.position.served();
            let filled = match self.fill(self.tracks.end(due), meter) {
                Err(Halt::Stalled) if self.position.due().is_some() => self.go_ahead(lead, meter),
                filled => filled,
            };
            match filled {
                Err(Halt::Stuck) if self.position.due().is_some() => {
                    greedy::serve_next(&self.position, meter)?
                        .into_iter()
                        .try_for_each(|slide| self.slide(slide, meter))?;
                }
                filled => filled?,
            }
            lead = if self.position.served() == served { lead.saturating_mul(2) } else { 1 };
        }
        Ok(())
    }

    /// The moves of the last run.
    pub fn plan(&self) -> &[Slide] {
        &self.slides
    }

    /// Moves the due pallet so many advances along its track, or until it leaves, and no convoy after it.
    fn go_ahead(&mut self, advances: usize, meter: &mut Meter) -> Result<(), Halt> {
        let rank = self.position.served();
        for _ in 0..advances {
            self.stalls = 0;
            let square = self.position.places()[rank];
            let Some(front) = self.tracks.onward(square) else { break };
            if !self.position.is_hole(front) {
                self.clear(front, rank as Rank, meter)?;
            }
            self.slide(Slide::new(square, front), meter)?;
        }
        self.stalls = 0;
        self.setback = 0;
        Ok(())
    }

    /// Brings the earliest pallet behind a square onto it, and the convoy after it.
    fn fill(&mut self, last: Square, meter: &mut Meter) -> Result<(), Halt> {
        // Each square waits for its feeder. A track may be as long as the floor is large, so this is no recursion.
        let mut waiting = vec![last];
        while let Some(square) = waiting.pop() {
            let Some(rank) = self.tracks.earliest(square) else { continue };
            let pallet = Occupant::Requested(rank);
            if self.position.occupant(square) == pallet {
                continue;
            }
            let feeder = self.tracks.feeder(self.position.floor(), square).ok_or(Halt::Failed)?;
            if self.position.occupant(feeder) != pallet {
                waiting.extend([square, feeder]);
            } else if !self.position.is_hole(square) {
                self.clear(square, rank, meter)?;
                waiting.push(square);
            } else {
                self.slide(Slide::new(feeder, square), meter)?;
                waiting.push(feeder);
            }
        }
        Ok(())
    }

    /// Empties the square in front of the pallet `mover`.
    fn clear(&mut self, square: Square, mover: Rank, meter: &mut Meter) -> Result<(), Halt> {
        if self.stalls == MOST_STALLS {
            return Err(Halt::Stalled);
        }
        // Pallets can push each other back for ever. Such pushes grow dearer, which ends most stalls.
        let factor = 1.0 + (self.stalls / PATIENCE) as f32;
        self.stalls += 1;
        let extra_cost = |rank: Rank, slide: Slide| {
            if rank == mover {
                return None;
            }
            let earliest = self.tracks.earliest(slide.to);
            if self.tracks.onward(slide.from) == Some(slide.to) && earliest == Some(rank) {
                return Some(0);
            }
            let crossing = if rank < mover { self.costs.earlier } else { self.costs.later };
            let blocking = if earliest.is_some_and(|earliest| earliest < rank) { self.costs.blocking } else { 0.0 };
            Some(((crossing + blocking).min(HIGHEST_COST) * factor) as u32)
        };
        let mut route = std::mem::take(&mut self.route);
        let is_routed = self.router.route(&self.position, square, extra_cost, &mut route);
        let cleared = route.iter().try_for_each(|&slide| self.slide(slide, meter));
        self.route = route;
        meter.spend(std::mem::take(&mut self.router.work))?;
        if is_routed {
            cleared
        } else {
            Err(Halt::Stuck)
        }
    }

    fn slide(&mut self, slide: Slide, meter: &mut Meter) -> Result<(), Halt> {
        meter.spend(WORK_PER_SLIDE)?;
        let served = self.position.served();
        if let Occupant::Requested(_) = self.position.play(slide) {
            self.advances_left += self.position.floor().distance(slide.to);
            self.advances_left -= self.position.floor().distance(slide.from);
            self.tracks.follow(&self.position, slide);
            for (_, door) in self.position.departures_since(served) {
                self.tracks.update(&self.position, door);
            }
            match (self.position.floor().is_downhill(slide), self.setback) {
                (true, 0) => self.stalls = 0,
                (true, _) => self.setback -= 1,
                (false, _) => self.setback += 1,
            }
        }
        self.slides.push(slide);
        if self.slides.len() + self.advances_left > self.most_moves {
            return Err(Halt::Failed);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check;
    use crate::plan::plan_of_sequence;
    use crate::position::Start;
    use crate::search::convoy::topology::EdgeCosts;
    use grid::Shape;
    use itertools::Itertools;
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    #[test]
    fn whole_rows_in_reading_order_are_gathered_in_few_moves() {
        let instance = crate::Instance::read(format!("50 50 {}", (1..=500).join(" ")).as_bytes()).unwrap();
        let start = Start::of(&instance);
        let costs = crate::search::convoy::CONVOY_WEIGHTS.route_costs();
        let topology = Topology::new(&start, EdgeCosts { straight: 1.0, spreading: 0.0 });
        let mut gatherer = Gatherer::new(start.position.clone(), costs);
        let most_moves = 3 * start.total_distance();
        let moves =
            crate::budget::with_work(u64::MAX, |mut meter| gatherer.run(&topology, costs, most_moves, &mut meter));
        assert_eq!(
            check(&instance, plan_of_sequence(&Start::of(&instance), gatherer.plan()).to_string().as_bytes()).ok(),
            Some(moves.unwrap().unwrap() as u64)
        );
    }

    #[test]
    fn the_stack_does_not_grow_with_the_length_of_a_track() {
        let instance = crate::Instance::read("2 1000 1 2".as_bytes()).unwrap();
        let start = Start::of(&instance);
        let costs = crate::search::convoy::CONVOY_WEIGHTS.route_costs();
        let topology = Topology::new(&start, EdgeCosts { straight: 1.0, spreading: 0.0 });
        let mut gatherer = Gatherer::new(start.position.clone(), costs);
        let gather =
            move || crate::budget::with_work(u64::MAX, |mut meter| gatherer.run(&topology, costs, 100_000, &mut meter));
        let moves = std::thread::Builder::new().stack_size(32 << 10).spawn(gather).unwrap().join().unwrap();
        assert!(moves.unwrap().is_some());
    }

    #[test]
    fn rising_costs_end_a_stall_in_a_crowded_store() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let costs = RouteCosts { later: 1.0, earlier: 1.0, blocking: 1.0 };
        for _ in 0..20 {
            let instance = crate::instance::Recipe::new(Shape { rows: 30, cols: 30 }, 400, 1).draw(&mut random);
            let topology = Topology::new(&Start::of(&instance), EdgeCosts { straight: 1.0, spreading: 0.0 });
            let mut gatherer = Gatherer::new(Start::of(&instance).position, costs);
            let moves =
                crate::budget::with_work(u64::MAX, |mut meter| gatherer.run(&topology, costs, 100_000, &mut meter))
                    .unwrap()
                    .expect("the pallets stall");
            assert_eq!(
                check(&instance, plan_of_sequence(&Start::of(&instance), gatherer.plan()).to_string().as_bytes()),
                Ok(moves as u64)
            );
        }
    }
}
