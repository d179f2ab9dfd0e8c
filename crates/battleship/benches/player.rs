//! The player's cost for a turn, by board size, with no budget and with the default one.

use battleship::{Budget, Player, Reply};
use criterion::{Criterion, SamplingMode, Throughput};
use referee::{read_boards, Board, Game};
use std::fs::File;

fn turns(boards: &[Board], work: u64) -> u64 {
    let mut player = Player::new(Budget::Work(work), 0);
    let play = |(later, board): (usize, &Board)| {
        let mut game = Game::new(board);
        player.begin(board.shape(), board.fleet(), later);
        while let Some(cell) = player.aim() {
            player.observe([Reply::Water, Reply::Hit, Reply::Sunk][game.shoot(cell) as usize]);
        }
        game.turns()
    };
    boards.iter().enumerate().rev().map(play).sum()
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for side in [10, 30, 100, 1000] {
        let boards = read_boards(File::open(format!("../../bench-data/boards/{side}.txt")).unwrap()).unwrap();
        let mut group = criterion.benchmark_group(format!("player/{side}"));
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        for (name, work) in [("hurried", 0), ("default", 1_100_000_000)] {
            group.throughput(Throughput::Elements(turns(&boards, work)));
            group.bench_function(name, |run| run.iter(|| turns(&boards, work)));
        }
    }
}
