//! What a position is worth to the retrievals still to come.
//!
//! One sweep from the door gives the cost of the cheapest route from every cell, where a hole costs one move
//! to pass and a pallet more. A sweep back sends the next pallets down those routes. A hole is then worth more
//! the more traffic crosses it, which is what builds lanes and keeps them open.

use super::floor::{Floor, Slide, Spot, HOLE};
use super::taste::Taste;

const FAR: f32 = 1e9;
const NEXT_PALLETS: usize = 64;

#[derive(Clone, Copy, Default)]
struct Site {
    hole_worth: f32,
    /// The route's cost beyond what the distance alone predicts.
    excess: f32,
}

pub struct Forecast {
    taste: Taste,
    /// The pallet being retrieved. It and those before it have no worth here.
    stage: usize,
    step_worths: Vec<f32>,
    route_trusts: [f32; NEXT_PALLETS + 1],
    sites: Vec<Site>,
    /// For a pallet that came eastward or southward: the cost from here on, and the share that goes east.
    routes: Vec<[f32; 2]>,
    eastward: Vec<[f32; 2]>,
    traffic: Vec<[f32; 2]>,
}

impl Forecast {
    pub fn new(floor: &Floor, taste: Taste) -> Forecast {
        let worth = |rank: usize| taste.step_worth(rank, floor.rows + floor.cols);
        let step_worths = (0..floor.requests()).map(worth).chain([0.0]).collect();
        let mut route_trusts = [0.0; NEXT_PALLETS + 1];
        let (mut trust, decay) = taste.route_trust();
        for slot in &mut route_trusts[1..NEXT_PALLETS] {
            *slot = trust;
            trust *= decay;
        }
        let pairs = |value: f32| vec![[value; 2]; floor.cells.len()];
        let sites = vec![Site::default(); floor.cells.len()];
        Forecast {
            taste,
            stage: 0,
            step_worths,
            route_trusts,
            sites,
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
        let (old, new) = (self.sites[from as Spot], self.sites[to as Spot]);
        let worth = self.step_worths[rank as usize];
        let trust = self.route_trusts[(rank as usize).wrapping_sub(self.stage).min(NEXT_PALLETS)];
        let route = if worth > 0.0 { trust * (new.excess - old.excess) } else { 0.0 };
        new.hole_worth - old.hole_worth + route + if to > from { -worth } else { worth }
    }

    pub fn hole_worth(&self, spot: Spot) -> f32 {
        self.sites[spot].hole_worth
    }

    /// The cost to come for the pallet being retrieved, after this step. Its cell counts as the hole it will be.
    pub fn onward(&self, step: Slide) -> f32 {
        self.routes[step.to as Spot][usize::from(step.to != step.from + 1)] - self.hole_worth(step.to as Spot)
    }

    /// Takes two sweeps over the store.
    pub fn refresh(&mut self, floor: &Floor) {
        self.price_routes(floor);
        self.send_traffic(floor);
    }

    fn price_routes(&mut self, floor: &Floor) {
        let (taste, width, left) = (self.taste, floor.width, floor.requests() - self.stage);
        let step_worth = self.step_worths[self.stage + 1];
        // Bringing the hole round pushes two pallets back, which costs the more, the more of them are wanted.
        let setback = 2.0 * step_worth * (left - 1) as f32 / (floor.rows * floor.cols - 1 - self.stage) as f32;
        let (turn, straight) = (taste.reuse() * (2.0 + setback), taste.reuse() * (4.0 + setback));
        let ((push_forward, push_back), slope) = (taste.push_costs(), 0.5 / taste.softness());
        // The first pallet takes the only hole with it, so it won't find that one on its way.
        let is_hole = |spot: Spot| floor.cells[spot] == HOLE && floor.served > 0;
        // The extra cost of entering a cell sideways of which lie these two.
        let clearing = |spot: Spot, side: usize| match () {
            _ if is_hole(spot) => 0.0,
            _ if is_hole(spot + side) => push_forward,
            _ if is_hole(spot - side) => push_back,
            _ => FAR,
        };
        for row in (1..=floor.rows).rev() {
            for spot in (row * width + 1..=row * width + floor.cols).rev() {
                if spot == floor.door {
                    self.routes[spot] = [0.0; 2];
                    continue;
                }
                let (east, south) = (1.0 + self.routes[spot + 1][0], 1.0 + self.routes[spot + width][1]);
                let clear_east = clearing(spot + 1, width);
                let clear_south = if row < floor.rows { clearing(spot + width, 1) } else { 0.0 };
                for (came, reuse) in [(straight, turn), (turn, straight)].into_iter().enumerate() {
                    let (east, south) = (east + clear_east.min(reuse.0), south + clear_south.min(reuse.1));
                    self.routes[spot][came] = if east < south { east } else { south };
                    self.eastward[spot][came] = (0.5 + (south - east) * slope).clamp(0.0, 1.0);
                }
                let route = 0.5 * (self.routes[spot][0] + self.routes[spot][1]);
                self.sites[spot].excess = route - step_worth * floor.gap(spot, floor.door) as f32;
            }
        }
    }

    fn send_traffic(&mut self, floor: &Floor) {
        let (taste, width) = (self.taste, floor.width);
        self.traffic.fill([0.0; 2]);
        let mut weight = 0.5;
        for &place in
            floor.places[self.stage + 1..floor.requests()].iter().take(4 * taste.traffic_horizon() as usize + 4)
        {
            self.traffic[place as Spot] = [weight; 2];
            weight *= taste.traffic_horizon() / (1.0 + taste.traffic_horizon());
        }
        for row in 1..=floor.rows {
            for spot in row * width + 1..=row * width + floor.cols {
                let ([from_west, from_north], shares) = (self.traffic[spot], self.eastward[spot]);
                // Tiny flows would sink into denormal numbers, which are slow.
                let total = from_west + from_north;
                if total < 1e-4 {
                    self.sites[spot].hole_worth = 0.0;
                    continue;
                }
                let east = from_west * shares[0] + from_north * shares[1];
                self.traffic[spot + 1][0] += east;
                self.traffic[spot + width][1] += total - east;
                self.sites[spot].hole_worth = taste.hole_worth(total);
            }
        }
    }
}
