//! Sees to it that every request is served in bounded time, whatever else arrives.
//!
//! The search for a short mean wait promises nothing, so the oldest request is watched. Its pallet must come nearer to
//! a door than it has yet been, once in so many steps. That can happen only as often as it has cells to go. If it fails
//! to, the request gets a whole route, as the greedy plan makes it, and that route goes before all other moves. Nothing
//! that is planned later can delay it, and a door on it is busy at most once for each pallet that the route brings
//! there. So the oldest request is served in bounded time, and each request has only finitely many before it.

use crate::floor::{Slide, Square};
use crate::position::Position;
use crate::search::greedy;
use crate::store::{Store, Ticket};
use crate::timeline::Timeline;

/// The steps without a new record that are allowed, for each row and column and each step of handling.
const PATIENCE: u64 = 2;

#[derive(Default)]
pub struct Oldest {
    ticket: Option<Ticket>,
    /// The least distance that its pallet has had, and since when.
    record: (usize, u64),
    route: Vec<Slide>,
}

impl Oldest {
    /// Takes the oldest request, with the square of its pallet.
    pub fn watch(&mut self, store: &Store, oldest: Option<(Ticket, Square)>) {
        let Some((ticket, place)) = oldest else { return *self = Oldest::default() };
        let floor = store.floor();
        let now = (floor.distance(place), store.steps());
        if self.ticket != Some(ticket) {
            *self = Oldest { ticket: Some(ticket), record: now, route: Vec::new() };
        }
        self.record = self.record.min(now);
        let patience = PATIENCE * (floor.shape().rows + floor.shape().cols + store.rules().handling as usize) as u64;
        if self.route.is_empty() && store.steps() > self.record.1 + patience {
            self.route = greedy::plan(&Position::new(store, floor.clone(), vec![place])).unwrap_or_default();
        }
    }

    /// Plays the route on a fresh timeline, and takes out the moves of the next step.
    pub fn take_first_step(&mut self, timeline: &mut Timeline) -> Vec<Slide> {
        self.route.extract_if(.., |slide| timeline.play(*slide) == 1).collect()
    }
}
