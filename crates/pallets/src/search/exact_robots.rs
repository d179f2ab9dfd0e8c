//! The best plan for a tiny store, by A* over the holes, the requested pallets and the robots.

use crate::budget::TurnOver;
use crate::floor::Square;
use crate::plan::{Cost, PlanBuilder};
use crate::position::{Position, Start};
use crate::rules::{Command, Goal, Order, Posture, Timing};
use crate::search::{Progress, Search, Switches, Turn};
use fxhash::FxHashMap;
use grid::Heading;
use itertools::Itertools;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const MOST_CELLS: usize = 64;
const MOST_OF_EACH: usize = 4;
/// At about 150 bytes each.
const MOST_STATES: usize = 2_000_000;
/// The positions times the steps from each, beyond which the search would not get far.
const LARGEST_SPACE: f64 = 1e11;
const WORK_PER_STATE: u64 = 300;
const WORK_PER_CHILD: u64 = 90;

/// A cell's index.
type Cell = u8;
const GONE: Cell = Cell::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    /// A bit for each cell. A door that handles a pallet counts.
    holes: u64,
    wanted: [Cell; MOST_OF_EACH],
    robots: [(Cell, Posture); MOST_OF_EACH],
    /// By door, its steps left to be busy.
    timers: [u8; MOST_OF_EACH],
}

type Commands = [Command; MOST_OF_EACH];

/// A state that the search has reached.
#[derive(Clone, Copy)]
struct Node {
    state: State,
    spent: Cost,
    /// Its index, and the step from there.
    parent: usize,
    commands: Commands,
}

fn is_lifting((own, posture): (Cell, Posture), cell: Cell) -> bool {
    own == cell && posture.is_loaded
}

#[derive(Clone)]
struct Exact;

pub fn new(start: &Position, _: &Switches) -> Option<Box<dyn Search>> {
    let floor = start.floor();
    let is_small = floor.shape().area() <= MOST_CELLS && start.requests().max(floor.doors().len()) <= MOST_OF_EACH;
    (start.rules().has_robots() && is_small && start.rules().handling <= u8::MAX.into()).then(|| Box::new(Exact) as _)
}

struct Space<'a> {
    start: &'a Start,
    squares: Vec<Square>,
    doors: Vec<Cell>,
    robots: usize,
    timing: Timing,
}

impl Search for Exact {
    fn run(&mut self, turn: &mut Turn) -> Result<Progress, TurnOver> {
        let Some(space) = Space::new(turn.start) else { return Ok(Progress::Exhausted) };
        let first = space.first();
        let mut nodes =
            vec![Node { state: first, spent: Cost::default(), parent: 0, commands: [Command::Wait; MOST_OF_EACH] }];
        let mut cheapest = FxHashMap::from_iter([(first, Cost::default())]);
        let mut open = BinaryHeap::from([Reverse((Cost::default(), 0))]);
        let mut children = Vec::new();
        while let Some(Reverse((least, index))) = open.pop() {
            let Node { state, spent, .. } = nodes[index];
            if least >= turn.incumbent().cost || nodes.len() > MOST_STATES {
                return turn.prove(least.min(turn.incumbent().cost)).map(|()| Progress::Exhausted);
            }
            let waiting = state.wanted.iter().filter(|&&cell| cell != GONE).count();
            if waiting == 0 {
                let way = std::iter::successors(Some(index), |&at| Some(nodes[at].parent))
                    .take_while(|&at| at > 0)
                    .collect_vec();
                let mut builder = PlanBuilder::new(turn.start.store.clone());
                for at in way.into_iter().rev() {
                    builder.add_commands(&builder.store.action_of(nodes[at].commands[..space.robots].into()));
                }
                turn.offer_plan(builder.take_plan())?;
                return turn.prove(spent).map(|()| Progress::Exhausted);
            }
            if cheapest[&state] == spent {
                space.expand(&state, 0, [Command::Wait; MOST_OF_EACH], &mut children);
            }
            turn.meter.spend(WORK_PER_STATE + WORK_PER_CHILD * children.len() as u64)?;
            let objective = spent.objective + if turn.start.rules().goal == Goal::Wait { waiting } else { 1 };
            for (child, commands, moves) in children.drain(..) {
                let cost = Cost { objective, moves: spent.moves + moves };
                let known = cheapest.entry(child).or_insert(Cost::MAX);
                if cost < *known {
                    *known = cost;
                    open.push(Reverse((Cost { objective: objective + space.rest(&child), ..cost }, nodes.len())));
                    nodes.push(Node { state: child, spent: cost, parent: index, commands });
                }
            }
        }
        Ok(Progress::Exhausted)
    }
}

