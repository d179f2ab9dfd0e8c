//! The process that stands between the referee and one program.
//!
//! It adopts whatever the program orphans, so its descendants are exactly the program's processes. It meters and reaps
//! them, and kills them when they pass a limit, or when the referee closes their socket or dies. So the limits hold even
//! while the referee is stopped. Its standard input is that socket.

use super::clock::Scheduling;
use super::limits::{impose_sandbox_limits, Excess, Limits};
use super::meter::Meter;
use super::sandbox::{forbid_threads, Sandbox};
use nix::sys::resource::{getrusage, UsageWho};
use nix::sys::signal::{signal, SigHandler, SigSet};
use nix::sys::time::TimeValLike;
use procfs_core::{FromRead, LoadAverage};
use rustix::event::{poll, PollFd, PollFlags, Timespec};
use rustix::io::Errno;
use rustix::net::{recvmsg, send, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendFlags};
use rustix::process::{getpid, kill_process_group, setsid, wait, Pid, Signal, WaitOptions};
use serde::{Deserialize, Serialize};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use std::ffi::OsString;
use std::io::{self, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

const METERING_PERIOD: Duration = Duration::from_millis(10);
/// Stands for a failure to confine, which `exec` itself never gives.
pub(super) const NOT_CONFINED: Errno = Errno::NOTRECOVERABLE;

/// What the referee tells the supervisor, beside the command.
#[derive(Serialize, Deserialize)]
pub(super) struct Orders {
    pub limits: Limits,
    /// With the program's own folder.
    pub sandbox: Option<(Sandbox, PathBuf)>,
}

/// The resources of all of a program's processes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Usage {
    pub cpu_seconds: f64,
    pub peak_kib: u64,
}

/// A line from the supervisor to the referee.
#[derive(Serialize, Deserialize)]
pub(super) enum Report {
    /// With the number of the system's error.
    NotStarted(i32),
    Metered(Scheduling),
    Exceeded(Excess),
    /// The program's first process has ended, with this raw status.
    Exited(i32),
    /// No process is left.
    Finished(Usage),
}

struct Supervisor {
    socket: UnixStream,
    /// It can be read when a child has ended.
    child_signals: UnixStream,
    first_process: Pid,
    meter: Meter,
    is_ending: bool,
}

pub(crate) fn supervise(orders: &str, words: &[OsString]) -> io::Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    match Supervisor::start(serde_json::from_str(orders)?, words, &socket) {
        Ok(supervisor) => supervisor.run(),
        Err(error) => {
            report(&socket, Report::NotStarted(error.raw_os_error().unwrap_or(Errno::MFILE.raw_os_error())));
            Ok(())
        }
    }
}

fn report(socket: &UnixStream, report: Report) {
    // A reading that finds the referee stopped is dropped, since the next one holds it too.
    let flags = if matches!(report, Report::Metered(_)) { SendFlags::DONTWAIT } else { SendFlags::empty() };
    let line = format!("{}\n", serde_json::json!(report));
    let _ = rustix::io::retry_on_intr(|| send(socket, line.as_bytes(), flags));
}

