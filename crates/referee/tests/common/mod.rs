//! A folder to run the referee in.

// Each test program uses a part of this.
#![allow(dead_code)]

use assert_cmd::Command;
use serde_json::Value;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

/// Two boards of 1x3, each with one ship: in the first cell, and then in the last.
pub const TWO_BOARDS: &str = "2\n1 3\n1 0 0 0 0\n#..\n1 3\n1 0 0 0 0\n..#\n";

/// A correct game on `TWO_BOARDS`.
pub const WIN: &str = r"printf '0 0\nFIN\n0 1\n0 1\n0 2\nFIN\n'";

pub fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

pub fn wait_until(condition: impl Fn() -> bool) {
    let has_come = |_| {
        condition() || {
            std::thread::sleep(Duration::from_millis(10));
            false
        }
    };
    assert!((0..3000).any(has_come), "it did not happen");
}

pub struct Desk(pub tempfile::TempDir);

impl Desk {
    /// It starts with `TWO_BOARDS` in the file `two`.
    pub fn new() -> Desk {
        let desk = Desk(tempfile::tempdir().unwrap());
        desk.write("two", TWO_BOARDS);
        desk
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn write_executable(&self, name: &str, contents: impl AsRef<[u8]>) {
        self.write(name, contents);
        fs::set_permissions(self.0.path().join(name), PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// In the script, `$0` is the referee.
    pub fn shell(&self, script: &str) -> std::process::Command {
        let mut command = std::process::Command::new("sh");
        command.current_dir(&self.0).args(["-c", script, env!("CARGO_BIN_EXE_referee")]);
        command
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
