//! Plans for a few robots carry by carry, and not move by move, since a lift costs as much as many cells of driving.
//!
//! Each request in turn gets the best of some attempts (`relocator`, `attempt`). The planner's search here then makes
//! the end of its best plan again, with other weights and more attempts. The controller shares all but that search.

mod attempt;
mod layout;
mod relocator;
mod traffic;
mod ways;
mod weights;

use super::{Progress, Search, Switches, Turn};
use crate::budget::TurnOver;
use crate::floor::Square;
use crate::plan::Cost;
use crate::position::Position;
use crate::robots::{staffing, Staffing};
use crate::rules::{Order, Step};
use crate::store::Article;
use crate::tunable::Tunable;
use itertools::Itertools;
pub use layout::{carries, Content};
use rand::Rng;
pub use relocator::{Relocation, Relocator, Task};
use std::sync::Arc;
pub use traffic::Traffic;
use weights::CarryWeights;

const WEIGHT_SPREAD: f32 = 0.6;
/// For each request, after the first plan.
const ATTEMPTS: usize = 6;
const PALLETS_FOR_HALF_WORTH: f32 = 2.0;
/// The ways of the later requests change slowly, so one look at them serves one in so many requests that are left.
const REQUESTS_PER_LOOK: usize = 8;
/// Where the order is free, a request may be put off or brought forward by so many places.
const LONGEST_SHIFT: usize = 4;

/// A request, and its carries.
type Retrieval = (Article, Arc<Relocation>);

#[derive(Clone, Default)]
struct Relocating {
    best: Option<Draft>,
}

#[derive(Clone)]
struct Draft {
    weights: CarryWeights,
    retrievals: Vec<Retrieval>,
    cost: Cost,
}

pub fn new(start: &Position, _: &Switches) -> Option<Box<dyn Search>> {
    start.rules().has_robots().then(|| Box::new(Relocating::default()) as _)
}

impl Search for Relocating {
    fn run(&mut self, turn: &mut Turn) -> Result<Progress, TurnOver> {
        let mut relocator = Relocator::new(&turn.start.store);
        loop {
            let (kept, open, attempts) = self.vary(&mut relocator, turn);
            let Some(retrievals) = plan(kept, &open, attempts, &mut relocator, turn)? else {
                return Ok(Progress::Exhausted);
            };
            let slides = retrievals.iter().flat_map(|(_, relocation)| &relocation.slides).copied().collect_vec();
            let offered = turn.offer(&slides);
            // The offer that ends a turn counts too.
            let Some(cost) = offered.as_ref().ok().copied().or(turn.best_offer().filter(|_| self.best.is_none()))
            else {
                return offered.map(|_| Progress::Paused);
            };
            if self.best.as_ref().is_none_or(|best| cost <= best.cost) {
                self.best = Some(Draft { weights: relocator.weights, retrievals, cost });
            }
            offered?;
        }
    }
}

impl Relocating {
    /// Sets the weights. Returns the retrievals that stay, the requests after them, and the attempts for each.
    fn vary(&self, relocator: &mut Relocator, turn: &mut Turn) -> (Vec<Retrieval>, Vec<Article>, usize) {
        let Some(best) = &self.best else {
            return (
                Vec::new(),
                turn.start.waiting().filter_map(|place| turn.start.store.article_on(place)).collect(),
                1,
            );
        };
        let random = &mut turn.random;
        relocator.weights = best.weights.varied(WEIGHT_SPREAD, random);
        // The later in its turn, the more of the plan stays.
        let settled = (turn.meter.share_spent().min(1.0) * best.retrievals.len() as f64) as usize;
        let kept = random.random_range(0..=settled.min(best.retrievals.len() - 1));
        let mut open = best.retrievals[kept..].iter().map(|&(article, _)| article).collect_vec();
        if turn.start.order() == Order::Any {
            let other = random.random_range(0..open.len().min(LONGEST_SHIFT));
            open.swap(0, other);
        }
        (best.retrievals[..kept].into(), open, ATTEMPTS)
    }
}

/// `None` if a request can't be served in its turn.
fn plan(
    mut retrievals: Vec<Retrieval>,
    open: &[Article],
    attempts: usize,
    relocator: &mut Relocator,
    turn: &mut Turn,
) -> Result<Option<Vec<Retrieval>>, TurnOver> {
    let store = &turn.start.store;
    let floor = store.floor();
    let staffing = staffing(floor, store.robot_squares());
    let doors = floor.doors().iter().copied().filter(|&door| staffing(door) == Staffing::Enough).collect_vec();
    let mut robot_steps = 0;
    let mut ship = |relocator: &mut Relocator, relocation: &Relocation| {
        relocator.put(relocation.end, Content::Hole);
        relocator.layout.ready[relocation.end] += store.rules().handling;
        robot_steps +=
            carries(&relocation.slides).count() as Step * store.timing().overhead() + relocation.slides.len() as Step;
        relocator.layout.earliest = robot_steps / store.robots().len() as Step;
    };
    relocator.layout.reset(store, floor);
    for (_, relocation) in &retrievals {
        relocator.replay(&relocation.slides);
        ship(relocator, relocation);
    }
    let mut rest = open;
    while !rest.is_empty() {
        let (now, later) = rest.split_at(rest.len().div_ceil(REQUESTS_PER_LOOK));
        let traffic = traffic_of(&rest[1..], relocator);
        for &article in now {
            let task = Task::Retrieve { article, doors: &doors, most_carries: usize::MAX };
            let Some(relocation) = relocator.relocate(task, &traffic, 0..attempts, &mut turn.random) else {
                return Ok(None);
            };
            turn.meter.spend(relocator.take_work())?;
            ship(relocator, &relocation);
            retrievals.push((article, Arc::new(relocation)));
        }
        rest = later;
    }
    Ok(Some(retrievals))
}

fn traffic_of(articles: &[Article], relocator: &Relocator) -> Traffic {
    let layout = &relocator.layout;
    let wanted: fxhash::FxHashSet<Article> = articles.iter().copied().collect();
    let is_wanted = |&square: &Square| matches!(layout.content(square), Content::Pallet(own) if wanted.contains(&own));
    let mut counts = layout.floor.map(0.0);
    layout.floor.squares().filter(is_wanted).for_each(|square| counts[square] = 1.0);
    Traffic::to_doors(&layout.floor, counts, PALLETS_FOR_HALF_WORTH)
}
