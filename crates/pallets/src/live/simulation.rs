//! Runs the controller through a day of requests.

use super::arrivals::Arrival;
use super::controller::Controller;
use crate::instance::Instance;
use crate::plan::Move;
use crate::store::Served;
use fxhash::FxHashSet;
use itertools::Itertools;
use rand::seq::SliceRandom;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::ops::ControlFlow;

/// A request, and what became of it.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub arrival: Arrival,
    /// The step at whose end it was served.
    pub served: u64,
    pub door: usize,
}

impl Outcome {
    pub fn wait(&self) -> u64 {
        self.served - self.arrival.step
    }
}

pub struct Day {
    /// In the order of arrival.
    pub outcomes: Vec<Outcome>,
    pub moves: u64,
}

/// `watch` is told the number and the moves of each step, and the requests served by then. Steps in which the store
/// rests are skipped. `None` if it breaks.
pub fn simulate(
    mut controller: Controller,
    arrivals: &[Arrival],
    mut watch: impl FnMut(u64, &[Move], usize) -> ControlFlow<()>,
) -> Option<Day> {
    let outcomes = arrivals.iter().map(|&arrival| Outcome { arrival, served: 0, door: 0 }).collect();
    let mut day = Day { outcomes, moves: 0 };
    let mut coming = arrivals.iter().peekable();
    let mut served = 0;
    loop {
        while let Some(arrival) = coming.next_if(|arrival| arrival.step == controller.store().steps()) {
            controller.request(arrival.pallet).expect("the day was made for this store");
        }
        for &Served { ticket, door, step, .. } in &controller.served {
            day.outcomes[ticket as usize].served = step;
            day.outcomes[ticket as usize].door = controller.store().floor().index(door) + 1;
            served += 1;
        }
        if served == arrivals.len() {
            return Some(day);
        }
        let was_at_rest = controller.is_at_rest();
        let moves = controller.step();
        let step = controller.store().steps();
        day.moves += moves.len() as u64;
        watch(step, &moves, served).continue_value()?;
        if was_at_rest && moves.is_empty() {
            controller.wait(coming.peek().map_or(0, |arrival| arrival.step - step));
        }
    }
}

