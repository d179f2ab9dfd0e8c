//! Shares the budget between the searches, on two threads, and keeps the shortest plan.

use crate::beam::{self, Beam, Taste, Width};
use crate::exact;
use crate::instance::{Impossible, Instance};
use crate::meter::{Budget, Meter};
use crate::moves::Move;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::thread;

/// A plan with a higher bound than this is not held in memory, and so is not improved.
const LONGEST_HELD: u64 = 10_000_000;
/// With more requests than this for each row and column, the lanes decide a plan's length. A wide beam can't see
/// that far, so many narrow runs do better.
const LONG_ORDER: usize = 30;
/// The share of the budget by which a last search aims to end.
const FINISH_LINE: f64 = 0.95;

/// How long a plan is, and how long it had to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The moves in the plan.
    pub moves: u64,
    /// No plan is shorter. If it equals `moves`, the plan is proven shortest.
    pub lower_bound: u64,
}

/// Plans an order that is possible.
///
/// ```
/// use pallets::{Budget, Instance, Planner};
/// use std::ops::ControlFlow;
///
/// let instance = Instance::read("3x2 2,4,1,5".as_bytes()).unwrap();
/// let mut plan = Vec::new();
/// let summary = Planner::new(&instance).unwrap().plan(Budget::Work(1_000_000_000), 0, &|_| (), |made| {
///     plan.push(made.to_string());
///     ControlFlow::Continue(())
/// });
/// assert_eq!((plan.len(), summary.lower_bound), (12, 12));
/// ```
pub struct Planner<'a> {
    instance: &'a Instance,
}

impl<'a> Planner<'a> {
    /// Fails if no plan exists.
    pub fn new(instance: &'a Instance) -> Result<Planner<'a>, Impossible> {
        instance.check_possible().map(|()| Planner { instance })
    }

    /// Passes the moves of the best plan found to `emit`, until that breaks.
    ///
    /// `progress` is told, often and from any thread, what share of the job is done.
    pub fn plan(
        &self,
        budget: Budget,
        seed: u64,
        progress: &(dyn Fn(f64) + Sync),
        emit: impl FnMut(Move) -> ControlFlow<()>,
    ) -> Summary {
        let (instance, called_off) = (self.instance, AtomicBool::new(false));
        let (mut meter, lower_bound) = (Meter::new(budget, &called_off, progress), instance.lower_bound());
        if lower_bound > LONGEST_HELD {
            return Summary { moves: self.stream(&mut meter, progress, emit), lower_bound };
        }
        let mut best = Vec::new();
        self.stream(&mut meter, &|_| (), |made| {
            best.push(made);
            ControlFlow::Continue(())
        });
        let worker = |which: u64, best: Vec<Move>| {
            let random = ChaCha8Rng::seed_from_u64(seed.wrapping_mul(2) + which);
            Worker { instance, meter, random, best, lower_bound, first: which == 0 }
        };
        let (mut first, mut second) = (worker(0, best.clone()), worker(1, best));
        if !first.is_done() {
            thread::scope(|scope| {
                scope.spawn(|| second.search_by_steps());
                match exact::Search::new(instance) {
                    Some(search) => first.search_by_moves(search),
                    None => first.search_by_steps(),
                }
            });
        }
        let best = if second.best.len() < first.best.len() { second.best } else { first.best };
        let _ = best.iter().copied().try_for_each(emit);
        Summary { moves: best.len() as u64, lower_bound: first.lower_bound }
    }

    /// The first plan: a beam of width one, whose moves are passed on as they come.
    fn stream(&self, meter: &mut Meter, progress: &dyn Fn(f64), mut emit: impl FnMut(Move) -> ControlFlow<()>) -> u64 {
        let (mut beam, requests) =
            (Beam::new(self.instance, Taste::suited_to(self.instance)), self.instance.requests.len());
        let (mut moves, mut stopped) = (0, false);
        let mut pass_on = |made: Move, stopped: &mut bool| {
            moves += 1;
            *stopped = *stopped || emit(made).is_break();
        };
        for served in 0..requests {
            progress(served as f64 / requests as f64);
            beam.retrieve(1, meter, |made| pass_on(made, &mut stopped));
            if stopped {
                break;
            }
        }
        beam.finish(|made| pass_on(made, &mut stopped));
        moves
    }
}

struct Worker<'a> {
    instance: &'a Instance,
    meter: Meter<'a>,
    random: ChaCha8Rng,
    best: Vec<Move>,
    lower_bound: u64,
    first: bool,
}

