//! Draws instances, at random or with the shapes that real orders have.

use super::Instance;
use crate::floor::Floor;
use crate::rules::Rules;
use grid::{Cell, Shape};
use itertools::Itertools;
use rand::seq::index::sample;
use rand::seq::{IteratorRandom, SliceRandom};
use rand::Rng;
use strum::{Display, EnumMessage, EnumString, IntoStaticStr, VariantArray};

/// Which cells are chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Display, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Pattern {
    /// Any cells
    #[default]
    Scattered,
    /// Whole rows, from a random one downward
    Rows,
    /// Whole columns, from a random one eastward
    Aisles,
    /// A square round a random cell
    Block,
    /// The cells nearest to a door
    Near,
    /// The cells farthest from the doors
    Far,
}

/// The order in which the chosen pallets are requested.
#[derive(Clone, Copy, Debug, Default, PartialEq, Display, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Sequence {
    /// As the pattern chose them
    #[default]
    Chosen,
    /// At random
    Shuffled,
    /// By cell number
    Reading,
    /// By distance to a door, the nearest first
    Nearest,
    /// By distance to a door, the farthest first
    Farthest,
}

/// What stands in a hall.
#[derive(Clone, Copy, Debug, PartialEq, Display, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Walls {
    /// A pillar in every sixth row and column
    Pillars,
    /// An L, which lacks the north-east quarter
    Ell,
}

impl Walls {
    fn covers(self, Cell { row, col }: Cell, Shape { rows, cols }: Shape) -> bool {
        match self {
            Walls::Pillars => row % 6 == 3 && col % 6 == 3 && row + 2 < rows && col + 2 < cols,
            Walls::Ell => row < rows / 2 && col >= cols.div_ceil(2),
        }
    }
}

/// A kind of instance.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// The store's size.
    pub shape: Shape,
    /// The pallets in the order.
    pub requests: usize,
    /// The empty cells, at least 1.
    pub empty: usize,
    /// Where the requested pallets stand.
    pub pattern: Pattern,
    /// The order in which they are requested.
    pub sequence: Sequence,
    /// Where the empty cells are, besides the doors.
    pub empty_pattern: Pattern,
    /// Whether pallets that are not requested stand on the doors. Otherwise the doors are the first empty cells.
    pub are_doors_filled: bool,
    /// Distinct cell indexes, in rising order.
    pub doors: Vec<usize>,
    /// The shapes of its walls.
    pub walls: Vec<Walls>,
    /// How the pallets move and leave.
    pub rules: Rules,
}

impl Recipe {
    /// A random order on the sides, the doors and the rules of this store. The doors are the empty cells.
    pub fn on(store: &Instance, requests: usize) -> Recipe {
        Recipe {
            doors: store.doors.clone(),
            rules: store.rules,
            ..Recipe::new(store.shape, requests, store.doors.len())
        }
    }

    /// A random order, with the door among the empty cells.
    pub fn new(shape: Shape, requests: usize, empty: usize) -> Recipe {
        let pattern = Pattern::Scattered;
        Recipe {
            shape,
            requests,
            empty,
            pattern,
            sequence: Sequence::Chosen,
            empty_pattern: pattern,
            are_doors_filled: false,
            doors: super::default_doors(shape),
            walls: Vec::new(),
            rules: Rules::default(),
        }
    }

    fn empty_doors(&self) -> &[usize] {
        &self.doors[..if self.are_doors_filled { 0 } else { self.empty.min(self.doors.len()) }]
    }

    /// A door takes the place of a wall.
    fn wall_cells(&self) -> Vec<usize> {
        let is_wall = |&cell: &usize| self.walls.iter().any(|walls| walls.covers(self.shape.cell(cell), self.shape));
        (0..self.shape.area()).filter(is_wall).filter(|cell| !self.doors.contains(cell)).collect()
    }

    /// Whether the store has room for the requests and the empty cells.
    pub fn fits(&self) -> bool {
        let holes = self.empty - self.empty_doors().len();
        self.requests.saturating_add(holes)
            <= Floor::new(self.shape, &self.doors, &self.wall_cells()).squares().count() - self.doors.len()
    }