/// The store with so many empty cells: its own as far as they go, and then any whose pallets `kept` does not ask for.
pub fn with_holes(store: &Instance, holes: usize, kept: &[Arrival], seed: u64) -> Option<Instance> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let taken: FxHashSet<usize> = kept.iter().map(|arrival| arrival.pallet - 1).chain(store.empty.clone()).collect();
    let mut lists = [store.empty.clone(), (0..store.shape.area()).filter(|cell| !taken.contains(cell)).collect()];
    lists.iter_mut().for_each(|cells| cells.shuffle(&mut random));
    let empty = lists.into_iter().flatten().take(holes).sorted().collect_vec();
    (empty.len() == holes).then(|| Instance { empty, ..store.clone() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::instance::Recipe;
    use crate::live::poisson;
    use crate::rules::{Motion, Rules};
    use crate::Budget;
    use grid::{Heading, Shape};
    use rand::Rng;

    /// The checker takes every step, and a plain replay that knows nothing of the controller finds the same waits.
    fn replayed_day(store: &Instance, arrivals: &[Arrival], work: u64) -> Day {
        let mut steps: Vec<Vec<Move>> = Vec::new();
        let day = simulate(Controller::new(store).unwrap().budget(Budget::Work(work)), arrivals, |step, moves, _| {
            assert!(step < arrivals[arrivals.len() - 1].step + 50_000, "somebody starves in {store}");
            steps.resize(step as usize - 1, Vec::new());
            steps.push(moves.into());
            ControlFlow::Continue(())
        });
        let day = day.unwrap();
        let text = steps.iter().map(|step| if step.is_empty() { "-".into() } else { step.iter().join(",") }).join("\n");
        assert_eq!(crate::check(store, text.as_bytes()), Ok(day.moves), "{store}");

        let last = day.outcomes.iter().map(|outcome| outcome.served as usize).max().unwrap();
        steps.resize(last + 1, Vec::new());
        let mut pallet_on = (1..=store.shape.area()).map(Some).collect_vec();
        store.empty.iter().for_each(|&cell| pallet_on[cell] = None);
        let mut busy_until = vec![None; pallet_on.len()];
        let mut served: Vec<Option<(u64, usize)>> = vec![None; arrivals.len()];
        for (step, moves) in (0..).zip(&steps) {
            for (arrival, served) in
                arrivals.iter().zip(&mut served).filter(|(arrival, served)| arrival.step <= step && served.is_none())
            {
                let door = store.doors.iter().find(|&&door| pallet_on[door] == Some(arrival.pallet));
                door.inspect(|&&door| {
                    busy_until[door] = busy_until[door].or(Some(step + u64::from(store.rules.handling)));
                });
                *served = door.map(|door| (step, door + 1));
            }
            let ahead = |cell: usize, heading: Heading| {
                store.shape.index(store.shape.step(store.shape.cell(cell), heading).unwrap())
            };
            assert!(
                moves.iter().all(|made| busy_until[made.cell - 1].take() <= Some(step)),
                "a handled pallet moves in {store}"
            );
            let lifted = moves
                .iter()
                .map(|made| (ahead(made.cell - 1, made.heading), pallet_on[made.cell - 1].take()))
                .collect_vec();
            lifted.into_iter().for_each(|(cell, pallet)| pallet_on[cell] = pallet);
        }
        assert_eq!(
            day.outcomes.iter().map(|outcome| Some((outcome.served, outcome.door))).collect_vec(),
            served,
            "{store}"
        );
        day
    }

    fn store(shape: [usize; 2], holes: usize, doors: &[usize], motion: Motion, handling: u32) -> Instance {
        let [rows, cols] = shape;
        let rules = Rules { motion, handling, ..Rules::default() };
        Recipe { doors: doors.into(), rules, ..Recipe::new(Shape { rows, cols }, 0, holes) }
            .draw(&mut ChaCha8Rng::seed_from_u64(1))
    }

    fn mean_wait(day: &Day) -> f64 {
        day.outcomes.iter().map(Outcome::wait).sum::<u64>() as f64 / day.outcomes.len() as f64
    }

    #[test]
    fn every_step_is_legal_and_every_request_is_served_on_any_floor_at_any_rate() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for round in 0..200 {
            let shape = Shape { rows: random.random_range(2..9), cols: random.random_range(2..12) };
            let mut cells = (0..shape.area()).collect_vec();
            let mut some_cells = |most: usize, random: &mut ChaCha8Rng| {
                cells.shuffle(random);
                cells[..random.random_range(1..=most)].iter().copied().sorted().collect_vec()
            };
            let empty = some_cells([1, 3, shape.area() - 1][round % 3], &mut random);
            let doors = some_cells(4, &mut random);
            let rules = Rules {
                motion: [Motion::Parallel, Motion::Block][round % 2],
                handling: [0, 0, 1, 4][random.random_range(0..4)],
                ..Rules::default()
            };
            let store = Instance { empty, doors, rules, ..Instance::bare(shape) };
            let arrivals = poisson(&store, [0.03, 0.3, 5.0][random.random_range(0..3)], 40, round as u64);
            replayed_day(&store, &arrivals, [0, 100_000][random.random_range(0..2)]);
        }
    }

    #[test]
    fn searching_shortens_the_wait_to_near_the_mean_distance() {
        let store = store([7, 13], 8, &[84], Motion::Block, 0);
        let arrivals = poisson(&store, 0.3, 300, 1);
        let [hasty, searched] = [0, 1_000_000].map(|work| mean_wait(&replayed_day(&store, &arrivals, work)));
        // The mean distance to the door is 6.2.
        assert!(searched < 8.6 && searched < 0.96 * hasty, "{searched} and {hasty}");
    }

    #[test]
    fn nobody_starves_behind_a_flood_or_a_rival_with_one_hole_or_on_a_strip() {
        let mut random = ChaCha8Rng::seed_from_u64(2);
        for round in 0..24 {
            let [rows, cols] = [[2, 15], [7, 13], [3, 9]][round % 3];
            let door = rows * cols - cols / 2;
            let motion = [Motion::Parallel, Motion::Block][round % 2];
            let store =
                Instance::builder(rows, cols).doors([door]).motion(motion).handling(round as u32 % 4).build().unwrap();
            let near = [door - 1, door + 1, door - cols];
            let flood = (0..if round < 12 { 0 } else { 1500 })
                .map(|step| Arrival { step, pallet: near[random.random_range(0..3)] });
            let arrivals = [1, cols].map(|pallet| Arrival { step: 0, pallet }).into_iter().chain(flood).collect_vec();
            let longest = replayed_day(&store, &arrivals, 200_000).outcomes.iter().map(Outcome::wait).max();
            assert!(longest < Some(500), "{longest:?} in {store}");
        }
    }

    #[test]
    fn a_popular_pallet_holds_its_door_once_for_each_visit() {
        let store = Instance::builder(4, 4).empty([1, 6]).motion(Motion::Block).handling(3).build().unwrap();
        let popular = (1..200).map(|step| Arrival { step, pallet: 16 });
        let arrivals = [16, 15].map(|pallet| Arrival { step: 0, pallet }).into_iter().chain(popular).collect_vec();
        assert!(replayed_day(&store, &arrivals, 100_000).outcomes[1].wait() < 30);
    }

    #[test]
    fn idle_holes_come_back_from_the_far_wall() {
        let store = Instance::builder(30, 30).empty(1..=30).doors([885]).motion(Motion::Parallel).build().unwrap();
        // The pallet is five cells from the door, and 24 from the nearest hole at the start.
        let day = replayed_day(&store, &[Arrival { step: 100, pallet: 880 }], 1_000_000);
        assert!(day.outcomes[0].wait() < 24, "{:?}", day.outcomes);
    }

    #[test]
    fn a_pallet_takes_the_next_door_while_its_own_is_busy() {
        let store =
            Instance::builder(3, 6).empty([1, 2, 3, 4, 15, 16]).doors([14, 16]).motion(Motion::Block).handling(30);
        let arrivals = [14, 8].map(|pallet| Arrival { step: 0, pallet });
        let outcome = replayed_day(&store.build().unwrap(), &arrivals, 1_000_000).outcomes[1];
        assert!(outcome.door == 16 && outcome.wait() < 10, "{outcome:?}");
    }
}