impl Supervisor {
    fn start(orders: Orders, words: &[OsString], socket: &UnixStream) -> io::Result<Supervisor> {
        // With no terminal, the program gets none of its signals.
        setsid()?;
        #[cfg(target_os = "linux")]
        rustix::process::set_child_subreaper(Some(getpid()))?;
        // Only the referee ends a run.
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::default())?;
        }
        let (child_signals, signal_writer) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(SIGCHLD, signal_writer)?;
        SigSet::empty().thread_set_mask()?;
        let socket = socket.try_clone()?;
        let [stdin, stdout, stderr] = receive_pipes(&socket)?;
        let meter = Meter::new(orders.limits, orders.sandbox.as_ref().map(|(_, folder)| folder.as_path()));
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).process_group(0).stdin(stdin).stdout(stdout).stderr(stderr);
        close_fds::set_fds_cloexec_threadsafe(3, &[]);
        #[allow(unsafe_code)]
        // SAFETY: this process has one thread, so its child may do anything before `exec`.
        unsafe {
            command.pre_exec(move || prepare_child(&orders))
        };
        let first_process = Pid::from_child(&command.spawn()?);
        Ok(Supervisor { socket, child_signals, first_process, meter, is_ending: false })
    }

    fn run(mut self) -> io::Result<()> {
        let mut next_look = Instant::now() + METERING_PERIOD;
        while self.reap() {
            self.is_ending |= self.wait_for_news(next_look.saturating_duration_since(Instant::now()));
            if Instant::now() >= next_look {
                self.look();
                next_look = Instant::now() + METERING_PERIOD;
            }
            if self.is_ending {
                self.kill_all();
            }
        }
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
        let cpu_seconds = (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6;
        let largest_kib = usage.max_rss() as u64 / if cfg!(target_os = "macos") { 1024 } else { 1 };
        report(&self.socket, Report::Finished(Usage { cpu_seconds, peak_kib: largest_kib.max(self.meter.peak_kib) }));
        Ok(())
    }

    /// Returns whether any process is left.
    fn reap(&mut self) -> bool {
        loop {
            match wait(WaitOptions::NOHANG) {
                Ok(Some((pid, status))) if pid == self.first_process => {
                    // The report may have to wait for the referee, and nothing must run unmetered meanwhile.
                    self.kill_all();
                    report(&self.socket, Report::Exited(status.as_raw()));
                }
                Ok(Some(_)) | Err(Errno::INTR) => {}
                Ok(None) => return true,
                Err(_) => return false,
            }
        }
    }

    fn look(&mut self) {
        if self.is_ending {
            return;
        }
        match self.meter.look() {
            None => report(&self.socket, Report::Metered(self.meter.scheduling)),
            Some(excess) => {
                self.kill_all();
                report(&self.socket, Report::Exceeded(excess));
            }
        }
    }

    fn kill_all(&mut self) {
        self.is_ending = true;
        let _ = kill_process_group(self.first_process, Signal::KILL);
        self.meter.tree.update(usize::MAX);
        self.meter.tree.signal(Signal::KILL);
    }

    /// Returns whether the referee wants the program ended.
    fn wait_for_news(&self, longest: Duration) -> bool {
        let mut files = [&self.child_signals, &self.socket].map(|file| PollFd::new(file, PollFlags::IN));
        // A closed socket is always ready.
        let watched = if self.is_ending { &mut files[..1] } else { &mut files[..] };
        let _ = poll(watched, Timespec::try_from(longest).ok().as_ref());
        if !files[0].revents().is_empty() {
            let _ = (&self.child_signals).read(&mut [0; 256]);
        }
        !files[1].revents().is_empty()
    }
}

/// Between `fork` and `exec`: nothing that the referee inherited reaches the program.
fn prepare_child(Orders { limits, sandbox }: &Orders) -> io::Result<()> {
    for each in nix::sys::signal::Signal::iterator() {
        #[allow(unsafe_code)]
        // SAFETY: the default action runs no code of ours.
        let _ = unsafe { signal(each, SigHandler::SigDfl) };
    }
    #[cfg(target_os = "linux")]
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    let threads_on_machine = LoadAverage::from_file("/proc/loadavg").map_or(0, |load| load.max);
    if limits.is_single_threaded {
        forbid_threads().map_err(|_| NOT_CONFINED)?;
    }
    if let Some((sandbox, folder)) = sandbox {
        sandbox.enter(folder).map_err(|_| NOT_CONFINED)?;
    }
    // The limits come last, since confining takes memory.
    limits.impose();
    if sandbox.is_some() {
        impose_sandbox_limits(threads_on_machine.into());
    }
    Ok(())
}

fn receive_pipes(socket: &UnixStream) -> io::Result<[OwnedFd; 3]> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut messages = RecvAncillaryBuffer::new(&mut space);
    recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut messages, RecvFlags::empty())?;
    let mut pipes = Vec::new();
    for message in messages.drain() {
        if let RecvAncillaryMessage::ScmRights(received) = message {
            pipes.extend(received);
        }
    }
    pipes.try_into().map_err(|_| Errno::MFILE.into())
}
