//! The policy networks: their inputs, their evaluation and their weights.

pub mod features;
pub mod inputs;
pub mod network;
pub mod target_features;
pub mod weights;
