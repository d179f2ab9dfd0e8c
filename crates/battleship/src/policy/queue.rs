//! Squares by falling score.

use crate::position::Square;
use std::collections::BinaryHeap;

/// Among equals the first in reading order leads: ties broken in order fall into a regular pattern.
#[derive(Default)]
pub struct ShotQueue(BinaryHeap<u64>);

impl ShotQueue {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The score must not be negative, since it is compared by its bits.
    #[inline(never)]
    pub fn push(&mut self, square: Square, score: f32) {
        self.0.push(u64::from(score.to_bits()) << 32 | u64::from(!(square as u32)));
    }

    #[inline(never)]
    pub fn pop(&mut self) -> Option<(Square, f32)> {
        let entry = self.0.pop()?;
        Some((!(entry as u32) as Square, f32::from_bits((entry >> 32) as u32)))
    }
}
