//! Random boards. Only fixed-width draws from ChaCha are used, so a seed means the same everywhere.

use super::occupancy::Occupancy;
use super::packing;
use crate::boards::board::{Board, Fleet, Ship, LONGEST_SHIP};
use grid::{Cell, Shape};
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Ship placings to spend on restarts, before a fleet counts as too tight for them.
const RESTART_EFFORT: usize = 3_000_000;
/// Sequential placement tries so many times harder, since the Markov chain gives another distribution.
const SEQUENTIAL_PATIENCE: usize = 30;
const REJECTION_TRIES: usize = 200;
const MIXING_MOVES_PER_SHIP: usize = 300;
const MOST_MIXING_MOVES: usize = 20_000_000;

/// Those of 15 digits: too many to search, and still exact in a spreadsheet and in every reader of JSON.
pub(crate) const SECRET_SEEDS: std::ops::Range<u64> = 100_000_000_000_000..1_000_000_000_000_000;

/// How ships are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Placement {
    /// Largest ship first, each uniform among the places left
    Sequential,
    /// Uniform over all legal layouts
    Uniform,
}

/// A seeded source of boards.
pub struct Generator {
    random: ChaCha8Rng,
    placement: Placement,
    last: Option<LastBoard>,
    substitutes: u64,
}

/// It proves that its fleet fits.
struct LastBoard {
    board: Board,
    /// Whether restarts are no longer worth trying for this fleet.
    is_hopeless: bool,
}

impl Generator {
    /// The same seed gives the same boards.
    pub fn new(seed: u64, placement: Placement) -> Generator {
        Generator { random: ChaCha8Rng::seed_from_u64(seed), placement, last: None, substitutes: 0 }
    }

    /// Draws a board, or says in bounded time why it found none.
    pub fn board(&mut self, shape: Shape, fleet: Fleet) -> Result<Board, String> {
        packing::check_room(shape, fleet)?;
        let sizes: Vec<usize> = (1..=LONGEST_SHIP).rev().flat_map(|size| vec![size; fleet[size - 1]]).collect();
        let mut occupancy = Occupancy::new(shape);
        let uniform = self.placement == Placement::Uniform;
        if uniform && (0..REJECTION_TRIES).any(|_| self.scatter(&mut occupancy, &sizes)) {
            return Ok(self.keep(occupancy, false));
        }
        let last = self.last.take().filter(|last| (last.board.shape(), last.board.fleet()) == (shape, fleet));
        let is_first = last.is_none();
        let was_hopeless = last.as_ref().is_some_and(|last| last.is_hopeless);
        let effort = if was_hopeless { None } else { Some(RESTART_EFFORT) };
        let mut is_drawn = effort.is_some_and(|effort| self.restart(&mut occupancy, &sizes, effort));
        if !is_drawn {
            let known = last.map_or_else(|| packing::pack(shape, fleet), |last| Ok(last.board))?;
            let more_effort = effort.filter(|_| !uniform).map(|effort| SEQUENTIAL_PATIENCE * effort);
            is_drawn = more_effort.is_some_and(|effort| self.restart(&mut occupancy, &sizes, effort));
            if !is_drawn {
                occupancy.clear();
                known.ships().for_each(|ship| occupancy.place(ship));
                self.substitutes += u64::from(!uniform);
            }
        }
        if uniform || !is_drawn {
            self.mix(&mut occupancy);
        }
        // A fleet that was once placed in turn can be again.
        Ok(self.keep(occupancy, !is_drawn && (uniform || is_first || was_hopeless)))
    }

    /// How many sequential boards had to come from the Markov chain.
    pub(crate) fn substitutes(&self) -> u64 {
        self.substitutes
    }

    fn keep(&mut self, occupancy: Occupancy, is_hopeless: bool) -> Board {
        self.last.insert(LastBoard { board: occupancy.into_board(), is_hopeless }).board.clone()
    }

    fn restart(&mut self, occupancy: &mut Occupancy, sizes: &[usize], effort: usize) -> bool {
        (0..=effort / (occupancy.shape().area() * 10 + 1)).any(|_| self.place_in_turn(occupancy, sizes))
    }

