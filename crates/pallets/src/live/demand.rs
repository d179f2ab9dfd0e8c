//! Chooses the pallets that are to serve the open requests, and finds the requests that none can serve.

use crate::floor::{Floor, Square};
use crate::robots::{staffing, Staffing};
use crate::store::{Article, Kind, Store, Ticket};
use itertools::Itertools;

/// A request counts double once it has waited for so many steps for each row and column of the store.
const PATIENCE: f32 = 2.0;

/// A pallet that is to go to a door.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub place: Square,
    /// The oldest request that it serves.
    pub ticket: Ticket,
    /// What a step of waiting costs.
    pub weight: f32,
    pub stays: bool,
}

/// Says whether there is a robot to move a pallet on a square of this floor, if the store needs one.
pub fn is_staffed<'a>(store: &Store, floor: &'a Floor) -> impl Fn(Square) -> bool + 'a {
    let robots = store
        .rules()
        .has_robots
        .then(|| staffing(floor, store.robots().iter().map(|robot| robot.square).collect_vec().into_iter()));
    move |square| robots.as_ref().is_none_or(|robots| robots(square) == Staffing::Enough)
}

/// For each requested article, its pallets that can reach a door of this floor, the nearest first.
fn within_reach(store: &Store, floor: &Floor) -> Vec<(Article, Vec<Square>)> {
    let holes = || store.holes().filter(|&hole| floor.contains(hole));
    let cuts = floor.exits().map(|exits| (exits, exits.cuts.count(holes())));
    let has_hole = holes().next().is_some();
    let has_robot = is_staffed(store, floor);
    let can_leave = |&(_, place): &(Article, Square)| {
        floor.contains(place)
            && has_robot(place)
            && cuts.as_ref().map_or(has_hole, |(exits, counts)| exits.find(floor, counts, place).is_some())
    };
    let pallets = store
        .requested()
        .filter(can_leave)
        .sorted_by_key(|&(article, place)| (article, floor.distance(place)))
        .collect_vec();
    pallets
        .chunk_by(|one, next| one.0 == next.0)
        .map(|own| (own[0].0, own.iter().map(|&(_, place)| place).collect()))
        .collect()
}

/// The nearest pallet of an article serves all its picks and its first shipment, and the next ones the other shipments.
/// They are chosen anew in each step, and come in the order of their cost for their distance.
pub fn wanted(store: &Store, floor: &Floor) -> Vec<Wanted> {
    let patience = PATIENCE * (floor.shape().rows + floor.shape().cols) as f32;
    let mut wanted = Vec::new();
    for (article, places) in within_reach(store, floor) {
        let of_kind = |kind: Kind| store.requests_for(article).filter(move |(_, request)| request.kind == kind);
        let mut ships = of_kind(Kind::Ship);
        for (index, place) in places.into_iter().enumerate() {
            let ship = ships.next();
            let served = of_kind(Kind::Pick).take_while(|_| index == 0).chain(ship).collect_vec();
            let Some(&(ticket, oldest)) = served.iter().min_by_key(|&&(ticket, _)| ticket) else { break };
            let weight = served.len() as f32 * (1.0 + (store.steps() - oldest.since) as f32 / patience);
            wanted.push(Wanted { place, ticket, weight, stays: ship.is_none() });
        }
    }
    let delay = |pallet: &Wanted| floor.distance(pallet.place) as f32 / pallet.weight;
    wanted.sort_by(|one, other| delay(one).total_cmp(&delay(other)));
    wanted
}

/// With the cause for each. A pallet that has yet to enter counts, and so does the hole that a shipment will leave.
pub fn hopeless(store: &Store) -> Vec<(Ticket, &'static str)> {
    let reachable: fxhash::FxHashSet<Article> =
        within_reach(store, store.floor()).into_iter().map(|(article, _)| article).collect();
    let requests = || store.requests().iter();
    let may_gain_holes =
        requests().any(|(_, request)| request.kind == Kind::Ship && reachable.contains(&request.article));
    let entering =
        requests().filter(|(_, request)| request.kind == Kind::Store).map(|(_, request)| request.article).counts();
    let stock = store.requested().map(|(article, _)| article).counts();
    let mut shipped = fxhash::FxHashMap::<Article, usize>::default();
    let has_robot = is_staffed(store, store.floor());
    let mut hopeless = Vec::new();
    for (&ticket, request) in requests().filter(|(_, request)| request.kind != Kind::Store) {
        let [own, coming] = [&stock, &entering].map(|counts| counts.get(&request.article).copied().unwrap_or(0));
        let ships = shipped.entry(request.article).or_default();
        *ships += usize::from(request.kind == Kind::Ship);
        if own + coming == 0 || (request.kind == Kind::Ship && *ships > own + coming) {
            hopeless.push((ticket, "the store has no such pallet left"));
        } else if coming == 0 && !may_gain_holes && !reachable.contains(&request.article) {
            let is_staffed = store.requested().any(|(article, place)| article == request.article && has_robot(place));
            let cause = if is_staffed {
                "too few empty cells can get ahead of it on its way to a door"
            } else {
                "no robot can move it"
            };
            hopeless.push((ticket, cause));
        }
    }
    hopeless
}
