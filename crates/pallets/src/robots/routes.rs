//! Routes one robot through the times at which squares are free: safe-interval path planning.

use super::reservations::{begun_by, Reservations, FOR_EVER};
use crate::floor::{Slide, Square};
use crate::rules::Step;
use fxhash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A search is given up past so many, and a few more for each cell that it has to go.
const MOST_LABELS: usize = 1_000;
const LABELS_PER_CELL: usize = 20;

/// What a route is for.
#[derive(Clone, Copy)]
pub enum Errand<'a> {
    /// To carry a pallet along this path. Nothing is lost as long as the robot is under it by this step.
    Carry(&'a [Square], Step),
    /// To park anywhere off this path.
    GiveWay(&'a [Square]),
}

#[derive(Clone, Copy)]
struct Label {
    square: Square,
    /// The squares of the path that the robot has been on with its load.
    carried: usize,
    /// Its earliest arrival, and the first step at which another robot has the square.
    time: Step,
    taken: Step,
    parent: Option<usize>,
}

/// Holds the buffers of a search.
#[derive(Default)]
pub struct Router {
    labels: Vec<Label>,
    /// By the earliest end, and then by what is left to go.
    open: BinaryHeap<Reverse<(Step, usize, usize)>>,
    earliest: FxHashMap<(Square, usize, Step), Step>,
    pub labels_made: usize,
}

impl Router {
    /// Finds the route that ends first, and reserves it. Returns whether there was one.
    pub fn send(&mut self, table: &mut Reservations, robot: usize, errand: Errand) -> bool {
        // Its own way may cross the square on which it is parked.
        let home = table.robots[robot].square;
        let parked = table.stays[home].pop();
        let found = self.search(table, robot, errand);
        table.stays[home].extend(parked);
        self.labels_made += self.labels.len();
        let route: Vec<Label> = std::iter::successors(found, |label| Some(self.labels[label.parent?])).collect();
        for label in route.iter().rev() {
            match label.carried {
                1 => table.lift(robot),
                _ if label.parent.is_some() => table.drive(robot, label.square, label.time, label.carried > 0),
                _ => {}
            }
        }
        found.filter(|label| label.carried > 0).inspect(|_| table.set_down(robot));
        found.is_some()
    }

    fn search(&mut self, table: &Reservations, robot: usize, errand: Errand) -> Option<Label> {
        let own = &table.robots[robot];
        let (Errand::Carry(path, _) | Errand::GiveWay(path)) = errand;
        let is_carry = matches!(errand, Errand::Carry(..));
        let keeps_load = is_carry && own.may_keep_load && own.square == path[0];
        let time = own.free_at() - Step::from(keeps_load);
        self.labels.clear();
        self.open.clear();
        self.earliest.clear();
        self.add(
            Label { square: own.square, carried: keeps_load.into(), time, taken: FOR_EVER, parent: None },
            table,
            errand,
        );
        let most_labels = MOST_LABELS + LABELS_PER_CELL * (table.floor.gap(own.square, path[0]) + path.len());
        while let Some(Reverse((.., index))) = self.open.pop().filter(|_| self.labels.len() < most_labels) {
            let label = self.labels[index];
            let has_arrived = if is_carry { label.carried == path.len() } else { !path.contains(&label.square) };
            if has_arrived && label.taken == FOR_EVER {
                return Some(label);
            }
            if label.carried == 0 {
                table.floor.neighbours(label.square).for_each(|near| self.drive(index, near, table, errand));
                let time = label.time.max(table.last_uses[label.square].step) + 1;
                if is_carry && label.square == path[0] && time < label.taken {
                    self.add(Label { carried: 1, time, parent: Some(index), ..label }, table, errand);
                }
            } else if let Some(&next) = path.get(label.carried) {
                self.drive(index, next, table, errand);
            }
        }
        None
    }

    /// Makes a label for each free interval of a square that the parent can drive into.
    fn drive(&mut self, parent: usize, square: Square, table: &Reservations, errand: Errand) {
        let from = self.labels[parent];
        let is_loaded = from.carried > 0;
        let first =
            (from.time + 1).max(if is_loaded { table.first_step_for(Slide::new(from.square, square)) } else { 0 });
        let stays = &table.stays[square];
        for next in begun_by(stays, first)..=stays.len() {
            // It may follow the robot before it, but not swap cells with it.
            let freed =
                stays[..next].last().map_or(0, |stay| stay.leave.saturating_add((stay.next == from.square).into()));
            let time = first.max(freed);
            if time > from.taken || time == FOR_EVER {
                break;
            }
            let taken = stays.get(next).map_or(FOR_EVER, |stay| stay.enter);
            if time < taken {
                self.add(
                    Label { square, carried: from.carried + usize::from(is_loaded), time, taken, parent: Some(parent) },
                    table,
                    errand,
                );
            }
        }
    }

    fn add(&mut self, label: Label, table: &Reservations, errand: Errand) {
        let earliest = self.earliest.entry((label.square, label.carried, label.taken)).or_insert(FOR_EVER);
        if label.time >= *earliest {
            return;
        }
        *earliest = label.time;
        let (left, least) = match errand {
            Errand::Carry(path, due) if label.carried > 0 => (path.len() - label.carried, due + path.len() as Step),
            Errand::Carry(path, due) => (table.floor.gap(label.square, path[0]) + path.len(), due + path.len() as Step),
            Errand::GiveWay(_) => (0, 0),
        };
        self.open.push(Reverse((least.max(label.time + left as Step), left, self.labels.len())));
        self.labels.push(label);
    }
}
