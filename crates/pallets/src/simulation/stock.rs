//! Variations of a store's pallets, for a study.

use super::arrivals::Arrivals;
use crate::control::Articles;
use crate::instance::Instance;
use crate::store::{Kind, Store};
use fxhash::FxHashMap;
use itertools::Itertools;
use rand::seq::SliceRandom;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// For each of a log's articles, the pallets that the store must hold at the start.
fn needed(log: &Arrivals) -> Vec<usize> {
    let mut needed = vec![0; log.pallets.len()];
    let mut shipped = vec![0_isize; log.pallets.len()];
    for arrival in &log.list {
        let article = arrival.pallet as usize;
        if arrival.kind != Kind::Store {
            needed[article] = needed[article].max((shipped[article] + 1).max(0) as usize);
        }
        shipped[article] += isize::from(arrival.kind == Kind::Ship) - isize::from(arrival.kind == Kind::Store);
    }
    needed
}

/// Each article gets the pallets that the log needs of it, and the rest are dealt out in turn.
pub fn dealt(store: &Instance, log: &Arrivals, seed: u64) -> Result<Instance, String> {
    let floor = store.floor();
    let mut cells =
        floor.squares().map(|square| floor.index(square)).filter(|&cell| store.has_pallet(cell)).collect_vec();
    cells.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    let least =
        log.pallets.iter().zip(needed(log)).flat_map(|(name, count)| std::iter::repeat_n(name, count)).collect_vec();
    if least.len() > cells.len() {
        return Err(format!(
            "its {} articles need {} pallets, and the store has {}",
            log.pallets.len(),
            least.len(),
            cells.len()
        ));
    }
    let labels = cells.into_iter().map(|cell| cell + 1).zip(least.into_iter().chain(log.pallets.iter().cycle()));
    store.to_builder().labels(labels).build().map_err(|invalid| invalid.to_string())
}

/// The store with so many empty cells: its own as far as they go, and then any whose pallets the log can spare.
pub fn with_holes(store: &Instance, holes: usize, log: &Arrivals, seed: u64) -> Option<Instance> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let articles = Articles::new(store);
    let (pallets, _) = Store::new(store);
    let floor = pallets.floor();
    let mut kept: FxHashMap<_, _> =
        log.pallets.iter().zip(needed(log)).filter_map(|(name, count)| Some((articles.find(name)?, count))).collect();
    let mut own = store.empty.clone();
    let mut others =
        floor.squares().filter_map(|square| Some((floor.index(square), pallets.article_on(square)?))).collect_vec();
    own.shuffle(&mut random);
    others.shuffle(&mut random);
    others.reverse();
    others.retain(|(_, article)| kept.get_mut(article).filter(|count| **count > 0).map(|count| *count -= 1).is_none());
    let empty = own.into_iter().chain(others.into_iter().rev().map(|(cell, _)| cell)).take(holes).map(|cell| cell + 1);
    store.to_builder().empty(empty).build().ok().filter(|varied| varied.empty.len() == holes)
}
