//! Shares the carries out by list scheduling: again and again, the best pair of a ready carry and a robot is routed.

use super::carries::{Job, Service};
use super::reservations::Reservations;
use super::routes::{Errand, Router};
use super::Schedule;
use crate::floor::{Slide, UNREACHABLE};
use crate::noise::Noise;
use crate::rules::{Goal, Rules, Step};
use crate::timeline::LastUse;
use crate::tunable::tunable;
use itertools::Itertools;

/// About so many pairs are weighed for one choice, among so many carries at least and at most.
const PAIRS_WEIGHED: usize = 400;
const LEAST_CARRIES: usize = 6;
const MOST_CARRIES: usize = 24;
/// A robot that parked ones shut in leaves the carry to the next.
const ROBOTS_TRIED: usize = 3;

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
        /// For each carry that comes before it in the sequence, times its overhead and divided by the robots.
        order,
        /// Scales the random part.
        noise,
    }
}

impl Priorities {
    pub fn for_goal(goal: Goal) -> Priorities {
        match goal {
            Goal::Makespan => Priorities { driving: 1.0, waiting: 0.3, tail: 0.3, order: 0.005, noise: 0.2 },
            Goal::Wait => Priorities { driving: 1.0, waiting: 0.3, tail: 0.05, order: 0.125, noise: 0.2 },
        }
    }
}

/// What came of sharing jobs out.
pub struct Routed {
    /// The step of each service, in the order in which they were added.
    pub services: Vec<Step>,
    pub work: u64,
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
    table: &'a mut Reservations,
    router: &'a mut Router,
    rules: Rules,
    jobs: Vec<Job>,
    priorities: Priorities,
    noise: Noise,
    /// The most promising is last.
    ready: Vec<Ready>,
    /// Each with its job.
    services: Vec<(usize, Step)>,
    work: u64,
}

impl Schedule {
    /// Gives the moves and services that were added to the robots. That delays nothing that they had to do before.
    pub fn route(&mut self, priorities: Priorities, noise: Noise) -> Routed {
        let Schedule { table, router, jobs, rules } = self;
        let jobs = jobs.take();
        let work = WORK_PER_JOB * jobs.len() as u64;
        let first = jobs.iter().positions(|job| job.earlier == 0).collect();
        let mut assignment = Assignment {
            table,
            router,
            rules: *rules,
            jobs,
            priorities,
            noise,
            ready: Vec::new(),
            services: Vec::new(),
            work,
        };
        assignment.release(first);
        while let Some(Ready { job, due, .. }) = assignment.take_best() {
            assignment.carry(job, due);
            let freed = assignment.freed_by(job);
            assignment.release(freed);
        }
        let labels = std::mem::take(&mut assignment.router.labels_made);
        Routed {
            services: assignment.services.into_iter().sorted().map(|(_, step)| step).collect(),
            work: assignment.work + WORK_PER_LABEL * labels as u64,
        }
    }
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
    fn release(&mut self, mut freed: Vec<usize>) {
        while let Some(job) = freed.pop() {
            let Job { ref path, service, order, tail, .. } = self.jobs[job];
            if let Some(service) = service {
                self.serve(job, service);
                freed.extend(self.freed_by(job));
                continue;
            }
            let table = &self.table;
            let in_time_for = |(slide, steps): (Slide, Step)| table.first_step_for(slide).saturating_sub(steps);
            let due = table.paces(path).map(in_time_for).fold(table.last_uses[path[0]].step.max(table.now), Step::max);
            let weights = self.priorities;
            let queue = weights.order * order as f32 * table.timing.overhead() as f32 / table.robots.len() as f32;
            let cost = queue - weights.tail * tail as f32 + weights.noise * self.noise.at(path[0]);
            let ready = Ready { job, due, cost };
            let promise = |own: &Ready| (own.due - table.now) as f32 + own.cost;
            self.ready.insert(self.ready.partition_point(|other| promise(other) > promise(&ready)), ready);
        }
    }

    fn serve(&mut self, job: usize, service: Service) {
        let table = &mut self.table;
        let square = self.jobs[job].path[0];
        let last_use = table.last_uses[square];
        let step = match service {
            Service::Visit => {
                self.rules.served_at(last_use.step.max(table.now), self.services.last().map_or(0, |&(_, step)| step))
            }
            Service::Entry => last_use.first_entry().max(table.now + 1),
        };
        table.last_uses[square] = LastUse { step: self.rules.busy_until(step), left_by: None };
        table.parked[square].inspect(|&robot| table.robots[robot].may_keep_load = false);
        self.services.push((job, step));
    }

    /// The robots that could take a carry, each with its cost. One that is parked under the pallet has to.
    fn offers(&self, job: usize, due: Step) -> impl Iterator<Item = (f32, usize)> + '_ {
        let table = &*self.table;
        let first = Slide::new(self.jobs[job].path[0], self.jobs[job].path[1]);
        let robots = table.parked[first.from].map_or(0..table.robots.len(), |robot| robot..robot + 1);
        robots.filter(|&robot| table.floor.contains(table.robots[robot].square)).filter_map(move |robot| {
            let own = &table.robots[robot];
            let drive =
                Some(table.approach(own.square, own.axis, first)).filter(|&steps| steps < UNREACHABLE as Step)?;
            let saved = if own.square == first.from && own.may_keep_load { 2 * table.timing.lift } else { 0 };
            let arrival = table.free_at(robot) + drive;
            let driving = self.priorities.driving * (drive as f32 - saved as f32);
            let waiting = self.priorities.waiting * due.saturating_sub(arrival) as f32;
            Some(((arrival.max(due) - table.now) as f32 + driving + waiting, robot))
        })
    }

    fn take_best(&mut self) -> Option<Ready> {
        let robots = self.table.robots.len();
        let first = self.ready.len().saturating_sub((PAIRS_WEIGHED / robots).clamp(LEAST_CARRIES, MOST_CARRIES));
        self.work += WORK_PER_PAIR * ((self.ready.len() - first + 1) * robots) as u64;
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
