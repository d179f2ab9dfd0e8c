//! Works out the inputs of a position and of each shot. `inputs` says what they mean.

use crate::heuristic::{Heuristic, HEURISTIC_WEIGHTS};
use crate::inference::lattice::{modulo, Lattices};
use crate::inference::marginals::Marginals;
use crate::inference::window::Window;
use crate::nn::inputs::{self, fleet, lattice, planar, shot, RANKS, RINGS};
use crate::position::{Mark, Position, Run, Square, LONGEST, LONGEST_RUN};
use crate::simd::{F32x8, Plane, LANES};
use grid::Cell;

/// What a unit of the heuristic counts beside a network's score. In training, 3 and 8 did about as well.
const HEURISTIC_SCALE: f32 = 4.0;
/// While ships of size 1 are afloat there is less to learn, and a network's errors would break the sweep's order.
const SCALE_WITH_SINGLES: f32 = 12.0;

type PlanarInputs = [F32x8; planar::WIDTH];

/// What is worked out once for a position, and then serves all of its shots.
pub struct Features {
    marginals: Marginals,
    lattices: [Option<Lattices>; RANKS],
    /// By rank and axis, at the start of each placement: 1 over the highest count on it.
    prices: [[Plane; 2]; RANKS],
    /// 1 over the count of the smallest long ship.
    dead_ends: Plane,
    position_inputs: [f32; inputs::position::WIDTH],
    mean_chance: f32,
    mean_count: f32,
}

pub fn flag(condition: bool) -> f32 {
    f32::from(u8::from(condition))
}

impl Default for Features {
    fn default() -> Features {
        const NO_PRICES: [Plane; 2] = [Plane::EMPTY; 2];
        Features {
            marginals: Marginals::default(),
            lattices: [None; RANKS],
            prices: [NO_PRICES; RANKS],
            dead_ends: Plane::EMPTY,
            position_inputs: [0.0; inputs::position::WIDTH],
            mean_chance: 0.0,
            mean_count: 0.0,
        }
    }
}

impl Features {
    /// Of the window that was last looked at.
    pub fn marginals(&self) -> &Marginals {
        &self.marginals
    }

    /// As of the last refresh.
    pub fn position_inputs(&self) -> &[f32] {
        &self.position_inputs
    }

    /// For the smallest size afloat above 1 (rank 0), or the next.
    pub fn lattices(&self, rank: usize) -> Option<&Lattices> {
        self.lattices[rank].as_ref()
    }

    /// By axis, at the start of each placement of that rank: 1 over the highest count on it.
    #[cfg(feature = "tuning")]
    pub fn prices(&self, rank: usize) -> &[Plane; 2] {
        &self.prices[rank]
    }

    /// Looks at the whole board. `uniform` is the belief that the judge's placement is uniform.
    #[inline(never)]
    pub fn refresh(&mut self, position: &Position, uniform: f32) {
        use crate::nn::inputs::position::*;
        for rank in 0..RANKS {
            self.lattices[rank] = Lattices::new(position, rank);
        }
        let smallest = self.lattices(0).map_or(0, |own| own.size);
        let live = self.lattices(0).map_or(0, |own| own.live);
        let cheapest = self.lattices(0).map_or(0, |own| own.cheapest);
        let room = if position.afloat(1) > 0 { position.placements(1) / 2 } else { live };
        self.mean_chance = position.ship_cells() as f32 / (room + 1) as f32;
        self.mean_count = (smallest * position.placements(smallest) + 1) as f32 / (live + 1) as f32;
        let values = &mut self.position_inputs;
        values[FULLNESS] = 2.0 * position.fullness();
        values[UNIFORM_PLACEMENT] = (2.0 * uniform - 1.0) * 2.0 * position.fullness();
        values[BREADTH] = ((cheapest + 1) as f32).sqrt().sqrt().min(4.5) / 3.0;
        values[OPENNESS] = self.mean_count / (2 * smallest + 1) as f32;
        values[ONE_OVER_SHIPS] = 1.0 / position.ships_left() as f32;
        for size in 1..LONGEST + 1 {
            let ships = position.afloat(size) as f32;
            let first = FLEETS + (size - 1) * fleet::WIDTH;
            values[first + fleet::ANY] = ships.min(1.0);
            values[first + fleet::MANY] = ships / (ships + 1.0);
            values[first + fleet::COVER] = (position.prior(size) * (2 * size) as f32).min(2.0).sqrt();
        }
        for size in 2..LONGEST + 1 {
            values[IS_SMALLEST_LONG + size - 2] = flag(size == smallest);
        }
        self.update(position, Window::whole(position));
    }

