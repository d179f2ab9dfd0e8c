//! The pallets near each pallet, which are where its branch may join the tree.

use crate::budget::{Meter, TurnOver};
use crate::floor::Axis;
use crate::position::Position;
use itertools::Itertools;
use std::collections::BinaryHeap;

/// So many, the pallet itself included.
const NEIGHBOURS: usize = 11;
const WORK_PER_CANDIDATE: u64 = 10;

/// By rank. Only pallets of the same tree count.
#[derive(Clone)]
pub struct Neighbours(Vec<Vec<usize>>);

impl Neighbours {
    /// Looks both ways in reading order from each pallet, until the rows are too far away.
    pub fn new(start: &Position, meter: &mut Meter) -> Result<Neighbours, TurnOver> {
        let floor = start.floor();
        let roots = super::point::roots(floor);
        let places = start.places();
        let in_reading_order = (0..places.len()).sorted_by_key(|&rank| places[rank]).collect_vec();
        let mut lists = vec![Vec::new(); places.len()];
        for (index, &rank) in in_reading_order.iter().enumerate() {
            let (before, after) = in_reading_order.split_at(index);
            let mut nearest: BinaryHeap<(usize, usize)> = BinaryHeap::new();
            let mut is_within_reach = [true; 2];
            for &other in after.iter().interleave(before.iter().rev()) {
                meter.spend(WORK_PER_CANDIDATE)?;
                if roots[places[other]] == roots[places[rank]] {
                    nearest.push((floor.spans(places[other], places[rank]).iter().sum(), other));
                }
                if nearest.len() > NEIGHBOURS {
                    nearest.pop();
                }
                let reach = nearest.peek().filter(|_| nearest.len() == NEIGHBOURS).map_or(usize::MAX, |&(gap, _)| gap);
                let rows = floor.spans(places[other], places[rank])[Axis::Vertical];
                is_within_reach[usize::from(places[other] < places[rank])] = rows <= reach;
                if is_within_reach == [false; 2] {
                    break;
                }
            }
            lists[rank] = nearest.into_iter().map(|(_, other)| other).collect();
        }
        Ok(Neighbours(lists))
    }

    pub fn of(&self, pallet: usize) -> &[usize] {
        &self.0[pallet]
    }
}
