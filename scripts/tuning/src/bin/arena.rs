//! Plays the player and the two baselines on the same boards, in process, and compares their misses.
//!
//!     cargo run --release -p gridworks-tuning --bin arena -- --sets 10

use battleship::{Budget, Player, Reply};
use clap::Parser;
use grid::Shape;
use referee::{Board, Fleet, Game, Generator, Opponent, Placement, Style};
use std::time::Instant;

/// Name, rows, columns, fleet, boards in a set.
const CLASSES: [(&str, usize, usize, Fleet, usize); 13] = [
    ("tiny", 6, 6, [1, 1, 1, 0, 0], 400),
    ("small", 8, 8, [0, 0, 1, 1, 1], 300),
    ("classic", 10, 10, [0, 1, 2, 1, 1], 200),
    ("russian", 10, 10, [4, 3, 2, 1, 0], 150),
    ("packed", 10, 10, [0, 4, 3, 2, 1], 150),
    ("strip", 3, 40, [0, 3, 3, 2, 1], 150),
    ("crowded", 15, 15, [6, 6, 5, 4, 3], 50),
    ("medium", 20, 20, [0, 6, 5, 4, 3], 40),
    ("even", 20, 20, [5, 5, 5, 5, 5], 30),
    ("sparse", 30, 30, [0, 0, 2, 2, 2], 40),
    ("large", 50, 50, [0, 20, 20, 15, 10], 6),
    ("huge", 100, 100, [0, 60, 60, 50, 40], 2),
    ("hugeeven", 100, 100, [50, 50, 50, 50, 50], 1),
];

#[derive(Parser)]
struct Options {
    /// The player's work for a set, as in `battleship --work`
    #[arg(long, default_value_t = 5000)]
    work: u64,
    /// Also play at this work, and compare with that in place of the better baseline
    #[arg(long)]
    against: Option<u64>,
    /// Leaves the endgame search out, though not from the rival of `--against`
    #[arg(long)]
    no_endgame: bool,
    /// Sets for each class
    #[arg(long, default_value_t = 10)]
    sets: usize,
    /// Only these classes
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// One class of your own: ROWS,COLS,C1,C2,C3,C4,C5,BOARDS
    #[arg(long, value_delimiter = ',')]
    custom: Vec<usize>,
    #[arg(long, value_enum, default_value = "sequential")]
    placement: Placement,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn player_misses(boards: &[Board], set_size: usize, work: u64, endgame: bool) -> Vec<f64> {
    let mut misses = Vec::new();
    for set in boards.chunks(set_size) {
        let mut player = Player::new(Budget::Work(work * 1_000_000), 0);
        if !endgame {
            player = player.without_endgame();
        }
        for (index, board) in set.iter().enumerate() {
            let mut game = Game::new(board);
            player.begin(board.shape(), board.fleet(), set.len() - 1 - index);
            while let Some(cell) = player.aim() {
                player.observe([Reply::Water, Reply::Hit, Reply::Sunk][game.shoot(cell) as usize]);
            }
            assert_eq!(game.ships_afloat(), 0, "the player gave up on\n{board}");
            misses.push(game.misses() as f64);
        }
    }
    misses
}

fn baseline_misses(boards: &[Board], style: Style) -> Vec<f64> {
    let misses = |board: &Board| {
        let (mut game, mut opponent) = (Game::new(board), Opponent::new(style, board.shape(), board.fleet()));
        while let Some(cell) = opponent.aim() {
            opponent.observe(cell, game.shoot(cell));
        }
        game.misses() as f64
    };
    boards.iter().map(misses).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn main() -> Result<(), String> {
    let options = Options::parse();
    let classes = match options.custom[..] {
        [] => CLASSES
            .into_iter()
            .filter(|class| options.only.is_empty() || options.only.iter().any(|name| name == class.0))
            .collect(),
        [rows, cols, a, b, c, d, e, boards] => vec![("custom", rows, cols, [a, b, c, d, e], boards)],
        _ => return Err("--custom takes eight numbers".into()),
    };
    println!("{:9} {:>9} {:>9} {:>7} {:>7} {:>8}", "class", "rival", "player", "ratio", "95%", "s a set");
    let (mut log_ratios, mut variances) = (Vec::new(), Vec::new());
    for (name, rows, cols, fleet, set_size) in classes {
        let mut generator = Generator::new(options.seed, options.placement);
        let boards = (0..options.sets * set_size).map(|_| generator.board(Shape { rows, cols }, fleet));
        let boards: Vec<Board> = boards.collect::<Result<_, _>>()?;
        let rivals = match options.against {
            Some(work) => vec![player_misses(&boards, set_size, work, true)],
            None => vec![baseline_misses(&boards, Style::Hunt), baseline_misses(&boards, Style::Density)],
        };
        let rival = rivals.iter().min_by(|a, b| mean(a).total_cmp(&mean(b))).ok_or("no rival")?;
        let started = Instant::now();
        let own = player_misses(&boards, set_size, options.work, !options.no_endgame);
        let seconds = started.elapsed().as_secs_f64() / options.sets as f64;
        let (ratio, scale) = (mean(&own) / mean(rival), mean(rival));
        let squares: Vec<f64> =
            own.iter().zip(rival).map(|(own, rival)| ((own - ratio * rival) / scale).powi(2)).collect();
        let variance = mean(&squares) / (squares.len() - 1) as f64;
        println!("{name:9} {scale:9.2} {:9.2} {ratio:7.3} {:7.3} {seconds:8.2}", mean(&own), 1.96 * variance.sqrt());
        log_ratios.push(ratio.ln());
        variances.push(variance);
    }
    let margin = 1.96 * (mean(&variances) / variances.len() as f64).sqrt();
    println!("{:29} {:7.3} {margin:7.3}", "geomean", mean(&log_ratios).exp());
    Ok(())
}
