//! The distances round walls, each table made by breadth-first search when it is first needed.

use super::{Floor, Square, SquareMap};
use fxhash::FxHashMap;
use std::collections::VecDeque;
use std::sync::OnceLock;

/// Up to so many cells there is a table from each, in 20 MB at most. A larger floor has one from each door.
const MOST_CELLS_WITH_TABLES: usize = 1_700;
/// Longer than any way.
pub const UNREACHABLE: usize = 1 << 20;

pub struct Distances {
    /// The squares that have a table, unless all do.
    sources: Option<Vec<Square>>,
    tables: Vec<OnceLock<SquareMap<u32>>>,
}

impl Distances {
    pub fn new(floor: &Floor) -> Distances {
        let sources = (floor.shape().area() > MOST_CELLS_WITH_TABLES).then(|| floor.doors().to_vec());
        let count = sources.as_ref().map_or(floor.map_size(), Vec::len);
        Distances { sources, tables: (0..count).map(|_| OnceLock::new()).collect() }
    }

    /// Without a table from `source`, the difference in height is a lower bound.
    pub fn gap(&self, floor: &Floor, square: Square, source: Square) -> usize {
        let index = match &self.sources {
            None => Some(source.id()),
            Some(doors) => floor.is_door(source).then(|| doors.partition_point(|&door| door < source)),
        };
        match index {
            Some(index) => self.tables[index].get_or_init(|| table_from(source, floor))[square] as usize,
            None => floor.height(square).abs_diff(floor.height(source)),
        }
    }
}

impl Floor {
    /// The shortest way from the nearest goal back to `first`, round the barred squares.
    pub fn way_to(&self, first: Square, barred: &[Square], is_goal: impl Fn(Square) -> bool) -> Option<Vec<Square>> {
        let mut parents: FxHashMap<Square, Option<Square>> =
            barred.iter().chain([&first]).map(|&square| (square, None)).collect();
        let mut queue = VecDeque::from([first]);
        while let Some(square) = queue.pop_front() {
            if is_goal(square) {
                return Some(std::iter::successors(Some(square), |at| parents[at]).collect());
            }
            for near in self.neighbours(square) {
                parents.entry(near).or_insert_with(|| {
                    queue.push_back(near);
                    Some(square)
                });
            }
        }
        None
    }
}

fn table_from(source: Square, floor: &Floor) -> SquareMap<u32> {
    let mut table = floor.map(UNREACHABLE as u32);
    table[source] = 0;
    let mut queue = VecDeque::from([source]);
    while let Some(square) = queue.pop_front() {
        for near in floor.neighbours(square) {
            if table[near] == UNREACHABLE as u32 {
                table[near] = table[square] + 1;
                queue.push_back(near);
            }
        }
    }
    table
}