    /// A number from 0 to `bound - 1`.
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.random.next_u64()) * bound as u128) >> 64) as usize
    }

    fn any_ship(&mut self, shape: Shape, size: usize) -> Ship {
        let bits = self.random.next_u64();
        let scaled = |bits: u64, bound: usize| (((bits & 0x7FFF_FFFF) * bound as u64) >> 31) as usize;
        let start = Cell { row: scaled(bits, shape.rows), col: scaled(bits >> 31, shape.cols) };
        Ship { start, size, vertical: bits >> 63 == 1 }
    }

    /// Drops every ship anywhere on the board. A try with no clash is exactly uniform.
    fn scatter(&mut self, occupancy: &mut Occupancy, sizes: &[usize]) -> bool {
        occupancy.clear();
        sizes.iter().all(|&size| loop {
            let ship = self.any_ship(occupancy.shape(), size);
            if occupancy.shape().contains(ship.part(size - 1)) {
                break occupancy.try_place(ship);
            }
        })
    }

    fn place_in_turn(&mut self, occupancy: &mut Occupancy, sizes: &[usize]) -> bool {
        occupancy.clear();
        sizes.chunk_by(|a, b| a == b).all(|equals| {
            let shape = occupancy.shape();
            let size = equals[0];
            // Once guessing gets slow, the places left are listed and drawn without replacement.
            let mut listed: Option<Vec<Ship>> = None;
            equals.iter().all(|_| {
                if listed.is_none() && (0..50).any(|_| occupancy.try_place(self.any_ship(shape, size))) {
                    return true;
                }
                let places = listed.get_or_insert_with(|| occupancy.places(size));
                while !places.is_empty() {
                    if occupancy.try_place(places.swap_remove(self.below(places.len()))) {
                        return true;
                    }
                }
                false
            })
        })
    }

    /// Metropolis moves: each is as likely as its reverse, so the layout tends to uniform.
    fn mix(&mut self, occupancy: &mut Occupancy) {
        let shape = occupancy.shape();
        // In a tight layout no single ship can move, but the whole can still be mirrored.
        occupancy.mirror(self.below(2) == 1, self.below(2) == 1);
        for _ in 0..(MIXING_MOVES_PER_SHIP * occupancy.ship_count()).min(MOST_MIXING_MOVES) {
            let ship = occupancy.remove(self.below(occupancy.ship_count()));
            if occupancy.ship_count() > 0 && self.below(4) == 0 {
                let other = occupancy.remove(self.below(occupancy.ship_count()));
                self.try_exchange(occupancy, ship, other);
            } else if !occupancy.try_place(self.any_ship(shape, ship.size)) {
                occupancy.place(ship);
            }
        }
    }

    /// Lets two removed ships trade places, each keeping to the start or the end of the other.
    fn try_exchange(&mut self, occupancy: &mut Occupancy, first: Ship, second: Ship) {
        let mut resized = |ship: Ship, size: usize| {
            let back = self.below(2) * size.wrapping_sub(ship.size);
            let (rows, cols) = if ship.vertical { (back, 0) } else { (0, back) };
            let start = Cell { row: ship.start.row.wrapping_sub(rows), col: ship.start.col.wrapping_sub(cols) };
            Ship { start, size, ..ship }
        };
        let new_first = resized(first, second.size);
        let new_second = resized(second, first.size);
        if occupancy.try_place(new_first) {
            if occupancy.try_place(new_second) {
                return;
            }
            occupancy.remove(occupancy.ship_count() - 1);
        }
        occupancy.place(first);
        occupancy.place(second);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::Itertools;
    use statrs::distribution::{ChiSquared, ContinuousCDF};

    fn layouts(shape: Shape, fleet: Fleet) -> usize {
        let picture = |bits: u32| (0..shape.area()).map(|cell| bits >> cell & 1 == 1).collect_vec();
        let boards = (0..1 << shape.area()).filter_map(|bits| Board::from_picture(shape, &picture(bits)).ok());
        boards.filter(|board| board.fleet() == fleet).count()
    }

    #[test]
    fn the_markov_chain_is_uniform_over_a_full_listing() {
        for (rows, cols, fleet) in [(3, 4, [1, 1, 1, 0, 0]), (4, 4, [0, 2, 1, 0, 0]), (1, 12, [1, 1, 0, 1, 0])] {
            let shape = Shape { rows, cols };
            let mut generator = Generator::new(1, Placement::Uniform);
            let start = packing::pack(shape, fleet).unwrap();
            let layouts = layouts(shape, fleet);
            let draw = |_| {
                let mut occupancy = Occupancy::new(shape);
                start.ships().for_each(|ship| occupancy.place(ship));
                generator.mix(&mut occupancy);
                occupancy.into_board().to_string()
            };
            let counts = (0..60 * layouts).map(draw).counts();
            let chi_squared: f64 = counts.values().map(|&count| (count as f64 - 60.0).powi(2) / 60.0).sum();
            let bound = ChiSquared::new(layouts as f64 - 1.0).unwrap().inverse_cdf(0.999);
            assert!(
                counts.len() == layouts && chi_squared < bound,
                "{fleet:?}: {} of {layouts}, {chi_squared}",
                counts.len()
            );
        }
    }

    #[test]
    fn one_dense_board_does_not_end_sequential_placement() {
        // Some such boards take more than the first restarts.
        let mut generator = Generator::new(1, Placement::Sequential);
        (0..12).for_each(|_| drop(generator.board(Shape { rows: 10, cols: 10 }, [47, 0, 0, 0, 0]).unwrap()));
        assert_eq!(generator.substitutes(), 0);
    }
}
