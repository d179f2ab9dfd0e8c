//! Makes sure that nothing a player started outlives it.
//!
//! Each player leads a process group, which is killed as one. On Linux the referee also adopts orphans, and so
//! finds the processes that left their group. Elsewhere there is no `/proc`, and those escape.

use rustix::process::{getpid, kill_process, kill_process_group, waitpid, Pid, Signal, WaitOptions};
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::{fs, io};

/// The groups of the players that are running.
static PLAYERS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());
/// The children that the referee had before any player, as after a shell's `exec`. They are not its to end.
static INHERITED: OnceLock<Vec<Pid>> = OnceLock::new();

struct Status {
    pid: Pid,
    running: bool,
    parent: Pid,
    group: Pid,
}

fn players() -> MutexGuard<'static, Vec<Pid>> {
    PLAYERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn spawn(command: &mut Command) -> io::Result<Child> {
    // The lock is held so that no sweep sees the child before it is listed.
    let mut players = players();
    INHERITED.get_or_init(|| {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(getpid()));
        children().map(|child| child.pid).collect()
    });
    command.spawn().inspect(|child| players.push(Pid::from_child(child)))
}

pub(super) fn end(child: &mut Child) {
    let (leader, mut players) = (Pid::from_child(child), players());
    let _ = kill_process_group(leader, Signal::KILL);
    let _ = child.kill();
    let _ = child.wait();
    players.retain(|&other| other != leader);
    let is_orphan = |child: &Status| {
        let inherited = INHERITED.get().is_some_and(|inherited| inherited.contains(&child.pid));
        !inherited && !players.contains(&child.group) && !players.contains(&child.pid)
    };
    // Ending an orphan hands its own children over, so the sweep repeats.
    while children().filter(is_orphan).filter(|orphan| reap(orphan.pid)).count() > 0 {}
}

/// Whether any process of a player wants the processor.
pub(super) fn is_computing(group: Pid) -> bool {
    processes().any(|process| process.group == group && process.running)
}

fn reap(child: Pid) -> bool {
    kill_process(child, Signal::KILL).is_ok() && waitpid(Some(child), WaitOptions::empty()).is_ok()
}

fn children() -> impl Iterator<Item = Status> {
    let own = getpid();
    processes().filter(move |process| process.parent == own)
}

fn processes() -> impl Iterator<Item = Status> {
    let id = |text: &str| Pid::from_raw(text.parse().ok()?);
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(move |entry| {
        let pid = id(entry.file_name().to_str()?)?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        // The name comes first, in brackets, and may hold anything.
        let after_name = std::str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
        let mut fields = after_name.split_whitespace();
        Some(Status { pid, running: fields.next()? == "R", parent: id(fields.next()?)?, group: id(fields.next()?)? })
    })
}
