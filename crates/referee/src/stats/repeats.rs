//! Finds boards that were given more than once. They add no evidence, and would narrow an interval all the same.

use crate::boards::board::Board;
use crate::boards::file::BoardSet;
use fxhash::FxHashSet;

/// With so many cells and ships a board has hundreds of thousands of layouts, and a fair draw all but never repeats it.
const LEAST_CELLS: usize = 64;
const LEAST_SHIPS: usize = 4;

/// By set and board: whether it is left out. A smaller board is, only if its whole set came before.
pub(crate) fn find_repeats(sets: &[&BoardSet]) -> Vec<Vec<bool>> {
    let is_varied = |board: &Board| board.shape().area() >= LEAST_CELLS && board.ships().len() >= LEAST_SHIPS;
    let mut seen_sets = FxHashSet::default();
    let mut seen_boards = FxHashSet::default();
    let mut repeats = Vec::new();
    for set in sets {
        let is_new = seen_sets.insert(&set.boards);
        repeats
            .push(set.boards.iter().map(|board| !is_new || (is_varied(board) && !seen_boards.insert(board))).collect());
    }
    repeats
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Fleet, Generator, Placement};
    use grid::Shape;
    use itertools::Itertools;

    fn draw(side: usize, fleet: Fleet, count: usize, seed: u64) -> Vec<Board> {
        let mut generator = Generator::new(seed, Placement::Sequential);
        (0..count).map(|_| generator.board(Shape { rows: side, cols: side }, fleet).unwrap()).collect()
    }

    fn left_out(sets: Vec<Vec<Board>>) -> Vec<usize> {
        let sets = sets.into_iter().map(|boards| BoardSet { boards, ..BoardSet::default() }).collect_vec();
        find_repeats(&sets.iter().collect_vec())
            .iter()
            .map(|set| set.iter().filter(|&&is_out| is_out).count())
            .collect()
    }

    #[test]
    fn boards_given_again_are_left_out_in_any_order_and_file() {
        let boards = draw(10, [0, 1, 2, 1, 1], 12, 1);
        let reversed = boards.iter().rev().cloned().collect_vec();
        assert_eq!(left_out(vec![boards.clone(), reversed, draw(10, [0, 1, 2, 1, 1], 20, 1)]), [0, 12, 12]);
        assert_eq!(left_out(vec![[&boards[..], &boards, &boards].concat()]), [24]);
        let tiny = draw(3, [1, 1, 0, 0, 0], 200, 1);
        assert_eq!(left_out(vec![tiny.clone(), tiny]), [0, 200]);
    }

    #[test]
    fn the_repeats_of_a_fair_draw_count() {
        for (side, fleet) in [(3, [1, 1, 0, 0, 0]), (6, [1, 1, 1, 0, 0]), (10, [0, 0, 0, 0, 1]), (5, [0, 2, 2, 0, 0])] {
            assert_eq!(left_out(vec![draw(side, fleet, 1000, 1), draw(side, fleet, 1000, 2)]), [0, 0]);
        }
    }
}
