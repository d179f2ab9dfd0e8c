//! Which pallet stands where, what is requested, and what the doors are doing. The planner and the controller share it.

use crate::floor::{Floor, Slide, Square, SquareMap};
use crate::instance::Instance;
use crate::rules::{Order, Rules};
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// What a request asks for. A pallet without a label is the article with the index of its first cell.
pub type Article = u32;
/// Requests are numbered as they come.
pub type Ticket = u64;

/// What becomes of the pallet that serves a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Goods are picked from it at a door, and it stays.
    Pick,
    /// It leaves once it has been handled.
    Ship,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    pub article: Article,
    pub kind: Kind,
    /// The steps that were made before it came.
    pub since: u64,
}

/// A request that is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Served {
    pub ticket: Ticket,
    pub request: Request,
    pub door: Square,
    /// The steps that had been made.
    pub step: u64,
}

/// A pallet has served a request on its cell, and has not moved since.
#[derive(Clone, Copy)]
struct Visit {
    /// The last step of its handling.
    until: u64,
    is_leaving: bool,
}

#[derive(Clone)]
pub struct Store {
    floor: Arc<Floor>,
    rules: Rules,
    pallets: SquareMap<Option<Article>>,
    requests: BTreeMap<Ticket, Request>,
    tickets: BTreeSet<(Article, Ticket)>,
    next_ticket: Ticket,
    /// In a given order, the door to which a request's pallet came before its turn.
    early: BTreeMap<Ticket, Square>,
    visits: BTreeMap<Square, Visit>,
    steps: u64,
}

impl Store {
    /// With the instance's order, and with what of it is served before the first move.
    pub fn new(instance: &Instance) -> (Store, Vec<Served>) {
        let floor = Arc::new(instance.floor());
        let mut pallets = floor.map(None);
        floor.squares().for_each(|square| pallets[square] = Some(floor.index(square) as Article));
        instance.empty.iter().for_each(|&cell| pallets[floor.square(cell)] = None);
        let mut store = Store {
            floor,
            rules: instance.rules,
            pallets,
            requests: BTreeMap::new(),
            tickets: BTreeSet::new(),
            next_ticket: 0,
            early: BTreeMap::new(),
            visits: BTreeMap::new(),
            steps: 0,
        };
        for &cell in &instance.requests {
            store.request(cell as Article, Kind::Ship);
        }
        let served = store.serve_at_doors();
        (store, served)
    }

    pub fn floor(&self) -> &Arc<Floor> {
        &self.floor
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// `None` also for a pallet that is leaving, since it will never move again.
    pub fn article_on(&self, square: Square) -> Option<Article> {
        self.pallets[square].filter(|_| !self.visits.get(&square).is_some_and(|visit| visit.is_leaving))
    }

    pub fn holes(&self) -> impl Iterator<Item = Square> + '_ {
        self.floor.squares().filter(|&square| self.article_on(square).is_none())
    }

    /// The open ones, oldest first.
    pub fn requests(&self) -> &BTreeMap<Ticket, Request> {
        &self.requests
    }

    pub fn requests_for(&self, article: Article) -> impl Iterator<Item = (Ticket, Request)> + '_ {
        self.tickets.range((article, 0)..=(article, Ticket::MAX)).map(|&(_, ticket)| (ticket, self.requests[&ticket]))
    }

    /// The pallets that could serve an open request, in reading order.
    pub fn requested(&self) -> impl Iterator<Item = (Article, Square)> + '_ {
        let articles: fxhash::FxHashSet<Article> = self.tickets.iter().map(|&(article, _)| article).collect();
        let squares =
            self.floor.squares().filter(move |&square| self.pallets[square].is_some_and(|own| articles.contains(&own)));
        squares.filter_map(|square| Some((self.article_on(square)?, square)))
    }

    /// The cells that handle a pallet, each with the steps that it has left to do so.
    pub fn busy_cells(&self) -> impl Iterator<Item = (Square, u64)> + '_ {
        self.visits
            .iter()
            .filter(|(_, visit)| visit.until > self.steps)
            .map(|(&cell, visit)| (cell, visit.until - self.steps))
    }

    /// It is served by the next call that serves.
    pub fn request(&mut self, article: Article, kind: Kind) -> Ticket {
        let ticket = self.next_ticket;
        self.next_ticket += 1;
        self.requests.insert(ticket, Request { article, kind, since: self.steps });
        self.tickets.insert((article, ticket));
        ticket
    }

    pub fn cancel(&mut self, ticket: Ticket) -> Option<Request> {
        let request = self.requests.remove(&ticket)?;
        self.tickets.remove(&(request.article, ticket));
        Some(request)
    }

    /// Serves the requests whose pallets stand on doors already.
    pub fn serve_at_doors(&mut self) -> Vec<Served> {
        self.serve(Arc::clone(&self.floor).doors().iter().copied())
    }

    /// Makes a legal step, in which the head of each line comes first.
    pub fn apply(&mut self, slides: &[Slide]) -> Vec<Served> {
        for slide in slides {
            self.pallets[slide.to] = self.pallets[slide.from].take();
            self.visits.remove(&slide.from);
        }
        self.steps += 1;
        self.serve(slides.iter().map(|slide| slide.to))
    }

    /// Lets so many steps pass in which nothing moves.
    pub fn wait(&mut self, steps: u64) {
        self.steps += steps;
        self.remove_shipped();
    }

    fn serve(&mut self, cells: impl Iterator<Item = Square>) -> Vec<Served> {
        let mut served = Vec::new();
        for cell in cells {
            if self.floor.is_door(cell) {
                self.serve_at(cell, &mut served);
            }
        }
        while let Some(door) = self.early.first_entry().filter(|entry| self.requests.keys().next() == Some(entry.key()))
        {
            let door = door.remove();
            self.serve_at(door, &mut served);
        }
        self.remove_shipped();
        served
    }

    /// One visit serves every pick, and ships the pallet once.
    fn serve_at(&mut self, door: Square, served: &mut Vec<Served>) {
        let Some(article) = self.pallets[door] else { return };
        for (ticket, request) in self.requests_for(article).collect_vec() {
            if self.rules.order == Order::Given && self.requests.keys().next() != Some(&ticket) {
                self.early.insert(ticket, door);
            } else if request.kind == Kind::Pick || self.article_on(door).is_some() {
                served.push(self.finish(ticket, request, door));
            }
        }
    }

    fn finish(&mut self, ticket: Ticket, request: Request, door: Square) -> Served {
        self.cancel(ticket);
        self.early.remove(&ticket);
        let until = self.steps + u64::from(self.rules.handling);
        self.visits.entry(door).or_insert(Visit { until, is_leaving: false }).is_leaving |= request.kind == Kind::Ship;
        Served { ticket, request, door, step: self.steps }
    }

    fn remove_shipped(&mut self) {
        for (door, _) in self.visits.extract_if(.., |_, visit| visit.is_leaving && visit.until <= self.steps) {
            self.pallets[door] = None;
        }
    }
}
