//! A lower bound on what the rest of a single pallet's path costs.
//!
//! It looks at the advances that bring the pallet nearer to a door than it has ever been. The hole for such an advance is
//! one of the first, or was left two advances away or more. It can have been left one advance away only if the pallet came
//! to its last distance twice.

use crate::budget::{Meter, TurnOver};
use crate::floor::{Floor, Square, SquareMap};
use crate::position::Position;

/// The least moves that bring a used hole to the front again.
const REUSE: usize = 2;
const WORK_PER_PAIR: u64 = 4;

pub struct Estimate<'a> {
    floor: &'a Floor,
    /// The squares at each distance from the doors, up to the pallet's.
    levels: Vec<Vec<Square>>,
    /// The rest from a square, if the next advance is nearer to a door.
    going_down: SquareMap<usize>,
    /// The rest from a square that is the first at its distance.
    from_record: SquareMap<usize>,
}

impl<'a> Estimate<'a> {
    pub fn new(start: &'a Position, meter: &mut Meter) -> Result<Estimate<'a>, TurnOver> {
        let floor = start.floor();
        meter.spend(WORK_PER_PAIR * floor.map_size() as u64)?;
        let mut levels = vec![Vec::new(); start.total_distance() + 1];
        for square in floor.squares() {
            if let Some(level) = levels.get_mut(floor.distance(square)) {
                level.push(square);
            }
        }
        let mut estimate = Estimate { floor, levels, going_down: floor.map(0), from_record: floor.map(0) };
        let fetch = |front: Square| match () {
            _ if start.is_hole(front) => 0,
            _ if floor.neighbours(front).any(|near| start.is_hole(near)) => 1,
            _ => REUSE,
        };
        for distance in 1..estimate.levels.len() {
            let level = estimate.levels[distance].clone();
            meter.spend(WORK_PER_PAIR * (level.len() as u64).pow(2))?;
            for &square in &level {
                let fronts = floor.neighbours(square).filter(|&front| floor.distance(front) < distance);
                estimate.going_down[square] =
                    fronts.map(|front| 1 + fetch(front) + estimate.from_record[front]).min().unwrap_or(0);
            }
            for &square in &level {
                let elsewhere =
                    level.iter().filter(|&&other| other != square).map(|&other| estimate.by_way_of(square, other));
                estimate.from_record[square] = elsewhere.fold(estimate.going_down[square], usize::min);
            }
        }
        Ok(estimate)
    }

    fn by_way_of(&self, square: Square, other: Square) -> usize {
        self.floor.gap(square, other) + self.going_down[other] - 1
    }

    /// From a square, for a pallet that has come as near as `record`, and has perhaps just done so.
    pub fn rest(&self, square: Square, record: usize, is_record: bool) -> usize {
        if is_record {
            return self.from_record[square];
        }
        self.levels[record].iter().map(|&other| self.by_way_of(square, other)).min().unwrap_or(0)
    }
}
