//! Boards: their rules, their files and their generator.

pub(crate) mod board;
pub(crate) mod builtin;
pub(crate) mod file;
pub(crate) mod generate;
mod occupancy;
mod packing;
