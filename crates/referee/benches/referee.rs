//! The referee's cost for a turn, by board size, as a whole process.
//!
//! In `dialogue` the player waits for each reply. In `stream` it only copies its shots from a file, which leaves
//! the referee's own work.

use criterion::{Criterion, SamplingMode, Throughput};
use referee::{read_boards, Board, Game};
use std::fmt::Write;
use std::fs::{self, File};
use std::process::Command;

const REFEREE: &str = env!("CARGO_BIN_EXE_referee");

/// What the dumb opponent would write.
fn shots(boards: &[Board]) -> String {
    let mut text = String::new();
    for board in boards {
        let mut game = Game::new(board);
        for cell in board.shape().cells() {
            if game.ships_afloat() > 0 {
                game.shoot(cell);
                writeln!(text, "{} {}", cell.row, cell.col).unwrap();
            }
        }
        text += "FIN\n";
    }
    text
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for side in [10, 100, 1000] {
        let set = format!("../../bench-data/boards/{side}.txt");
        let script = tempfile::NamedTempFile::new().unwrap();
        let boards = read_boards(File::open(&set).unwrap()).unwrap();
        let shots = shots(&boards);
        fs::write(&script, &shots).unwrap();
        let play = |player: &[&str]| {
            let output = Command::new(REFEREE).args(["play", "--time-limit", "600", &set, "--"]).args(player).output();
            assert!(output.unwrap().status.success());
        };
        let mut group = criterion.benchmark_group(format!("referee/{side}"));
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        group.throughput(Throughput::Elements((shots.lines().count() - boards.len()) as u64));
        group.bench_function("stream", |run| run.iter(|| play(&["cat", script.path().to_str().unwrap()])));
        if side <= 100 {
            group.bench_function("dialogue", |run| run.iter(|| play(&["builtin:dumb"])));
        }
    }
}
