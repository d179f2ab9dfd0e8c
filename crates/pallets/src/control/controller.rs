//! Keeps track of a running store, and says at each step what is to move.

use super::articles::Articles;
use super::demand::{hopeless, is_staffed, wanted};
use super::steering::{Steering, Work};
use crate::budget::{Budget, Clock, Meter};
use crate::floor::{Floor, Square};
use crate::instance::Instance;
use crate::plan::Move;
use crate::rules::{Command, Order, Rules};
use crate::store::{Action, Article, Kind, Request, Served, Store, Ticket};
use itertools::Itertools;
use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::Arc;
use std::time::Duration;

/// The time for a step, unless a controller is told otherwise.
pub const DEFAULT_STEP_BUDGET_MS: u64 = 20;

/// Why a controller can't run a store, or take a request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

/// A step that the controller has made, and what came of it.
pub(crate) struct Report {
    pub step: Action,
    /// Just before its moves, and at their end.
    pub served: Vec<Served>,
    /// The requests that it has given up, since they can't be served.
    pub refused: Vec<(Ticket, Refusal)>,
}

/// Runs a store step by step, for the least mean wait.
///
/// ```
/// use pallets::{Controller, Instance, Kind, Motion};
///
/// let store = Instance::builder(3, 4).empty([4, 8, 12]).motion(Motion::Block).build().unwrap();
/// let mut controller = Controller::new(&store).unwrap();
/// controller.request("10", Kind::Pick).unwrap();
/// while controller.open_requests() > 0 {
///     assert!(!controller.step().is_empty());
/// }
/// ```
pub struct Controller {
    pub(crate) store: Store,
    pub(super) articles: Articles,
    /// Cell indexes in rising order.
    pub(super) blocked: Vec<usize>,
    /// The store's, with the blocked cells as walls.
    floor: Arc<Floor>,
    inbound: Vec<Square>,
    budget: Budget,
    pub(super) steering: Steering,
    /// The first request that no step has seen yet.
    first_new: Option<Ticket>,
    /// The articles whose requests have changed since the last step.
    pub(super) changed: Vec<Article>,
    is_at_rest: bool,
}

impl Controller {
    /// It takes 20 ms for a step at most. The store's requests, `Order:` and `Goal:` play no part.
    pub fn new(instance: &Instance) -> Result<Controller, Refusal> {
        let rules = Rules { order: Order::Any, ..instance.rules };
        let (store, _) = Store::new(&Instance { rules, requests: Vec::new(), ..instance.clone() });
        let floor = store.floor().clone();
        let inbound = if instance.inbound.is_empty() { &instance.doors } else { &instance.inbound };
        let inbound = inbound.iter().map(|&cell| floor.square(cell)).collect_vec();
        let faults = [
            (!instance.has_steps(), "live operation needs Motion: parallel, Motion: block or Robots:"),
            (store.holes().next().is_none(), "the store has no empty cell, so nothing can move"),
            (!inbound.iter().all(|&cell| floor.contains(cell)), "no way leads from an inbound cell to a door"),
        ];
        if let Some((_, cause)) = faults.iter().find(|(holds, _)| *holds) {
            return Err(Refusal(cause.to_string()));
        }
        Ok(Controller {
            steering: Steering::new(&floor),
            store,
            articles: Articles::new(instance),
            blocked: Vec::new(),
            floor,
            inbound,
            budget: Budget::Time(Duration::from_millis(DEFAULT_STEP_BUDGET_MS)),
            first_new: None,
            changed: Vec::new(),
            is_at_rest: false,
        })
    }

    /// What it may spend on each step.
    pub fn budget(self, budget: Budget) -> Controller {
        Controller { budget, ..self }
    }

