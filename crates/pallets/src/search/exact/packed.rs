//! A position in 128 bits: the cells of the holes in rising order, then those of the pallets still wanted.
//!
//! Each retrieval turns a pallet into a hole, so the number of cells stays the same. With handling, that hole can't move
//! at first, and the steps that each door has left to be busy follow the cells.

use crate::floor::{Offset, Slide, Square, SquareMap};
use crate::position::{Position, Start};
use crate::rules::Step;
use grid::Heading;

const MOST_FIELDS: usize = 32;

/// Two words in place of a `u128`, whose alignment would pad every record.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Packed([u64; 2]);

/// The squares of a position: its holes, and its wanted pallets in their order.
#[derive(Clone, Copy)]
pub struct Squares {
    fields: [Square; MOST_FIELDS],
    holes: usize,
    len: usize,
    /// For each door in turn, its steps left to be busy.
    timers: u64,
}

impl Squares {
    pub fn holes(&self) -> &[Square] {
        &self.fields[..self.holes]
    }

    pub fn wanted(&self) -> &[Square] {
        &self.fields[self.holes..self.len]
    }
}

#[derive(Clone)]
pub struct Packer {
    start: Start,
    bits: u32,
    timer_bits: usize,
    /// By cell index. These look-ups are faster than the floor's arithmetic.
    squares: Vec<Square>,
    indexes: SquareMap<u32>,
    /// Which field stands on each square, while a position is being expanded.
    field_at: SquareMap<Option<u8>>,
    slides: Vec<Slide>,
}

impl Packer {
    pub fn fits(start: &Position) -> bool {
        let fields = start.holes_after(start.requests());
        let timers = start.floor().doors().len() * Packer::bits_per_timer(start);
        fields <= MOST_FIELDS && timers < 64 && fields * Packer::bits_per_field(start) as usize + timers <= 128
    }

    fn bits_per_timer(start: &Position) -> usize {
        (start.rules().handling + 1).next_power_of_two().ilog2() as usize
    }

    fn bits_per_field(start: &Position) -> u32 {
        start.floor().shape().area().next_power_of_two().ilog2()
    }

    /// The position fits.
    pub fn new(start: &Start) -> Packer {
        let floor = start.floor();
        let mut indexes = floor.map(0);
        floor.squares().zip(0..).for_each(|(square, index)| indexes[square] = index);
        Packer {
            start: start.clone(),
            bits: Packer::bits_per_field(start),
            timer_bits: Packer::bits_per_timer(start),
            squares: floor.squares().collect(),
            indexes,
            field_at: floor.map(None),
            slides: Vec::new(),
        }
    }

    pub fn start(&self) -> Packed {
        let squares: Vec<Square> = self.start.holes().chain(self.start.waiting()).collect();
        self.pack_fields(
            &squares,
            self.start.store.busy_cells().map(|(door, steps)| self.timer(door, steps as Step)).sum(),
        )
    }

    /// One door's part of the timers.
    fn timer(&self, door: Square, steps: Step) -> u64 {
        u64::from(steps) << (self.timer_bits * self.start.floor().doors().partition_point(|&other| other < door))
    }

    fn is_busy(&self, door: Square, timers: u64) -> bool {
        timers != 0 && self.start.floor().is_door(door) && timers & self.timer(door, (1 << self.timer_bits) - 1) != 0
    }

    fn timers_after_a_step(&self, timers: u64) -> u64 {
        let busy =
            self.start.floor().doors().iter().take_while(|_| timers != 0).filter(|&&door| self.is_busy(door, timers));
        timers - busy.map(|&door| self.timer(door, 1)).sum::<u64>()
    }

    pub fn pack(&self, squares: &mut Squares) -> Packed {
        squares.fields[..squares.holes].sort_unstable();
        self.pack_fields(&squares.fields[..squares.len], squares.timers)
    }

    fn pack_fields(&self, fields: &[Square], timers: u64) -> Packed {
        let append = |all: u128, &square: &Square| all << (self.bits % 64) | u128::from(self.indexes[square]);
        let all = fields.iter().rev().fold(timers.into(), append);
        Packed([all as u64, (all >> 64) as u64])
    }

