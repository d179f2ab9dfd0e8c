//! Whether a file can be run, and if not, why. The system's own error for a bad script is "No such file".

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Zip, gzip, 7z and RAR.
const ARCHIVE_MARKS: [&[u8]; 4] = [b"PK\x03\x04", b"\x1F\x8B", b"7z\xBC\xAF", b"Rar!"];
/// Linux, Windows, macOS and Java.
const BINARY_MARKS: [&[u8]; 4] = [b"\x7FELF", b"MZ\x90", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE"];
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

pub(crate) fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

pub(crate) fn is_on_path(name: &OsStr) -> bool {
    !name.as_bytes().contains(&b'/') && which::which(name).is_ok()
}

fn head(path: &Path) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    File::open(path)?.take(256).read_to_end(&mut head)?;
    Ok(head)
}

/// What follows `#!` on the first line. Rust's `#![...]` is none.
fn interpreter_line(head: &[u8]) -> Option<&[u8]> {
    head.strip_prefix(b"#!").filter(|rest| !rest.starts_with(b"["))?.split(|&byte| byte == b'\n').next()
}

pub(crate) fn is_archive(path: &Path) -> bool {
    head(path).is_ok_and(|head| ARCHIVE_MARKS.iter().any(|mark| head.starts_with(mark)))
}

/// Takes the start of a file.
pub(crate) fn is_build_product(start: &[u8]) -> bool {
    BINARY_MARKS.iter().any(|mark| start.starts_with(mark))
}

/// Whether it starts as a script or a binary does.
pub(crate) fn is_program(path: &Path) -> bool {
    head(path).is_ok_and(|head| {
        let is_script = interpreter_line(head.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&head)).is_some();
        is_script || head.starts_with(b"\x7FELF") || (is_executable(path) && head.contains(&0) && !is_archive(path))
    })
}

/// A run bit alone says little: every file that was copied from Windows has one.
pub(crate) fn runs_as_it_is(path: &Path) -> bool {
    is_executable(path) && is_program(path)
}

/// Why the file cannot be built, if it is a source, or else run.
pub(crate) fn obstacle(path: &Path, is_source: bool) -> Option<String> {
    let head = match head(path) {
        Ok(_) if is_source => return None,
        Ok(head) => head,
        Err(_) if is_executable(path) && !is_source => return None,
        Err(error) => return Some(format!("{path:?} cannot be read: {error}")),
    };
    if is_archive(path) {
        return Some(format!("{path:?} is an archive; type --entry before it, or for a jar type \"java -jar FILE\""));
    }
    if !is_executable(path) {
        return Some(format!("{path:?} is not executable, and no source file of a known language; try chmod +x"));
    }
    if head.starts_with(BYTE_ORDER_MARK) {
        return Some(format!("{path:?} starts with a byte-order mark, which hides its #! line; save it without one"));
    }
    let line = interpreter_line(&head)?;
    if line.ends_with(b"\r") {
        return Some(format!("{path:?} has Windows line ends (CRLF), which break its #! line; save it with LF"));
    }
    let interpreter = Path::new(OsStr::from_bytes(line.trim_ascii().split(u8::is_ascii_whitespace).next()?));
    (!is_executable(interpreter))
        .then(|| format!("the #! line of {path:?} names {interpreter:?}, which is not installed"))
}
