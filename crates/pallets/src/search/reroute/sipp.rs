//! Safe-interval path planning: the fewest moves for one pallet, through the times when squares are free.
//!
//! It is A* over pairs of a square and a free interval. Waiting is free, so an early arrival is as good as any later one.

use super::reservations::{Arrival, Goal, Interval, Reservations, Time, Window};
use crate::floor::Square;
use fxhash::FxHashMap;
use rand::Rng;

/// A search is given up past so many. Beside a busy lane there is no end to the intervals.
const MOST_LABELS: usize = 2_000;
/// A move keeps one part in so many of its slack from the end of its interval, so that another can still come between.
const SLACK_PER_MARGIN: Time = 64;
/// A step costs one move and takes the pallet at most one farther from its goal.
const LARGEST_RISE: usize = 2;

#[derive(Clone, Copy)]
struct Label {
    square: Square,
    /// The earliest arrival.
    time: Time,
    /// When another pallet takes the square.
    taken: Time,
    /// `None` for the first label.
    parent: Option<u32>,
}

/// Holds the buffers of a search.
#[derive(Default)]
pub struct Router {
    labels: Vec<Label>,
    /// The labels to expand, by how far their estimate of the moves lies above the lowest.
    open: [Vec<usize>; LARGEST_RISE + 1],
    /// By square and end of the interval.
    earliest: FxHashMap<(Square, Time), Time>,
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
        table: &Reservations,
        window: &Window,
        most_moves: usize,
        random: &mut impl Rng,
    ) -> Option<Vec<Arrival>> {
        let floor = table.floor();
        let interval = table.interval(window);
        self.begin(table, window.path[0])?;
        for estimate in window.fewest_moves..=most_moves {
            while let Some(index) = self.open[0].pop() {
                let label = self.labels[index];
                let distance = window.goal.distance(label.square, floor);
                if distance == 0 && self.can_end(label, window.goal, interval) {
                    return Some(self.timed_route(label, interval, random.random()));
                }
                if self.labels.len() > MOST_LABELS {
                    return None;
                }
                if !self.note_arrival(label) {
                    continue;
                }
                let first_new = self.open[0].len();
                for next in floor.neighbours(label.square) {
                    let rise = 1 + window.goal.distance(next, floor) - distance;
                    if estimate + rise <= most_moves {
                        self.step(table, index, next, interval.deadline, rise);
                    }
                }
                if random.random() {
                    self.open[0][first_new..].reverse();
                }
            }
            self.open.rotate_left(1);
        }
        None
    }

    /// `None` if another new route has taken the first square.
    fn begin(&mut self, table: &Reservations, Arrival { square, time }: Arrival) -> Option<()> {
        let (earlier, later) = table.stays(square).split_at(table.stays_before(square, time + 1));
        if earlier.last().is_some_and(|stay| stay.leave >= time) {
            return None;
        }
        self.labels.clear();
        self.open.iter_mut().for_each(Vec::clear);
        self.earliest.clear();
        let taken = later.first().map_or(Time::MAX, |stay| stay.enter);
        self.labels.push(Label { square, time, taken, parent: None });
        self.open[0].push(0);
        Some(())
    }

    /// Whether the times allow a route to end at a label that has reached its goal.
    fn can_end(&self, label: Label, goal: Goal, interval: Interval) -> bool {
        if goal != Goal::Exit {
            return label.taken > interval.deadline;
        }
        let earliest = label.time.max(interval.after + 1);
        self.parent(label).is_some_and(|parent| earliest < interval.deadline.min(label.taken).min(parent.taken))
    }

    /// Returns whether the label is the earliest in its interval so far.
    fn note_arrival(&mut self, label: Label) -> bool {
        let earliest = self.earliest.entry((label.square, label.taken)).or_insert(Time::MAX);
        let is_earliest = label.time < *earliest;
        *earliest = label.time.min(*earliest);
        is_earliest
    }

    fn parent(&self, label: Label) -> Option<Label> {
        label.parent.map(|parent| self.labels[parent as usize])
    }

    /// Makes a label for each free interval of a square that the parent can step into.
    fn step(&mut self, table: &Reservations, parent: usize, square: Square, deadline: Time, rise: usize) {
        let from = self.labels[parent];
        let stays = table.stays(square);
        for next in table.stays_before(square, from.time + 2)..=stays.len() {
            let freed = stays[..next].last().map_or(0, |stay| stay.leave);
            let time = from.time.max(freed) + 1;
            if time >= from.taken.min(deadline) {
                break;
            }
            let taken = stays.get(next).map_or(Time::MAX, |stay| stay.enter);
            if time < taken {
                self.open[rise].push(self.labels.len());
                self.labels.push(Label { square, time, taken, parent: Some(parent as u32) });
                self.labels_made += 1;
            }
        }
    }

    /// Makes every move nearly as early as it can be, or nearly as late. That frees more for others than times between.
    fn timed_route(&self, mut label: Label, interval: Interval, is_late: bool) -> Vec<Arrival> {
        let mut route = Vec::new();
        let mut latest = interval.deadline;
        while let Some(parent) = self.parent(label) {
            latest = latest.min(label.taken).min(parent.taken) - 1;
            let earliest = if route.is_empty() { label.time.max(interval.after + 1) } else { label.time };
            let margin = (latest - earliest) / SLACK_PER_MARGIN;
            let time = if is_late { latest - margin } else { earliest + margin };
            route.push(Arrival { square: label.square, time });
            label = parent;
        }
        route.push(Arrival { square: label.square, time: label.time });
        route.reverse();
        route
    }
}
