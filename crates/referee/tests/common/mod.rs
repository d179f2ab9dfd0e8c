//! A folder to run the referee in.

// Each test program uses a part of this.
#![allow(dead_code)]

pub mod layouts;

use assert_cmd::Command;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

/// Two boards of 1x3, each with one ship: in the first cell, and then in the last.
pub const TWO_BOARDS: &str = "2\n1 3\n1 0 0 0 0\n#..\n1 3\n1 0 0 0 0\n..#\n";

/// A correct game on `TWO_BOARDS`.
pub const WIN: &str = r"printf '0 0\nFIN\n0 1\n0 1\n0 2\nFIN\n'";

/// The same, in Python and with no miss.
pub const WIN_IN_PYTHON: &str = "print('0 0\\nFIN\\n0 2\\nFIN')";

/// The players of a tournament's JSON, by name.
pub fn players(report: &Value) -> BTreeMap<String, Value> {
    let players = report["players"].as_array().unwrap().iter();
    players.map(|player| (player["name"].as_str().unwrap().into(), player.clone())).collect()
}

/// Each player's verdict on the first set or "doubt", followed by its cause, must start as expected.
pub fn assert_verdicts(report: &Value, expected: &[(&str, &str)]) {
    let verdict =
        |set: &Value| format!("{} {}", set["verdict"].as_str().unwrap(), set["fault"]["cause"].as_str().unwrap_or(""));
    let said = |player: &Value| {
        player["doubt"].as_str().map_or_else(|| verdict(&player["sets"][0]), |why| format!("doubt {why}"))
    };
    let found: BTreeMap<_, _> = players(report).into_iter().map(|(name, player)| (name, said(&player))).collect();
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (name, start) in expected {
        assert!(found.get(*name).is_some_and(|verdict| verdict.starts_with(start)), "{name}: {found:#?}");
    }
}

pub fn zipped<Name: ToString, Contents: AsRef<[u8]>>(files: impl IntoIterator<Item = (Name, Contents)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(name.to_string(), zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(contents.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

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

    pub fn stderr(&self, arguments: &str, status: i32) -> String {
        String::from_utf8(self.referee(arguments).assert().code(status).get_output().stderr.clone()).unwrap()
    }

    /// All the text of a gradebook.
    pub fn gradebook(&self, name: &str) -> String {
        let mut book = zip::ZipArchive::new(fs::File::open(self.0.path().join(name)).unwrap()).unwrap();
        let mut part = |name| std::io::read_to_string(book.by_name(name).unwrap()).unwrap();
        part("xl/sharedStrings.xml") + &part("xl/worksheets/sheet1.xml")
    }

    /// Presses Ctrl-C once `is_due` holds.
    pub fn interrupt(&self, arguments: &str, is_due: impl Fn() -> bool) {
        // Tests that run in the background inherit an ignored Ctrl-C, which the referee would respect.
        let mut command = self.shell(&format!("exec env --default-signal=INT \"$0\" {arguments} > /dev/null 2>&1"));
        let mut referee = command.spawn().unwrap();
        wait_until(is_due);
        rustix::process::kill_process(rustix::process::Pid::from_child(&referee), rustix::process::Signal::INT)
            .unwrap();
        assert_eq!(referee.wait().unwrap().code(), Some(130));
    }

    pub fn json(&self, arguments: &str, status: i32) -> Value {
        serde_json::from_str(&self.stdout(arguments, status)).unwrap()
    }
}
