//! The one place that runs searches: it gives each a meter, runs them on threads, and keeps the best plan.

use crate::bound::lower_bound;
use crate::budget::{Clock, Meter};
use crate::plan::Cost;
use crate::position::Position;
use crate::schedule::plan_of_sequence;
use crate::search::{greedy, Ending, Incumbent, Search, Switches, Turn};
use crate::strategy::{Role, SEARCHES};
use itertools::Itertools;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::thread;

/// A turn of less is lengthened to this, so that every turn moves the budget on.
const SHORTEST_TURN: f64 = 1e4;

#[derive(Clone)]
pub struct Options {
    pub seed: u64,
    pub threads: usize,
    pub switches: Switches,
}

/// A search, and what it has achieved on this instance.
#[derive(Clone)]
pub struct Contender {
    search: Box<dyn Search>,
    pub role: Role,
    /// The length of its own best plan.
    pub shortest: Option<usize>,
    /// How far it has raised the lower bound.
    pub bound_gain: usize,
    /// What it spent on its first plan, or on failing to make one.
    pub first_turn: f64,
    pub is_exhausted: bool,
}

/// How one turn went.
struct Outcome {
    job: usize,
    search: Box<dyn Search>,
    incumbent: Incumbent,
    best_offer: Option<Cost>,
    spent: f64,
    work: u64,
    is_exhausted: bool,
}

/// A turn to be played.
#[derive(Clone, Copy)]
pub struct Job {
    pub contender: usize,
    pub length: f64,
    /// It also ends when this much of the budget is used.
    pub limit: f64,
}

/// Turns that run side by side.
#[derive(Clone, Copy)]
struct Stage<'a> {
    jobs: &'a [Job],
    ending: Ending,
}

#[derive(Clone)]
pub struct Runner<'a> {
    start: &'a Position,
    clock: &'a Clock<'a>,
    seed: u64,
    threads: usize,
    contenders: Vec<Contender>,
    incumbent: Incumbent,
    /// The most that a thread has counted. The others wait for that one, so it is charged to them too.
    work: u64,
    turns_played: u64,
}

