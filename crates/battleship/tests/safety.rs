//! The player never loses a set. `SOAK_GAMES` sets how many random games are played.

mod common;

use battleship::{Budget, Player, Reply};
use common::play_set;
use grid::Shape;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use referee::{read_boards, Board, Fleet};
use std::collections::HashSet;

const BUDGETS: [Budget; 3] = [Budget::Work(0), Budget::Work(30_000_000), Budget::Work(300_000_000)];

fn random_shape(random: &mut ChaCha8Rng) -> Shape {
    let most = if random.random_ratio(1, 50) { 50 } else { 12 };
    Shape { rows: random.random_range(1..=most), cols: random.random_range(1..=most) }
}

/// Drops ships of some sizes wherever they fit, from none to a full board. Returns each cell's ship.
fn random_ships(shape: Shape, may_touch: bool, random: &mut ChaCha8Rng) -> (Vec<Option<usize>>, Fleet) {
    let mut owners = vec![None; shape.area()];
    let mut fleet = Fleet::default();
    let sizes: Vec<usize> = (0..random.random_range(1..6)).map(|_| random.random_range(1..=5)).collect();
    let tries = [2, 6, shape.area() / 8, 3 * shape.area()][random.random_range(0..4)];
    for ship in 0..tries {
        let size = sizes[ship % sizes.len()];
        let bow = shape.cell(random.random_range(0..shape.area()));
        let heading = grid::Heading::ALL[random.random_range(0..4)];
        let cells: Vec<_> = std::iter::successors(Some(bow), |&cell| shape.step(cell, heading)).take(size).collect();
        let free = |cell| owners[shape.index(cell)].is_none();
        if cells.len() == size
            && cells.iter().all(|&cell| free(cell) && (may_touch || shape.neighbours(cell).all(free)))
        {
            cells.iter().for_each(|&cell| owners[shape.index(cell)] = Some(ship));
            fleet[size - 1] += 1;
        }
    }
    (owners, fleet)
}

fn random_board(shape: Shape, random: &mut ChaCha8Rng) -> Board {
    let (owners, [a, b, c, d, e]) = random_ships(shape, false, random);
    let row =
        |row: &[Option<usize>]| row.iter().map(|owner| owner.map_or('.', |_| '#')).chain(['\n']).collect::<String>();
    let picture: String = owners.chunks(shape.cols).map(row).collect();
    read_boards(format!("1 {} {} {a} {b} {c} {d} {e} {picture}", shape.rows, shape.cols).as_bytes()).unwrap().remove(0)
}

#[test]
fn random_shapes_and_fleets_are_all_cleared() {
    let games: u64 = std::env::var("SOAK_GAMES").map_or(2000, |games| games.parse().unwrap());
    let mut random = ChaCha8Rng::seed_from_u64(games);
    for set in 0..games / 100 {
        let boards: Vec<Board> = (0..100).map(|_| random_board(random_shape(&mut random), &mut random)).collect();
        play_set(&boards, BUDGETS[[0, 1, 1, 1, 2][set as usize % 5]], set);
    }
}

#[test]
fn extreme_shapes_are_cleared() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (rows, cols) in [(1, 1), (1, 1000), (1000, 1), (1000, 2), (100, 100), (300, 300)] {
        let boards: Vec<Board> = (0..2).map(|_| random_board(Shape { rows, cols }, &mut random)).collect();
        play_set(&boards, Budget::Work(0), 0);
        play_set(&boards, Budget::Work(3_000_000_000), 3);
    }
}

#[test]
fn ships_that_touch_are_sunk_all_the_same() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for round in 0..900 {
        let shape = random_shape(&mut random);
        let mut player = Player::new(BUDGETS[round % 2], 0);
        let (mut owners, fleet) = random_ships(shape, true, &mut random);
        player.begin(shape, fleet, 10);
        while let Some(cell) = player.aim() {
            player.observe(match owners[shape.index(cell)].take() {
                None => Reply::Water,
                Some(ship) if owners.contains(&Some(ship)) => Reply::Hit,
                Some(_) => Reply::Sunk,
            });
        }
        assert!(owners.iter().all(Option::is_none), "round {round}");
    }
}

#[test]
fn senseless_replies_never_cause_a_repeat_or_a_panic() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for round in 0..1500 {
        let shape = random_shape(&mut random);
        let mut player = Player::new(BUDGETS[round % 3], 0);
        let mut shot = HashSet::new();
        let water = random.random_range(0..10);
        player.begin(shape, [(); 5].map(|()| random.random_range(0..3)), 100);
        while let Some(cell) = player.aim() {
            assert!(shape.contains(cell) && shot.insert(cell), "round {round}");
            let reply = [Reply::Hit, Reply::Hit, Reply::Sunk].get(random.random_range(0..3 + water));
            player.observe(reply.copied().unwrap_or(Reply::Water));
        }
    }
}
