//! Copies a submission into a folder of its own, unpacks its zip files there, and keeps it within the limits.

use super::archive::{is_zip, Archive};
use super::litter::is_litter;
use super::upload::{Origin, Submission, Upload};
use crate::executable;
use crate::process::Folder;
use crate::toolchains::{is_source, Sources};
use grid::Failure;
use itertools::Itertools;
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::WalkDir;

const LARGEST_ENTRY_MB: u64 = 64;
const MOST_FILES: usize = 10_000;
/// A zip file within so many others stays packed.
const DEEPEST_ZIP: usize = 3;

pub(crate) struct Unpacked {
    pub sources: Sources,
    /// A hash of the files' names and contents.
    pub fingerprint: String,
    /// Why it could not be copied whole.
    pub obstacle: Option<String>,
}

impl Unpacked {
    /// What could not be copied may hold one.
    pub fn holds_program(&self) -> bool {
        self.obstacle.is_some() || self.sources.files.keys().any(|file| self.sources.is_code(file))
    }

    /// Why there is nothing to build.
    pub fn obstacle(&self) -> Option<String> {
        let archive = self.sources.files.keys().find(|file| is_other_archive(file)).and_then(|file| file.file_name());
        let advice = archive.map(|name| format!("; {name:?} is an archive but no zip file, so unpack it first"));
        let missing = format!("there is no source file and no script{}", advice.unwrap_or_default());
        self.obstacle.clone().or((!self.holds_program()).then_some(missing))
    }
}

fn is_other_archive(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    ["rar", "7z", "gz", "tgz", "tar", "xz", "bz2"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

struct Copier {
    root: PathBuf,
    /// By path from the root.
    hashes: BTreeMap<PathBuf, Vec<u8>>,
    packed: BTreeSet<PathBuf>,
    /// Those yet to be unpacked, from the root.
    zips: Vec<PathBuf>,
    files_left: usize,
    bytes_left: u64,
    zipped_bytes_left: u64,
}

pub(crate) fn unpack(submission: &Submission) -> Result<Unpacked, Failure> {
    let folder = Arc::new(Folder::new()?);
    let root = folder.path().join("entry");
    let mut copier = Copier {
        root: root.clone(),
        hashes: BTreeMap::new(),
        packed: BTreeSet::new(),
        zips: Vec::new(),
        files_left: MOST_FILES,
        bytes_left: LARGEST_ENTRY_MB << 20,
        zipped_bytes_left: LARGEST_ENTRY_MB << 20,
    };
    let obstacle = match copier.copy_all(&submission.uploads) {
        Ok(()) => None,
        Err(error) if is_referees_fault(&error) => return Err(Failure::cannot("copy an entry", error)),
        Err(error) => Some(format!("the entry cannot be unpacked: {error}")),
    };
    let mut hash = Sha256::new();
    for (path, contents) in &copier.hashes {
        hash.update([path.as_os_str().as_encoded_bytes(), b"\0", contents].concat());
    }
    hash.update(obstacle.as_deref().unwrap_or_default());
    let fingerprint = hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    let sources = Sources { folder, root, files: copier.hashes, packed: copier.packed, superseded: BTreeSet::new() };
    Ok(Unpacked { sources, fingerprint, obstacle })
}

fn is_referees_fault(error: &io::Error) -> bool {
    let is_out_of_descriptors = rustix::io::Errno::from_io_error(error) == Some(rustix::io::Errno::MFILE);
    is_out_of_descriptors || matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
}

impl Copier {
    fn copy_all(&mut self, uploads: &[Upload]) -> io::Result<()> {
        for Upload { path, origin } in uploads {
            match origin {
                Origin::Disk(folder) if folder.is_dir() => self.copy_folder(folder, path)?,
                Origin::Disk(file) if file.is_file() => drop(self.add(path, &mut File::open(file)?, true)?),
                Origin::Disk(_) => {}
                Origin::Member(archive, index) => drop(archive.read(*index, |reader| self.add(path, reader, false))?),
            }
        }
        for _ in 0..DEEPEST_ZIP {
            let zips = std::mem::take(&mut self.zips);
            let in_folder = zips.iter().counts_by(|zip| zip.parent());
            for zip in &zips {
                // Two zip files may hold the same names.
                let home = if in_folder[&zip.parent()] > 1 { zip.with_extension("") } else { zip.with_file_name("") };
                let name = zip.file_name().unwrap_or_default();
                self.unzip(zip, &home).map_err(|error| io::Error::new(error.kind(), format!("{name:?}: {error}")))?;
            }
        }
        Ok(())
    }

    /// Links are not followed, since they could lead to another's files.
    fn copy_folder(&mut self, folder: &Path, home: &Path) -> io::Result<()> {
        let is_own = |file: &walkdir::DirEntry| file.depth() == 0 || !is_litter(file.path());
        for file in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_own) {
            // The bare error names no path of the coach's.
            let file = file.map_err(|error| error.into_io_error().unwrap_or(ErrorKind::InvalidData.into()))?;
            if file.file_type().is_file() {
                let path = home.join(file.path().strip_prefix(folder).unwrap_or(file.path()));
                self.add(&path, &mut File::open(file.path())?, false)?;
            }
        }
        Ok(())
    }

    fn unzip(&mut self, zip: &Path, home: &Path) -> io::Result<()> {
        let file = self.root.join(zip);
        let (archive, members) = match Archive::open(File::open(&file)?) {
            // Beside a program, a damaged zip file is only data.
            Err(_) if self.hashes.keys().any(|path| is_source(path)) => return Ok(()),
            opened => opened?,
        };
        // A program may read a zip file of data as it is. One of code counts by what it holds, however it was packed.
        if members.iter().any(|member| is_source(&member.path) || is_zip(&member.path)) {
            fs::remove_file(&file)?;
            self.hashes.remove(zip);
        }
        for member in members.iter().filter(|member| !member.is_folder) {
            let path = home.join(&member.path);
            if archive.read(member.index, |reader| self.add(&path, reader, false))? {
                self.packed.insert(path);
            }
        }
        Ok(())
    }

    /// Returns whether it was added. The first file of a name stays. A binary counts only if it was handed in alone.
    fn add(&mut self, path: &Path, reader: &mut dyn Read, is_alone: bool) -> io::Result<bool> {
        let too_many = || io::Error::other(format!("it has more than the limit of {MOST_FILES} files"));
        self.files_left = self.files_left.checked_sub(1).ok_or_else(too_many)?;
        let target = self.root.join(path);
        let mut contents = Vec::new();
        reader.take(4).read_to_end(&mut contents)?;
        if target.exists() || (!is_alone && executable::is_build_product(&contents)) {
            return Ok(false);
        }
        let bytes_left = if is_zip(path) { &mut self.zipped_bytes_left } else { &mut self.bytes_left };
        reader.take(*bytes_left + 1).read_to_end(&mut contents)?;
        let too_large = || io::Error::other(format!("it is larger than the limit of {LARGEST_ENTRY_MB} MB"));
        *bytes_left = bytes_left.checked_sub(contents.len() as u64).ok_or_else(too_large)?;
        fs::create_dir_all(target.parent().unwrap_or(&self.root))?;
        fs::write(target, &contents)?;
        self.hashes.insert(path.into(), Sha256::digest(&contents).to_vec());
        self.zips.extend(is_zip(path).then(|| path.into()));
        Ok(true)
    }
}
