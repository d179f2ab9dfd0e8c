//! Shares the carries out by list scheduling: again and again, the best pair of a ready carry and a robot is routed.

use super::carries::{jobs, Job};
use super::reservations::Reservations;
use super::routes::{Errand, Router};
use super::{staffing, Staffing};
use crate::floor::{Slide, SquareMap, UNREACHABLE};
use crate::noise::Noise;
use crate::position::Rank;
use crate::rules::{Command, Goal, Step};
use crate::store::Store;
use crate::timeline::{LastUse, Timeline};
use crate::tunable::tunable;
use itertools::Itertools;

/// About so many pairs are weighed for one choice, among so many carries at least and at most.
const PAIRS_WEIGHED: usize = 400;
const LEAST_CARRIES: usize = 6;
const MOST_CARRIES: usize = 24;
/// A robot that parked ones shut in leaves the carry to the next.
const ROBOTS_TRIED: usize = 3;

const WORK_PER_SQUARE: u64 = 12;
const WORK_PER_JOB: u64 = 500;
const WORK_PER_PAIR: u64 = 5;
const WORK_PER_LABEL: u64 = 70;

tunable! {
    /// What counts for a pair of a carry and a robot, beside the step at which it can start. All are in steps.
    Priorities {
        /// For each cell that the robot drives unloaded, and each step that it then waits.
        driving,
        waiting,
        /// The gain for each step of all that waits for the carry.
        tail,
        /// For each carry that comes before it in the sequence, divided by the robots.
        order,
        /// Scales the random part.
        noise,
    }
}

impl Priorities {
    pub fn for_goal(goal: Goal) -> Priorities {
        match goal {
            Goal::Makespan => Priorities { driving: 1.0, waiting: 0.3, tail: 0.3, order: 0.02, noise: 0.2 },
            Goal::Wait => Priorities { driving: 1.0, waiting: 0.3, tail: 0.05, order: 0.5, noise: 0.2 },
        }
    }
}

#[derive(Clone, Default)]
pub struct Schedule {
    /// By robot. Each waits once its own are done.
    pub commands: Vec<Vec<Command>>,
    pub served: Vec<(Rank, Step)>,
    pub work: u64,
    /// By square, as the reservations have them. `None` in a schedule of nothing.
    pub(super) last_uses: Option<SquareMap<LastUse>>,
}

/// A carry whose earlier jobs are planned.
struct Ready {
    job: usize,
    /// The step by which a robot should be under its pallet.
    due: Step,
    /// The part of its cost that no robot changes.
    cost: f32,
}

struct Assignment<'a> {
    table: Reservations<'a>,
    router: Router,
    jobs: Vec<Job>,
    priorities: Priorities,
    noise: Noise,
    /// The most promising is last.
    ready: Vec<Ready>,
    schedule: Schedule,
}

/// The commands that make a sequence of moves, in the store from which the timeline starts.
pub fn schedule(
    store: &Store,
    timeline: &Timeline,
    sequence: &[Slide],
    priorities: Priorities,
    noise: Noise,
) -> Schedule {
    let floor = timeline.position().floor();
    let staffing = staffing(floor, store.robot_squares());
    let jobs =
        jobs(timeline.clone(), sequence.iter().copied().filter(|slide| staffing(slide.from) == Staffing::Enough));
    let work = WORK_PER_SQUARE * floor.map_size() as u64 + WORK_PER_JOB * jobs.len() as u64;
    let first = jobs.iter().positions(|job| job.earlier == 0).collect();
    let table = Reservations::new(store, floor);
    let schedule = Schedule { work, ..Schedule::default() };
    let mut assignment =
        Assignment { table, router: Router::default(), jobs, priorities, noise, ready: Vec::new(), schedule };
    assignment.release(first, store);
    while let Some(Ready { job, due, .. }) = assignment.take_best() {
        assignment.carry(job, due);
        let freed = assignment.freed_by(job);
        assignment.release(freed, store);
    }
    let Assignment { table, router, schedule, .. } = assignment;
    let work = schedule.work + WORK_PER_LABEL * router.labels_made as u64;
    let commands = table.robots.into_iter().map(|robot| robot.commands).collect();
    Schedule { commands, work, last_uses: Some(table.last_uses), ..schedule }
}

