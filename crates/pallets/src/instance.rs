//! A store and its order.

mod builder;
mod draw;
mod headings;
mod map;
mod names;
mod possible;
mod read;
mod show;

use crate::floor::Floor;
use crate::rules::{Goal, Motion, Rules, Timing};
use crate::store::Kind;
use builder::Part;
pub use builder::{InstanceBuilder, InvalidInstance};
pub use draw::{Pattern, Recipe, Sequence, Walls};
use grid::Shape;
use itertools::Itertools;
pub(crate) use possible::put_in_possible_order;
pub use possible::Impossible;
use rand::seq::SliceRandom;
pub use read::{MapOpener, Purpose};
use std::collections::BTreeMap;
use std::fmt;

/// The longest side of a store.
pub const MAX_SIDE: usize = 1_000;
/// A plan of steps is held in memory whole, and a full order of this size just fits.
pub(crate) const MAX_SIDE_WITH_STEPS: usize = 200;
/// The most robots. A step of their plan is one word.
pub const MAX_ROBOTS: usize = 1_000;
/// The longest handling. Each of its steps may be a line of the plan.
pub const MAX_HANDLING: usize = 1_000;
/// The most steps that a robot may need to lift or to turn.
pub const MAX_ROBOT_TIME: usize = 100;

/// A store with its doors and its empty cells, distinct pallets requested from it, and the rules by which they move.
///
/// It displays as the text that [`Instance::read`] takes, with cell numbers in place of any map and its labels.
///
/// ```
/// let instance = pallets::Instance::read("3x2\nRequest: 02,04,01,05".as_bytes()).unwrap();
/// assert_eq!(instance, pallets::Instance::builder(3, 2).requests([2, 4, 1, 5]).build().unwrap());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance {
    pub(crate) shape: Shape,
    /// Cell indexes from 0, in the order of the requests.
    pub(crate) requests: Vec<usize>,
    /// The cells without a pallet, in rising order.
    pub(crate) empty: Vec<usize>,
    /// At least one, in rising order.
    pub(crate) doors: Vec<usize>,
    /// In rising order.
    pub(crate) walls: Vec<usize>,
    /// Where new pallets enter, in rising order. Without any, they enter at the doors.
    pub(crate) inbound: Vec<usize>,
    /// The cells on which they start, in the order of their commands.
    pub(crate) robots: Vec<usize>,
    /// By first cell.
    pub(crate) labels: BTreeMap<usize, String>,
    /// The file from which the floor was read, as the instance names it.
    pub(crate) map: Option<String>,
    pub(crate) rules: Rules,
}

/// The challenge's door is the last cell.
pub(crate) fn default_doors(shape: Shape) -> Vec<usize> {
    vec![shape.area() - 1]
}

impl Instance {
    /// A bare rectangle with the challenge's door, and no request.
    pub(crate) fn bare(shape: Shape) -> Instance {
        Instance::builder(shape.rows, shape.cols).build().expect("the sides are valid")
    }

    /// The file from which its floor was read, as it names it.
    pub fn map(&self) -> Option<&str> {
        self.map.as_deref()
    }

    /// What a plan is judged by.
    pub fn goal(&self) -> Goal {
        self.rules.goal
    }

    /// Whether several pallets can move at once, under a motion or by robots.
    pub fn has_steps(&self) -> bool {
        self.rules.motion.has_steps()
    }

    /// The cells on which the robots start, from 1.
    pub fn robots(&self) -> impl Iterator<Item = usize> + '_ {
        self.robots.iter().map(|cell| cell + 1)
    }

    pub(crate) fn inbound_cells(&self) -> &[usize] {
        if self.inbound.is_empty() {
            &self.doors
        } else {
            &self.inbound
        }
    }

    /// Whether a request of this kind may name this cell, which counts from 1.
    pub(crate) fn check_door(&self, kind: Kind, cell: usize) -> Result<(), String> {
        let (cells, name) =
            if kind == Kind::Store { (self.inbound_cells(), "inbound cell") } else { (&self.doors[..], "door") };
        let examples = || cells.iter().take(10).map(|cell| cell + 1).join(", ");
        let found = cells.binary_search(&cell.wrapping_sub(1));
        found.map(drop).map_err(|_| format!("cell {cell} is no {name}; name one such as {}", examples()))
    }

    pub(crate) fn is_door(&self, cell: usize) -> bool {
        self.doors.binary_search(&cell).is_ok()
    }

    pub(crate) fn has_pallet(&self, cell: usize) -> bool {
        self.empty.binary_search(&cell).is_err() && !self.is_wall(cell)
    }

    pub(crate) fn is_wall(&self, cell: usize) -> bool {
        self.walls.binary_search(&cell).is_ok()
    }

    /// With so many robots in place of any motion: its own as far as they go, and then on cells that `random` draws.
    pub fn with_robots(&self, count: usize, random: &mut impl rand::Rng) -> Result<Instance, InvalidInstance> {
        let floor = self.floor();
        let mut cells = floor.squares().map(|square| floor.index(square)).collect_vec();
        if !(1..cells.len()).contains(&count) {
            let most = cells.len() - 1;
            return Part::Robots.invalid(0, format!("the store has room for 1 to {most} robots, and not for {count}"));
        }
        cells.shuffle(random);
        let robots = self.robots.iter().chain(&cells).unique().take(count).map(|cell| cell + 1);
        let motion = Motion::Robots(self.rules.motion.timing().unwrap_or_default());
        self.to_builder().motion(motion).robots(robots).build()
    }

    pub(crate) fn floor(&self) -> Floor {
        Floor::new(self.shape, &self.doors, &self.walls)
    }

    /// The parts that hold a rule other than the default.
    fn rule_parts(&self) -> impl Iterator<Item = String> {
        let parts = |Rules { order, motion, goal, handling }| {
            let Timing { lift, turn } = motion.timing().unwrap_or_default();
            let motion = motion.timing().map_or(motion, |_| Motion::default());
            [
                format!("Order: {order}"),
                format!("Motion: {motion}"),
                format!("Goal: {goal}"),
                format!("Handling: {handling}"),
                format!("Lift: {lift}"),
                format!("Turn: {turn}"),
            ]
        };
        parts(self.rules)
            .into_iter()
            .zip(parts(Rules::default()))
            .filter(|(own, usual)| own != usual)
            .map(|(own, _)| own)
    }
}

impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let numbers = |cells: &[usize]| cells.iter().map(|cell| cell + 1).join(" ");
        writeln!(f, "{} {}\n{}", self.shape.rows, self.shape.cols, numbers(&self.requests))?;
        if self.empty != self.doors {
            writeln!(f, "Empty: {}", numbers(&self.empty))?;
        }
        if self.doors != default_doors(self.shape) {
            writeln!(f, "Doors: {}", numbers(&self.doors))?;
        }
        if !self.inbound.is_empty() {
            writeln!(f, "Inbound: {}", numbers(&self.inbound))?;
        }
        if !self.walls.is_empty() {
            let runs = self.walls.chunk_by(|cell, next| cell + 1 == *next);
            writeln!(
                f,
                "Walls: {}",
                runs.map(|run| [run[0] + 1, run[0] + run.len()].iter().dedup().join("-")).join(" ")
            )?;
        }
        if !self.robots.is_empty() {
            writeln!(f, "Robots: {}", numbers(&self.robots))?;
        }
        self.rule_parts().try_for_each(|part| writeln!(f, "{part}"))
    }
}
