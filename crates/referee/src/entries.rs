//! From a course's download to one built program for each student.

mod archive;
mod download;
mod litter;
mod sites;
mod unpack;
mod upload;

pub(crate) use download::{list_download, one_submission};
pub(crate) use unpack::{unpack, Unpacked};
pub(crate) use upload::Submission;
