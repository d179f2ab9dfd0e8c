//! A hand-made score for a shot while hunting: the chance of a hit, with bonuses.
//!
//! Counting placements favours open water. In a dense fleet that is backward: a ship beside walls and wrecks takes
//! less room from the others, so it is likelier there, and a hit there leaves fewer ways to miss. So the denser the
//! fleet, the more a closed neighbour counts, and the more the order of a sweep does.

use crate::inference::lattice::Lattices;
use crate::position::{Mark, Position, Run, Square, LONGEST};
use crate::sweep::Sweep;

/// A score is a sum, in which the chance counts by its binary logarithm.
#[derive(Clone, Copy, Debug)]
pub struct HeuristicWeights {
    /// Crowding is the share of the open cells' edges that the ships afloat touch, leaving out so many ships.
    pub own_ships: f32,
    /// Jamming is the crowding beyond this.
    pub jamming_onset: f32,
    /// A lattice pays on a wide board only. Its bonus is half the most at so many cells.
    pub most_lattice_bonus: f32,
    /// See `most_lattice_bonus`.
    pub half_bonus_cells: f32,
    /// What jamming adds to that bonus.
    pub lattice_by_jamming: f32,
    /// The share of that bonus that holds while ships of size 1 are afloat.
    pub lattice_with_singles: f32,
    /// How fast the chance ceases to count.
    pub flattening_by_jamming: f32,
    /// The bonus for each closed neighbour across a side.
    pub side_by_crowding: f32,
    /// What jamming adds to that bonus while ships of size 1 are afloat.
    pub side_with_singles: f32,
    /// The bonus for each closed neighbour across a corner.
    pub corner_by_crowding: f32,
    /// The bonus for each diagonal that the sweep has left.
    pub sweep_by_jamming: f32,
    /// What crowding adds to that bonus while very many ships of size 1 are afloat.
    pub sweep_with_singles: f32,
    /// With so many ships of size 1, it adds a quarter of that.
    pub some_singles: f32,
    /// In target mode, the cost of each free cell beside a placement.
    pub room_by_crowding: f32,
}

/// `tune-greedy` in `scripts/tuning` evolves these, and those of the sweep were chosen in the arena. The hunt
/// network corrects this very score, so train it again after a change.
pub const HEURISTIC_WEIGHTS: HeuristicWeights = HeuristicWeights {
    own_ships: 0.23,
    jamming_onset: 0.07,
    most_lattice_bonus: 0.76,
    half_bonus_cells: 262.21,
    lattice_by_jamming: 1.51,
    lattice_with_singles: 0.07,
    flattening_by_jamming: 1.95,
    side_by_crowding: 0.25,
    side_with_singles: 0.86,
    corner_by_crowding: 1.26,
    sweep_by_jamming: 1.6,
    sweep_with_singles: 200.0,
    some_singles: 4.0,
    room_by_crowding: 0.94,
};

impl HeuristicWeights {
    /// The crowding that one ship meets from the others.
    pub fn crowding_by_others(&self, position: &Position) -> f32 {
        position.crowding() * (1.0 - self.own_ships / position.ships_left() as f32).max(0.0)
    }
}

/// The terms of a score, weighted for one position. They serve for some shots after it too.
#[derive(Default)]
pub struct Heuristic {
    /// The chance along one axis, by the runs before and after a cell.
    chances: [[f32; LONGEST]; LONGEST],
    lattices: Option<Lattices>,
    sweep: Sweep,
    chance: f32,
    lattice: f32,
    side: f32,
    corner: f32,
    diagonal: f32,
}

impl Heuristic {
    /// `lattices` are those of the smallest long ship.
    #[inline(never)]
    pub fn new(position: &Position, lattices: Option<Lattices>, weights: &HeuristicWeights) -> Heuristic {
        let crowding = weights.crowding_by_others(position);
        let jamming = (crowding - weights.jamming_onset).max(0.0);
        let breadth = lattices.map_or(0.0, |lattices| lattices.cheapest as f32);
        let mut heuristic = Heuristic {
            chances: [[0.0; LONGEST]; LONGEST],
            lattices,
            sweep: Sweep::new(position),
            chance: 1.0 / (1.0 + weights.flattening_by_jamming * jamming),
            lattice: weights.most_lattice_bonus * breadth / (breadth + weights.half_bonus_cells)
                + weights.lattice_by_jamming * jamming,
            side: weights.side_by_crowding * crowding * crowding,
            corner: weights.corner_by_crowding * crowding * crowding,
            diagonal: weights.sweep_by_jamming * jamming * jamming,
        };
        if position.afloat(1) > 0 {
            heuristic.lattice *= weights.lattice_with_singles;
            heuristic.side += weights.side_with_singles * jamming;
            let singles = position.afloat(1) as f32;
            let share = singles / (singles + weights.some_singles);
            heuristic.diagonal += weights.sweep_with_singles * share * share * crowding * crowding * crowding;
        }
        for before in 0..LONGEST {
            for after in 0..LONGEST {
                let run = Run { before: before as u8, after: after as u8 };
                heuristic.chances[before][after] = chance_along(position, run);
            }
        }
        heuristic
    }

    /// Higher is better. `None` where no ship can lie.
    #[inline(never)]
    pub fn score(&self, position: &Position, square: Square) -> Option<f32> {
        if position.mark(square) != Mark::Open {
            return None;
        }
        let within_reach = |cells: u8| usize::from(cells).min(LONGEST - 1);
        let along = |run: Run| self.chances[within_reach(run.before)][within_reach(run.after)];
        let chance = along(position.runs(square)[0]) + along(position.runs(square)[1]);
        if chance == 0.0 {
            return None;
        }
        let closed = |square: Square| u8::from(position.mark(square) != Mark::Open);
        let [north, west, east, south] = position.neighbours(square);
        let sides = closed(north) + closed(west) + closed(east) + closed(south);
        let corners = closed(north - 1) + closed(north + 1) + closed(south - 1) + closed(south + 1);
        let cell = position.cell(square);
        let mut score = self.chance * log2(chance) + self.side * f32::from(sides) + self.corner * f32::from(corners);
        if self.lattices.as_ref().map_or(false, |lattices| lattices.prefers(cell)) {
            score += self.lattice;
        }
        Some(score + self.diagonal * self.sweep.diagonals_after(cell))
    }
}

/// Within 0.01, and the same to the bit with any mathematics library.
fn log2(value: f32) -> f32 {
    let fraction = (value.to_bits() & 0x7F_FFFF) as f32 / 8_388_608.0;
    (value.to_bits() >> 23) as f32 - 127.0 + fraction * (1.346 - 0.346 * fraction)
}

/// The chance of a ship along one axis, were ships independent.
#[inline(never)]
fn chance_along(position: &Position, run: Run) -> f32 {
    let mut chance = 0.0;
    for &size in position.sizes() {
        chance += position.prior(size) * run.placements(size) as f32;
    }
    chance
}
