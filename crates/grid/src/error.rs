//! Why a command could not do its job.

use std::{fmt, io};

/// Input that can't be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    /// Counted from 1.
    pub line: u64,
    /// What is wrong there.
    pub cause: String,
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}

#[cfg(not(judge))]
impl std::error::Error for InputError {}

/// What ends a command early.
#[derive(Debug)]
#[non_exhaustive]
pub enum Failure {
    /// The input is at fault.
    Input(InputError),
    /// The output could not be written.
    Output(io::Error),
    /// The arguments, or a file that they name, can't be used.
    Usage(String),
    /// Another request to the operating system failed.
    System(io::Error),
}

impl Failure {
    /// A fault in a file, or with it. The path `-` is standard input.
    pub fn in_file(path: &std::path::Path, cause: impl fmt::Display) -> Failure {
        Failure::Usage(if path.as_os_str() == "-" { cause.to_string() } else { format!("{path:?}: {cause}") })
    }

    /// A failed request to the operating system. `action` completes "cannot ...".
    pub fn cannot(action: impl fmt::Display, error: io::Error) -> Failure {
        Failure::System(io::Error::new(error.kind(), format!("cannot {action}: {error}")))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Failure::Input(error) => error.fmt(f),
            Failure::Output(error) => write!(f, "cannot write the output: {error}"),
            Failure::Usage(cause) => f.write_str(cause),
            Failure::System(error) => error.fmt(f),
        }
    }
}

#[cfg(not(judge))]
impl std::error::Error for Failure {}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Failure {
        Failure::Input(error)
    }
}

/// A bare error does not say what failed, so it counts as `Output` only if nothing but writing can cause it.
#[cfg(not(judge))]
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe | io::ErrorKind::WriteZero => Failure::Output(error),
            _ => Failure::System(error),
        }
    }
}

/// Foreign text for a message: in quotes, cut short, with control characters escaped.
pub fn quoted(text: &[u8]) -> String {
    let shown = &text[..text.len().min(40)];
    format!("{:?}{}", String::from_utf8_lossy(shown), if shown.len() < text.len() { "..." } else { "" })
}
