//! Board files, and the generator against a listing of all layouts.

#[path = "../../grid/tests/mangle/mod.rs"]
mod mangle;

use grid::Shape;
use itertools::Itertools;
use referee::{read_boards, Board, Fleet, Game, Generator, Opponent, Placement, Style};
use std::collections::HashMap;

const SAMPLE: &str = "2\n2 3\n1 1 0 0 0\n##.\n..#\n3 2\n0 0 1 0 0\n.#\n.#\n.#\n";
const PLACEMENTS: [Placement; 2] = [Placement::Sequential, Placement::Uniform];

fn file(boards: &[Board]) -> String {
    format!("{}\n{}", boards.len(), boards.iter().join(""))
}

/// How often each picture came.
fn tally(placement: Placement, shape: Shape, fleet: Fleet, boards: usize) -> HashMap<String, usize> {
    let mut generator = Generator::new(7, placement);
    let picture = |board: Board| board.to_string().lines().skip(2).join("/");
    (0..boards).map(|_| picture(generator.board(shape, fleet).unwrap())).counts()
}

#[test]
fn a_fault_in_a_file_is_named_with_its_line() {
    for (text, message) in [
        ("1000001", "line 1: the number of boards must be a whole number from 0 to 1000000, not \"1000001\""),
        ("1000000\n1 1\n0 0 0 0 0\n.", "line 4: the input ends after 1 of its 1000000 boards"),
        ("0\n1 1", "line 2: \"1\" follows the last of the 0 boards"),
        ("1\n1 2\n0 1 0 0 0\n#o", "line 4: a row holds only . and #, not \"#o\""),
        ("1\n1 2\n0 1 0 0 0\n###", "line 4: a row must have 2 cells with no spaces between, not 3"),
        ("1\n1 2\n2 0 0 0 0\n##", "line 3: the counts say 2 0 0 0 0, but the board holds 0 1 0 0 0"),
        ("1\n2 2\n1 1 0 0 0\n#.\n##", "line 5: a ship bends or touches another in column 1"),
        ("1\n1 6\n0 0 0 0 1\n######", "line 4: the ship in column 1 is 6 long; the limit is 5"),
    ] {
        assert_eq!(read_boards(text.as_bytes()).unwrap_err().to_string(), message);
    }
}

#[test]
fn a_file_of_version_1_opens_whole() {
    let stored = include_str!("data/boards-version-1.txt");
    let boards = read_boards(stored.as_bytes()).unwrap();
    assert_eq!((boards.len(), file(&boards)), (3, stored.into()));
}

#[test]
fn every_spelling_gives_the_same_boards() {
    for (name, bytes) in mangle::spellings(SAMPLE) {
        assert_eq!(file(&read_boards(&bytes[..]).unwrap()), SAMPLE, "{name}");
    }
}

#[test]
fn fuzzed_files_read_back_or_get_a_sound_error() {
    for input in mangle::mutations(SAMPLE) {
        match read_boards(&input[..]) {
            Ok(boards) => assert_eq!(read_boards(file(&boards).as_bytes()), Ok(boards)),
            Err(error) => mangle::assert_sound(&error, &input),
        }
    }
}

#[test]
fn a_seed_gives_the_same_boards_for_good() {
    let tenth = |placement| {
        let mut generator = Generator::new(1, placement);
        let boards = (0..10).map(|_| generator.board(Shape { rows: 4, cols: 6 }, [1, 1, 1, 0, 0]).unwrap());
        boards.collect_vec()[9].to_string().lines().skip(2).join("/")
    };
    assert_eq!(PLACEMENTS.map(tenth), ["....../...#../.#.#../.#.#.#", "#.#.../..#.../..#..#/.....#"]);
}

#[test]
fn each_placement_has_its_distribution() {
    // On 1x5, a ship of size 2 has four places, which leave 2, 1, 1 and 2 to a ship of size 1.
    let layouts = ["##.#.", "##..#", ".##.#", "#.##.", "#..##", ".#.##"];
    for (placement, expected) in PLACEMENTS.into_iter().zip([[3000, 3000, 6000, 6000, 3000, 3000], [4000; 6]]) {
        let counts = tally(placement, Shape { rows: 1, cols: 5 }, [1, 1, 0, 0, 0], 24_000);
        assert_eq!(counts.len(), 6);
        assert!(
            layouts.iter().zip(expected).all(|(layout, count)| counts[*layout].abs_diff(count) < 250),
            "{counts:?}"
        );
    }
}

#[test]
fn tight_fleets_are_drawn_and_impossible_ones_refused() {
    for placement in PLACEMENTS {
        assert_eq!(tally(placement, Shape { rows: 8, cols: 8 }, [32, 0, 0, 0, 0], 30).len(), 2);
        for (rows, cols, fleet) in [(4, 4, [0, 0, 0, 0, 1]), (3, 3, [6, 0, 0, 0, 0]), (5, 5, [0, 0, 0, 0, 4])] {
            let refusal = Generator::new(1, placement).board(Shape { rows, cols }, fleet).unwrap_err();
            assert!(refusal.contains("cannot fit"), "{refusal}");
        }
    }
}

#[test]
fn drawn_boards_are_legal_and_every_opponent_clears_them() {
    let kinds =
        [(1, 30, [2, 2, 1, 0, 1]), (10, 10, [0, 4, 3, 2, 1]), (15, 9, [6, 6, 2, 2, 1]), (9, 9, [0, 0, 0, 1, 2])];
    for (placement, (rows, cols, fleet)) in PLACEMENTS.into_iter().cartesian_product(kinds) {
        let mut generator = Generator::new(2, placement);
        let boards = (0..50).map(|_| generator.board(Shape { rows, cols }, fleet).unwrap()).collect_vec();
        assert_eq!(read_boards(file(&boards).as_bytes()).as_ref(), Ok(&boards));
        for (board, style) in boards.iter().cartesian_product([Style::Dumb, Style::Hunt, Style::Density]) {
            let mut game = Game::new(board);
            let mut opponent = Opponent::new(style, board.shape(), fleet);
            while let Some(cell) = opponent.aim() {
                opponent.observe(cell, game.shoot(cell));
            }
            assert_eq!((board.fleet(), game.ships_afloat()), (fleet, 0), "{style:?} on\n{board}");
        }
    }
}
