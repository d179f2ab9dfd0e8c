//! What a program may use, and those of its limits that the kernel enforces.

use rustix::process::{getrlimit, setrlimit, Resource, Rlimit};
use serde::{Deserialize, Serialize};
use std::fmt;

/// A stack may grow to the memory limit. Each thread reserves as much, so there is a most.
pub(crate) const LARGEST_STACK_MB: u64 = 1024;

/// These bound a program in the sandbox. The disk counts what it adds to its folder.
pub(super) const DISK_MB: u64 = 256;
pub(super) const MOST_FILES: u64 = 10_000;
pub(super) const MOST_PROCESSES: usize = 64;
pub(super) const MOST_THREADS: usize = 512;
const MOST_OPEN_FILES: u64 = 1024;

/// What a program may count on, with the shell's name for each limit. `None` is no limit.
const USUAL_LIMITS: [(Resource, Option<u64>, &str); 7] = [
    (Resource::Cpu, None, "ulimit -t"),
    (Resource::Fsize, None, "ulimit -f"),
    (Resource::As, None, "ulimit -v"),
    (Resource::Data, None, "ulimit -d"),
    (Resource::Stack, Some(8 << 20), "ulimit -s"),
    (Resource::Nofile, Some(256), "ulimit -n"),
    (Resource::Nproc, Some(256), "ulimit -u"),
];

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Limits {
    /// Resident, for all its processes together.
    pub memory_mb: Option<u64>,
    pub stack_mb: Option<u64>,
    pub address_space_mb: Option<u64>,
    /// Whether it may start neither a thread nor a process.
    pub is_single_threaded: bool,
}

/// A limit that a program has passed. It displays as the rest of a sentence about that program.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Excess {
    /// With the limit in MB.
    Memory(u64),
    Disk,
    Processes,
}

impl fmt::Display for Excess {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Excess::Memory(limit) => write!(f, "used more than the limit of {limit} MB"),
            Excess::Disk => write!(f, "passed the limit of {DISK_MB} MB or {MOST_FILES} new files, or hid a folder"),
            Excess::Processes => write!(f, "passed the limit of {MOST_PROCESSES} processes or {MOST_THREADS} threads"),
        }
    }
}

fn amount(limit: Option<u64>) -> u64 {
    limit.unwrap_or(u64::MAX)
}

/// The hard limits that are lower than usual, which no process can lift for its children.
pub(crate) fn tight_limits() -> impl Iterator<Item = (Resource, u64, &'static str)> {
    USUAL_LIMITS.into_iter().filter_map(|(resource, usual, name)| {
        let hard = getrlimit(resource).maximum.filter(|&hard| hard < amount(usual))?;
        Some((resource, hard, name))
    })
}

/// Sets the hard limit too, so that it can't be raised.
fn fix(resource: Resource, limit: u64) {
    let limit = Some(limit.min(amount(getrlimit(resource).maximum)));
    let _ = setrlimit(resource, Rlimit { current: limit, maximum: limit });
}

/// The meter enforces the sandbox's limits. These bound what can happen between two of its looks.
pub(super) fn impose_sandbox_limits(threads_on_machine: u64) {
    fix(Resource::Fsize, DISK_MB << 20);
    fix(Resource::Nofile, MOST_OPEN_FILES);
    fix(Resource::Core, 0);
    // The kernel counts all of the user's threads, so this leaves room for other players.
    fix(Resource::Nproc, threads_on_machine + 8 * MOST_THREADS as u64);
}

impl Limits {
    pub fn memory_excess(&self, peak_kib: u64) -> Option<Excess> {
        self.memory_mb.filter(|&limit| peak_kib > limit * 1024).map(Excess::Memory)
    }

    /// Puts them on this process, and lifts the soft limits that it has inherited.
    pub(super) fn impose(self) {
        for (resource, usual, _) in USUAL_LIMITS {
            let Rlimit { current, maximum } = getrlimit(resource);
            let limit = amount(current).max(amount(usual)).min(amount(maximum));
            let _ = setrlimit(resource, Rlimit { current: Some(limit).filter(|&limit| limit < u64::MAX), maximum });
        }
        if let Some(size) = self.stack_mb {
            // A program may ask for more, since its memory is metered anyway.
            let maximum = getrlimit(Resource::Stack).maximum;
            let _ = setrlimit(Resource::Stack, Rlimit { current: Some(amount(maximum).min(size << 20)), maximum });
        }
        self.address_space_mb.inspect(|size| fix(Resource::As, size << 20));
    }
}
