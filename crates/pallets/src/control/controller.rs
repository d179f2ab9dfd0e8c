//! Keeps track of a running store, and says at each step what is to move.

use super::articles::Articles;
use super::demand::Demand;
use super::events::{Events, Id, Refusal, Report, Served};
use super::failures::Jams;
use super::fleet::Fleet;
use super::intake::Ids;
use super::parking::Parking;
use super::steering::{Steering, Work};
use crate::budget::{Budget, Clock, Meter};
use crate::floor::{Floor, Square};
use crate::instance::Instance;
use crate::plan::Move;
use crate::rules::{Command, Order, Rules};
use crate::store::{Action, Article, Done, Kind, Snapshot, Store, Ticket};
use crate::text::{join_labels, Phrases};
use itertools::Itertools;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::sync::atomic::AtomicBool;
use std::sync::Arc;
use std::time::Duration;

/// The time for a step, unless a controller is told otherwise.
pub const DEFAULT_STEP_BUDGET_MS: u64 = 20;

/// It is kept, since any part of it can turn out to have failed.
pub(super) struct LastStep {
    pub before: Snapshot,
    pub action: Action,
    /// At its end.
    pub served: Vec<Done>,
}

/// Runs a store step by step, for the least mean wait.
///
/// ```
/// use pallets::control::{Events, Id, Request};
/// use pallets::{Controller, Instance, Kind, Motion};
///
/// let store = Instance::builder(1, 3).empty([2, 3]).motion(Motion::Block).build()?;
/// let mut controller = Controller::new(&store)?;
/// let requests = vec![Request::new(Id::Number(7), Kind::Pick, "1")];
/// let first = controller.step(Events { requests, ..Events::default() });
/// assert_eq!(first.moves[0].to_string(), "1E");
/// let second = controller.step(Events::default());
/// assert_eq!(second.served[0].id, Id::Number(7));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Controller {
    pub(super) instance: Instance,
    pub(crate) store: Store,
    pub(super) articles: Articles,
    /// Of the open requests, and of those that the last step has served at its end.
    pub(super) ids: Ids,
    pub(super) last: LastStep,
    /// Those that it was told of, in rising order.
    pub(super) blocked: Vec<Square>,
    pub(super) jams: Jams,
    /// The store's, with the blocked and the jammed cells as walls.
    pub(super) floor: Arc<Floor>,
    pub(super) inbound: Vec<Square>,
    /// The articles whose requests or pallets have changed since the demand was found.
    pub(super) changed: Vec<Article>,
    /// Whether the floor or the robots have.
    is_disturbed: bool,
    pub(super) errors: Vec<Refusal>,
    demand: Demand,
    pub(super) parking: Parking,
    steering: Steering,
    /// In a store with robots it takes the steering's place, from the first step on.
    fleet: Option<Fleet>,
    pub(super) budget: Budget,
    random: ChaCha8Rng,
    is_at_rest: bool,
}

impl Controller {
    /// It takes 20 ms for a step at most. The store's requests, `Order:` and `Goal:` play no part.
    pub fn new(instance: &Instance) -> Result<Controller, Refusal> {
        let rules = Rules { order: Order::Any, ..instance.rules };
        let (store, _) = Store::new(&Instance { rules, requests: Vec::new(), ..instance.clone() });
        let floor = store.floor().clone();
        let inbound = instance.inbound_cells().iter().map(|&cell| floor.square(cell)).collect_vec();
        let faults = [
            (!instance.has_steps(), "live operation needs Motion: parallel, Motion: block or Robots:"),
            (store.holes().next().is_none(), "the store has no empty cell, so nothing can move"),
            (!inbound.iter().all(|&cell| floor.contains(cell)), "no way leads from an inbound cell to a door"),
        ];
        if let Some(&(_, cause)) = faults.iter().find(|(holds, _)| *holds) {
            return Err(Refusal::new(cause));
        }
        Ok(Controller {
            instance: instance.clone(),
            last: LastStep { before: store.now.clone(), action: Action::default(), served: Vec::new() },
            store,
            articles: Articles::new(instance),
            ids: Ids::default(),
            blocked: Vec::new(),
            jams: Jams::default(),
            parking: Parking::new(&floor),
            floor,
            inbound,
            changed: Vec::new(),
            is_disturbed: true,
            errors: Vec::new(),
            demand: Demand::default(),
            steering: Steering::default(),
            fleet: None,
            budget: Budget::Time(Duration::from_millis(DEFAULT_STEP_BUDGET_MS)),
            random: ChaCha8Rng::seed_from_u64(0),
            is_at_rest: false,
        })
    }

