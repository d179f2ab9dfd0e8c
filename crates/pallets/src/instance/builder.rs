//! Builds an instance, and is the one place that says which are valid.

use super::{default_doors, Instance, MAX_HANDLING, MAX_ROBOTS, MAX_ROBOT_TIME, MAX_SIDE, MAX_SIDE_WITH_STEPS};
use crate::rules::{Goal, Motion, Order, Rules, Timing};
use grid::Shape;
use itertools::Itertools;
use std::collections::BTreeMap;
use std::fmt;

/// Gathers the parts of an [`Instance`]. Cells count from 1 in reading order.
///
/// ```
/// use pallets::{Goal, Instance, Motion, Order};
///
/// let store = Instance::builder(3, 4).doors([9, 12]).order(Order::Any).motion(Motion::Block).goal(Goal::Wait);
/// assert!(store.clone().requests([1, 8]).build().is_ok());
/// assert_eq!(store.requests([9]).build().unwrap_err().to_string(), "cell 9 is a door, and holds no pallet");
/// ```
#[derive(Clone, Debug)]
pub struct InstanceBuilder {
    pub(super) shape: Shape,
    pub(super) requests: Vec<usize>,
    pub(super) empty: Option<Vec<usize>>,
    pub(super) doors: Option<Vec<usize>>,
    pub(super) walls: Vec<usize>,
    pub(super) inbound: Vec<usize>,
    pub(super) robots: Vec<usize>,
    /// By cell number.
    pub(super) labels: BTreeMap<usize, String>,
    pub(super) map: Option<String>,
    pub(super) rules: Rules,
}

/// Why the parts make no instance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidInstance {
    pub(super) part: Part,
    /// Which of that part's values is at fault.
    pub(super) index: usize,
    cause: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Requests,
    Empty,
    Doors,
    Walls,
    Inbound,
    Robots,
    Order,
    Motion,
    Goal,
    Handling,
    Lift,
    Turn,
    Labels,
}

impl Part {
    /// For a part that lists cells.
    pub fn cell_name(self) -> &'static str {
        match self {
            Part::Empty => "an empty cell",
            Part::Doors => "a door",
            Part::Walls => "a wall",
            Part::Robots => "a robot's cell",
            Part::Inbound => "an inbound cell",
            Part::Labels => "a labelled cell",
            _ => "a requested cell",
        }
    }

    pub fn invalid<T>(self, index: usize, cause: String) -> Result<T, InvalidInstance> {
        Err(InvalidInstance { part: self, index, cause })
    }
}

impl fmt::Display for InvalidInstance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for InvalidInstance {}

impl Instance {
    /// Starts with the challenge's rules: the last cell is the door and the only empty one.
    pub fn builder(rows: usize, cols: usize) -> InstanceBuilder {
        InstanceBuilder {
            shape: Shape { rows, cols },
            requests: Vec::new(),
            empty: None,
            doors: None,
            walls: Vec::new(),
            inbound: Vec::new(),
            robots: Vec::new(),
            labels: BTreeMap::new(),
            map: None,
            rules: Rules::default(),
        }
    }

    /// Starts with this instance, to build a variation of it.
    pub fn to_builder(&self) -> InstanceBuilder {
        let numbers = |cells: &[usize]| cells.iter().map(|cell| cell + 1).collect();
        InstanceBuilder {
            shape: self.shape,
            requests: numbers(&self.requests),
            empty: Some(numbers(&self.empty)),
            doors: Some(numbers(&self.doors)),
            walls: numbers(&self.walls),
            inbound: numbers(&self.inbound),
            robots: numbers(&self.robots),
            labels: self.labels.iter().map(|(cell, label)| (cell + 1, label.clone())).collect(),
            map: self.map.clone(),
            rules: self.rules,
        }
    }
}

impl InstanceBuilder {
    /// The cells of the pallets that must leave.
    pub fn requests(self, cells: impl IntoIterator<Item = usize>) -> InstanceBuilder {
        InstanceBuilder { requests: cells.into_iter().collect(), ..self }
    }

