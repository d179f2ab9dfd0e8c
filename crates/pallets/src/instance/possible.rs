//! Which orders can be served at all.
//!
//! With two rows, two columns and a hole, any pallet can reach any cell. In a single line pallets keep their order:
//! one with `i` pallets before it can stand on the cells from `i` to `i` plus the number of holes. A departure only
//! widens that range for the others, so it never hurts to let a pallet leave.

use super::Instance;
use std::fmt;

/// An order that no plan can serve: the store is one cell wide, or has no empty cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Impossible {
    wanted: usize,
    /// `None` if nothing can move at all.
    blocker: Option<usize>,
}

impl fmt::Display for Impossible {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "impossible order: pallet {} cannot ", self.wanted + 1)?;
        match self.blocker {
            Some(blocker) => write!(f, "pass pallet {} in a store one cell wide", blocker + 1),
            None => f.write_str("move in a store with no empty cell"),
        }
    }
}

impl std::error::Error for Impossible {}

/// The pallets that are still in a store one cell wide.
pub(super) struct Line<'a> {
    instance: &'a Instance,
    /// By their first cells, in rising order.
    pub pallets: Vec<usize>,
}

impl<'a> Line<'a> {
    /// `None` if the store is wider.
    pub fn of(instance: &'a Instance) -> Option<Line<'a>> {
        let is_pallet = |cell: &usize| instance.empty.binary_search(cell).is_err();
        let is_line = instance.shape.rows == 1 || instance.shape.cols == 1;
        is_line.then(|| Line { instance, pallets: (0..instance.shape.area()).filter(is_pallet).collect() })
    }

    fn pallets_before(&self, pallet: usize) -> usize {
        self.pallets.partition_point(|&other| other < pallet)
    }

    pub fn can_leave(&self, pallet: usize) -> bool {
        let first = self.pallets_before(pallet);
        let holes = self.instance.shape.area() - self.pallets.len();
        let doors = &self.instance.doors;
        doors.get(doors.partition_point(|&door| door < first)).is_some_and(|&door| door <= first + holes)
    }

    pub fn remove(&mut self, pallet: usize) {
        self.pallets.remove(self.pallets_before(pallet));
    }

    /// The last pallet on the side of a door that this one can't reach.
    fn blocker(&self, pallet: usize) -> Option<usize> {
        let door = self.instance.doors.iter().min_by_key(|door| door.abs_diff(pallet))?;
        if *door < self.pallets_before(pallet) { self.pallets.first() } else { self.pallets.last() }.copied()
    }
}

impl Instance {
    /// Says at once whether any plan serves the order.
    pub fn check_possible(&self) -> Result<(), Impossible> {
        let Some(mut line) = Line::of(self) else {
            let can_start =
                !self.empty.is_empty() || self.rules.order.due(&self.requests).iter().any(|cell| self.is_door(*cell));
            return self
                .requests
                .first()
                .filter(|_| !can_start)
                .map_or(Ok(()), |&wanted| Err(Impossible { wanted, blocker: None }));
        };
        let mut waiting = self.requests.clone();
        while let Some(&wanted) = waiting.first() {
            let leaving = self.rules.order.due(&waiting).iter().position(|&pallet| line.can_leave(pallet));
            let leaving = leaving.ok_or_else(|| Impossible { wanted, blocker: line.blocker(wanted) })?;
            line.remove(waiting.remove(leaving));
        }
        Ok(())
    }
}
