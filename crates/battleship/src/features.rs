//! Describes a position and each possible shot in numbers, for the network to weigh.
//!
//! Every feature is a share or a ratio, so that what is learnt on small boards holds on large ones.

use super::beliefs::{Beliefs, Window};
use super::chart::{Chart, Mark, Spot, LONGEST, LONGEST_RUN};
use super::lattice::{modulo, Lattices};
use super::plane::{Lane, Plane, LANES};
use super::wound::{normalise, targets, Berth};
use grid::Cell;

const SMOOTH: usize = 34;
pub const SHOT: usize = SMOOTH + 7;
pub const WOUND_SHOT: usize = SHOT + 13;
/// How far from a shot its features look.
pub const REACH: usize = 6;

#[derive(Default)]
pub struct Features {
    pub beliefs: Beliefs,
    /// For the two smallest sizes afloat above 1: the ships that cost most to find.
    pub lattices: [Lattices; 2],
    /// For those sizes and each axis, at each bow: 1 over the highest count on the placement.
    pub prices: [[Plane; 2]; 2],
    /// 1 over the count of the smallest of those sizes: high in dead ends.
    corners: Plane,
    pub position: Vec<f32>,
    mean_chance: f32,
    mean_count: f32,
}

fn flag(condition: bool) -> f32 {
    f32::from(u8::from(condition))
}

impl Features {
    /// Looks at the whole board.
    pub fn survey(&mut self, chart: &Chart) {
        let mut sizes = chart.sizes(2);
        self.lattices = [(); 2].map(|_| sizes.next().map_or(Lattices::default(), |size| Lattices::new(chart, size)));
        let Lattices { size: smallest, live, cheapest, .. } = self.lattices[0];
        let ship_cells: usize = chart.sizes(1).map(|size| size * chart.afloat[size]).sum();
        let room = if chart.afloat[1] > 0 { chart.placements[1] / 2 } else { live };
        self.mean_chance = ship_cells as f32 / (room + 1) as f32;
        self.mean_count = (smallest * chart.placements[smallest] + 1) as f32 / (live + 1) as f32;
        let breadth = ((cheapest + 1) as f32).sqrt().sqrt().min(4.5) / 3.0;
        let fullness = self.mean_count / (2 * smallest + 1) as f32;
        self.position = vec![breadth, fullness, 1.0 / chart.ships_left as f32];
        for size in 1..=LONGEST {
            let ships = chart.afloat[size] as f32;
            let cover = (chart.odds(size) * (2 * size) as f32).min(2.0).sqrt();
            self.position.extend([ships.min(1.0), ships / (ships + 1.0), cover]);
        }
        self.position.extend((2..=LONGEST).map(|size| flag(size == smallest)));
        self.focus(chart, Window::whole(chart));
    }

    /// Looks at a part of the board, by the measures of the last survey.
    pub fn focus(&mut self, chart: &Chart, window: Window) {
        self.beliefs.update(chart, window);
        let beliefs = &self.beliefs;
        for (lattices, prices) in self.lattices.iter().zip(&mut self.prices).filter(|pair| pair.0.size > 0) {
            let (size, counts) = (lattices.size, &beliefs.counts[lattices.size].cells);
            for (axis, &step) in beliefs.steps.iter().enumerate() {
                prices[axis].reset(counts.0.len());
                for bow in beliefs.lanes() {
                    let highest = (0..size).fold(Lane::all(1.0), |most, part| most.max(counts.get(bow + part * step)));
                    prices[axis].set(bow, beliefs.bows[size][axis].get(bow) / highest);
                }
            }
        }
        let (smallest, corners) = (self.lattices[0].size, &mut self.corners);
        let counts = &beliefs.counts[smallest].cells;
        corners.reset(counts.0.len());
        for at in beliefs.lanes().take_while(|_| smallest > 0) {
            let count = counts.get(at);
            corners.set(at, count / (count * count).max(Lane::all(1.0)));
        }
    }

    /// Visits each cell of `part` where a ship not yet found could lie.
    pub fn each_search_shot(&self, chart: &Chart, part: &Window, mut visit: impl FnMut(Spot, &[f32])) {
        let smallest = chart.sizes(1).next().unwrap_or(1);
        let mut shot = [0.0; SHOT];
        for row in part.rows.clone() {
            for first in part.cols.clone().step_by(LANES) {
                let mut lanes = None;
                for col in first..part.cols.end.min(first + LANES) {
                    let cell = Cell { row, col };
                    if chart.span(chart.spot(cell)) >= smallest {
                        let lanes = lanes.get_or_insert_with(|| self.smooth(chart, Cell { row, col: first }));
                        self.describe(chart, cell, lanes, col - first, &mut shot);
                        visit(chart.spot(cell), &shot);
                    }
                }
            }
        }
    }

