//! Keeps what the referee inherited from deciding a verdict.

use nix::sys::signal::{signal, SigHandler, SigSet, Signal};
use rustix::process::{getrlimit, setrlimit, Resource, Rlimit};
use std::os::unix::process::CommandExt;
use std::process::Command;

/// What a player may count on, with the shell's name for each limit. `None` is no limit.
const USUAL_LIMITS: [(Resource, Option<u64>, &str); 7] = [
    (Resource::Cpu, None, "ulimit -t"),
    (Resource::Fsize, None, "ulimit -f"),
    (Resource::As, None, "ulimit -v"),
    (Resource::Data, None, "ulimit -d"),
    (Resource::Stack, Some(8 << 20), "ulimit -s"),
    (Resource::Nofile, Some(256), "ulimit -n"),
    (Resource::Nproc, Some(256), "ulimit -u"),
];

fn amount(limit: Option<u64>) -> u64 {
    limit.unwrap_or(u64::MAX)
}

/// The hard limits that are lower than usual, which no process can lift for its children.
pub(super) fn tight_limits() -> impl Iterator<Item = (Resource, u64, &'static str)> {
    USUAL_LIMITS.into_iter().filter_map(|(resource, usual, name)| {
        let hard = getrlimit(resource).maximum.filter(|&hard| hard < amount(usual))?;
        Some((resource, hard, name))
    })
}

/// The command starts with default signals and the usual limits, and dies with this thread.
#[allow(unsafe_code)]
pub(super) fn clean_start(command: &mut Command) {
    let in_child = || {
        for each in Signal::iterator() {
            // SAFETY: the default action runs no code of ours.
            let _ = unsafe { signal(each, SigHandler::SigDfl) };
        }
        SigSet::empty().thread_set_mask()?;
        for (resource, usual, _) in USUAL_LIMITS {
            let Rlimit { current, maximum } = getrlimit(resource);
            let lifted = amount(current).max(amount(usual)).min(amount(maximum));
            let _ = setrlimit(resource, Rlimit { current: Some(lifted).filter(|&limit| limit < u64::MAX), maximum });
        }
        #[cfg(target_os = "linux")]
        rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
        Ok(())
    };
    // SAFETY: these settings can only be made between fork and exec. They are bare system calls, which are safe there.
    unsafe { command.pre_exec(in_child) };
}
