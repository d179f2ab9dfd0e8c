//! The `referee` command.

fn main() -> std::process::ExitCode {
    grid::exit_on_failure("referee", referee::run_command_line())
}
