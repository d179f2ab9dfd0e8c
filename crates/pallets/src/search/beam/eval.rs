//! What a position is worth to the retrievals still to come.
//!
//! One pass from the doors gives the cost of the cheapest route from every cell, where a hole costs one move
//! to pass and a pallet more. A pass back sends the next pallets down those routes. A hole is then worth more
//! the more traffic crosses it, which is what builds lanes and keeps them open.

use super::weights::Weights;
use crate::floor::{Axis, Slide, Slope, Square, SquareMap};
use crate::position::{Occupant, Position};

const FAR: f32 = 1e9;
const NEXT_PALLETS: usize = 64;
/// Less traffic counts as none. It would sink into denormal numbers, which are slow.
const LEAST_TRAFFIC: f32 = 1e-4;

#[derive(Clone, Copy, Default)]
struct SquareValue {
    hole_worth: f32,
    /// The route's cost beyond what the distance alone predicts.
    excess: f32,
    height: f32,
}

pub struct Evaluation {
    weights: Weights,
    /// The pallet being retrieved. It and those before it have no worth here.
    stage: usize,
    /// By rank, with a last one of 0.
    advance_worths: Vec<f32>,
    route_trusts: [f32; NEXT_PALLETS + 1],
    values: SquareMap<SquareValue>,
    /// These three are by the axis on which a pallet came: its cost from here on, the share that goes on
    /// horizontally, and how many come.
    routes: SquareMap<[f32; 2]>,
    horizontal_shares: SquareMap<[f32; 2]>,
    traffic: SquareMap<[f32; 2]>,
}

impl Evaluation {
    pub fn new(position: &Position, weights: Weights) -> Evaluation {
        let floor = position.floor();
        let half_perimeter = floor.shape().rows + floor.shape().cols;
        let worth = |rank: usize| weights.advance_worth(position.holes_after(rank) - 1, half_perimeter);
        let advance_worths = (0..position.requests()).map(worth).chain([0.0]).collect();
        let mut route_trusts = [0.0; NEXT_PALLETS + 1];
        let mut trust = weights.route_trust.min(1.0);
        let decay = weights.route_trust_horizon / (1.0 + weights.route_trust_horizon);
        for slot in &mut route_trusts[1..NEXT_PALLETS] {
            *slot = trust;
            trust *= decay;
        }
        let mut values = floor.map(SquareValue::default());
        for square in floor.squares() {
            values[square].height = floor.height(square) as f32;
        }
        Evaluation {
            weights,
            stage: 0,
            advance_worths,
            route_trusts,
            values,
            routes: floor.map([0.0; 2]),
            horizontal_shares: floor.map([0.0; 2]),
            traffic: floor.map([0.0; 2]),
        }
    }

    pub fn begin_stage(&mut self, stage: usize) {
        self.advance_worths[self.stage..=stage].fill(0.0);
        self.stage = stage;
    }

    /// The change in the cost to come when a pallet other than the one being retrieved slides.
    #[inline]
    pub fn change(&self, pallet: Occupant, slide: Slide) -> f32 {
        let old = self.values[slide.from];
        let new = self.values[slide.to];
        let for_hole = new.hole_worth - old.hole_worth;
        let Occupant::Requested(rank) = pallet else { return for_hole };
        let worth = self.advance_worths[rank as usize];
        let trust = self.route_trusts[(rank as usize).wrapping_sub(self.stage).min(NEXT_PALLETS)];
        for_hole + trust * (new.excess - old.excess) + worth * (new.height - old.height)
    }

    pub fn hole_worth(&self, square: Square) -> f32 {
        self.values[square].hole_worth
    }

    /// The cost to come for the pallet being retrieved, after this advance. Its cell counts as the hole it will be.
    pub fn onward(&self, advance: Slide) -> f32 {
        self.routes[advance.to][advance.axis()] - self.hole_worth(advance.to)
    }

    /// Takes two passes over the store.
    pub fn refresh(&mut self, position: &Position) {
        self.price_routes(position);
        self.send_traffic(position);
    }

