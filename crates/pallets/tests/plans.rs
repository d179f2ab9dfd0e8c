//! Plans are replayed, and their lengths held to a breadth-first optimum and to the published formula.

mod common;

use common::Order;
use pallets::{check, Budget, Planner, Summary};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::{HashSet, VecDeque};
use std::fmt::Write;
use std::ops::ControlFlow;

const AMPLE: u64 = 5_000_000_000;

/// `None` for an impossible order.
fn plan(order: &Order, work: u64, seed: u64) -> Option<(Summary, String)> {
    let (instance, mut text) = (order.instance(), String::new());
    let summary = Planner::new(&instance).ok()?.plan(Budget::Work(work), seed, &|_| (), |made| {
        write!(text, "{made} ").unwrap();
        ControlFlow::Continue(())
    });
    assert_eq!(check(&instance, text.as_bytes()), Ok(summary.moves), "{order:?}");
    assert!(summary.lower_bound <= summary.moves, "{order:?}");
    Some((summary, text))
}

fn fewest_moves(Order { rows, cols, requests }: &Order) -> Option<u64> {
    const HOLE: u8 = 254;
    const OTHER: u8 = 255;
    let door = rows * cols - 1;
    let mut start = [vec![OTHER; door], vec![HOLE]].concat();
    requests.iter().zip(0..).for_each(|(cell, rank)| start[cell - 1] = rank);
    let (mut seen, mut queue) = (HashSet::new(), VecDeque::from([(start, 0, 0)]));
    while let Some((store, served, moves)) = queue.pop_front() {
        if usize::from(served) == requests.len() {
            return Some(moves);
        }
        for to in (0..=door).filter(|&to| store[to] == HOLE) {
            let beside = |from: &usize| (from / cols).abs_diff(to / cols) + (from % cols).abs_diff(to % cols) == 1;
            for from in (0..=door).filter(beside).filter(|&from| store[from] != HOLE) {
                let (mut next, leaves) = (store.clone(), to == door && store[from] == served);
                (next[from], next[to]) = (HOLE, if leaves { HOLE } else { store[from] });
                if seen.insert(next.clone()) {
                    queue.push_back((next, served + u8::from(leaves), moves + 1));
                }
            }
        }
    }
    None
}

fn assert_proven_shortest(order: &Order) {
    let fewest = fewest_moves(order);
    let found = plan(order, AMPLE, 0).map(|(summary, _)| (summary.moves, summary.lower_bound));
    assert_eq!(found, fewest.map(|moves| (moves, moves)), "{order:?}");
    assert!(plan(order, 0, 0).map(|(hasty, _)| hasty.lower_bound) <= fewest, "{order:?}");
}

#[test]
fn every_order_up_to_six_cells_gets_its_optimum_or_is_impossible() {
    Order::all(6).for_each(|order| assert_proven_shortest(&order));
}

#[test]
fn random_small_orders_get_their_optimum() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (rows, cols, count) in [(3, 3, 8), (2, 5, 5), (5, 2, 6), (3, 4, 4), (4, 4, 3), (5, 4, 2), (2, 9, 3)] {
        (0..4).for_each(|_| assert_proven_shortest(&Order::random(rows, cols, count, &mut random)));
    }
}

#[test]
fn the_statements_examples_get_their_fewest_moves() {
    for (rows, cols, requests, fewest) in [
        (3, 2, vec![3], 5),
        (3, 5, vec![1], 23),
        (3, 2, vec![2, 4, 1, 5], 12),
        (1, 4, vec![3, 2, 1], 6),
        (100, 100, vec![9900, 9899, 9898], 6),
    ] {
        assert_eq!(plan(&Order { rows, cols, requests }, AMPLE, 0).unwrap().0.moves, fewest);
    }
}

#[test]
fn a_single_request_takes_gue_and_kims_count_with_no_budget() {
    for (rows, cols, stride) in [(2, 2, 1), (2, 13, 1), (13, 2, 1), (12, 17, 1), (100, 100, 37)] {
        for cell in (1..rows * cols).step_by(stride) {
            let (i, j) = (rows - (cell - 1) / cols, cols - (cell - 1) % cols);
            let fewest = if i == j { 8 * i - 11 } else { 6 * i.max(j) + 2 * i.min(j) - 13 } as u64;
            let (summary, _) = plan(&Order { rows, cols, requests: vec![cell] }, 0, 0).unwrap();
            assert_eq!((summary.moves, summary.lower_bound), (fewest, fewest), "{rows}x{cols}: {cell}");
        }
    }
}

#[test]
fn random_orders_on_any_shape_are_served() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for round in 0..150 {
        let [rows, cols] =
            [(); 2].map(|()| if random.random() { random.random_range(2..5) } else { random.random_range(2..25) });
        let order = Order::random(rows, cols, random.random_range(1..rows * cols), &mut random);
        assert!(plan(&order, round % 3 * 15_000_000, round).is_some());
    }
}

#[test]
fn the_largest_orders_are_served() {
    let full = Order::random(100, 100, 9999, &mut ChaCha8Rng::seed_from_u64(3));
    assert!(plan(&full, 0, 0).is_some());
    let long = Order::random(64, 70, 4400, &mut ChaCha8Rng::seed_from_u64(5));
    assert!(plan(&long, 1_500_000_000, 0).unwrap().0.moves < plan(&long, 0, 0).unwrap().0.moves);
    let (line, _) = plan(&Order { rows: 1000, cols: 1, requests: (1..1000).rev().collect() }, AMPLE, 0).unwrap();
    assert_eq!((line.moves, line.lower_bound), (999 * 500, 999 * 500));
}

#[test]
fn the_same_work_and_seed_give_the_same_plan_and_more_work_a_shorter_one() {
    let order = Order::random(12, 12, 30, &mut ChaCha8Rng::seed_from_u64(4));
    let planned = plan(&order, 200_000_000, u64::MAX).unwrap();
    assert_eq!(plan(&order, 200_000_000, u64::MAX).unwrap(), planned);
    assert!(planned.0.moves < plan(&order, 0, 0).unwrap().0.moves);
}
