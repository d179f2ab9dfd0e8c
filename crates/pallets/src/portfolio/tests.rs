use super::*;
use crate::budget::{with_work, Budget, Meter};
use crate::instance::{Pattern, Recipe, Sequence};
use crate::plan::plan_of_sequence;
use crate::rules::{Motion, Order, Rules};
use crate::search::{greedy, Switches, Turn};
use crate::strategy::SEARCHES;
use crate::{check, Instance};
use grid::Shape;
use rand::seq::index::sample;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::sync::atomic::AtomicBool;
use strum::VariantArray;

/// The most that a search may count past its deadline.
const OVERSHOOT: f64 = 1e5;

/// The plan's length, which the checker confirms, and the work beyond the budget.
fn planned(instance: &Instance, work: u64, threads: usize, off: &[&str]) -> (usize, f64) {
    let start = Start::of(instance);
    let stopped = AtomicBool::new(false);
    let clock = Clock::new(Budget::Work(work), &stopped, &|_| ());
    let switches = Switches { off: off.iter().map(|name| name.to_string()).collect() };
    let (best, counted) = plan(&start, &clock, &Options { seed: 0, threads, switches });
    assert_eq!(check(instance, best.plan.to_string().as_bytes()), Ok(best.cost.moves as u64), "{instance:?}");
    (best.cost.objective, counted as f64 - work as f64)
}

fn greedy_incumbent(start: &Start) -> Incumbent {
    Incumbent::new(plan_of_sequence(start, &greedy::plan(start).unwrap()))
}

#[test]
fn a_shaped_order_gets_a_valid_plan_within_its_budget() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for round in 0..144 {
        let recipe = Recipe::any([4, 12, 30][round % 3], &mut random);
        let recipe = if round % 2 == 0 { recipe } else { recipe.on_any_floor(&mut random) };
        let instance = recipe.draw(&mut random);
        let (_, excess) = planned(&instance, 20_000_000, 1 + round / 2 % 4, &[]);
        assert!(excess < OVERSHOOT, "{recipe}");
    }
}

/// A search that did work without counting it would never hear of the stop, and so would offer a plan.
#[test]
fn a_stopped_search_of_any_kind_returns_without_a_plan() {
    let many = Recipe::new(Shape { rows: 60, cols: 60 }, 9, 1);
    let one = Recipe::new(Shape { rows: 90, cols: 90 }, 1, 8);
    let stepped = Recipe { rules: Rules { motion: Motion::Parallel, ..Rules::default() }, ..many.clone() };
    let [many, one, stepped] = [many, one, stepped].map(|recipe| recipe.draw(&mut ChaCha8Rng::seed_from_u64(1)));
    let with_robots = Instance::builder(6, 6).requests([1, 2]).robots([3, 4]).build().unwrap();
    let starts = [many, one, stepped, with_robots].map(|instance| Start::of(&instance));
    let stopped = AtomicBool::new(true);
    let clock = Clock::new(Budget::Work(u64::MAX), &stopped, &|_| ());
    for entry in SEARCHES {
        let suited = starts.iter().find_map(|start| Some((start, (entry.new)(start, &Switches::default())?)));
        let (start, mut search) = suited.expect(entry.name);
        let incumbent = greedy_incumbent(start);
        let meter = Meter::new(&clock, 0, f64::MAX, f64::MAX);
        let mut turn = Turn::new(start, incumbent, meter, ChaCha8Rng::seed_from_u64(1));
        assert!(search.run(&mut turn).is_err() && turn.best_offer().is_none(), "{}", entry.name);
    }
}

#[test]
fn work_that_would_not_end_in_time_is_refused() {
    with_work(1_000_000, |mut meter| {
        assert!(meter.spend(900_000).is_ok());
        assert!(meter.spend(200_000).is_err());
        assert_eq!(meter.work(), 1_000_000);
    });
}

#[test]
fn rerouting_shortens_the_beams_best_plan_for_a_full_order() {
    let instance = Recipe::new(Shape { rows: 12, cols: 12 }, 143, 1).draw(&mut ChaCha8Rng::seed_from_u64(1));
    assert!(planned(&instance, 300_000_000, 2, &[]).0 < planned(&instance, 300_000_000, 2, &["rerouting"]).0);
}

#[test]
fn keeping_lanes_shortens_the_first_plan_for_a_long_order() {
    let instance = Recipe::new(Shape { rows: 100, cols: 100 }, 9999, 1).draw(&mut ChaCha8Rng::seed_from_u64(1));
    assert!(planned(&instance, 0, 3, &[]).0 < planned(&instance, 0, 3, &["lanes"]).0);
}

