//! Chooses the pallets that are to serve the open requests, and finds the requests that none can serve.

use crate::floor::{Floor, Square};
use crate::robots::{staffing, Staffing};
use crate::store::{Article, Kind, Store, Ticket};
use fxhash::FxHashSet;
use itertools::Itertools;

/// A request counts double once it has waited for so many steps for each row and column of the store.
const PATIENCE: f32 = 2.0;

const NONE_LEFT: &str = "the store has no such pallet left";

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
    let robots = store.rules().has_robots().then(|| staffing(floor, store.robot_squares()));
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
        let mut ships = store.open.of(article, Kind::Ship);
        for (index, place) in places.into_iter().enumerate() {
            let ship = ships.next();
            let picks = if index == 0 { store.open.count(article, Kind::Pick) } else { 0 };
            let Some(ticket) = store.open.of(article, Kind::Pick).take(picks.min(1)).chain(ship).min() else { break };
            let waited = store.steps() - store.requests()[&ticket].since;
            let weight = (picks + usize::from(ship.is_some())) as f32 * (1.0 + waited as f32 / patience);
            wanted.push(Wanted { place, ticket, weight, stays: ship.is_none() });
        }
    }
    let delay = |pallet: &Wanted| floor.distance(pallet.place) as f32 / pallet.weight;
    wanted.sort_by(|one, other| delay(one).total_cmp(&delay(other)));
    wanted
}

/// With the cause for each. A pallet that has yet to enter counts, and so does the hole that a shipment will leave.
///
/// Of the articles that are not in the store, only the `changed` ones are looked at. The others are still to enter.
pub fn hopeless(store: &Store, changed: &[Article]) -> Vec<(Ticket, &'static str)> {
    let open = &store.open;
    let reachable: FxHashSet<Article> =
        within_reach(store, store.floor()).into_iter().map(|(article, _)| article).collect();
    let may_gain_holes = reachable.iter().any(|&article| open.count(article, Kind::Ship) > 0);
    let stock = store.requested().sorted().collect_vec();
    let has_robot = is_staffed(store, store.floor());
    let mut hopeless = Vec::new();
    for article in stock.iter().map(|&(article, _)| article).merge(changed.iter().copied().sorted()).dedup() {
        let first = stock.partition_point(|&(other, _)| other < article);
        let own = stock[first..].iter().take_while(|&&(other, _)| other == article);
        let coming = open.count(article, Kind::Store);
        let supply = own.clone().count() + coming;
        let excess = open.count(article, Kind::Ship).saturating_sub(supply);
        let mut ships = open.of(article, Kind::Ship).rev();
        hopeless.extend(ships.by_ref().take(excess).map(|ticket| (ticket, NONE_LEFT)));
        let cause = match () {
            _ if supply == 0 => NONE_LEFT,
            _ if coming > 0 || may_gain_holes || reachable.contains(&article) => continue,
            _ if own.clone().any(|&(_, place)| has_robot(place)) => {
                "too few empty cells can get ahead of it on its way to a door"
            }
            _ => "no robot can move it",
        };
        hopeless.extend(open.of(article, Kind::Pick).chain(ships).map(|ticket| (ticket, cause)));
    }
    hopeless.sort_unstable();
    hopeless
}
