//! Keeps track of a running store, and says at each step what is to move.

use super::horizon::Horizon;
use super::oldest::Oldest;
use super::parking::Parking;
use crate::budget::{Budget, Clock, Meter};
use crate::floor::Square;
use crate::instance::Instance;
use crate::plan::Move;
use crate::position::Position;
use crate::rules::{Order, Rules};
use crate::search::dispatch::Advances;
use crate::store::{Article, Kind, Served, Store, Ticket};
use crate::timeline::Timeline;
use itertools::Itertools;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::fmt;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub(crate) const DEFAULT_STEP_BUDGET_MS: u64 = 20;
/// In a store that can't keep up, the holes do more for a few pallets than for all. The limit bounds the work of a step.
const PLANNED_PER_HOLE: f32 = 1.5;
const MOST_PLANNED: usize = 400;
/// A request counts double once it has waited for so many steps for each row and column of the store.
const PATIENCE: f32 = 2.0;

/// Why a controller can't run a store, or take a request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

/// Runs a store step by step, for the least mean wait. Goods are picked at a door, and the pallet stays in the store.
///
/// ```
/// use pallets::{Controller, Instance, Motion};
///
/// let store = Instance::builder(3, 4).empty([4, 8, 12]).motion(Motion::Block).build().unwrap();
/// let mut controller = Controller::new(&store).unwrap();
/// controller.request(10).unwrap();
/// while !controller.is_at_rest() {
///     println!("{:?}", controller.step());
/// }
/// ```
pub struct Controller {
    store: Store,
    /// The cells that were empty at the start, and so name no pallet.
    first_holes: Vec<usize>,
    budget: Budget,
    random: ChaCha8Rng,
    /// Since the last step began.
    pub(crate) served: Vec<Served>,
    oldest: Oldest,
    advances: Advances,
    most_planned: usize,
    parking: Parking,
}

impl Controller {
    /// It takes 20 ms for a step at most. The store's `Order:` and `Goal:` play no part.
    pub fn new(instance: &Instance) -> Result<Controller, Refusal> {
        let rules = Rules { order: Order::Any, ..instance.rules };
        let (store, _) = Store::new(&Instance { rules, requests: Vec::new(), ..instance.clone() });
        let faults = [
            (!instance.has_steps(), "live operation needs Motion: parallel or Motion: block"),
            (
                store.floor().is_line(),
                "live operation needs two rows and two columns, or pallets cannot pass each other",
            ),
            (instance.empty.is_empty(), "the store has no empty cell, so nothing can move"),
            (instance.empty.len() == instance.shape.area(), "the store has no pallet"),
        ];
        if let Some((_, cause)) = faults.iter().find(|(holds, _)| *holds) {
            return Err(Refusal(cause.to_string()));
        }
        Ok(Controller {
            most_planned: MOST_PLANNED.min(2 + (PLANNED_PER_HOLE * instance.empty.len() as f32) as usize),
            parking: Parking::new(store.floor(), instance.empty.len()),
            store,
            first_holes: instance.empty.clone(),
            budget: Budget::Time(Duration::from_millis(DEFAULT_STEP_BUDGET_MS)),
            random: ChaCha8Rng::seed_from_u64(0),
            served: Vec::new(),
            oldest: Oldest::default(),
            advances: Advances::default(),
        })
    }

    /// What it may spend on each step.
    pub fn budget(self, budget: Budget) -> Controller {
        Controller { budget, ..self }
    }

    /// Asks for a pallet by its first cell, counted from 1. One that stands on a door is served at once.
    pub fn request(&mut self, pallet: usize) -> Result<Ticket, Refusal> {
        let cells = self.store.floor().shape().area();
        if !(1..=cells).contains(&pallet) {
            return Err(Refusal(format!("there is no pallet {pallet}, since the cells go from 1 to {cells}")));
        }
        if self.first_holes.binary_search(&(pallet - 1)).is_ok() {
            return Err(Refusal(format!("there is no pallet {pallet}, since that cell was empty at the start")));
        }
        let ticket = self.store.request(pallet as Article - 1, Kind::Pick);
        self.served.extend(self.store.serve_at_doors());
        Ok(ticket)
    }

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    /// Plans and makes one step, and returns its moves.
    pub fn step(&mut self) -> Vec<Move> {
        let never = AtomicBool::new(false);
        let clock = Clock::new(self.budget, &never, &|_| ());
        let mut meter = Meter::new(&clock, 0, f64::MAX, clock.limit());
        let (places, wait_costs): (Vec<Square>, Vec<f32>) = self.most_urgent().into_iter().unzip();
        let start = Position::new(&self.store, self.store.floor().clone(), places);
        let mut timeline = Timeline::new(&self.store, start.clone(), vec![true; wait_costs.len()]);
        let oldest = self.store.requests().first_key_value().and_then(|(&ticket, request)| {
            self.store.requested().find(|&(article, _)| article == request.article).map(|(_, place)| (ticket, place))
        });
        self.oldest.watch(&self.store, oldest);
        let mut slides = self.oldest.take_first_step(&mut timeline);
        let mut horizon = Horizon::new(timeline, wait_costs);
        let _ = horizon.improve(&mut self.advances, &mut meter, &mut self.random);
        let mut timeline = horizon.take_first_step(&mut self.advances, &mut slides);
        slides.extend(self.parking.slides(&start, &mut timeline));
        self.served = self.store.apply(&slides);
        slides.into_iter().map(|slide| Move::of(slide, self.store.floor())).collect()
    }

    pub(crate) fn pallets_and_holes(&self) -> (usize, usize) {
        (self.store.floor().shape().area() - self.first_holes.len(), self.first_holes.len())
    }

    /// The requests that have yet to be served.
    pub fn open_requests(&self) -> usize {
        self.store.requests().len()
    }

    /// Whether no request is open and no door is busy.
    pub fn is_at_rest(&self) -> bool {
        self.store.requests().is_empty() && self.store.busy_cells().next().is_none()
    }

    /// Lets so many steps pass, in a store whose holes are at rest too.
    pub(crate) fn wait(&mut self, steps: u64) {
        self.store.wait(steps);
    }

    /// The squares of the pallets to plan for, with what a step of waiting costs for each.
    ///
    /// That grows with the time waited. The pallet with most cost for its distance comes first.
    fn most_urgent(&self) -> Vec<(Square, f32)> {
        let floor = self.store.floor();
        let patience = PATIENCE * (floor.shape().rows + floor.shape().cols) as f32;
        let weighed = self.store.requested().map(|(article, place)| {
            let ages =
                self.store.requests_for(article).map(|(_, request)| self.store.steps() - request.since).collect_vec();
            (place, ages.len() as f32 * (1.0 + ages[0] as f32 / patience))
        });
        let delay = |&(place, weight): &(Square, f32)| floor.distance(place) as f32 / weight;
        weighed.k_smallest_by(self.most_planned, |a, b| delay(a).total_cmp(&delay(b))).collect()
    }
}
