//! From a player's files to the one program that plays.
//!
//! No pattern is matched against the text of a source: each toolchain says which of them can start.

mod builder;
mod c;
mod candidate;
mod choice;
mod diagnostics;
mod installed;
mod java;
mod language;
mod own_file;
mod policy;
mod precedence;
mod project;
mod python;
mod rust;
mod sources;

pub(crate) use builder::Builder;
pub(crate) use choice::Choice;
pub(crate) use language::{is_header, is_source, Language};
pub(crate) use policy::Owner;
pub(crate) use precedence::is_conventional;
pub(crate) use sources::Sources;
