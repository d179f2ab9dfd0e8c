//! Looks ahead to the end of the game over all the layouts left: a limited discrepancy search.
//!
//! The plain strategy always shoots the likeliest cell. Depth `n` may depart from it `n` times on the way to
//! any layout, and its misses are summed exactly over all of them. The depth rises until the allowance is spent
//! or no departure is left to try. A transposition table keeps the results for later turns and boards.

use crate::inference::layouts::{Bitboard, Bits, Layout, Layouts, MOST_SQUARES};
use crate::policy::{Choice, Policy};
use crate::position::{hash, Position, Square};

const TABLE_ENTRIES: usize = 1 << 20;
const DEEPEST: u8 = 6;
const SHOTS_TRIED: usize = 8;
/// Depth 1 takes about this much work for each layout, and each further depth that many times more.
const WORK_PER_LAYOUT: u64 = 6_000;
const DEPTH_GROWTH: u64 = 6;
/// The depth of a result that no deeper search would change.
const EXACT: u8 = u8::MAX;

#[derive(Clone, Copy, Default)]
struct Entry {
    key: u64,
    misses: u32,
    shot: u32,
    depth: u8,
}

/// What a line of play has damaged.
#[derive(Clone, Copy)]
struct Damage {
    hits: Bitboard,
    key: u64,
}

#[derive(Default)]
pub struct EndgamePolicy {
    table: Vec<Entry>,
    layouts: Layouts,
    ships: usize,
    /// The layouts at the last turn, if it was searched. A search once made is cheap to follow.
    last_searched: usize,
    work: u64,
    allowance: u64,
}

impl Policy for EndgamePolicy {
    fn begin_board(&mut self) {
        self.last_searched = 0;
    }

    /// It answers only if the layouts are few enough for the allowance.
    #[inline(never)]
    fn choose(&mut self, position: &Position, allowance: u64) -> Choice {
        let most = self.last_searched.max((allowance / WORK_PER_LAYOUT) as usize);
        self.layouts = Layouts::list(position, most);
        self.work = 4 * self.layouts.steps;
        self.allowance = allowance;
        self.ships = position.ships_left();
        let mut all = std::mem::take(&mut self.layouts.all);
        let damage = Damage { hits: self.layouts.hits, key: position.key() };
        let mut shot = None;
        for depth in 1..DEEPEST + 1 {
            if all.is_empty() || (depth > 1 && self.work * DEPTH_GROWTH > allowance) {
                break;
            }
            if self.table.is_empty() {
                self.table = vec![Entry::default(); TABLE_ENTRIES];
            }
            if let Some(entry) = self.search(&mut all, damage, depth) {
                shot = Some(entry.shot as Square);
            }
        }
        self.last_searched = if shot.is_some() { all.len() } else { 0 };
        Choice { shot, work: self.work }
    }
}

impl EndgamePolicy {
    /// The fewest misses found over these layouts, and the first shot. `None` if the allowance ran out.
    fn search(&mut self, layouts: &mut [Layout], damage: Damage, depth: u8) -> Option<Entry> {
        let mut key = damage.key;
        for layout in layouts.iter() {
            key = key.wrapping_add(layout.key);
        }
        let slot = key as usize % TABLE_ENTRIES;
        let stored = self.table[slot];
        self.work += 60 + layouts.len() as u64;
        if stored.key == key && stored.depth >= depth {
            return Some(stored);
        }
        if self.work > self.allowance {
            return None;
        }
        let mut counts = [0u16; MOST_SQUARES];
        let mut untried = 0;
        for layout in layouts.iter() {
            untried |= layout.cells & !damage.hits;
            for bit in Bits(layout.cells & !damage.hits) {
                counts[bit] += 1;
            }
        }
        self.work += 100 + 20 * layouts.len() as u64;
        let mut bit = likeliest(untried, &counts);
        let highest = usize::from(counts[bit]);
        let has_choice = highest < layouts.len() && layouts.len() > 2;
        let mut best =
            Entry { key, misses: u32::MAX, shot: 0, depth: if has_choice && depth == 0 { 0 } else { EXACT } };
        for order in 0..SHOTS_TRIED {
            let departure = u8::from(order > 0);
            let (misses, is_exact) = self.after_shot(layouts, damage, bit, depth - departure, best.misses)?;
            if !is_exact {
                best.depth = depth;
            }
            if misses < best.misses {
                best = Entry { misses, shot: self.layouts.squares[bit] as u32, ..best };
            }
            untried &= !(1 << bit);
            if !has_choice || depth == 0 || untried == 0 {
                break;
            }
            bit = likeliest(untried, &counts);
            if 2 * usize::from(counts[bit]) + 1 < highest {
                break;
            }
        }
        if stored.key == key && stored.misses < best.misses {
            best = Entry { depth: best.depth, ..stored };
        }
        self.table[slot] = best;
        Some(best)
    }

    /// The misses from a shot on, or `enough` if they reach it, and whether that is exact.
    fn after_shot(
        &mut self,
        layouts: &mut [Layout],
        damage: Damage,
        bit: usize,
        depth: u8,
        enough: u32,
    ) -> Option<(u32, bool)> {
        let shot: Bitboard = 1 << bit;
        self.work += 5 * layouts.len() as u64;
        let (water, struck) = partition(layouts, |layout| layout.cells & shot == 0);
        let ships_of = |layout: &Layout| &self.layouts.ships[layout.first_ship..layout.first_ship + self.ships];
        let (sunk, hit) = partition(struck, |layout| ships_of(layout).iter().any(|ship| ship & !damage.hits == shot));
        let key = damage.key.wrapping_add(hash(self.layouts.squares[bit] as u64));
        let more_damage = Damage { hits: damage.hits | shot, key };
        let (mut misses, mut is_exact) = (water.len() as u32, true);
        for (part, damage) in &mut [(water, damage), (hit, more_damage), (sunk, more_damage)] {
            if part.len() > 1 && misses < enough {
                let entry = self.search(part, *damage, depth)?;
                misses += entry.misses;
                is_exact &= entry.depth == EXACT;
            }
        }
        Some((misses, is_exact))
    }
}

/// Among equals, the earliest.
fn likeliest(bits: Bitboard, counts: &[u16; MOST_SQUARES]) -> usize {
    let (mut best, mut highest) = (0, 0);
    for bit in Bits(bits) {
        if counts[bit] > highest {
            best = bit;
            highest = counts[bit];
        }
    }
    best
}

fn partition(layouts: &mut [Layout], is_first: impl Fn(&Layout) -> bool) -> (&mut [Layout], &mut [Layout]) {
    let mut split = 0;
    for index in 0..layouts.len() {
        if is_first(&layouts[index]) {
            layouts.swap(split, index);
            split += 1;
        }
    }
    layouts.split_at_mut(split)
}
