//! What stands where, which pallet is due, and when it leaves.

use crate::floor::{Floor, Slide, Square, SquareMap};
use crate::instance::put_in_possible_order;
use crate::rules::{Motion, Order, Rules};
use crate::store::{Article, Kind, Store};
use fxhash::FxHashMap;
use grid::Cell;
use itertools::Itertools;
use std::sync::Arc;

const WORK_PER_RADIUS: u64 = 15;
const WORK_PER_HOLE: u64 = 5;

/// A requested pallet's place in the order, from 0. Where the order is free, the nearest pallet comes first.
pub type Rank = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occupant {
    Hole,
    Wall,
    Requested(Rank),
    Unrequested,
}

impl Occupant {
    pub fn is_pallet(self) -> bool {
        matches!(self, Occupant::Requested(_) | Occupant::Unrequested)
    }

    pub fn rank(self) -> Option<Rank> {
        match self {
            Occupant::Requested(rank) => Some(rank),
            _ => None,
        }
    }
}

/// A store that a search moves about in, forward and back.
#[derive(Clone)]
pub struct Position {
    floor: Arc<Floor>,
    occupants: SquareMap<Occupant>,
    /// By rank. A pallet that has left keeps its door here.
    places: Vec<Square>,
    /// By rank, the only door by which a pallet may leave. It is empty if all may take any.
    pub goals: Vec<Option<Square>>,
    rules: Rules,
    /// By rank.
    has_left: Vec<bool>,
    /// The first rank that has not left.
    first_waiting: usize,
    /// The pallets that have left, in that order.
    departed: Vec<Rank>,
    key: u64,
    first_holes: usize,
    /// One bit for each square.
    hole_bits: Vec<u64>,
}

/// A store as a search finds it.
#[derive(Clone)]
pub struct Start {
    pub store: Store,
    pub position: Position,
}

impl std::ops::Deref for Start {
    type Target = Position;

    fn deref(&self) -> &Position {
        &self.position
    }
}

impl Start {
    /// Each request has one pallet. Where the order is free, the nearest that can leave comes first.
    pub fn new(store: Store) -> Start {
        let floor = store.floor();
        let mut places = listed(&store);
        if store.rules().order == Order::Any {
            places.sort_by_key(|&place| floor.distance(place));
            let _ = put_in_possible_order(floor, store.holes(), &mut places, Order::Any);
        }
        Start { position: Position::new(&store, floor.clone(), places), store }
    }

    #[cfg(any(test, feature = "tuning"))]
    pub fn of(instance: &crate::Instance) -> Start {
        Start::new(Store::new(instance).0)
    }

    /// With only the first so many requests.
    pub fn first(&self, requests: usize) -> Start {
        let mut store = self.store.clone();
        let later = self.waiting().skip(requests).filter_map(|place| self.store.article_on(place));
        later
            .flat_map(|article| self.store.open.of(article, Kind::Ship, None))
            .for_each(|ticket| _ = store.open.remove(ticket));
        Start::new(store)
    }

    /// Where the order is free, the same store with the order of its list.
    pub fn as_listed(&self) -> Option<Start> {
        let is_free = self.order() == Order::Any && self.requests() > 1;
        is_free.then(|| Start {
            store: self.store.clone(),
            position: self.with_order_and_tolls(&listed(&self.store), &[]),
        })
    }
}

/// The squares of the requested pallets, in the order of their requests.
fn listed(store: &Store) -> Vec<Square> {
    let places: FxHashMap<Article, Square> = store.requested().collect();
    store.requests().values().map(|request| places[&request.article]).collect()
}

impl Position {
    /// The store on this floor, with requests for these pallets. One that is leaving counts as a hole already.
    pub fn new(store: &Store, floor: Arc<Floor>, places: Vec<Square>) -> Position {
        let holes = floor.squares().filter(|&square| store.article_on(square).is_none()).collect_vec();
        Position::arranged(floor, places, &holes, store.rules())
    }

    pub fn arranged(floor: Arc<Floor>, places: Vec<Square>, holes: &[Square], rules: Rules) -> Position {
        let mut occupants = floor.map(Occupant::Wall);
        for square in floor.squares() {
            occupants[square] = Occupant::Unrequested;
        }
        for (&place, rank) in places.iter().zip(0..) {
            occupants[place] = Occupant::Requested(rank);
        }
        let mut position = Position {
            hole_bits: vec![0; floor.map_size() / 64 + 2],
            has_left: vec![false; places.len()],
            floor,
            occupants,
            places,
            goals: Vec::new(),
            rules,
            first_waiting: 0,
            departed: Vec::new(),
            key: 0,
            first_holes: holes.len(),
        };
        for &hole in holes {
            position.replace(hole, Occupant::Hole);
        }
        position
    }

