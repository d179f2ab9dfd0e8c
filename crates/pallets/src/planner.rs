//! The planner as a program calls it.

use crate::bound::lower_bound;
use crate::budget::{Budget, Clock};
use crate::instance::{Impossible, Instance};
use crate::plan::PlanBuilder;
use crate::plan::{total_wait, Cost, Plan};
use crate::portfolio::{self, Options};
use crate::position::Start;
use crate::rules::Goal;
use crate::search::Switches;
use crate::store::Store;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::Arc;
use std::time::Duration;

/// A planner's threads are as many on every machine, so that a budget of work gives the same plan everywhere.
pub const DEFAULT_THREADS: NonZeroUsize = NonZeroUsize::new(2).unwrap();
/// The time that a planner takes, unless it is told otherwise.
pub const DEFAULT_BUDGET_MS: u64 = 8000;
/// An order of single moves is planned in sections whose distances add up to no more, which bounds the memory.
const LONGEST_SECTION: usize = 10_000_000;

/// How long a plan is, and how long it had to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The moves in the plan.
    pub moves: u64,
    /// Its steps. In single motion each move is one.
    pub steps: u64,
    /// The sum of the steps in which the pallets are served.
    pub wait: u64,
    /// No plan has fewer steps, or under [`Goal::Wait`] a shorter total wait.
    pub lower_bound: u64,
    /// Whether the plan meets that bound.
    pub is_proven: bool,
    /// Whether it does, and no plan that does has fewer moves.
    pub are_moves_proven: bool,
}

/// The best plan found.
#[derive(Clone)]
#[non_exhaustive]
pub struct Solution {
    /// Its steps and departures.
    pub plan: Plan,
    /// Its length, and what is proven of it.
    pub summary: Summary,
}

/// Ends a search from any thread. The best plan so far is then the result. Its clones are one and the same.
#[derive(Clone, Debug, Default)]
pub struct Canceller(pub(crate) Arc<AtomicBool>);

impl Canceller {
    /// It stays cancelled for good.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether `cancel` has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// How hard to search. One planner serves any number of instances.
///
/// ```
/// use pallets::{Budget, Instance, Planner};
///
/// let instance = Instance::builder(3, 2).requests([2, 4, 1, 5]).build().unwrap();
/// let solution = Planner::new().budget(Budget::Work(1_000_000_000)).solve(&instance).unwrap();
/// assert!(solution.summary.is_proven);
/// assert_eq!(solution.plan.moves().len(), 12);
/// assert_eq!(solution.plan.departures()[0].pallet, 2);
/// ```
#[derive(Clone)]
pub struct Planner {
    budget: Budget,
    pub(crate) options: Options,
    canceller: Canceller,
    progress: Arc<dyn Fn(f64) + Send + Sync>,
    longest_section: usize,
}

impl Default for Planner {
    fn default() -> Planner {
        Planner {
            budget: Budget::Time(Duration::from_millis(DEFAULT_BUDGET_MS)),
            options: Options { seed: 0, threads: DEFAULT_THREADS.get(), switches: Switches::default() },
            canceller: Canceller::default(),
            progress: Arc::new(|_| ()),
            longest_section: LONGEST_SECTION,
        }
    }
}

impl Planner {
    /// It searches for 8 s on two threads.
    pub fn new() -> Planner {
        Planner::default()
    }

    /// What it may spend on each instance.
    pub fn budget(self, budget: Budget) -> Planner {
        Planner { budget, ..self }
    }

    /// Varies the search.
    pub fn seed(self, seed: u64) -> Planner {
        Planner { options: Options { seed, ..self.options }, ..self }
    }

    /// The threads that search.
    pub fn threads(self, threads: NonZeroUsize) -> Planner {
        Planner { options: Options { threads: threads.get(), ..self.options }, ..self }
    }

    /// Lets a clone of this canceller end the search.
    pub fn canceller(self, canceller: Canceller) -> Planner {
        Planner { canceller, ..self }
    }

    /// It is told, often and from any thread, what share of the job is done.
    pub fn on_progress(self, progress: impl Fn(f64) + Send + Sync + 'static) -> Planner {
        Planner { progress: Arc::new(progress), ..self }
    }

