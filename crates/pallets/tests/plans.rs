//! Plans are replayed, and their lengths held to a breadth-first optimum and to the published formula.

mod common;

use common::Order;
use itertools::Itertools;
use pallets::{check, Budget, Instance, Planner, Solution, Summary};
use rand::seq::index::sample;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::{HashSet, VecDeque};

const AMPLE: u64 = 5_000_000_000;

/// `None` for an impossible order.
fn plan(order: &Order, work: u64, seed: u64) -> Option<(Summary, String)> {
    let instance = order.instance();
    let Solution { plan, summary, .. } = Planner::new().budget(Budget::Work(work)).seed(seed).solve(&instance).ok()?;
    let text = plan.to_string();
    assert_eq!(check(&instance, text.as_bytes()), Ok(summary.moves), "{order:?}");
    assert!(summary.lower_bound <= summary.moves, "{order:?}");
    Some((summary, text))
}

/// The empty cells lie anywhere, so the door may hold a pallet, even a requested one.
fn with_empty_cells(rows: usize, cols: usize, count: usize, empty: usize, random: &mut ChaCha8Rng) -> Order {
    let mut requests = sample(random, rows * cols, count + empty).iter().map(|index| index + 1).collect_vec();
    let empty = Some(requests.split_off(count));
    Order { rows, cols, requests, empty }
}

fn moves(order: &Order, work: u64) -> u64 {
    plan(order, work, 0).unwrap().0.moves
}

