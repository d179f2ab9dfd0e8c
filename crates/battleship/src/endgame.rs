//! Looks ahead to the end of the game over all the layouts left.
//!
//! The plain strategy always shoots the likeliest cell. Level `n` may depart from it `n` times on the way to
//! any layout, and its misses are summed exactly over all of them. Levels rise until the allowance is spent
//! or no departure is left to try. A table keeps the results for later turns and boards.

use super::chart::{scramble, Chart, Spot};
use super::layouts::{members, Cells, Layout, Layouts};

const TABLE_ENTRIES: usize = 1 << 20;
const TOP_LEVEL: u8 = 6;
const SHOTS_TRIED: usize = 8;
/// Level 1 takes about this much work for each layout, and each further level that many times more.
const WORK_PER_LAYOUT: u64 = 6_000;
const LEVEL_GROWTH: u64 = 6;
/// The level of a result that no higher level would change.
const SETTLED: u8 = u8::MAX;

#[derive(Clone, Copy, Default)]
struct Entry {
    key: u64,
    misses: u32,
    spot: u32,
    level: u8,
}

#[derive(Default)]
pub struct Endgame {
    table: Vec<Entry>,
    layouts: Layouts,
    ships: usize,
    /// The layouts at the last turn, if it was planned here. A plan once made is cheap to follow.
    pub planned: usize,
    work: u64,
    allowance: u64,
}

impl Endgame {
    /// The best shot found, if the layouts are few enough for the allowance, and the work that it took.
    pub fn aim(&mut self, chart: &Chart, allowance: u64) -> (Option<Spot>, u64) {
        let most = self.planned.max((allowance / WORK_PER_LAYOUT) as usize);
        self.layouts = Layouts::list(chart, most);
        self.work = 4 * self.layouts.steps;
        self.allowance = allowance;
        self.ships = chart.ships_left;
        let mut all = std::mem::take(&mut self.layouts.all);
        let mut best = None;
        for level in 1..=TOP_LEVEL {
            if all.is_empty() || (level > 1 && self.work * LEVEL_GROWTH > allowance) {
                break;
            }
            self.table.resize(TABLE_ENTRIES, Entry::default());
            best = self.search(&mut all, self.layouts.hits, chart.damage_key, level).or(best);
        }
        self.planned = best.map_or(0, |_| all.len());
        (best.map(|entry| entry.spot as Spot), self.work)
    }

    /// The fewest misses found over these layouts, and the first shot. `None` if the allowance ran out.
    fn search(&mut self, layouts: &mut [Layout], hits: Cells, damage_key: u64, level: u8) -> Option<Entry> {
        let key = layouts.iter().fold(damage_key, |key, layout| key.wrapping_add(layout.key));
        let slot = key as usize % TABLE_ENTRIES;
        let known = Some(self.table[slot]).filter(|entry| entry.key == key);
        self.work += 60 + layouts.len() as u64;
        if known.map_or(false, |entry| entry.level >= level) {
            return known;
        }
        if self.work > self.allowance {
            return None;
        }
        let mut counts = [0u16; Cells::BITS as usize];
        let mut any = 0;
        for layout in layouts.iter() {
            any |= layout.cells & !hits;
            members(layout.cells & !hits).for_each(|bit| counts[bit] += 1);
        }
        self.work += 100 + 20 * layouts.len() as u64;
        // Likelier cells sort higher, and among equals the earlier.
        let rank = |bit: usize| u32::from(counts[bit]) << 8 | (255 - bit as u32);
        let likeliest = members(any).map(rank).max().unwrap_or(255);
        let sure = (likeliest >> 8) as usize == layouts.len();
        let mut shots = vec![likeliest];
        let mut best = Entry { key, misses: u32::MAX, spot: 0, level: SETTLED };
        if !sure && layouts.len() > 2 {
            if level == 0 {
                best.level = 0;
            } else {
                shots = members(any).map(rank).filter(|&rank| 2 * (rank >> 8) + 1 >= likeliest >> 8).collect();
                shots.sort_unstable_by(|a, b| b.cmp(a));
                shots.truncate(SHOTS_TRIED);
            }
        }
        for (order, &shot) in shots.iter().enumerate() {
            let bit = 255 - (shot & 255) as usize;
            let departure = u8::from(order > 0);
            let (misses, settled) = self.after(layouts, hits, damage_key, bit, level - departure, best.misses)?;
            if !settled {
                best.level = level;
            }
            if misses < best.misses {
                best = Entry { misses, spot: self.layouts.spots[bit] as u32, ..best };
            }
        }
        if let Some(earlier) = known.filter(|earlier| earlier.misses < best.misses) {
            best = Entry { level: best.level, ..earlier };
        }
        self.table[slot] = best;
        Some(best)
    }

    /// The misses from a shot on, or `enough` if they reach it, and whether that is settled.
    fn after(
        &mut self,
        layouts: &mut [Layout],
        hits: Cells,
        key: u64,
        bit: usize,
        level: u8,
        enough: u32,
    ) -> Option<(u32, bool)> {
        let shot: Cells = 1 << bit;
        self.work += 5 * layouts.len() as u64;
        let (water, struck) = partition(layouts, |layout| layout.cells & shot == 0);
        let sinks = |ship: &Cells| ship & !hits == shot;
        let (sunk, hit) =
            partition(struck, |layout| self.layouts.ships[layout.first_ship..][..self.ships].iter().any(sinks));
        let struck_key = key.wrapping_add(scramble(self.layouts.spots[bit] as u64));
        let (mut misses, mut settled) = (water.len() as u32, true);
        for (part, hits, key) in [(water, hits, key), (hit, hits | shot, struck_key), (sunk, hits | shot, struck_key)] {
            if part.len() > 1 && misses < enough {
                let entry = self.search(part, hits, key, level)?;
                misses += entry.misses;
                settled &= entry.level == SETTLED;
            }
        }
        Some((misses, settled))
    }
}

fn partition(layouts: &mut [Layout], first: impl Fn(&Layout) -> bool) -> (&mut [Layout], &mut [Layout]) {
    let mut split = 0;
    for index in 0..layouts.len() {
        if first(&layouts[index]) {
            layouts.swap(split, index);
            split += 1;
        }
    }
    layouts.split_at_mut(split)
}