    /// What it may spend on each step.
    pub fn budget(self, budget: Budget) -> Controller {
        Controller { budget, ..self }
    }

    /// Those that it has made.
    pub fn steps(&self) -> u64 {
        self.store.steps()
    }

    /// How many have yet to be served.
    pub fn open_requests(&self) -> usize {
        self.store.requests().len()
    }

    /// For each name, the cells on which such a pallet stands after the last step.
    pub fn locate(&self, names: &[String]) -> Vec<Vec<usize>> {
        let squares = self.store.floor().squares().take_while(|_| !names.is_empty());
        let cells = squares.filter_map(|square| Some((self.store.now.pallets[square]?, self.cell(square))));
        let cells = cells.into_group_map();
        let cells_of = |name: &String| cells.get(&self.articles.find(name)?).cloned();
        names.iter().map(|name| cells_of(name).unwrap_or_default()).collect()
    }

    /// The pallets that a line of text names, and the words that can't be read.
    pub fn names_in(&self, line: &[u8]) -> Vec<Result<String, String>> {
        let words = join_labels(Phrases::new(line), |text| self.articles.find(text).is_some());
        words.map(|word| word.map(|word| word.text).map_err(|error| error.cause)).collect()
    }

    /// Takes in what has happened, and plans and makes one step.
    pub fn step(&mut self, events: Events) -> Report {
        let never = AtomicBool::new(false);
        let clock = Clock::new(self.budget, &never, &|_| ());
        let mut meter = Meter::new(&clock, 0, f64::MAX, clock.limit());
        self.close_last_step(&events);
        self.correct(events.pallets, events.robots);
        self.block(events.blocked);
        let first_new = self.store.open.next_ticket();
        self.change_requests(events.requests, events.cancel);
        let mut served = self.serve_at_doors();
        let is_new = self.find_demand(first_new);
        let action = self.next_action(is_new, &mut meter);

        let was_busy = self.store.busy_cells().next().is_some();
        let before = self.store.now.clone();
        let done = self.store.apply(&action);
        served.extend(done.iter().map(|done| self.served(done)));
        let is_still = action.slides.is_empty() && action.commands.iter().all(|&command| command == Command::Wait);
        let is_idle = self.fleet.as_ref().map_or(self.demand.pallets.is_empty(), Fleet::is_idle);
        self.is_at_rest = !was_busy && is_idle && is_still && served.is_empty();
        let moves = action.slides.iter().map(|&slide| Move::of(slide, &self.floor)).collect();
        let commands = action.commands.clone();
        self.last = LastStep { before, action, served: done };
        Report { step: self.steps(), moves, commands, served, errors: std::mem::take(&mut self.errors) }
    }

    /// From here on, the last step stands as it was really made.
    fn close_last_step(&mut self, events: &Events) {
        self.take_back(&events.failed);
        let LastStep { action, served, .. } = &self.last;
        self.fleet.iter_mut().for_each(|fleet| fleet.advance(&self.store, &action.slides, served));
        for done in served {
            self.ids.remove(done.ticket);
            self.changed.push(done.request.article);
        }
        self.articles.forget_unused(&self.store);
    }

