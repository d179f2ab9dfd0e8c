//! A player's process and its three pipes. No call here blocks for longer than a tick, whatever the player does.

use super::program::Program;
use super::reaper;
use super::spin_wait::SpinWait;
use rustix::event::{poll, PollFd, PollFlags, Timespec};
use rustix::io::ioctl_fionbio;
use rustix::process::{waitid, Pid, WaitId, WaitIdOptions};
use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};

pub(super) const LONGEST_LINE: usize = 1024;
const STDERR_KEPT: usize = 2048;
/// Past this many unread bytes, the player is taken never to read, and its input is closed.
const LARGEST_BACKLOG: usize = 16 << 20;
const CHUNK: usize = 1 << 16;
/// How long to wait before looking at the clock and for an exit: while the output is open, and after.
const TICKS: [Timespec; 2] = [Timespec { tv_sec: 0, tv_nsec: 20_000_000 }, Timespec { tv_sec: 0, tv_nsec: 500_000 }];

pub(super) enum Heard {
    Line,
    LongLine,
    /// Comes after every line that the player wrote.
    Exit(ExitStatus),
    Nothing,
}

/// Dropping it ends the player and all that it started.
pub(super) struct Process {
    child: Child,
    stdin: Option<ChildStdin>,
    stdout: Option<ChildStdout>,
    stderr: Option<ChildStderr>,
    outbox: VecDeque<u8>,
    backlog_dropped: bool,
    inbox: Vec<u8>,
    /// The part of the inbox that has been passed on.
    taken: usize,
    stderr_tail: Vec<u8>,
    chunk: Vec<u8>,
    exit: Option<ExitStatus>,
    spin_wait: Option<SpinWait>,
}

