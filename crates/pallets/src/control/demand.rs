//! Chooses the pallets that are to serve the open requests, and finds the requests that none can serve.

use crate::floor::{Floor, HoleCounts, Square};
use crate::robots::{staffing, Staffing};
use crate::store::{Article, Kind, Store, Ticket};
use fxhash::FxHashMap;
use itertools::Itertools;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

/// A request counts double once it has waited for so many steps for each row and column of the store.
const PATIENCE: f32 = 2.0;
/// So many new pallets are planned for, which are the most urgent among so many of the oldest.
const ENTRIES_PLANNED: usize = 12;
const ENTRIES_WEIGHED: usize = 200;
/// For the choice of a door, each request that waits for it is as bad as its handling and so many cells.
const CELLS_PER_SERVICE: usize = 1;

const NONE_LEFT: &str = "the store has no such pallet left";

/// A pallet that is to go to a door, or a new one that is to enter.
#[derive(Clone, Copy)]
pub struct Wanted {
    /// The oldest request that it serves.
    pub ticket: Ticket,
    pub article: Article,
    /// `Ship` if any of its requests is.
    pub kind: Kind,
    /// The one that its requests name.
    pub door: Option<Square>,
    /// Where it stands, unless it is new.
    pub place: Square,
    pub distance: usize,
    /// What a step of waiting costs.
    pub weight: f32,
}

impl Wanted {
    /// By Smith's rule, the least goes first.
    pub fn rank(&self) -> f32 {
        self.distance as f32 / self.weight
    }
}

/// What there is to do on the floor that is not blocked.
#[derive(Default)]
pub struct Demand {
    /// Each has the most urgent first.
    pub pallets: Vec<Wanted>,
    /// Only those for which there is room.
    pub entries: Vec<Wanted>,
    pub inbound: Vec<Square>,
    /// Those to which a robot can come, if the store needs one.
    pub doors: Vec<Square>,
}

/// The steps that robots take for one that a pallet moves by itself, roughly.
pub fn slowness(store: &Store) -> u64 {
    store.rules().motion.timing().map_or(1, |timing| u64::from(timing.overhead()) + 1)
}

/// Says whether there is a robot to move a pallet on a square of this floor, if the store needs one.
fn is_staffed<'a>(store: &Store, floor: &'a Floor) -> impl Fn(Square) -> bool + 'a {
    let robots = store.rules().has_robots().then(|| staffing(floor, store.robot_squares()));
    move |square| robots.as_ref().is_none_or(|robots| robots(square) == Staffing::Enough)
}

/// Says whether pallets can reach the doors of a floor, as far as walls and holes go.
pub struct Reach<'a> {
    store: &'a Store,
    floor: &'a Arc<Floor>,
    has_hole: bool,
    /// For each door that was asked for, the floor with it alone, and its holes.
    counts: FxHashMap<Option<Square>, (Arc<Floor>, Option<HoleCounts>)>,
}

impl<'a> Reach<'a> {
    pub fn new(store: &'a Store, floor: &'a Arc<Floor>) -> Reach<'a> {
        Reach { store, floor, has_hole: store.holes().any(|hole| floor.contains(hole)), counts: FxHashMap::default() }
    }

    /// `None` stands for any door.
    pub fn holds(&mut self, place: Square, door: Option<Square>) -> bool {
        let Reach { store, floor, has_hole, .. } = *self;
        if !floor.contains(place) || door.is_some_and(|door| !floor.is_door(door)) {
            return false;
        }
        if floor.exits().is_none() {
            return has_hole;
        }
        let (floor, counts) = self.counts.entry(door).or_insert_with(|| {
            let own = door.map_or(floor.clone(), |door| floor.with_doors(&[door]));
            let counts = own.exits().map(|exits| exits.cuts.count(store.holes().filter(|&hole| own.contains(hole))));
            (own, counts)
        });
        match floor.exits().zip(counts.as_ref()) {
            _ if !floor.contains(place) => false,
            Some((exits, counts)) => exits.find(floor, counts, place).is_some(),
            None => store.holes().any(|hole| floor.contains(hole)),
        }
    }
}

