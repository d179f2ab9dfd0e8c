//! Small random costs, which vary a search's choices and can be made again from one number.

use crate::floor::Square;

/// The most that noise adds to a cost, in steps.
const LOUDEST_NOISE: f32 = 5.0;

/// Seeds a cost for each square. The default adds none.
#[derive(Clone, Copy, Default)]
pub struct Noise(pub u32);

impl Noise {
    pub fn at(self, square: Square) -> f32 {
        let mixed = (square.id() as u32 + 1).wrapping_mul(0x9E37_79B9) >> 7;
        let mixed = mixed.wrapping_mul(self.0).rotate_left(15).wrapping_mul(self.0);
        LOUDEST_NOISE * mixed as f32 / u32::MAX as f32
    }
}
