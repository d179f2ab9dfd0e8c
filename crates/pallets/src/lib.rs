//! Short plans for ordered retrieval from a sliding-puzzle warehouse, with a checker and an animation.

mod animate;
mod beam;
mod bound;
mod budget;
mod check;
mod exact;
mod instance;
mod plan;
mod planner;
mod strategy;

pub use animate::animate;
pub use budget::Budget;
pub use check::{check, Rejection};
pub use instance::{Impossible, Instance};
pub use plan::Move;
pub use planner::{Planner, Summary};

#[cfg(feature = "tuning")]
#[doc(hidden)]
pub mod tuning {
    pub use crate::beam::{preset_for, Weights};
    use crate::{beam, budget};

    pub fn beam_moves(instance: &crate::Instance, weights: Weights, width: usize) -> Option<usize> {
        let never = false.into();
        let mut budget = budget::BudgetTracker::new(budget::Budget::Work(u64::MAX), &never, &|_| ());
        beam::search(instance, weights, beam::Width::Fixed(width), &mut budget).map(|plan| plan.len())
    }
}
