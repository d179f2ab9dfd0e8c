//! A download becomes one tree of files, and the tree becomes students.

mod archive;
mod download;
mod litter;
mod sites;
mod tree;
mod unpack;

pub(crate) use download::{list_download, one_submission, Submission};
pub(crate) use unpack::{unpack, Unpacked};
