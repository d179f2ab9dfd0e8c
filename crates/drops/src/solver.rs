//! Picks the engine for a case.

use super::case::Case;
use super::compact::Compact;
use super::vast::solve_vast;

/// The size at which a waterdrop cracks.
pub(crate) const CRACKING_SIZE: u64 = 5;

/// What has become of a waterdrop by second `T`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It cracked at this second.
    Cracked(u64),
    /// It stands, with this size.
    Standing(u64),
}

/// Solves cases, and keeps its buffers from one to the next.
///
/// ```
/// use drops::{Cases, Fate, Solver};
///
/// let mut cases = Cases::new("1 9 2 10  1 3 4  1 9 1  1 1".as_bytes());
/// let case = cases.next_case().unwrap().unwrap();
/// assert_eq!(Solver::default().solve(case), [Fate::Cracked(2), Fate::Standing(2)]);
/// ```
pub struct Solver {
    compact: Box<Compact>,
    fates: Vec<Fate>,
}

impl Default for Solver {
    fn default() -> Solver {
        Solver { compact: Compact::new(), fates: Vec::new() }
    }
}

impl Solver {
    /// The fate of each of the `n` waterdrops, in input order. Takes O(n log n) time and O(n) memory.
    pub fn solve(&mut self, case: &Case) -> &[Fate] {
        self.fates.clear();
        if case.is_compact() {
            self.compact.solve(case, &mut self.fates);
        } else {
            solve_vast(case, &mut self.fates);
        }
        &self.fates
    }
}
