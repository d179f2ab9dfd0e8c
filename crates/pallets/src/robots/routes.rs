//! Routes one robot through the times at which squares are free: safe-interval path planning.

use super::reservations::{begun_by, Reservations, FOR_EVER};
use crate::floor::{Axis, Slide, Square};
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
    /// It stays as it was at the start if turning takes no time.
    axis: Axis,
    /// The squares of the path that the robot has been on with its load.
    carried: usize,
    /// Its earliest arrival, and the first step at which another robot has the square.
    time: Step,
    taken: Step,
    parent: Option<usize>,
}

impl Label {
    /// The robot's axis once it can make this slide, and the step by which it can have turned so.
    fn turned(self, slide: Slide, table: &Reservations) -> (Axis, Step) {
        match table.timing.turning(self.axis, slide.axis()) {
            0 => (self.axis, self.time),
            steps => (slide.axis(), self.time + steps),
        }
    }
}

/// Holds the buffers of a search.
#[derive(Default)]
pub struct Router {
    labels: Vec<Label>,
    /// By the earliest end, and then by what is left to go.
    open: BinaryHeap<Reverse<(Step, Step, usize)>>,
    earliest: FxHashMap<(Square, Axis, usize, Step), Step>,
    /// By square of the path, the fewest steps from the start of lifting until the pallet is there.
    paces: Vec<Step>,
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
                1 => table.lift(robot, label.axis),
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
        let timing = table.timing;
        let time = table.free_at(robot) - timing.lift * Step::from(keeps_load);
        self.paces.clear();
        self.paces.push(timing.lift);
        self.paces.extend(table.paces(path).map(|(_, steps)| steps));
        self.labels.clear();
        self.open.clear();
        self.earliest.clear();
        self.add(
            Label {
                square: own.square,
                axis: own.axis,
                carried: keeps_load.into(),
                time,
                taken: FOR_EVER,
                parent: None,
            },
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
                if is_carry && label.square == path[0] {
                    let (axis, turned) = label.turned(Slide::new(path[0], path[1]), table);
                    let time = turned.max(table.last_uses[label.square].step) + timing.lift;
                    self.add(Label { axis, carried: 1, time, parent: Some(index), ..label }, table, errand);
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
        let slide = Slide::new(from.square, square);
        let (axis, turned) = from.turned(slide, table);
        let first = (turned + 1).max(if is_loaded { table.first_step_for(slide) } else { 0 });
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
            let carried = from.carried + usize::from(is_loaded);
            self.add(Label { square, axis, carried, time, taken, parent: Some(parent) }, table, errand);
        }
    }

    fn add(&mut self, label: Label, table: &Reservations, errand: Errand) {
        let earliest =
            self.earliest.entry((label.square, label.axis, label.carried, label.taken)).or_insert(label.taken);
        if label.time >= *earliest {
            return;
        }
        *earliest = label.time;
        let whole = self.paces[self.paces.len() - 1];
        let (left, least) = match errand {
            Errand::Carry(_, due) if label.carried > 0 => (whole - self.paces[label.carried - 1], due + whole),
            Errand::Carry(path, due) => {
                (table.approach(label.square, label.axis, Slide::new(path[0], path[1])) + whole, due + whole)
            }
            Errand::GiveWay(_) => (0, 0),
        };
        self.open.push(Reverse((least.max(label.time + left), left, self.labels.len())));
        self.labels.push(label);
    }
}
