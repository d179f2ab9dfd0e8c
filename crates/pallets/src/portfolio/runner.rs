//! The one place that runs searches: it gives each a meter, runs them on threads, and keeps the best plan.

use crate::bound::lower_bound;
use crate::budget::{Clock, Meter};
use crate::plan::plan_of_sequence;
use crate::plan::Cost;
use crate::position::Start;
use crate::search::{greedy, Incumbent, Progress, Search, Switches, Turn};
use crate::strategy::{Entry, Role, SEARCHES};
use itertools::Itertools;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::sync::Arc;
use std::thread;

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
    start: Arc<Start>,
    role: Role,
    /// The length of its own best plan.
    pub shortest: Option<usize>,
    /// What it spent on its first plan, or on its last failure to make one.
    pub first_turn: f64,
    /// Whether its last turn shortened the best plan or raised the bound. Before its first turn it is trusted to.
    pub has_gained: bool,
    is_exhausted: bool,
}

/// A turn, with its share of what is left of the stage when it starts.
#[derive(Clone, Copy)]
pub struct Job {
    pub contender: usize,
    pub share: f64,
}

/// A contender after its turn, and its thread's plan and work by then.
struct Outcome {
    index: usize,
    contender: Contender,
    incumbent: Incumbent,
    work: u64,
}

pub struct Runner<'a> {
    start: &'a Start,
    clock: &'a Clock<'a>,
    options: &'a Options,
    contenders: Vec<Contender>,
    incumbent: Incumbent,
    /// The most that a thread has counted. The others wait for that one, so it is charged to them too.
    work: u64,
    /// It does not hold for first plans.
    limit: f64,
    random: ChaCha8Rng,
}

impl std::ops::Index<usize> for Runner<'_> {
    type Output = Contender;

    fn index(&self, index: usize) -> &Contender {
        &self.contenders[index]
    }
}

