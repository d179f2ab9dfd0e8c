//! The open requests. A store that can't keep up gathers any number, so no question here looks at them all.

use fxhash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use strum::{Display, EnumString};

/// What a request asks for. It is the index of the first cell on which such a pallet stood, or past the last for a new one.
pub type Article = u32;
/// Requests are numbered as they come.
pub type Ticket = u64;

/// What becomes of the pallet that serves a request.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString, Serialize, Deserialize,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Goods are picked from it at a door, and it stays.
    #[default]
    Pick,
    /// It leaves once it has been handled.
    Ship,
    /// It is new, and enters on an empty cell.
    Store,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    pub article: Article,
    pub kind: Kind,
    /// The steps that were made before it came.
    pub since: u64,
}

#[derive(Clone, Default)]
pub struct Requests {
    by_ticket: BTreeMap<Ticket, Request>,
    by_article: BTreeSet<(Article, Kind, Ticket)>,
    /// Those of the kind `Store`.
    entries: BTreeSet<Ticket>,
    /// By kind, for each article that has any.
    counts: FxHashMap<Article, [u32; 3]>,
    next_ticket: Ticket,
}

impl Requests {
    pub fn add(&mut self, request: Request) -> Ticket {
        let ticket = self.next_ticket;
        self.next_ticket += 1;
        self.by_ticket.insert(ticket, request);
        self.by_article.insert((request.article, request.kind, ticket));
        self.entries.extend((request.kind == Kind::Store).then_some(ticket));
        self.counts.entry(request.article).or_default()[request.kind as usize] += 1;
        ticket
    }

    pub fn remove(&mut self, ticket: Ticket) -> Option<Request> {
        let request = self.by_ticket.remove(&ticket)?;
        self.by_article.remove(&(request.article, request.kind, ticket));
        self.entries.remove(&ticket);
        let counts = self.counts.get_mut(&request.article)?;
        counts[request.kind as usize] -= 1;
        if *counts == [0; 3] {
            self.counts.remove(&request.article);
        }
        Some(request)
    }

    /// Oldest first.
    pub fn all(&self) -> &BTreeMap<Ticket, Request> {
        &self.by_ticket
    }

    /// Oldest first.
    pub fn of(&self, article: Article, kind: Kind) -> impl DoubleEndedIterator<Item = Ticket> + '_ {
        self.by_article.range((article, kind, 0)..=(article, kind, Ticket::MAX)).map(|&(_, _, ticket)| ticket)
    }

    pub fn count(&self, article: Article, kind: Kind) -> usize {
        self.counts.get(&article).map_or(0, |counts| counts[kind as usize] as usize)
    }

    pub fn has_any(&self, article: Article) -> bool {
        self.counts.contains_key(&article)
    }

    /// Those for new pallets, oldest first.
    pub fn entries(&self) -> impl Iterator<Item = Ticket> + '_ {
        self.entries.iter().copied()
    }
}