    /// The same store, but the pallets on these squares must leave in this order, and the doors have tolls.
    pub fn with_order_and_tolls(&self, places: &[Square], tolls: &[u32]) -> Position {
        let has_tolls = tolls.iter().any(|&toll| toll > 0);
        let floor = if has_tolls { Arc::new(self.floor.with_tolls(tolls)) } else { self.floor.clone() };
        Position::arranged(
            floor,
            places.into(),
            &self.holes().collect_vec(),
            Rules { order: Order::Given, ..self.rules },
        )
    }

    /// Becomes a copy of a position of the same instance, without allocating.
    pub fn reset_to(&mut self, other: &Position) {
        self.occupants.clone_from(&other.occupants);
        self.places.clone_from(&other.places);
        self.hole_bits.clone_from(&other.hole_bits);
        self.has_left.clone_from(&other.has_left);
        self.departed.clone_from(&other.departed);
        self.first_waiting = other.first_waiting;
        self.key = other.key;
    }

    pub fn floor(&self) -> &Floor {
        &self.floor
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    pub fn order(&self) -> Order {
        self.rules.order
    }

    pub fn motion(&self) -> Motion {
        self.rules.motion
    }

    pub fn occupant(&self, square: Square) -> Occupant {
        self.occupants[square]
    }

    pub fn is_hole(&self, square: Square) -> bool {
        self.occupants[square] == Occupant::Hole
    }

    pub fn is_requested(&self, square: Square) -> bool {
        self.occupants[square].rank().is_some()
    }

    /// In reading order.
    pub fn holes(&self) -> impl Iterator<Item = Square> + '_ {
        self.floor.squares().filter(|&square| self.is_hole(square))
    }

    /// The holes that there are once so many pallets have left.
    pub fn holes_after(&self, served: usize) -> usize {
        self.first_holes + served
    }

    pub fn requests(&self) -> usize {
        self.places.len()
    }

    pub fn served(&self) -> usize {
        self.departed.len()
    }