    /// The features that are sums over planes, for eight cells from `first` on.
    fn smooth(&self, chart: &Chart, first: Cell) -> [Lane; SMOOTH] {
        let (beliefs, mut lanes) = (&self.beliefs, [Lane::default(); SMOOTH]);
        let (at, down) = (beliefs.index(first), beliefs.steps[1]);
        // The mean over a cell at this offset and its three rotations.
        let ring = |plane: &Plane, rows: usize, cols: usize| {
            let (one, other) = (rows * down + cols, cols * down - rows);
            (plane.get(at + one) + plane.get(at - one) + plane.get(at + other) + plane.get(at - other)).times(0.25)
        };
        let rings = |plane: &Plane| {
            [
                ring(plane, 0, 1),
                ring(plane, 1, 1),
                ring(plane, 0, 2),
                (ring(plane, 1, 2) + ring(plane, 2, 1)).times(0.5),
            ]
        };
        let (likely, chance) = (&beliefs.likely, beliefs.likely.cells.get(at));
        lanes[0] = chance.times(1.0 / self.mean_chance);
        lanes[1] = chance.times(2.0);
        for size in chart.sizes(1) {
            let scale = 0.5 / size as f32;
            lanes[1 + size] = beliefs.discounted[size].cells.get(at).times(scale * beliefs.restore[size]);
            lanes[5 + size.max(2)] = beliefs.counts[size].cells.get(at).times(scale * flag(size > 1));
        }
        // How a hit here would go on: the fewer ways, the fewer misses beside it.
        let [west, east] = [likely.links[0].get(at - 1), likely.links[0].get(at)];
        let [north, south] = [likely.links[1].get(at - down), likely.links[1].get(at)];
        lanes[11] = west.max(east).max(north.max(south)) / (chance + Lane::all(1e-9));
        lanes[12] = (west + east).max(north + south) / (west + east + north + south + Lane::all(1e-9));
        lanes[13..17].copy_from_slice(&rings(&likely.cells).map(|lane| lane.times(1.0 / self.mean_chance)));
        lanes[17..21].copy_from_slice(&rings(&beliefs.open));
        lanes[21] = ring(&beliefs.open, 2, 2);
        lanes[22] = ring(&beliefs.open, 0, 3);
        for (rank, lattices) in self.lattices.iter().enumerate().filter(|pair| pair.1.size > 0) {
            let (size, prices) = (lattices.size, &self.prices[rank]);
            lanes[23 + rank] = prices[0].trail(at, 1, size) + prices[1].trail(at, down, size);
            if rank == 0 {
                let counts = &beliefs.counts[size].cells;
                lanes[25] = counts.get(at).times(1.0 / self.mean_count);
                lanes[26..30].copy_from_slice(&rings(counts).map(|lane| lane.times(1.0 / self.mean_count)));
                lanes[30..].copy_from_slice(&rings(&self.corners).map(|lane| lane.times(2.0)));
            }
        }
        lanes
    }

    fn describe(&self, chart: &Chart, cell: Cell, lanes: &[Lane; SMOOTH], lane: usize, shot: &mut [f32]) {
        shot.iter_mut().zip(lanes).for_each(|(feature, lanes)| *feature = lanes.0[lane]);
        let spot = chart.spot(cell);
        let regrets = [0, 1].map(|rank| self.lattices[rank].regret(cell) as f32);
        shot[SMOOTH] = regrets[0] / (regrets[0] + 8.0);
        for (rank, lattices) in self.lattices.iter().enumerate() {
            // A run of n cells needs n / size shots. Does this one leave fewer to do?
            let (size, counts) = (lattices.size, flag(lattices.size > 0 && chart.marks[spot] == Mark::Open));
            let saves = |[before, after]: [u8; 2]| {
                let saved = flag(modulo(before.into(), size) + modulo(after.into(), size) + 1 >= size);
                counts * (saved + (0.5 - saved) * flag(before.max(after) == LONGEST_RUN))
            };
            let (along, across) = (saves(chart.runs[spot][0]), saves(chart.runs[spot][1]));
            let on_lattice = 1.0 / (1.0 + regrets[rank] * regrets[rank] * 0.5);
            shot[SMOOTH + 1 + 3 * rank..][..3].copy_from_slice(&[on_lattice, (along + across) * 0.5, along * across]);
        }
    }

