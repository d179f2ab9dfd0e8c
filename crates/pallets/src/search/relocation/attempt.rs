//! One attempt at a task: the carries that bring a pallet to a door, or that empty a cell.
//!
//! A pallet's way leads through holes wherever it can. The pallets that stand on it are relocated, the cheapest first,
//! each by a chain of carries that ends in a hole off the way. Once the next would cost too much, the pallet moves up as
//! far as it can, and the holes that it leaves are brought round it.

use super::layout::{carries, Content, Layout};
use super::traffic::Traffic;
use super::ways::{Terrain, Tolls, Ways};
use super::weights::CarryWeights;
use crate::floor::{Slide, Square, SquareMap};
use crate::noise::Noise;
use crate::position::Position;
use crate::rules::{Order, Rules};
use crate::search::greedy;
use crate::store::Article;
use itertools::Itertools;

/// Of the pallets on the way, so many of the first may be cleared next.
const BLOCKERS_WEIGHED: usize = 8;
/// The search for a way makes for so many of an article's pallets.
const PALLETS_WEIGHED: usize = 4;

pub struct Attempt<'a> {
    pub layout: &'a mut Layout,
    pub ways: &'a mut Ways,
    /// The squares that the requested pallet has yet to cross. None is marked between attempts.
    pub is_ahead: &'a mut SquareMap<bool>,
    pub traffic: &'a Traffic,
    pub weights: CarryWeights,
    pub noise: Noise,
    pub slides: Vec<Slide>,
    pub tally: Tally,
}

/// What the carries come to.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub carries: usize,
    pub turns: usize,
    /// What the holes have lost in worth, and the groups that they have gained.
    pub worth: f32,
    pub groups: i32,
}

/// The way from a door back to a pallet of an article.
struct Way<'a> {
    layout: &'a Layout,
    article: Article,
    nearest: &'a [Square],
    blocker: f32,
    loudness: f32,
    noise: Noise,
}

impl Terrain for Way<'_> {
    fn enter(&self, square: Square) -> Option<f32> {
        let is_blocked = !self.layout.is_hole(square) && self.end(square).is_none();
        Some(1.0 + if is_blocked { self.blocker + self.loudness * self.noise.at(square) } else { 0.0 })
    }

    fn end(&self, square: Square) -> Option<f32> {
        (self.layout.content(square) == Content::Pallet(self.article)).then_some(0.0)
    }

    fn ahead(&self, square: Square) -> usize {
        self.nearest.iter().map(|&place| self.layout.floor.spans(square, place).iter().sum()).min().unwrap_or(0)
    }
}

/// The way from a pallet to a hole that is to be filled.
struct Chain<'a> {
    layout: &'a Layout,
    is_ahead: &'a SquareMap<bool>,
    traffic: &'a Traffic,
    noise: Noise,
    prices: Prices,
    barred: &'a [Square],
}

/// In steps.
#[derive(Clone, Copy)]
struct Prices {
    cell: f32,
    /// `None` if the way must keep to holes.
    pallet: Option<f32>,
    /// `None` if no pallet may be put on the requested one's way.
    reuse: Option<f32>,
    keep: f32,
    cut: f32,
    loudness: f32,
}

impl Terrain for Chain<'_> {
    fn enter(&self, square: Square) -> Option<f32> {
        match () {
            _ if self.barred.contains(&square) => None,
            _ if self.layout.is_hole(square) => Some(self.prices.cell),
            _ if self.is_ahead[square] && self.prices.reuse.is_none() => None,
            _ => Some(self.prices.cell + self.prices.pallet? + self.prices.loudness * self.noise.at(square)),
        }
    }

    fn end(&self, square: Square) -> Option<f32> {
        let Prices { reuse, keep, cut, loudness, .. } = self.prices;
        (self.layout.is_hole(square) && !self.barred.contains(&square)).then_some(())?;
        let reuse = if self.is_ahead[square] { reuse? } else { 0.0 };
        let cuts = (self.layout.groups_beside(square) - 1).max(0) as f32;
        Some(reuse + keep * self.traffic.worth(square) + cut * cuts + loudness * self.noise.at(square))
    }
}

