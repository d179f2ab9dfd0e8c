//! Writes a file whole or not at all.

use super::Failure;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// Refuses an output that is one of the inputs, under whatever name.
pub fn guard_inputs(output: &Path, inputs: &[&Path]) -> Result<(), Failure> {
    match output.canonicalize() {
        Ok(real) if inputs.iter().any(|input| input.canonicalize().ok().as_ref() == Some(&real)) => {
            Err(Failure::in_file(output, "this is an input too, and would be overwritten"))
        }
        _ => Ok(()),
    }
}

/// The endings of programs' sources, in the languages that contests take.
const SOURCE_EXTENSIONS: &str = "c cc cpp cxx c++ h hh hpp hxx inc tpp rs py java js mjs ts go kt scala cs fs hs ml \
    pas pl php rb sh lua jl r d nim swift zig";

/// Refuses an output that would replace a program or its source, as when an option's file name was forgotten.
pub fn guard_programs(output: &Path) -> Result<(), Failure> {
    let extension = output.extension().unwrap_or_default();
    let is_source = SOURCE_EXTENSIONS.split(' ').any(|known| extension.eq_ignore_ascii_case(known));
    let start = start_of(output);
    let is_runnable = start.starts_with(b"#!") || start.starts_with(b"\x7FELF");
    if output.is_file() && (is_source || is_runnable) {
        return Err(Failure::in_file(output, "this is a program or its source, and would be overwritten"));
    }
    Ok(())
}

/// Enough of a file to tell its kind. It is empty for what is no readable file, so that no pipe is opened.
pub fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start));
    }
    start
}

/// For a name that the user did not type: the first of `NAME.EXT`, `NAME-2.EXT` and so on that is free or may be replaced.
pub fn untaken_name(wanted: &Path, may_replace: impl Fn(&Path) -> bool) -> PathBuf {
    let mut path = wanted.to_path_buf();
    let mut number = 1;
    while path.symlink_metadata().is_ok() && !may_replace(&path) {
        number += 1;
        path = with_suffix(wanted, &format!("-{number}"));
    }
    path
}

/// Puts the suffix before the extension, so that the file still opens in its program.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_os_string();
    name.push(suffix);
    if let Some(extension) = path.extension() {
        name.push(".");
        name.push(extension);
    }
    path.with_file_name(name)
}

/// Replaces a file, unless it is one of the inputs. If writing fails, what was there stays.
pub fn save(output: &Path, inputs: &[&Path], contents: &[u8]) -> Result<(), Failure> {
    let mut draft = Draft::create(output, inputs)?;
    draft.write_all(contents).and_then(|()| draft.commit()).map_err(|error| {
        draft.discard();
        unwritable(output, error)
    })
}

fn unwritable(path: &Path, error: io::Error) -> Failure {
    Failure::in_file(path, format_args!("cannot write it: {error}"))
}

/// A file that is written as `NAME.PID.partial`, and takes its own name at `commit`.
pub struct Draft {
    file: File,
    path: PathBuf,
    /// `None` once the file has its own name.
    target: Option<PathBuf>,
}

impl Draft {
    /// Refuses an output that is one of the inputs.
    pub fn create(output: &Path, inputs: &[&Path]) -> Result<Draft, Failure> {
        guard_inputs(output, inputs)?;
        // A device or a pipe can't be renamed over, and holds nothing to lose.
        if output.exists() && !output.is_file() {
            let file = File::create(output).map_err(|error| unwritable(output, error))?;
            return Ok(Draft { file, path: output.into(), target: None });
        }
        let target = output.canonicalize().unwrap_or_else(|_| output.into());
        // A long name is cut, to leave room for the suffix.
        let name: String = target.file_name().unwrap_or_default().to_string_lossy().chars().take(50).collect();
        let path = target.with_file_name(format!("{name}.{}.partial", std::process::id()));
        let file = File::options().write(true).create_new(true).open(&path);
        Ok(Draft { file: file.map_err(|error| unwritable(output, error))?, path, target: Some(target) })
    }

    /// Where the contents are now.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Puts the file in place of any older one. Writing may go on.
    pub fn commit(&mut self) -> io::Result<()> {
        if let Some(target) = &self.target {
            self.file.sync_all()?;
            fs::rename(&self.path, target)?;
            self.path = target.clone();
        }
        self.target = None;
        Ok(())
    }

    /// Like `commit`, but under another name, so that the older file stays.
    pub fn commit_as(&mut self, name: PathBuf) -> io::Result<()> {
        self.target = self.target.take().map(|_| name);
        self.commit()
    }

    /// Whether `commit` would replace an older file.
    pub fn would_replace(&self) -> bool {
        self.target.as_ref().map_or(false, |target| target.exists())
    }

    /// A second handle on it.
    pub fn handle(&self) -> io::Result<File> {
        self.file.try_clone()
    }

    /// Removes the file, unless it was committed.
    pub fn discard(&self) {
        if self.target.is_some() {
            let _ = fs::remove_file(&self.path);
        }
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