impl<'a> Space<'a> {
    fn new(start: &'a Start) -> Option<Space<'a>> {
        let floor = start.floor();
        let robots = start.store.robots();
        let cells = floor.outward().len() as f64;
        let holes: f64 = (0..start.holes_after(0)).map(|hole| (cells - hole as f64) / (hole + 1) as f64).product();
        let size = holes * cells.powi(start.requests() as i32) * (8.0 * cells).powi(robots.len() as i32);
        let suits = robots.len() <= MOST_OF_EACH
            && size <= LARGEST_SPACE
            && robots.iter().all(|robot| floor.contains(robot.square));
        let squares = floor.shape().cells().map(|cell| floor.square_at(cell)).collect();
        suits.then(|| Space {
            start,
            squares,
            doors: floor.doors().iter().map(|&door| floor.index(door) as Cell).collect(),
            robots: robots.len(),
            timing: start.store.timing(),
        })
    }

    fn first(&self) -> State {
        let Start { store, position } = self.start;
        let cell = |square: Square| position.floor().index(square) as Cell;
        let timer =
            |door: &Cell| store.busy_cells().find(|&(busy, _)| cell(busy) == *door).map(|(_, steps)| steps as u8);
        State {
            holes: position.holes().map(|hole| 1 << cell(hole)).sum(),
            wanted: std::array::from_fn(|rank| position.places().get(rank).map_or(GONE, |&place| cell(place))),
            robots: std::array::from_fn(|robot| {
                (store.robots().get(robot).map_or(GONE, |own| cell(own.square)), Posture::default())
            }),
            timers: std::array::from_fn(|door| self.doors.get(door).and_then(timer).unwrap_or(0)),
        }
    }

    fn ahead(&self, cell: Cell, heading: Heading) -> Option<Cell> {
        let floor = self.start.floor();
        Some(self.squares[cell as usize] + floor.offset(heading))
            .filter(|&near| floor.contains(near))
            .map(|near| floor.index(near) as Cell)
    }

    /// Tries each command for this robot and those after it.
    fn expand(
        &self,
        state: &State,
        robot: usize,
        mut commands: Commands,
        children: &mut Vec<(State, Commands, usize)>,
    ) {
        if robot == self.robots {
            return children.extend(self.after(state, commands));
        }
        let (cell, posture) = state.robots[robot];
        let is_possible = |&command: &Command| match command {
            Command::Drive(heading) => self.ahead(cell, heading).is_some(),
            Command::Lift => state.holes >> cell & 1 == 0,
            // It might as well wait before the action or after it.
            Command::Wait => posture.unfinished.is_none(),
            Command::SetDown | Command::Turn => true,
        };
        for command in Command::all().filter(is_possible).filter(|&own| posture.after(own, self.timing).is_some()) {
            commands[robot] = command;
            self.expand(state, robot + 1, commands, children);
        }
    }

    /// With the step's moves. `None` if it is illegal.
    fn after(&self, state: &State, commands: Commands) -> Option<(State, Commands, usize)> {
        let mut next = State { timers: state.timers.map(|steps| steps.saturating_sub(1)), ..*state };
        let mut moves = 0;
        for (robot, &(cell, posture)) in state.robots[..self.robots].iter().enumerate() {
            let to = if let Command::Drive(heading) = commands[robot] { self.ahead(cell, heading)? } else { cell };
            next.robots[robot] = (to, posture.after(commands[robot], self.timing)?);
            let clashes = |other: usize| {
                next.robots[other].0 == to || (next.robots[other].0 == cell && state.robots[other].0 == to)
            };
            (!(0..robot).any(clashes)).then_some(())?;
            if posture.is_loaded && to != cell {
                let follows = (0..self.robots)
                    .any(|other| is_lifting(state.robots[other], to) && commands[other] == commands[robot]);
                let is_busy = self.doors.iter().zip(state.timers).any(|(&door, steps)| door == to && steps > 0);
                (follows || (state.holes >> to & 1 == 1 && !is_busy)).then_some(())?;
                next.holes ^= 1 << cell | 1 << to;
                state.wanted.iter().position(|&place| place == cell).inspect(|&rank| next.wanted[rank] = to);
                moves += 1;
            }
        }
        self.serve(&mut next);
        Some((next, commands, moves))
    }

    fn serve(&self, state: &mut State) {
        for place in state.wanted.iter_mut().filter(|place| **place != GONE) {
            match self
                .doors
                .iter()
                .position(|door| door == place)
                .filter(|_| !state.robots.iter().any(|&robot| is_lifting(robot, *place)))
            {
                Some(door) => {
                    state.holes |= 1 << std::mem::replace(place, GONE);
                    state.timers[door] = self.start.rules().handling as u8;
                }
                None if self.start.order() == Order::Given => return,
                None => {}
            }
        }
    }

    /// Each pallet needs a robot to come, lift it, carry it and set it down.
    fn rest(&self, state: &State) -> usize {
        let floor = self.start.floor();
        let lift = self.timing.lift as usize;
        let alone = |place: Cell| {
            let square = self.squares[place as usize];
            let to_lift = |&(cell, posture): &(Cell, Posture)| {
                let unfinished = posture.unfinished.map_or(0, |(_, left)| usize::from(left));
                let keeps_load = posture.is_loaded && !matches!(posture.unfinished, Some((Command::SetDown, _)));
                match keeps_load && cell == place {
                    true => unfinished,
                    false => {
                        unfinished
                            + floor.gap(self.squares[cell as usize], square)
                            + lift * (1 + usize::from(keeps_load))
                    }
                }
            };
            let lifted = state.robots[..self.robots].iter().map(to_lift).min().unwrap_or(0);
            if floor.is_door(square) {
                1
            } else {
                lifted + floor.distance(square) + lift
            }
        };
        self.start.rules().goal.of(state.wanted.into_iter().filter(|&place| place != GONE).map(alone))
    }
}