impl Attempt<'_> {
    fn overhead(&self) -> f32 {
        self.layout.timing.overhead() as f32
    }

    fn tolls(&self) -> Tolls {
        let Layout { timing, earliest, .. } = *self.layout;
        let from = earliest + timing.overhead();
        Tolls {
            turn: timing.turn as f32,
            straight: 0.0,
            delay: self.weights.delay,
            from,
            pace: 0.0,
            limit: f32::INFINITY,
        }
    }

    fn prices(&self) -> Prices {
        let CarryWeights { cell, keep, cut, noise, reuse, .. } = self.weights;
        let carry = self.overhead();
        Prices {
            cell,
            pallet: Some(carry),
            reuse: Some(reuse * carry),
            keep: keep * carry,
            cut: cut * carry,
            loudness: noise,
        }
    }

    /// Brings a pallet of an article to one of these doors, and returns where it ends. That is short of the door if it
    /// takes more than `most` carries. `None` if no such pallet can get there.
    pub fn retrieve(&mut self, article: Article, doors: &[Square], most: usize) -> Option<Square> {
        let floor = self.layout.floor.clone();
        let distance =
            |&place: &Square| if let &[door] = doors { floor.gap(place, door) } else { floor.distance(place) };
        let places = self.layout.squares_with(Content::Pallet(article)).sorted_by_key(distance).collect_vec();
        let nearest = places.get(..places.len().clamp(1, PALLETS_WEIGHED))?;
        let carry = self.overhead();
        let weights = self.weights;
        let blocker = weights.blocker * carry;
        let terrain =
            Way { layout: self.layout, article, nearest, blocker, loudness: weights.noise, noise: self.noise };
        let straight = weights.straight * carry / (self.layout.holes as f32).powi(2).max(1.0);
        let tolls = Tolls { straight, pace: 1.0 + weights.pace * carry, ..self.tolls() };
        let sources = doors.iter().filter_map(|&door| Some((door, terrain.enter(door)?)));
        let way = self.ways.cheapest(self.layout, sources, &terrain, tolls)?;
        way[1..].iter().for_each(|&square| self.is_ahead[square] = true);
        let end = self.follow(&way, most);
        way.iter().for_each(|&square| self.is_ahead[square] = false);
        end.or_else(|| self.retrieve_plainly(&places, doors))
    }

    /// `None` where no hole can get ahead of the pallet.
    fn follow(&mut self, mut way: &[Square], most: usize) -> Option<Square> {
        while let [place, ahead @ ..] = way {
            let free = ahead.iter().take_while(|&&square| self.layout.is_hole(square)).count();
            let blockers = ahead[free..].iter().copied().filter(|&square| !self.layout.is_hole(square));
            let blockers = blockers.take(BLOCKERS_WEIGHED).collect_vec();
            let sparing = Prices { reuse: None, ..self.prices() };
            let limit = self.weights.patience * self.overhead() + sparing.keep;
            let sources = blockers.iter().map(|&square| (square, 0.0)).collect_vec();
            let may_clear = free == 0 || self.tally.carries < most;
            if may_clear && self.relocate(&sources, Some(*place), sparing, limit).is_some() {
                continue;
            }
            if free == 0 && !ahead.is_empty() {
                self.relocate(&sources[..1], Some(*place), self.prices(), f32::INFINITY)?;
                continue;
            }
            self.carry(&way[..=free]);
            ahead[..free].iter().for_each(|&square| self.is_ahead[square] = false);
            way = &way[free..];
            if way.len() == 1 || self.tally.carries >= most {
                break;
            }
        }
        way.first().copied()
    }

    /// The greedy plan knows how to let holes pass before a corridor.
    fn retrieve_plainly(&mut self, places: &[Square], doors: &[Square]) -> Option<Square> {
        self.layout.undo();
        self.slides.clear();
        self.tally = Tally::default();
        let floor = self.layout.floor.with_doors(doors);
        let holes = self.layout.squares_with(Content::Hole).filter(|&hole| floor.contains(hole)).collect_vec();
        let rules = Rules { order: Order::Any, ..Rules::default() };
        let plan = |&place: &Square| greedy::plan(&Position::arranged(floor.clone(), vec![place], &holes, rules));
        let slides = places.iter().filter(|&&place| floor.contains(place) && !holes.is_empty()).find_map(plan)?;
        carries(&slides).for_each(|carry| self.add(carry));
        slides.last().map(|slide| slide.to)
    }

    /// Makes one of these cells a hole, and returns it.
    pub fn empty(&mut self, cells: &[Square]) -> Option<Square> {
        let holes = cells.iter().copied().filter(|&cell| self.layout.is_hole(cell));
        let sources = cells.iter().map(|&cell| (cell, 0.0)).collect_vec();
        let hole = holes.min_by_key(|&cell| self.layout.ready[cell]);
        hole.or_else(|| self.relocate(&sources, None, self.prices(), f32::INFINITY))
    }

    /// Takes one of these pallets to where it is less in the way, if that gains more than it costs. A hole of full
    /// worth counts as so many carries.
    pub fn park(&mut self, pallets: &[Square], worth: f32) -> Option<Square> {
        let keep = worth * self.overhead();
        let sources = pallets.iter().map(|&place| (place, keep * (1.0 - self.traffic.worth(place)))).collect_vec();
        let prices = Prices { keep, ..self.prices() };
        let emptied = self.relocate(&sources, None, prices, keep - self.overhead())?;
        // Each parking gains something, so it comes to an end.
        (worth * self.tally.worth + self.tally.carries as f32 <= 0.0).then_some(emptied)
    }

    /// Empties the square for which that costs least, and returns it. Each pallet of the chain goes to the best hole that
    /// it can reach.
    fn relocate(
        &mut self,
        sources: &[(Square, f32)],
        barred: Option<Square>,
        prices: Prices,
        limit: f32,
    ) -> Option<Square> {
        let mut chain = self.chain(sources, barred.as_slice(), prices, limit)?;
        chain.reverse();
        let prices = Prices { pallet: None, ..prices };
        let pallets = chain.iter().positions(|&square| !self.layout.is_hole(square)).collect_vec();
        let mut barred = barred.into_iter().chain(chain.iter().copied()).collect_vec();
        for index in pallets.into_iter().rev() {
            barred.truncate(barred.iter().position(|&square| square == chain[index])? + 1);
            let pallet = self.layout.replace(chain[index], Content::Hole);
            let path = self.chain(&[(chain[index], 0.0)], &barred, prices, f32::INFINITY);
            self.layout.replace(chain[index], pallet);
            self.carry(&path?.into_iter().rev().collect_vec());
        }
        Some(chain[0])
    }

    fn chain(
        &mut self,
        sources: &[(Square, f32)],
        barred: &[Square],
        prices: Prices,
        limit: f32,
    ) -> Option<Vec<Square>> {
        let terrain = Chain {
            layout: self.layout,
            is_ahead: self.is_ahead,
            traffic: self.traffic,
            noise: self.noise,
            prices,
            barred,
        };
        let tolls = Tolls { limit, ..self.tolls() };
        self.ways.cheapest(self.layout, sources.iter().copied(), &terrain, tolls)
    }

    fn carry(&mut self, path: &[Square]) {
        let slides = path.windows(2).map(|pair| Slide::new(pair[0], pair[1])).collect_vec();
        carries(&slides).for_each(|carry| self.add(carry));
    }

    fn add(&mut self, carry: &[Slide]) {
        let from = carry[0].from;
        let to = carry[carry.len() - 1].to;
        self.tally.groups -= self.layout.groups_beside(from);
        self.tally.turns += self.layout.carry(carry);
        self.tally.groups += self.layout.groups_beside(to);
        self.tally.worth += self.traffic.worth(to) - self.traffic.worth(from);
        self.tally.carries += 1;
        self.slides.extend_from_slice(carry);
    }
}
