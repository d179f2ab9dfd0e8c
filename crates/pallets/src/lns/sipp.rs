//! Safe-interval path planning: the fewest moves for one pallet, through the times when cells are free.
//!
//! It is A* over pairs of a cell and a free interval. Waiting is free, so an early arrival is as good as any later one.

use super::schedule::{Arrival, Goal, Schedule, Time, Window};
use fxhash::FxHashMap;
use rand::Rng;

/// A search is given up past so many. Beside a busy lane there is no end to the intervals.
const MOST_LABELS: usize = 2_000;
/// A move keeps one part in so many of its slack from the end of its interval, so that another can still come between.
const SLACK_PER_MARGIN: Time = 64;

#[derive(Clone, Copy)]
struct Label {
    cell: usize,
    /// The earliest arrival, and the time when another pallet takes the cell.
    time: Time,
    taken: Time,
    parent: usize,
}

/// Holds the buffers of a search.
#[derive(Default)]
pub struct Router {
    labels: Vec<Label>,
    /// The labels with the lowest estimate of moves.
    open: Vec<usize>,
    /// Those with the next estimate. No step adds more than one detour.
    detours: Vec<usize>,
    /// By cell and end of the interval.
    earliest: FxHashMap<(usize, Time), Time>,
    labels_made: usize,
}

impl Router {
    /// The labels made since the last call.
    pub fn take_labels(&mut self) -> usize {
        std::mem::take(&mut self.labels_made)
    }

    /// A shortest route for a window that is out of the table. Ties are broken at random.
    pub fn route(
        &mut self,
        schedule: &Schedule,
        window: &Window,
        most_moves: usize,
        random: &mut impl Rng,
    ) -> Option<Vec<Arrival>> {
        let (after, deadline) =
            if window.goal == Goal::Exit { schedule.exit_interval(window.pallet) } else { (0, window.leave) };
        let target = window.path[window.moves()].cell;
        // A step away from a target must be made good by another.
        let detour = if window.goal == Goal::Park { 1 } else { 2 };
        self.begin(schedule, window.path[0])?;
        for estimate in (window.fewest_moves..=most_moves).step_by(detour) {
            while let Some(index) = self.open.pop() {
                let Label { cell, time, taken, .. } = self.labels[index];
                let is_goal = match window.goal {
                    Goal::Rejoin => cell == target && taken > deadline,
                    Goal::Exit => cell == target && index > 0 && time.max(after + 1) < self.latest(index, deadline),
                    Goal::Park => taken > deadline,
                };
                if is_goal {
                    return Some(self.timed_route(index, after, deadline, random.random()));
                }
                if self.labels.len() > MOST_LABELS {
                    return None;
                }
                let earliest = self.earliest.entry((cell, taken)).or_insert(Time::MAX);
                if *earliest <= time {
                    continue;
                }
                *earliest = time;
                let (first_new, distance) = (self.open.len(), schedule.distance(cell, target));
                for next in schedule.neighbours(cell) {
                    let is_detour = window.goal == Goal::Park || schedule.distance(next, target) > distance;
                    if !is_detour || estimate + detour <= most_moves {
                        self.step(schedule, index, next, deadline, is_detour);
                    }
                }
                if random.random() {
                    self.open[first_new..].reverse();
                }
            }
            std::mem::swap(&mut self.open, &mut self.detours);
        }
        None
    }

    /// `None` if another new route has taken the first cell.
    fn begin(&mut self, schedule: &Schedule, Arrival { cell, time }: Arrival) -> Option<()> {
        let (earlier, later) = schedule.stays(cell).split_at(schedule.stays_before(cell, time + 1));
        if earlier.last().is_some_and(|stay| stay.leave >= time) {
            return None;
        }
        self.labels.clear();
        self.open.clear();
        self.detours.clear();
        self.earliest.clear();
        self.labels.push(Label { cell, time, taken: later.first().map_or(Time::MAX, |stay| stay.enter), parent: 0 });
        self.open.push(0);
        Some(())
    }

    /// Makes a label for each free interval of a cell that the parent can step into.
    fn step(&mut self, schedule: &Schedule, parent: usize, cell: usize, deadline: Time, is_detour: bool) {
        let (from, stays) = (self.labels[parent], schedule.stays(cell));
        for next in schedule.stays_before(cell, from.time + 2)..=stays.len() {
            let freed = stays[..next].last().map_or(0, |stay| stay.leave);
            let (time, taken) = (from.time.max(freed) + 1, stays.get(next).map_or(Time::MAX, |stay| stay.enter));
            if time >= from.taken.min(deadline) {
                break;
            }
            if time < taken {
                let list = if is_detour { &mut self.detours } else { &mut self.open };
                list.push(self.labels.len());
                self.labels.push(Label { cell, time, taken, parent });
                self.labels_made += 1;
            }
        }
    }

    /// The move to a label must come before this.
    fn latest(&self, index: usize, next_move: Time) -> Time {
        let label = self.labels[index];
        next_move.min(label.taken).min(self.labels[label.parent].taken)
    }

    /// Makes every move nearly as early as it can be, or nearly as late. That frees more for others than times between.
    fn timed_route(&self, mut index: usize, mut after: Time, deadline: Time, is_late: bool) -> Vec<Arrival> {
        let (mut route, mut latest) = (Vec::new(), deadline);
        while index > 0 {
            let Label { cell, time, parent, .. } = self.labels[index];
            latest = self.latest(index, latest) - 1;
            let earliest = time.max(std::mem::take(&mut after) + 1);
            let margin = (latest - earliest) / SLACK_PER_MARGIN;
            route.push(Arrival { cell, time: if is_late { latest - margin } else { earliest + margin } });
            index = parent;
        }
        route.push(Arrival { cell: self.labels[0].cell, time: self.labels[0].time });
        route.reverse();
        route
    }
}
