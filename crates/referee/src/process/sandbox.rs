//! Confines a program, with no privilege and no namespace.
//!
//! `rights` says which files it may use, and Landlock enforces that. `calls` says which system calls it may make, and a
//! seccomp filter enforces that. The filter also closes all that the first version of Landlock leaves open.

#[cfg(target_os = "linux")]
mod calls;
#[cfg(target_os = "linux")]
mod kernel;
mod rights;

#[cfg(not(target_os = "linux"))]
mod kernel {
    pub fn check() -> std::io::Result<()> {
        Err(std::io::Error::other("only Linux has Landlock"))
    }

    pub fn enter(_: &[std::path::PathBuf], _: &std::path::Path, _: u8) -> std::io::Result<()> {
        check()
    }

    pub fn forbid_threads() -> std::io::Result<()> {
        Ok(())
    }
}

pub(super) use kernel::forbid_threads;

use serde::{Deserialize, Serialize};
use std::io;
use std::path::{Path, PathBuf};

/// Holds Landlock down to an older version, to try what an older kernel would do. No version confines less.
const ABI_VARIABLE: &str = "REFEREE_LANDLOCK_ABI";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Sandbox {
    readable: Vec<PathBuf>,
    newest_abi: u8,
}

fn newest_abi() -> u8 {
    std::env::var(ABI_VARIABLE).ok().and_then(|version| version.parse().ok()).unwrap_or(u8::MAX)
}

impl Sandbox {
    /// Says why this kernel cannot confine, if it cannot.
    pub fn check() -> io::Result<()> {
        if newest_abi() == 0 {
            return Err(io::Error::other(format!("Landlock is disabled by {ABI_VARIABLE}")));
        }
        kernel::check()
    }

    /// It lets a program read the system's software and `toolchains`, less the `private` paths that lie within them.
    pub fn new(toolchains: &[PathBuf], private: &[PathBuf]) -> Sandbox {
        Sandbox { readable: rights::readable(toolchains, private), newest_abi: newest_abi() }
    }

    /// Confines this process and all that it starts, for good.
    pub(super) fn enter(&self, own_folder: &Path) -> io::Result<()> {
        kernel::enter(&self.readable, own_folder, self.newest_abi)
    }
}