    /// Fails if no plan exists.
    pub fn solve(&self, instance: &Instance) -> Result<Solution, Impossible> {
        let mut whole: Option<Plan> = None;
        let summary = self.stream(instance, |part| {
            match &mut whole {
                None => whole = Some(part.clone()),
                Some(whole) => {
                    whole.slides.extend_from_slice(&part.slides);
                    whole.departures.extend_from_slice(&part.departures);
                }
            }
            ControlFlow::Continue(())
        })?;
        Ok(Solution { plan: whole.expect("every plan has a part"), summary })
    }

    /// Passes the plan to `take` in parts, until that breaks, so that memory follows the store and not the plan.
    /// Only a plan of millions of single moves has more than one part.
    pub fn stream(
        &self,
        instance: &Instance,
        mut take: impl FnMut(&Plan) -> ControlFlow<()>,
    ) -> Result<Summary, Impossible> {
        instance.check_possible()?;
        let (store, served) = Store::new(instance);
        let mut opening = Plan::empty(&store);
        opening.add_departures(&served);
        let start = Start::new(store);
        let mut summary = Summary::default();
        let mut pass_on = |mut part: Plan| {
            part.departures.splice(..0, opening.departures.drain(..));
            summary.moves += part.moves().len() as u64;
            summary.steps += part.steps().len() as u64;
            summary.wait += total_wait(part.departures());
            take(&part)
        };
        let bound = if instance.has_steps() || start.total_distance() <= self.longest_section {
            let (best, _) =
                portfolio::plan(&start, &Clock::new(self.budget, &self.canceller.0, &*self.progress), &self.options);
            let _ = pass_on(Arc::unwrap_or_clone(best.plan));
            best.lower_bound
        } else {
            self.plan_in_sections(&start, pass_on);
            lower_bound(&start)
        };
        let objective = if instance.rules.goal == Goal::Wait { summary.wait } else { summary.steps } as usize;
        let are_moves_proven = Cost { objective, moves: summary.moves as usize } <= bound;
        Ok(Summary {
            lower_bound: bound.objective as u64,
            is_proven: objective == bound.objective,
            are_moves_proven,
            ..summary
        })
    }

    /// Each section is an order of its own, with its share of the budget. So a few more requests add a short section.
    fn plan_in_sections(&self, start: &Start, mut take: impl FnMut(Plan) -> ControlFlow<()>) {
        let mut builder = PlanBuilder::new(start.store.clone());
        let mut done = 0.0;
        while !builder.store.requests().is_empty() {
            let position = Start::new(builder.store.clone());
            let distances = position.waiting().scan(0, |sum, place| {
                *sum += position.floor().distance(place);
                Some(*sum)
            });
            let section = position.first(distances.take_while(|&sum| sum <= self.longest_section).count().max(1));
            let share = (1.0 - done) * section.total_distance() as f64 / position.total_distance() as f64;
            let progress = |part: f64| (self.progress)(done + share * part);
            let (best, _) = portfolio::plan(
                &section,
                &Clock::new(self.budget.part(share), &self.canceller.0, &progress),
                &self.options,
            );
            best.plan.slides.chunks(1).for_each(|slide| builder.add_step(slide));
            done += share;
            if take(builder.take_plan()).is_break() {
                return;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::instance::Recipe;
    use crate::rules::{Order, Rules};
    use grid::Shape;
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    #[test]
    fn a_plan_in_sections_is_valid_and_has_no_cliff_and_ends_when_its_reader_does() {
        for order in [Order::Given, Order::Any] {
            let recipe = Recipe {
                doors: vec![30, 4199],
                rules: Rules { order, ..Rules::default() },
                ..Recipe::new(Shape { rows: 60, cols: 70 }, 300, 3)
            };
            let instance = recipe.draw(&mut ChaCha8Rng::seed_from_u64(1));
            let distance = Start::of(&instance).total_distance();
            let planner = |longest_section| Planner { longest_section, ..Planner::new().budget(Budget::Work(0)) };
            let [whole, two, many] =
                [distance, distance - 1, 500].map(|longest| planner(longest).solve(&instance).unwrap());
            for Solution { plan, summary } in [&two, &many] {
                let replay = crate::check::replay(&instance, plan.to_string().as_bytes()).unwrap();
                assert!(
                    replay.fault.is_none() && replay.moves == summary.moves && replay.departures == plan.departures()
                );
            }
            assert!(100 * two.summary.moves < 103 * whole.summary.moves);
            let cut = planner(500).stream(&instance, |_| ControlFlow::Break(())).unwrap();
            assert!(cut.moves < many.summary.moves / 5);
        }
    }
}
