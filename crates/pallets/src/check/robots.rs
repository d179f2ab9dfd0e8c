//! The checker's own rules for a step of robots.

use super::store::Store;
use crate::plan::Move;
use crate::rules::{Command, Step, Timing};
use fxhash::FxHashMap;
use grid::Heading;

#[derive(Clone, Copy)]
pub struct Robot {
    pub cell: usize,
    pub is_loaded: bool,
    /// Whether it stands to drive east and west.
    is_across: bool,
    /// Its last command but for waiting, and the steps that it has yet to give to that.
    last: Command,
    owed: Step,
}

impl Robot {
    pub fn on(cell: usize) -> Robot {
        Robot { cell, is_loaded: false, is_across: false, last: Command::Wait, owed: 0 }
    }

    fn obey(&mut self, command: Command, timing: Timing) {
        let steps = match command {
            Command::Wait => return,
            _ if self.owed > 0 => self.owed,
            Command::Drive(_) => 1,
            Command::Lift | Command::SetDown => timing.lift,
            Command::Turn => timing.turn,
        };
        self.last = command;
        self.owed = steps - 1;
        self.is_across ^= command == Command::Turn && self.owed == 0;
        self.is_loaded |= command == Command::Lift;
        self.is_loaded &= command != Command::SetDown || self.owed > 0;
    }
}

/// Why a step is illegal, and the cells of the robots that are at fault.
pub type Breach = (String, Vec<usize>);

impl Store<'_> {
    /// Makes all the commands, or none, and returns the moves of the pallets.
    pub fn make_commands(&mut self, commands: &[Command]) -> Result<Vec<Move>, Breach> {
        if commands.len() != self.robots.len() {
            return Err((format!("it needs a letter for each robot, and those are {}", self.robots.len()), Vec::new()));
        }
        let robot_on: FxHashMap<usize, usize> =
            self.robots.iter().enumerate().map(|(robot, &Robot { cell, .. })| (cell, robot)).collect();
        let mut ends = Vec::new();
        for (robot, &Robot { cell, .. }) in self.robots.iter().enumerate() {
            let leader = |ahead: usize| {
                robot_on.get(&ahead).filter(|&&other| self.robots[other].is_loaded).map(|&other| commands[other])
            };
            ends.push(
                self.end_of(robot, commands[robot], leader)
                    .map_err(|why| (format!("robot {} {why}", robot + 1), vec![cell]))?,
            );
        }
        let mut ending_on = FxHashMap::default();
        for (robot, &end) in ends.iter().enumerate() {
            let start = self.robots[robot].cell;
            let clash = |other: usize, how: String| {
                Err((format!("robots {} and {} {how}", other + 1, robot + 1), vec![start, self.robots[other].cell]))
            };
            if let Some(other) = ending_on.insert(end, robot) {
                return clash(other, format!("both end on cell {}", end + 1));
            }
            if let Some(&other) = robot_on.get(&end).filter(|&&other| other < robot && ends[other] == start) {
                return clash(other, "swap cells".into());
            }
        }
        let mut carried = Vec::new();
        let timing = self.timing();
        for ((robot, &command), &end) in self.robots.iter_mut().zip(commands).zip(&ends) {
            if let (Command::Drive(heading), true) = (command, robot.is_loaded) {
                carried.push((Move { cell: robot.cell + 1, heading }, end));
            }
            robot.cell = end;
            robot.obey(command, timing);
        }
        self.end_step(&carried, ends.into_iter());
        Ok(carried.into_iter().map(|(made, _)| made).collect())
    }

    fn timing(&self) -> Timing {
        self.instance.rules.motion.timing().unwrap_or_default()
    }

    /// `leader` gives the command of a loaded robot on a cell. The error is the rest of a sentence about the robot.
    fn end_of(
        &self,
        robot: usize,
        command: Command,
        leader: impl Fn(usize) -> Option<Command>,
    ) -> Result<usize, String> {
        let Robot { cell, is_loaded, is_across, last, owed } = self.robots[robot];
        let must_turn = self.timing().turn > 0;
        let shape = self.instance.shape;
        let busy = |why: String| format!("must wait, since {why}");
        match command {
            Command::Wait => Ok(cell),
            _ if owed > 0 && command == last => Ok(cell),
            _ if owed > 0 => Err(format!("has to finish its action first, with {owed} more of {}", last.letter())),
            Command::Turn if must_turn => Ok(cell),
            Command::Turn => Err("cannot turn, since the store has no Turn:".into()),
            Command::Drive(heading) if must_turn && is_across != matches!(heading, Heading::West | Heading::East) => {
                Err(format!(
                    "has to turn before it drives {}",
                    if is_across { "north or south" } else { "east or west" }
                ))
            }
            Command::SetDown if is_loaded => Ok(cell),
            Command::SetDown => Err("has no pallet to set down".into()),
            Command::Lift if is_loaded => Err("is loaded already".into()),
            Command::Lift => self
                .check_not_busy(cell)
                .map_err(busy)
                .and(self.cells[cell].map(|_| cell).ok_or("has no pallet above it".into())),
            Command::Drive(heading) => {
                let ahead = shape.step(shape.cell(cell), heading).map(|ahead| shape.index(ahead));
                let ahead = ahead.filter(|&ahead| !self.instance.is_wall(ahead)).ok_or("drives into a wall")?;
                match is_loaded {
                    true if self.cells[ahead].is_some() && leader(ahead) != Some(command) => {
                        Err(format!("carries its pallet into that on cell {}", ahead + 1))
                    }
                    true => self.check_not_busy(ahead).map(|()| ahead).map_err(busy),
                    false => Ok(ahead),
                }
            }
        }
    }
}
