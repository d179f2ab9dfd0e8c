//! A plan as a timed path for each pallet, with a reservation table that says who is on each square when.

use crate::floor::{Floor, Slide, Square, SquareMap};
use crate::plan::Plan;
use crate::position::{Occupant, Position};
use crate::rules::Order;
use itertools::Itertools;

/// Moves that depend on each other have different times. Others may tie.
pub type Time = u64;

/// The time between two moves of the plan, which leaves room to put others between.
const SPACING: Time = 1 << 32;

/// A pallet comes to a square. A path starts with an arrival at time 0.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub square: Square,
    pub time: Time,
}

/// A pallet is on a square, both times included.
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
    /// On this square, and able to wait there until the deadline.
    Rejoin(Square),
    /// On any door, and in its turn.
    Exit,
    /// On any square that stays free.
    Park,
}

impl Goal {
    /// The fewest moves that reach it from a square.
    pub fn distance(self, square: Square, floor: &Floor) -> usize {
        match self {
            Goal::Rejoin(target) => floor.gap(square, target),
            Goal::Exit => floor.distance(square),
            Goal::Park => 0,
        }
    }
}

/// A part of one pallet's path.
pub struct Window {
    pub pallet: usize,
    start: usize,
    pub path: Vec<Arrival>,
    pub goal: Goal,
    /// When the pallet leaves the last square.
    pub leave: Time,
    pub fewest_moves: usize,
}

impl Window {
    pub fn moves(&self) -> usize {
        self.path.len() - 1
    }
}

pub struct Reservations<'a> {
    start: &'a Position,
    paths: Vec<Vec<Arrival>>,
    /// For each square, by time.
    stays: SquareMap<Vec<Stay>>,
    /// When each requested pallet leaves.
    exits: Vec<Time>,
    /// After every move.
    end: Time,
}

/// The time of each move. Steps leave no room between them, so that no new route adds one.
pub fn times_of(plan: &Plan) -> Vec<Time> {
    let spacing = if plan.rules.motion.has_steps() { 1 } else { SPACING };
    plan.slides_by_step().zip(1..).flat_map(|(slides, step)| slides.iter().map(move |_| step * spacing)).collect()
}

impl<'a> Reservations<'a> {
    /// The plan is valid, ends with the last exit, and moves no blocks.
    pub fn new(start: &'a Position, plan: &Plan) -> Reservations<'a> {
        let floor = start.floor();
        let times = times_of(plan);
        let end = times[0] + times[times.len() - 1];
        let exits = vec![0; start.requests()];
        let mut table = Reservations { start, paths: Vec::new(), stays: floor.map(Vec::new()), exits, end };
        let others = floor.squares().filter(|&square| start.occupant(square) == Occupant::Unrequested);
        for (pallet, square) in start.waiting().chain(others).enumerate() {
            table.paths.push(vec![Arrival { square, time: 0 }]);
            table.stays[square].push(Stay { enter: 0, leave: end, pallet });
        }
        let mut position = start.clone();
        let mut step = Vec::new();
        for (index, (&slide, &time)) in plan.slides.iter().zip(&times).enumerate() {
            let pallet = table.end_last_stay(slide.from, time);
            table.paths[pallet].push(Arrival { square: slide.to, time });
            table.stays[slide.to].push(Stay { enter: time, leave: end, pallet });
            step.push(slide);
            if times.get(index + 1) == Some(&time) {
                continue;
            }
            let served = position.served();
            step.iter().for_each(|&slide| _ = position.shift(slide));
            step.drain(..).for_each(|slide| position.release(slide.to));
            for (_, door) in position.departures_since(served) {
                let pallet = table.end_last_stay(door, time);
                table.exits[pallet] = time;
            }
        }
        table
    }

    /// Returns whose it is.
    fn end_last_stay(&mut self, square: Square, time: Time) -> usize {
        let stay = self.stays[square].last_mut().expect("a valid plan moves only pallets");
        stay.leave = time;
        stay.pallet
    }

    /// A pallet that crosses a door when it is due leaves there and then, and its later moves are dropped.
    pub fn plan(&self) -> Vec<Slide> {
        let mut timed = Vec::new();
        for (pallet, path) in self.paths.iter().enumerate() {
            timed.extend(
                path.iter().tuple_windows().map(|(from, to)| (to.time, pallet, Slide::new(from.square, to.square))),
            );
        }
        timed.sort_unstable_by_key(|&(time, pallet, _)| (time, pallet));
        timed.into_iter().map(|(_, _, slide)| slide).collect()
    }

    pub fn floor(&self) -> &'a Floor {
        self.start.floor()
    }

