//! A plan: its steps and its departures, and what it costs.

mod build;
mod read;
mod write;

use crate::floor::{Floor, Slide};
use crate::rules::{Command, Goal, Rules, LETTERS};
pub(crate) use build::{plan_for_robots, plan_of_sequence, PlanBuilder};
use grid::Heading;
pub(crate) use read::{read_moves, Item, Notation, Taken, Written};
use serde::Serialize;
use std::fmt;
use std::sync::Arc;
pub use write::{Format, PlanWriter};

/// What a plan is judged by: first its goal, and then its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    /// The steps or the total wait. In single motion each move is a step.
    pub objective: usize,
    pub moves: usize,
}

impl Cost {
    pub const MAX: Cost = Cost { objective: usize::MAX, moves: usize::MAX };

    /// In single motion.
    pub fn of_moves(moves: usize) -> Cost {
        Cost { objective: moves, moves }
    }
}

/// A pallet sliding one cell. It displays as in a plan, such as `12S`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// The pallet's cell before the move, counted from 1.
    pub cell: usize,
    /// The way that it goes.
    pub heading: Heading,
}

impl Move {
    pub(crate) fn of(slide: Slide, floor: &Floor) -> Move {
        Move { cell: floor.index(slide.from) + 1, heading: slide.heading() }
    }

    fn letter(self) -> u8 {
        LETTERS[self.heading as usize]
    }
}

impl std::str::FromStr for Move {
    type Err = String;

    fn from_str(text: &str) -> Result<Move, String> {
        let Written { number, heading, .. } = Written::parse(text.as_bytes())?;
        Ok(Move { cell: number as usize, heading: heading.ok_or("a move needs its direction")? })
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.cell, char::from(self.letter()))
    }
}

/// A request that is served.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Departure {
    /// The pallet's first cell, counted from 1.
    pub pallet: usize,
    /// The step at whose end it is served. It is 0 for a pallet that starts on a door.
    pub step: u64,
    /// The door's cell, counted from 1.
    pub door: usize,
}

/// The steps that serve an order, and when each pallet leaves. It displays as the text that [`crate::check`] reads.
#[derive(Clone)]
pub struct Plan {
    pub(crate) floor: Arc<Floor>,
    pub(crate) rules: Rules,
    pub(crate) slides: Vec<Slide>,
    /// Each step that moves something, counted from 0, and where it ends among the slides. It is empty in single motion.
    pub(crate) step_ends: Vec<(usize, usize)>,
    pub(crate) departures: Vec<Departure>,
    /// For each step, those of so many robots.
    pub(crate) commands: Vec<Command>,
    pub(crate) robots: usize,
}

impl Plan {
    /// The moves of each step. In single motion each step has one, and a step that waits for a door has none.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = impl Iterator<Item = Move> + '_> {
        self.slides_by_step().map(|slides| slides.iter().map(|&slide| Move::of(slide, &self.floor)))
    }

    /// The moves of all the steps.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = Move> + '_ {
        self.slides.iter().map(|&slide| Move::of(slide, &self.floor))
    }

    /// For each step, the command of each robot. There are none without robots.
    pub fn commands(&self) -> impl Iterator<Item = &[Command]> {
        self.commands.chunks(self.robots.max(1))
    }

    /// In the order in which the pallets leave.
    pub fn departures(&self) -> &[Departure] {
        &self.departures
    }

    pub(crate) fn slides_by_step(&self) -> impl ExactSizeIterator<Item = &[Slide]> {
        let has_steps = self.rules.motion.has_steps();
        let steps = if has_steps { self.step_ends.last().map_or(0, |&(step, _)| step + 1) } else { self.slides.len() };
        let end = move |steps: usize| match self.step_ends.partition_point(|&(step, _)| step < steps) {
            _ if !has_steps => steps,
            0 => 0,
            moving => self.step_ends[moving - 1].1,
        };
        (0..steps).map(move |step| &self.slides[end(step)..end(step + 1)])
    }

    pub(crate) fn cost(&self) -> Cost {
        let objective = match self.rules.goal {
            Goal::Makespan => self.slides_by_step().len(),
            Goal::Wait => total_wait(&self.departures) as usize,
        };
        Cost { objective, moves: self.slides.len() }
    }
}

pub(crate) fn letters(commands: &[Command]) -> String {
    commands.iter().map(|command| command.letter()).collect()
}

pub(crate) fn total_wait(departures: &[Departure]) -> u64 {
    departures.iter().map(|departure| departure.step).sum()
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = Vec::new();
        PlanWriter::new(&mut text, Format::Text).write(self).map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&text))
    }
}
