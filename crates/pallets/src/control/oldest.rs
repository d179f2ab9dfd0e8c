//! Sees to it that every request is served in bounded time, whatever else arrives, where pallets move by themselves.
//!
//! The search for a short mean wait promises nothing, so the oldest request is watched. Its pallet must come nearer to
//! a door than it has yet been, once in so many steps. That can happen only as often as it has cells to go. If it fails
//! to, the request gets a whole route, as the greedy plan makes it, and that route goes before all other moves. Nothing
//! that is planned later can delay it, and a door on it is busy at most once for each pallet that the route brings
//! there. So the oldest request is served in bounded time, and each request has only finitely many before it.
//! No route begins while a new pallet that was requested earlier is overdue, since none can enter during a route.

use super::demand::{slowness, Wanted};
use crate::floor::{Floor, Slide};
use crate::position::Position;
use crate::search::greedy;
use crate::store::{Store, Ticket};
use crate::timeline::Timeline;
use std::sync::Arc;

/// The steps without a new record that are allowed, for each row and column and each step of handling.
const PATIENCE: u64 = 2;

pub fn patience(store: &Store) -> u64 {
    let shape = store.floor().shape();
    PATIENCE * (slowness(store) * (shape.rows + shape.cols) as u64 + u64::from(store.rules().handling))
}

#[derive(Default)]
pub struct Oldest {
    ticket: Option<Ticket>,
    /// The least distance that its pallet has had, and since when.
    record: (usize, u64),
    route: Vec<Slide>,
}

impl Oldest {
    pub fn watch(&mut self, store: &Store, floor: &Arc<Floor>, wanted: &[Wanted]) {
        let Some(&Wanted { ticket, place, door, distance, .. }) = wanted.iter().min_by_key(|pallet| pallet.ticket)
        else {
            return *self = Oldest::default();
        };
        let now = (distance, store.steps());
        if self.ticket != Some(ticket) {
            *self = Oldest { ticket: Some(ticket), record: now, route: Vec::new() };
        }
        self.record = self.record.min(now);
        let own_floor = || door.map_or(floor.clone(), |door| floor.with_doors(&[door]));
        // The search knows no way to let holes pass before a corridor.
        let sticks = || {
            let floor = floor.exits().map(|_| own_floor())?;
            let exits = floor.exits()?;
            exits.sticks_at(&floor, &exits.cuts.count(store.holes().filter(|&hole| floor.contains(hole))), place)
        };
        if self.route.is_empty() && (store.steps() > self.record.1 + patience(store) || sticks().is_some()) {
            self.route = greedy::plan(&Position::new(store, own_floor(), vec![place])).unwrap_or_default();
        }
    }

    pub fn has_route(&self) -> bool {
        !self.route.is_empty()
    }

    /// For when the floor has changed, or a move has failed.
    pub fn forget_route(&mut self) {
        self.route.clear();
    }

    /// Plays the route on a fresh timeline, and takes out the moves of the next step.
    pub fn take_first_step(&mut self, timeline: &mut Timeline) -> Vec<Slide> {
        let mut first = Vec::new();
        for slide in std::mem::take(&mut self.route) {
            if let Some(step) = timeline.play_unless_gone(slide) {
                let list = if step == 1 { &mut first } else { &mut self.route };
                list.push(slide);
            }
        }
        first
    }
}
