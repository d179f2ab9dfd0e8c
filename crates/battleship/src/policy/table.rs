//! The endgame's transposition table.
//!
//! A bucket has two entries. One keeps the result with most misses, which took longest to find and which later
//! turns will ask for. The other keeps the newest.

const BUCKETS: usize = 1 << 18;

#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub key: u64,
    /// Summed over the layouts. In the opening book it is their number.
    pub misses: u32,
    pub shot: u32,
    pub depth: u8,
}

/// It takes its memory at the first insertion.
#[derive(Default)]
pub struct Table(Vec<Entry>);

impl Table {
    pub fn get(&self, key: u64) -> Option<Entry> {
        let first = 2 * (key as usize % BUCKETS);
        self.0.get(first..first + 2)?.iter().find(|entry| entry.key == key).copied()
    }

    #[inline(never)]
    pub fn insert(&mut self, entry: Entry) {
        if self.0.is_empty() {
            self.0 = vec![Entry::default(); 2 * BUCKETS];
        }
        let first = 2 * (entry.key as usize % BUCKETS);
        let is_kept = self.0[first].key == entry.key || self.0[first].misses <= entry.misses;
        self.0[first + usize::from(!is_kept)] = entry;
    }
}
