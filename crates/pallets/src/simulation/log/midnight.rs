//! Says whether times without dates are one day, one shift that passes midnight, or can't be told.

use super::forms::{DAY, HOUR};
use itertools::Itertools;

/// Rows that are out of order by less still count as in order.
const SLACK: i64 = HOUR;
/// Between the last request before midnight and the first after it.
const LONGEST_PAUSE: i64 = 6 * HOUR;
/// Rows that rise for so long on average are in the order of time. Shuffled ones rise for two.
const ORDERED_RUN: usize = 8;

/// The times are in the order of their rows. Those after midnight gain a day. It fails with the index of a time that
/// may be of the next day or of the same.
pub fn unwrap(times: &mut [i64]) -> Result<(), usize> {
    let falls = times.windows(2).filter(|pair| pair[1] < pair[0]).count();
    let rises = times.windows(2).filter(|pair| pair[1] > pair[0]).count();
    let is_newest_first = falls > rises && falls > 1;
    let rows = times.len();
    let row = |place: usize| if is_newest_first { rows - 1 - place } else { place };
    let time = |place: usize| times[row(place)];
    let drops = (1..rows).filter(|&place| time(place) < time(place - 1) - SLACK).collect_vec();
    let Some(&drop) = drops.first() else { return Ok(()) };
    let is_one_shift = drops.len() == 1 && time(rows - 1) < time(0) + SLACK;
    if is_one_shift && time(drop) + DAY - time(drop - 1) <= LONGEST_PAUSE {
        (drop..rows).for_each(|place| times[row(place)] += DAY);
        return Ok(());
    }
    let may_be_several_days = rows >= ORDERED_RUN * (drops.len() + 1);
    if may_be_several_days || !rests_at_midnight(times) {
        return Err(row(drop));
    }
    Ok(())
}

/// Whether the longest pause round the clock is the one over midnight, and is a real one.
fn rests_at_midnight(times: &[i64]) -> bool {
    let sorted = times.iter().copied().sorted_unstable().collect_vec();
    let night = sorted[0] + DAY - sorted[sorted.len() - 1];
    night >= SLACK && sorted.windows(2).all(|pair| pair[1] - pair[0] <= night)
}
