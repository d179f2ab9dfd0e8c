//! What Linux tells of the processes below one. Elsewhere there is no `/proc`, and a tree looks empty.

use fxhash::FxHashSet;
use procfs_core::process::{Schedstat, SmapsRollup, Stat};
use procfs_core::FromRead;
use rustix::process::{kill_process, Pid, Signal};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// The descendants of a process, as they were at its last update.
pub(crate) struct ProcessTree {
    root: i32,
    members: FxHashSet<i32>,
    /// No process ever joins a tree after its birth, so each of these needs only one look.
    strangers: FxHashSet<i32>,
}

/// One thread of a member.
pub(super) struct Thread {
    pub id: i32,
    pub process: i32,
    pub folder: PathBuf,
}

fn numbered_entries(folder: impl AsRef<Path>) -> impl Iterator<Item = i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// A process may give itself a name that is no UTF-8.
pub(super) fn read_text(path: impl AsRef<Path>) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

fn stat(process: impl std::fmt::Display) -> Option<Stat> {
    Stat::from_read(read_text(format!("/proc/{process}/stat")).as_bytes()).ok()
}

/// The signals that this process ignores, as bits from signal 1 on.
pub(super) fn ignored_signals() -> u64 {
    stat("self").map_or(0, |stat| stat.sigignore)
}

/// The children of this process that are in another session, and started no earlier than `since` did.
pub(super) fn adopted_children(since: Pid) -> Vec<Pid> {
    let Some(own) = stat("self") else { return Vec::new() };
    let Some(since) = stat(since.as_raw_pid()) else { return Vec::new() };
    let is_adopted =
        |other: &Stat| other.ppid == own.pid && other.session != own.session && other.starttime >= since.starttime;
    numbered_entries("/proc").filter_map(stat).filter(is_adopted).filter_map(|child| Pid::from_raw(child.pid)).collect()
}

impl ProcessTree {
    /// Empty until its first update.
    pub(super) fn new(root: Pid) -> ProcessTree {
        ProcessTree { root: root.as_raw_pid(), members: FxHashSet::default(), strangers: FxHashSet::default() }
    }

    pub(super) fn below(root: Pid) -> ProcessTree {
        let mut tree = ProcessTree::new(root);
        tree.update(usize::MAX);
        tree
    }

    /// It stops once it has more than `most` members, since processes can multiply faster than they can be read.
    pub(super) fn update(&mut self, most: usize) {
        let living: BTreeSet<i32> = numbered_entries("/proc").collect();
        self.members.retain(|pid| living.contains(pid));
        self.strangers.retain(|pid| living.contains(pid));
        let is_new = |pid: &i32| !self.members.contains(pid) && !self.strangers.contains(pid);
        let mut unplaced: Vec<i32> = living.into_iter().filter(is_new).collect();
        // A parent mostly has the lower number. A child whose parent has only just come or gone is left for next time.
        loop {
            let before = unplaced.len();
            unplaced.retain(|&pid| self.members.len() <= most && !self.place(pid));
            if unplaced.len() == before {
                return;
            }
        }
    }

    /// Returns whether it could tell.
    fn place(&mut self, pid: i32) -> bool {
        match stat(pid).and_then(|process| self.is_member_a_child_of(process.ppid)) {
            Some(true) => self.members.insert(pid),
            Some(false) => self.strangers.insert(pid),
            None => false,
        }
    }

    fn is_member_a_child_of(&self, parent: i32) -> Option<bool> {
        if parent == self.root || self.members.contains(&parent) {
            return Some(true);
        }
        (parent == 0 || self.strangers.contains(&parent)).then_some(false)
    }

    pub(super) fn signal(&self, signal: Signal) {
        for pid in self.members.iter().filter_map(|&pid| Pid::from_raw(pid)) {
            let _ = kill_process(pid, signal);
        }
    }

    pub(super) fn len(&self) -> usize {
        self.members.len()
    }

    /// Those of one process come together.
    pub(super) fn threads(&self) -> impl Iterator<Item = Thread> + '_ {
        self.members.iter().flat_map(|&process| {
            let thread = move |id| Thread { id, process, folder: format!("/proc/{process}/task/{id}").into() };
            numbered_entries(format!("/proc/{process}/task")).map(thread)
        })
    }

    /// Whether any thread wants the processor or the disk.
    pub fn is_computing(&self) -> bool {
        self.threads().filter_map(|thread| thread.stat()).any(|stat| matches!(stat.state, 'R' | 'D'))
    }

    /// Whether a thread is blocked in a read of the pipe with this inode.
    pub fn is_reading(&self, pipe: u64) -> bool {
        let pipe = PathBuf::from(format!("pipe:[{pipe}]"));
        self.threads().any(|thread| thread.waits_in("pipe_read") && thread.file_in_use().as_ref() == Some(&pipe))
    }

    pub fn is_sleeping(&self) -> bool {
        self.threads().any(|thread| thread.waits_in("nanosleep"))
    }
}

impl Thread {
    fn stat(&self) -> Option<Stat> {
        stat(format_args!("{}/task/{}", self.process, self.id))
    }

    fn waits_in(&self, function: &str) -> bool {
        read_text(self.folder.join("wchan")).ends_with(function)
    }

    /// The file that the first argument of its present system call names.
    fn file_in_use(&self) -> Option<PathBuf> {
        let call = read_text(self.folder.join("syscall"));
        let descriptor = u32::from_str_radix(call.split(' ').nth(1)?.strip_prefix("0x")?, 16).ok()?;
        fs::read_link(self.folder.join(format!("fd/{descriptor}"))).ok()
    }

    pub fn times(&self) -> Option<Schedstat> {
        Schedstat::from_file(self.folder.join("schedstat")).ok()
    }

    /// Of its process, with the page tables. A page that several processes share counts for each. `None` once it has ended.
    pub fn resident_kib(&self) -> Option<u64> {
        let status = read_text(self.folder.join("status"));
        let field = |name: &str| -> Option<u64> {
            status.lines().find_map(|line| line.strip_prefix(name))?.trim().strip_suffix(" kB")?.parse().ok()
        };
        Some(field("VmRSS:")? + field("VmPTE:")?)
    }

    /// The part of its process's resident memory that is the share of other processes.
    pub fn others_share_kib(&self) -> Option<u64> {
        let rollup = SmapsRollup::from_file(self.folder.join("smaps_rollup")).ok()?;
        let sizes = &rollup.memory_map_rollup.0.first()?.extension.map;
        Some(sizes.get("Rss")?.saturating_sub(*sizes.get("Pss")?) / 1024)
    }
}
