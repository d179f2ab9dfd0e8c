//! Lists every layout of the ships afloat that agrees with the chart, when there are few.

use super::chart::{scramble, Chart, Spot, LONGEST};
use super::wound::{berths_through, Berth};

/// A set of the cells in `Layouts::spots`, as bits.
pub type Cells = u128;

pub fn members(mut cells: Cells) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = Some(cells.trailing_zeros() as usize).filter(|_| cells != 0);
        cells &= cells.wrapping_sub(1);
        member
    })
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub cells: Cells,
    /// The same for the same picture, whenever it is listed.
    pub key: u64,
    /// Where its ships start in `Layouts::ships`.
    pub first_ship: usize,
}

#[derive(Default)]
pub struct Layouts {
    pub spots: Vec<Spot>,
    pub hits: Cells,
    pub all: Vec<Layout>,
    pub ships: Vec<Cells>,
    pub steps: u64,
}

#[derive(Clone, Copy)]
struct Piece {
    cells: Cells,
    /// With its neighbours.
    shadow: Cells,
    size: usize,
}

struct Lister {
    found: Layouts,
    /// The placements through hits, then the open ones by falling size.
    pieces: Vec<Piece>,
    wounded: usize,
    ends: [usize; LONGEST + 2],
    left: [usize; LONGEST + 1],
    chosen: Vec<Cells>,
    most: usize,
}

impl Layouts {
    /// The layouts, if they are at most `most` and lie on at most 128 cells. Otherwise `all` is empty.
    pub fn list(chart: &Chart, most: usize) -> Layouts {
        if chart.ships_left > 10 || estimate(chart) > most as f32 {
            return Layouts::default();
        }
        let mut berths: Vec<Berth> = chart.hits.iter().flat_map(|&hit| berths_through(chart, hit)).collect();
        berths.sort_by_key(|berth| (berth.bow, berth.step, berth.size));
        berths.dedup_by_key(|berth| (berth.bow, berth.step, berth.size));
        let wounded = berths.len();
        let mut ends = [wounded; LONGEST + 2];
        for size in (1..=LONGEST).rev() {
            for bow in (0..chart.marks.len()).filter(|&bow| chart.afloat[size] > 0 && chart.span(bow) >= size) {
                let axes = (0..size.min(2)).filter(|&axis| usize::from(chart.runs[bow][axis][1]) + 1 >= size);
                berths.extend(axes.map(|axis| Berth { bow, step: chart.steps[axis], size, chance: 0.0 }));
            }
            ends[size] = berths.len();
        }
        let mut spots: Vec<Spot> = berths.iter().flat_map(|berth| berth.spots()).chain(chart.hits.clone()).collect();
        spots.sort_unstable();
        spots.dedup();
        let steps = (chart.marks.len() + 40 * berths.len()) as u64;
        if spots.len() > Cells::BITS as usize {
            return Layouts { steps, ..Layouts::default() };
        }
        let add = |cells: Cells, spot: Spot| cells | spots.binary_search(&spot).map_or(0, |bit| 1 << bit);
        let piece = |berth: &Berth| {
            let cells = berth.spots().fold(0, add);
            Piece {
                cells,
                shadow: berth.spots().flat_map(|spot| chart.around(spot)).fold(cells, add),
                size: berth.size,
            }
        };
        let (pieces, hits) = (berths.iter().map(piece).collect(), chart.hits.iter().copied().fold(0, add));
        let found = Layouts { spots, hits, steps, ..Layouts::default() };
        let mut lister = Lister { found, pieces, wounded, ends, left: chart.afloat, chosen: Vec::new(), most };
        let complete = lister.extend(0, 0, 0);
        let mut found = lister.found;
        found.all.retain(|_| complete);
        for layout in &mut found.all {
            let spots = &found.spots;
            let keys = members(layout.cells & !hits).map(|bit| scramble(spots[bit] as u64));
            layout.key = scramble(keys.fold(chart.damage_key, u64::wrapping_add));
        }
        found
    }
}

/// A low guess at the number of layouts: independent ships, halved for each one.
fn estimate(chart: &Chart) -> f32 {
    let ways =
        |size: usize, nth: usize| (chart.placements[size] / if size == 1 { 2 } else { 1 } + 1) as f32 / nth as f32;
    let all = chart.sizes(1).flat_map(|size| (1..=chart.afloat[size]).map(move |nth| ways(size, nth) * 0.5));
    let wounded = chart.sizes(2).next().filter(|_| !chart.hits.is_empty());
    all.product::<f32>() / wounded.map_or(1.0, |size| ways(size, chart.afloat[size]))
}

impl Lister {
    /// Covers the hits, then adds open pieces from `from` on. False if there are too many layouts.
    fn extend(&mut self, cells: Cells, shadow: Cells, from: usize) -> bool {
        let uncovered = self.found.hits & !cells;
        let needed = uncovered & uncovered.wrapping_neg();
        let choices = match (1..=LONGEST).rev().find(|&size| self.left[size] > 0) {
            _ if needed != 0 => 0..self.wounded,
            Some(size) => from.max(self.ends[size + 1])..self.ends[size],
            None => {
                self.found.all.push(Layout { cells, key: 0, first_ship: self.found.ships.len() });
                self.found.ships.extend(&self.chosen);
                return self.found.all.len() <= self.most;
            }
        };
        self.found.steps += 8 + choices.len() as u64;
        for index in choices {
            let piece = self.pieces[index];
            if piece.cells & shadow == 0 && piece.cells & needed == needed && self.left[piece.size] > 0 {
                self.left[piece.size] -= 1;
                self.chosen.push(piece.cells);
                if !self.extend(cells | piece.cells, shadow | piece.shadow, index + 1) {
                    return false;
                }
                self.chosen.pop();
                self.left[piece.size] += 1;
            }
        }
        self.found.steps < 200 * self.most as u64
    }
}