    /// Looks at a part of the board, by the measures of the last refresh.
    #[inline(never)]
    pub fn update(&mut self, position: &Position, window: Window) {
        self.marginals.update(position, window);
        let layout = self.marginals.layout();
        let one = F32x8::splat(1.0);
        for rank in 0..RANKS {
            let size = match &self.lattices[rank] {
                Some(lattices) => lattices.size,
                None => break,
            };
            let own = self.marginals.of_size(size);
            let counts = &own.counts.cells;
            for axis in 0..2 {
                let prices = &mut self.prices[rank][axis];
                prices.reset(counts.0.len());
                for start in layout {
                    let mut highest = one;
                    for part in 0..size {
                        highest = highest.max(counts.get(start + part * layout.step(axis)));
                    }
                    prices.set(start, own.starts[axis].get(start) / highest);
                }
            }
            if rank == 0 {
                self.dead_ends.reset(counts.0.len());
                for at in layout {
                    let count = counts.get(at);
                    self.dead_ends.set(at, count / (count * count).max(one));
                }
            }
        }
    }

    /// Visits each cell where a ship not yet found could lie, with its inputs and the score that the network corrects.
    /// The last look must have been at the whole board.
    pub fn each_hunt_shot(&self, position: &Position, mut visit: impl FnMut(Square, &[f32], f32)) {
        let heuristic = Heuristic::new(position, self.lattices[0], &HEURISTIC_WEIGHTS);
        let scale = if position.afloat(1) > 0 { SCALE_WITH_SINGLES } else { HEURISTIC_SCALE };
        let mut vectors = [F32x8::splat(0.0); planar::WIDTH];
        let mut values = [0.0; shot::WIDTH];
        for row in 0..position.shape().rows {
            // The vectors hold the inputs of the columns up to this one.
            let mut loaded_until = 0;
            for col in 0..position.shape().cols {
                let cell = Cell { row, col };
                let lane = col % LANES;
                let score = match heuristic.score(position, position.square(cell)) {
                    Some(score) => score,
                    None => continue,
                };
                if col >= loaded_until {
                    self.planar_inputs(position, Cell { row, col: col - lane }, &mut vectors);
                    loaded_until = col - lane + LANES;
                }
                self.lane_inputs(position, cell, &vectors, lane, &mut values);
                visit(position.square(cell), &values, scale * score);
            }
        }
    }

    /// Writes one cell's inputs at the start of `values`.
    pub fn shot_inputs(&self, position: &Position, cell: Cell, values: &mut [f32]) {
        let mut vectors = [F32x8::splat(0.0); planar::WIDTH];
        self.planar_inputs(position, cell, &mut vectors);
        self.lane_inputs(position, cell, &vectors, 0, values);
    }

    /// For eight cells from `first` on. The inputs of sizes that are not afloat are left as they are.
    #[inline(never)]
    fn planar_inputs(&self, position: &Position, first: Cell, vectors: &mut PlanarInputs) {
        use crate::nn::inputs::planar::*;
        let marginals = &self.marginals;
        let tiny = F32x8::splat(1e-9);
        let at = marginals.index(first);
        let down = marginals.layout().width;
        let likely = marginals.likely();
        let chance = likely.cells.get(at);
        vectors[RELATIVE_CHANCE] = chance.times(1.0 / self.mean_chance);
        vectors[CHANCE] = chance.times(2.0);
        for &size in position.sizes() {
            let own = marginals.of_size(size);
            let scale = 0.5 / size as f32;
            vectors[DISCOUNTED_COUNTS + size - 1] = own.discounted.cells.get(at).times(scale * own.normaliser);
            if size > 1 {
                vectors[COUNTS + size - 2] = own.counts.cells.get(at).times(scale);
            }
        }
        let west = likely.links[0].get(at - 1);
        let east = likely.links[0].get(at);
        let north = likely.links[1].get(at - down);
        let south = likely.links[1].get(at);
        vectors[LIKELIEST_HEADING] = west.max(east).max(north.max(south)) / (chance + tiny);
        vectors[LIKELIEST_AXIS] = (west + east).max(north + south) / (west + east + north + south + tiny);
        rings(&likely.cells, at, down, 1.0 / self.mean_chance, &mut vectors[CHANCE_RINGS..]);
        rings(marginals.open(), at, down, 1.0, &mut vectors[OPEN_RINGS..]);
        let linked = (west + east + north + south).times(0.25 / self.mean_chance);
        vectors[BESIDE_SHIP] = (vectors[CHANCE_RINGS] - linked).times(2.0);
        vectors[OPEN_FAR_DIAGONAL] = ring(marginals.open(), at, down, 2, 2);
        vectors[OPEN_THREE_AWAY] = ring(marginals.open(), at, down, 0, 3);
        for rank in 0..RANKS {
            if let Some(&Lattices { size, .. }) = self.lattices(rank) {
                let prices = &self.prices[rank];
                vectors[COVERED_PRICES + rank] = prices[0].sum_back(at, 1, size) + prices[1].sum_back(at, down, size);
            }
        }
        if let Some(smallest) = self.lattices(0) {
            let counts = &marginals.of_size(smallest.size).counts.cells;
            vectors[RELATIVE_COUNT] = counts.get(at).times(1.0 / self.mean_count);
            rings(counts, at, down, 1.0 / self.mean_count, &mut vectors[COUNT_RINGS..]);
            rings(&self.dead_ends, at, down, 2.0, &mut vectors[DEAD_END_RINGS..]);
        }
    }

