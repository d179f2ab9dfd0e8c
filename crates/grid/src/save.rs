//! Writes a file whole or not at all.

use super::Failure;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

/// Refuses an output that is one of the inputs, under whatever name.
pub fn guard_inputs(output: &Path, inputs: &[&Path]) -> Result<(), Failure> {
    match output.canonicalize() {
        Ok(real) if inputs.iter().any(|input| input.canonicalize().ok().as_ref() == Some(&real)) => {
            Err(Failure::in_file(output, "this is an input too, and would be overwritten"))
        }
        _ => Ok(()),
    }
}

/// Replaces a file, unless it is one of the inputs. If writing fails, what was there stays.
pub fn save(output: &Path, inputs: &[&Path], contents: &[u8]) -> Result<(), Failure> {
    guard_inputs(output, inputs)?;
    replace(output, contents).map_err(|error| Failure::in_file(output, error))
}

fn replace(output: &Path, contents: &[u8]) -> io::Result<()> {
    // A device or a pipe can't be renamed over, and holds nothing to lose.
    if output.exists() && !output.is_file() {
        return File::create(output)?.write_all(contents);
    }
    let target = output.canonicalize().unwrap_or_else(|_| output.to_path_buf());
    let draft = target.with_file_name(format!(".draft-{}", std::process::id()));
    let mut file = OpenOptions::new().write(true).create_new(true).open(&draft)?;
    let written = file.write_all(contents).and_then(|()| file.sync_all()).and_then(|()| fs::rename(&draft, target));
    if written.is_err() {
        let _ = fs::remove_file(&draft);
    }
    written
}
