//! Cuts the best plan at random, and lets the beam finish it. Convoys jam at the door, where the beam is good.

use super::beam::{self, preset_for, Width};
use super::itinerary::{Itinerary, ITINERARIES};
use super::{Progress, Search, Switches, Turn};
use crate::budget::TurnOver;
use crate::position::Position;
use crate::tunable::Tunable;
use rand::Rng;

/// Endings take from this share of the plan to all of it, and short ones come more often.
const SHORTEST_ENDING: f64 = 0.01;
/// The same weights would find the same ending again.
const SPREAD: f32 = 2.0;
const WIDTHS: [usize; 5] = [1, 2, 4, 8, 16];
const WORK_PER_MOVE: u64 = 35;

#[derive(Clone)]
struct Endings {
    varies_itinerary: bool,
}

pub fn new(start: &Position, switches: &Switches) -> Option<Box<dyn Search>> {
    beam::suits(start).then(|| Box::new(Endings { varies_itinerary: switches.is_on(ITINERARIES) }) as _)
}

impl Search for Endings {
    fn run(&mut self, turn: &mut Turn) -> Result<Progress, TurnOver> {
        let floor = turn.start.floor();
        loop {
            let plan = turn.incumbent().plan.clone();
            let best = &plan.slides;
            let share = SHORTEST_ENDING.powf(turn.random.random());
            let kept = &best[..best.len() - (share * best.len() as f64).ceil() as usize];
            turn.meter.spend(WORK_PER_MOVE * (kept.len() + floor.map_size()) as u64)?;
            // A plan of steps may have moves that a sequence does not need.
            let mut position = turn.start.clone();
            let mut kept = kept.to_vec();
            kept.retain(|&slide| !position.is_idle(slide) && position.play(slide).is_pallet());
            let rest = position.remainder(usize::MAX);
            let mut itinerary = Itinerary::new(&rest);
            while self.varies_itinerary && Itinerary::has_choice(&rest) && turn.random.random() {
                turn.meter.spend(Itinerary::work(&rest))?;
                itinerary = itinerary.varied(&rest, &mut turn.random);
            }
            let weights = preset_for(&rest).varied(SPREAD, &mut turn.random);
            let width = WIDTHS[turn.random.random_range(0..WIDTHS.len())];
            let ending = beam::search(itinerary.position(), weights, Width::Fixed(width), &mut turn.meter)?;
            turn.offer(&[kept, ending].concat())?;
        }
    }
}
