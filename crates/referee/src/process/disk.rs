//! Measures what a confined program adds to its folder. A deleted file takes space for as long as it is open or mapped.

use super::limits::{DISK_MB, MOST_FILES};
use super::tree::{read_text, Thread};
use fxhash::FxHashMap;
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Instant;
use walkdir::WalkDir;

/// A large folder is slow to go through, so each look is followed by a rest of so many times its length.
const REST_PER_LOOK: u32 = 20;

pub(super) struct DiskMeter {
    folder: PathBuf,
    most_bytes: u64,
    most_files: u64,
    next_look: Instant,
}

/// The bytes of each file, by its inode.
type Sizes = FxHashMap<u64, u64>;

fn size(file: &Metadata) -> (u64, u64) {
    (file.ino(), file.blocks() * 512)
}

/// `None` if a part of it cannot be read.
fn listed(folder: &Path) -> Option<Sizes> {
    let mut sizes = Sizes::default();
    for file in WalkDir::new(folder) {
        match file.map_err(io::Error::from).and_then(|file| file.path().symlink_metadata()) {
            Ok(file) => sizes.extend([size(&file)]),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(_) => return None,
        }
    }
    Some(sizes)
}

impl DiskMeter {
    pub fn new(folder: &Path) -> DiskMeter {
        let sizes = listed(folder).unwrap_or_default();
        let most_bytes = sizes.values().sum::<u64>() + (DISK_MB << 20);
        DiskMeter {
            folder: folder.into(),
            most_bytes,
            most_files: sizes.len() as u64 + MOST_FILES,
            next_look: Instant::now(),
        }
    }

    /// Takes one thread of each process.
    pub fn is_exceeded(&mut self, processes: &[&Thread]) -> bool {
        if Instant::now() < self.next_look {
            return false;
        }
        let before = cpu_time();
        let Some(mut sizes) = listed(&self.folder) else { return true };
        for process in processes {
            let open = fs::read_dir(process.folder.join("fd")).into_iter().flatten().flatten();
            let files = open.filter_map(|descriptor| fs::metadata(descriptor.path()).ok());
            sizes.extend(files.filter(|file| file.is_file() && file.nlink() == 0).map(|file| size(&file)));
        }
        for inode in processes.iter().flat_map(|process| self.deleted_and_mapped(process)) {
            // Nothing tells its size, so it counts for a quarter of the limit: a few may be chance, and more are not.
            sizes.entry(inode).or_insert(DISK_MB << 18);
        }
        self.next_look = Instant::now() + (cpu_time() - before) * REST_PER_LOOK;
        sizes.values().sum::<u64>() > self.most_bytes || sizes.len() as u64 > self.most_files
    }

    fn deleted_and_mapped(&self, process: &Thread) -> Vec<u64> {
        let folder = self.folder.to_string_lossy();
        let maps = read_text(process.folder.join("maps"));
        let deleted = maps.lines().filter(|line| line.ends_with(" (deleted)") && line.contains(&*folder));
        deleted.filter_map(|line| line.split_whitespace().nth(4)?.parse().ok()).collect()
    }
}

fn cpu_time() -> std::time::Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}
