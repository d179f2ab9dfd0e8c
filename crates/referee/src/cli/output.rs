//! Standard output and error for the commands whose exit status is a verdict.

use grid::Failure;
use std::io::{self, ErrorKind, Write};

/// A reader that has gone, as in `| head`, is no failure and must not hide the verdict.
pub(super) fn print(text: impl AsRef<[u8]>) -> Result<(), Failure> {
    match io::stdout().write_all(text.as_ref()).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Failure::Output(error)),
        _ => Ok(()),
    }
}

pub(super) fn tell(text: impl AsRef<[u8]>) {
    let _ = io::stderr().write_all(text.as_ref());
}

pub(super) fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("the keys are strings") + "\n"
}
