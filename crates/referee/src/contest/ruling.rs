//! Decides a set's verdict from how its dialogue ended and what the player used. Nothing else counts.

use crate::process::{tight_limits, Ending, Excess, Policy, Usage};
use crate::protocol::Refusal;
use crate::verdict::Verdict;
use grid::Failure;
use itertools::Itertools;
use rustix::io::Errno;
use rustix::process::Resource;
use signal_hook::consts::{SIGKILL, SIGXCPU, SIGXFSZ};
use signal_hook::low_level::signal_name;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

/// A shell or a sandbox whose child dies by a signal exits with this plus the signal.
const SIGNAL_STATUS: i32 = 128;

/// How the usual runtimes word what the sandbox refuses.
const REFUSALS: [&str; 5] = ["Permission denied", "Operation not permitted", "AccessDenied", "EACCES", "EPERM"];
const SANDBOX_HINT: &str =
    "The referee's sandbox refused this. An entry may use only its own folder, with no network and \
    no shared memory, which multiprocessing needs. Try it with `referee play --entry .`";

/// Why the dialogue ended.
pub(super) enum Stop {
    Ended(Ending),
    WrongAnswer(Refusal),
    Late {
        is_silent: bool,
    },
    /// It is all that a trial asks for.
    FirstShot,
}

pub(super) struct Evidence<'a> {
    pub stop: Stop,
    pub usage: Usage,
    /// Whether the last `FIN` has come.
    pub is_over: bool,
    pub has_closed_its_output: bool,
    pub policy: &'a Policy,
    pub time_limit: Duration,
}

pub(super) struct Ruling {
    pub verdict: Verdict,
    pub cause: String,
    pub hint: Option<String>,
}

pub(super) fn sandbox_hint(policy: &Policy, stderr: &str) -> Option<String> {
    (policy.sandbox.is_some() && REFUSALS.iter().any(|words| stderr.contains(words))).then(|| SANDBOX_HINT.into())
}

fn ruling(verdict: Verdict, cause: impl Into<String>) -> Ruling {
    Ruling { verdict, cause: cause.into(), hint: None }
}

impl Evidence<'_> {
    /// The system kills a process when memory runs out, which may be a neighbour's doing.
    pub fn was_killed(&self) -> bool {
        self.signal() == Some(SIGKILL)
    }

    fn signal(&self) -> Option<i32> {
        let Stop::Ended(Ending::Exited(status)) = self.stop else { return None };
        let passed_on = status.code().map(|code| code - SIGNAL_STATUS);
        status.signal().or(passed_on.filter(|&signal| self.policy.wrapper.is_used() && signal_name(signal).is_some()))
    }

    /// The meter can miss a brief peak of memory, and the kernel's own limit on a file can come before it.
    fn excess(&self) -> Option<Excess> {
        match self.stop {
            Stop::Ended(Ending::Exceeded(excess)) => Some(excess),
            _ if self.policy.sandbox.is_some() && self.signal() == Some(SIGXFSZ) => Some(Excess::Disk),
            _ => self.policy.limits.memory_excess(self.usage.peak_kib),
        }
    }

    /// `None` if the player passed. A failure is the referee's own.
    pub fn ruling(self) -> Result<Option<Ruling>, Failure> {
        if let Some(excess) = self.excess() {
            let verdict =
                if matches!(excess, Excess::Memory(_)) { Verdict::MemoryLimit } else { Verdict::RuntimeError };
            return Ok(Some(ruling(verdict, format!("the player {excess}"))));
        }
        let state = match (self.is_over, self.has_closed_its_output) {
            (true, _) => "had not exited",
            (false, true) => "had closed its output and not exited",
            (false, false) => "had not finished",
        };
        Ok(match self.stop {
            Stop::Ended(Ending::Exited(status)) if status.success() => {
                (!self.is_over).then(|| ruling(Verdict::WrongAnswer, "the player exited before its last FIN"))
            }
            Stop::Ended(ending) => {
                Some(Ruling { hint: self.crash_hint(), ..ruling(Verdict::RuntimeError, self.crash(ending)?) })
            }
            Stop::WrongAnswer(Refusal { cause, hint }) => {
                Some(Ruling { hint: hint.map(String::from), ..ruling(Verdict::WrongAnswer, cause) })
            }
            Stop::FirstShot => None,
            Stop::Late { .. } => Some(ruling(
                Verdict::TimeLimit,
                format!("the player {state} at the limit of {} s", self.time_limit.as_secs_f64()),
            )),
        })
    }

    fn crash(&self, ending: Ending) -> Result<String, Failure> {
        if let Some(signal) = self.signal() {
            self.check_not_a_limit(signal)?;
            return Ok(format!(
                "the player was killed by signal {signal} ({})",
                signal_name(signal).unwrap_or("unknown")
            ));
        }
        Ok(match ending {
            Ending::Exited(status) => format!("the player exited with status {}", status.code().unwrap_or_default()),
            Ending::NotStarted(number) => {
                let error = io::Error::from_raw_os_error(number);
                let shortages = [Errno::MFILE, Errno::NFILE, Errno::AGAIN, Errno::NOMEM, Errno::TXTBSY];
                if shortages.contains(&Errno::from_raw_os_error(number)) {
                    return Err(Failure::cannot("start a player", error));
                }
                format!("the player could not be started: {error}")
            }
            Ending::NotConfined => return Err(Failure::Usage("the kernel refuses to confine a player".into())),
            Ending::Exceeded(excess) => format!("the player {excess}"),
            Ending::SupervisorKilled => "the player's parent process was killed".into(),
        })
    }

    /// A player that the referee's own limits have killed is not to blame.
    fn check_not_a_limit(&self, signal: i32) -> Result<(), Failure> {
        let has_killed = |&(resource, limit, _): &(Resource, u64, &str)| match resource {
            Resource::Cpu => [SIGXCPU, SIGKILL].contains(&signal) && self.usage.cpu_seconds > 0.9 * limit as f64,
            Resource::Fsize => signal == SIGXFSZ,
            _ => false,
        };
        match tight_limits().find(has_killed) {
            Some((.., name)) => {
                Err(Failure::Usage(format!("cannot judge a player under this `{name}`, which has killed it")))
            }
            None => Ok(()),
        }
    }

    fn crash_hint(&self) -> Option<String> {
        let names = tight_limits().map(|(.., name)| format!("`{name}`")).join(" and ");
        if !names.is_empty() {
            return Some(format!("The player inherits a low hard limit from {names}, which may be the cause."));
        }
        self.policy.limits.address_space_mb.map(|limit| {
            format!(
                "The judge gives {limit} MB of address space, unused tables included, and no second thread or process."
            )
        })
    }
}