    /// All the empty cells. Without this, they are the doors.
    pub fn empty(self, cells: impl IntoIterator<Item = usize>) -> InstanceBuilder {
        InstanceBuilder { empty: Some(cells.into_iter().collect()), ..self }
    }

    /// The cells where pallets leave.
    pub fn doors(self, cells: impl IntoIterator<Item = usize>) -> InstanceBuilder {
        InstanceBuilder { doors: Some(cells.into_iter().collect()), ..self }
    }

    /// The cells that are no part of the store, such as pillars.
    pub fn walls(self, cells: impl IntoIterator<Item = usize>) -> InstanceBuilder {
        InstanceBuilder { walls: cells.into_iter().collect(), ..self }
    }

    /// The cells where new pallets enter a running store. Without this, they are the doors.
    pub fn inbound(self, cells: impl IntoIterator<Item = usize>) -> InstanceBuilder {
        InstanceBuilder { inbound: cells.into_iter().collect(), ..self }
    }

    /// The cells on which a few robots start. They take the place of a motion.
    pub fn robots(self, cells: impl IntoIterator<Item = usize>) -> InstanceBuilder {
        InstanceBuilder { robots: cells.into_iter().collect(), ..self }
    }

    /// The labels of the pallets on these cells. Pallets that share one hold the same article, and a cell that is
    /// empty loses its label.
    pub fn labels(self, labels: impl IntoIterator<Item = (usize, impl Into<String>)>) -> InstanceBuilder {
        InstanceBuilder { labels: labels.into_iter().map(|(cell, label)| (cell, label.into())).collect(), ..self }
    }

    /// Which pallets are due.
    pub fn order(self, order: Order) -> InstanceBuilder {
        InstanceBuilder { rules: Rules { order, ..self.rules }, ..self }
    }

    /// What can move at once. [`Motion::Robots`] gives the robots their times.
    pub fn motion(self, motion: Motion) -> InstanceBuilder {
        InstanceBuilder { rules: Rules { motion, ..self.rules }, ..self }
    }

    /// What a plan is judged by. The total wait needs a motion or robots.
    pub fn goal(self, goal: Goal) -> InstanceBuilder {
        InstanceBuilder { rules: Rules { goal, ..self.rules }, ..self }
    }

    /// The steps for which a served pallet keeps its door busy. It needs a motion or robots.
    pub fn handling(self, handling: u32) -> InstanceBuilder {
        InstanceBuilder { rules: Rules { handling, ..self.rules }, ..self }
    }

    /// Without requests it is a store for live operation, and its plan is empty.
    pub fn build(mut self) -> Result<Instance, InvalidInstance> {
        if !self.robots.is_empty() && self.rules.motion == Motion::Single {
            self.rules.motion = Motion::Robots(Timing::default());
        }
        self.check_rules()?;
        // Two stretches of wall may cross.
        self.indexes(Part::Walls, &self.walls.iter().copied().unique().collect_vec(), "")?;
        let requests = self.indexes(Part::Requests, &self.requests, "requested twice")?;
        let doors = self.doors.as_ref().map(|cells| self.indexes(Part::Doors, cells, "named as a door twice"));
        let mut doors = doors.transpose()?.unwrap_or_else(|| default_doors(self.shape));
        let listed =
            self.empty.as_ref().map(|cells| self.indexes(Part::Empty, cells, "listed as empty twice")).transpose()?;
        let mut request_at = vec![None; self.shape.area()];
        requests.iter().enumerate().for_each(|(index, &cell)| request_at[cell] = Some(index));
        let mut empty = listed.unwrap_or_else(|| doors.clone());
        for (index, &cell) in empty.iter().enumerate() {
            let article = if doors.len() == 1 { "the" } else { "a" };
            match (request_at[cell], &self.empty) {
                (None, _) => {}
                (Some(_), Some(_)) => {
                    return Part::Empty.invalid(index, format!("cell {} is both requested and empty", cell + 1))
                }
                (Some(request), None) => {
                    return Part::Requests
                        .invalid(request, format!("cell {} is {article} door, and holds no pallet", cell + 1));
                }
            }
        }
        if doors.is_empty() {
            return Part::Doors.invalid(0, "a store needs a door".into());
        }
        let walls = self.walls.iter().map(|wall| wall - 1).sorted().dedup().collect_vec();
        if self.doors.is_none() && walls.last() == doors.last() {
            return Part::Walls.invalid(0, "the last cell is a wall, so name the doors with Doors:".into());
        }
        doors.sort_unstable();
        empty.sort_unstable();
        let inbound =
            self.indexes(Part::Inbound, &self.inbound, "named as inbound twice")?.into_iter().sorted().collect();
        let robots = self.indexes(Part::Robots, &self.robots, "given to two robots")?;
        self.indexes(Part::Labels, &self.labels.keys().copied().collect_vec(), "")?;
        if let Some((cell, _)) = self.labels.iter().find(|(_, label)| label.trim().is_empty()) {
            return Part::Labels.invalid(0, format!("the label on cell {cell} is blank"));
        }
        let InstanceBuilder { shape, labels, map, rules, .. } = self;
        let labels = labels.into_iter().map(|(number, label)| (number - 1, label));
        let labels = labels.filter(|(cell, _)| empty.binary_search(cell).is_err()).collect();
        Ok(Instance { shape, requests, empty, doors, walls, inbound, robots, labels, map, rules })
    }

