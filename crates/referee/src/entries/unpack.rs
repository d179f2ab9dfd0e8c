//! Copies a submission into a folder of its own, unpacks its archives there, and keeps it within the limits.

use super::archive::{is_archive, members};
use super::litter::own_files;
use super::submission::Submission;
use crate::contest::PassedOver;
use crate::executable;
use crate::process::Folder;
use crate::toolchains::{is_source, Provenance, Sources};
use grid::Failure;
use itertools::Itertools;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const LARGEST_ENTRY_MB: u64 = 64;
const MOST_FILES: usize = 10_000;
/// A compressed tar file may also hold what does not count, such as a virtual environment.
const LARGEST_TAR_MB: u64 = 512;
/// An archive within so many others stays packed.
const DEEPEST_ARCHIVE: usize = 3;
const PACKED: [&str; 5] = ["rar", "7z", "gz", "xz", "bz2"];

pub(crate) struct Unpacked {
    pub sources: Sources,
    /// A hash of the files' names and contents.
    pub fingerprint: String,
    /// What could not be copied may hold one.
    pub holds_program: bool,
    /// Why there is nothing to build.
    pub obstacle: Option<String>,
    /// The roster's, under the name that it has among the sources.
    pub program: Option<String>,
}

struct Copier {
    sources: Sources,
    /// Those yet to be unpacked.
    archives: Vec<PathBuf>,
    program: Option<PathBuf>,
    files_left: usize,
    bytes_left: u64,
    packed_bytes_left: u64,
}

pub(crate) fn unpack(submission: &Submission) -> Result<Unpacked, Failure> {
    let folder = Arc::new(Folder::new()?);
    let root = folder.path().join("entry");
    let mut copier = Copier {
        sources: Sources { folder, root, files: BTreeMap::new(), provenance: Provenance::default() },
        archives: Vec::new(),
        program: submission.program.as_ref().map(PathBuf::from),
        files_left: MOST_FILES,
        bytes_left: LARGEST_ENTRY_MB << 20,
        packed_bytes_left: LARGEST_ENTRY_MB << 20,
    };
    let obstacle = match copier.copy_all(submission) {
        Ok(()) => None,
        Err(error) if is_referees_fault(&error) => return Err(Failure::cannot("copy an entry", error)),
        Err(error) => Some(format!("the entry cannot be unpacked: {error}")),
    };
    let Copier { sources, program, .. } = copier;
    let mut hash = Sha256::new();
    for (path, contents) in &sources.files {
        hash.update([path.as_os_str().as_encoded_bytes(), b"\0", contents].concat());
    }
    hash.update(obstacle.as_deref().unwrap_or_default());
    let fingerprint = hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    let holds_program = obstacle.is_some() || sources.has_code() || !sources.provenance.unreadable.is_empty();
    let obstacle = if holds_program { obstacle } else { Some("there is no source file and no script".into()) };
    let program = program.map(|file| file.display().to_string());
    Ok(Unpacked { sources, fingerprint, holds_program, obstacle, program })
}

/// As `mine.py.txt` is.
fn is_disguised(file: &Path) -> bool {
    !is_source(file) && is_source(&file.with_extension(""))
}

fn is_referees_fault(error: &io::Error) -> bool {
    let is_out_of_descriptors = rustix::io::Errno::from_io_error(error) == Some(rustix::io::Errno::MFILE);
    is_out_of_descriptors || matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
}

fn past_limit(cause: String) -> io::Error {
    io::Error::new(ErrorKind::FileTooLarge, cause)
}

impl Copier {
    fn copy_all(&mut self, submission: &Submission) -> io::Result<()> {
        for (node, is_alone) in &submission.files {
            node.read(|reader| self.add(&node.path, reader, *is_alone))?;
        }
        for _ in 0..DEEPEST_ARCHIVE {
            let archives = std::mem::take(&mut self.archives);
            let in_folder = archives.iter().counts_by(|archive| archive.parent());
            for archive in &archives {
                // Two archives may hold the same names.
                let is_alone = in_folder[&archive.parent()] == 1;
                let home = if is_alone { archive.with_file_name("") } else { archive.with_extension("") };
                let name = archive.file_name().unwrap_or_default();
                self.open(archive, &home)
                    .map_err(|error| io::Error::new(error.kind(), format!("{name:?}: {error}")))?;
            }
        }
        submission.versions.iter().try_for_each(|(plain, versions)| self.name_plainly(plain, versions))?;
        let Sources { root, files, provenance, .. } = &mut self.sources;
        let is_named = |file: &&PathBuf| {
            self.program.as_ref().is_some_and(|named| [*file, &file.with_extension("")].contains(&named))
        };
        let is_hidden = |file: &&PathBuf| is_disguised(file) && !root.join(file.with_extension("")).exists();
        if let Some(file) = files.keys().filter(is_named).find(is_hidden).cloned() {
            let plain = self.program.insert(file.with_extension(""));
            fs::copy(root.join(&file), root.join(&plain))?;
            files.insert(plain.clone(), files[&file].clone());
        }
        let is_packed = |file: &Path| {
            file.extension().is_some_and(|own| PACKED.iter().any(|known| own.eq_ignore_ascii_case(known)))
        };
        for file in files.keys().filter(|file| !is_archive(file) && (is_packed(file) || is_disguised(file))) {
            let reason =
                if is_packed(file) { "only zip and tar.gz files are unpacked" } else { "its name is no source's" };
            provenance.unreadable.push(PassedOver { file: file.display().to_string(), reason: reason.into() });
        }
        Ok(())
    }

