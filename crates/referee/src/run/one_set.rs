//! Runs one player on one set.

use super::hints::late_hint;
use super::inheritance::tight_limits;
use super::interactor::{Interactor, Played};
use super::outcome::{Fault, Outcome, Verdict};
use super::process::{Heard, Process, LONGEST_LINE};
use super::process_tree::ProcessTree;
use super::stderr::StderrTail;
use super::stopwatch::Stopwatch;
use super::supervised::Ending;
use super::supervisor::Usage;
use crate::boards::file::BoardSet;
use grid::Failure;
use itertools::Itertools;
use rustix::io::Errno;
use rustix::process::Resource;
use signal_hook::consts::{SIGKILL, SIGXCPU, SIGXFSZ};
use std::ffi::OsString;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// After each such silence, the referee looks whether the player waits for it in turn.
const DEADLOCK_PERIOD: Duration = Duration::from_millis(500);
/// How often memory is measured under a limit, and new processes are looked for.
const MEMORY_PERIOD: Duration = Duration::from_millis(10);
const TREE_PERIOD: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub(crate) struct Limits<'a> {
    pub time: Duration,
    pub memory_kib: Option<u64>,
    pub stop: &'a AtomicBool,
}

/// What happens during a set.
pub(crate) enum Event<'a> {
    /// These three come only if the dialogue is followed.
    Sent(&'a [u8]),
    Heard(&'a [u8]),
    Stderr(&'a [u8]),
    /// A game has ended, or failed.
    Game(Played<'a>),
}

pub(super) struct SetRun<'a> {
    pub limits: Limits<'a>,
    /// Whether the referee may keep a core busy without slowing any player.
    pub spare_core: bool,
    pub follows_dialogue: bool,
    /// Raised once this player has waited for input until the limit.
    pub has_deadlocked: &'a AtomicBool,
    pub watch: &'a mut dyn FnMut(Event),
}

/// Why the dialogue ended.
enum Stop {
    Ended(Ending),
    WrongAnswer(String),
    Late { is_silent: bool },
    Deadlock,
    Memory,
}

struct Dialogue<'a, 'b> {
    run: SetRun<'a>,
    interactor: Interactor<'b>,
    process: Process,
    stopwatch: Stopwatch,
    stderr: StderrTail,
    /// The player's processes, as last listed for the memory limit.
    tree: ProcessTree,
    peak_kib: u64,
}

impl SetRun<'_> {
    /// `None` if it was stopped. A failure is the referee's own.
    pub fn play(self, command: &[OsString], set: &BoardSet) -> Result<Option<Outcome>, Failure> {
        let stopwatch = Stopwatch::start();
        let process = Process::start(command, self.spare_core)?;
        let (stderr, tree) = Default::default();
        let mut dialogue =
            Dialogue { run: self, interactor: Interactor::new(set), process, stopwatch, stderr, tree, peak_kib: 0 };
        dialogue.talk().map(|stop| dialogue.judge(stop)).transpose()
    }
}

impl Dialogue<'_, '_> {
    fn talk(&mut self) -> Option<Stop> {
        let (mut line, mut replies) = (Vec::new(), Vec::new());
        let [mut last_heard, mut next_deadlock_check, mut next_memory_check, mut next_listing] = [Duration::ZERO; 4];
        self.interactor.open(&mut replies);
        while !self.run.limits.stop.load(Ordering::Relaxed) {
            if !replies.is_empty() {
                self.process.say(&replies);
                self.show(Event::Sent(&replies));
                replies.clear();
            }
            let now = self.stopwatch.read();
            if now > self.run.limits.time {
                return Some(Stop::Late {
                    is_silent: now - last_heard > DEADLOCK_PERIOD.min(self.run.limits.time / 4),
                });
            }
            if now > next_deadlock_check.max(last_heard + DEADLOCK_PERIOD) {
                next_deadlock_check = now + DEADLOCK_PERIOD;
                if self.is_deadlocked() {
                    return Some(Stop::Deadlock);
                }
            }
            if let Some(limit) = self.run.limits.memory_kib.filter(|_| now > next_memory_check) {
                next_memory_check = now + MEMORY_PERIOD;
                if now > next_listing {
                    (self.tree, next_listing) = (self.process.supervised.tree(), now + now.min(TREE_PERIOD));
                }
                if self.tree.resident_kib() > limit {
                    self.peak_kib = self.peak_kib.max(self.tree.proportional_kib());
                }
                if self.peak_kib > limit {
                    return Some(Stop::Memory);
                }
            }
            let heard = self.process.listen(&mut line);
            self.pass_on_stderr(self.run.follows_dialogue);
            match heard {
                Heard::Nothing => continue,
                Heard::End(ending) => return Some(Stop::Ended(ending)),
                Heard::LongLine => {
                    return Some(Stop::WrongAnswer(format!("a line is longer than the limit of {LONGEST_LINE} bytes")))
                }
                Heard::Line => self.show(Event::Heard(&line)),
            }
            last_heard = now;
            let watch = |game: Played| self.stopwatch.pause_for(|| (self.run.watch)(Event::Game(game)));
            if let Err(cause) = self.interactor.hear(&line, &mut replies, watch) {
                return Some(Stop::WrongAnswer(cause));
            }
        }
        None
    }

    fn show(&mut self, event: Event) {
        if self.run.follows_dialogue {
            self.stopwatch.pause_for(|| (self.run.watch)(event));
        }
    }

    fn pass_on_stderr(&mut self, read_first: bool) {
        if read_first {
            self.process.read_stderr();
        }
        let bytes = self.process.take_stderr();
        if !bytes.is_empty() {
            self.stderr.add(&bytes);
            self.show(Event::Stderr(&bytes));
        }
    }

    /// Whether the player is sure to wait until the limit. A runtime such as Java's has threads on timers, so there
    /// only an earlier set can tell.
    fn is_deadlocked(&mut self) -> bool {
        let Some(input) = self.process.drained_input() else { return false };
        let tree = self.process.supervised.tree();
        let is_stuck =
            || tree.is_blocked() || (self.run.has_deadlocked.load(Ordering::Relaxed) && !tree.is_computing());
        tree.is_reading(input) && is_stuck() && !self.process.has_output()
    }

    fn judge(mut self, stop: Stop) -> Result<Outcome, Failure> {
        let seconds = self.stopwatch.read().as_secs_f64();
        self.pass_on_stderr(true);
        let has_closed_its_output = self.process.has_closed_its_output();
        let hint = match stop {
            Stop::Late { is_silent } => {
                let input = self.process.drained_input().filter(|_| is_silent);
                let is_waiting = input.is_some_and(|input| self.process.supervised.tree().is_reading(input));
                self.run.has_deadlocked.fetch_or(is_waiting, Ordering::Relaxed);
                late_hint(&self.interactor, &mut self.process, is_silent)
            }
            Stop::Deadlock => late_hint(&self.interactor, &mut self.process, true),
            _ => None,
        };
        let usage = self.process.supervised.end();
        let usage = Usage { peak_kib: usage.peak_kib.max(self.peak_kib), ..usage };
        let failure = match self.run.limits.memory_kib.filter(|&limit| usage.peak_kib > limit) {
            Some(limit) => {
                Some((Verdict::MemoryLimit, format!("the player used more than the limit of {} MB", limit / 1024)))
            }
            None => self.verdict(stop, usage, has_closed_its_output)?,
        };
        if let Some(unfinished) = self.interactor.unfinished() {
            (self.run.watch)(Event::Game(unfinished));
        }
        let failure = failure.map(|(verdict, cause)| {
            let hint = if verdict == Verdict::RuntimeError { tight_limits_hint() } else { hint };
            (verdict, Fault { hint, stderr: self.stderr.excerpt(), ..self.interactor.fault(cause) })
        });
        Ok(Outcome { seconds, usage, ..self.interactor.outcome(failure) })
    }

    fn verdict(
        &self,
        stop: Stop,
        usage: Usage,
        has_closed_its_output: bool,
    ) -> Result<Option<(Verdict, String)>, Failure> {
        let limit = self.run.limits.time.as_secs_f64();
        let state = match (self.interactor.is_over(), has_closed_its_output) {
            (true, _) => "had not exited",
            (false, true) => "had closed its output and not exited",
            (false, false) => "had not finished",
        };
        Ok(Some(match stop {
            Stop::Ended(ending) => return ending_verdict(ending, self.interactor.is_over(), usage),
            Stop::WrongAnswer(cause) => (Verdict::WrongAnswer, cause),
            Stop::Deadlock => (
                Verdict::TimeLimit,
                format!("the player {state}, and would have waited for input past the limit of {limit} s"),
            ),
            Stop::Late { .. } | Stop::Memory => {
                (Verdict::TimeLimit, format!("the player {state} at the limit of {limit} s"))
            }
        }))
    }
}

fn ending_verdict(ending: Ending, is_over: bool, usage: Usage) -> Result<Option<(Verdict, String)>, Failure> {
    let cause = match ending {
        Ending::Exited(status) if status.success() => {
            return Ok((!is_over).then(|| (Verdict::WrongAnswer, "the player exited before its last FIN".into())));
        }
        Ending::Exited(status) => match status.signal() {
            Some(signal) => {
                check_not_a_limit(signal, usage)?;
                let name = signal_hook::low_level::signal_name(signal).unwrap_or("unknown");
                format!("the player was killed by signal {signal} ({name})")
            }
            None => format!("the player exited with status {}", status.code().unwrap_or_default()),
        },
        Ending::NotStarted(number) => {
            let error = io::Error::from_raw_os_error(number);
            if [Errno::MFILE, Errno::NFILE, Errno::AGAIN, Errno::NOMEM, Errno::TXTBSY]
                .contains(&Errno::from_raw_os_error(number))
            {
                return Err(Failure::cannot("start a player", error));
            }
            format!("the player could not be started: {error}")
        }
        Ending::SupervisorKilled => "the player's parent process was killed".into(),
    };
    Ok(Some((Verdict::RuntimeError, cause)))
}

/// A player that the referee's own limits have killed is not to blame.
fn check_not_a_limit(signal: i32, usage: Usage) -> Result<(), Failure> {
    let has_killed = |&(resource, limit, _): &(Resource, u64, &str)| match resource {
        Resource::Cpu => [SIGXCPU, SIGKILL].contains(&signal) && usage.cpu_seconds > 0.9 * limit as f64,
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

fn tight_limits_hint() -> Option<String> {
    let names = tight_limits().map(|(.., name)| format!("`{name}`")).join(" and ");
    (!names.is_empty()).then(|| format!("The player inherits a low hard limit from {names}, which may be the cause."))
}