/// The squares of the pallets that can reach some door, with a robot if they need one.
pub fn within_reach(store: &Store) -> Vec<Square> {
    let mut reach = Reach::new(store, store.floor());
    let has_robot = is_staffed(store, store.floor());
    let pallets = store.floor().squares().filter(|&square| store.article_on(square).is_some());
    pallets.filter(|&square| has_robot(square) && reach.holds(square, None)).collect()
}

/// The door at which one pallet of each of these articles can be gathered soonest, roughly, behind such queues.
pub fn best_door(
    store: &Store,
    floor: &Arc<Floor>,
    articles: &[Article],
    queues: &HashMap<Square, usize>,
) -> Option<Square> {
    let counts = articles.iter().copied().counts();
    let stock = floor.squares().filter_map(|place| Some((store.article_on(place)?, place)));
    let stock = stock.filter(|(article, _)| counts.contains_key(article)).into_group_map();
    let has_robot = is_staffed(store, floor);
    let mut reach = Reach::new(store, floor);
    let pace = slowness(store) as usize;
    let service = store.rules().handling as usize + CELLS_PER_SERVICE * pace;
    let cost = |&door: &Square| {
        let mut nearest = |places: &Vec<Square>| {
            places.iter().filter(|&&place| reach.holds(place, Some(door))).map(|&place| floor.gap(place, door)).min()
        };
        let gaps = stock.values().filter_map(&mut nearest).collect_vec();
        let queue = queues.get(&door).map_or(0, |requests| requests * service * counts.len());
        (Reverse(gaps.len()), pace * gaps.iter().sum::<usize>() + queue)
    };
    floor.doors().iter().copied().filter(|&door| has_robot(door)).min_by_key(cost)
}

/// The doors that an article's picks and shipments name, in the order of their oldest requests.
fn doors_of(store: &Store, article: Article) -> Vec<Option<Square>> {
    let doors = store.open.doors(article, Kind::Pick).chain(store.open.doors(article, Kind::Ship));
    let oldest = doors.sorted().dedup_by(|one, next| one.0 == next.0);
    oldest.sorted_by_key(|&(_, ticket)| ticket).map(|(door, _)| door).collect()
}

impl Demand {
    pub fn new(store: &Store, floor: &Arc<Floor>, inbound: &[Square]) -> Demand {
        let has_robot = is_staffed(store, floor);
        let is_usable = |&cell: &Square| floor.contains(cell) && (store.article_on(cell).is_none() || has_robot(cell));
        let mut demand = Demand {
            inbound: inbound.iter().copied().filter(is_usable).collect(),
            doors: floor.doors().iter().copied().filter(|&door| has_robot(door)).collect(),
            ..Demand::default()
        };
        if store.requests().is_empty() {
            return demand;
        }
        let mut reach = Reach::new(store, floor);
        let stock =
            store.requested().filter(|&(_, place)| floor.contains(place) && has_robot(place)).sorted().collect_vec();
        for own in stock.chunk_by(|one, next| one.0 == next.0) {
            demand.add_visits(own[0].0, own.iter().map(|&(_, place)| place).collect(), &mut reach);
        }
        demand.add_entries(store);
        demand.pallets.sort_by(|one, other| one.rank().total_cmp(&other.rank()));
        demand
    }

    /// For each door, the nearest pallet that is left serves all picks and the first shipment, and the next ones the
    /// other shipments.
    fn add_visits(&mut self, article: Article, mut places: Vec<Square>, reach: &mut Reach) {
        let Reach { store, floor, .. } = *reach;
        for door in doors_of(store, article) {
            let distance = |place: Square| door.map_or(floor.distance(place), |door| floor.gap(place, door));
            let mut pick = store.open.of(article, Kind::Pick, door).next();
            let mut ships = store.open.of(article, Kind::Ship, door).peekable();
            places.sort_by_key(|&place| distance(place));
            places.retain(|&place| {
                let oldest = pick.iter().chain(ships.peek()).copied().min();
                let Some(ticket) = oldest.filter(|_| reach.holds(place, door)) else { return true };
                let ship = ships.next().map(|ticket| store.requests()[&ticket].weight);
                let picks = pick.take().map_or(0.0, |_| store.open.pick_weight(article, door));
                let weight = (picks + ship.unwrap_or(0.0)) * ageing(store, ticket);
                let kind = if ship.is_some() { Kind::Ship } else { Kind::Pick };
                self.pallets.push(Wanted { ticket, article, kind, door, place, distance: distance(place), weight });
                false
            });
        }
    }

