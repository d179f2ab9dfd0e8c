//! Takes requests in, and lets go of those that are withdrawn or can't be served.

use super::controller::Controller;
use super::demand::{best_door, hopeless};
use super::events::{Id, Request, WEIGHTS};
use crate::store::{self, Kind, Ticket};
use fxhash::FxHashMap;
use grid::quoted;
use itertools::Itertools;

/// For the choice of a door, so many of the newest requests count.
const QUEUE_WEIGHED: usize = 1000;

#[derive(Default)]
pub struct Ids {
    by_ticket: FxHashMap<Ticket, Id>,
    tickets: FxHashMap<Id, Ticket>,
}

impl Ids {
    pub fn of(&self, ticket: Ticket) -> &Id {
        &self.by_ticket[&ticket]
    }

    pub fn ticket(&self, id: &Id) -> Option<Ticket> {
        self.tickets.get(id).copied()
    }

    pub fn remove(&mut self, ticket: Ticket) -> Option<Id> {
        self.by_ticket.remove(&ticket).inspect(|id| _ = self.tickets.remove(id))
    }
}

impl Controller {
    /// A door at which to gather an order for these pallets. It is near them, and few other requests wait for it.
    /// `chosen` has the doors of the other requests that the next step will hear of.
    pub fn best_door<'a>(&self, pallets: impl IntoIterator<Item = &'a str>, chosen: &[usize]) -> Option<usize> {
        let articles = pallets.into_iter().filter_map(|name| self.articles.find(name)).collect_vec();
        let coming = chosen.iter().rev().filter_map(|&cell| self.square(cell));
        let open = self.store.requests().values().rev().map(|request| request.door);
        let queues = coming.map(Some).chain(open).take(QUEUE_WEIGHED).flatten().counts();
        best_door(&self.store, &self.floor, &articles, &queues).map(|door| self.cell(door))
    }

    pub(super) fn change_requests(&mut self, requests: Vec<Request>, mut cancel: Vec<Id>) {
        // An id may be cancelled and used again in one step, or the other way round.
        cancel.retain(|id| self.cancel(id).is_none());
        // A pick may stand before the entry that it waits for.
        for request in requests.iter().filter(|request| request.kind == Kind::Store) {
            self.articles.find_or_add(request.pallet.trim());
        }
        for request in requests {
            if let Err(cause) = self.open(&request, self.steps()) {
                self.refuse(Some(request.id), cause);
            }
        }
        cancel.retain(|id| self.cancel(id).is_none());
        cancel.iter().for_each(|id| self.refuse(None, format!("cancel: no request {id} is open")));
    }

    /// For a request that came after so many steps.
    pub(super) fn open(&mut self, request: &Request, since: u64) -> Result<(), String> {
        let Request { ref id, kind, ref pallet, door, weight } = *request;
        let name = pallet.trim();
        let weight = weight.unwrap_or(1.0);
        if self.ids.ticket(id).is_some() {
            return Err("a request with this id is still open".into());
        }
        if name.is_empty() {
            return Err("its pallet has no name".into());
        }
        if !WEIGHTS.contains(&weight) {
            return Err(format!("a weight is from {} to {}, not {weight}", WEIGHTS.start(), WEIGHTS.end()));
        }
        door.iter().try_for_each(|&cell| self.instance.check_door(kind, cell))?;
        let door = door.and_then(|cell| self.square(cell));
        let article =
            self.articles.find(name).ok_or_else(|| format!("there is no pallet {}", quoted(name.as_bytes())))?;
        let ticket = self.store.open.add(store::Request { article, kind, since, door, weight });
        self.ids.by_ticket.insert(ticket, id.clone());
        self.ids.tickets.insert(id.clone(), ticket);
        self.changed.push(article);
        Ok(())
    }

    /// `None` if the request is not open.
    fn cancel(&mut self, id: &Id) -> Option<Id> {
        let ticket = self.ids.ticket(id)?;
        self.changed.push(self.store.open.remove(ticket)?.article);
        self.ids.remove(ticket)
    }

    pub(super) fn refuse_hopeless(&mut self) {
        for (ticket, cause) in hopeless(&self.store, &std::mem::take(&mut self.changed)) {
            let name = self.store.open.remove(ticket).map_or("", |request| self.articles.name(request.article));
            let cause = format!("pallet {} cannot be served, since {cause}", quoted(name.as_bytes()));
            let id = self.ids.remove(ticket);
            self.refuse(id, cause);
        }
    }
}
