//! A position in 128 bits: the cells of the holes in rising order, then those of the pallets still wanted.
//!
//! Each retrieval turns a pallet into a hole, so the number of cells stays the same.

use crate::instance::Instance;
use crate::plan::Move;
use grid::Heading;

const MOST_FIELDS: usize = 32;
const NO_CELL: u32 = u32::MAX;
const UNWANTED: u8 = 254;
const HOLE: u8 = 255;

/// Two words in place of a `u128`, whose alignment would pad every record.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Packed([u64; 2]);

/// The cells of a position: its holes, and its wanted pallets with the one that is due first.
pub struct Cells<'a> {
    pub holes: &'a [u32],
    pub wanted: &'a [u32],
}

pub struct Packer {
    bits: u32,
    fields: usize,
    first_holes: usize,
    door: u32,
    neighbours: Vec<[u32; 4]>,
    /// Which field stands on each cell, while a position is being expanded.
    field_at: Vec<u8>,
}

impl Packer {
    /// `None` if the instance needs more than 128 bits.
    pub fn new(instance: &Instance) -> Option<Packer> {
        let (shape, fields) = (instance.shape, instance.requests.len() + instance.empty.len());
        let bits = shape.area().next_power_of_two().ilog2();
        if fields > MOST_FIELDS || fields * bits as usize > 128 {
            return None;
        }
        let around =
            |cell| Heading::ALL.map(|heading| shape.step(cell, heading).map_or(NO_CELL, |to| shape.index(to) as u32));
        let (neighbours, field_at) = (shape.cells().map(around).collect(), vec![UNWANTED; shape.area()]);
        Some(Packer {
            bits,
            fields,
            first_holes: instance.empty.len(),
            door: instance.door() as u32,
            neighbours,
            field_at,
        })
    }

    pub fn start(&self, instance: &Instance) -> Packed {
        let cells: Vec<u32> = instance.empty.iter().chain(&instance.requests).map(|&cell| cell as u32).collect();
        self.pack(&cells)
    }

    fn pack(&self, cells: &[u32]) -> Packed {
        let all = cells.iter().rev().fold(0u128, |all, &cell| all << (self.bits % 64) | u128::from(cell));
        Packed([all as u64, (all >> 64) as u64])
    }

    /// Visits each move from a position with so many pallets served. `keep` sees the position after it, and
    /// what that returns is passed to `visit`.
    pub fn expand<T>(
        &mut self,
        Packed([low, high]): Packed,
        served: usize,
        mut keep: impl FnMut(Cells) -> Option<T>,
        mut visit: impl FnMut(T, Move, Packed, usize),
    ) {
        let (mut all, mut cells) = (u128::from(high) << 64 | u128::from(low), [0; MOST_FIELDS]);
        let holes = self.first_holes + served;
        for (field, cell) in cells[..self.fields].iter_mut().enumerate() {
            *cell = all as u32 & ((1 << self.bits) - 1);
            all >>= self.bits % 64;
            self.field_at[*cell as usize] = if field < holes { HOLE } else { field as u8 };
        }
        for (which, &hole) in cells[..holes].iter().enumerate() {
            for (heading, &from) in Heading::ALL.into_iter().zip(&self.neighbours[hole as usize]) {
                let field = self.field_at.get(from as usize).copied().unwrap_or(HOLE);
                if field == HOLE {
                    continue;
                }
                let mut next = cells;
                next[which] = from;
                if field != UNWANTED {
                    next[usize::from(field)] = hole;
                }
                // The due pallet's field follows the holes', so on leaving it just joins them.
                let served = served + usize::from(usize::from(field) == holes && hole == self.door);
                let (holes, wanted) = next[..self.fields].split_at_mut(self.first_holes + served);
                if let Some(kept) = keep(Cells { holes, wanted }) {
                    holes.sort_unstable();
                    visit(kept, Move::new(from as usize, heading.opposite()), self.pack(&next[..self.fields]), served);
                }
            }
        }
        cells[..self.fields].iter().for_each(|&cell| self.field_at[cell as usize] = UNWANTED);
    }
}
