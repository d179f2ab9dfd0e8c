//! The rules by which a store can differ from the challenge's. The planner asks here, and the checker knows them apart.

mod robots;

pub(crate) use robots::Posture;
pub use robots::{Command, Timing};
use strum::{Display, EnumMessage, EnumString, IntoStaticStr, VariantArray};

/// A moment in a plan: the end of that step, counted from 1. The start is 0.
pub type Step = u32;

/// Which requested pallets are due.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Order {
    /// The pallets leave in the order of the requests
    #[default]
    Given,
    /// They leave in any order
    Any,
}

/// What can move at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Motion {
    /// One pallet moves at a time
    #[default]
    Single,
    /// In one step each empty cell may take a pallet
    Parallel,
    /// In one step each empty cell may take a straight line of pallets
    Block,
    /// A few robots carry the pallets
    Robots(Timing),
}

/// Those that `Motion:` can name.
impl VariantArray for Motion {
    const VARIANTS: &[Motion] = &[Motion::Single, Motion::Parallel, Motion::Block];
}

impl std::str::FromStr for Motion {
    type Err = strum::ParseError;

    fn from_str(word: &str) -> Result<Motion, strum::ParseError> {
        let named = Motion::VARIANTS.iter().find(|motion| word.eq_ignore_ascii_case(&motion.to_string()));
        named.copied().ok_or(strum::ParseError::VariantNotFound)
    }
}

/// What a plan is judged by, before its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Goal {
    /// The step in which the last pallet is served
    #[default]
    Makespan,
    /// The sum of the steps in which the pallets are served
    Wait,
}

/// By heading, for a move and for a robot's command alike.
pub(crate) const LETTERS: [u8; 4] = *b"NSWE";

/// All the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    /// Which pallets are due.
    pub order: Order,
    /// What can move at once.
    pub motion: Motion,
    /// What a plan is judged by.
    pub goal: Goal,
    /// The steps for which a served pallet keeps its door busy.
    pub handling: Step,
}

impl Order {
    /// The first of the waiting pallets, which leave as soon as they stand on doors.
    pub(crate) fn due<T>(self, waiting: &[T]) -> &[T] {
        match self {
            Order::Given => &waiting[..waiting.len().min(1)],
            Order::Any => waiting,
        }
    }
}

impl Motion {
    /// Whether several holes may take pallets in one step.
    pub(crate) fn has_steps(self) -> bool {
        self != Motion::Single
    }

    /// `None` without robots.
    pub(crate) fn timing(self) -> Option<Timing> {
        match self {
            Motion::Robots(timing) => Some(timing),
            _ => None,
        }
    }

    /// Whether a pallet may enter a cell in the very step in which another leaves it, each by its own heading.
    pub(crate) fn lets_follow<Way: PartialEq>(self, leader: Way, follower: Way) -> bool {
        self == Motion::Block && leader == follower
    }
}

impl Goal {
    /// What departures in these steps come to.
    pub(crate) fn of(self, steps: impl Iterator<Item = usize>) -> usize {
        match self {
            Goal::Makespan => steps.max().unwrap_or(0),
            Goal::Wait => steps.sum(),
        }
    }
}

impl Rules {
    /// Whether a few robots make the moves.
    pub fn has_robots(self) -> bool {
        self.motion.timing().is_some()
    }

    /// When a pallet that has come to a door is served. In a given order it waits there for the one before it.
    pub fn served_at(self, arrival: Step, served_before: Step) -> Step {
        match self.order {
            Order::Given => arrival.max(served_before),
            Order::Any => arrival,
        }
    }

    /// The last step in which a door takes part in no shift, after it has served a pallet.
    pub fn busy_until(self, served: Step) -> Step {
        served + self.handling
    }
}
