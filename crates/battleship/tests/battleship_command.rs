//! The command: through the real referee process, and on bad or oddly saved input.

#[path = "../../grid/tests/mangle/mod.rs"]
mod mangle;

use assert_cmd::Command;
use battleship::{play, Budget, Player};
use grid::Failure;
use std::path::Path;

const PLAYER: &str = env!("CARGO_BIN_EXE_battleship");
const SAMPLE: &str = "2\n1 4\n0 1 0 0 0\nAGUA\nTOCADO\nHUNDIDO\n1 1\n1 0 0 0 0\nHUNDIDO\n";

fn shots(input: &[u8]) -> Result<String, Failure> {
    let mut output = Vec::new();
    play(&mut Player::new(Budget::Work(1_000_000), 0), input, &mut output)?;
    Ok(String::from_utf8(output).unwrap())
}

#[test]
fn the_referee_passes_every_built_in_set_and_fixed_work_repeats() {
    let referee = Path::new(PLAYER).with_file_name("referee");
    assert!(referee.exists(), "this test needs the referee's binary: run `cargo test --workspace`");
    let turns = || {
        let arguments = ["play", "--time-limit", "120", "--", PLAYER, "--work", "300", "--seed", "2"];
        let report = Command::new(&referee).args(arguments).assert().success().get_output().stdout.clone();
        String::from_utf8(report)
            .unwrap()
            .lines()
            .filter(|line| line.contains(" turns ("))
            .map(|line| line.split('(').next().unwrap().into())
            .collect::<Vec<String>>()
    };
    let first = turns();
    assert_eq!((first.len(), &first), (10, &turns()));
}

#[test]
fn bad_input_exits_with_2_and_names_the_line() {
    for (input, message) in [
        ("1\n1001 1", "line 2: the number of rows must be a whole number from 1 to 1000, not \"1001\""),
        ("1\n2 2\n0 0 1 0 0\n", "line 3: the fleet cannot fit on 2x2"),
        ("1\n2 2\n1 0 0 0 0\nWATER\n", "line 4: a reply must be AGUA, TOCADO or HUNDIDO, not \"WATER\""),
        ("1\n2 2\n1 0 0 0 0\nAGUA\n", "line 4: the input ends before the reply to a shot"),
    ] {
        Command::new(PLAYER).write_stdin(input).assert().code(2).stderr(format!("battleship: {message}\n"));
    }
    Command::new(PLAYER)
        .args(["--budget-ms", "soon"])
        .assert()
        .code(2)
        .stderr("battleship: --budget-ms needs a whole number\n");
}

#[test]
fn every_spelling_gets_the_same_shots() {
    let clean = shots(SAMPLE.as_bytes()).unwrap();
    for (name, bytes) in mangle::spellings(SAMPLE) {
        assert_eq!(shots(&bytes).unwrap(), clean, "{name}");
    }
}

#[test]
fn fuzzed_replies_end_in_fin_or_a_sound_error() {
    for input in mangle::mutations(SAMPLE) {
        match shots(&input) {
            Ok(shots) => assert!(shots.is_empty() || shots.ends_with("FIN\n")),
            Err(Failure::Input(error)) => mangle::assert_sound(&error, &input),
            Err(other) => panic!("{other}"),
        }
    }
}
