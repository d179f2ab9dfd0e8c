//! How many moves a position still needs: at least, and probably.

use super::packed::Cells;
use crate::instance::Instance;

// These weights come from an evolution strategy on random orders in stores of 25 and 100 cells.
/// A step costs the pallet that is due this much more than a later one, and each next pallet half of that.
const URGENCY: f32 = 1.6;
/// The cost of a cell between a hole and the pallet that is due, and between a hole and the next one.
const FETCH: [f32; 2] = [1.1, 0.7];
/// The extra cost of a step that can't be part of a zigzag.
const STRAIGHT: f32 = 0.1;

pub struct Heuristic {
    /// The rows and columns from each cell to the door.
    offsets: Vec<(i16, i16)>,
    /// What a step of a pallet is likely to cost, by the number of holes that there will be.
    rates: Vec<f32>,
    /// The cost of a hole's straying one cell from the door, where a long order needs it.
    straying: f32,
}

impl Heuristic {
    pub fn new(instance: &Instance) -> Heuristic {
        let (shape, requests) = (instance.shape, instance.requests.len());
        let offsets =
            (0..shape.area()).map(|cell| instance.offsets(cell)).map(|(down, across)| (down as i16, across as i16));
        let (onset, share) = (0.3 * (shape.rows + shape.cols) as f32, requests as f32 / shape.area() as f32);
        let rates = (0..=requests).map(|holes| 0.2 + (2.6 - 1.8 * share) * onset / (onset + holes as f32)).collect();
        Heuristic { offsets: offsets.collect(), rates, straying: 0.2 + 0.7 * share }
    }

    fn nearest(&self, holes: &[u32], pallet: u32) -> usize {
        let to = self.offsets[pallet as usize];
        let gap =
            |&hole: &u32| self.offsets[hole as usize].0.abs_diff(to.0) + self.offsets[hole as usize].1.abs_diff(to.1);
        holes.iter().map(gap).min().map_or(0, usize::from)
    }

    fn distance(&self, cell: u32) -> usize {
        (self.offsets[cell as usize].0 + self.offsets[cell as usize].1) as usize
    }

    /// Never too high. Every pallet must cover its distance. The due one must also wait for its first hole, and
    /// a hole that it uses again must first move at least twice; each later pallet then still has its last step.
    pub fn at_least(&self, cells: &Cells) -> usize {
        let Some(&due) = cells.wanted.first() else { return 0 };
        let distances: usize = cells.wanted.iter().map(|&cell| self.distance(cell)).sum();
        let reuses = self.distance(due).saturating_sub(cells.holes.len());
        distances.max(self.distance(due) + self.nearest(cells.holes, due) - 1 + 2 * reuses + cells.wanted.len() - 1)
    }

    /// A guess, for ranking positions that have served the same pallets.
    pub fn likely(&self, cells: &Cells) -> f32 {
        let (mut total, mut urgency) = (0.0, URGENCY);
        for (&cell, rate) in cells.wanted.iter().zip(&self.rates[cells.holes.len() - 1..]) {
            let (down, across) = self.offsets[cell as usize];
            total += (rate + urgency) * (f32::from(down + across) + STRAIGHT * f32::from((down - across).abs()));
            urgency *= 0.5;
        }
        let fetch = |(&cell, weight): (&u32, f32)| weight * self.nearest(cells.holes, cell) as f32;
        let spread: usize = cells.holes.iter().map(|&hole| self.distance(hole)).sum();
        total + self.straying * spread as f32 + cells.wanted.iter().zip(FETCH).map(fetch).sum::<f32>()
    }
}
