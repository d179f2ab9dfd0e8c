//! Finds the cheapest design that passes, in few runs.
//!
//! All designs get the same seeds, two at a time, and one is dropped once it can't pass (racing; Birattari and others,
//! 2002). A design that has not failed gets more seeds only once no cheaper one is left to try. More robots and more room
//! seldom hurt, so a design that fails on both of its first seeds rules out all that have no more of either.

use super::limits::{Limit, Limits};
use itertools::Itertools;
use serde::Serialize;
use std::collections::BTreeMap;

/// A design passes if it fails on at most one of so many.
pub const SEEDS: usize = 10;
const FAILURES_TO_DROP: usize = 2;

/// What came of one run.
#[derive(Clone)]
pub enum Trial {
    /// With its waits.
    Kept(Limits),
    Broke(Vec<Limit>),
    LeftUnserved,
}

/// A number of robots and one of empty cells, and how its runs went.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Design {
    /// `None` under a motion.
    pub robots: Option<usize>,
    /// At the start of the day.
    pub empty: usize,
    /// Of those robots and cells.
    pub cost: f64,
    /// One for each of the first so many seeds.
    pub runs: usize,
    /// Those that served all and kept the limits.
    pub passes: usize,
    /// Whether nine of ten did.
    pub passed: bool,
    /// The worst of those runs, for each limit.
    pub waits: Limits,
    /// How many of the other runs were stopped by each limit.
    pub broken: BTreeMap<Limit, usize>,
    /// And how many by a request that could not be served.
    pub unserved: usize,
    #[serde(skip)]
    pub(super) first_pass: Option<usize>,
}

impl Design {
    /// Whether it can no longer pass.
    pub fn has_failed(&self) -> bool {
        self.runs - self.passes >= FAILURES_TO_DROP
    }

    fn is_within(&self, other: &Design) -> bool {
        self.robots <= other.robots && self.empty <= other.empty
    }

    fn add(&mut self, trial: Trial) {
        match trial {
            Trial::Kept(waits) => {
                self.passes += 1;
                self.first_pass.get_or_insert(self.runs);
                for (limit, wait) in waits {
                    self.waits.entry(limit).and_modify(|worst| *worst = worst.max(wait)).or_insert(wait);
                }
            }
            Trial::Broke(limits) => limits.into_iter().for_each(|limit| *self.broken.entry(limit).or_default() += 1),
            Trial::LeftUnserved => self.unserved += 1,
        }
        self.runs += 1;
        self.passed = self.runs == SEEDS && !self.has_failed();
    }
}

/// Runs the cheapest of these designs that passes to its end, and returns its index. They are sorted by cost.
///
/// `run` makes a design's next run, and hears what share of the designs is settled. `None` from it ends the race.
pub fn cheapest(designs: &mut [Design], mut run: impl FnMut(&Design, f64) -> Option<Trial>) -> Option<usize> {
    loop {
        let lead = designs.iter().position(|design| design.runs > 0 && !design.has_failed());
        let hopeless = designs.iter().filter(|design| design.passes == 0 && design.has_failed()).collect_vec();
        let is_open = |design: &Design| design.runs == 0 && !hopeless.iter().any(|other| design.is_within(other));
        let open = designs[..lead.unwrap_or(designs.len())].iter().positions(is_open).collect_vec();
        let settled = 1.0 - (open.len() as f64).ln_1p() / (designs.len() as f64).ln_1p();
        let index = most_telling(designs, &open).or(lead)?;
        let design = &mut designs[index];
        if design.passed {
            return Some(index);
        }
        for _ in 0..FAILURES_TO_DROP {
            if !design.has_failed() {
                design.add(run(design, settled)?);
            }
        }
    }
}

/// The one that settles most of the others either way: the dearer ones if it does well, and else those within it.
fn most_telling(designs: &[Design], open: &[usize]) -> Option<usize> {
    let settles = |&(place, &index): &(usize, &usize)| {
        let within = open.iter().filter(|&&other| designs[other].is_within(&designs[index])).count();
        within.min(open.len() - place)
    };
    open.iter().enumerate().max_by_key(settles).map(|(_, &index)| index)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, SeedableRng};

    #[test]
    fn the_race_agrees_with_the_whole_grid_in_a_fraction_of_its_runs() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(0);
        let mut runs = 0;
        for _ in 0..200 {
            let price = random.random_range(0.1..10.0);
            let design = |(robots, empty)| Design {
                robots: Some(robots),
                empty,
                cost: price * robots as f64 + empty as f64,
                ..Design::default()
            };
            let grid = (1..=9).cartesian_product(1..=8).map(design);
            let mut designs = grid.sorted_by(|one, other| one.cost.total_cmp(&other.cost)).collect_vec();
            let usual = random.random_range(0..90);
            let needs = [(); SEEDS].map(|()| usual + random.random_range(0..9));
            let keeps = |design: &Design, seed: usize| design.robots.unwrap() * design.empty >= needs[seed];
            let truth = designs.iter().position(|design| (0..SEEDS).filter(|&seed| keeps(design, seed)).count() >= 9);
            let run = |design: &Design, _| {
                runs += 1;
                Some(if keeps(design, design.runs) { Trial::Kept(Limits::new()) } else { Trial::LeftUnserved })
            };
            assert_eq!(cheapest(&mut designs, run), truth);
        }
        assert!(runs < 200 * 30, "{runs}");
    }
}