    fn unpack(&self, Packed([low, high]): Packed, served: usize) -> Squares {
        let mut all = u128::from(high) << 64 | u128::from(low);
        let mut fields = [Square::default(); MOST_FIELDS];
        let len = self.start.holes_after(self.start.requests());
        for field in &mut fields[..len] {
            *field = self.squares[all as usize & ((1 << self.bits) - 1)];
            all >>= self.bits % 64;
        }
        Squares { fields, holes: self.start.holes_after(served), len, timers: all as u64 }
    }

    /// Visits each step from a position with so many pallets served, always in the same order, and the position after it.
    pub fn expand<E>(
        &mut self,
        position: Packed,
        served: usize,
        visit: impl FnMut(&Packer, &[Slide], &mut Squares) -> Result<(), E>,
    ) -> Result<(), E> {
        let squares = self.unpack(position, served);
        for (&square, field) in squares.fields[..squares.len].iter().zip(0..) {
            self.field_at[square] = Some(field);
        }
        let mut slides = std::mem::take(&mut self.slides);
        let moved_on = Squares { timers: self.timers_after_a_step(squares.timers), ..squares };
        let mut expansion =
            Expansion { packer: self, squares: moved_on, timers: squares.timers, slides: &mut slides, visit };
        // To move nothing is of use only while a door is busy.
        let waited = if squares.timers == 0 { Ok(()) } else { (expansion.visit)(self, &[], &mut { moved_on }) };
        let visited = waited.and_then(|()| expansion.shift_holes_from(0));
        self.slides = slides;
        self.slides.clear();
        for &square in &squares.fields[..squares.len] {
            self.field_at[square] = None;
        }
        visited
    }
}

/// Builds each step, shift by shift.
struct Expansion<'a, F> {
    packer: &'a Packer,
    squares: Squares,
    /// As they were before the step.
    timers: u64,
    slides: &'a mut Vec<Slide>,
    visit: F,
}

impl<E, F: FnMut(&Packer, &[Slide], &mut Squares) -> Result<(), E>> Expansion<'_, F> {
    /// Visits the steps that add a shift of one of the holes from this one on, and perhaps of later ones.
    fn shift_holes_from(&mut self, first: usize) -> Result<(), E> {
        let floor = self.packer.start.floor();
        for which in first..self.squares.holes {
            if self.packer.is_busy(self.squares.fields[which], self.timers) {
                continue;
            }
            for heading in Heading::ALL {
                self.extend_shift(which, floor.offset(heading))?;
            }
        }
        Ok(())
    }

    /// Lets a hole take the next pallet that way, and in block motion also those behind that one.
    fn extend_shift(&mut self, which: usize, onward: Offset) -> Result<(), E> {
        let start = &self.packer.start;
        let hole = self.squares.fields[which];
        let from = hole + onward;
        let field = self.packer.field_at[from].map(usize::from);
        let is_hole = field.is_some_and(|field| field < self.squares.holes);
        if is_hole || !start.floor().contains(from) || self.slides.iter().any(|slide| slide.from == from) {
            return Ok(());
        }
        self.swap(which, from, field, hole);
        self.slides.push(Slide::new(from, hole));
        let mut next = self.squares;
        // The pallets that leave come first among the wanted ones, so they just join the holes.
        if field.is_some() || self.slides.len() > 1 {
            let leaving = start.leaving(&mut next.fields[next.holes..next.len]);
            let doors = &next.fields[next.holes..next.holes + leaving];
            next.timers += doors.iter().map(|&door| self.packer.timer(door, start.rules().busy_until(0))).sum::<u64>();
            next.holes += leaving;
        }
        (self.visit)(self.packer, self.slides, &mut next)?;
        if start.motion().has_steps() {
            self.shift_holes_from(which + 1)?;
        }
        if start.motion().lets_follow(onward, onward) {
            self.extend_shift(which, onward)?;
        }
        self.slides.pop();
        self.swap(which, hole, field, from);
        Ok(())
    }

    fn swap(&mut self, hole: usize, hole_to: Square, pallet: Option<usize>, pallet_to: Square) {
        self.squares.fields[hole] = hole_to;
        if let Some(pallet) = pallet {
            self.squares.fields[pallet] = pallet_to;
        }
    }
}