    fn add_entries(&mut self, store: &Store) {
        let entry = |ticket: Ticket| {
            let request = store.requests()[&ticket];
            let place = request.door.or(self.inbound.first().copied()).filter(|cell| self.inbound.contains(cell))?;
            let weight = request.weight * ageing(store, ticket);
            Some(Wanted {
                ticket,
                article: request.article,
                kind: Kind::Store,
                door: request.door,
                place,
                distance: 1,
                weight,
            })
        };
        let room = store.open.entries().next().map_or(0, |_| store.room().min(ENTRIES_PLANNED));
        let weighed = store
            .open
            .entries()
            .take_while(|_| room > 0 && !self.inbound.is_empty())
            .filter_map(entry)
            .take(ENTRIES_WEIGHED);
        self.entries = weighed.sorted_by(|one, other| other.weight.total_cmp(&one.weight)).take(room).collect();
    }

    pub fn all(&self) -> impl Iterator<Item = &Wanted> {
        self.pallets.iter().merge_by(&self.entries, |pallet, entry| pallet.rank() <= entry.rank())
    }

    pub fn cells_for(&self, entry: &Wanted) -> Vec<Square> {
        entry.door.map_or_else(|| self.inbound.clone(), |cell| vec![cell])
    }
}

fn ageing(store: &Store, ticket: Ticket) -> f32 {
    let shape = store.floor().shape();
    let waited = store.steps() - store.requests()[&ticket].since;
    1.0 + waited as f32 / (PATIENCE * (shape.rows + shape.cols) as f32 * slowness(store) as f32)
}

/// With the cause for each. A pallet that has yet to enter counts, and so do the hole that a shipment will leave and a
/// robot that is away.
///
/// Of the articles that are not in the store, only the `changed` ones are looked at. The others are still to enter.
pub fn hopeless(store: &Store, changed: &[Article]) -> Vec<(Ticket, &'static str)> {
    let open = &store.open;
    let mut reach = Reach::new(store, store.floor());
    let is_staffed = is_staffed(store, store.floor());
    let is_any_away = store.robots().iter().any(|robot| robot.is_absent());
    let has_robot = |place: Square| is_any_away || is_staffed(place);
    let stock = store.requested().sorted().collect_vec();
    let mut hopeless = Vec::new();
    let mut stuck = Vec::new();
    let mut may_gain_holes = false;
    for article in stock.iter().map(|&(article, _)| article).merge(changed.iter().copied().sorted()).dedup() {
        let first = stock.partition_point(|&(other, _)| other < article);
        let places = stock[first..].iter().take_while(|&&(other, _)| other == article).map(|&(_, place)| place);
        let all = |kind: Kind| open.doors(article, kind).map(move |(door, _)| open.of(article, kind, door)).kmerge();
        let coming = open.count(article, Kind::Store);
        let supply = places.clone().count() + coming;
        if open.count(article, Kind::Ship) > supply {
            hopeless.extend(all(Kind::Ship).skip(supply).map(|ticket| (ticket, NONE_LEFT)));
        }
        if supply == 0 {
            hopeless.extend(all(Kind::Pick).map(|ticket| (ticket, NONE_LEFT)));
            continue;
        }
        for door in doors_of(store, article) {
            if places.clone().any(|place| has_robot(place) && reach.holds(place, door)) {
                may_gain_holes |= open.of(article, Kind::Ship, door).next().is_some();
            } else if coming == 0 {
                stuck.push((article, door, places.clone().any(has_robot)));
            }
        }
    }
    for (article, door, has_robot) in stuck.into_iter().filter(|_| !may_gain_holes) {
        let cause = match (has_robot, door) {
            (false, _) => "no robot can move it",
            (true, None) => "too few empty cells can get ahead of it on its way to a door",
            (true, Some(_)) => "walls or too few empty cells keep it from that door",
        };
        let tickets = open.of(article, Kind::Pick, door).chain(open.of(article, Kind::Ship, door));
        hopeless.extend(tickets.map(|ticket| (ticket, cause)));
    }
    hopeless.into_iter().sorted().dedup_by(|one, next| one.0 == next.0).collect()
}