impl<'a> Runner<'a> {
    /// Makes the greedy plan, in time that follows its length.
    pub fn new(start: &'a Start, clock: &'a Clock<'a>, options: &'a Options) -> Runner<'a> {
        let greedy = Incumbent::new(plan_of_sequence(start, &greedy::plan(start).expect("the order is possible")));
        let incumbent = Incumbent { lower_bound: lower_bound(start), ..greedy };
        let wanted = SEARCHES.iter().filter(|entry| options.switches.is_on(entry.name) && !incumbent.is_proven());
        // A list often has a better order than any that a search would find, so a free order is also planned as listed.
        let listed = start
            .as_listed()
            .map(Arc::new)
            .into_iter()
            .cartesian_product(wanted.clone().filter(|entry| entry.role == Role::Constructive));
        let untried = |(start, entry): (Arc<Start>, &Entry)| {
            let search = (entry.new)(&start, &options.switches)?;
            Some(Contender {
                search,
                start,
                role: entry.role,
                shortest: None,
                first_turn: 0.0,
                has_gained: true,
                is_exhausted: false,
            })
        };
        let contenders =
            std::iter::repeat(Arc::new(start.clone())).zip(wanted).chain(listed).filter_map(untried).collect();
        let random = ChaCha8Rng::seed_from_u64(options.seed);
        Runner { start, clock, options, contenders, incumbent, work: 0, limit: f64::MAX, random }
    }

    /// Takes in what another run has proven.
    pub fn assume(&mut self, lower_bound: Cost) {
        self.incumbent.lower_bound = lower_bound;
    }

    pub fn start_budget(&mut self) {
        self.work = 0;
        self.limit = self.clock.limit();
    }

    pub fn with_role(&self, role: Role) -> Vec<usize> {
        self.contenders.iter().positions(|contender| contender.role == role && !contender.is_exhausted).collect()
    }

    pub fn incumbent(&self) -> &Incumbent {
        &self.incumbent
    }

    pub fn threads(&self) -> usize {
        self.options.threads
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    pub fn used(&self) -> f64 {
        self.clock.used(self.work)
    }

    pub fn is_finished(&self) -> bool {
        let is_exhausted = self.contenders.iter().all(|contender| contender.is_exhausted);
        is_exhausted || self.incumbent.is_proven() || self.clock.is_stopped() || self.used() >= self.limit
    }

    /// Deals the turns to the threads in advance, so that no race decides what a budget of work finds.
    pub fn deal(&mut self, contenders: &[usize], share: f64, end: f64) {
        let jobs = contenders.iter().map(|&contender| Job { contender, share });
        let queues =
            (0..self.threads().min(jobs.len())).map(|thread| jobs.clone().skip(thread).step_by(self.threads()));
        self.run(&queues.map(Iterator::collect).collect_vec(), end);
    }

    /// Plays a stage that lasts until `end`, with a thread for each queue.
    pub fn run(&mut self, queues: &[Vec<Job>], end: f64) {
        let randoms = queues.iter().map(|_| ChaCha8Rng::from_rng(&mut self.random)).collect_vec();
        let runner = &*self;
        let mut outcomes = thread::scope(|scope| {
            let start = |(thread, random)| scope.spawn(move || runner.play_queue(&queues[..=thread], random, end));
            let handles = randoms.into_iter().enumerate().map(start).collect_vec();
            handles.into_iter().flat_map(|handle| handle.join().expect("no search panics")).collect_vec()
        });
        // The best outcome comes last, and so its plan and its copy of the search are the ones that stay.
        outcomes.sort_by_key(|outcome| {
            std::cmp::Reverse((outcome.contender.shortest.unwrap_or(usize::MAX), outcome.incumbent.cost))
        });
        for Outcome { index, contender, incumbent, work } in outcomes {
            self.contenders[index] = contender;
            self.incumbent.merge(incumbent);
            self.work = self.work.max(work);
        }
    }

    /// Plays the last of the queues.
    fn play_queue(&self, queues: &[Vec<Job>], mut random: ChaCha8Rng, end: f64) -> Vec<Outcome> {
        let mut outcomes: Vec<Outcome> = Vec::new();
        let (own, others) = queues.split_last().expect("there is a queue");
        for &Job { contender: index, share } in own {
            let (before, work) =
                outcomes.last().map_or((&self.incumbent, self.work), |last| (&last.incumbent, last.work));
            let used = self.clock.used(work);
            if before.is_proven() || self.clock.is_stopped() || used >= end.min(self.limit) {
                break;
            }
            let mut contender = self[index].clone();
            let meter = Meter::new(self.clock, work, share * (end - used), self.limit);
            let mut turn = Turn::new(self.start, before.clone(), meter, ChaCha8Rng::from_rng(&mut random));
            turn.start = &self[index].start;
            turn.is_helper = others.iter().flatten().any(|job| job.contender == index);
            turn.ends_at_first_plan = contender.role == Role::Constructive && contender.shortest.is_none();
            contender.play(&mut turn);
            // Under a budget of work the other threads go on, or the plan would depend on their race.
            if turn.incumbent().is_proven() && !self.clock.is_repeatable() {
                self.clock.stop();
            }
            outcomes.push(Outcome { index, contender, incumbent: turn.incumbent().clone(), work: turn.meter.work() });
        }
        outcomes
    }
}

impl Contender {
    fn play(&mut self, turn: &mut Turn) {
        let cost_and_bound =
            |turn: &Turn| -> (Cost, usize) { (turn.incumbent().cost, turn.incumbent().lower_bound.objective) };
        let before = cost_and_bound(turn);
        self.is_exhausted = matches!(self.search.run(turn), Ok(Progress::Exhausted));
        self.has_gained = cost_and_bound(turn) != before;
        self.shortest = self.shortest.into_iter().chain(turn.best_offer().map(|cost| cost.objective)).min();
        if turn.ends_at_first_plan {
            self.first_turn = turn.meter.spent();
        }
    }
}
