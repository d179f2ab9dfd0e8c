//! Keeps track of a running store, and says at each step what is to move.

use super::horizon::{Advances, Horizon};
use super::parking::Parking;
use crate::budget::{Budget, Clock, Meter};
use crate::floor::{Floor, Slide, Square, SquareMap};
use crate::instance::Instance;
use crate::plan::Move;
use crate::position::Position;
use crate::rules::{Rules, Step};
use itertools::Itertools;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::Arc;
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

/// A visit to a door, which serves all the requests for a pallet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Served {
    /// The pallet's first cell, counted from 1.
    pub pallet: usize,
    /// The door's cell, counted from 1.
    pub door: usize,
}

/// The open requests for one pallet.
#[derive(Clone, Copy)]
struct Demand {
    requests: u64,
    /// The step of the first.
    since: u64,
}

/// Runs a store step by step, for the least mean wait. Goods are picked at a door, and the pallet stays in the store.
///
/// ```
/// use pallets::{Controller, Instance, Motion};
///
/// let store = Instance::builder(3, 4).empty([4, 8, 12]).motion(Motion::Block).build().unwrap();
/// let mut controller = Controller::new(&store).unwrap();
/// controller.request(10).unwrap();
/// while controller.served().is_empty() {
///     let moves = controller.step();
///     assert!(!moves.is_empty());
/// }
/// assert_eq!(controller.served()[0].door, 12);
/// ```
pub struct Controller {
    floor: Arc<Floor>,
    rules: Rules,
    budget: Budget,
    random: ChaCha8Rng,
    /// A pallet is known by the index of its first cell.
    pallets: SquareMap<Option<u32>>,
    places: Vec<Option<Square>>,
    demands: BTreeMap<u32, Demand>,
    /// Each with the steps of handling that it has left.
    busy_doors: Vec<(Square, Step)>,
    /// Whether the pallet on a door has been served on this visit.
    is_handled: SquareMap<bool>,
    served: Vec<Served>,
    steps: u64,
    advances: Advances,
    most_planned: usize,
    parking: Parking,
}

impl Controller {
    /// It takes 20 ms for a step at most. The store's `Order:` and `Goal:` play no part.
    pub fn new(store: &Instance) -> Result<Controller, Refusal> {
        let floor = Arc::new(Floor::new(store.shape, &store.doors));
        let faults = [
            (!store.has_steps(), "live operation needs Motion: parallel or Motion: block"),
            (floor.is_line(), "live operation needs two rows and two columns, or pallets cannot pass each other"),
            (store.empty.is_empty(), "the store has no empty cell, so nothing can move"),
            (store.empty.len() == store.shape.area(), "the store has no pallet"),
        ];
        if let Some((_, cause)) = faults.iter().find(|(holds, _)| *holds) {
            return Err(Refusal(cause.to_string()));
        }
        let mut places = floor.squares().map(Some).collect_vec();
        store.empty.iter().for_each(|&cell| places[cell] = None);
        let mut pallets = floor.map(None);
        places.iter().flatten().for_each(|&place| pallets[place] = Some(floor.index(place) as u32));
        let mut controller = Controller {
            most_planned: MOST_PLANNED.min(2 + (PLANNED_PER_HOLE * store.empty.len() as f32) as usize),
            parking: Parking::new(&floor, store.empty.len()),
            is_handled: floor.map(false),
            floor,
            rules: store.rules,
            budget: Budget::Time(Duration::from_millis(DEFAULT_STEP_BUDGET_MS)),
            random: ChaCha8Rng::seed_from_u64(0),
            pallets,
            places,
            demands: BTreeMap::new(),
            busy_doors: Vec::new(),
            served: Vec::new(),
            steps: 0,
            advances: Advances::default(),
        };
        store.requests.iter().try_for_each(|cell| controller.request(cell + 1))?;
        Ok(controller)
    }

    /// What it may spend on each step.
    pub fn budget(self, budget: Budget) -> Controller {
        Controller { budget, ..self }
    }

