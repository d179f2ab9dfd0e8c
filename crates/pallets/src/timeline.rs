//! Gives each move of a sequence the earliest step at which it can be made.
//!
//! No square takes part in two shifts of one step, and the moves on each square keep their order. So the steps are
//! legal if the sequence is.

use crate::floor::{Offset, Slide, Square, SquareMap};
use crate::position::Position;
use crate::rules::Step;

#[derive(Clone, Copy, Default)]
struct LastUse {
    step: Step,
    /// Where its pallet went then, if the square was left empty. In block motion the next in line can follow that.
    left_by: Option<Offset>,
}

/// A position that knows when each of its squares was last used.
#[derive(Clone)]
pub struct Timeline {
    position: Position,
    last_uses: SquareMap<LastUse>,
    last_departure: Step,
    objective: usize,
}

impl Timeline {
    pub fn new(start: &Position) -> Timeline {
        let mut timeline = Timeline {
            position: start.clone(),
            last_uses: start.floor().map(LastUse::default()),
            last_departure: 0,
            objective: 0,
        };
        timeline.reserve_busy_doors();
        timeline
    }

    pub fn reset_to(&mut self, start: &Position) {
        self.position.reset_to(start);
        self.last_uses.fill(LastUse::default());
        self.last_departure = 0;
        self.objective = 0;
        self.reserve_busy_doors();
    }

    fn reserve_busy_doors(&mut self) {
        for &(door, until) in self.position.busy_doors() {
            self.last_uses[door].step = until;
        }
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The square is free for a shift after this step.
    pub fn last_use(&self, square: Square) -> Step {
        self.last_uses[square].step
    }

    /// What the departures so far come to, by the goal.
    pub fn objective(&self) -> usize {
        self.objective
    }

    /// The step at whose end a door has served its last pallet, if nothing has used the door since.
    pub fn served_at(&self, door: Square) -> Step {
        self.last_use(door) - self.position.rules().handling
    }

    /// Makes a legal move, and returns its step.
    pub fn play(&mut self, slide: Slide) -> Step {
        let rules = self.position.rules();
        let ahead = self.last_uses[slide.to];
        let follows = rules.motion.lets_follow(ahead.left_by, Some(slide.offset()));
        let step = (self.last_use(slide.from) + 1).max(ahead.step + Step::from(!follows));
        self.last_uses[slide.from] = LastUse { step, left_by: Some(slide.offset()) };
        self.last_uses[slide.to] = LastUse { step, left_by: None };
        let served = self.position.served();
        self.position.play(slide);
        for (_, door) in self.position.departures_since(served) {
            self.last_departure = rules.served_at(self.last_uses[door].step, self.last_departure);
            self.last_uses[door].step = rules.busy_until(self.last_departure);
            self.objective = rules.goal.add_departure(self.objective, self.last_departure as usize);
        }
        step
    }
}
