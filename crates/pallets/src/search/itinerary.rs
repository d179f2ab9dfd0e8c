//! The order and the doors that a search holds the pallets to, where the instance leaves them free.
//!
//! The beam and the convoys need one due pallet, and one door for each square. A plan for any such choice is also a
//! plan for the instance, so the choice is one more thing to search.

use crate::floor::Square;
use crate::position::Position;
use crate::rules::Order;
use itertools::Itertools;
use rand::Rng;

/// A pallet is moved by up to so many places in the order.
const LONGEST_JUMP: usize = 6;
const WORK_PER_SQUARE: u64 = 15;

/// The name by which the search over itineraries is switched off.
pub const ITINERARIES: &str = "itineraries";

#[derive(Clone)]
pub struct Itinerary {
    places: Vec<Square>,
    /// For each door, the steps that count as if it were that much farther away.
    tolls: Vec<u32>,
    position: Position,
}

impl Itinerary {
    /// The position's own order, which is nearest first if it is free, and the nearest doors.
    pub fn new(start: &Position) -> Itinerary {
        let places = start.waiting().collect_vec();
        let tolls = vec![0; start.floor().doors().len()];
        Itinerary { position: start.with_order_and_tolls(&places, &tolls), places, tolls }
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// What making one costs.
    pub fn work(start: &Position) -> u64 {
        WORK_PER_SQUARE * start.floor().map_size() as u64
    }

    pub fn has_choice(start: &Position) -> bool {
        start.floor().doors().len() > 1 || (start.order() == Order::Any && start.requests() > 1)
    }

    /// With one pallet elsewhere in the order, or another toll on one door. There is a choice.
    pub fn varied(&self, start: &Position, random: &mut impl Rng) -> Itinerary {
        let mut places = self.places.clone();
        let mut tolls = self.tolls.clone();
        let is_order_free = start.order() == Order::Any && places.len() > 1;
        if is_order_free && (tolls.len() == 1 || random.random_ratio(2, 3)) {
            let from = random.random_range(0..places.len());
            let place = places.remove(from);
            places.insert(
                random.random_range(from.saturating_sub(LONGEST_JUMP)..=places.len().min(from + LONGEST_JUMP)),
                place,
            );
        } else {
            let doors = start.floor().doors();
            let door = random.random_range(0..doors.len());
            let gaps = doors.iter().map(|&other| start.floor().gap(other, doors[door])).filter(|&gap| gap > 0);
            // A toll above the gap to the next door closes this one.
            tolls[door] = (random.random::<f32>().powi(2) * (gaps.min().unwrap_or(0) + 2) as f32) as u32;
        }
        Itinerary { position: start.with_order_and_tolls(&places, &tolls), places, tolls }
    }
}
