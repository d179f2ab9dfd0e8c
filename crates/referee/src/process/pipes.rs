//! A program's three pipes. No call here blocks for longer than a tick, whatever the program does.

use super::program::Program;
use super::spin_wait::SpinWait;
use super::supervised::{Ending, Supervised};
use grid::Failure;
use rustix::event::{poll, PollFd, PollFlags, Timespec};
use rustix::io::{ioctl_fionbio, ioctl_fionread};
use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;

pub(crate) const LONGEST_LINE: usize = 1024;
/// Past this many unread bytes, the program is taken never to read, and its input is closed.
const LARGEST_BACKLOG: usize = 16 << 20;
const CHUNK: usize = 1 << 16;
/// How long to wait before looking at the clock.
const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 10_000_000 };

pub(crate) enum Heard {
    Line,
    LongLine,
    /// Comes after every line that the program wrote.
    End(Ending),
    Nothing,
}

pub(crate) struct Process {
    pub supervised: Supervised,
    stdin: Option<PipeWriter>,
    stdout: Option<PipeReader>,
    stderr: Option<PipeReader>,
    outbox: VecDeque<u8>,
    backlog_dropped: bool,
    inbox: Vec<u8>,
    /// The part of the inbox that has been passed on.
    taken: usize,
    new_stderr: Vec<u8>,
    chunk: Vec<u8>,
    ending: Option<Ending>,
    spin_wait: Option<SpinWait>,
}

impl Process {
    /// `spare_core` says whether the referee may keep a core busy without slowing any program.
    pub fn start(program: &Program, spare_core: bool) -> Result<Process, Failure> {
        let pipes = || -> io::Result<_> {
            let input = io::pipe()?;
            let output = io::pipe()?;
            let errors = io::pipe()?;
            [input.1.as_fd(), output.0.as_fd(), errors.0.as_fd()]
                .iter()
                .try_for_each(|own| ioctl_fionbio(own, true))?;
            Ok((input, output, errors))
        };
        let (input, output, errors) = pipes().map_err(|error| Failure::cannot("make a pipe", error))?;
        Ok(Process {
            supervised: Supervised::start(program, [input.0.as_fd(), output.1.as_fd(), errors.1.as_fd()])?,
            stdin: Some(input.1),
            stdout: Some(output.0),
            stderr: Some(errors.0),
            outbox: VecDeque::new(),
            backlog_dropped: false,
            inbox: Vec::new(),
            taken: 0,
            new_stderr: Vec::new(),
            chunk: vec![0; CHUNK],
            ending: None,
            spin_wait: spare_core.then(SpinWait::default),
        })
    }

    /// Takes in the supervisor's reports, which a program that always has a line ready would keep waiting.
    pub fn read_reports(&mut self) {
        self.supervised.ending();
    }

    /// It is sent as the program reads it.
    pub fn say(&mut self, text: &[u8]) {
        self.outbox.extend(text);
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
        let Some(ending) = self.ending else {
            self.serve_pipes();
            return Heard::Nothing;
        };
        if self.read_stdout() {
            return Heard::Nothing;
        }
        // A crash may have cut the last line short, so only a clean exit ends it.
        if self.inbox.is_empty() || !matches!(ending, Ending::Exited(status) if status.success()) {
            return Heard::End(ending);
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

    /// The inode of the program's input, if it has read all that was said.
    pub fn drained_input(&self) -> Option<u64> {
        let pipe = self.stdin.as_ref().filter(|pipe| self.outbox.is_empty() && ioctl_fionread(pipe) == Ok(0))?;
        rustix::fs::fstat(pipe).ok().map(|stat| stat.st_ino)
    }

    pub fn close_input(&mut self) {
        self.stdin = None;
    }

    pub fn read_stderr(&mut self) {
        self.new_stderr.extend_from_slice(read_some(&mut self.stderr, &mut self.chunk));
    }

    /// What was read of the standard error since the last call.
    pub fn take_stderr(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.new_stderr)
    }

    fn serve_pipes(&mut self) {
        self.send();
        let mut spin_wait = self.spin_wait;
        let answered = spin_wait.as_mut().is_some_and(|spin_wait| spin_wait.wait(|| self.read_stdout()));
        self.spin_wait = spin_wait;
        if answered {
            return;
        }
        let [has_output, has_errors, has_report] = self.wait();
        if has_errors {
            self.read_stderr();
        }
        if has_report {
            self.read_reports();
        }
        if !(has_output && self.read_stdout()) {
            self.ending = self.supervised.known_ending();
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

    /// Waits up to a tick, and says which can be read: standard output, standard error, the supervisor's socket.
    fn wait(&self) -> [bool; 3] {
        let files = [
            self.stdout.as_ref().map(|pipe| (pipe.as_fd(), PollFlags::IN)),
            self.stderr.as_ref().map(|pipe| (pipe.as_fd(), PollFlags::IN)),
            Some((self.supervised.socket(), PollFlags::IN)),
            self.stdin.as_ref().filter(|_| !self.outbox.is_empty()).map(|pipe| (pipe.as_fd(), PollFlags::OUT)),
        ];
        let mut polled: Vec<PollFd> = files.iter().flatten().map(|(file, flags)| PollFd::new(file, *flags)).collect();
        // An interrupted wait is like one that timed out.
        let _ = poll(&mut polled, Some(&TICK));
        let mut ready = polled.iter().map(|file| !file.revents().is_empty());
        [0, 1, 2].map(|which| files[which].is_some() && ready.next() == Some(true))
    }

    fn read_stdout(&mut self) -> bool {
        let read = read_some(&mut self.stdout, &mut self.chunk);
        self.inbox.extend_from_slice(read);
        !read.is_empty()
    }
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

/// Reads what is there, and closes the pipe at its end.
fn read_some<'a>(pipe: &mut Option<PipeReader>, chunk: &'a mut [u8]) -> &'a [u8] {
    match pipe.as_mut().map(|pipe| pipe.read(chunk)) {
        Some(Ok(count @ 1..)) => return &chunk[..count],
        Some(Err(error)) if is_passing(&error) => {}
        _ => *pipe = None,
    }
    &[]
}
