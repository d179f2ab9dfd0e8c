//! The `battleship` command.

use battleship::{play, Budget, Player};
use grid::{answer_help_or_version, exit_on_failure, Failure};
use std::time::Duration;
use std::{env, io};

#[cfg(not(judge))]
const HELP: &str = "\
Plays Battleship (Jutge.org P61920) on standard input and output.

Usage: battleship [--budget-ms MS | --work N] [--seed N]

  --budget-ms MS  Wall clock for the whole run; if the judge alone takes that, thinking adds a fifth [default: 5000]
  --work N        Count work in place of time, so that games repeat exactly; 1 is about a millisecond
  --seed N        Picks a mirror image of the strategy [default: 0]";

fn player_from_arguments() -> Result<Player, Failure> {
    let (mut budget, mut seed) = (Budget::Time(Duration::from_secs(5)), 0);
    let mut arguments = env::args_os().skip(1);
    while let Some(argument) = arguments.next() {
        let argument = argument.to_string_lossy();
        let (flag, value) = match argument.bytes().position(|letter| letter == b'=') {
            Some(at) => (&argument[..at], argument[at + 1..].parse::<u64>().ok()),
            None => (&*argument, arguments.next().and_then(|word| word.to_str()?.parse().ok())),
        };
        match (flag, value) {
            ("--budget-ms", Some(time)) => budget = Budget::Time(Duration::from_millis(time)),
            ("--work", Some(work)) => budget = Budget::Work(work.saturating_mul(1_000_000)),
            ("--seed", Some(number)) => seed = number,
            ("--budget-ms" | "--work" | "--seed", None) => {
                return Err(Failure::Usage(format!("{flag} needs a whole number")));
            }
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
