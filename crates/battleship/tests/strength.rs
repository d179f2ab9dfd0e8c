//! The player against a brute-force optimum, and against the referee's opponents.

mod common;

use battleship::Budget;
use common::play_set;
use grid::Shape;
use referee::{read_boards, Board, Fleet, Game, Generator, Opponent, Placement, Style};
use std::collections::HashMap;

/// Every legal layout, found by offering the reader every picture with the right number of ship cells.
fn every_layout(shape: Shape, fleet @ [a, b, c, d, e]: Fleet) -> Vec<Board> {
    let ship_cells: usize = (1..).zip(fleet).map(|(size, count)| size * count).sum();
    let read = |picture: u32| {
        let mark = |index: usize| {
            format!("{}{}", if index % shape.cols == 0 { " " } else { "" }, [".", "#"][picture as usize >> index & 1])
        };
        let rows: String = (0..shape.area()).map(mark).collect();
        read_boards(format!("1 {} {} {a} {b} {c} {d} {e}{rows}", shape.rows, shape.cols).as_bytes()).ok()
    };
    (0..1 << shape.area())
        .filter(|picture: &u32| picture.count_ones() as usize == ship_cells)
        .filter_map(read)
        .flatten()
        .collect()
}

/// The fewest misses in all over some layouts, by trying every cell. Its memo is by layouts and damage.
fn fewest_misses(all: &[Board], left: Vec<usize>, hits: u32, memo: &mut HashMap<(Vec<usize>, u32), u64>) -> u64 {
    if left.len() < 2 {
        return 0;
    }
    if let Some(&known) = memo.get(&(left.clone(), hits)) {
        return known;
    }
    let shape = all[0].shape();
    let mut best = u64::MAX;
    for shot in (0..shape.area()).filter(|shot| hits >> shot & 1 == 0) {
        let mut by_reply: [Vec<usize>; 3] = Default::default();
        for &layout in &left {
            let mut game = Game::new(&all[layout]);
            (0..shape.area()).filter(|hit| hits >> hit & 1 == 1).for_each(|hit| _ = game.shoot(shape.cell(hit)));
            by_reply[game.shoot(shape.cell(shot)) as usize].push(layout);
        }
        let [water, hit, sunk] = by_reply;
        if water.len() < left.len() {
            let struck =
                fewest_misses(all, hit, hits | 1 << shot, memo) + fewest_misses(all, sunk, hits | 1 << shot, memo);
            best = best.min(water.len() as u64 + fewest_misses(all, water, hits, memo) + struck);
        }
    }
    memo.insert((left, hits), best);
    best
}

#[test]
fn the_endgame_search_plays_small_boards_within_one_percent_of_the_optimum() {
    for (rows, cols, fleet) in [
        (3, 4, [1, 1, 1, 0, 0]),
        (3, 4, [0, 1, 1, 0, 0]),
        (4, 4, [0, 0, 1, 0, 0]),
        (1, 12, [0, 1, 1, 0, 0]),
        (3, 3, [1, 1, 0, 0, 0]),
    ] {
        let layouts = every_layout(Shape { rows, cols }, fleet);
        let fewest = fewest_misses(&layouts, (0..layouts.len()).collect(), 0, &mut HashMap::new());
        let misses: u64 = play_set(&layouts, Budget::Work(5_000_000_000), 0).iter().sum();
        assert!(misses * 100 <= fewest * 101, "{rows}x{cols} {fleet:?}: {misses} against {fewest}");
    }
}

/// The player's misses over those of the better opponent.
fn ratio((rows, cols): (usize, usize), fleet: Fleet, count: usize, placement: Placement, work: u64) -> f64 {
    let mut generator = Generator::new(1, placement);
    let boards: Vec<Board> = (0..count).map(|_| generator.board(Shape { rows, cols }, fleet).unwrap()).collect();
    let opponent = |style| {
        let misses = boards.iter().map(|board| {
            let mut game = Game::new(board);
            let mut opponent = Opponent::new(style, board.shape(), board.fleet());
            while let Some(cell) = opponent.aim() {
                opponent.observe(cell, game.shoot(cell));
            }
            game.misses()
        });
        misses.sum::<u64>() as f64
    };
    let own = play_set(&boards, Budget::Work(work), 0).iter().sum::<u64>() as f64;
    own / opponent(Style::Hunt).min(opponent(Style::Density))
}

#[test]
fn the_greedy_policy_gains_by_a_lattice_on_wide_boards() {
    let ratio = ratio((18, 22), [0, 5, 5, 4, 3], 1000, Placement::Sequential, 0);
    assert!(ratio < 0.97, "{ratio}");
}

#[test]
fn the_greedy_policy_beats_both_opponents_on_dense_fleets() {
    for placement in [Placement::Sequential, Placement::Uniform] {
        for (shape, fleet, count) in
            [((10, 10), [0, 18, 0, 0, 0], 500), ((10, 10), [5, 5, 4, 2, 1], 300), ((30, 30), [0, 0, 100, 0, 0], 40)]
        {
            let ratio = ratio(shape, fleet, count, placement, 0);
            assert!(ratio < 0.99, "{fleet:?}, {placement:?}: {ratio}");
        }
    }
}

#[test]
fn fleets_with_many_ships_of_size_one_are_swept() {
    let strip = ratio((22, 3), [5, 0, 1, 1, 2], 2000, Placement::Sequential, 1_500_000_000);
    assert!(strip < 1.0, "{strip}");
    for work in [0, 1_000_000_000] {
        let square = ratio((20, 20), [25, 10, 8, 5, 3], 150, Placement::Sequential, work);
        assert!(square < 0.95, "{square} at work {work}");
    }
}

#[test]
fn fleets_of_short_ships_tie_with_a_sweep_row_by_row() {
    for (shape, fleet, count) in [((11, 11), [15, 14, 0, 0, 0], 800), ((30, 10), [74, 0, 0, 0, 0], 200)] {
        let ratio = ratio(shape, fleet, count, Placement::Sequential, 3_000_000_000);
        assert!(ratio < 1.007, "{fleet:?}: {ratio}");
    }
}

#[test]
fn the_networks_keep_the_lead_of_the_sweep_on_a_jammed_strip() {
    let ratio = ratio((21, 3), [2, 1, 3, 1, 2], 1500, Placement::Sequential, 1_500_000_000);
    assert!(ratio < 0.985, "{ratio}");
}

#[test]
fn thinking_gains_on_a_wide_jammed_board_and_costs_nothing_with_ships_of_size_one() {
    let threes = ratio((30, 30), [0, 0, 114, 0, 0], 12, Placement::Uniform, 400_000_000);
    assert!(threes < 0.89, "{threes}");
    let mixed = ratio((60, 60), [60, 120, 120, 100, 60], 3, Placement::Sequential, 400_000_000);
    assert!(mixed < 0.78, "{mixed}");
}

/// The work is too little for the endgame search, and the greedy policy is at about 1.
#[test]
fn the_networks_beat_both_opponents_where_the_greedy_policy_only_ties() {
    let ratio = ratio((10, 10), [0, 1, 2, 1, 1], 10_000, Placement::Sequential, 10_000 * 700_000);
    assert!(ratio < 0.984, "{ratio}");
}
