//! Updates and stores the weights of one network.

use crate::model::Model;
use crate::optimiser::Optimiser;
use battleship::tuning::{FIRST, SECOND, TAIL};
use gridworks_tuning::weights::LARGEST_WEIGHT;
use rand::Rng;

pub struct Learner {
    pub model: Model,
    layers: [Optimiser; 3],
}

impl Learner {
    /// Random weights with an output near zero, but for a path that passes the `favoured` input straight to it.
    pub fn new(inputs: usize, favoured: Option<usize>, random: &mut impl Rng) -> Learner {
        let head = (inputs + 1) * FIRST;
        let output = head + TAIL - SECOND;
        let mut weights: Vec<f32> = (0..output).map(|_| random.random_range(-0.25..0.25)).collect();
        weights.extend((0..SECOND).map(|_| random.random_range(-0.05..0.05)));
        if let Some(input) = favoured {
            weights[(input + 1) * FIRST] = 3.0;
            weights[head + SECOND] = 1.5;
            weights[output] = 1.5;
        }
        let layers = [(FIRST, inputs + 1), (SECOND, FIRST + 1), (1, SECOND)]
            .map(|(units, inputs)| Optimiser::new(units, inputs));
        Learner { model: Model { weights }, layers }
    }

    /// One step up the sum of the gradients.
    pub fn step<'a>(&mut self, gradients: impl Iterator<Item = &'a [f32]> + Clone, rate: f32) {
        let weights = &mut self.model.weights;
        let sum: Vec<f32> =
            (0..weights.len()).map(|index| gradients.clone().map(|gradient| gradient[index]).sum()).collect();
        let mut start = 0;
        for layer in &mut self.layers {
            let part = start..start + layer.weights();
            start = part.end;
            layer.step(&mut weights[part.clone()], &sum[part], rate);
        }
        weights.iter_mut().for_each(|weight| *weight = weight.clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT));
    }

    pub fn save(&self) -> String {
        self.model.weights.iter().map(f32::to_string).collect::<Vec<_>>().join(" ") + "\n"
    }

    pub fn load(&mut self, line: &str) {
        let weights: Vec<f32> = line.split(' ').map(|word| word.parse().expect("a checkpoint holds numbers")).collect();
        assert_eq!(weights.len(), self.model.weights.len(), "the checkpoint is for other features");
        self.model.weights = weights;
    }
}
