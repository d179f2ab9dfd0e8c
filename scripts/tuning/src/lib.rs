//! What the tuning programs share.

pub mod classes;
pub mod games;
