//! The referee's end of a supervisor.

use super::clock::Scheduling;
use super::limits::Excess;
use super::program::{own_file, Program};
use super::signals::supervisors;
use super::supervisor::{Orders, Report, Usage, NOT_CONFINED};
use super::tree::{adopted_children, ProcessTree};
use grid::Failure;
use rustix::net::{sendmsg, SendAncillaryBuffer, SendAncillaryMessage, SendFlags};
use rustix::process::{kill_process, waitpid, Pid, Signal, WaitOptions};
use std::io::{self, BufRead, BufReader, ErrorKind, IoSlice};
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// Killing takes milliseconds, unless a process is stuck in the kernel or has changed its user.
const LONGEST_ENDING: Duration = Duration::from_secs(5);

/// How a command's first process ended.
#[derive(Clone, Copy)]
pub(crate) enum Ending {
    Exited(ExitStatus),
    Exceeded(Excess),
    NotConfined,
    /// With the number of the system's error.
    NotStarted(i32),
    SupervisorKilled,
}

/// A command and all that it starts. Dropping it ends them.
pub(crate) struct Supervised {
    supervisor: Child,
    socket: BufReader<UnixStream>,
    line: Vec<u8>,
    ending: Option<Ending>,
    scheduling: Scheduling,
    usage: Option<Usage>,
    /// Whether the supervisor has said that no process is left.
    has_finished: bool,
}

fn supervisor_command(program: &Program) -> Result<Command, Failure> {
    let mut command = Command::new(own_file()?);
    let policy = &program.policy;
    policy.environment.apply_to(&mut command);
    if let Some(directory) = &program.directory {
        command.current_dir(directory);
    }
    let folder = program.folder.as_ref().map(|folder| folder.path().to_path_buf()).unwrap_or_default();
    if policy.sandbox.is_some() {
        command.env("TMPDIR", &folder).env("HOME", &folder);
    }
    let words = policy.wrapper.around(&program.words, &folder);
    let sandbox = policy.sandbox.clone().map(|sandbox| (sandbox, folder));
    let orders = serde_json::to_string(&Orders { limits: policy.limits, sandbox });
    let orders = orders.map_err(|error| Failure::cannot("start a process", error.into()))?;
    command.args(["supervise", &orders, "--"]).args(words).stdout(Stdio::null());
    Ok(command)
}

impl Supervised {
    /// `pipes` become the command's standard input, output and error.
    pub(super) fn start(program: &Program, pipes: [BorrowedFd; 3]) -> Result<Supervised, Failure> {
        let mut command = supervisor_command(program)?;
        // What a killed supervisor leaves behind then comes to the referee.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        // No new supervisor may be taken for such an orphan, so it is listed before anyone else can look.
        let mut supervisors = supervisors();
        let start = move || -> io::Result<(Child, UnixStream)> {
            let (socket, other_end) = UnixStream::pair()?;
            let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
            let mut message = SendAncillaryBuffer::new(&mut space);
            message.push(SendAncillaryMessage::ScmRights(&pipes));
            sendmsg(&socket, &[IoSlice::new(&[0])], &mut message, SendFlags::empty())?;
            socket.set_nonblocking(true)?;
            Ok((command.stdin(OwnedFd::from(other_end)).spawn()?, socket))
        };
        let (supervisor, socket) = { start }().map_err(|error| Failure::cannot("start a process", error))?;
        supervisors.push(Pid::from_child(&supervisor));
        Ok(Supervised {
            supervisor,
            socket: BufReader::new(socket),
            line: Vec::new(),
            ending: None,
            scheduling: Scheduling::default(),
            usage: None,
            has_finished: false,
        })
    }

    /// It can be read when there is news for `ending`.
    pub(super) fn socket(&self) -> BorrowedFd<'_> {
        self.socket.get_ref().as_fd()
    }

    pub fn tree(&self) -> ProcessTree {
        ProcessTree::below(Pid::from_child(&self.supervisor))
    }

    /// As of the last call of `ending`.
    pub fn scheduling(&self) -> Scheduling {
        self.scheduling
    }

    pub(super) fn known_ending(&self) -> Option<Ending> {
        self.ending
    }

    /// Does not wait.
    pub fn ending(&mut self) -> Option<Ending> {
        while self.ending.is_none() && self.read_report() {}
        self.ending
    }

    /// Ends every process that is left.
    pub fn end(&mut self) -> Usage {
        if self.usage.is_none() {
            let socket = self.socket.get_ref();
            let _ = socket.shutdown(Shutdown::Write);
            let _ = socket.set_nonblocking(false).and_then(|()| socket.set_read_timeout(Some(LONGEST_ENDING)));
            while self.usage.is_none() && self.read_report() {}
        }
        *self.usage.get_or_insert_default()
    }

    /// Ends the processes that a killed supervisor has left. Each one's children come to the referee in turn.
    fn end_orphans(&self) {
        let started = Instant::now();
        while started.elapsed() < LONGEST_ENDING {
            let supervisors = supervisors();
            // This comes first, or a process that is adopted between the two looks would be in neither.
            let is_bare = self.tree().len() == 0;
            let mut orphans = adopted_children(Pid::from_child(&self.supervisor));
            orphans.retain(|child| !supervisors.contains(child));
            if is_bare && orphans.is_empty() {
                return;
            }
            for orphan in orphans {
                let _ = kill_process(orphan, Signal::KILL);
                let _ = waitpid(Some(orphan), WaitOptions::NOHANG);
            }
        }
    }

    /// Returns whether there was one.
    fn read_report(&mut self) -> bool {
        match self.socket.read_until(b'\n', &mut self.line) {
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => return false,
            _ => {}
        }
        match serde_json::from_slice(&std::mem::take(&mut self.line)) {
            Ok(Report::NotStarted(error)) if error == NOT_CONFINED.raw_os_error() => {
                self.ending = Some(Ending::NotConfined);
            }
            Ok(Report::NotStarted(error)) => self.ending = Some(Ending::NotStarted(error)),
            Ok(Report::Metered(scheduling)) => self.scheduling = scheduling,
            Ok(Report::Exceeded(excess)) => self.ending = Some(Ending::Exceeded(excess)),
            Ok(Report::Exited(status)) => {
                self.ending = self.ending.or(Some(Ending::Exited(ExitStatus::from_raw(status))));
            }
            Ok(Report::Finished(usage)) => {
                self.usage = Some(usage);
                self.has_finished = true;
            }
            Err(_) => {
                self.ending.get_or_insert(Ending::SupervisorKilled);
                return false;
            }
        }
        true
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        self.end();
        // It is still there only if it was stopped, or has a process that cannot be ended.
        let _ = self.supervisor.kill();
        if !self.has_finished {
            self.end_orphans();
        }
        let mut supervisors = supervisors();
        let _ = self.supervisor.wait();
        supervisors.retain(|&other| other != Pid::from_child(&self.supervisor));
    }
}
