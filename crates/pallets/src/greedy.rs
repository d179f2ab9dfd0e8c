//! The plain way: for each step toward the door, fetch the hole that is nearest.

use crate::instance::Instance;
use crate::plan::Move;
use crate::position::{Position, Slide, Square, HOLE, WALL};

const UNREACHED: Square = 0;

/// `None` as soon as the plan has `most_moves`, or the searches for holes have seen `most_cells`.
pub(crate) fn plan(instance: &Instance, most_moves: usize, mut most_cells: usize) -> Option<Vec<Move>> {
    let (mut position, mut plan) = (Position::new(instance), Vec::new());
    let (mut came_from, mut reached) = (vec![UNREACHED; position.cells.len()], Vec::new());
    while position.served < position.requests() {
        let due = position.places[position.served] as Square;
        let mut hole = nearest_hole(&position, due, &mut came_from, &mut reached);
        while hole != due {
            let slide = Slide::new(came_from[hole], hole);
            plan.push(position.to_move(slide));
            position.shift(slide);
            hole = came_from[hole];
        }
        position.release();
        most_cells = most_cells.checked_sub(reached.len()).filter(|_| plan.len() < most_moves)?;
        reached.drain(..).for_each(|square| came_from[square] = UNREACHED);
    }
    Some(plan)
}

/// A breadth-first search from the two squares in front of the pallet.
fn nearest_hole(position: &Position, due: Square, came_from: &mut [Square], reached: &mut Vec<Square>) -> Square {
    let ((row, col), (east, south)) = (position.split(due), (due + 1, due + position.width));
    // On a tie, keep to the diagonal, where a step costs least.
    let fronts = if position.cols - col > position.rows - row { [east, south] } else { [south, east] };
    let mut visit = |squares: &[Square], from: Square, reached: &mut Vec<Square>| {
        for &square in squares.iter().filter(|&&square| position.cells[square] != WALL && square != due) {
            if came_from[square] == UNREACHED {
                came_from[square] = from;
                reached.push(square);
            }
        }
    };
    visit(&fronts, due, reached);
    let mut next = 0;
    while position.cells[reached[next]] != HOLE {
        let [north, west, east, south] = position.around(reached[next]);
        visit(&[north, west, south, east], reached[next], reached);
        next += 1;
    }
    reached[next]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{check, Budget, Planner};
    use grid::Shape;
    use itertools::Itertools;
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;
    use std::ops::ControlFlow;

    #[test]
    fn no_first_plan_is_longer_than_the_greedy_one() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..400 {
            let shape = Shape { rows: random.random_range(2..12), cols: random.random_range(2..12) };
            let instance = Instance::random(shape, random.random_range(1..shape.area()), 1, &mut random);
            let greedy = plan(&instance, usize::MAX, usize::MAX).unwrap();
            assert_eq!(check(&instance, greedy.iter().join(",").as_bytes()), Ok(greedy.len() as u64));
            let first =
                Planner::new(&instance).unwrap().plan(Budget::Work(0), 0, &|_| (), |_| ControlFlow::Continue(()));
            assert!(first.moves <= greedy.len() as u64, "{instance:?}");
        }
    }
}