impl Assignment<'_> {
    fn freed_by(&mut self, job: usize) -> Vec<usize> {
        let mut later = std::mem::take(&mut self.jobs[job].later);
        later.retain(|&later| {
            self.jobs[later].earlier -= 1;
            self.jobs[later].earlier == 0
        });
        later
    }

    /// A service needs no robot, and is planned at once.
    fn release(&mut self, mut freed: Vec<usize>, store: &Store) {
        while let Some(job) = freed.pop() {
            let Job { path, served, order, tail, .. } = &self.jobs[job];
            let table = &mut self.table;
            if let Some(rank) = *served {
                let before = self.schedule.served.last().map_or(0, |&(_, step)| step);
                let step = store.rules().served_at(table.last_uses[path[0]].step, before);
                table.last_uses[path[0]] = LastUse { step: store.rules().busy_until(step), left_by: None };
                table.parked[path[0]].inspect(|&robot| table.robots[robot].may_keep_load = false);
                self.schedule.served.push((rank, step));
                freed.extend(self.freed_by(job));
                continue;
            }
            let in_time_for =
                |(pair, steps): (&[_], Step)| table.first_step_for(Slide::new(pair[0], pair[1])).saturating_sub(steps);
            let due = path.windows(2).zip(2..).map(in_time_for).fold(table.last_uses[path[0]].step, Step::max);
            let weights = self.priorities;
            let queue = weights.order * *order as f32 / table.robots.len() as f32;
            let ready =
                Ready { job, due, cost: queue - weights.tail * *tail as f32 + weights.noise * self.noise.at(path[0]) };
            let promise = |own: &Ready| own.due as f32 + own.cost;
            self.ready.insert(self.ready.partition_point(|other| promise(other) > promise(&ready)), ready);
        }
    }

    /// The robots that could take a carry, each with its cost. One that is parked under the pallet has to.
    fn offers(&self, job: usize, due: Step) -> impl Iterator<Item = (f32, usize)> + '_ {
        let first = self.jobs[job].path[0];
        let robots = self.table.parked[first].map_or(0..self.table.robots.len(), |robot| robot..robot + 1);
        robots.filter_map(move |robot| {
            let own = &self.table.robots[robot];
            let cells = Some(self.table.floor.gap(own.square, first))
                .filter(|&cells| cells < UNREACHABLE && self.table.floor.contains(own.square))?;
            let saved = if cells == 0 && own.may_keep_load { 2.0 } else { 0.0 };
            let arrival = own.free_at() + cells as Step;
            let waiting = self.priorities.waiting * due.saturating_sub(arrival) as f32;
            Some((arrival.max(due) as f32 + self.priorities.driving * (cells as f32 - saved) + waiting, robot))
        })
    }

    fn take_best(&mut self) -> Option<Ready> {
        let robots = self.table.robots.len();
        let first = self.ready.len().saturating_sub((PAIRS_WEIGHED / robots).clamp(LEAST_CARRIES, MOST_CARRIES));
        self.schedule.work += WORK_PER_PAIR * ((self.ready.len() - first + 1) * robots) as u64;
        let cost = |&Ready { job, due, cost }: &Ready| {
            cost + self.offers(job, due).map(|(cost, _)| cost).fold(f32::MAX, f32::min)
        };
        let best = self.ready[first..].iter().map(cost).position_min_by(f32::total_cmp)?;
        Some(self.ready.remove(first + best))
    }

    fn carry(&mut self, job: usize, due: Step) {
        let robots = self.offers(job, due).k_smallest_by(ROBOTS_TRIED, |one, other| one.0.total_cmp(&other.0));
        let Assignment { table, router, jobs, .. } = self;
        let path = &jobs[job].path;
        for (_, robot) in robots {
            let in_the_way =
                path.iter().filter_map(|&square| table.parked[square]).filter(|&other| other != robot).collect_vec();
            let is_clear = in_the_way.into_iter().all(|other| router.send(table, other, Errand::GiveWay(path)));
            if is_clear && router.send(table, robot, Errand::Carry(path, due)) {
                return;
            }
        }
        path.windows(2).for_each(|pair| table.slide_plainly(Slide::new(pair[0], pair[1])));
    }
}
