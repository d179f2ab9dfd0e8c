//! How every command starts and ends.

use super::Failure;
use std::io::{self, Write};
use std::{env, process};

/// Prints `help` or `version` and exits, if an argument asks for it.
pub fn answer_help_or_version(help: &str, version: &str) {
    for argument in env::args_os().skip(1) {
        let answer = match argument.to_str() {
            Some("--help" | "-h") => help,
            Some("--version" | "-V") => version,
            _ => continue,
        };
        exit_on_failure("error", writeln!(io::stdout(), "{answer}").map_err(Failure::Output));
        process::exit(0);
    }
}

/// Opens a file that a user named. The path `-` is standard input.
pub fn open_input(path: &std::path::Path) -> Result<Box<dyn io::Read>, Failure> {
    if path.as_os_str() == "-" {
        return Ok(Box::new(io::stdin()));
    }
    let unreadable = |error: io::Error| Failure::in_file(path, format_args!("cannot read it: {error}"));
    Ok(Box::new(std::fs::File::open(path).map_err(unreadable)?))
}

/// Unwraps a result, or reports the failure and exits with 2. A closed pipe exits quietly with 0.
pub fn exit_on_failure<T>(program: &str, result: Result<T, Failure>) -> T {
    match result {
        Ok(value) => value,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => process::exit(0),
        Err(failure) => {
            let _ = writeln!(io::stderr(), "{program}: {failure}");
            process::exit(2)
        }
    }
}
