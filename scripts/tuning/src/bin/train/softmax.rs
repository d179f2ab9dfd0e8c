//! Draws a shot with a chance that grows with its score.

use rand::Rng;

/// Draws that stand for the whole softmax in a gradient.
const DRAWS: usize = 6;
/// A shot that scores so much less than the best is never drawn.
const HOPELESS: f32 = 14.0;

/// A shot that was considered, with the slopes in its score of the choice's log chance and of the entropy.
pub struct Alternative {
    pub index: usize,
    pub log_chance: f32,
    pub entropy: f32,
}

/// The index of the chosen shot, and the alternatives. There are none if every draw fell on that shot.
pub fn choose(scores: &[f32], random: &mut impl Rng) -> (usize, Vec<Alternative>) {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    let mut total = 0.0;
    let running = |score: &f32| {
        total += if best - score < HOPELESS { (score - best).exp() } else { 0.0 };
        total
    };
    let cumulative: Vec<f32> = scores.iter().map(running).collect();
    let at = |share: f32| cumulative.partition_point(|&sum| sum < (share * total).clamp(1e-9, total));
    let chosen = at(random.random());
    let offset: f32 = random.random();
    let drawn: [usize; DRAWS] = std::array::from_fn(|draw| at((draw as f32 + offset) / DRAWS as f32));
    let mean_score = drawn.iter().map(|&index| scores[index]).sum::<f32>() / DRAWS as f32;
    let mut distinct = [&drawn[..], &[chosen]].concat();
    distinct.sort_unstable();
    distinct.dedup();
    let alternative = |&index: &usize| {
        let share = drawn.iter().filter(|&&other| other == index).count() as f32 / DRAWS as f32;
        let log_chance = f32::from(index == chosen) - share;
        Alternative { index, log_chance, entropy: share * (mean_score - scores[index]) }
    };
    (chosen, distinct.iter().filter(|_| distinct.len() > 1).map(alternative).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    const SCORES: [f32; 5] = [100.0, 101.0, 70.0, 99.5, 101.5];
    const ROUNDS: usize = 40_000;

    fn chances(scores: [f32; 5]) -> [f32; 5] {
        let weights = scores.map(|score| (score - 100.0).exp());
        weights.map(|weight| weight / weights.iter().sum::<f32>())
    }

    /// By finite differences, in the score of one shot.
    fn slope(index: usize, of: impl Fn([f32; 5]) -> f32) -> f32 {
        let at = |offset: f32| {
            let mut scores = SCORES;
            scores[index] += offset;
            of(chances(scores))
        };
        (at(0.125) - at(-0.125)) / 0.25
    }

    #[test]
    fn the_sampled_slopes_are_on_average_those_of_the_reward_and_the_entropy() {
        let rewards = [3.0, -1.0, 9.0, 0.5, 2.0];
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut of_reward = [0.0; 5];
        let mut of_entropy = [0.0; 5];
        for _ in 0..ROUNDS {
            let (chosen, alternatives) = choose(&SCORES, &mut random);
            assert_ne!(chosen, 2);
            for alternative in alternatives {
                of_reward[alternative.index] += rewards[chosen] * alternative.log_chance / ROUNDS as f32;
                of_entropy[alternative.index] += alternative.entropy / ROUNDS as f32;
            }
        }
        for index in 0..SCORES.len() {
            let reward = slope(index, |chances| chances.iter().zip(rewards).map(|(chance, own)| chance * own).sum());
            let entropy = slope(index, |chances| chances.iter().map(|chance| -chance * chance.ln()).sum());
            assert!((of_reward[index] - reward).abs() < 0.02, "{of_reward:?} against {reward} at {index}");
            assert!((of_entropy[index] - entropy).abs() < 0.02, "{of_entropy:?} against {entropy} at {index}");
        }
    }
}