    #[inline(never)]
    fn lane_inputs(&self, position: &Position, cell: Cell, vectors: &PlanarInputs, lane: usize, values: &mut [f32]) {
        let values = &mut values[..shot::WIDTH];
        for input in 0..planar::WIDTH {
            values[input] = vectors[input].lanes()[lane % LANES];
        }
        let square = position.square(cell);
        values[shot::AT_WALL] = walls_at(position, cell, 0);
        values[shot::NEAR_WALL] = walls_at(position, cell, 1);
        for rank in 0..RANKS {
            let mut regret = 0.0;
            let mut across = 0.0;
            let mut down = 0.0;
            if let Some(lattices) = self.lattices(rank) {
                regret = lattices.regret(cell) as f32;
                if position.mark(square) == Mark::Open {
                    across = saves_a_shot(position.runs(square)[0], lattices.size);
                    down = saves_a_shot(position.runs(square)[1], lattices.size);
                }
            }
            if rank == 0 {
                values[shot::LATTICE_REGRET] = regret / (regret + 8.0);
            }
            let first = shot::LATTICES + rank * lattice::WIDTH;
            values[first + lattice::IS_ON_CHEAPEST] = 1.0 / (1.0 + regret * regret * 0.5);
            values[first + lattice::SAVES_ON_MEAN] = (across + down) * 0.5;
            values[first + lattice::SAVES_ON_BOTH] = across * down;
        }
    }
}

/// The sides of the board that have so many cells between them and this one.
fn walls_at(position: &Position, cell: Cell, gap: usize) -> f32 {
    let along = |at: usize, side: usize| u8::from(at == gap) + u8::from(at + gap + 1 == side);
    f32::from(along(cell.row, position.shape().rows) + along(cell.col, position.shape().cols))
}

/// A half where the run is too long to have been measured.
fn saves_a_shot(run: Run, size: usize) -> f32 {
    let saves = flag(modulo(run.before.into(), size) + modulo(run.after.into(), size) + 1 >= size);
    saves + (0.5 - saves) * flag(run.before.max(run.after) == LONGEST_RUN)
}

/// The mean over the cell at an offset and its three rotations.
#[inline]
fn ring(plane: &Plane, at: usize, down: usize, rows: usize, cols: usize) -> F32x8 {
    let one = rows * down + cols;
    let other = cols * down - rows;
    (plane.get(at + one) + plane.get(at - one) + plane.get(at + other) + plane.get(at - other)).times(0.25)
}

#[inline(never)]
fn rings(plane: &Plane, at: usize, down: usize, scale: f32, vectors: &mut [F32x8]) {
    let knight = (ring(plane, at, down, 1, 2) + ring(plane, at, down, 2, 1)).times(0.5);
    let means: [F32x8; RINGS] =
        [ring(plane, at, down, 0, 1), ring(plane, at, down, 1, 1), ring(plane, at, down, 0, 2), knight];
    for index in 0..RINGS {
        vectors[index] = means[index].times(scale);
    }
}
