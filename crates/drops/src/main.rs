//! The `drops` command.

use drops::answer_all;
use grid::{answer_help_or_version, exit_on_failure, open_input, Failure};
use std::ffi::OsString;
use std::{env, io};

const HELP: &str = "\
Solves HDU 5336, \"XYZ and Drops\".

Usage: drops [FILE]

Reads cases from FILE or standard input: `r c n T`, n lines `x y size`, then the start `x y`.
For each waterdrop it writes `0 t` if it cracked at second t, else `1 size`.";

fn run(arguments: &[OsString]) -> Result<(), Failure> {
    match arguments {
        [] => run(&["-".into()]),
        [path] if path == "-" || !path.to_string_lossy().starts_with('-') => {
            answer_all(open_input(path.as_ref())?, io::stdout())
        }
        _ => Err(Failure::Usage("takes one file and no options; try --help".to_string())),
    }
}

fn main() {
    answer_help_or_version(HELP, concat!("drops ", env!("CARGO_PKG_VERSION")));
    exit_on_failure("drops", run(&env::args_os().skip(1).collect::<Vec<OsString>>()));
}