impl Worker<'_> {
    fn is_done(&self) -> bool {
        let proven = self.best.len() as u64 == self.lower_bound;
        // Ties go to the first thread. If the second could stop it, the plan would depend on their race.
        if proven && (self.first || !self.meter.is_repeatable()) {
            self.meter.call_off();
        }
        proven || self.meter.spent() >= 1.0
    }

    fn try_beam(&mut self, taste: Taste, width: Width) -> Option<usize> {
        let plan = beam::search(self.instance, taste, width, &mut self.meter)?;
        let moves = plan.len();
        if moves < self.best.len() {
            self.best = plan;
        }
        (!self.is_done()).then_some(moves)
    }

    /// Fits the weights to this instance with narrow beams while those are cheap, then searches wide.
    fn search_by_steps(&mut self) {
        if self.instance.requests.len() > LONG_ORDER * (self.instance.shape.rows + self.instance.shape.cols) {
            return self.search_by_restarts();
        }
        let (mut taste, mut width, mut share_per_run) = (Taste::suited_to(self.instance), 1, self.meter.spent());
        while share_per_run < 0.008 && self.meter.spent() < 0.45 {
            let (before, mut random) = (self.meter.spent(), self.random.clone());
            let Some(evolved) = taste.evolved(&mut random, |taste| self.try_beam(taste, Width::Fixed(width))) else {
                return;
            };
            (taste, self.random, share_per_run) = (evolved, random, (self.meter.spent() - before) / 10.0);
            if share_per_run < 0.001 && width < beam::WIDEST / 2 {
                (width, share_per_run) = (2 * width, 2.0 * share_per_run);
            }
        }
        let mut spread = if self.first { 0.0 } else { 0.15 };
        while self.meter.spent() + share_per_run / width as f64 <= FINISH_LINE {
            let affordable = 0.6 * (FINISH_LINE - self.meter.spent()) / share_per_run * width as f64;
            let varied = taste.varied(std::mem::replace(&mut spread, 0.3), &mut self.random);
            if self.try_beam(varied, Width::Until(FINISH_LINE, (affordable as usize).clamp(1, beam::WIDEST))).is_none()
            {
                return;
            }
        }
    }

    fn search_by_restarts(&mut self) {
        while !self.is_done() {
            let taste = Taste::suited_to(self.instance).varied(0.15, &mut self.random);
            self.try_beam(taste, Width::Tended);
        }
    }

    /// Widens the breadth-first search until it proves its plan, or the budget or the memory is used up.
    fn search_by_moves(&mut self, mut search: exact::Search) {
        self.try_beam(Taste::suited_to(self.instance), Width::Fixed(16));
        let mut width = 256;
        while !self.is_done() {
            let before = self.meter.spent();
            let Some(found) = search.run(self.best.len(), width, &mut self.meter) else { return };
            self.lower_bound = self.lower_bound.max(found.lower_bound);
            if let Some(plan) = found.plan {
                self.best = plan;
            }
            // A search that is four times as wide often costs less than four times as much, so it is worth a try.
            let room = (FINISH_LINE - self.meter.spent()) / (self.meter.spent() - before);
            let wider = exact::WIDEST.min((width as f64 * if room > 12.0 { 4.0 } else { 0.75 * room }) as usize);
            if wider <= width && !self.is_done() {
                return self.search_by_steps();
            }
            width = wider;
        }
    }
}
