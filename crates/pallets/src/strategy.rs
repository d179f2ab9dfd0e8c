//! The searches that compete for the budget. Of two that do equally well, the earlier one goes first.

use crate::search::{beam, convoy, dispatch, exact, exact_robots, relocation, reroute, reschedule, single, NewSearch};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Proves bounds, and needs a known plan to prune by. A second thread would repeat the first.
    Exact,
    /// Makes plans from nothing, the first one quickly.
    Constructive,
    /// Shortens the best plan.
    Improving,
}

pub struct Entry {
    pub name: &'static str,
    pub role: Role,
    pub new: NewSearch,
}

pub const SEARCHES: &[Entry] = &[
    Entry { name: "single", role: Role::Exact, new: single::new },
    Entry { name: "exact", role: Role::Exact, new: exact::new },
    Entry { name: "exact robots", role: Role::Exact, new: exact_robots::new },
    Entry { name: "relocation", role: Role::Constructive, new: relocation::new },
    Entry { name: "dispatcher", role: Role::Constructive, new: dispatch::new },
    Entry { name: "beam", role: Role::Constructive, new: beam::new },
    Entry { name: "convoys", role: Role::Constructive, new: convoy::new },
    Entry { name: "lanes", role: Role::Constructive, new: beam::new_keeping_lanes },
    Entry { name: "rerouting", role: Role::Improving, new: reroute::new },
    Entry { name: "rescheduling", role: Role::Improving, new: reschedule::new },
];
