//! Short plans for ordered retrieval from a sliding-puzzle warehouse, with a checker and an animation.

mod animate;
mod beam;
mod check;
mod exact;
mod instance;
mod meter;
mod moves;
mod planner;

pub use animate::animate;
pub use check::{check, Rejection};
pub use instance::{Impossible, Instance};
pub use meter::Budget;
pub use moves::Move;
pub use planner::{Planner, Summary};

#[cfg(feature = "tuning")]
#[doc(hidden)]
pub mod tuning {
    pub use crate::beam::Taste;
    use crate::{beam, meter};

    pub fn beam_moves(instance: &crate::Instance, taste: Taste, width: usize) -> Option<usize> {
        let never = false.into();
        let mut meter = meter::Meter::new(meter::Budget::Work(u64::MAX), &never, &|_| ());
        beam::search(instance, taste, beam::Width::Fixed(width), &mut meter).map(|plan| plan.len())
    }
}
