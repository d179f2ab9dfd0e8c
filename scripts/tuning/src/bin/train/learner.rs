//! Backpropagation and storage for the player's network.

use crate::optimiser::Optimiser;
use battleship::tuning::{step_of, Network, FIRST, GROUP, LEAK, SECOND, TAIL, ZERO};
use rand::Rng;

/// The letters on either side of `ZERO`, and the largest weight that they can store.
const MOST_STEPS: f32 = 45.0;
const LIMIT: f32 = 7.5;

pub struct Learner {
    pub network: Network,
    layers: [Optimiser; 3],
}

impl Learner {
    /// Random weights, but for a path that passes the `favoured` input straight to the output.
    pub fn new(inputs: usize, favoured: Option<usize>, random: &mut impl Rng) -> Learner {
        let head = (inputs + 1) * FIRST;
        let mut weights: Vec<f32> = (0..head + TAIL).map(|_| random.random_range(-0.25..0.25)).collect();
        if let Some(input) = favoured {
            weights[(input + 1) * FIRST] = 3.0;
            weights[head + SECOND] = 1.5;
            weights[head + TAIL - SECOND] = 1.5;
        }
        let layers = [(FIRST, inputs + 1), (SECOND, FIRST + 1), (1, SECOND)]
            .map(|(units, inputs)| Optimiser::new(units, inputs));
        Learner { network: Network { weights }, layers }
    }

    /// One step up the sum of the gradients.
    pub fn step<'a>(&mut self, gradients: impl Iterator<Item = &'a [f32]> + Clone, rate: f32) {
        let weights = &mut self.network.weights;
        let sum: Vec<f32> =
            (0..weights.len()).map(|index| gradients.clone().map(|gradient| gradient[index]).sum()).collect();
        let mut start = 0;
        for layer in &mut self.layers {
            let part = start..start + layer.weights();
            start = part.end;
            layer.step(&mut weights[part.clone()], &sum[part], rate);
        }
        weights.iter_mut().for_each(|weight| *weight = weight.clamp(-LIMIT, LIMIT));
    }

    /// The inverse of `Network::decode`.
    pub fn encode(&self) -> String {
        let letters = |group: &[f32]| {
            let largest = group.iter().fold(0.0, |most, weight| weight.abs().max(most));
            let scale = (b'#'..b'~').find(|&letter| step_of(letter) * MOST_STEPS >= largest).unwrap_or(b'~');
            let levels = group.iter().map(|weight| ((weight / step_of(scale)).round() + f32::from(ZERO)) as u8);
            [scale].into_iter().chain(levels).map(char::from).collect::<String>()
        };
        let line = |weights: &[f32]| weights.chunks(GROUP).map(letters).collect::<String>() + "\n";
        self.network.weights.chunks(7 * GROUP).map(line).collect()
    }

    pub fn save(&self) -> String {
        self.network.weights.iter().map(f32::to_string).collect::<Vec<_>>().join(" ") + "\n"
    }

    pub fn load(&mut self, line: &str) {
        let weights: Vec<f32> = line.split(' ').map(|word| word.parse().expect("a checkpoint holds numbers")).collect();
        assert_eq!(weights.len(), self.network.weights.len(), "the checkpoint is for other features");
        self.network.weights = weights;
    }
}

/// Adds `factor` times the gradient of the network's score to `sums`.
pub fn backpropagate(network: &Network, shared: &[f32], shot: &[f32], factor: f32, sums: &mut [f32]) {
    let (first_units, second_units) = network.hidden_layers(&network.shared_sums(shared), shot);
    let slope = |unit: f32| if unit > 0.0 { 1.0 } else { LEAK };
    let (second, output) = network.weights[network.weights.len() - TAIL..].split_at(TAIL - SECOND);
    let second_error: [f32; SECOND] = std::array::from_fn(|unit| factor * output[unit] * slope(second_units[unit]));
    let first_error: [f32; FIRST] = std::array::from_fn(|unit| {
        let row = &second[(unit + 1) * SECOND..][..SECOND];
        slope(first_units[unit]) * row.iter().zip(&second_error).map(|(weight, error)| weight * error).sum::<f32>()
    });
    let (first, tail) = sums.split_at_mut(sums.len() - TAIL);
    let (second, output) = tail.split_at_mut(TAIL - SECOND);
    add_outer(first, [1.0].iter().chain(shared).chain(shot), &first_error);
    add_outer(second, [1.0].iter().chain(&first_units), &second_error);
    add_outer(output, [factor].iter(), &second_units);
}

fn add_outer<'a, const UNITS: usize>(rows: &mut [f32], inputs: impl Iterator<Item = &'a f32>, errors: &[f32; UNITS]) {
    for (row, input) in rows.chunks_exact_mut(UNITS).zip(inputs) {
        row.iter_mut().zip(errors).for_each(|(weight, error)| *weight += input * error);
    }
}
