//! Where the pallets stand once the planned carries are made, and about when that will be.

use crate::floor::{Floor, Slide, Square, SquareMap};
use crate::rules::{Step, Timing};
use crate::store::{Article, Store};
use grid::Heading;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Wall,
    Hole,
    Pallet(Article),
}

pub struct Layout {
    pub floor: Arc<Floor>,
    pub timing: Timing,
    contents: SquareMap<Content>,
    pub holes: usize,
    /// The step after which a square is free for the next carry. It supposes that a robot is at hand.
    pub ready: SquareMap<Step>,
    /// No carry begins before this step is over.
    pub earliest: Step,
    /// What each change since the last `commit` has replaced.
    journal: Vec<(Square, Content, Step)>,
}

/// Each run of slides that moves one pallet on.
pub fn carries(slides: &[Slide]) -> impl Iterator<Item = &[Slide]> {
    slides.chunk_by(|one, next| one.to == next.from)
}

impl Layout {
    pub fn new(store: &Store) -> Layout {
        let floor = store.floor();
        let mut layout = Layout {
            floor: floor.clone(),
            timing: store.timing(),
            contents: floor.map(Content::Wall),
            holes: 0,
            ready: floor.map(0),
            earliest: 0,
            journal: Vec::new(),
        };
        layout.reset(store, floor);
        layout
    }

    /// Steps count from here. A pallet that is leaving counts as a hole already.
    pub fn reset(&mut self, store: &Store, floor: &Arc<Floor>) {
        self.floor = floor.clone();
        self.contents.fill(Content::Wall);
        self.holes = 0;
        floor
            .squares()
            .for_each(|square| self.set(square, store.article_on(square).map_or(Content::Hole, Content::Pallet)));
        self.ready.fill(0);
        store.busy_cells().for_each(|(cell, steps)| self.ready[cell] = steps as Step);
        self.earliest = 0;
        self.commit();
    }

    pub fn content(&self, square: Square) -> Content {
        self.contents[square]
    }

    pub fn is_hole(&self, square: Square) -> bool {
        self.contents[square] == Content::Hole
    }

    pub fn squares_with(&self, content: Content) -> impl Iterator<Item = Square> + '_ {
        self.contents.squares().filter(move |&square| self.contents[square] == content)
    }

    fn set(&mut self, square: Square, content: Content) {
        self.holes += usize::from(content == Content::Hole);
        self.holes -= usize::from(std::mem::replace(&mut self.contents[square], content) == Content::Hole);
    }

    /// Returns what was there.
    pub fn replace(&mut self, square: Square, content: Content) -> Content {
        let before = self.contents[square];
        self.journal.push((square, before, self.ready[square]));
        self.set(square, content);
        before
    }

    /// Whether these slides of one pallet can be made now.
    pub fn allows(&self, carry: &[Slide]) -> bool {
        let from = carry[0].from;
        matches!(self.contents[from], Content::Pallet(_))
            && carry.iter().all(|slide| self.is_hole(slide.to) || slide.to == from)
    }

    /// Makes the slides of one pallet, and returns the turns between them.
    pub fn carry(&mut self, carry: &[Slide]) -> usize {
        let mut axis = carry[0].axis();
        let mut turns = 0;
        let mut step = self.ready[carry[0].from].max(self.earliest) + self.timing.lift;
        for &slide in carry {
            turns += usize::from(axis != slide.axis());
            step += self.timing.turning(std::mem::replace(&mut axis, slide.axis()), slide.axis());
            step = step.max(self.ready[slide.to]) + 1;
            let pallet = self.replace(slide.from, Content::Hole);
            self.replace(slide.to, pallet);
            self.ready[slide.from] = step;
            self.ready[slide.to] = step + self.timing.lift;
        }
        turns
    }

    /// The groups into which the holes beside a square fall, as far as the eight squares round it show.
    pub fn groups_beside(&self, square: Square) -> i32 {
        let ring =
            [Heading::North, Heading::East, Heading::South, Heading::West].map(|heading| self.floor.offset(heading));
        let begins_group = |side: usize| {
            let before = ring[(side + 3) % 4];
            self.is_hole(square + ring[side])
                && !(self.is_hole(square + before) && self.is_hole(square + before + ring[side]))
        };
        (0..4).filter(|&side| begins_group(side)).count() as i32
    }

    pub fn commit(&mut self) {
        self.journal.clear();
    }

    /// Takes back all since the last `commit`.
    pub fn undo(&mut self) {
        while let Some((square, content, ready)) = self.journal.pop() {
            self.set(square, content);
            self.ready[square] = ready;
        }
    }
}
