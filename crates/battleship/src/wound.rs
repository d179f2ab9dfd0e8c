//! Where a wounded ship may lie.

use super::chart::{Chart, Mark, Spot, LONGEST};

/// One placement of a ship.
#[derive(Clone, Copy)]
pub struct Berth {
    pub bow: Spot,
    pub step: usize,
    pub size: usize,
    pub chance: f32,
}

impl Berth {
    pub fn spots(self) -> impl Iterator<Item = Spot> {
        (0..self.size).map(move |part| self.bow + part * self.step)
    }

    pub fn covers(self, spot: Spot) -> bool {
        self.spots().any(|part| part == spot)
    }
}

/// The placements through a hit that touch no hit which they don't cover, and aren't sunk yet.
pub fn berths_through(chart: &Chart, hit: Spot) -> Vec<Berth> {
    let is_hit = |spot: Spot| chart.marks[spot] == Mark::Hit;
    let mut berths = Vec::with_capacity(28);
    for (axis, &step) in chart.steps.iter().enumerate() {
        let side = chart.steps[1 - axis];
        let usable = |spot: Spot| chart.marks[spot] != Mark::Clear && !is_hit(spot - side) && !is_hit(spot + side);
        let before = (0..LONGEST).take_while(|gap| usable(hit - gap * step)).count();
        let after = (0..LONGEST).take_while(|gap| usable(hit + gap * step)).count();
        for size in chart.sizes(2) {
            for back in size.saturating_sub(after)..before.min(size) {
                let berth = Berth { bow: hit - back * step, step, size, chance: chart.odds(size) };
                if !is_hit(berth.bow - step) && !is_hit(berth.bow + size * step) && !berth.spots().all(is_hit) {
                    berths.push(berth);
                }
            }
        }
    }
    berths
}

/// The placements of the ship that was wounded first, with chances that sum to 1. There must be a hit.
pub fn oldest_wound(chart: &Chart) -> Vec<Berth> {
    let first = chart.hits[0];
    let mut berths = berths_through(chart, first);
    for (order, &other) in chart.hits.iter().enumerate().skip(1) {
        let joins_earlier = chart.around(other).iter().any(|near| chart.hits[..order].contains(near));
        if !joins_earlier && berths.iter().any(|berth| !berth.covers(other)) {
            // A placement that leaves this hit out needs a second ship to explain it.
            let apart = berths_through(chart, other).into_iter().filter(|berth| !berth.covers(first));
            let odds: f32 = apart.filter(|_| chart.ships_left > 1).map(|berth| berth.chance).sum();
            berths.iter_mut().filter(|berth| !berth.covers(other)).for_each(|berth| berth.chance *= odds);
        }
    }
    berths.retain(|berth| berth.chance > 0.0);
    normalise(&mut berths);
    berths
}

pub fn normalise(berths: &mut [Berth]) {
    let total: f32 = berths.iter().map(|berth| berth.chance).sum();
    berths.iter_mut().for_each(|berth| berth.chance /= total);
}

/// The cells left to shoot in any of the placements, each with its chance of a hit.
pub fn targets(chart: &Chart, berths: &[Berth]) -> Vec<(Spot, f32)> {
    let mut targets: Vec<(Spot, f32)> = Vec::with_capacity(16);
    for berth in berths {
        for spot in berth.spots().filter(|&spot| !chart.shot[spot]) {
            match targets.iter_mut().find(|target| target.0 == spot) {
                Some(target) => target.1 += berth.chance,
                None => targets.push((spot, berth.chance)),
            }
        }
    }
    targets
}
