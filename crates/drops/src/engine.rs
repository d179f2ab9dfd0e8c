//! Picks the engine for a case.

mod bitboard;
mod events;

use self::bitboard::BitboardEngine;
use crate::case::{Case, Fate};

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
    bitboard: Box<BitboardEngine>,
    fates: Vec<Fate>,
}

impl Default for Solver {
    fn default() -> Solver {
        Solver { bitboard: BitboardEngine::new(), fates: Vec::new() }
    }
}

impl Solver {
    /// The fate of each of the `n` waterdrops, in input order. Takes O(n log n) time and O(n) memory.
    pub fn solve(&mut self, case: &Case) -> &[Fate] {
        self.fates.clear();
        if case.is_small() {
            self.bitboard.solve(case, &mut self.fates);
        } else {
            events::solve(case, &mut self.fates);
        }
        &self.fates
    }
}
