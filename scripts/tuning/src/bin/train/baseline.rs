//! A baseline that takes most of the variance out of a game.
//!
//! One shot is better than another by hundredths of a miss, while a lucky hit is worth several. So the critic
//! also values the replies that did not come, and a shot is judged by the mean over all replies.
//!
//! That mean is right only if the chances are. A policy learns to exploit their errors, and then plays a jammed fleet
//! 5% worse than the heuristic that it started from. So the other replies count only as far as the chances are trusted.

use crate::critic;
use crate::forecast::{self, Chances};
use crate::model::Model;
use battleship::tuning::{target_placements, Features, Position, Reply, Square};

pub struct Baseline {
    /// In the chances of the replies, from 0 to 1.
    pub trust: f32,
    chance_of_actual: f32,
    /// The other replies' misses from this turn on, each times its chance.
    others: f32,
}

impl Baseline {
    pub fn new(
        position: &Position,
        square: Square,
        actual: Reply,
        chances: Chances,
        critic: &Model,
        uniform: f32,
        scratch: &mut Features,
    ) -> Baseline {
        let mut baseline = Baseline { trust: forecast::trust(position), chance_of_actual: 1.0, others: 0.0 };
        for reply in [Reply::Water, Reply::Hit, Reply::Sunk] {
            let chance = baseline.trust * chances.of(reply);
            if reply == actual || chance < 1e-4 {
                continue;
            }
            let mut after = position.clone();
            after.record(square, reply);
            let target = if after.hits().is_empty() { Vec::new() } else { target_placements(&after) };
            if after.is_contradicted() || target.is_empty() != after.hits().is_empty() {
                continue;
            }
            baseline.chance_of_actual -= chance;
            baseline.others += chance * f32::from(reply == Reply::Water);
            if after.ships_left() > 0 {
                scratch.refresh(&after, uniform);
                let (inputs, scale) = critic::describe(&after, scratch, &target);
                baseline.others += chance * critic::misses(critic, &inputs, scale);
            }
        }
        baseline
    }

    /// The misses to expect from this turn on, given those that followed the actual reply.
    pub fn without(&self, actual: f32) -> f32 {
        self.chance_of_actual * actual + self.others
    }
}
