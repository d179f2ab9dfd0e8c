//! The referee's end of a supervisor.

use super::process_tree::ProcessTree;
use super::signals::supervisors;
use super::supervisor::{Report, Usage};
use crate::players::own_file;
use grid::Failure;
use rustix::net::{sendmsg, SendAncillaryBuffer, SendAncillaryMessage, SendFlags};
use rustix::process::Pid;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, ErrorKind, IoSlice};
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

/// Killing takes milliseconds, unless a process is stuck in the kernel or has changed its user.
const LONGEST_ENDING: Duration = Duration::from_secs(5);

/// How a command's first process ended.
#[derive(Clone, Copy)]
pub(super) enum Ending {
    Exited(ExitStatus),
    /// With the number of the system's error.
    NotStarted(i32),
    SupervisorKilled,
}

/// A command and all that it starts. Dropping it ends them.
pub(super) struct Supervised {
    supervisor: Child,
    socket: BufReader<UnixStream>,
    line: Vec<u8>,
    ending: Option<Ending>,
    usage: Option<Usage>,
}

impl Supervised {
    /// `pipes` become the command's standard input, output and error.
    pub fn start(words: &[OsString], pipes: [BorrowedFd; 3]) -> Result<Supervised, Failure> {
        let mut command = Command::new(own_file()?);
        command.args(["supervise", "--"]).args(words).stdout(Stdio::null());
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
        supervisors().push(Pid::from_child(&supervisor));
        Ok(Supervised { supervisor, socket: BufReader::new(socket), line: Vec::new(), ending: None, usage: None })
    }

    /// It can be read when there is news for `ending`.
    pub fn socket(&self) -> BorrowedFd<'_> {
        self.socket.get_ref().as_fd()
    }

    pub fn tree(&self) -> ProcessTree {
        ProcessTree::below(Pid::from_child(&self.supervisor))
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

    /// Returns whether there was one.
    fn read_report(&mut self) -> bool {
        match self.socket.read_until(b'\n', &mut self.line) {
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => return false,
            _ => {}
        }
        match serde_json::from_slice(&std::mem::take(&mut self.line)) {
            Ok(Report::NotStarted(error)) => self.ending = Some(Ending::NotStarted(error)),
            Ok(Report::Exited(status)) => self.ending = Some(Ending::Exited(ExitStatus::from_raw(status))),
            Ok(Report::Finished(usage)) => self.usage = Some(usage),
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
        supervisors().retain(|&other| other != Pid::from_child(&self.supervisor));
        // It is still there only if it was stopped, or has a process that cannot be ended.
        if self.supervisor.try_wait().is_ok_and(|status| status.is_none()) {
            let _ = self.supervisor.kill();
            let _ = self.supervisor.wait();
        }
    }
}