#[test]
fn the_dispatcher_takes_far_fewer_steps_than_a_sequential_plan_made_early() {
    for motion in [Motion::Parallel, Motion::Block] {
        let recipe =
            Recipe { rules: Rules { motion, ..Rules::default() }, ..Recipe::new(Shape { rows: 25, cols: 25 }, 25, 30) };
        let instance = recipe.draw(&mut ChaCha8Rng::seed_from_u64(1));
        assert!(
            3 * planned(&instance, 50_000_000, 2, &[]).0 < 2 * planned(&instance, 50_000_000, 2, &["dispatcher"]).0
        );
    }
}

#[test]
fn searching_the_order_and_the_doors_shortens_plans() {
    let recipe = Recipe {
        doors: vec![247, 256, 265],
        rules: Rules { order: Order::Any, ..Rules::default() },
        ..Recipe::new(Shape { rows: 10, cols: 27 }, 8, 8)
    };
    let total = |off: &[&str]| -> usize {
        (0..6).map(|seed| planned(&recipe.draw(&mut ChaCha8Rng::seed_from_u64(seed)), 250_000_000, 2, off).0).sum()
    };
    assert!(total(&[]) < total(&["itineraries"]));
}

#[test]
fn more_work_shortens_a_long_order() {
    let instance = Recipe::new(Shape { rows: 30, cols: 30 }, 899, 1).draw(&mut ChaCha8Rng::seed_from_u64(1));
    let [first, searched] = [0, 600_000_000].map(|work| planned(&instance, work, 2, &[]).0);
    assert!(100 * searched < 99 * first, "{first} and {searched}");
}

/// The dispatcher can't finish here, and comes first.
#[test]
fn a_search_that_makes_no_plan_leaves_the_others_their_turns() {
    let length = |motion: Motion| {
        let instance = Instance::builder(100, 100).requests(1..=40).motion(motion).build().unwrap();
        planned(&instance, 0, 1, &[]).0
    };
    assert!(length(Motion::Parallel) <= length(Motion::Single));
}

#[test]
fn the_moves_are_searched_once_the_steps_are_proven() {
    let instance = Recipe {
        rules: Rules { motion: Motion::Block, ..Rules::default() },
        ..Recipe::new(Shape { rows: 9, cols: 9 }, 2, 12)
    };
    let instance = instance.draw(&mut ChaCha8Rng::seed_from_u64(1));
    let solved = |work| crate::Planner::new().budget(Budget::Work(work)).solve(&instance).unwrap().summary;
    let early = solved(20_000_000);
    let late = solved(u64::MAX);
    assert!(early.is_proven && late.moves < early.moves && !late.are_moves_proven, "{early:?} and {late:?}");
}

#[test]
fn a_free_order_is_no_worse_than_a_good_list() {
    // A row of neighbours, which does best with the farthest in front.
    let shape = Recipe {
        pattern: Pattern::Rows,
        sequence: Sequence::Farthest,
        empty_pattern: Pattern::Aisles,
        ..Recipe::new(Shape { rows: 84, cols: 93 }, 5, 940)
    };
    let length = |order: Order| {
        let recipe = Recipe {
            doors: vec![275, 2687, 2861],
            rules: Rules { order, motion: Motion::Block, ..Rules::default() },
            ..shape.clone()
        };
        planned(&recipe.draw(&mut ChaCha8Rng::seed_from_u64(164)), 0, 1, &[]).0
    };
    assert!(length(Order::Any) <= length(Order::Given));
}

/// Pallets in a passage can push each other back for ever. A search that let them would use up the budget.
#[test]
fn each_search_ends_its_first_plan_between_walls() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut tried = 0;
    for _ in 0..4000 {
        let [rows, cols] = [random.random_range(3..8), random.random_range(3..8)];
        let mut cells = sample(&mut random, rows * cols, rows * cols).into_iter().map(|index| index + 1);
        let mut up_to = |most| cells.by_ref().take(random.random_range(1..=most)).collect_vec();
        let builder = Instance::builder(rows, cols).doors(up_to(2)).empty(up_to(3)).walls(up_to(rows * cols / 3));
        let builder = builder.requests(up_to(6)).motion(*Motion::VARIANTS.choose(&mut random).unwrap());
        let instance = builder.order(*Order::VARIANTS.choose(&mut random).unwrap()).build();
        let Some(instance) = instance.ok().filter(|instance| instance.check_possible().is_ok()) else { continue };
        let start = Start::of(&instance);
        let incumbent = greedy_incumbent(&start);
        for entry in SEARCHES.iter().filter(|entry| entry.role == Role::Constructive && !incumbent.is_proven()) {
            let Some(mut search) = (entry.new)(&start, &Switches::default()) else { continue };
            with_work(100_000_000, |meter| {
                let mut turn = Turn::new(&start, incumbent.clone(), meter, ChaCha8Rng::seed_from_u64(1));
                turn.ends_at_first_plan = true;
                let _ = search.run(&mut turn);
                assert!(turn.meter.share_spent() < 0.5, "{} on {instance}", entry.name);
            });
            tried += 1;
        }
    }
    assert!(tried > 4000, "{tried}");
}