    /// The recipe fits. Where the pattern gives an impossible order, any pallets that can leave take its place.
    pub fn draw(&self, random: &mut impl Rng) -> Instance {
        let walls = self.wall_cells();
        let floor = Floor::new(self.shape, &self.doors, &walls);
        let distance = |cell: usize| floor.distance(floor.square(cell));
        let mut is_free =
            (0..self.shape.area()).map(|cell| distance(cell) > 0 && floor.contains(floor.square(cell))).collect_vec();
        let free = is_free.iter().positions(|&is_free| is_free).collect_vec();
        let holes = self.empty - self.empty_doors().len();
        // One draw serves both lists, so that a seed gives the instance that it always gave.
        let scattered = sample(random, free.len(), self.requests + holes).iter().map(|index| free[index]).collect_vec();
        let (for_requests, for_holes) = scattered.split_at(self.requests);
        let mut choose = |pattern: Pattern, scattered: &[usize], spare: &[usize]| {
            let cells = match pattern {
                Pattern::Scattered => [scattered, spare].concat(),
                _ => self.cells_by(pattern, distance, random),
            };
            cells.into_iter().filter(|&cell| std::mem::take(&mut is_free[cell])).take(scattered.len()).collect_vec()
        };
        let mut requests = choose(self.pattern, for_requests, &[]);
        let mut empty = choose(self.empty_pattern, for_holes, for_requests);
        empty.extend(self.empty_doors());
        empty.sort_unstable();
        match self.sequence {
            Sequence::Chosen => {}
            Sequence::Shuffled => requests.shuffle(random),
            Sequence::Reading => requests.sort_unstable(),
            Sequence::Nearest => requests.sort_by_key(|&cell| distance(cell)),
            Sequence::Farthest => requests.sort_by_key(|&cell| std::cmp::Reverse(distance(cell))),
        }
        let doors = self.doors.clone();
        let instance = Instance { requests, empty, doors, walls, rules: self.rules, ..Instance::bare(self.shape) };
        let Some(exits) = floor.exits().filter(|_| floor.is_line() || instance.check_possible().is_err()) else {
            return instance;
        };
        let mut counts = exits.cuts.count(instance.empty.iter().map(|&cell| floor.square(cell)));
        let mut pallets = floor.squares().filter(|&square| instance.has_pallet(floor.index(square))).collect_vec();
        let mut requests = Vec::new();
        while requests.len() < self.requests {
            let can_leave = pallets.iter().copied().filter(|&pallet| exits.find(&floor, &counts, pallet).is_some());
            let Some(pallet) = can_leave.choose(random) else { break };
            exits.cuts.add(&mut counts, pallet, 1);
            pallets.retain(|&other| other != pallet);
            requests.push(floor.index(pallet));
        }
        Instance { requests, ..instance }
    }

    /// All cells, those of the pattern first.
    fn cells_by(&self, pattern: Pattern, distance: impl Fn(usize) -> usize, random: &mut impl Rng) -> Vec<usize> {
        let Shape { rows, cols } = self.shape;
        let anchor = self.shape.cell(random.random_range(0..self.shape.area()));
        let key = |&index: &usize| {
            let Cell { row, col } = self.shape.cell(index);
            match pattern {
                Pattern::Scattered => 0,
                Pattern::Rows => (row + rows - anchor.row) % rows,
                Pattern::Aisles => (col + cols - anchor.col) % cols,
                Pattern::Block => row.abs_diff(anchor.row).max(col.abs_diff(anchor.col)),
                Pattern::Near => distance(index),
                Pattern::Far => usize::MAX - distance(index),
            }
        };
        (0..self.shape.area()).sorted_by_cached_key(key).collect()
    }
}

#[cfg(any(test, feature = "tuning"))]
impl Recipe {
    /// Any patterns and counts, on a store with sides up to this.
    pub fn any(longest_side: usize, random: &mut impl Rng) -> Recipe {
        use rand::seq::IndexedRandom;
        // Each order of magnitude comes equally often, and the limit itself often too.
        let mut up_to = |most: usize| ((1.5 * most as f64).powf(random.random()).round() as usize).min(most);
        let rows = longest_side + 1 - up_to(longest_side - 1);
        let cols = longest_side + 1 - up_to(longest_side - 1);
        let empty = up_to((rows * cols / 4).max(1));
        let requests = up_to(rows * cols - empty - 1);
        Recipe {
            empty: if random.random() { empty } else { 1 },
            pattern: *Pattern::VARIANTS.choose(random).expect("there are patterns"),
            sequence: *Sequence::VARIANTS.choose(random).expect("there are sequences"),
            empty_pattern: *Pattern::VARIANTS.choose(random).expect("there are patterns"),
            are_doors_filled: random.random_ratio(1, 4),
            ..Recipe::new(Shape { rows, cols }, requests, empty)
        }
    }

    /// The same with any doors that leave it room, and any order and motion.
    pub fn on_any_floor(self, random: &mut impl Rng) -> Recipe {
        use crate::rules::{Goal, Motion, Order};
        let room = self.shape.area() - self.requests - self.empty;
        let count = random.random_range(1..=room.min(4));
        let doors = sample(random, self.shape.area(), count).into_iter().sorted().collect();
        let order = Order::VARIANTS[random.random_range(0..2)];
        let motion = Motion::VARIANTS[random.random_range(0..3)];
        let goal = if motion.has_steps() { Goal::VARIANTS[random.random_range(0..2)] } else { Goal::Makespan };
        let handling = if motion.has_steps() { random.random_range(0..3) } else { 0 };
        Recipe { doors, rules: Rules { order, motion, goal, handling }, ..self }
    }
}

impl std::fmt::Display for Recipe {
    /// As the options of `pallets generate`.
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Shape { rows, cols } = self.shape;
        write!(f, "--rows {rows} --cols {cols} --requests {} --empty {}", self.requests, self.empty)?;
        write!(f, " --pattern {} --sequence {}", self.pattern, self.sequence)?;
        write!(f, " --empty-pattern {}", self.empty_pattern)?;
        write!(f, " --doors {}", self.doors.iter().map(|door| door + 1).join(","))?;
        let Rules { order, motion, goal, handling } = self.rules;
        write!(f, " --order {order} --motion {motion} --goal {goal} --handling {handling}")?;
        f.write_str(if self.are_doors_filled { " --filled-doors" } else { "" })
    }
}
