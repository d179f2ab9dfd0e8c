//! The variables that reach a program.

use std::ffi::OsString;
use std::process::Command;

/// These say where programs are installed.
const LOCATORS: [&str; 9] = [
    "PATH",
    "HOME",
    "TMPDIR",
    "JAVA_HOME",
    "CARGO_HOME",
    "RUSTUP_HOME",
    "RUSTUP_TOOLCHAIN",
    "PYENV_ROOT",
    "PYENV_VERSION",
];
/// Variables that start so change how a runtime buffers, allocates or starts, which no judge would do.
const RUNTIME_PREFIXES: [&str; 10] = [
    "PYTHON",
    "JAVA_TOOL_OPTIONS",
    "_JAVA_OPTIONS",
    "JDK_JAVA",
    "LD_PRELOAD",
    "_STDBUF_",
    "MALLOC_",
    "GLIBC_TUNABLES",
    "RUST_MIN_STACK",
    "NODE_OPTIONS",
];
/// These only say where a user's libraries are.
const LIBRARY_PATHS: [&str; 3] = ["PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE"];

#[derive(Clone, Default)]
pub(crate) struct Environment {
    /// Whether it is the same for everyone. Otherwise it is the user's own, but for the settings of runtimes.
    pub is_clean: bool,
    pub added: Vec<(&'static str, OsString)>,
}

impl Environment {
    pub(super) fn apply_to(&self, command: &mut Command) {
        let is_users = |name: &str| {
            LIBRARY_PATHS.contains(&name) || !RUNTIME_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        };
        let passes = |name: &str| if self.is_clean { LOCATORS.contains(&name) } else { is_users(name) };
        command.env_clear().envs(std::env::vars_os().filter(|(name, _)| passes(&name.to_string_lossy())));
        if self.is_clean {
            command.env("LANG", "C.UTF-8");
        }
        command.envs(self.added.iter().cloned());
    }
}
