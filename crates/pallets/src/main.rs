//! The `pallets` command. It is a program of its own, so that it can use only what the library makes public.

mod cli;

fn main() -> std::process::ExitCode {
    cli::run_command_line()
}