    /// Discounts the placements of a wounded ship by the room that they take from the other ships.
    pub fn crowded(&self, chart: &Chart, plain: &[Berth]) -> Vec<Berth> {
        let (field, mut berths) = (&self.beliefs.likely, plain.to_vec());
        let others = 1.0 - 1.0 / chart.ships_left as f32;
        for berth in &mut berths {
            let (axis, bow) = (usize::from(berth.step > 1), self.beliefs.index(chart.cell(berth.bow)));
            let (step, side) = (self.beliefs.steps[axis], self.beliefs.steps[1 - axis]);
            let (cells, along, across) = (&field.cells.0, &field.links[axis].0, &field.links[1 - axis].0);
            let stern = bow + (berth.size - 1) * step;
            let mut crowding = cells[bow - step] - along[bow - step] + cells[stern + step];
            crowding += along[stern - side] + along[stern + side];
            for at in (bow..=stern).step_by(step) {
                crowding += [at - side, at, at + side].iter().map(|&at| cells[at] - along[at]).sum::<f32>();
                crowding -= across[at - side] + across[at];
            }
            let root = (1.0 - 0.25 * others * crowding).max(0.3);
            berth.chance *= (root * root) * (root * root);
        }
        normalise(&mut berths);
        berths
    }

    /// Describes the position with its oldest wound, and each shot that could hit that ship.
    pub fn wound_shots(&self, chart: &Chart, plain: &[Berth]) -> (Vec<f32>, Vec<(Spot, [f32; WOUND_SHOT])>) {
        let berths = self.crowded(chart, plain);
        let targets = targets(chart, &berths);
        let first = chart.cell(chart.hits[0]);
        let mut shots: Vec<(Spot, [f32; WOUND_SHOT])> =
            targets.iter().map(|pair| (pair.0, [0.0; WOUND_SHOT])).collect();
        // For each placement, the targets that it covers, as bits.
        let covered =
            |berth: &Berth| targets.iter().rev().fold(0u32, |bits, to| bits << 1 | u32::from(berth.covers(to.0)));
        let masks: Vec<u32> = berths.iter().map(covered).collect();
        let likeliest = targets.iter().fold(0.0, |most, target| target.1.max(most));
        for (which, (spot, shot)) in shots.iter_mut().enumerate() {
            let (cell, chance) = (chart.cell(*spot), targets[which].1);
            self.describe(chart, cell, &self.smooth(chart, cell), 0, shot);
            let own = &mut shot[SHOT..];
            let distance = (cell.row + cell.col) as f32 - (first.row + first.col) as f32;
            let beside = flag(chart.marks[*spot] == Mark::Beside);
            own[..4].copy_from_slice(&[chance * 2.0, (likeliest - chance) * 4.0, beside, distance.abs() / 4.0]);
            // The chances of the other targets, after a miss here and after a hit.
            let mut next = [[0.0f32; 4 * LONGEST]; 2];
            for ((berth, plain), &mask) in berths.iter().zip(plain).zip(&masks) {
                let hits = mask >> which & 1 == 1;
                let mut rest = mask & !(1 << which);
                if hits {
                    own[4] += plain.chance * 2.0;
                    own[5] += berth.chance * flag(rest == 0);
                    own[4 + berth.size] += berth.chance * 2.0;
                } else if chart.around(*spot).iter().any(|&near| berth.covers(near)) {
                    own[10] += berth.chance * 2.0;
                }
                while rest != 0 {
                    next[usize::from(hits)][rest.trailing_zeros() as usize] += berth.chance;
                    rest &= rest - 1;
                }
            }
            own[11..].copy_from_slice(&next.map(|chances| 2.0 * chances.iter().fold(0.0, |most, next| next.max(most))));
        }
        let expected =
            |value: &dyn Fn(&Berth) -> f32| berths.iter().map(|berth| berth.chance * value(berth)).sum::<f32>();
        let mut position = self.position.clone();
        position.extend((2..=LONGEST).map(|size| expected(&|berth| flag(berth.size == size))));
        let explains_all = expected(&|berth| flag(chart.hits.iter().all(|&hit| berth.covers(hit))));
        position.extend([flag(chart.hits.len() == 1), chart.hits.len().min(6) as f32 / 4.0, likeliest, explains_all]);
        (position, shots)
    }
}
