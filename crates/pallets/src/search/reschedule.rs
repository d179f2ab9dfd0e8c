//! Shares the best plan's moves out again, with other priorities, and keeps those that do no worse.

use crate::budget::TurnOver;
use crate::noise::Noise;
use crate::position::Position;
use crate::robots::Priorities;
use crate::search::{Progress, Search, Switches, Turn};
use crate::tunable::Tunable;
use rand::Rng;

const SPREAD: f32 = 1.0;

#[derive(Clone)]
struct Rescheduling(Priorities);

pub fn new(start: &Position, _: &Switches) -> Option<Box<dyn Search>> {
    start.rules().has_robots().then(|| Box::new(Rescheduling(Priorities::for_goal(start.rules().goal))) as _)
}

impl Search for Rescheduling {
    fn run(&mut self, turn: &mut Turn) -> Result<Progress, TurnOver> {
        loop {
            let best = turn.incumbent().clone();
            let priorities = self.0.varied(SPREAD, &mut turn.random);
            let noise = Noise(turn.random.random());
            if turn.offer_to_robots(&best.plan.slides, priorities, noise)? <= best.cost {
                self.0 = priorities;
            }
        }
    }
}