    fn open(&mut self, archive: &Path, home: &Path) -> io::Result<()> {
        let file = self.sources.root.join(archive);
        let mut has_code = false;
        let opened = members(&file, LARGEST_TAR_MB << 20).and_then(|nodes| {
            let (nodes, _) = own_files(nodes);
            has_code = nodes.iter().any(|node| is_source(&node.path) || is_archive(&node.path));
            // A file of the same name may be another version, and neither must hide the other.
            let clashes = nodes.iter().any(|node| self.sources.files.contains_key(&home.join(&node.path)));
            let home = if clashes { &archive.with_extension("") } else { home };
            nodes.iter().try_for_each(|node| node.read(|reader| self.add(&home.join(&node.path), reader, false)))
        });
        // A program may read an archive of data as it is. One of code counts by what it holds, however it was packed.
        if has_code {
            fs::remove_file(&file)?;
            self.sources.files.remove(archive);
        }
        match opened {
            Err(error) if !has_code && error.kind() != ErrorKind::FileTooLarge && !is_referees_fault(&error) => {
                let reason = format!("it cannot be opened: {error}");
                self.sources.provenance.unreadable.push(PassedOver { file: archive.display().to_string(), reason });
                Ok(())
            }
            opened => opened,
        }
    }

    /// A number in a name may be Canvas's or the student's own. So every file stays, and the latest gets `plain` too.
    fn name_plainly(&mut self, plain: &Path, versions: &[PathBuf]) -> io::Result<()> {
        let Sources { root, files, provenance, .. } = &mut self.sources;
        for older in versions.iter().skip(1).filter(|older| **older != versions[0]) {
            let is_its_own = |file: &&PathBuf| *file == older || file.starts_with(older.with_extension(""));
            provenance.superseded.extend(files.keys().filter(is_its_own).cloned());
        }
        if let Some(hash) = files.get(&versions[0]).cloned().filter(|_| !root.join(plain).exists()) {
            fs::copy(root.join(&versions[0]), root.join(plain))?;
            files.insert(plain.into(), hash);
            self.program.iter_mut().filter(|named| **named == versions[0]).for_each(|named| *named = plain.into());
            // The source is built once, under the plain name.
            files.retain(|file, _| *file != versions[0] || !is_source(file));
        }
        Ok(())
    }

    /// The first file of a name stays. A binary counts only if it was handed in alone.
    fn add(&mut self, path: &Path, reader: &mut dyn Read, is_alone: bool) -> io::Result<()> {
        let too_many = || past_limit(format!("it has more than the limit of {MOST_FILES} files"));
        self.files_left = self.files_left.checked_sub(1).ok_or_else(too_many)?;
        let target = self.sources.root.join(path);
        let mut contents = Vec::new();
        reader.take(4).read_to_end(&mut contents)?;
        if target.exists() || (!is_alone && executable::is_build_product(&contents)) {
            return Ok(());
        }
        let bytes_left = if is_archive(path) { &mut self.packed_bytes_left } else { &mut self.bytes_left };
        reader.take(*bytes_left + 1).read_to_end(&mut contents)?;
        let too_large = || past_limit(format!("it is larger than the limit of {LARGEST_ENTRY_MB} MB"));
        *bytes_left = bytes_left.checked_sub(contents.len() as u64).ok_or_else(too_large)?;
        fs::create_dir_all(target.parent().unwrap_or(&target))?;
        fs::write(target, &contents)?;
        self.sources.files.insert(path.into(), Sha256::digest(&contents).to_vec());
        self.archives.extend(is_archive(path).then(|| path.into()));
        Ok(())
    }
}
