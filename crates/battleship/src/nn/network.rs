//! A perceptron with two hidden layers that scores a shot.
//!
//! The weights lie in one row: the first layer's (bias, position, shot), the second's (bias, units), the output's.

use crate::simd::{F32x8, LANES};

/// The units of the two hidden layers.
pub const FIRST: usize = 48;
pub const SECOND: usize = 16;
/// The slope of a unit below zero.
pub const LEAK: f32 = 0.1;
/// The weights after the first layer's.
pub const TAIL: usize = (FIRST + 2) * SECOND;
/// Stored weights come in groups of letters: one that sets the group's step, then so many steps from `ZERO`.
pub const GROUP: usize = 16;
pub const ZERO: u8 = b'P';

#[derive(Clone)]
pub struct Network {
    pub weights: Vec<f32>,
}

/// Out of line, so that the sums stay in registers.
#[inline(never)]
fn layer<const UNITS: usize>(bias: &[f32], weights: &[f32], inputs: &[f32], leak: f32) -> [f32; UNITS] {
    let mut sums = [F32x8::splat(0.0); FIRST / LANES];
    for part in 0..UNITS / LANES {
        sums[part] = F32x8::load(bias, part * LANES);
    }
    for index in 0..inputs.len() {
        let row = &weights[index * UNITS..][..UNITS];
        for part in 0..UNITS / LANES {
            sums[part] = sums[part] + F32x8::load(row, part * LANES).times(inputs[index]);
        }
    }
    let mut units = [0.0; UNITS];
    for part in 0..UNITS / LANES {
        sums[part].max(sums[part].times(leak)).store(&mut units, part * LANES);
    }
    units
}

pub fn step_of(letter: u8) -> f32 {
    let root = f32::from(letter - b'"');
    root * root / 50_000.0
}

impl Network {
    pub const fn weight_count(inputs: usize) -> usize {
        (inputs + 1) * FIRST + TAIL
    }

    /// Panics if the weights are for another number of inputs.
    #[inline(never)]
    pub fn decode(text: &str, inputs: usize) -> Network {
        let (mut weights, mut step, mut letters) = (Vec::new(), 0.0, 0);
        for &letter in text.as_bytes() {
            if letter.is_ascii_graphic() {
                if letters % (GROUP + 1) == 0 {
                    step = step_of(letter);
                } else {
                    weights.push((f32::from(letter) - f32::from(ZERO)) * step);
                }
                letters += 1;
            }
        }
        assert!(weights.len() == Network::weight_count(inputs), "the weights are for other inputs");
        Network { weights }
    }

    /// The part of the first layer's sums that all shots in a position share.
    pub fn shared_sums(&self, position: &[f32]) -> [f32; FIRST] {
        layer(&self.weights, &self.weights[FIRST..], position, 1.0)
    }

    #[inline]
    pub fn hidden_layers(&self, shared: &[f32; FIRST], shot: &[f32]) -> ([f32; FIRST], [f32; SECOND]) {
        let (head, tail) = self.weights.split_at(self.weights.len() - TAIL);
        let first = layer(shared, &head[head.len() - shot.len() * FIRST..], shot, LEAK);
        (first, layer(tail, &tail[SECOND..], &first, LEAK))
    }

    #[inline(never)]
    pub fn score(&self, shared: &[f32; FIRST], shot: &[f32]) -> f32 {
        let output = &self.weights[self.weights.len() - SECOND..];
        let units = self.hidden_layers(shared, shot).1;
        let mut score = 0.0;
        for unit in 0..SECOND {
            score += units[unit] * output[unit];
        }
        score
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::inputs::{HUNT_INPUTS, TARGET_INPUTS};
    use crate::nn::weights::{HUNT_WEIGHTS, TARGET_WEIGHTS};

    #[test]
    fn the_stored_weights_fit_their_inputs() {
        assert_eq!(Network::decode(HUNT_WEIGHTS, HUNT_INPUTS).weights.len(), Network::weight_count(HUNT_INPUTS));
        assert_eq!(Network::decode(TARGET_WEIGHTS, TARGET_INPUTS).weights.len(), Network::weight_count(TARGET_INPUTS));
    }

    #[test]
    #[should_panic(expected = "the weights are for other inputs")]
    fn weights_of_another_width_are_refused() {
        Network::decode(HUNT_WEIGHTS, HUNT_INPUTS + 1);
    }
}
