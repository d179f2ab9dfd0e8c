//! A folder to run the referee in.

use assert_cmd::Command;
use serde_json::Value;
use std::fs;

/// Two boards of 1x3, each with one ship: in the first cell, and then in the last.
pub const TWO_BOARDS: &str = "2\n1 3\n1 0 0 0 0\n#..\n1 3\n1 0 0 0 0\n..#\n";

pub struct Desk(pub tempfile::TempDir);

impl Desk {
    /// It starts with `TWO_BOARDS` in the file `two`.
    pub fn new() -> Desk {
        let desk = Desk(tempfile::tempdir().unwrap());
        desk.write("two", TWO_BOARDS);
        desk
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    /// The arguments are quoted as in a shell.
    pub fn referee(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_referee"));
        command.current_dir(&self.0).args(shlex::split(arguments).unwrap());
        command
    }

    pub fn stdout(&self, arguments: &str, status: i32) -> String {
        String::from_utf8(self.referee(arguments).assert().code(status).get_output().stdout.clone()).unwrap()
    }

    pub fn json(&self, arguments: &str, status: i32) -> Value {
        serde_json::from_str(&self.stdout(arguments, status)).unwrap()
    }
}
