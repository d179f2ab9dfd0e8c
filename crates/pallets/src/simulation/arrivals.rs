//! The requests of a day, and how random ones are drawn.

use crate::control::{within_reach, Articles};
use crate::instance::Instance;
use crate::store::{Kind, Store};
use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A day is kept in memory, at some 110 bytes for each.
pub const MOST_REQUESTS: usize = 10_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Arrival {
    /// The steps that have been made before it.
    pub step: u64,
    /// Indexes into the day's lists.
    pub pallet: u32,
    pub order: Option<u32>,
    pub kind: Kind,
    /// The cell that it names.
    pub door: Option<u32>,
    pub weight: Option<f32>,
    /// What the clock showed, in seconds since 1970.
    pub time: Option<i64>,
}

impl Arrival {
    /// The order at whose door it is served. A new pallet enters wherever it can.
    pub fn gathered_order(&self) -> Option<usize> {
        self.order.filter(|_| self.kind != Kind::Store).map(|order| order as usize)
    }
}

#[derive(Clone, Default)]
pub struct Arrivals {
    /// In the order of their steps.
    pub list: Vec<Arrival>,
    pub pallets: Vec<String>,
    pub orders: Vec<String>,
    /// Otherwise the times count from the first midnight.
    pub has_dates: bool,
}

impl Arrivals {
    /// The first arrival's step and time, and those of each later one for which the clock has been set back or forward.
    pub fn clock(&self, step_seconds: f64) -> Vec<(u64, i64)> {
        let agree = |known: &mut (u64, i64), own: &mut (u64, i64)| {
            ((own.0 - known.0) as f64 * step_seconds - (own.1 - known.1) as f64).abs() <= step_seconds + 1.0
        };
        let mut times = self.list.iter().filter_map(|arrival| Some((arrival.step, arrival.time?))).collect_vec();
        times.dedup_by(|own, known| agree(known, own));
        times
    }
}

/// This share of the requests is for that share of the articles.
#[derive(Clone, Copy)]
pub struct Skew {
    /// Between 0 and 1.
    pub requests: f64,
    /// Between 0 and 1.
    pub articles: f64,
}

impl Skew {
    pub(super) fn is_valid(self) -> bool {
        [self.requests, self.articles].iter().all(|&share| 0.0 < share && share < 1.0)
    }
}

impl std::fmt::Display for Skew {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}/{}", (self.requests * 1e8).round() / 1e6, (self.articles * 1e8).round() / 1e6)
    }
}

/// Picks from the articles that can reach a door.
pub struct RandomDemand {
    /// The popular ones first.
    pub pallets: Vec<String>,
    pub pallets_out_of_reach: usize,
    skew: Option<Skew>,
    seed: u64,
}

impl RandomDemand {
    pub fn new(instance: &Instance, skew: Option<Skew>, seed: u64) -> RandomDemand {
        let (store, _) = Store::new(instance);
        let within_reach = within_reach(&store).into_iter().filter_map(|square| store.article_on(square)).collect_vec();
        let articles = Articles::new(instance);
        let mut pallets = within_reach.iter().unique().map(|&article| articles.name(article).to_string()).collect_vec();
        if skew.is_some() {
            // One seed makes the same pallets popular, whichever others a store has.
            pallets.sort_by_cached_key(|name| ChaCha8Rng::seed_from_u64(seed ^ fxhash::hash64(name)).random::<u64>());
        }
        let all = instance.shape.area() - instance.walls.len() - instance.empty.len();
        RandomDemand { pallets, pallets_out_of_reach: all - within_reach.len(), skew, seed }
    }

    /// At `rate` for each step. One seed gives the same day at every rate, only faster.
    pub fn arrivals(&self, rate: f64) -> impl Iterator<Item = Arrival> + '_ {
        let mut clock = ChaCha8Rng::seed_from_u64(self.seed);
        let mut chooser = ChaCha8Rng::from_rng(&mut clock);
        let all = (0..self.pallets.len() as u32).collect_vec();
        let mut time = 0.0;
        std::iter::from_fn(move || {
            time += clock.sample::<f64, _>(rand_distr::Exp1) / rate;
            let (popular, others) =
                all.split_at(self.skew.map_or(0, |skew| (skew.articles * all.len() as f64).ceil() as usize));
            let is_popular = self.skew.is_some_and(|skew| others.is_empty() || chooser.random_bool(skew.requests));
            let pallet = *if is_popular { popular } else { others }.choose(&mut chooser)?;
            Some(Arrival { step: time as u64, pallet, ..Arrival::default() })
        })
    }

    pub fn day(&self, rate: f64, requests: usize) -> Arrivals {
        Arrivals {
            list: self.arrivals(rate).take(requests).collect(),
            pallets: self.pallets.clone(),
            ..Arrivals::default()
        }
    }
}