    /// For when the store is not as the plans thought.
    pub(super) fn forget_plans(&mut self) {
        self.is_disturbed = true;
        self.steering.forget_route();
        self.fleet.iter_mut().for_each(Fleet::forget_schedule);
    }

    /// Also frees the jammed cells whose time is over.
    pub(super) fn block(&mut self, cells: Option<Vec<usize>>) {
        let whole = self.store.floor().clone();
        if let Some(cells) = cells {
            let (known, others): (Vec<usize>, Vec<usize>) =
                cells.into_iter().partition(|cell| (1..=whole.shape().area()).contains(cell));
            self.errors.extend(others.iter().map(|cell| Refusal::new(format!("blocked: there is no cell {cell}"))));
            self.blocked = known.into_iter().map(|cell| whole.square(cell - 1)).sorted().dedup().collect();
        }
        let all = self.jams.blocked_after(self.store.steps()).merge(self.blocked.iter().copied()).dedup().collect_vec();
        if all == self.store.blocked {
            return;
        }
        let indexes = |squares: &[Square]| squares.iter().map(|&square| whole.index(square)).collect_vec();
        let walls = whole.walls().merge(indexes(&all)).dedup().collect_vec();
        self.floor = Arc::new(Floor::new(whole.shape(), &indexes(whole.doors()), &walls));
        self.store.blocked = all;
        self.is_disturbed = true;
        self.steering.forget_route();
        self.fleet.iter_mut().for_each(|fleet| fleet.change_floor(&self.store, &self.floor));
    }

    fn serve_at_doors(&mut self) -> Vec<Served> {
        let done = self.store.serve_at_doors();
        let served = done.iter().map(|done| self.served(done)).collect();
        for Done { ticket, request, .. } in done {
            self.ids.remove(ticket);
            self.changed.push(request.article);
            if request.kind == Kind::Ship {
                self.fleet.iter_mut().for_each(Fleet::forget_schedule);
            }
        }
        served
    }

    /// Returns whether anything has happened. Robots need to look at the requests only then.
    fn find_demand(&mut self, first_new: Ticket) -> bool {
        let is_new = std::mem::take(&mut self.is_disturbed) || !self.changed.is_empty();
        if is_new {
            self.refuse_hopeless();
        }
        if is_new || self.fleet.is_none() {
            self.demand = Demand::new(&self.store, &self.floor, &self.inbound);
        }
        for pallet in self.demand.pallets.iter().filter(|pallet| pallet.ticket >= first_new) {
            self.parking.note_request(self.floor.distance(pallet.place));
        }
        is_new
    }

    fn next_action(&mut self, is_new: bool, meter: &mut Meter) -> Action {
        let work = Work { store: &self.store, floor: &self.floor, demand: &self.demand, parking: &self.parking };
        if !self.store.rules().has_robots() {
            return self.steering.next_action(&work, meter, &mut self.random);
        }
        self.fleet.get_or_insert_with(|| Fleet::new(&work)).next_action(&work, is_new, meter, &mut self.random)
    }

    fn served(&self, &Done { ticket, request, door, step, until }: &Done) -> Served {
        Served { id: self.ids.of(ticket).clone(), kind: request.kind, door: self.cell(door), step, until }
    }

    pub(super) fn refuse(&mut self, request: Option<Id>, cause: String) {
        self.errors.push(Refusal { request, cause });
    }

    pub(super) fn cell(&self, square: Square) -> usize {
        self.floor.index(square) + 1
    }

    /// `None` unless a way leads from that cell to a door.
    pub(super) fn square(&self, cell: usize) -> Option<Square> {
        let floor = self.store.floor();
        let index = cell.checked_sub(1).filter(|&index| index < floor.shape().area())?;
        Some(floor.square(index)).filter(|&square| floor.contains(square))
    }

    /// Whether the last step has done nothing, and so would every other until a request comes.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.is_at_rest
    }
}
