//! Moves idle holes into the gaps of lanes, between retrievals.
//!
//! A hole that moves away from the door pulls pallets toward it. Where those are all wanted, they had to make
//! these moves anyway, so the lane comes almost free. One sweep from the door finds each cell's cheapest hole.

use super::floor::{Floor, Slide, Spot, HOLE};
use super::forecast::Forecast;

const FAR: f32 = 1e9;
const MOST_ERRANDS: usize = 8;
// These two were chosen on full stores of 100x100.
/// The price of moving a wanted pallet toward the door early.
const USEFUL_MOVE: f32 = 0.05;
const LEAST_GAIN: f32 = 0.5;

#[derive(Default)]
pub struct Tender {
    /// For each cell: what bringing a hole here costs, that hole's worth included, and the cell that it comes by.
    offers: Vec<(f32, u32)>,
    gaps: Vec<(f32, Spot)>,
}

impl Tender {
    /// Slides that pay by the forecast. The floor is left as it was.
    pub fn errands(&mut self, floor: &mut Floor, forecast: &Forecast) -> Vec<Slide> {
        self.find_gaps(floor, forecast);
        let (mut slides, mut used) = (Vec::new(), Vec::new());
        for &(_, gap) in &self.gaps {
            let onward = |&spot: &Spot| Some(self.offers[spot].1 as Spot).filter(|&next| next != spot);
            let mut path: Vec<Spot> = std::iter::successors(Some(gap), onward).collect();
            path.reverse();
            if used.contains(&path[0]) || floor.cells[path[0]] != HOLE || floor.cells[gap] == HOLE {
                continue;
            }
            used.push(path[0]);
            // Each pallet moves up to where the one before it stood, so the holes between them stay holes.
            let mut hole = 0;
            for from in 1..path.len() {
                if floor.cells[path[from]] != HOLE {
                    for at in (hole..from).rev() {
                        slides.push(Slide::new(path[at + 1], path[at]));
                        floor.shift(Slide::new(path[at + 1], path[at]));
                    }
                    hole = from;
                }
            }
            if used.len() == MOST_ERRANDS {
                break;
            }
        }
        for &Slide { from, to } in slides.iter().rev() {
            floor.shift(Slide { from: to, to: from });
        }
        slides
    }

    fn find_gaps(&mut self, floor: &Floor, forecast: &Forecast) {
        self.offers.resize(floor.cells.len(), (FAR, 0));
        self.gaps.clear();
        for row in (1..=floor.rows).rev() {
            for spot in (row * floor.width + 1..=row * floor.width + floor.cols).rev() {
                let (rank, worth) = (floor.cells[spot], forecast.hole_worth(spot));
                let by = if self.offers[spot + 1].0 < self.offers[spot + floor.width].0 { 1 } else { floor.width };
                let wanted = rank as usize != floor.requests();
                let cost = self.offers[spot + by].0 + if wanted { USEFUL_MOVE } else { 1.0 };
                let own = rank == HOLE && spot != floor.door && worth <= cost;
                self.offers[spot] = if own { (worth, spot as u32) } else { (cost, (spot + by) as u32) };
                if rank != HOLE && worth - cost > LEAST_GAIN {
                    self.gaps.push((cost - worth, spot));
                }
            }
        }
        self.gaps.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        self.gaps.truncate(8 * MOST_ERRANDS);
    }
}
