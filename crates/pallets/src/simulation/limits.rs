//! The waits that a design must keep, and whether a day does.

use super::arrivals::{Arrival, Arrivals};
use super::day::{Day, Outcome};
use super::statistics::Figures;
use crate::instance::Instance;
use crate::store::Kind;
use fxhash::FxHashMap;
use serde::Serialize;
use std::collections::BTreeMap;
use strum::{Display, EnumString};

/// A limit in minutes may come out just short of the steps that it means.
const ROUNDING: f64 = 1e-12;

/// A wait that can be limited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, Serialize)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
pub enum Limit {
    /// The day's mean.
    Mean,
    /// The worst hour's mean.
    Hour,
    /// The longest of a request.
    Longest,
    /// The longest of an order.
    Order,
}

/// Some of those waits, in steps.
pub type Limits = BTreeMap<Limit, f64>;

/// Those of a day for which there are limits, as far as it has them.
pub fn waits(day: &Day, has_warm_up: bool, limits: &Limits) -> Limits {
    let figures = Figures::of(day, has_warm_up, None);
    let wait = |limit: Limit| match limit {
        Limit::Mean => figures.mean_wait,
        Limit::Hour => figures.worst_hour.map(|hour| hour.mean_wait),
        Limit::Longest => Some(figures.longest_wait as f64),
        Limit::Order => figures.longest_order_wait.map(|wait| wait as f64),
    };
    limits.keys().filter_map(|&limit| Some((limit, wait(limit)?))).collect()
}

pub fn broken(waits: &Limits, limits: &Limits) -> Vec<Limit> {
    waits.iter().filter(|&(limit, wait)| *wait > limits[limit] * (1.0 + ROUNDING)).map(|(&limit, _)| limit).collect()
}

/// The whole day, if after so many steps of it every request were served at once.
pub fn at_best(day: &Day, arrivals: &Arrivals, steps: u64) -> Day {
    let outcome = |(index, &arrival): (usize, &Arrival)| {
        let service = day.outcomes.get(index).and_then(|outcome| outcome.service);
        Outcome { arrival, service: service.or(Some((steps.max(arrival.step), 0))) }
    };
    Day { outcomes: arrivals.list.iter().enumerate().map(outcome).collect(), ..Day::default() }
}

/// A pallet is served on a cell, counted from 0.
#[derive(Clone, Copy, PartialEq)]
struct Visit {
    pallet: u32,
    cell: usize,
    step: u64,
}

/// The day if pallets took no time to move, and each had the first door that is free, in the order of the requests.
pub fn doors_alone(store: &Instance, arrivals: &Arrivals) -> Day {
    // The last visit by cell, and by pallet unless that has shipped it.
    let mut last_on: FxHashMap<usize, Visit> = FxHashMap::default();
    let mut visits: FxHashMap<u32, Visit> = FxHashMap::default();
    let mut order_doors: FxHashMap<usize, usize> = FxHashMap::default();
    let mut day = Day::default();
    for &arrival in &arrivals.list {
        let order = arrival.gathered_order();
        let named = arrival.door.map(|door| door as usize - 1).or_else(|| order_doors.get(&order?).copied());
        let usual = if arrival.kind == Kind::Store { store.inbound_cells() } else { &store.doors };
        let cells = if named.is_some() { named.as_slice() } else { usual };
        let is_shared = |visit: &Visit| {
            let is_there = visit.step >= arrival.step || last_on[&visit.cell] == *visit;
            is_there && arrival.kind != Kind::Store && cells.contains(&visit.cell)
        };
        let visit = visits.remove(&arrival.pallet).filter(is_shared).unwrap_or_else(|| {
            let free_from =
                |cell: usize| last_on.get(&cell).map_or(0, |last| last.step + u64::from(store.rules.handling) + 1);
            let cell = cells.iter().copied().min_by_key(|&cell| free_from(cell)).expect("there is a door");
            let visit = Visit { pallet: arrival.pallet, cell, step: free_from(cell).max(arrival.step) };
            last_on.insert(cell, visit);
            visit
        });
        visits.extend((arrival.kind != Kind::Ship).then_some((arrival.pallet, visit)));
        order_doors.extend(order.map(|order| (order, visit.cell)));
        day.outcomes.push(Outcome { arrival, service: Some((visit.step.max(arrival.step), visit.cell + 1)) });
    }
    day
}