fn fewest_moves(Order { rows, cols, requests, empty }: &Order) -> Option<u64> {
    const HOLE: u8 = 254;
    const OTHER: u8 = 255;
    let door = rows * cols - 1;
    let mut start = vec![OTHER; door + 1];
    empty.as_deref().unwrap_or(&[door + 1]).iter().for_each(|cell| start[cell - 1] = HOLE);
    requests.iter().zip(0..).for_each(|(cell, rank)| start[cell - 1] = rank);
    let leaves_at_once = start[door] == 0;
    if leaves_at_once {
        start[door] = HOLE;
    }
    let mut seen = HashSet::new();
    let mut queue = VecDeque::from([(start, u8::from(leaves_at_once), 0)]);
    while let Some((store, served, moves)) = queue.pop_front() {
        if usize::from(served) == requests.len() {
            return Some(moves);
        }
        for to in (0..=door).filter(|&to| store[to] == HOLE) {
            let beside = |from: &usize| (from / cols).abs_diff(to / cols) + (from % cols).abs_diff(to % cols) == 1;
            for from in (0..=door).filter(beside).filter(|&from| store[from] != HOLE) {
                let mut next = store.clone();
                let leaves = to == door && store[from] == served;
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
fn small_stores_with_any_empty_cells_get_their_optimum_or_are_impossible() {
    for (rows, cols) in [(1, 1), (1, 4), (4, 1), (2, 2), (2, 3)] {
        for empty in (1..=rows * cols).powerset() {
            let pallets = (1..=rows * cols).filter(|cell| !empty.contains(cell));
            for requests in (0..=2).flat_map(|count| pallets.clone().permutations(count)) {
                assert_proven_shortest(&Order { rows, cols, requests, empty: Some(empty.clone()) });
            }
        }
    }
    let mut random = ChaCha8Rng::seed_from_u64(6);
    for (rows, cols, count, empty) in [(3, 3, 5, 2), (3, 4, 3, 3), (4, 4, 2, 3), (2, 7, 3, 4), (4, 4, 1, 7)] {
        (0..6).for_each(|_| assert_proven_shortest(&with_empty_cells(rows, cols, count, empty, &mut random)));
    }
}

#[test]
fn one_request_among_scattered_holes_gets_its_optimum() {
    let mut random = ChaCha8Rng::seed_from_u64(10);
    for (rows, cols, empty, count) in
        [(6, 6, 2, 150), (2, 12, 3, 60), (3, 8, 3, 60), (5, 5, 4, 12), (4, 4, 6, 15), (9, 9, 2, 4)]
    {
        (0..count).for_each(|_| assert_proven_shortest(&with_empty_cells(rows, cols, 1, empty, &mut random)));
    }
}

#[test]
fn one_request_among_scattered_holes_is_proven_on_a_store_too_large_to_enumerate() {
    let mut random = ChaCha8Rng::seed_from_u64(11);
    for empty in (3..=8).cycle().take(60) {
        let order = with_empty_cells(10, 10, 1, empty, &mut random);
        let (summary, _) = plan(&order, 500_000_000, 0).unwrap();
        assert_eq!(summary.moves, summary.lower_bound, "{order:?}");
    }
}

#[test]
fn the_bound_counts_the_returns_of_the_holes() {
    // Distances 18, 17 and 16, for which there are 1, 2 and 3 holes.
    let (summary, _) = plan(&Order::full(10, 10, vec![1, 2, 3]), 0, 0).unwrap();
    assert_eq!(summary.lower_bound, (18 + 17) + (17 + 15) + (16 + 13));
}

#[test]
fn the_challenges_examples_get_their_fewest_moves() {
    for (name, fewest) in [("a", 5), ("b", 23), ("c", 12), ("d", 87), ("e", 6), ("f", 6)] {
        let text = std::fs::read_to_string(format!("../../bench-data/pallets/example-{name}.txt")).unwrap();
        let numbers = text.split_whitespace().map(|word| word.parse().unwrap()).collect_vec();
        assert_eq!(moves(&Order::full(numbers[0], numbers[1], numbers[2..].to_vec()), AMPLE), fewest, "{name}");
    }
}

#[test]
fn short_orders_travel_in_convoys() {
    // Pallets fetched one by one take three moves a step or more; in convoys they take little over two.
    let mut random = ChaCha8Rng::seed_from_u64(7);
    for (rows, cols, count) in [(100, 100, 60), (60, 90, 150), (12, 150, 40), (150, 8, 40)] {
        let order = Order::random(rows, cols, count, &mut random);
        let steps: usize =
            order.requests.iter().map(|cell| rows + cols - 2 - (cell - 1) / cols - (cell - 1) % cols).sum();
        let [first, searched] = [0, 150_000_000].map(|work| moves(&order, work));
        assert!((first as f64) < 2.4 * steps as f64, "{rows}x{cols}: {first} moves for {steps} steps");
        assert!(searched < first, "{rows}x{cols}");
    }
}

#[test]
fn empty_cells_shorten_a_plan() {
    let roomy = with_empty_cells(60, 60, 30, 400, &mut ChaCha8Rng::seed_from_u64(8));
    let full = Order { empty: Some(vec![roomy.empty.as_ref().unwrap()[0]]), ..roomy.clone() };
    assert!(5 * moves(&roomy, 50_000_000) < 4 * moves(&full, 50_000_000));
}

#[test]
fn routes_across_the_largest_store_are_legal() {
    let corners = Order::full(1000, 1000, vec![1, 1000, 999_001, 500_500]);
    let far_hole = Order { rows: 700, cols: 1000, requests: vec![699_990], empty: Some(vec![1]) };
    assert!(plan(&corners, 0, 0).is_some());
    // The hole takes 699 + 990 moves to get in front of the pallet, which then has ten straight steps.
    assert_eq!(moves(&far_hole, 0), 699 + 990 + 1 + 9 * 5);
}

#[test]
fn a_single_request_takes_gue_and_kims_count_with_no_budget() {
    for (rows, cols, stride) in [(2, 2, 1), (2, 13, 1), (13, 2, 1), (12, 17, 1), (100, 100, 37)] {
        for cell in (1..rows * cols).step_by(stride) {
            let i = rows - (cell - 1) / cols;
            let j = cols - (cell - 1) % cols;
            let fewest = if i == j { 8 * i - 11 } else { 6 * i.max(j) + 2 * i.min(j) - 13 } as u64;
            let (summary, _) = plan(&Order::full(rows, cols, vec![cell]), 0, 0).unwrap();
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
        let empty = random.random_range(1..=rows * cols / 2);
        let order = with_empty_cells(rows, cols, random.random_range(1..=rows * cols / 2), empty, &mut random);
        assert!(plan(&order, round % 3 * 5_000_000, round).is_some());
    }
}

#[test]
fn the_largest_orders_are_served() {
    let full = Order::random(100, 100, 9999, &mut ChaCha8Rng::seed_from_u64(3));
    assert!(plan(&full, 0, 0).is_some());
    let (line, _) = plan(&Order::full(1000, 1, (1..1000).rev().collect()), AMPLE, 0).unwrap();
    assert_eq!((line.moves, line.lower_bound), (999 * 500, 999 * 500));
}

#[test]
fn the_same_work_and_seed_give_the_same_plan_and_more_work_a_shorter_one() {
    let order = Order::random(12, 12, 30, &mut ChaCha8Rng::seed_from_u64(4));
    let planned = plan(&order, 200_000_000, u64::MAX).unwrap();
    assert_eq!(plan(&order, 200_000_000, u64::MAX).unwrap(), planned);
    assert!(planned.0.moves < plan(&order, 0, 0).unwrap().0.moves);
}

#[test]
fn more_work_never_gives_a_longer_plan() {
    let mut random = ChaCha8Rng::seed_from_u64(9);
    for (rows, cols, count) in [(5, 6, 12), (9, 9, 70), (16, 16, 25), (2, 40, 20), (40, 40, 30)] {
        let order = Order::random(rows, cols, count, &mut random);
        let lengths = [0, 3, 7, 10, 14, 20, 27, 33, 40, 52, 66, 75].map(|work| moves(&order, work * 1_000_000));
        assert!(lengths.is_sorted_by(|less, more| more <= less), "{rows}x{cols}: {lengths:?}");
    }
}

#[test]
fn a_proven_plan_is_the_same_each_time_and_the_manual_shows_it() {
    let plan = |text: &str| {
        let solution = Planner::new().solve(&Instance::read(text.as_bytes()).unwrap()).unwrap();
        assert!(solution.summary.is_proven);
        solution.plan.to_string()
    };
    for text in ["3x2 2 4 1 5", "4x4 1 7 3", "3x4 1 8 Order: any Motion: block", "2x4 1 Empty: 4 8 Robots: 2 7 Turn: 1"]
    {
        let first = plan(text);
        assert!((0..8).all(|_| plan(text) == first), "{text}");
    }
    assert!(include_str!("../README.md").contains(plan("3x2 2 4 1 5").trim()));
}