    pub fn stays(&self, square: Square) -> &[Stay] {
        &self.stays[square]
    }

    /// How many stays on a square begin before a time.
    pub fn stays_before(&self, square: Square, time: Time) -> usize {
        self.stays[square].partition_point(|stay| stay.enter < time)
    }

    /// The times between which a new route must end.
    pub fn interval(&self, window: &Window) -> Interval {
        if window.goal != Goal::Exit {
            return Interval { after: 0, deadline: window.leave };
        }
        if self.start.order() == Order::Any {
            return Interval { after: 0, deadline: self.end };
        }
        let after = window.pallet.checked_sub(1).map_or(0, |earlier| self.exits[earlier]);
        Interval { after, deadline: self.exits.get(window.pallet + 1).copied().unwrap_or(self.end) }
    }

    /// The path from so many steps before a stay to so many after it.
    pub fn window(&self, Stay { enter, pallet, .. }: Stay, before: usize, after: usize) -> Window {
        let whole = &self.paths[pallet];
        let middle = whole.partition_point(|arrival| arrival.time < enter);
        let start = middle.saturating_sub(before);
        let last = (middle + after).min(whole.len() - 1);
        let next_move = whole.get(last + 1).map(|next| next.time);
        let exit = self.exits.get(pallet).copied();
        let goal = match (next_move, exit) {
            (Some(_), _) => Goal::Rejoin(whole[last].square),
            (None, Some(_)) => Goal::Exit,
            (None, None) => Goal::Park,
        };
        let leave = next_move.or(exit).unwrap_or(self.end);
        let fewest_moves = goal.distance(whole[start].square, self.floor());
        Window { pallet, start, path: whole[start..=last].into(), goal, leave, fewest_moves }
    }

    /// Takes a route out of the table.
    pub fn release(&mut self, route: &[Arrival]) {
        for &Arrival { square, time } in route {
            let index = self.stays_before(square, time);
            self.stays[square].remove(index);
        }
    }

    /// Enters a new route for a window in the table.
    pub fn reserve(&mut self, window: &Window, route: &[Arrival]) {
        let arrival = route[route.len() - 1].time;
        self.enter(window, route, if window.goal == Goal::Exit { arrival } else { window.leave });
    }

    /// Enters a window's own path again.
    pub fn restore(&mut self, window: &Window) {
        self.enter(window, &window.path, window.leave);
    }

    fn enter(&mut self, window: &Window, route: &[Arrival], last_leave: Time) {
        if window.goal == Goal::Exit {
            self.exits[window.pallet] = last_leave;
        }
        let leaves = route[1..].iter().map(|next| next.time).chain([last_leave]);
        for (&Arrival { square, time }, leave) in route.iter().zip(leaves) {
            let index = self.stays_before(square, time);
            self.stays[square].insert(index, Stay { enter: time, leave, pallet: window.pallet });
        }
    }

    /// Makes a reserved route part of the pallet's path.
    pub fn replace(&mut self, window: &Window, route: Vec<Arrival>) {
        self.paths[window.pallet].splice(window.start..=window.start + window.moves(), route);
    }
}

/// The times between these two, both excluded.
#[derive(Clone, Copy)]
pub struct Interval {
    pub after: Time,
    pub deadline: Time,
}
