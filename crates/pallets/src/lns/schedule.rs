//! A plan as a timed path for each pallet, with a reservation table that says who is on each cell when.

use crate::instance::Instance;
use crate::plan::Move;
use grid::Shape;
use itertools::Itertools;

/// Moves that depend on each other have different times. Others may tie.
pub type Time = u64;

/// The time between two moves of the plan, which leaves room to put others between.
const SPACING: Time = 1 << 32;

/// A pallet comes to a cell. A path starts with an arrival at time 0.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub cell: usize,
    pub time: Time,
}

/// A pallet is on a cell, both times included.
#[derive(Clone, Copy)]
pub struct Stay {
    pub enter: Time,
    pub leave: Time,
    /// Its place in the order. The pallets that nobody wants come after.
    pub pallet: usize,
}

/// How a new route for a window must end.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// On the window's last cell, and able to wait there until the deadline.
    Rejoin,
    /// On the door, after the pallet before it in the order and before the deadline.
    Exit,
    /// On any cell that stays free.
    Park,
}

/// A part of one pallet's path.
pub struct Window {
    pub pallet: usize,
    start: usize,
    pub path: Vec<Arrival>,
    pub goal: Goal,
    /// When the pallet leaves the last cell, unless it exits.
    pub leave: Time,
    pub fewest_moves: usize,
}

impl Window {
    pub fn moves(&self) -> usize {
        self.path.len() - 1
    }
}

pub struct Schedule {
    shape: Shape,
    door: usize,
    paths: Vec<Vec<Arrival>>,
    /// For each cell, by time.
    stays: Vec<Vec<Stay>>,
    /// When each requested pallet leaves.
    exits: Vec<Time>,
    /// After every move.
    end: Time,
}

impl Schedule {
    /// The time that a plan's move has at first.
    pub fn time_of(index: usize) -> Time {
        (index as Time + 1) * SPACING
    }

    /// The plan is valid, and ends with the last exit.
    pub fn new(instance: &Instance, plan: &[Move]) -> Schedule {
        let (shape, door, end) = (instance.shape, instance.door(), Schedule::time_of(plan.len()));
        let mut is_other = vec![true; shape.area()];
        instance.requests.iter().chain(&instance.empty).for_each(|&cell| is_other[cell] = false);
        let starts = instance.requests.iter().copied().chain(is_other.iter().positions(|&is_other| is_other));
        let (mut paths, mut stays, mut exits) = (Vec::new(), vec![Vec::new(); shape.area()], Vec::new());
        for (pallet, cell) in starts.enumerate() {
            paths.push(vec![Arrival { cell, time: 0 }]);
            stays[cell].push(Stay { enter: 0, leave: end, pallet });
        }
        for (index, made) in plan.iter().enumerate() {
            let (cell, time) = (made.to(shape), Schedule::time_of(index));
            let left = stays[made.from()].last_mut().expect("a valid plan moves only pallets");
            left.leave = time;
            let pallet = left.pallet;
            let is_exit = cell == door && pallet == exits.len();
            paths[pallet].push(Arrival { cell, time });
            stays[cell].push(Stay { enter: time, leave: if is_exit { time } else { end }, pallet });
            exits.extend(is_exit.then_some(time));
        }
        Schedule { shape, door, paths, stays, exits, end }
    }

    /// A pallet that crosses the door when it is due leaves there and then, and its later moves are dropped.
    pub fn plan(&self) -> Vec<Move> {
        let mut steps = Vec::new();
        for (pallet, path) in self.paths.iter().enumerate() {
            steps.extend(path.iter().tuple_windows().map(|(from, to)| (to.time, pallet, from.cell, to.cell)));
        }
        steps.sort_unstable();
        let (mut plan, mut served) = (Vec::new(), 0);
        for (_, pallet, from, to) in steps {
            if pallet >= served && served < self.exits.len() {
                plan.push(Move::between(from, to, self.shape));
                served += usize::from(pallet == served && to == self.door);
            }
        }
        plan
    }

    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + '_ {
        self.shape.neighbours(self.shape.cell(cell)).map(|near| self.shape.index(near))
    }

    pub fn distance(&self, one: usize, other: usize) -> usize {
        let (one, other) = (self.shape.cell(one), self.shape.cell(other));
        one.row.abs_diff(other.row) + one.col.abs_diff(other.col)
    }

    pub fn stays(&self, cell: usize) -> &[Stay] {
        &self.stays[cell]
    }

    /// How many stays on a cell begin before a time.
    pub fn stays_before(&self, cell: usize, time: Time) -> usize {
        self.stays[cell].partition_point(|stay| stay.enter < time)
    }

    /// The times, both excluded, between which a pallet must exit to keep the order.
    pub fn exit_interval(&self, pallet: usize) -> (Time, Time) {
        let after = pallet.checked_sub(1).map_or(0, |earlier| self.exits[earlier]);
        (after, self.exits.get(pallet + 1).copied().unwrap_or(self.end))
    }

    /// The path from so many steps before a stay to so many after it.
    pub fn window(&self, Stay { enter, pallet, .. }: Stay, before: usize, after: usize) -> Window {
        let whole = &self.paths[pallet];
        let middle = whole.partition_point(|arrival| arrival.time < enter);
        let (start, last) = (middle.saturating_sub(before), (middle + after).min(whole.len() - 1));
        let (goal, leave) = match whole.get(last + 1) {
            Some(next) => (Goal::Rejoin, next.time),
            None if pallet < self.exits.len() => (Goal::Exit, self.end),
            None => (Goal::Park, self.end),
        };
        let fewest_moves = if goal == Goal::Park { 0 } else { self.distance(whole[start].cell, whole[last].cell) };
        Window { pallet, start, path: whole[start..=last].into(), goal, leave, fewest_moves }
    }

    /// Takes a route out of the table.
    pub fn release(&mut self, route: &[Arrival]) {
        for &Arrival { cell, time } in route {
            let index = self.stays_before(cell, time);
            self.stays[cell].remove(index);
        }
    }

    /// Enters a route for a window in the table.
    pub fn reserve(&mut self, window: &Window, route: &[Arrival]) {
        let (pallet, mut last_leave) = (window.pallet, window.leave);
        if window.goal == Goal::Exit {
            last_leave = route[route.len() - 1].time;
            self.exits[pallet] = last_leave;
        }
        let leaves = route[1..].iter().map(|next| next.time).chain([last_leave]);
        for (&Arrival { cell, time }, leave) in route.iter().zip(leaves) {
            let index = self.stays_before(cell, time);
            self.stays[cell].insert(index, Stay { enter: time, leave, pallet });
        }
    }

    /// Makes a reserved route part of the pallet's path.
    pub fn replace(&mut self, window: &Window, route: Vec<Arrival>) {
        self.paths[window.pallet].splice(window.start..=window.start + window.moves(), route);
    }
}
