//! Which boards a command plays.

use super::output::tell;
use crate::boards::builtin::{builtin_set, builtin_sets};
use crate::boards::file::BoardSet;
use crate::boards::generate::SECRET_SEEDS;
use crate::names::make_distinct;
use grid::Failure;
use std::path::PathBuf;

/// As it was typed.
#[derive(Clone, Copy)]
pub(super) struct BoardChoice<'a> {
    pub files: &'a [PathBuf],
    pub set: Option<&'a str>,
    pub seed: Option<u64>,
    pub rounds: Option<u64>,
}

/// Draws one from the system, and tells the user.
pub(super) fn secret_seed() -> u64 {
    let seed = rand::random_range(SECRET_SEEDS);
    tell(format!("referee: drawn with --seed {seed}\n"));
    seed
}

impl BoardChoice<'_> {
    /// With the seed, if they are built-in sets.
    pub fn load(self, default_seed: impl FnOnce() -> u64) -> Result<(Vec<BoardSet>, Option<u64>), Failure> {
        if self.files.is_empty() {
            let seed = self.seed.unwrap_or_else(default_seed);
            let sets = match self.set {
                Some(name) => builtin_set(name, seed).map(|set| vec![set]),
                None => builtin_sets(seed, self.rounds.unwrap_or(1) as usize),
            };
            return Ok((sets.map_err(Failure::Usage)?, Some(seed)));
        }
        if self.set.is_some() {
            return Err(Failure::Usage("give --set or board files, not both".into()));
        }
        if self.seed.is_some_and(|seed| seed != 0) || self.rounds.is_some_and(|rounds| rounds != 1) {
            return Err(Failure::Usage(
                "--seed and --rounds draw the built-in sets, and cannot be used with board files".into(),
            ));
        }
        let mut sets: Vec<BoardSet> = self.files.iter().map(|path| BoardSet::open(path)).collect::<Result<_, _>>()?;
        make_distinct(sets.iter_mut().map(|set| &mut set.name));
        Ok((sets, None))
    }
}
