//! The checker's own store, which knows the rules of a move and of a step.

use super::robots::Robot;
use crate::instance::Instance;
use crate::plan::{Departure, Move, Written};
use crate::rules::{Motion, Order};
use fxhash::FxHashMap;
use grid::{Cell, Heading};
use itertools::Itertools;

/// The rows and columns drawn on each side of an illegal move.
const DRAWN_REACH: usize = 2;

pub struct Illegal {
    pub written: Written,
    /// The move that it clashes with.
    pub other: Option<Written>,
    pub why: String,
}

/// A move whose cells are in the store.
#[derive(Clone, Copy)]
struct Placed {
    written: Written,
    from: usize,
    to: usize,
    heading: Heading,
}

pub struct Store<'a> {
    pub(super) instance: &'a Instance,
    pub(super) robots: Vec<Robot>,
    /// Each pallet is known by its first cell.
    pub(super) cells: Vec<Option<u32>>,
    /// By pallet: its cell, while it is requested and has not left.
    places: Vec<Option<u32>>,
    steps: u64,
    departures: Vec<Departure>,
    /// By door, the last step in which it handles a pallet. Here that pallet is gone already.
    handling_ends: FxHashMap<usize, u64>,
}

impl<'a> Store<'a> {
    pub fn new(instance: &'a Instance) -> Store<'a> {
        let mut cells: Vec<Option<u32>> = (0..instance.shape.area() as u32).map(Some).collect();
        instance.empty.iter().chain(&instance.walls).for_each(|&cell| cells[cell] = None);
        let mut places = vec![None; cells.len()];
        instance.requests.iter().for_each(|&cell| places[cell] = Some(cell as u32));
        let robots = instance.robots.iter().copied().map(Robot::on).collect();
        let mut store = Store {
            instance,
            robots,
            cells,
            places,
            steps: 0,
            departures: Vec::new(),
            handling_ends: FxHashMap::default(),
        };
        store.release(instance.doors.iter().copied());
        store
    }

    pub fn departures(&self) -> &[Departure] {
        &self.departures
    }

    pub fn first_waiting(&self) -> Option<usize> {
        self.instance.requests.iter().copied().find(|&pallet| self.places[pallet].is_some())
    }

    /// Lets the due pallets leave that stand on doors, once pallets have come to these cells.
    fn release(&mut self, entered: impl Iterator<Item = usize>) {
        match self.instance.rules.order {
            Order::Given => {
                while self.instance.requests.get(self.departures.len()).is_some_and(|&due| self.leave(due)) {}
            }
            Order::Any => {
                for cell in entered {
                    self.cells[cell].map(|pallet| self.leave(pallet as usize));
                }
            }
        }
    }

    /// Returns whether the pallet is requested and stood on a door.
    fn leave(&mut self, pallet: usize) -> bool {
        let Some(door) = self.places[pallet].take_if(|cell| {
            self.instance.is_door(*cell as usize)
                && !self.robots.iter().any(|robot| robot.is_loaded && robot.cell == *cell as usize)
        }) else {
            return false;
        };
        self.cells[door as usize] = None;
        self.departures.push(Departure { pallet: pallet + 1, step: self.steps, door: door as usize + 1 });
        self.handling_ends.insert(door as usize, self.steps + u64::from(self.instance.rules.handling));
        true
    }

    pub fn cell_of(&self, written: Written) -> Option<usize> {
        written.number.checked_sub(1).filter(|&cell| cell < self.cells.len() as u64).map(|cell| cell as usize)
    }

    /// A cell with a pallet shows its number, and the one in the middle is in brackets.
    pub fn draw_around(&self, middle: usize) -> String {
        let shape = self.instance.shape;
        let Cell { row, col } = shape.cell(middle);
        let near = |at: usize, side: usize| at.saturating_sub(DRAWN_REACH)..side.min(at + DRAWN_REACH + 1);
        let width = shape.area().to_string().len();
        let draw_cell = |cell: usize| {
            let text = self.cells[cell]
                .map_or(if self.instance.is_wall(cell) { "#" } else { "." }.to_string(), |_| (cell + 1).to_string());
            let [left, right] = if cell == middle { ['[', ']'] } else { [' ', ' '] };
            format!("{left}{text:>width$}{right}")
        };
        let draw_row = |row: usize| near(col, shape.cols).map(|col| draw_cell(shape.index(Cell { row, col }))).join("");
        near(row, shape.rows).map(|row| format!("  {}\n", draw_row(row).trim_end())).join("")
    }

    /// Makes all the moves, or none. In single motion there is one.
    pub fn make_step(&mut self, step: &[Written], mut visit: impl FnMut(&[Move])) -> Result<(), Illegal> {
        let place = |&written: &Written| self.place(written).map_err(|why| Illegal { written, other: None, why });
        let moves: Vec<Placed> = step.iter().map(place).try_collect()?;
        if self.instance.has_steps() {
            self.check_shifts(&moves)?;
        }
        let made = moves
            .iter()
            .map(|placed| (Move { cell: placed.from + 1, heading: placed.heading }, placed.to))
            .collect_vec();
        visit(&made.iter().map(|&(made, _)| made).collect_vec());
        self.end_step(&made, moves.iter().map(|placed| placed.to));
        Ok(())
    }

    /// Takes the legal moves with their ends, and the cells on which a pallet may have come to rest.
    pub(super) fn end_step(&mut self, moves: &[(Move, usize)], entered: impl Iterator<Item = usize>) {
        let pallets = moves.iter().map(|(made, _)| self.cells[made.cell - 1].take()).collect_vec();
        for (&(_, to), pallet) in moves.iter().zip(pallets) {
            self.cells[to] = pallet;
            if let Some(place) = pallet.and_then(|pallet| self.places[pallet as usize].as_mut()) {
                *place = to as u32;
            }
        }
        self.steps += 1;
        self.release(entered);
    }

    pub(super) fn check_not_busy(&self, cell: usize) -> Result<(), String> {
        let end = self.handling_ends.get(&cell).filter(|&&end| end > self.steps);
        end.map_or(Ok(()), |end| Err(format!("door {} handles a pallet until the end of step {end}", cell + 1)))
    }

    fn place(&self, written: Written) -> Result<Placed, String> {
        let shape = self.instance.shape;
        let from = self.cell_of(written).ok_or("there is no such cell")?;
        self.check_not_busy(from)?;
        self.cells[from].ok_or_else(|| {
            if self.instance.is_wall(from) {
                "that cell is a wall"
            } else {
                "that cell is empty"
            }
        })?;
        let way = |heading: Heading| {
            let to = shape.index(shape.step(shape.cell(from), heading)?);
            (!self.instance.is_wall(to)).then_some(Placed { written, from, to, heading })
        };
        if self.instance.has_steps() {
            let placed = way(written.heading.ok_or("in a step each move needs its direction")?).ok_or(NO_WAY)?;
            return self.check_not_busy(placed.to).map(|()| placed);
        }
        let asked = Heading::ALL.into_iter().filter(|&heading| written.heading.is_none_or(|asked| asked == heading));
        match asked.filter_map(way).filter(|placed| self.cells[placed.to].is_none()).at_most_one() {
            Ok(Some(placed)) => Ok(placed),
            Err(_) => Err("more than one way is free, so it needs a direction".into()),
            Ok(None) if written.heading.is_some() => Err(NO_WAY.into()),
            Ok(None) => Err("there is no free cell next to it".into()),
        }
    }

    /// No cell takes part in two shifts, and each shift ends in a hole.
    fn check_shifts(&self, moves: &[Placed]) -> Result<(), Illegal> {
        let clash = |placed: Placed, other: Placed, cell: usize| {
            let why = format!("its shift and that of {} both use cell {}", other.written, cell + 1);
            Err(Illegal { written: placed.written, other: Some(other.written), why })
        };
        let mut leaving = FxHashMap::default();
        let mut entering = FxHashMap::default();
        for &placed in moves {
            if let Some(other) = leaving.insert(placed.from, placed) {
                return clash(placed, other, placed.from);
            }
            if let Some(other) = entering.insert(placed.to, placed) {
                return clash(placed, other, placed.to);
            }
        }
        for &placed in moves.iter().filter(|placed| self.cells[placed.to].is_some()) {
            let &ahead = leaving.get(&placed.to).ok_or_else(|| Illegal {
                written: placed.written,
                other: None,
                why: NO_WAY.into(),
            })?;
            if self.instance.rules.motion != Motion::Block || ahead.heading != placed.heading {
                return clash(placed, ahead, placed.to);
            }
        }
        Ok(())
    }
}

const NO_WAY: &str = "there is no free cell that way";
