//! The `pallets` command.

fn main() -> std::process::ExitCode {
    pallets::run_command_line()
}
