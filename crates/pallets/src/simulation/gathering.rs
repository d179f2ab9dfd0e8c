//! Makes requests of a day's arrivals, and sends the picks and shipments of each order to one door.

use super::arrivals::{Arrival, Arrivals};
use crate::control::{Controller, Id, Request};
use itertools::Itertools;
use std::ops::Range;

pub struct Gathering<'a> {
    arrivals: &'a Arrivals,
    /// By order: how many it has, and its door once a row has named one or one is chosen.
    lines: Vec<usize>,
    doors: Vec<Option<usize>>,
}

impl<'a> Gathering<'a> {
    pub fn new(arrivals: &'a Arrivals) -> Gathering<'a> {
        let mut lines = vec![0; arrivals.orders.len()];
        let mut doors = vec![None; arrivals.orders.len()];
        for (order, arrival) in arrivals.list.iter().filter_map(|arrival| Some((arrival.gathered_order()?, arrival))) {
            lines[order] += 1;
            doors[order] = doors[order].or(arrival.door.map(|door| door as usize));
        }
        Gathering { arrivals, lines, doors }
    }

    /// For the arrivals of these indexes. A door is chosen for the lines of an order that come first.
    pub fn requests(&mut self, indexes: Range<usize>, controller: &Controller) -> Vec<Request> {
        let Arrivals { list, pallets, .. } = self.arrivals;
        let name = |arrival: &Arrival| pallets[arrival.pallet as usize].as_str();
        let lines = list[indexes.clone()].iter().filter_map(|arrival| Some((arrival.gathered_order()?, name(arrival))));
        let mut chosen = Vec::new();
        for (order, names) in lines.into_group_map().into_iter().sorted() {
            if self.lines[order] > 1 && self.doors[order].is_none() {
                self.doors[order] = controller.best_door(names.iter().copied(), &chosen);
            }
            chosen.extend(names.iter().filter_map(|_| self.doors[order]));
        }
        let request = |index: usize| {
            let arrival = &list[index];
            let door = arrival.door.map(|door| door as usize).or_else(|| self.doors[arrival.gathered_order()?]);
            Request {
                door,
                weight: arrival.weight,
                ..Request::new(Id::Number(index as i64), arrival.kind, name(arrival))
            }
        };
        indexes.map(request).collect()
    }
}
