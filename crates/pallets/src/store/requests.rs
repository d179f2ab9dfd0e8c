//! The open requests. A store that can't keep up gathers any number, so no question here looks at them all.

use crate::floor::Square;
use fxhash::FxHashMap;
use itertools::Itertools;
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request {
    pub article: Article,
    pub kind: Kind,
    /// The steps that were made before it came.
    pub since: u64,
    /// The only cell that may serve it.
    pub door: Option<Square>,
    pub weight: f32,
}

impl Request {
    pub fn plain(article: Article, kind: Kind) -> Request {
        Request { article, kind, since: 0, door: None, weight: 1.0 }
    }
}

#[derive(Clone, Default)]
pub struct Requests {
    by_ticket: BTreeMap<Ticket, Request>,
    by_article: BTreeSet<(Article, Kind, Option<Square>, Ticket)>,
    /// Those of the kind `Store`.
    entries: BTreeSet<Ticket>,
    /// By kind, for each article that has any.
    counts: FxHashMap<Article, [u32; 3]>,
    /// The sum of the weights, for each article and door that has picks.
    pick_weights: FxHashMap<(Article, Option<Square>), f64>,
    next_ticket: Ticket,
}

impl Requests {
    pub fn add(&mut self, request: Request) -> Ticket {
        self.next_ticket += 1;
        self.insert(self.next_ticket - 1, request);
        self.next_ticket - 1
    }

    pub fn next_ticket(&self) -> Ticket {
        self.next_ticket
    }

    /// For one that was removed, and keeps its place among the others.
    pub fn insert(&mut self, ticket: Ticket, request: Request) {
        let Request { article, kind, door, weight, .. } = request;
        self.by_ticket.insert(ticket, request);
        self.by_article.insert((article, kind, door, ticket));
        self.entries.extend((kind == Kind::Store).then_some(ticket));
        self.counts.entry(article).or_default()[kind as usize] += 1;
        if kind == Kind::Pick {
            *self.pick_weights.entry((article, door)).or_default() += f64::from(weight);
        }
    }

    pub fn remove(&mut self, ticket: Ticket) -> Option<Request> {
        let request = self.by_ticket.remove(&ticket)?;
        let Request { article, kind, door, weight, .. } = request;
        self.by_article.remove(&(article, kind, door, ticket));
        self.entries.remove(&ticket);
        let counts = self.counts.get_mut(&article)?;
        counts[kind as usize] -= 1;
        if *counts == [0; 3] {
            self.counts.remove(&article);
        }
        if kind == Kind::Pick {
            *self.pick_weights.get_mut(&(article, door))? -= f64::from(weight);
            if self.of(article, kind, door).next().is_none() {
                self.pick_weights.remove(&(article, door));
            }
        }
        Some(request)
    }

    /// Oldest first.
    pub fn all(&self) -> &BTreeMap<Ticket, Request> {
        &self.by_ticket
    }

    /// Those that name this door, or else none. Oldest first.
    pub fn of(&self, article: Article, kind: Kind, door: Option<Square>) -> impl Iterator<Item = Ticket> + '_ {
        self.by_article.range((article, kind, door, 0)..=(article, kind, door, Ticket::MAX)).map(|own| own.3)
    }

    /// Those that this door can serve. Oldest first.
    pub fn at(&self, article: Article, kind: Kind, door: Square) -> impl Iterator<Item = Ticket> + '_ {
        self.of(article, kind, None).merge(self.of(article, kind, Some(door)))
    }

    /// Each door that some name, or `None` if some name none, with the oldest of them.
    pub fn doors(&self, article: Article, kind: Kind) -> impl Iterator<Item = (Option<Square>, Ticket)> + '_ {
        let first = self.by_article.range((article, kind, None, 0)..).next();
        let next = move |own: &&(_, _, _, _)| self.by_article.range((own.0, own.1, own.2, Ticket::MAX)..).next();
        let oldest = std::iter::successors(first, next).take_while(move |own| (own.0, own.1) == (article, kind));
        oldest.map(|&(_, _, door, ticket)| (door, ticket))
    }

    pub fn pick_weight(&self, article: Article, door: Option<Square>) -> f32 {
        self.pick_weights.get(&(article, door)).map_or(0.0, |&sum| sum as f32)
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
