//! A download becomes one tree of files, and the tree becomes students.

mod archive;
mod download;
mod litter;
mod roster;
mod sites;
mod submission;
mod tree;
mod unpack;

pub(crate) use download::list_downloads;
pub(crate) use roster::{roster_csv, Roster};
pub(crate) use submission::{one_submission, Submission};
pub(crate) use unpack::{unpack, Unpacked};
