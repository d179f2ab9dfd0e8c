//! Shortens a finished plan by large neighbourhood search, as in multi-agent path finding.
//!
//! A few pallets that meet lose a window of their paths, and are routed again one by one round all the others.
//! Routes of equal length are kept too, since they make room for later gains.

mod reservations;
mod sipp;

use super::{Progress, Search, Switches, Turn};
use crate::budget::TurnOver;
use crate::floor::Square;
use crate::plan::Plan;
use crate::position::Position;
use crate::rules::Motion;
use rand::seq::{IteratorRandom, SliceRandom};
use rand::Rng;
use reservations::{times_of, Reservations, Stay, Time, Window};
use sipp::Router;

/// For each of these three, half or twice as much makes little difference.
const MOST_PALLETS: usize = 3;
const MOST_STEPS_EACH_WAY: usize = 12;
/// Only a move away from the door is waste, so each of those is looked at, and one in so many of the others.
const INWARD_MOVES_PER_TRY: u32 = 16;

/// A table takes about 100 bytes for each.
const MOST_MOVES_AND_CELLS: usize = 3_000_000;

const WORK_PER_STAY: u64 = 200;
const WORK_PER_WINDOW: u64 = 1_600;
const WORK_PER_LABEL: u64 = 90;

#[derive(Clone)]
struct Rerouting;

/// A reservation table can't say that pallets follow each other within a step, as those of a block do.
pub fn new(start: &Position, _: &Switches) -> Option<Box<dyn Search>> {
    let rules = start.rules();
    (matches!(rules.motion, Motion::Single | Motion::Parallel) && rules.handling == 0).then(|| Box::new(Rerouting) as _)
}

impl Search for Rerouting {
    fn run(&mut self, turn: &mut Turn) -> Result<Progress, TurnOver> {
        let mut router = Router::default();
        loop {
            let plan = turn.incumbent().plan.clone();
            let size = plan.slides.len() + turn.start.floor().shape().area();
            if size > MOST_MOVES_AND_CELLS {
                return Ok(Progress::Exhausted);
            }
            turn.meter.spend(WORK_PER_STAY * size as u64)?;
            let mut table = Reservations::new(turn.start, &plan);
            let outcome = reroute_plan(&mut table, &plan, &mut router, turn);
            turn.offer(&table.plan())?;
            outcome?;
        }
    }
}

/// Goes through the plan once. It starts anywhere, since a turn may be too short for all of it.
fn reroute_plan(table: &mut Reservations, plan: &Plan, router: &mut Router, turn: &mut Turn) -> Result<(), TurnOver> {
    let floor = table.floor();
    let times: Vec<Time> = times_of(plan);
    let plan = &plan.slides;
    let first = turn.random.random_range(0..plan.len());
    for index in (first..plan.len()).chain(0..first) {
        let slide = plan[index];
        if floor.is_downhill(slide) && !turn.random.random_ratio(1, INWARD_MOVES_PER_TRY) {
            continue;
        }
        let windows = neighbourhood(table, slide.to, times[index], &mut turn.random);
        reroute(table, &windows, router, &mut turn.random);
        turn.meter.spend(WORK_PER_WINDOW * windows.len() as u64 + WORK_PER_LABEL * router.take_labels() as u64)?;
    }
    Ok(())
}

