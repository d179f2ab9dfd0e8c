//! What the critic sees. It guesses the misses still to come, so that a shot is not blamed for luck.

use battleship::tuning::{targets, Berth, Chart, Features, Mark, Network, LONGEST, POSITION};

pub const INPUTS: usize = POSITION + 40;

/// The critic's inputs, and the scale by which its output becomes misses.
pub fn describe(chart: &Chart, features: &Features, wound: &[Berth]) -> (Vec<f32>, f32) {
    let open = chart.placements[1] as f32 / 2.0;
    let cover = if chart.afloat[1] > 0 { open } else { features.lattices[0].cheapest as f32 };
    let scale = cover + chart.ships_left as f32 + 2.0;
    let mut inputs = features.position.clone();
    inputs.extend([3.0 / scale, 3.0 * chart.ships_left as f32 / scale, cover / scale]);
    let sum = |values: &[f32]| lane_sum(values, |value| value);
    for (lattices, prices) in features.lattices.iter().zip(&features.prices) {
        if lattices.size == 0 {
            inputs.extend([0.0; 5]);
            continue;
        }
        let (size, cheapest) = (lattices.size as f32, lattices.cheapest as f32);
        let fractional_cover = sum(&prices[0].0) + sum(&prices[1].0);
        let squares = lane_sum(&features.beliefs.counts[lattices.size].cells.0, |count| count * count);
        let perfect_cover = chart.placements[lattices.size] as f32 / (2.0 * size);
        let measures =
            [cheapest, fractional_cover, lattices.live as f32 / size, perfect_cover, squares / (4.0 * size.powi(3))];
        inputs.extend(measures.map(|measure| 2.0 * measure / scale));
    }
    let wound = features.crowded(chart, wound);
    for size in 1..=LONGEST {
        let wounded: f32 = wound.iter().filter(|berth| berth.size == size).map(|berth| berth.chance).sum();
        let hidden = (chart.afloat[size] as f32 - wounded).max(0.0);
        let placements = if chart.afloat[size] > 0 { chart.placements[size] as f32 / size as f32 } else { 0.0 };
        inputs.extend([hidden.min(1.0), 2.0 * hidden / (hidden + 1.0), placements / scale, 8.0 * hidden / scale]);
    }
    let targets = targets(chart, &wound);
    let doubt: f32 = targets.iter().map(|(_, chance)| chance * (1.0 - chance)).sum();
    let likeliest = targets.iter().map(|target| target.1).fold(0.0, f32::max);
    let open_around = |spot| chart.around(spot).iter().filter(|&&near| chart.marks[near] == Mark::Open).count();
    let cleared: f32 = targets.iter().map(|&(spot, chance)| chance * open_around(spot) as f32).sum();
    let entropy: f32 = wound.iter().map(|berth| -berth.chance * berth.chance.max(1e-9).ln()).sum();
    let wounded = f32::from(!wound.is_empty());
    let chances = &features.beliefs.likely.cells.0;
    inputs.extend([doubt, wounded - likeliest, cleared / 2.0, entropy, wounded].map(|measure| 4.0 * measure / scale));
    inputs.extend([wounded, 2.0 * lane_sum(chances, |chance| chance * chance) / (sum(chances) + 1.0)]);
    (inputs, scale)
}

pub fn misses(critic: &Network, inputs: &[f32], scale: f32) -> f32 {
    scale * 0.25 * critic.score(&critic.prime(&[]), inputs)
}

/// Eight sums side by side, which the compiler may vectorise.
fn lane_sum(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    let mut sums = [0.0; 8];
    for lane in values.chunks_exact(8) {
        sums.iter_mut().zip(lane).for_each(|(sum, &value)| *sum += term(value));
    }
    sums.iter().sum()
}