    fn check_rules(&self) -> Result<(), InvalidInstance> {
        let Shape { rows, cols } = self.shape;
        let Rules { motion, goal, handling, .. } = self.rules;
        let needs_motion = |label: &str| format!("{label}: needs Motion: parallel or Motion: block, or Robots:");
        let has_steps = motion.has_steps();
        let Timing { lift, turn } = motion.timing().unwrap_or_default();
        match () {
            _ if rows.min(cols) == 0 || rows.max(cols) > MAX_SIDE => {
                Part::Requests.invalid(0, format!("a side must be from 1 to {MAX_SIDE}"))
            }
            _ if !self.robots.is_empty() && !self.rules.has_robots() => {
                Part::Robots.invalid(0, "Robots: takes the place of Motion:".into())
            }
            _ if self.robots.len() > MAX_ROBOTS => {
                Part::Robots.invalid(0, format!("the robots are limited to {MAX_ROBOTS}"))
            }
            _ if has_steps && rows.max(cols) > MAX_SIDE_WITH_STEPS => {
                Part::Motion.invalid(0, format!("under Motion: or Robots: a side is limited to {MAX_SIDE_WITH_STEPS}"))
            }
            _ if handling as usize > MAX_HANDLING => {
                Part::Handling.invalid(0, format!("Handling: is limited to {MAX_HANDLING} steps"))
            }
            _ if !(1..=MAX_ROBOT_TIME).contains(&(lift as usize)) => {
                Part::Lift.invalid(0, format!("Lift: must be from 1 to {MAX_ROBOT_TIME} steps"))
            }
            _ if turn as usize > MAX_ROBOT_TIME => {
                Part::Turn.invalid(0, format!("Turn: is limited to {MAX_ROBOT_TIME} steps"))
            }
            _ if !has_steps && goal != Goal::default() => Part::Goal.invalid(0, needs_motion("Goal")),
            _ if !has_steps && handling > 0 => Part::Handling.invalid(0, needs_motion("Handling")),
            _ => Ok(()),
        }
    }

    /// From 0.
    fn indexes(&self, part: Part, numbers: &[usize], repeated: &str) -> Result<Vec<usize>, InvalidInstance> {
        let area = self.shape.area();
        let mut is_listed = vec![false; area];
        let mut is_wall = vec![false; area];
        self.walls.iter().filter(|_| part != Part::Walls).for_each(|wall| is_wall[wall - 1] = true);
        for (index, &number) in numbers.iter().enumerate() {
            if !(1..=area).contains(&number) {
                return part
                    .invalid(index, format!("{} must be a cell from 1 to {area}, not {number}", part.cell_name()));
            }
            if is_wall[number - 1] {
                return part.invalid(index, format!("cell {number} is a wall, and cannot be {}", part.cell_name()));
            }
            if std::mem::replace(&mut is_listed[number - 1], true) {
                return part.invalid(index, format!("cell {number} is {repeated}"));
            }
        }
        Ok(numbers.iter().map(|number| number - 1).collect())
    }
}