/// Windows, in random order, of the pallet that last came to a cell and of some that are near it at the time.
fn neighbourhood(table: &Reservations, cell: Square, time: Time, random: &mut impl Rng) -> Vec<Window> {
    let first = table.stays(cell).get(table.stays_before(cell, time + 1).saturating_sub(1));
    let mut group: Vec<(Square, Stay)> = first.map(|&stay| (cell, stay)).into_iter().collect();
    let size = random.random_range(1..=MOST_PALLETS);
    for _ in 0..3 * size {
        if group.is_empty() || group.len() == size {
            break;
        }
        let (cell, stay) = group[random.random_range(0..group.len())];
        let near = table.floor().neighbours(cell).chain([cell]).choose(random).unwrap_or(cell);
        let time = if random.random() { stay.enter } else { stay.leave };
        let index = (table.stays_before(near, time) + random.random_range(0..4)).wrapping_sub(2);
        let other = table.stays(near).get(index);
        let other = other.filter(|other| group.iter().all(|(_, member)| member.pallet != other.pallet));
        group.extend(other.map(|&other| (near, other)));
    }
    group.shuffle(random);
    let mut reach = || random.random_range(1..=MOST_STEPS_EACH_WAY);
    group.iter().map(|&(_, stay)| table.window(stay, reach(), reach())).collect()
}

/// Keeps the new routes if all are found, in no more moves than the old ones.
fn reroute(table: &mut Reservations, windows: &[Window], router: &mut Router, random: &mut impl Rng) {
    let mut spare_moves: usize = windows.iter().map(|window| window.moves() - window.fewest_moves).sum();
    windows.iter().for_each(|window| table.release(&window.path));
    let mut routes = Vec::new();
    for window in windows {
        let Some(route) = router.route(table, window, window.fewest_moves + spare_moves, random) else { break };
        spare_moves -= route.len() - 1 - window.fewest_moves;
        table.reserve(window, &route);
        routes.push(route);
    }
    if routes.len() == windows.len() {
        windows.iter().zip(routes).for_each(|(window, route)| table.replace(window, route));
    } else {
        routes.iter().for_each(|route| table.release(route));
        windows.iter().for_each(|window| table.restore(window));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::floor::Slide;
    use crate::position::Start;
    use crate::search::{greedy, run_alone};
    use crate::Instance;
    use grid::Shape;
    use itertools::Itertools;
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    /// The result is replayed by the checker.
    fn rerouted(instance: &Instance, plan: Vec<Slide>, work: u64) -> usize {
        let plan = run_alone(&mut Rerouting, &Start::of(instance), &plan, work).plan;
        let after = plan.moves().len();
        assert_eq!(crate::check(instance, plan.to_string().as_bytes()), Ok(after as u64), "{instance:?}");
        after
    }

    #[test]
    fn a_plan_stays_valid_on_any_store() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..400 {
            let shape = Shape { rows: random.random_range(2..7), cols: random.random_range(2..7) };
            let mut cells = (0..shape.area()).collect_vec();
            cells.shuffle(&mut random);
            let empty = cells.drain(..random.random_range(1..=shape.area() / 2)).sorted().collect();
            cells.truncate(random.random_range(1..=cells.len()));
            let instance = Instance { requests: cells, empty, ..Instance::bare(shape) };
            rerouted(&instance, greedy::plan(&Start::of(&instance)).unwrap(), 2_000_000);
        }
    }

    #[test]
    fn a_detour_is_cut_out() {
        // The pallet goes round by the far column of an empty store, and need only go down.
        let instance = Instance::read("3 2 2 Empty: 1 3 4 5 6".as_bytes()).unwrap();
        let path = [1, 0, 2, 4, 5].map(|cell| Start::of(&instance).floor().square(cell));
        let plan = path.into_iter().tuple_windows().map(|(from, to)| Slide::new(from, to)).collect();
        assert_eq!(rerouted(&instance, plan, 1_000_000), 2);
    }

    #[test]
    fn a_greedy_plan_for_a_full_order_loses_a_twentieth() {
        let mut random = ChaCha8Rng::seed_from_u64(2);
        let instance = crate::instance::Recipe::new(Shape { rows: 9, cols: 9 }, 80, 1).draw(&mut random);
        let plan = greedy::plan(&Start::of(&instance)).unwrap();
        let before = plan.len();
        let after = rerouted(&instance, plan, 200_000_000);
        assert!(20 * after < 19 * before, "{before} to {after}");
    }
}
