//! Takes the luck out of a game.
//!
//! One shot is better than another by hundredths of a miss, while a lucky hit is worth several. So the critic
//! also values the replies that did not come, and a shot is judged by the mean over all replies.

use crate::critic;
use battleship::tuning::{oldest_wound, Berth, Chart, Features, Network, Reply, Spot};

pub struct Luck {
    chance_of_actual: f32,
    /// The other replies' misses from this turn on, each times its chance.
    others: f32,
    /// The share of this turn's luck that is kept, since the chances are rough among many ships.
    pub doubt: f32,
}

/// The chances of water, a hit and a sinking.
pub fn chances(chart: &Chart, features: &Features, wound: &[Berth], spot: Spot) -> [f32; 3] {
    let (beliefs, mut hit, mut sunk, mut elsewhere) = (&features.beliefs, 0.0, 0.0, 1.0);
    for berth in features.crowded(chart, wound) {
        if berth.covers(spot) {
            let sinks = berth.spots().all(|part| part == spot || chart.shot[part]);
            *(if sinks { &mut sunk } else { &mut hit }) += berth.chance;
        }
        if berth.covers(spot) || chart.around(spot).iter().any(|&near| berth.covers(near)) {
            elsewhere -= berth.chance;
        }
    }
    if !wound.is_empty() {
        elsewhere *= 1.0 - 1.0 / chart.ships_left as f32;
    }
    let at = beliefs.index(chart.cell(spot));
    let any = beliefs.likely.cells.0[at];
    let single =
        if chart.afloat[1] > 0 { beliefs.discounted[1].cells.0[at] * beliefs.restore[1] * chart.odds(1) } else { 0.0 };
    sunk += elsewhere * single / any.max(1.0);
    hit += elsewhere * (any - single) / any.max(1.0);
    [1.0 - hit - sunk, hit, sunk]
}

impl Luck {
    pub fn new(
        chart: &Chart,
        spot: Spot,
        actual: Reply,
        chances: [f32; 3],
        critic: &Network,
        scratch: &mut Features,
    ) -> Luck {
        let doubt = ((chart.ships_left as f32 - 2.0) / 4.0).clamp(0.0, 1.0);
        let mut luck = Luck { chance_of_actual: 1.0, others: 0.0, doubt };
        for (reply, chance) in [Reply::Water, Reply::Hit, Reply::Sunk].into_iter().zip(chances) {
            if reply == actual || chance < 1e-4 {
                continue;
            }
            let mut after = chart.clone();
            after.record(spot, reply);
            let wound = if after.hits.is_empty() { Vec::new() } else { oldest_wound(&after) };
            if after.contradicted || wound.is_empty() != after.hits.is_empty() {
                continue;
            }
            luck.chance_of_actual -= chance;
            luck.others += chance * f32::from(reply == Reply::Water);
            if after.ships_left > 0 {
                scratch.survey(&after);
                let (inputs, scale) = critic::describe(&after, scratch, &wound);
                luck.others += chance * critic::misses(critic, &inputs, scale);
            }
        }
        luck
    }

    /// The misses to expect from this turn on, given those that followed the actual reply.
    pub fn without(&self, actual: f32) -> f32 {
        self.chance_of_actual * actual + self.others
    }
}
