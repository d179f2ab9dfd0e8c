//! The chances of each reply to a shot.
//!
//! The baseline leaves out the luck of a reply, which is right only if these chances are true. The player's marginals
//! are rough among many ships, and a policy that learns from them plays worse in a jammed fleet than the heuristic that
//! it started from. So a network, the reply model, corrects them by the replies that really came.

use crate::model::Model;
use battleship::tuning::{Features, Placement, Position, Reply, Square};

/// What the reply model's output counts in the log odds, in the most crowded position.
const MOST_DOUBT: f32 = 3.0;
/// A rough chance above this is halved toward it, so that the model can still move it.
const NEARLY_SURE: f32 = 0.9;
const MOST_CORRECTION: f32 = 20.0;

/// Water has the rest.
#[derive(Clone, Copy)]
pub struct Chances {
    pub hit: f32,
    pub sunk: f32,
}

impl Chances {
    fn damage(self) -> f32 {
        self.hit + self.sunk
    }

    pub fn of(self, reply: Reply) -> f32 {
        match reply {
            Reply::Water => 1.0 - self.damage(),
            Reply::Hit => self.hit,
            Reply::Sunk => self.sunk,
        }
    }
}

/// By the player's own marginals. `target` holds the placements of the ship that is hit, if there is one.
pub fn estimate(position: &Position, features: &Features, target: &[Placement], square: Square) -> Chances {
    let marginals = features.marginals();
    let mut hit = 0.0;
    let mut sunk = 0.0;
    let mut elsewhere = 1.0;
    let mut target = target.to_vec();
    marginals.discount_target(position, &mut target);
    for placement in &target {
        if placement.covers(square) {
            let sinks = (0..placement.size)
                .map(|part| placement.square(part))
                .all(|part| part == square || position.is_shot(part));
            *(if sinks { &mut sunk } else { &mut hit }) += placement.chance;
        }
        if placement.covers(square) || position.neighbours(square).iter().any(|&near| placement.covers(near)) {
            elsewhere -= placement.chance;
        }
    }
    if !target.is_empty() {
        elsewhere *= 1.0 - 1.0 / position.ships_left() as f32;
    }
    let at = marginals.index(position.cell(square));
    let any = marginals.likely().cells.0[at];
    let single = if position.afloat(1) > 0 {
        marginals.of_size(1).discounted.cells.0[at] * marginals.of_size(1).normaliser * position.prior(1)
    } else {
        0.0
    };
    sunk += elsewhere * single / any.max(1.0);
    hit += elsewhere * (any - single) / any.max(1.0);
    Chances { hit, sunk }
}

pub struct Forecast {
    pub chances: Chances,
    /// The weight of the reply model. It is 0 for the last ship, whose estimate is exact.
    doubt: f32,
}

impl Forecast {
    /// `inputs` are those that the policy had for the shot.
    pub fn new(position: &Position, estimate: Chances, model: &Model, inputs: &[f32]) -> Forecast {
        let doubt = MOST_DOUBT * position.crowding() * (1.0 - 1.0 / position.ships_left() as f32);
        let clamped = estimate.damage().clamp(1e-5, 0.9999);
        let rough = clamped - (clamped - NEARLY_SURE).max(0.0) * doubt.min(1.0) / 2.0;
        let correction = (doubt * model.score(inputs)).clamp(-MOST_CORRECTION, MOST_CORRECTION);
        let odds = rough / (1.0 - rough) * correction.exp();
        let factor = odds / (1.0 + odds) / (estimate.damage() + 1e-9);
        Forecast { chances: Chances { hit: factor * estimate.hit, sunk: factor * estimate.sunk }, doubt }
    }

    /// The slope of the reply's log likelihood in the model's output.
    pub fn slope(&self, reply: Reply) -> f32 {
        self.doubt * (f32::from(reply != Reply::Water) - self.chances.damage())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learner::Learner;
    use battleship::tuning::target_placements;
    use grid::{Cell, Shape};
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    fn estimated(position: &Position, cell: Cell) -> Chances {
        let mut features = Features::default();
        features.refresh(position, 1.0);
        let target = if position.hits().is_empty() { Vec::new() } else { target_placements(position) };
        estimate(position, &features, &target, position.square(cell))
    }

    #[test]
    fn the_last_ships_chances_are_those_of_counting_its_placements() {
        let mut position = Position::new(Shape { rows: 3, cols: 4 }, [0, 1, 0, 0, 0]);
        let middle = Cell { row: 1, col: 1 };
        let hunting = estimated(&position, middle);
        assert!((hunting.hit - 4.0 / 17.0).abs() < 0.002, "{}", hunting.hit);
        assert_eq!(hunting.sunk, 0.0);
        position.record(position.square(middle), Reply::Hit);
        let targeting = estimated(&position, Cell { row: 1, col: 2 });
        assert!((targeting.sunk - 0.25).abs() < 0.002, "{}", targeting.sunk);
        assert!(targeting.hit.abs() < 0.002, "{}", targeting.hit);
    }

    #[test]
    fn a_reply_model_moves_a_wrong_estimate_to_the_share_of_the_replies() {
        let position = Position::new(Shape { rows: 10, cols: 10 }, [0, 18, 0, 0, 0]);
        let inputs = [0.5, 1.0];
        let mut learner = Learner::new(inputs.len(), None, &mut ChaCha8Rng::seed_from_u64(1));
        let forecast = |model: &Model| Forecast::new(&position, Chances { hit: 0.2, sunk: 0.1 }, model, &inputs);
        for steps_left in (0..300).rev() {
            let mut gradient = vec![0.0; learner.model.weights.len()];
            for reply in [Reply::Hit, Reply::Sunk, Reply::Hit, Reply::Water] {
                learner.model.backpropagate(&inputs, forecast(&learner.model).slope(reply), &mut gradient);
            }
            learner.step(std::iter::once(&gradient[..]), 1e-4 * steps_left as f32);
        }
        let chances = forecast(&learner.model).chances;
        for (reply, share) in [(Reply::Water, 0.25), (Reply::Hit, 0.5), (Reply::Sunk, 0.25)] {
            assert!((chances.of(reply) - share).abs() < 0.02, "{reply:?}: {}", chances.of(reply));
        }
    }
}
