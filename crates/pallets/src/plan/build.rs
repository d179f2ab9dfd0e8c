//! Turns what a search has found into a `Plan`, by playing it in the store.
//!
//! A search may have supposed a stricter order, or fewer doors. A pallet then leaves sooner than it thought. Its later
//! moves start from squares that are now empty, and are dropped, since no other move depends on them.

use super::{Departure, Plan};
use crate::floor::Slide;
use crate::noise::Noise;
use crate::position::Start;
use crate::robots::{staffing, Priorities, Schedule, Service, Staffing};
use crate::rules::Command;
use crate::store::{Action, Done, Store};
use crate::timeline::Timeline;
use itertools::Itertools;

const WORK_PER_SQUARE: u64 = 12;
const WORK_PER_COMMAND: u64 = 12;

pub struct PlanBuilder {
    pub store: Store,
    plan: Plan,
    /// Kept for its memory.
    step: Action,
}

/// Each move of the sequence is made at the earliest step that it can be.
pub fn plan_of_sequence(start: &Start, sequence: &[Slide]) -> Plan {
    if start.rules().has_robots() {
        return plan_for_robots(start, sequence, Priorities::for_goal(start.rules().goal), Noise::default()).0;
    }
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

/// With the work that it took. The sequence is legal, but for the moves of pallets that have left.
pub fn plan_for_robots(start: &Start, sequence: &[Slide], priorities: Priorities, noise: Noise) -> (Plan, u64) {
    let mut schedule = Schedule::new(&start.store);
    let staffing = staffing(start.floor(), start.store.robot_squares());
    let mut position = start.position.clone();
    for &slide in sequence.iter().filter(|slide| staffing(slide.from) == Staffing::Enough) {
        if !position.is_hole(slide.from) {
            let served = position.served();
            position.play(slide);
            schedule.add_move(slide);
            position.departures_since(served).for_each(|(_, door)| schedule.add_service(door, Service::Visit));
        }
    }
    let work = schedule.route(priorities, noise).work + WORK_PER_SQUARE * start.floor().map_size() as u64;
    let mut builder = PlanBuilder::new(start.store.clone());
    let pause = builder.store.action_of(vec![Command::Wait; start.store.robots().len()]);
    let steps = schedule.steps_left().max().unwrap_or(0);
    while (schedule.now() as usize) < steps && !builder.store.requests().is_empty() {
        let action = next_action(&schedule, &builder.store);
        action.iter().for_each(|_| schedule.advance());
        builder.add_commands(action.as_ref().unwrap_or(&pause));
    }
    let work = work + WORK_PER_COMMAND * (builder.plan.commands.len() + 8 * steps) as u64;
    (builder.take_plan(), work)
}

/// `None` while the robots have to wait for a door.
///
/// A pallet may be served sooner than its schedule thought. If it has left, its robot drives on unloaded.
fn next_action(schedule: &Schedule, store: &Store) -> Option<Action> {
    let adapted = store.robots().iter().zip(schedule.next_commands()).map(|(robot, command)| match command {
        Command::Lift if store.article_on(robot.square).is_none() => Command::Wait,
        Command::SetDown if !robot.is_loaded() => Command::Wait,
        command => command,
    });
    Some(store.action_of(adapted.collect())).filter(|action| store.has_room_for(action))
}

impl PlanBuilder {
    pub fn add_commands(&mut self, step: &Action) {
        let PlanBuilder { store, plan, .. } = self;
        plan.commands.extend_from_slice(&step.commands);
        plan.slides.extend_from_slice(&step.slides);
        plan.step_ends.push((store.steps() as usize, plan.slides.len()));
        plan.add_departures(&store.apply(step));
    }

    pub fn new(store: Store) -> PlanBuilder {
        PlanBuilder { plan: Plan::empty(&store), store, step: Action::default() }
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
        Plan {
            floor,
            rules: store.rules(),
            slides: Vec::new(),
            step_ends: Vec::new(),
            departures: Vec::new(),
            commands: Vec::new(),
            robots: store.robots().len(),
        }
    }

    pub(crate) fn add_departures(&mut self, served: &[Done]) {
        self.departures.extend(served.iter().map(|&Done { request, step, door, .. }| Departure {
            pallet: request.article as usize + 1,
            step,
            door: self.floor.index(door) + 1,
        }));
    }
}