impl<'a> Runner<'a> {
    /// Makes the greedy plan, in time that follows its length.
    pub fn new(start: &'a Position, clock: &'a Clock<'a>, options: &Options) -> Runner<'a> {
        let incumbent = Incumbent {
            lower_bound: lower_bound(start),
            ..Incumbent::new(plan_of_sequence(start, &greedy::plan(start)))
        };
        let mut contenders = Vec::new();
        for entry in SEARCHES.iter().filter(|entry| options.switches.is_on(entry.name) && !incumbent.is_proven()) {
            let Some(search) = (entry.new)(start, &options.switches) else { continue };
            let role = entry.role;
            contenders.push(Contender {
                search,
                role,
                shortest: None,
                bound_gain: 0,
                first_turn: f64::MAX,
                is_exhausted: false,
            });
        }
        Runner {
            start,
            clock,
            seed: options.seed,
            threads: options.threads,
            contenders,
            incumbent,
            work: 0,
            turns_played: 0,
        }
    }

    pub fn contenders(&self) -> &[Contender] {
        &self.contenders
    }

    pub fn incumbent(&self) -> &Incumbent {
        &self.incumbent
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    pub fn used(&self) -> f64 {
        self.clock.used(self.work)
    }

    pub fn is_finished(&self) -> bool {
        let is_exhausted = self.contenders.iter().all(|contender| contender.is_exhausted);
        is_exhausted || self.incumbent.is_proven() || self.clock.is_stopped() || self.used() >= self.clock.limit()
    }

    /// Gives each of these contenders a turn, unless the run is finished.
    pub fn run_within_budget(&mut self, contenders: &[usize], length: f64) {
        let limit = self.clock.limit();
        let ending = if self.clock.is_repeatable() { Ending::AtLimit(limit) } else { Ending::Never };
        if !self.is_finished() {
            let length = length.max(SHORTEST_TURN);
            self.run(&contenders.iter().map(|&contender| Job { contender, length, limit }).collect_vec(), ending);
        }
    }

    /// Gives a contender one long turn on a thread of its own, while `others` has the rest of the threads.
    pub fn run_beside(&mut self, contender: usize, length: f64, others: impl FnOnce(&mut Runner)) {
        let mut aside = self.clone();
        self.threads -= 1;
        thread::scope(|scope| {
            scope.spawn(|| aside.run_within_budget(&[contender], length));
            others(self);
        });
        self.threads += 1;
        self.contenders[contender] = aside.contenders.swap_remove(contender);
        self.incumbent.merge(aside.incumbent);
        self.work = self.work.max(aside.work);
    }

    /// Plays the turns, as many at once as there are threads.
    pub fn run(&mut self, jobs: &[Job], ending: Ending) {
        let stage = Stage { jobs, ending };
        let runner = &*self;
        let mut outcomes = thread::scope(|scope| {
            let others = 1..runner.threads().min(jobs.len());
            let handles = others.map(|thread| scope.spawn(move || runner.play_turns(stage, thread))).collect_vec();
            let mut outcomes = runner.play_turns(stage, 0);
            outcomes.extend(handles.into_iter().flat_map(|handle| handle.join().expect("no search panics")));
            outcomes
        });
        self.turns_played += jobs.len() as u64;
        // The best outcome comes last, and so its plan and its copy of the search are the ones that stay.
        outcomes.sort_by_key(|outcome| std::cmp::Reverse((outcome.best_offer.unwrap_or(Cost::MAX), outcome.job)));
        let bound_before = self.incumbent.lower_bound.objective;
        for outcome in outcomes {
            self.take_in(stage, outcome, bound_before);
        }
    }

    /// Jobs are dealt to the threads in advance, so that no race decides what a budget of work finds.
    fn play_turns(&self, stage: Stage, thread: usize) -> Vec<Outcome> {
        let mut outcomes: Vec<Outcome> = Vec::new();
        for job in (thread..stage.jobs.len()).step_by(self.threads()) {
            let incumbent = outcomes.last().map_or(&self.incumbent, |last| &last.incumbent);
            let work = outcomes.last().map_or(self.work, |last| last.work);
            if incumbent.is_proven() || self.clock.used(work) >= stage.jobs[job].limit {
                break;
            }
            outcomes.push(self.play_turn(stage, job, incumbent.clone(), work));
        }
        outcomes
    }

    fn play_turn(&self, stage: Stage, job: usize, incumbent: Incumbent, work: u64) -> Outcome {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(self.turns_played + job as u64);
        let Job { contender, length, limit } = stage.jobs[job];
        let meter = Meter::new(self.clock, work, length, limit);
        let mut turn = Turn::new(self.start, incumbent, meter, random, stage.ending);
        turn.is_helper = stage.jobs[..job].iter().any(|earlier| earlier.contender == contender);
        let mut search = self.contenders[contender].search.clone();
        let is_exhausted = search.run(&mut turn).is_ok();
        // Under a budget of work the other threads go on, or the plan would depend on their race.
        if turn.incumbent().is_proven() && !self.clock.is_repeatable() {
            self.clock.stop();
        }
        Outcome {
            job,
            search,
            incumbent: turn.incumbent().clone(),
            best_offer: turn.best_offer(),
            spent: turn.meter.spent(),
            work: turn.meter.work().max(work + SHORTEST_TURN as u64),
            is_exhausted,
        }
    }

    fn take_in(&mut self, stage: Stage, outcome: Outcome, bound_before: usize) {
        let contender = &mut self.contenders[stage.jobs[outcome.job].contender];
        contender.search = outcome.search;
        contender.shortest = contender.shortest.into_iter().chain(outcome.best_offer.map(|cost| cost.objective)).min();
        contender.is_exhausted = outcome.is_exhausted;
        if contender.role == Role::Exact {
            contender.bound_gain += outcome.incumbent.lower_bound.objective - bound_before;
        }
        if stage.ending == Ending::AtFirstPlan {
            contender.first_turn = outcome.spent;
        }
        self.incumbent.merge(outcome.incumbent);
        self.work = self.work.max(outcome.work);
    }
}
