//! The `battleship` command.

use battleship::{play, Budget, Player};
use grid::{answer_help_or_version, exit_on_failure, Failure};
use std::time::Duration;
use std::{env, io};

#[cfg(not(judge))]
const HELP: &str = "\
Plays Battleship (Jutge.org P61920) on standard input and output.

Usage: battleship [--budget-ms MS | --work N] [--seed N]

  --budget-ms MS  Wall clock for the whole run [default: 5000]
  --work N        Count work in place of time, so that games repeat exactly; 1 is about a millisecond
  --seed N        Picks a mirror image of the strategy [default: 0]";

fn player_from_arguments() -> Result<Player, Failure> {
    let (mut budget, mut seed) = (Budget::Time(Duration::from_secs(5)), 0);
    let arguments: Vec<String> = env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let mut words = arguments.iter().flat_map(|argument| argument.splitn(2, '='));
    while let Some(flag) = words.next() {
        let value = words.next().and_then(|word| word.parse::<u64>().ok());
        let value = value.ok_or_else(|| Failure::Usage(format!("{flag} needs a whole number")));
        match flag {
            "--budget-ms" => budget = Budget::Time(Duration::from_millis(value?)),
            "--work" => budget = Budget::Work(value?.saturating_mul(1_000_000)),
            "--seed" => seed = value?,
            _ => return Err(Failure::Usage(format!("{flag:?} is none of --budget-ms, --work and --seed"))),
        }
    }
    Ok(Player::new(budget, seed))
}

fn main() {
    #[cfg(not(judge))]
    answer_help_or_version(HELP, concat!("battleship ", env!("CARGO_PKG_VERSION")));
    let played = player_from_arguments().and_then(|mut player| play(&mut player, io::stdin(), io::stdout()));
    exit_on_failure("battleship", played);
}
