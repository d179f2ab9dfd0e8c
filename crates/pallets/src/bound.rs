//! Lower bounds on the length of a plan.

use crate::instance::Instance;

/// No plan is shorter than this. It is exact for a single request.
pub(crate) fn lower_bound(instance: &Instance) -> u64 {
    let distances: usize = instance.requests.iter().map(|&cell| instance.distance(cell)).sum();
    // The first pallet alone (Gue and Kim, 2007), and then the last step of each other one.
    let first = instance.requests.first().map_or(0, |&cell| {
        let (down, across) = instance.offsets(cell);
        let alone = if down == across { 8 * down - 3 } else { 6 * down.max(across) + 2 * down.min(across) - 5 };
        alone + instance.requests.len() - 1
    });
    distances.max(first) as u64
}
