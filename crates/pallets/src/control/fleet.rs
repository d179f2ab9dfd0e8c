//! Runs a store with a few robots.
//!
//! The horizon's search is the same as without robots, but each of its plans is judged by the schedule that the robots
//! would drive. The schedule in force is kept until another is better, or until it no longer covers what is wanted.
//! One that serves an overdue request is kept until it has done so, and so that request is served in bounded time.

use super::demand::Wanted;
use super::horizon::{Horizon, MOVE_PRICE};
use super::parking::Parking;
use super::steering::Work;
use crate::budget::Meter;
use crate::floor::{Floor, Slide, Square};
use crate::noise::Noise;
use crate::robots::{self, Priorities, Service};
use crate::rules::{Command, Goal};
use crate::search::dispatch::{Advances, Dispatcher};
use crate::store::{Action, Store, Ticket};
use crate::timeline::Timeline;
use crate::tunable::Tunable;
use itertools::Itertools;
use rand::Rng;
use rand_chacha::ChaCha8Rng;

/// The steps that a cell of distance is taken to cost a pallet that a plan has not moved.
const UNPLANNED_PACE: f32 = 100.0;
const PRIORITY_SPREAD: f32 = 1.0;
/// An advance keeps about so many robots at work: one for the pallet, and one for the hole.
const ROBOTS_PER_PALLET: usize = 2;
/// The search rests once so many drafts have failed to beat the schedule.
const MOST_FAILURES: usize = 200;

#[derive(Default)]
struct Schedule {
    robots: Option<robots::Schedule>,
    served: Vec<(crate::position::Rank, u32)>,
    steps: usize,
    work: u64,
}

fn schedule(work: &Work, start: &Timeline, sequence: &[Slide], priorities: Priorities, noise: Noise) -> Schedule {
    let mut robots = robots::Schedule::new(work.store);
    robots.reset(work.store, work.floor);
    let has_robot = super::is_staffed(work.store, work.floor);
    let mut timeline = start.clone();
    for &slide in sequence.iter().filter(|slide| has_robot(slide.from)) {
        let served = timeline.position().served();
        timeline.play_unless_gone(slide).inspect(|_| robots.add_move(slide));
        timeline.position().departures_since(served).for_each(|(_, door)| robots.add_service(door, Service::Visit));
    }
    let routed = robots.route(priorities, noise);
    let served = timeline.served_since(0).map(|(rank, _)| rank).zip(routed.services).collect();
    let steps = robots.steps_left().max().unwrap_or(0);
    Schedule { robots: Some(robots), served, steps, work: routed.work + 12 * work.floor.map_size() as u64 }
}

/// What must be done before all else, and the request for which it is.
pub struct Overdue {
    pub ticket: Ticket,
    pub route: Vec<Slide>,
}

/// What each schedule of one search has to do.
struct Task {
    start: Timeline,
    /// Those of an overdue request, or else those that empty the inbound cells. The search adds the rest.
    first_moves: Vec<Slide>,
    /// By rank.
    planned: Vec<Wanted>,
    /// With their weights: those of the planned pallets, and then those that need no search.
    requests: Vec<(Ticket, f32)>,
    overdue: Option<Ticket>,
}

impl Task {
    /// With the timeline after its first moves.
    fn new(work: &Work, overdue: Option<Overdue>) -> (Task, Timeline) {
        let ticket = overdue.as_ref().map(|overdue| overdue.ticket);
        // No other pallet may move while an overdue one is to enter, or it could take the cell.
        let is_entry_overdue = ticket.is_some_and(|ticket| work.entering.contains(&ticket));
        let most = if is_entry_overdue { 0 } else { 1 + work.store.robots().len() / ROBOTS_PER_PALLET };
        // A pallet that is lifted on a door is served as soon as a new schedule has set it down.
        let (on_doors, planned): (Vec<_>, Vec<_>) =
            work.wanted.iter().take(most).partition(|pallet| work.floor.is_door(pallet.place));
        let start = Work { wanted: &planned, ..*work }.timeline(most);
        let mut timeline = start.clone();
        let mut first_moves = Vec::new();
        let mut requests = planned.iter().chain(&on_doors).map(|pallet| (pallet.ticket, pallet.weight)).collect_vec();
        match overdue.filter(|_| !is_entry_overdue) {
            Some(Overdue { route, .. }) => {
                first_moves.extend(route.into_iter().filter(|&slide| timeline.play_unless_gone(slide).is_some()));
            }
            None => {
                let entering = work.clear_inbound(&mut timeline, |slide, _| first_moves.push(slide));
                requests.extend(entering.into_iter().map(|(ticket, _)| (ticket, 0.0)));
            }
        }
        (Task { start, first_moves, planned, requests, overdue: ticket }, timeline)
    }
}

#[derive(Default)]
pub struct Fleet {
    schedule: Schedule,
    /// The schedule's steps that have been made, and the moves that it has yet to make.
    steps_made: usize,
    moves_left: usize,
    advances: Advances,
    /// For each request that it works for, the step of the schedule in which that is expected to be served.
    expected: Vec<(Ticket, f32)>,
    /// The step in which it leaves a pallet short of its door, or else ends.
    expires_at: usize,
    kept_for: Option<Ticket>,
    /// The drafts that have failed to beat it.
    failures: usize,
}

impl Fleet {
    /// The moves of pallets stay, as a start for the next search.
    pub fn forget_schedule(&mut self) {
        *self = Fleet { advances: std::mem::take(&mut self.advances), ..Fleet::default() };
    }

