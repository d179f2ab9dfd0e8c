//! A perceptron with two hidden layers that scores a shot.
//!
//! The weights lie in one row: the first layer's (bias, position, shot), the second's (bias, units), the output's.

use super::plane::{Lane, LANES};

pub const WIDE: usize = 48;
pub const NARROW: usize = 16;
pub const LEAK: f32 = 0.1;
/// Stored weights come in groups of letters: one that sets the group's step, then so many steps from `ZERO`.
pub const GROUP: usize = 16;
pub const ZERO: u8 = b'P';
pub const TAIL: usize = (WIDE + 2) * NARROW;

#[derive(Clone)]
pub struct Network {
    pub weights: Vec<f32>,
}

/// Out of line, so that the sums stay in registers.
#[inline(never)]
fn layer<const UNITS: usize>(bias: &[f32], weights: &[f32], inputs: &[f32], leak: f32) -> [f32; UNITS] {
    let (mut sums, mut units) = ([Lane::default(); WIDE / LANES], [0.0; UNITS]);
    let mut add = |row: &[f32], input: f32| {
        for (part, sum) in sums[..UNITS / LANES].iter_mut().enumerate() {
            *sum = *sum + Lane::load(row, part * LANES).times(input);
        }
    };
    add(bias, 1.0);
    for (row, &input) in weights.chunks_exact(UNITS).zip(inputs) {
        add(row, input);
    }
    for (part, sum) in units.chunks_exact_mut(LANES).zip(sums) {
        part.copy_from_slice(&sum.max(sum.times(leak)).0);
    }
    units
}

pub fn step_of(letter: u8) -> f32 {
    f32::from(letter - b'"').powi(2) / 50_000.0
}

impl Network {
    pub fn decode(text: &str) -> Network {
        let letters: Vec<u8> = text.bytes().filter(u8::is_ascii_graphic).collect();
        let mut weights = Vec::new();
        for group in letters.chunks(GROUP + 1) {
            weights.extend(group[1..].iter().map(|&letter| (f32::from(letter) - f32::from(ZERO)) * step_of(group[0])));
        }
        Network { weights }
    }

    /// The part of the first layer that all shots in a position share.
    pub fn prime(&self, position: &[f32]) -> [f32; WIDE] {
        layer(&self.weights, &self.weights[WIDE..], position, 1.0)
    }

    #[inline(always)]
    pub fn layers(&self, primed: &[f32; WIDE], shot: &[f32]) -> ([f32; WIDE], [f32; NARROW]) {
        let (head, tail) = self.weights.split_at(self.weights.len() - TAIL);
        let wide = layer(primed, &head[head.len() - shot.len() * WIDE..], shot, LEAK);
        (wide, layer(tail, &tail[NARROW..], &wide, LEAK))
    }

    pub fn score(&self, primed: &[f32; WIDE], shot: &[f32]) -> f32 {
        let output = &self.weights[self.weights.len() - NARROW..];
        self.layers(primed, shot).1.iter().zip(output).map(|(unit, weight)| unit * weight).sum()
    }
}