    fn price_routes(&mut self, position: &Position) {
        let weights = self.weights;
        let floor = position.floor();
        let later_pallets = position.requests() - self.stage - 1;
        let advance_worth = self.advance_worths[self.stage + 1];
        let holes = position.holes_after(self.stage);
        let pallets = floor.outward().len() - holes;
        // Bringing the hole round pushes two pallets back, which costs the more, the more of them are wanted.
        let setback = 2.0 * advance_worth * later_pallets as f32 / pallets as f32;
        let turn = weights.reuse * (2.0 + setback);
        let straight = weights.reuse * (4.0 + setback);
        let steepness = 0.5 / weights.softness;
        // The first pallet takes the only hole with it, so it won't find that one on its way.
        let is_hole = |square: Square| position.is_hole(square) && holes > 1;
        for &Slope { square, downhill } in floor.outward() {
            if downhill == [None; 2] {
                continue;
            }
            let way_on = |axis: Axis| {
                let Some(ahead) = downhill[axis] else { return Way { onward: FAR, clearing: 0.0 } };
                let front = square + ahead;
                let side = downhill[axis.other()].unwrap_or(floor.along(axis.other()));
                let clearing = match () {
                    _ if is_hole(front) => 0.0,
                    _ if is_hole(front + side) && downhill[axis.other()].is_some() => weights.push_forward,
                    _ if is_hole(front + side) || is_hole(front - side) => weights.push_back,
                    _ => FAR,
                };
                Way { onward: 1.0 + self.routes[front][axis], clearing }
            };
            let horizontal = way_on(Axis::Horizontal);
            let vertical = way_on(Axis::Vertical);
            for came in Axis::BOTH {
                let by_horizontal = horizontal.cost([straight, turn][came]);
                let by_vertical = vertical.cost([turn, straight][came]);
                self.routes[square][came] = if by_horizontal < by_vertical { by_horizontal } else { by_vertical };
                self.horizontal_shares[square][came] =
                    (0.5 + (by_vertical - by_horizontal) * steepness).clamp(0.0, 1.0);
            }
            let route = 0.5 * (self.routes[square][Axis::Horizontal] + self.routes[square][Axis::Vertical]);
            self.values[square].excess = route - advance_worth * floor.distance(square) as f32;
        }
    }

    fn send_traffic(&mut self, position: &Position) {
        let weights = self.weights;
        self.traffic.fill([0.0; 2]);
        let mut weight = 0.5;
        for &place in position.places()[self.stage + 1..].iter().take(4 * weights.traffic_horizon as usize + 4) {
            self.traffic[place] = [weight; 2];
            weight *= weights.traffic_horizon / (1.0 + weights.traffic_horizon);
        }
        for &Slope { square, downhill } in position.floor().outward().iter().rev() {
            let traffic = self.traffic[square];
            let total = traffic[Axis::Horizontal] + traffic[Axis::Vertical];
            if total < LEAST_TRAFFIC {
                self.values[square].hole_worth = 0.0;
                continue;
            }
            let going_horizontally = |came: Axis| traffic[came] * self.horizontal_shares[square][came];
            let horizontal = going_horizontally(Axis::Horizontal) + going_horizontally(Axis::Vertical);
            for axis in Axis::BOTH {
                if let Some(ahead) = downhill[axis] {
                    self.traffic[square + ahead][axis] += [horizontal, total - horizontal][axis];
                }
            }
            self.values[square].hole_worth = weights.hole_worth(total);
        }
    }
}

/// Going on from a square along one axis.
struct Way {
    onward: f32,
    /// The extra cost of entering the next square with the help of a hole beside it.
    clearing: f32,
}

impl Way {
    /// `reuse` is the cost of bringing the pallet's own hole round instead.
    fn cost(&self, reuse: f32) -> f32 {
        self.onward + if self.clearing < reuse { self.clearing } else { reuse }
    }
}
