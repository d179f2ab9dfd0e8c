//! All that decides one plan of the dispatcher.

use super::weights::StepWeights;
use crate::floor::{Square, UNREACHABLE};
use crate::noise::Noise;
use crate::position::{Position, Rank};
use crate::tunable::Tunable;
use rand::seq::IndexedRandom;
use rand::Rng;
use std::sync::Arc;

/// The most that one change moves a pallet's priority, in cells.
const LARGEST_PROMOTION: f32 = 6.0;
const WEIGHT_SPREAD: f32 = 0.3;

#[derive(Clone)]
pub struct PalletChoices {
    pub door: Square,
    pub priority: f32,
    /// By its distance from the door. Shared, so that a change copies one pallet's and no more.
    noises: Arc<Vec<Noise>>,
}

impl PalletChoices {
    pub fn noise(&self, distance: usize) -> Noise {
        self.noises.get(distance).copied().unwrap_or_default()
    }
}

#[derive(Clone)]
pub struct Choices {
    pub weights: StepWeights,
    pallets: Vec<PalletChoices>,
}

impl Choices {
    pub fn new(start: &Position, weights: StepWeights) -> Choices {
        let noises = Arc::new(Vec::new());
        let plain = |place| PalletChoices { door: start.floor().door_of(place), priority: 0.0, noises: noises.clone() };
        Choices { weights, pallets: start.waiting().map(plain).collect() }
    }

    pub fn of(&self, rank: Rank) -> &PalletChoices {
        &self.pallets[rank as usize]
    }

    pub fn varied(&self, start: &Position, random: &mut impl Rng) -> Choices {
        let floor = start.floor();
        let mut varied = self.clone();
        let rank = random.random_range(0..self.pallets.len());
        let pallet = &mut varied.pallets[rank];
        match random.random_range(0..20) {
            0 => varied.weights = self.weights.varied(WEIGHT_SPREAD, random),
            1 if floor.doors().len() > 1 => {
                let door = floor.doors().choose(random).filter(|&&door| floor.gap(pallet.door, door) < UNREACHABLE);
                pallet.door = *door.unwrap_or(&pallet.door);
            }
            2..=4 if self.pallets.len() > 1 => {
                pallet.priority += random.random_range(-LARGEST_PROMOTION..LARGEST_PROMOTION);
            }
            _ => {
                let distance = random.random_range(1..=floor.gap(start.places()[rank], pallet.door).max(1));
                let noises = Arc::make_mut(&mut pallet.noises);
                noises.resize(noises.len().max(distance + 1), Noise::default());
                noises[distance] = if random.random_ratio(1, 4) { Noise::default() } else { Noise(random.random()) };
            }
        }
        varied
    }
}
