//! Gives each move of a sequence the earliest step at which it can be made.
//!
//! No square takes part in two shifts of one step, and the moves on each square keep their order. So the steps are
//! legal if the sequence is.

use crate::floor::{Offset, Slide, Square, SquareMap};
use crate::position::{Position, Rank, Start};
use crate::rules::Step;
use crate::store::Store;

#[derive(Clone, Copy, Default)]
pub struct LastUse {
    pub step: Step,
    /// Where its pallet went then, if the square was left empty. The next in line may be allowed to follow that.
    pub left_by: Option<Offset>,
}

impl LastUse {
    /// The first step at whose end a new pallet can enter. One that is shipped is still there at the end of its handling.
    pub fn first_entry(self) -> Step {
        self.step + Step::from(self.left_by.is_none())
    }
}

/// A position that knows when each of its squares was last used.
#[derive(Clone)]
pub struct Timeline {
    position: Position,
    last_uses: SquareMap<LastUse>,
    last_departure: Step,
    /// By rank, the step at whose end a pallet is served, once it is.
    served_at: Vec<Step>,
    /// By rank, whether a pallet stays in the store then. It is empty if none does.
    stays: Vec<bool>,
    /// The most urgent first.
    entries: Vec<Entry>,
}

/// A new pallet that waits to enter.
#[derive(Clone)]
pub struct Entry {
    pub cells: Vec<Square>,
    /// The step at whose end it does, and its cell.
    pub made: Option<(Step, Square)>,
}

impl Timeline {
    /// The store says which cells are busy at first.
    pub fn new(store: &Store, position: Position, stays: Vec<bool>) -> Timeline {
        let mut last_uses = position.floor().map(LastUse::default());
        store.busy_cells().for_each(|(cell, steps)| last_uses[cell].step = steps as Step);
        Timeline {
            served_at: vec![0; position.requests()],
            position,
            last_uses,
            last_departure: 0,
            stays,
            entries: Vec::new(),
        }
    }

    /// For an order, whose pallets all leave.
    pub fn of(start: &Start) -> Timeline {
        Timeline::new(&start.store, start.position.clone(), Vec::new())
    }

    /// Becomes a copy of one of the same start, without allocating.
    pub fn reset_to(&mut self, other: &Timeline) {
        self.position.reset_to(&other.position);
        self.last_uses.clone_from(&other.last_uses);
        self.served_at.clone_from(&other.served_at);
        self.last_departure = other.last_departure;
        self.entries.iter_mut().zip(&other.entries).for_each(|(own, other)| own.made = other.made);
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The square is free for a shift after this step.
    pub fn last_use(&self, square: Square) -> Step {
        self.last_uses[square].step
    }

    /// The pallets that were served after the first so many, each with its step.
    pub fn served_since(&self, served: usize) -> impl Iterator<Item = (Rank, Step)> + '_ {
        self.position.departures_since(served).map(|(rank, _)| (rank, self.served_at[rank as usize]))
    }

    /// Takes in a new pallet that may enter on these cells.
    pub fn expect(&mut self, cells: Vec<Square>) {
        self.entries.push(Entry { cells, made: None });
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The cells that new pallets still wait for.
    pub fn awaited_cells(&self) -> impl Iterator<Item = Square> + '_ {
        self.entries.iter().filter(|entry| entry.made.is_none()).flat_map(|entry| &entry.cells).copied()
    }

    /// Lets each new pallet enter that has a hole, as soon as it can.
    pub fn admit(&mut self) {
        for entry in self.entries.iter_mut().filter(|entry| entry.made.is_none()) {
            let holes = entry.cells.iter().filter(|&&cell| self.position.is_hole(cell));
            entry.made = holes.map(|&hole| (self.last_uses[hole].first_entry(), hole)).min();
            if let Some((step, hole)) = entry.made {
                self.last_uses[hole] = LastUse { step: self.position.rules().busy_until(step), left_by: None };
                self.position.fill(hole);
            }
        }
    }

    /// `None` if the pallet has been shipped on the way, and so need not move again.
    pub fn play_unless_gone(&mut self, slide: Slide) -> Option<Step> {
        (!self.position.is_hole(slide.from)).then(|| self.play(slide))
    }

    /// Makes a legal move, and returns its step.
    pub fn play(&mut self, slide: Slide) -> Step {
        let rules = self.position.rules();
        let ahead = self.last_uses[slide.to];
        let follows = rules.motion.lets_follow(ahead.left_by, Some(slide.offset()));
        let step = (self.last_use(slide.from) + 1).max(ahead.step + Step::from(!follows));
        self.last_uses[slide.from] = LastUse { step, left_by: Some(slide.offset()) };
        self.last_uses[slide.to] = LastUse { step, left_by: None };
        let served = self.position.served();
        self.position.play(slide);
        let mut staying = None;
        for (rank, door) in self.position.departures_since(served) {
            self.last_departure = rules.served_at(self.last_uses[door].step, self.last_departure);
            self.last_uses[door].step = rules.busy_until(self.last_departure);
            self.served_at[rank as usize] = self.last_departure;
            staying = (self.stays.get(rank as usize) == Some(&true)).then_some(door);
        }
        staying.inspect(|&door| self.position.fill(door));
        step
    }
}
