//! What a position is worth to the retrievals still to come.
//!
//! One sweep from the door gives the cost of the cheapest route from every cell, where a hole costs one move
//! to pass and a pallet more. A sweep back sends the next pallets down those routes. A hole is then worth more
//! the more traffic crosses it, which is what builds lanes and keeps them open.

use super::weights::Weights;
use crate::position::{Position, Slide, Square, HOLE};

const FAR: f32 = 1e9;
const NEXT_PALLETS: usize = 64;

#[derive(Clone, Copy, Default)]
struct SquareValue {
    hole_worth: f32,
    /// The route's cost beyond what the distance alone predicts.
    excess: f32,
}

pub struct Evaluation {
    weights: Weights,
    /// The pallet being retrieved. It and those before it have no worth here.
    stage: usize,
    step_worths: Vec<f32>,
    route_trusts: [f32; NEXT_PALLETS + 1],
    values: Vec<SquareValue>,
    /// For a pallet that came eastward or southward: the cost from here on, and the share that goes east.
    routes: Vec<[f32; 2]>,
    eastward: Vec<[f32; 2]>,
    traffic: Vec<[f32; 2]>,
}

impl Evaluation {
    pub fn new(position: &Position, weights: Weights) -> Evaluation {
        let worth = |rank: usize| weights.step_worth(position.holes_after(rank) - 1, position.rows + position.cols);
        let step_worths = (0..position.requests()).map(worth).chain([0.0]).collect();
        let mut route_trusts = [0.0; NEXT_PALLETS + 1];
        let mut trust = weights.route_trust.min(1.0);
        let decay = weights.route_trust_horizon / (1.0 + weights.route_trust_horizon);
        for slot in &mut route_trusts[1..NEXT_PALLETS] {
            *slot = trust;
            trust *= decay;
        }
        let pairs = |value: f32| vec![[value; 2]; position.cells.len()];
        let values = vec![SquareValue::default(); position.cells.len()];
        Evaluation {
            weights,
            stage: 0,
            step_worths,
            route_trusts,
            values,
            routes: pairs(FAR),
            eastward: pairs(0.0),
            traffic: pairs(0.0),
        }
    }

    pub fn begin_stage(&mut self, stage: usize) {
        self.step_worths[self.stage..=stage].fill(0.0);
        self.stage = stage;
    }

    /// The change in the cost to come when a pallet other than the one being retrieved slides.
    #[inline]
    pub fn change(&self, rank: u32, Slide { from, to }: Slide) -> f32 {
        let (old, new) = (self.values[from as Square], self.values[to as Square]);
        let worth = self.step_worths[rank as usize];
        let trust = self.route_trusts[(rank as usize).wrapping_sub(self.stage).min(NEXT_PALLETS)];
        let route = if worth > 0.0 { trust * (new.excess - old.excess) } else { 0.0 };
        new.hole_worth - old.hole_worth + route + if to > from { -worth } else { worth }
    }

    pub fn hole_worth(&self, square: Square) -> f32 {
        self.values[square].hole_worth
    }

    /// The cost to come for the pallet being retrieved, after this step. Its cell counts as the hole it will be.
    pub fn onward(&self, step: Slide) -> f32 {
        self.routes[step.to as Square][usize::from(step.to != step.from + 1)] - self.hole_worth(step.to as Square)
    }

    /// Takes two sweeps over the store.
    pub fn refresh(&mut self, position: &Position) {
        self.price_routes(position);
        self.send_traffic(position);
    }

    fn price_routes(&mut self, position: &Position) {
        let (weights, width, left) = (self.weights, position.width, position.requests() - self.stage);
        let step_worth = self.step_worths[self.stage + 1];
        let holes = position.holes_after(self.stage);
        let pallets = position.rows * position.cols - holes;
        // Bringing the hole round pushes two pallets back, which costs the more, the more of them are wanted.
        let setback = 2.0 * step_worth * (left - 1) as f32 / pallets as f32;
        let (turn, straight) = (weights.reuse * (2.0 + setback), weights.reuse * (4.0 + setback));
        let slope = 0.5 / weights.softness;
        // The first pallet takes the only hole with it, so it won't find that one on its way.
        let is_hole = |square: Square| position.cells[square] == HOLE && holes > 1;
        // The extra cost of entering a cell sideways of which lie these two.
        let clearing = |square: Square, side: usize| match () {
            _ if is_hole(square) => 0.0,
            _ if is_hole(square + side) => weights.push_forward,
            _ if is_hole(square - side) => weights.push_back,
            _ => FAR,
        };
        for row in (1..=position.rows).rev() {
            for square in (row * width + 1..=row * width + position.cols).rev() {
                if square == position.door {
                    self.routes[square] = [0.0; 2];
                    continue;
                }
                let (east, south) = (1.0 + self.routes[square + 1][0], 1.0 + self.routes[square + width][1]);
                let clear_east = clearing(square + 1, width);
                let clear_south = if row < position.rows { clearing(square + width, 1) } else { 0.0 };
                for (came, reuse) in [(straight, turn), (turn, straight)].into_iter().enumerate() {
                    let (east, south) = (east + clear_east.min(reuse.0), south + clear_south.min(reuse.1));
                    self.routes[square][came] = if east < south { east } else { south };
                    self.eastward[square][came] = (0.5 + (south - east) * slope).clamp(0.0, 1.0);
                }
                let route = 0.5 * (self.routes[square][0] + self.routes[square][1]);
                self.values[square].excess = route - step_worth * position.gap(square, position.door) as f32;
            }
        }
    }

    fn send_traffic(&mut self, position: &Position) {
        let (weights, width) = (self.weights, position.width);
        self.traffic.fill([0.0; 2]);
        let mut weight = 0.5;
        for &place in
            position.places[self.stage + 1..position.requests()].iter().take(4 * weights.traffic_horizon as usize + 4)
        {
            self.traffic[place as Square] = [weight; 2];
            weight *= weights.traffic_horizon / (1.0 + weights.traffic_horizon);
        }
        for row in 1..=position.rows {
            for square in row * width + 1..=row * width + position.cols {
                let ([from_west, from_north], shares) = (self.traffic[square], self.eastward[square]);
                // Tiny flows would sink into denormal numbers, which are slow.
                let total = from_west + from_north;
                if total < 1e-4 {
                    self.values[square].hole_worth = 0.0;
                    continue;
                }
                let east = from_west * shares[0] + from_north * shares[1];
                self.traffic[square + 1][0] += east;
                self.traffic[square + width][1] += total - east;
                self.values[square].hole_worth = weights.hole_worth(total);
            }
        }
    }
}