    /// Asks for a pallet by its label, or else by its first cell. Returns the request's number.
    pub fn request(&mut self, pallet: &str, kind: Kind) -> Result<Ticket, Refusal> {
        let article =
            if kind == Kind::Store { Some(self.articles.find_or_add(pallet)) } else { self.articles.find(pallet) };
        let article =
            article.ok_or_else(|| Refusal(format!("there is no pallet {}", grid::quoted(pallet.as_bytes()))))?;
        let ticket = self.store.open.add(Request { article, kind, since: self.store.steps() });
        self.first_new.get_or_insert(ticket);
        self.changed.push(article);
        Ok(ticket)
    }

    /// `None` if the request is not open.
    pub(super) fn cancel(&mut self, ticket: Ticket) -> Option<Request> {
        self.store.open.remove(ticket).inspect(|request| self.changed.push(request.article))
    }

    /// The requests that have yet to be served.
    pub fn open_requests(&self) -> usize {
        self.store.requests().len()
    }

    /// Plans and makes one step, and returns its moves.
    pub fn step(&mut self) -> Vec<Move> {
        let report = self.report_step(|_| ());
        self.moves_of(&report.step)
    }

    pub(crate) fn moves_of(&self, step: &Action) -> Vec<Move> {
        step.slides.iter().map(|&slide| Move::of(slide, &self.floor)).collect()
    }

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    /// Takes all the blocked cells, by their indexes.
    pub(super) fn block(&mut self, cells: Vec<usize>) {
        let cells = cells.into_iter().sorted().dedup().collect_vec();
        if cells != self.blocked {
            let whole = self.store.floor();
            let doors = whole.doors().iter().map(|&door| whole.index(door)).collect_vec();
            self.floor =
                Arc::new(Floor::new(whole.shape(), &doors, &whole.walls().merge(cells.clone()).dedup().collect_vec()));
            self.blocked = cells;
            self.steering.forget_routes();
        }
    }

    /// `look` sees the store just before the moves.
    pub(crate) fn report_step(&mut self, look: impl FnOnce(&Store)) -> Report {
        let never = AtomicBool::new(false);
        let clock = Clock::new(self.budget, &never, &|_| ());
        let mut meter = Meter::new(&clock, 0, f64::MAX, clock.limit());
        let mut served = self.store.serve_at_doors();
        let hopeless = hopeless(&self.store, &std::mem::take(&mut self.changed));
        let refused = hopeless.into_iter().map(|(ticket, cause)| self.refuse(ticket, cause)).collect();
        let wanted = wanted(&self.store, &self.floor);
        let first_new = self.first_new.take().unwrap_or(Ticket::MAX);
        for pallet in wanted.iter().filter(|pallet| pallet.ticket >= first_new) {
            self.steering.parking.note_request(self.floor.distance(pallet.place));
        }
        let entering = self.store.open.entries().take(self.store.room().min(self.inbound.len())).collect_vec();
        let has_robot = is_staffed(&self.store, &self.floor);
        let is_usable =
            |&cell: &Square| self.floor.contains(cell) && (self.store.article_on(cell).is_none() || has_robot(cell));
        let inbound = self.inbound.iter().copied().filter(is_usable).collect_vec();
        let work =
            Work { store: &self.store, floor: &self.floor, wanted: &wanted, entering: &entering, inbound: &inbound };
        let step = self.steering.next_step(&work, &mut meter);
        look(&self.store);
        let was_busy = self.store.busy_cells().next().is_some();
        served.extend(self.store.apply(&step));
        let is_still = step.slides.is_empty() && step.commands.iter().all(|&command| command == Command::Wait);
        self.is_at_rest = !was_busy && wanted.is_empty() && served.is_empty() && is_still;
        Report { step, served, refused }
    }

    fn refuse(&mut self, ticket: Ticket, cause: &str) -> (Ticket, Refusal) {
        let name = self.store.open.remove(ticket).map_or("", |request| self.articles.name(request.article));
        (ticket, Refusal(format!("pallet {} cannot be served, since {cause}", grid::quoted(name.as_bytes()))))
    }

    /// Whether the last step has done nothing, and so would every other until a request comes.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.is_at_rest
    }
}
