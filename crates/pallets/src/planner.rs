//! Runs a strategy on each of two threads, and keeps the shortest plan.

use crate::beam;
use crate::bound::lower_bound;
use crate::budget::{Budget, BudgetTracker};
use crate::instance::{Impossible, Instance};
use crate::plan::Move;
use crate::strategy::Strategy;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::thread;

/// A plan with a higher bound than this is not held in memory, and so is not improved.
const LONGEST_HELD: u64 = 10_000_000;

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
        let (instance, stopped) = (self.instance, AtomicBool::new(false));
        let mut budget = BudgetTracker::new(budget, &stopped, progress);
        let lower_bound = lower_bound(instance);
        if lower_bound > LONGEST_HELD {
            return Summary { moves: beam::stream(instance, &mut budget, progress, emit), lower_bound };
        }
        let mut first_plan = Vec::new();
        beam::stream(instance, &mut budget, &|_| (), |made| {
            first_plan.push(made);
            ControlFlow::Continue(())
        });
        let [mut first, mut second] =
            [0, 1].map(|thread| Strategy::new(instance, budget, seed, thread, first_plan.clone()));
        if !first.is_done() {
            thread::scope(|scope| {
                scope.spawn(|| second.run());
                first.run();
            });
        }
        let best = if second.best.len() < first.best.len() { second.best } else { first.best };
        let _ = best.iter().copied().try_for_each(emit);
        Summary { moves: best.len() as u64, lower_bound: first.lower_bound }
    }
}
