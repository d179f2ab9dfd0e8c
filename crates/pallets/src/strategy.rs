//! Decides which search gets a thread's time.

use crate::beam::{self, preset_for, Weights, Width};
use crate::bound::lower_bound;
use crate::budget::BudgetTracker;
use crate::exact;
use crate::instance::Instance;
use crate::plan::Move;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// With more requests than this for each row and column, the lanes decide a plan's length. A wide beam can't see
/// that far, so many narrow runs do better.
const LONG_ORDER: usize = 30;
/// The share of the budget by which a last search aims to end.
const SOFT_LIMIT: f64 = 0.95;

/// One thread's searches, and the best that they have found.
pub(crate) struct Strategy<'a> {
    instance: &'a Instance,
    budget: BudgetTracker<'a>,
    random: ChaCha8Rng,
    is_first: bool,
    pub best: Vec<Move>,
    pub lower_bound: u64,
}

impl<'a> Strategy<'a> {
    /// `thread` is 0 or 1.
    pub fn new(instance: &'a Instance, budget: BudgetTracker<'a>, seed: u64, thread: u64, best: Vec<Move>) -> Self {
        let random = ChaCha8Rng::seed_from_u64(seed.wrapping_mul(2) + thread);
        Strategy { instance, budget, random, is_first: thread == 0, best, lower_bound: lower_bound(instance) }
    }

    pub fn run(&mut self) {
        match self.is_first.then(|| exact::Search::new(self.instance)).flatten() {
            Some(search) => self.search_by_moves(search),
            None => self.search_by_steps(),
        }
    }

    pub fn is_done(&self) -> bool {
        let proven = self.best.len() as u64 == self.lower_bound;
        // Ties go to the first thread. If the second could stop it, the plan would depend on their race.
        if proven && (self.is_first || !self.budget.is_repeatable()) {
            self.budget.stop();
        }
        proven || self.budget.spent() >= 1.0
    }

    fn try_beam(&mut self, weights: Weights, width: Width) -> Option<usize> {
        let plan = beam::search(self.instance, weights, width, &mut self.budget)?;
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
        let (mut weights, mut width, mut share_per_run) = (preset_for(self.instance), 1, self.budget.spent());
        while share_per_run < 0.008 && self.budget.spent() < 0.45 {
            let (before, mut random) = (self.budget.spent(), self.random.clone());
            let Some(evolved) = weights.evolved(&mut random, |weights| self.try_beam(weights, Width::Fixed(width)))
            else {
                return;
            };
            (weights, self.random, share_per_run) = (evolved, random, (self.budget.spent() - before) / 10.0);
            if share_per_run < 0.001 && width < beam::WIDEST / 2 {
                (width, share_per_run) = (2 * width, 2.0 * share_per_run);
            }
        }
        let mut spread = if self.is_first { 0.0 } else { 0.15 };
        while self.budget.spent() + share_per_run / width as f64 <= SOFT_LIMIT {
            let affordable = 0.6 * (SOFT_LIMIT - self.budget.spent()) / share_per_run * width as f64;
            let varied = weights.varied(std::mem::replace(&mut spread, 0.3), &mut self.random);
            if self.try_beam(varied, Width::Until(SOFT_LIMIT, (affordable as usize).clamp(1, beam::WIDEST))).is_none() {
                return;
            }
        }
    }

    fn search_by_restarts(&mut self) {
        while !self.is_done() {
            let weights = preset_for(self.instance).varied(0.15, &mut self.random);
            self.try_beam(weights, Width::KeepingLanes);
        }
    }

    /// Widens the breadth-first search until it proves its plan, or the budget or the memory is used up.
    fn search_by_moves(&mut self, mut search: exact::Search) {
        self.try_beam(preset_for(self.instance), Width::Fixed(16));
        let mut width = 256;
        while !self.is_done() {
            let before = self.budget.spent();
            let Some(found) = search.run(self.best.len(), width, &mut self.budget) else { return };
            self.lower_bound = self.lower_bound.max(found.lower_bound);
            if let Some(plan) = found.plan {
                self.best = plan;
            }
            // A search that is four times as wide often costs less than four times as much, so it is worth a try.
            let room = (SOFT_LIMIT - self.budget.spent()) / (self.budget.spent() - before);
            let wider = exact::WIDEST.min((width as f64 * if room > 12.0 { 4.0 } else { 0.75 * room }) as usize);
            if wider <= width && !self.is_done() {
                return self.search_by_steps();
            }
            width = wider;
        }
    }
}
