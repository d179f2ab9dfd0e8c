//! A folder to run the command in.

// Each test program uses a part of this.
#![allow(dead_code)]

use assert_cmd::assert::Assert;
use assert_cmd::Command;
use serde_json::Value;
use std::fs;

pub struct Folder(pub tempfile::TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn run(&self, arguments: &str, input: impl Into<Vec<u8>>) -> Assert {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pallets"));
        command.current_dir(&self.0).args(arguments.split(' ')).write_stdin(input).assert()
    }

    pub fn output(&self, arguments: &str) -> String {
        String::from_utf8(self.run(arguments, "").success().get_output().stdout.clone()).unwrap()
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.output(arguments)).unwrap()
    }

    /// What it says of bad input.
    pub fn refusal(&self, arguments: &str) -> String {
        String::from_utf8(self.run(arguments, "").code(2).stdout("").get_output().stderr.clone()).unwrap()
    }
}
