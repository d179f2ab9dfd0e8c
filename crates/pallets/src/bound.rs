//! Lower bounds on the length of a plan.

use crate::instance::Instance;

/// No plan is shorter than this. It is exact for a single request from a full store.
pub(crate) fn lower_bound(instance: &Instance) -> u64 {
    let distances = instance.requests.iter().map(|&cell| instance.distance(cell));
    // The first pallet alone (Gue and Kim, 2007), and then the last step of each other one.
    let first = instance.requests.first().filter(|_| instance.is_full()).map_or(0, |&cell| {
        let (down, across) = instance.offsets(cell);
        let alone = if down == across { 8 * down - 3 } else { 6 * down.max(across) + 2 * down.min(across) - 5 };
        alone + instance.requests.len() - 1
    });
    steps_and_returns(distances, instance.empty.len()).max(first) as u64
}

/// The steps of pallets at these distances, in their order, plus the moves by which holes come back for more.
///
/// A hole that gives a pallet a step ends up behind it. To give it another, it must first cross that step's
/// distance toward the door, and one such crossing serves one step. Each pallet finds one more hole than the last.
pub(crate) fn steps_and_returns(distances: impl Iterator<Item = usize>, holes: usize) -> usize {
    distances.zip(holes..).map(|(distance, holes)| distance + distance.saturating_sub(holes)).sum()
}
