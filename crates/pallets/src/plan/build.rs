//! Turns what a search has found into a `Plan`, by playing it under the store's own rules.
//!
//! A search may have supposed a stricter order, or fewer doors. A pallet then leaves sooner than it thought. Its later
//! moves start from squares that are now empty, and are dropped, since no other move depends on them.

use crate::floor::{Slide, Square};
use crate::plan::{Departure, Plan};
use crate::position::Position;
use crate::rules::Step;
use crate::timeline::Timeline;

pub struct PlanBuilder<'a> {
    start: &'a Position,
    position: Position,
    plan: Plan,
    steps: u64,
    /// Each with the last step in which it is.
    busy_doors: Vec<(Square, u64)>,
}

/// Each move of the sequence is made at the earliest step that it can be.
pub fn plan_of_sequence(start: &Position, sequence: &[Slide]) -> Plan {
    let mut builder = PlanBuilder::new(start);
    if !start.rules().motion.has_steps() {
        builder.add_moves(sequence);
        return builder.take_plan();
    }
    let mut timeline = Timeline::new(start);
    let mut steps: Vec<Vec<Slide>> = Vec::new();
    for &slide in sequence {
        if !timeline.position().is_idle(slide) {
            let step = timeline.play(slide) as usize;
            steps.resize_with(steps.len().max(step), Vec::new);
            steps[step - 1].push(slide);
        }
    }
    steps.into_iter().for_each(|step| builder.add_step(step));
    builder.take_plan()
}

impl<'a> PlanBuilder<'a> {
    pub fn new(start: &'a Position) -> PlanBuilder<'a> {
        let busy_doors = start.busy_doors().iter().map(|&(door, until)| (door, until.into())).collect();
        let mut builder = PlanBuilder { start, position: start.clone(), plan: empty_plan(start), steps: 0, busy_doors };
        let departures = start.served_at_start().iter().map(|&door| builder.departure(door, door));
        builder.plan.departures = departures.collect();
        builder
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// What has been added since the last call.
    pub fn take_plan(&mut self) -> Plan {
        std::mem::replace(&mut self.plan, empty_plan(self.start))
    }

    /// In single motion.
    pub fn add_moves(&mut self, slides: &[Slide]) {
        self.plan.slides.reserve(slides.len());
        for &slide in slides {
            if !self.position.is_idle(slide) {
                let served = self.position.served();
                self.position.play(slide);
                self.plan.slides.push(slide);
                self.steps += 1;
                self.add_departures_since(served);
            }
        }
    }

    /// The head of each line comes first. If the step needs a door that is busy, steps that move nothing go before it.
    pub fn add_step(&mut self, mut slides: Vec<Slide>) {
        if !self.start.rules().motion.has_steps() {
            return self.add_moves(&slides);
        }
        slides.retain(|&slide| !self.position.is_idle(slide));
        if slides.is_empty() {
            return;
        }
        self.busy_doors.retain(|&(_, until)| until > self.steps);
        let needed = self
            .busy_doors
            .iter()
            .filter(|&&(door, _)| slides.iter().any(|slide| slide.to == door || slide.from == door));
        self.steps = needed.map(|&(_, until)| until).max().unwrap_or(self.steps) + 1;
        self.plan.step_ends.resize(self.steps as usize - 1, self.plan.slides.len());
        let served = self.position.served();
        self.position.play_step(&slides);
        self.plan.slides.extend(slides);
        self.plan.step_ends.push(self.plan.slides.len());
        self.add_departures_since(served);
    }

    fn add_departures_since(&mut self, served: usize) {
        for (rank, door) in self.position.departures_since(served) {
            self.plan.departures.push(self.departure(self.start.places()[rank as usize], door));
            if self.start.rules().motion.has_steps() {
                self.busy_doors.push((door, self.start.rules().busy_until(self.steps as Step).into()));
            }
        }
    }

    fn departure(&self, first_place: Square, door: Square) -> Departure {
        let floor = self.start.floor();
        Departure { pallet: floor.index(first_place) + 1, step: self.steps, door: floor.index(door) + 1 }
    }
}

fn empty_plan(start: &Position) -> Plan {
    Plan {
        floor: start.shared_floor(),
        rules: start.rules(),
        slides: Vec::new(),
        step_ends: Vec::new(),
        departures: Vec::new(),
    }
}
