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
mod naming;
mod own_file;
mod policy;
mod project;
mod python;
mod rust;
mod sources;

pub(crate) use builder::Builder;
pub(crate) use choice::{Choice, Provenance};
pub(crate) use language::{is_header, is_source, Language};
pub(crate) use naming::{is_conventional, without_version};
pub(crate) use policy::Owner;
pub(crate) use sources::Sources;
