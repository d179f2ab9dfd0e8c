//! Turns what a search has found into a `Plan`, by playing it in the store.
//!
//! A search may have supposed a stricter order, or fewer doors. A pallet then leaves sooner than it thought. Its later
//! moves start from squares that are now empty, and are dropped, since no other move depends on them.

use super::{Departure, Plan};
use crate::floor::Slide;
use crate::position::Start;
use crate::store::{Served, Step, Store};
use crate::timeline::Timeline;
use itertools::Itertools;

pub struct PlanBuilder {
    pub store: Store,
    plan: Plan,
    /// Kept for its memory.
    step: Step,
}

/// Each move of the sequence is made at the earliest step that it can be.
pub fn plan_of_sequence(start: &Start, sequence: &[Slide]) -> Plan {
    let mut builder = PlanBuilder::new(start.store.clone());
    if !start.motion().has_steps() {
        sequence.chunks(1).for_each(|slide| builder.add_step(slide));
        return builder.take_plan();
    }
    let mut timeline = Timeline::of(start);
    let play = |&slide: &Slide| (!timeline.position().is_idle(slide)).then(|| (timeline.play(slide), slide));
    let timed = sequence.iter().filter_map(play).sorted_by_key(|&(step, _)| step).collect_vec();
    for step in timed.chunk_by(|one, next| one.0 == next.0) {
        builder.add_step(&step.iter().map(|&(_, slide)| slide).collect_vec());
    }
    builder.take_plan()
}

impl PlanBuilder {
    pub fn new(store: Store) -> PlanBuilder {
        PlanBuilder { plan: Plan::empty(&store), store, step: Step::default() }
    }

    /// What has been added since the last call.
    pub fn take_plan(&mut self) -> Plan {
        std::mem::replace(&mut self.plan, Plan::empty(&self.store))
    }

    /// The head of each line comes first. If the step needs a door that is busy, steps that move nothing go before it.
    pub fn add_step(&mut self, slides: &[Slide]) {
        let PlanBuilder { store, plan, step } = self;
        step.slides.clear();
        step.slides.extend(
            slides.iter().filter(|slide| !store.requests().is_empty() && store.article_on(slide.from).is_some()),
        );
        let slides = &step.slides;
        plan.slides.extend_from_slice(slides);
        if slides.is_empty() {
            return;
        }
        if store.rules().motion.has_steps() {
            let needed = store.busy_cells().filter(|&(door, _)| slides.iter().any(|slide| slide.to == door));
            store.wait(needed.map(|(_, steps)| steps).max().unwrap_or(0));
            plan.step_ends.push((store.steps() as usize, plan.slides.len()));
        }
        let served = store.apply(step);
        plan.add_departures(&served);
    }
}

impl Plan {
    pub(crate) fn empty(store: &Store) -> Plan {
        let floor = store.floor().clone();
        Plan { floor, rules: store.rules(), slides: Vec::new(), step_ends: Vec::new(), departures: Vec::new() }
    }

    pub(crate) fn add_departures(&mut self, served: &[Served]) {
        self.departures.extend(served.iter().map(|&Served { request, step, door, .. }| Departure {
            pallet: request.article as usize + 1,
            step,
            door: self.floor.index(door) + 1,
        }));
    }
}
