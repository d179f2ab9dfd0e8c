//! The baseline: for each step toward the door, fetch the free cell that is nearest.

use grid::{Heading, Shape};

const FREE: usize = usize::MAX;

/// The number of moves. Requests count from 1, and both sides must be at least 2.
pub fn greedy_moves(shape: Shape, requests: &[usize]) -> u64 {
    let door = shape.area() - 1;
    let mut store: Vec<usize> = (0..door).chain([FREE]).collect();
    let (mut came_from, mut moves) = (vec![FREE; shape.area()], 0);
    for request in requests {
        let mut at = store.iter().position(|&pallet| pallet == request - 1).expect("it is still in the store");
        while at != door {
            let ahead = [Heading::South, Heading::East].into_iter().filter_map(|way| shape.step(shape.cell(at), way));
            let mut reached: Vec<usize> = ahead.map(|cell| shape.index(cell)).collect();
            // On a tie, keep to the diagonal, where a step costs least.
            let off_diagonal =
                |index: &usize| (shape.rows + index % shape.cols).abs_diff(shape.cols + index / shape.cols);
            reached.sort_by_key(off_diagonal);
            reached.iter().chain([&at]).for_each(|&index| came_from[index] = at);
            let mut next = 0;
            while store[reached[next]] != FREE {
                for index in shape.neighbours(shape.cell(reached[next])).map(|cell| shape.index(cell)) {
                    if came_from[index] == FREE {
                        came_from[index] = reached[next];
                        reached.push(index);
                    }
                }
                next += 1;
            }
            let (start, mut hole) = (at, reached[next]);
            while hole != start {
                store.swap(hole, came_from[hole]);
                (at, hole, moves) = (hole, came_from[hole], moves + 1);
            }
            reached.iter().chain([&start]).for_each(|&index| came_from[index] = FREE);
        }
        store[door] = FREE;
    }
    moves
}