    /// Whether it works for an overdue request.
    pub fn is_kept(&self, store: &Store) -> bool {
        self.steps_made < self.schedule.steps && self.kept_for.is_some_and(|own| store.requests().contains_key(&own))
    }

    /// With nothing to serve, the robots bring the holes to where the next requests will need them.
    pub fn park(&mut self, work: &Work, parking: &Parking) {
        if self.expected.is_empty() && self.steps_made < self.schedule.steps {
            return;
        }
        let start = work.timeline(0);
        let slides = parking.slides(start.position(), &mut start.clone());
        let schedule = schedule(work, &start, &slides, Priorities::for_goal(Goal::Wait), Noise::default());
        *self = Fleet { schedule, ..Fleet::default() };
    }

    /// What the rest of the schedule costs, if it works for each of these requests with its weight.
    fn cost(&self, requests: &[(Ticket, f32)]) -> Option<f32> {
        let cost_of = |&(ticket, weight): &(Ticket, f32)| {
            let &(_, step) = self.expected.iter().find(|&&(own, _)| own == ticket)?;
            Some(weight * (step - self.steps_made as f32))
        };
        let waits: Option<f32> = requests.iter().map(cost_of).sum();
        Some(waits? + MOVE_PRICE * self.moves_left as f32)
    }

    /// Searches for a better schedule, as far as the meter allows.
    pub fn replan(&mut self, work: &Work, overdue: Option<Overdue>, meter: &mut Meter, random: &mut ChaCha8Rng) {
        let (task, timeline) = Task::new(work, overdue);
        let is_in_force = task.overdue.is_none() && self.steps_made < self.expires_at;
        let mut least = self.cost(&task.requests).filter(|_| is_in_force).unwrap_or(f32::INFINITY);
        if least.is_finite() && self.failures > MOST_FAILURES {
            return;
        }
        let mut advances = self.advances.clone();
        let score = |draft: &Dispatcher, random: &mut ChaCha8Rng| {
            let fleet = Fleet::of(draft, &task, work, random);
            let cost = fleet.cost(&task.requests).unwrap_or(f32::MAX);
            let spent = fleet.schedule.work;
            self.failures += 1;
            if cost < least {
                least = cost;
                *self = fleet;
            }
            (cost, spent)
        };
        let weights = task.planned.iter().map(|pallet| pallet.weight).collect();
        let _ = Horizon::new(timeline, weights).improve_by(&mut advances, score, meter, random);
    }

    fn of(draft: &Dispatcher, task: &Task, work: &Work, random: &mut ChaCha8Rng) -> Fleet {
        let sequence = [&task.first_moves[..], &draft.advances.slides].concat();
        let priorities = Priorities::for_goal(Goal::Wait).varied(PRIORITY_SPREAD, random);
        let schedule = schedule(work, &task.start, &sequence, priorities, Noise(random.random()));
        let served = schedule.served.iter().map(|&(rank, step)| (task.planned[rank as usize].ticket, step as f32));
        let unplanned = task.requests[task.planned.len()..].iter().map(|&(ticket, _)| (ticket, 1.0));
        let mut fleet = Fleet {
            expected: served.chain(unplanned).collect(),
            expires_at: schedule.steps,
            schedule,
            moves_left: sequence.len(),
            advances: draft.advances.clone(),
            kept_for: task.overdue,
            ..Fleet::default()
        };
        for (rank, place) in draft.timeline.position().waiting_by_rank() {
            fleet.expect_short(task.planned[rank as usize], place, work.floor);
        }
        fleet
    }

    /// A pallet that the schedule leaves short of its door is expected to go on at the pace that it has had.
    fn expect_short(&mut self, pallet: Wanted, to: Square, floor: &Floor) {
        let left = floor.distance(to);
        let gained = floor.distance(pallet.place).saturating_sub(left);
        let step = self.schedule.robots.as_ref().map_or(0, |robots| robots.last_use(to)) as usize;
        let pace = if gained == 0 { UNPLANNED_PACE } else { step as f32 / gained as f32 };
        self.expected.push((pallet.ticket, step as f32 + pace * left as f32));
        if gained > 0 {
            self.expires_at = self.expires_at.min(step);
        }
    }

    /// New pallets enter wherever the step leaves an inbound cell empty.
    pub fn take_step(&mut self, work: &Work) -> Action {
        let store = work.store;
        let mut planned = self.schedule.robots.as_ref().map(|robots| store.action_of(robots.next_commands().collect()));
        self.schedule.robots.iter_mut().for_each(robots::Schedule::advance);
        self.steps_made += 1;
        // A pallet that was to be shipped has stayed, or one that was to move is handled or has left.
        if planned.take_if(|action| !store.has_room_for(action)).is_some() {
            self.forget_schedule();
        }
        let mut step = planned.unwrap_or_else(|| store.action_of(vec![Command::Wait; store.robots().len()]));
        self.moves_left = self.moves_left.saturating_sub(step.slides.len());
        step.slides.iter().for_each(|&slide| self.advances.remove(slide));
        let is_left_empty = |&cell: &Square| {
            let is_emptied = store.pallets()[cell].is_none() || step.slides.iter().any(|slide| slide.from == cell);
            is_emptied && step.slides.iter().all(|slide| slide.to != cell)
        };
        let may_enter = !self.is_kept(store) || self.kept_for.is_some_and(|own| work.entering.contains(&own));
        let cells = work.inbound.iter().copied().filter(is_left_empty).take_while(|_| may_enter);
        step.entering = work.entering.iter().copied().zip(cells).collect();
        if !step.entering.is_empty() {
            self.forget_schedule();
        }
        step
    }
}