    /// The pallets that have left after the first so many, with their doors.
    pub fn departures_since(&self, served: usize) -> impl Iterator<Item = (Rank, Square)> + '_ {
        self.departed[served..].iter().map(|&rank| (rank, self.places[rank as usize]))
    }

    /// The square of each requested pallet, by rank. For one that has left it is its door.
    pub fn places(&self) -> &[Square] {
        &self.places
    }

    /// The pallets that have yet to leave, with their squares.
    pub fn waiting_by_rank(&self) -> impl Iterator<Item = (Rank, Square)> + '_ {
        let ranks = (self.first_waiting..self.requests()).filter(|&rank| !self.has_left[rank]);
        ranks.map(|rank| (rank as Rank, self.places[rank]))
    }

    /// `None` once the pallet has left.
    pub fn place_of(&self, rank: Rank) -> Option<Square> {
        (!self.has_left[rank as usize]).then(|| self.places[rank as usize])
    }

    /// Their squares alone.
    pub fn waiting(&self) -> impl Iterator<Item = Square> + '_ {
        self.waiting_by_rank().map(|(_, place)| place)
    }

    /// The square of the first pallet that is due. `None` once the order is served.
    pub fn due(&self) -> Option<Square> {
        self.places.get(self.first_waiting).copied()
    }

    pub fn goal(&self, rank: Rank) -> Option<Square> {
        self.goals.get(rank as usize).copied().flatten()
    }

    /// The cells that a pallet would have to go from this square.
    pub fn distance_of(&self, rank: Rank, square: Square) -> usize {
        self.goal(rank).map_or(self.floor.distance(square), |door| self.floor.gap(square, door))
    }

    /// Whether a slide brings this pallet nearer to its door.
    pub fn is_advance(&self, rank: Rank, slide: Slide) -> bool {
        match self.goal(rank) {
            Some(door) => self.floor.gap(slide.to, door) < self.floor.gap(slide.from, door),
            None => self.floor.is_downhill(slide),
        }
    }

    /// The cells that the waiting pallets have to go.
    pub fn total_distance(&self) -> usize {
        self.waiting().map(|place| self.floor.distance(place)).sum()
    }

    /// Equal for equal positions that were reached from the same start, short of a collision.
    pub fn key(&self) -> u64 {
        self.key
    }

    /// What a slide of the pallet that now stands on its first square does to the key.
    pub fn key_change(&self, slide: Slide) -> u64 {
        let pallet = self.occupants[slide.from].rank().unwrap_or(self.requests() as Rank);
        let hash = |square: Square| {
            let mixed = (u64::from(pallet) << 32 | square.id() as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            (mixed ^ mixed >> 29).wrapping_mul(0xD6E8_FEB8_6659_FD93)
        };
        hash(slide.from) ^ hash(slide.to)
    }

    /// Puts a hole in place of a pallet, or a pallet in place of a hole.
    #[inline]
    fn replace(&mut self, square: Square, occupant: Occupant) -> Occupant {
        self.hole_bits[square.id() / 64] ^= 1 << (square.id() % 64);
        std::mem::replace(&mut self.occupants[square], occupant)
    }

    /// Moves a pallet, which stays in the store even on a door, and returns it.
    #[inline]
    pub fn shift(&mut self, slide: Slide) -> Occupant {
        self.key ^= self.key_change(slide);
        let pallet = self.replace(slide.from, Occupant::Hole);
        self.replace(slide.to, pallet);
        if let Occupant::Requested(rank) = pallet {
            self.places[rank as usize] = slide.to;
        }
        pallet
    }

    /// Lets the due pallets leave that stand on doors, once a pallet has come to this square.
    #[inline]
    pub fn release(&mut self, entered: Square) {
        if !self.floor.is_door(entered) {
            return;
        }
        if let (Order::Any, Occupant::Requested(rank)) = (self.rules.order, self.occupants[entered]) {
            if self.goal(rank).is_none_or(|door| door == entered) {
                self.depart(rank);
            }
        }
        while self.rules.order == Order::Given && self.due().is_some_and(|due| self.floor.is_door(due)) {
            self.depart(self.first_waiting as Rank);
        }
    }

    fn depart(&mut self, rank: Rank) {
        self.replace(self.places[rank as usize], Occupant::Hole);
        self.has_left[rank as usize] = true;
        self.departed.push(rank);
        while self.has_left.get(self.first_waiting) == Some(&true) {
            self.first_waiting += 1;
        }
    }

    /// For a search that keeps only the squares of the waiting pallets: puts those first that leave now, and counts them.
    /// Where the order is free it also sorts the others, since they are all alike.
    pub fn leaving(&self, waiting: &mut [Square]) -> usize {
        if self.rules.order == Order::Any {
            waiting.sort_unstable_by_key(|&place| (self.floor.distance(place), place));
        }
        waiting.iter().take_while(|&&place| self.floor.is_door(place)).count()
    }

    /// The inverse of `release`, for taking back a move that ended on this square.
    #[inline]
    pub fn recall(&mut self, square: Square) {
        while self.is_hole(square) {
            let Some(rank) = self.departed.pop() else { return };
            self.replace(self.places[rank as usize], Occupant::Requested(rank));
            self.has_left[rank as usize] = false;
            self.first_waiting = self.first_waiting.min(rank as usize);
        }
    }

    /// Makes a move by the rules, and returns the pallet.
    pub fn play(&mut self, slide: Slide) -> Occupant {
        let pallet = self.shift(slide);
        self.release(slide.to);
        pallet
    }

    /// Puts a pallet that nobody wants in the place of a hole.
    pub fn fill(&mut self, hole: Square) {
        self.replace(hole, Occupant::Unrequested);
    }

    /// Whether a planned move is needless, since its pallet has left or the order is served.
    pub fn is_idle(&self, slide: Slide) -> bool {
        self.due().is_none() || self.is_hole(slide.from)
    }

    /// Fills `found` with the holes whose cost is within `slack` of the least, in reading order, and returns the work.
    /// A hole costs at least its distance from `centre`, and some hole has a cost.
    pub fn nearest_holes(
        &self,
        centre: Square,
        slack: usize,
        cost: impl Fn(Square) -> Option<usize>,
        found: &mut Vec<(usize, Square)>,
    ) -> u64 {
        let mut radius = (1 + slack).max(2);
        let mut work = 0;
        loop {
            found.clear();
            self.holes_within(centre, radius, |hole| found.extend(cost(hole).map(|cost| (cost, hole))));
            work += WORK_PER_RADIUS * radius as u64 + WORK_PER_HOLE * found.len() as u64;
            let reach = found.iter().map(|&(cost, _)| cost + slack).min().unwrap_or(usize::MAX);
            if reach <= radius {
                found.retain(|&(cost, _)| cost <= reach);
                return work;
            }
            radius = reach.min(2 * radius);
        }
    }

    /// Visits the holes at most `radius` cells from a square, at a cost of a word or so for each row.
    fn holes_within(&self, centre: Square, radius: usize, mut visit: impl FnMut(Square)) {
        let shape = self.floor.shape();
        let middle = self.floor.cell(centre);
        for row in middle.row.saturating_sub(radius)..shape.rows.min(middle.row + radius + 1) {
            let reach = radius - row.abs_diff(middle.row);
            let first = self.floor.square_at(Cell { row, col: middle.col.saturating_sub(reach) }).id();
            let last = self.floor.square_at(Cell { row, col: (middle.col + reach).min(shape.cols - 1) }).id();
            for word in first / 64..=last / 64 {
                let from_first = !0 << first.saturating_sub(word * 64);
                let up_to_last = !0 >> (word * 64 + 63).saturating_sub(last);
                let mut bits = self.hole_bits[word] & from_first & up_to_last;
                while bits != 0 {
                    visit(Square::from_id(word * 64 + bits.trailing_zeros() as usize));
                    bits &= bits - 1;
                }
            }
        }
    }
}