impl Process {
    pub fn start(program: &Program, spare_core: bool) -> io::Result<Process> {
        let mut command = Command::new(&program.words[0]);
        command.args(&program.words[1..]).process_group(0);
        let mut child = reaper::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()))?;
        let process = Process {
            stdin: child.stdin.take(),
            stdout: child.stdout.take(),
            stderr: child.stderr.take(),
            child,
            outbox: VecDeque::new(),
            backlog_dropped: false,
            inbox: Vec::new(),
            taken: 0,
            stderr_tail: Vec::new(),
            chunk: vec![0; CHUNK],
            exit: None,
            spin_wait: spare_core.then(SpinWait::default),
        };
        process.stdin.iter().try_for_each(|pipe| ioctl_fionbio(pipe, true))?;
        process.stdout.iter().try_for_each(|pipe| ioctl_fionbio(pipe, true))?;
        process.stderr.iter().try_for_each(|pipe| ioctl_fionbio(pipe, true))?;
        Ok(process)
    }

    /// What is put here is sent as the player reads it.
    pub fn outbox(&mut self) -> &mut VecDeque<u8> {
        &mut self.outbox
    }

    /// Fills `line` if there is one. Otherwise it serves the pipes once.
    pub fn listen(&mut self, line: &mut Vec<u8>) -> Heard {
        let unread = &self.inbox[self.taken..];
        let length = unread.iter().take(LONGEST_LINE + 1).position(|&byte| byte == b'\n');
        if let Some(length) = length {
            unread[..length].clone_into(line);
            self.taken += length + 1;
            return Heard::Line;
        }
        if unread.len() > LONGEST_LINE {
            return Heard::LongLine;
        }
        self.inbox.drain(..std::mem::take(&mut self.taken));
        let Some(status) = self.exit else {
            self.serve_pipes();
            return Heard::Nothing;
        };
        if self.read_stdout() {
            return Heard::Nothing;
        }
        // A crash may have cut the last line short, so only a clean exit ends it.
        if self.inbox.is_empty() || !status.success() {
            return Heard::Exit(status);
        }
        *line = std::mem::take(&mut self.inbox);
        Heard::Line
    }

    pub fn is_ignoring_replies(&self) -> bool {
        self.backlog_dropped || self.outbox.len() > CHUNK
    }

    pub fn has_closed_its_output(&self) -> bool {
        self.stdout.is_none()
    }

    pub fn has_unfinished_line(&self) -> bool {
        self.taken < self.inbox.len()
    }

    pub fn is_computing(&self) -> bool {
        reaper::is_computing(Pid::from_child(&self.child))
    }

    /// Ends the player, and returns the end of its standard error.
    pub fn end(mut self) -> String {
        self.read_stderr();
        String::from_utf8_lossy(&self.stderr_tail).into_owned()
    }

    fn serve_pipes(&mut self) {
        self.send();
        let mut spin_wait = self.spin_wait;
        let answered = spin_wait.as_mut().is_some_and(|spin_wait| spin_wait.wait(|| self.read_stdout()));
        self.spin_wait = spin_wait;
        if answered {
            return;
        }
        let [has_output, has_errors] = self.wait();
        if has_errors {
            self.read_stderr();
        }
        if !(has_output && self.read_stdout()) {
            self.exit = self.exit_status();
        }
    }

    fn send(&mut self) {
        if self.outbox.len() > LARGEST_BACKLOG {
            (self.stdin, self.backlog_dropped) = (None, true);
        }
        while !self.outbox.is_empty() {
            let Some(pipe) = &mut self.stdin else { return self.outbox.clear() };
            match pipe.write(self.outbox.as_slices().0) {
                Ok(sent) => drop(self.outbox.drain(..sent)),
                Err(error) if is_passing(&error) => return,
                Err(_) => self.stdin = None,
            }
        }
    }

    /// Waits up to a tick, and says whether standard output and standard error can be read.
    fn wait(&self) -> [bool; 2] {
        let pipes = [
            self.stdout.as_ref().map(|pipe| (pipe.as_fd(), PollFlags::IN)),
            self.stderr.as_ref().map(|pipe| (pipe.as_fd(), PollFlags::IN)),
            self.stdin.as_ref().filter(|_| !self.outbox.is_empty()).map(|pipe| (pipe.as_fd(), PollFlags::OUT)),
        ];
        let mut polled: Vec<PollFd> = pipes.iter().flatten().map(|(pipe, flags)| PollFd::new(pipe, *flags)).collect();
        // An interrupted wait is like one that timed out.
        let _ = poll(&mut polled, Some(&TICKS[usize::from(self.stdout.is_none())]));
        let mut ready = polled.iter().map(|pipe| !pipe.revents().is_empty());
        [0, 1].map(|which| pipes[which].is_some() && ready.next() == Some(true))
    }

    fn read_stdout(&mut self) -> bool {
        let read = read_some(&mut self.stdout, &mut self.chunk);
        self.inbox.extend_from_slice(read);
        !read.is_empty()
    }

    fn read_stderr(&mut self) {
        self.stderr_tail.extend_from_slice(read_some(&mut self.stderr, &mut self.chunk));
        self.stderr_tail.drain(..self.stderr_tail.len().saturating_sub(STDERR_KEPT));
    }

    /// Does not reap the player, so that its group's id can't go to a stranger before the group is killed.
    fn exit_status(&self) -> Option<ExitStatus> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(Pid::from_child(&self.child)), options).ok()??;
        status.exit_status().map(|code| code << 8).or(status.terminating_signal()).map(ExitStatus::from_raw)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        reaper::end(&mut self.child);
    }
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

/// Reads what is there, and closes the pipe at its end.
fn read_some<'a>(pipe: &mut Option<impl Read>, chunk: &'a mut [u8]) -> &'a [u8] {
    match pipe.as_mut().map(|pipe| pipe.read(chunk)) {
        Some(Ok(count @ 1..)) => return &chunk[..count],
        Some(Err(error)) if is_passing(&error) => {}
        _ => *pipe = None,
    }
    &[]
}
