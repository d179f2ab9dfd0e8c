//! Finds boards that were given more than once. They add no evidence, and would narrow an interval all the same.
//!
//! A small board has few layouts, so a fair draw repeats some. Those count. Repeats are left out where a whole set
//! is given again, or where they are more than chance explains.

use crate::boards::board::{Board, Fleet};
use crate::boards::file::BoardSet;
use fxhash::{FxHashMap, FxHashSet};
use grid::Shape;
use itertools::Itertools;

/// By set and board: whether it is left out.
pub(crate) fn find_repeats(sets: &[&BoardSet]) -> Vec<Vec<bool>> {
    let (mut seen_sets, mut seen_boards) = (FxHashSet::default(), FxHashSet::default());
    let is_new = sets.iter().map(|set| seen_sets.insert(&set.boards)).collect_vec();
    let class = |board: &Board| (board.shape(), board.fleet());
    let mut counts: FxHashMap<(Shape, Fleet), (f64, f64)> = FxHashMap::default();
    let mut repeats = Vec::new();
    for (set, &is_new) in sets.iter().zip(&is_new) {
        repeats.push(set.boards.iter().map(|board| !seen_boards.insert(board)).collect_vec());
        for (board, &is_repeat) in set.boards.iter().zip(&repeats[repeats.len() - 1]).filter(|_| is_new) {
            let (boards, repeated) = counts.entry(class(board)).or_default();
            *boards += 1.0;
            *repeated += f64::from(is_repeat);
        }
    }
    counts.retain(|&(shape, fleet), &mut (boards, repeated)| {
        let by_chance = boards * boards / 2.0 / few_layouts(shape, fleet);
        repeated > 3.0 * by_chance + 10.0 * by_chance.sqrt()
    });
    for ((set, repeats), _) in sets.iter().zip(&mut repeats).zip(&is_new).filter(|pair| *pair.1) {
        set.boards.iter().zip(repeats).for_each(|(board, is_repeat)| *is_repeat &= counts.contains_key(&class(board)));
    }
    repeats
}

/// A low guess at the number of layouts: each ship has its places, less those that the earlier ones may block.
fn few_layouts(Shape { rows, cols }: Shape, fleet: Fleet) -> f64 {
    let (mut log_layouts, mut free_share) = (0.0, 1.0f64);
    for (size, count) in (1..fleet.len() + 1).zip(fleet).rev() {
        let places = (rows * (cols + 1).saturating_sub(size) + cols * (rows + 1).saturating_sub(size))
            / if size == 1 { 2 } else { 1 };
        for nth in 1..=count {
            log_layouts += (places as f64 * free_share.powi(size as i32) / nth as f64).ln();
            free_share = (free_share - (3 * size + 2) as f64 / (rows * cols) as f64).max(0.01);
        }
    }
    log_layouts.exp().max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Generator, Placement};

    fn draw(side: usize, fleet: Fleet, count: usize, seed: u64) -> Vec<Board> {
        let mut generator = Generator::new(seed, Placement::Sequential);
        (0..count).map(|_| generator.board(Shape { rows: side, cols: side }, fleet).unwrap()).collect()
    }

    fn left_out(sets: Vec<Vec<Board>>) -> Vec<usize> {
        let sets = sets
            .into_iter()
            .map(|boards| BoardSet { name: String::new(), boards, picked_board: None, arguments: vec![] })
            .collect_vec();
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