    /// Asks for a pallet by its first cell, counted from 1. One that stands on a door is served at once.
    pub fn request(&mut self, pallet: usize) -> Result<(), Refusal> {
        let place = match self.places.get(pallet.wrapping_sub(1)) {
            Some(&Some(place)) => place,
            Some(None) => {
                return Err(Refusal(format!("there is no pallet {pallet}, since that cell was empty at the start")))
            }
            None => {
                return Err(Refusal(format!(
                    "there is no pallet {pallet}, since the cells go from 1 to {}",
                    self.places.len()
                )))
            }
        };
        self.demands.entry(pallet as u32 - 1).or_insert(Demand { requests: 0, since: self.steps }).requests += 1;
        self.serve(place);
        Ok(())
    }

    /// What the last step has served, and the requests since.
    pub fn served(&self) -> &[Served] {
        &self.served
    }

    /// Plans and makes one step, and returns its moves.
    pub fn step(&mut self) -> Vec<Move> {
        let never = AtomicBool::new(false);
        let clock = Clock::new(self.budget, &never, &|_| ());
        let mut meter = Meter::new(&clock, 0, f64::MAX, clock.limit());
        let (places, wait_costs) = self.most_urgent().into_iter().unzip();
        let holes = self.floor.squares().filter(|&square| self.pallets[square].is_none()).collect_vec();
        let start = Position::live(self.floor.clone(), places, &holes, self.rules, self.busy_doors.clone());
        let mut horizon = Horizon::new(&start, wait_costs);
        horizon.improve(&mut self.advances, &mut meter, &mut self.random);
        let (mut slides, mut timeline) = horizon.take_first_step(&mut self.advances);
        slides.extend(self.parking.slides(&start, &mut timeline));
        self.make(&slides);
        slides.into_iter().map(|slide| self.floor.to_move(slide)).collect()
    }

    /// Whether a step that has moved nothing will be followed by more of the same, until a request comes.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.demands.is_empty() && self.busy_doors.is_empty() && self.advances.is_empty()
    }

    /// The squares of the pallets to plan for, with what a step of waiting costs for each.
    ///
    /// That grows with the time waited, so nobody starves. The pallet with most cost for its distance comes first.
    fn most_urgent(&self) -> Vec<(Square, f32)> {
        let shape = self.floor.shape();
        let patience = PATIENCE * (shape.rows + shape.cols) as f32;
        let weighed = self.demands.iter().filter_map(|(&pallet, demand)| {
            let weight = demand.requests as f32 * (1.0 + (self.steps - demand.since) as f32 / patience);
            Some((self.places[pallet as usize]?, weight))
        });
        let delay = |&(place, weight): &(Square, f32)| self.floor.distance(place) as f32 / weight;
        weighed.k_smallest_by(self.most_planned, |a, b| delay(a).total_cmp(&delay(b))).collect()
    }

    /// The head of each line comes first.
    fn make(&mut self, slides: &[Slide]) {
        self.steps += 1;
        self.served.clear();
        self.busy_doors.iter_mut().for_each(|(_, left)| *left = left.saturating_sub(1));
        self.busy_doors.retain(|&(_, left)| left > 0);
        for slide in slides {
            let pallet = self.pallets[slide.from].take().expect("a slide starts at a pallet");
            self.is_handled[slide.from] = false;
            self.pallets[slide.to] = Some(pallet);
            self.places[pallet as usize] = Some(slide.to);
            self.serve(slide.to);
        }
    }

    fn serve(&mut self, square: Square) {
        let Some(pallet) = self.pallets[square].filter(|_| self.floor.is_door(square)) else { return };
        if self.demands.remove(&pallet).is_some() {
            self.served.push(Served { pallet: pallet as usize + 1, door: self.floor.index(square) + 1 });
            if !std::mem::replace(&mut self.is_handled[square], true) {
                self.busy_doors.push((square, self.rules.busy_until(0)));
            }
        }
    }
}
