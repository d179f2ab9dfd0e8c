//! What one robot can do, and how long that takes.

use super::{Step, LETTERS};
use crate::floor::Axis;
use grid::Heading;

/// The steps that a robot needs for what is not driving.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    /// To lift a pallet, and as many to set it down.
    pub lift: Step,
    /// To change between driving north or south, and east or west.
    pub turn: Step,
}

impl Default for Timing {
    fn default() -> Timing {
        Timing { lift: 1, turn: 0 }
    }
}

impl Timing {
    /// The steps for which a command is given.
    pub(crate) fn steps_of(self, command: Command) -> Step {
        match command {
            Command::Lift | Command::SetDown => self.lift,
            Command::Turn => self.turn,
            Command::Drive(_) | Command::Wait => 1,
        }
    }

    /// The steps before a robot that stands along one axis can drive along another.
    pub(crate) fn turning(self, from: Axis, to: Axis) -> Step {
        self.turn * Step::from(from != to)
    }

    /// The steps of a carry beside its cells: to lift, to set down, and about to drive there.
    pub(crate) fn overhead(self) -> Step {
        2 * self.lift + self.turn + 2
    }
}

/// What a robot does in a step. One that takes several steps is given in each of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Command {
    /// It drives one cell, with its pallet if it is loaded.
    Drive(Heading),
    /// It lifts the pallet above it.
    Lift,
    /// It sets its pallet down.
    SetDown,
    /// It turns by a quarter, with or without a load.
    Turn,
    /// It stays as it is.
    Wait,
}

impl Command {
    /// As a plan writes it.
    pub fn letter(self) -> char {
        match self {
            Command::Drive(heading) => LETTERS[heading as usize].into(),
            Command::Lift => 'U',
            Command::SetDown => 'D',
            Command::Turn => 'T',
            Command::Wait => '-',
        }
    }

    pub(crate) fn all() -> impl Iterator<Item = Command> {
        let in_place = [Command::Lift, Command::SetDown, Command::Turn, Command::Wait];
        Heading::ALL.into_iter().map(Command::Drive).chain(in_place)
    }

    pub(crate) fn of(letter: char) -> Option<Command> {
        Command::all().find(|command| command.letter() == letter.to_ascii_uppercase())
    }
}

/// All of a robot's state but its cell. The default is how it starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Posture {
    /// From the first step of lifting until the last of setting down is over.
    pub is_loaded: bool,
    /// It changes with the first step of a turn.
    pub axis: Axis,
    /// The command that it has to finish, and the steps that are left of it.
    pub unfinished: Option<(Command, u8)>,
}

impl Posture {
    /// `None` if the robot cannot obey, whatever is round it.
    pub fn after(self, command: Command, timing: Timing) -> Option<Posture> {
        let steps = match (self.unfinished, command) {
            (_, Command::Wait) => return Some(self),
            (Some((own, left)), _) => (own == command).then_some(left)?,
            (None, Command::Drive(heading)) => (timing.turning(self.axis, Axis::of(heading)) == 0).then_some(1)?,
            (None, Command::Lift) if self.is_loaded => return None,
            (None, Command::SetDown) if !self.is_loaded => return None,
            (None, _) => timing.steps_of(command) as u8,
        };
        let left = steps.checked_sub(1)?;
        let begins_turn = command == Command::Turn && self.unfinished.is_none();
        Some(Posture {
            is_loaded: command == Command::Lift || (self.is_loaded && (command != Command::SetDown || left > 0)),
            axis: if begins_turn { self.axis.other() } else { self.axis },
            unfinished: (left > 0).then_some((command, left)),
        })
    }
}
