//! Measures the planner: by kind of instance, with each part switched off, and on shaped orders.
//!
//!     cargo run --release -p gridworks-tuning --bin measure-pallets -- table

use clap::{Parser, Subcommand};
use grid::Shape;
use itertools::Itertools;
use pallets::tuning::{greedy_length, without, Motion, Order, Pattern, Recipe, Rules, Sequence};
use pallets::{Budget, Instance, Planner, Summary, Timing};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

const WORST_LISTED: usize = 8;

/// Measures the planner
#[derive(Parser)]
struct Options {
    #[command(subcommand)]
    job: Job,
    #[arg(long, global = true, default_value_t = 1)]
    seed: u64,
}

#[derive(Subcommand)]
enum Job {
    /// Plan lengths by kind of instance, beside the lower bound and the greedy plan
    Table {
        #[arg(long, default_value_t = 8000)]
        budget_ms: u64,
    },
    /// The same for other doors, orders and motions
    Floors {
        #[arg(long, default_value_t = 8000)]
        budget_ms: u64,
    },
    /// How much longer plans get without each part, on the kind of instance where it should gain most
    Ablation {
        #[arg(long, default_value_t = 1000)]
        work: u64,
        /// Of each kind
        #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u64).range(2..))]
        instances: u64,
        /// Only these parts
        parts: Vec<String>,
    },
    /// Draws stores, and lists those on which a freer order or motion lengthens the plan most
    Freedom {
        #[arg(long, default_value_t = 60)]
        stores: u64,
        #[arg(long, default_value_t = 100)]
        work: u64,
    },
    /// Draws stores with shaped orders and holes, and lists the worst for overrun and for length against greedy
    Survey {
        #[arg(long, default_value_t = 300)]
        stores: u64,
        #[arg(long, default_value_t = 100)]
        budget_ms: u64,
        #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u16).range(2..=1000))]
        longest_side: u16,
    },
}

struct Class {
    recipe: Recipe,
    robots: Option<usize>,
    instances: u64,
}

fn class(rows: usize, cols: usize, requests: usize, empty: usize, instances: u64) -> Class {
    Class { recipe: Recipe::new(Shape { rows, cols }, requests, empty), robots: None, instances }
}

impl Class {
    fn shaped(self, pattern: Pattern, sequence: Sequence) -> Class {
        Class { recipe: Recipe { pattern, sequence, ..self.recipe }, ..self }
    }

    /// The doors are cell numbers.
    fn on_floor(self, doors: &[usize], order: Order, motion: Motion) -> Class {
        let doors = doors.iter().map(|number| number - 1).collect();
        Class { recipe: Recipe { doors, rules: Rules { order, motion, ..Rules::default() }, ..self.recipe }, ..self }
    }

    fn draw(&self, seed: u64) -> Vec<Instance> {
        let draw = |index: u64| {
            let mut random = ChaCha8Rng::seed_from_u64(1000 * seed + index);
            let instance = self.recipe.draw(&mut random);
            let staffed = self.robots.map(|count| instance.with_robots(count, &mut random).expect("they have room"));
            staffed.unwrap_or(instance)
        };
        (0..self.instances).map(draw).collect()
    }

    fn name(&self) -> String {
        let Recipe { shape, requests, empty, pattern, sequence, ref doors, rules: Rules { order, motion, .. }, .. } =
            self.recipe;
        let mut words = vec![format!("{}x{}", shape.rows, shape.cols), format!("{requests} requested")];
        words.extend((empty > 1).then(|| format!("{empty} empty")));
        words.extend((pattern != Pattern::Scattered).then(|| format!("{pattern:?}")));
        words.extend((sequence != Sequence::Chosen).then(|| format!("{sequence:?}")));
        let numbers = doors.iter().map(|door| door + 1).join(" ");
        words.extend((doors[..] != [shape.area() - 1]).then(|| format!("doors {numbers}")));
        words.extend((order == Order::Any).then(|| "any order".into()));
        let robots = self.robots.map(|count| format!("{count} robots"));
        words.extend(robots.or((motion != Motion::Single).then(|| format!("{motion:?}"))));
        words.join(", ").to_lowercase()
    }
}

fn table_classes() -> Vec<Class> {
    vec![
        class(5, 5, 5, 1, 2),
        class(5, 5, 24, 1, 1),
        class(10, 10, 1, 5, 20),
        class(10, 10, 10, 1, 1),
        class(10, 10, 99, 1, 1),
        class(20, 20, 40, 1, 1),
        class(30, 30, 899, 1, 1),
        class(2, 100, 50, 1, 1),
        class(100, 100, 10, 1, 1),
        class(100, 100, 100, 1, 1),
        class(100, 100, 100, 500, 1),
        class(100, 100, 1000, 1, 1),
        class(100, 100, 500, 1, 1).shaped(Pattern::Rows, Sequence::Reading),
        class(100, 100, 400, 1, 1).shaped(Pattern::Block, Sequence::Shuffled),
        class(100, 100, 9999, 1, 1),
    ]
}

fn floor_classes() -> Vec<Class> {
    vec![
        class(30, 30, 40, 1, 1).on_floor(&[885], Order::Given, Motion::Single),
        class(31, 31, 40, 1, 1).on_floor(&[481], Order::Given, Motion::Single),
        class(10, 27, 8, 8, 2).on_floor(&[248, 257, 266], Order::Given, Motion::Single),
        class(30, 30, 40, 1, 1).on_floor(&[900], Order::Any, Motion::Single),
        class(100, 100, 100, 50, 1).on_floor(&[9917, 9950, 9983], Order::Any, Motion::Single),
        class(10, 10, 1, 5, 2).on_floor(&[100], Order::Given, Motion::Parallel),
        class(10, 16, 4, 12, 2).on_floor(&[149, 156], Order::Any, Motion::Parallel),
        class(100, 100, 100, 500, 1).on_floor(&[10000], Order::Given, Motion::Parallel),
        class(10, 27, 4, 12, 2).on_floor(&[248, 257, 266], Order::Any, Motion::Block),
        class(100, 100, 100, 500, 1).on_floor(&[9950], Order::Given, Motion::Block),
    ]
}

/// Each part with the kinds on which it should gain most.
fn ablation_classes() -> Vec<(&'static str, Class)> {
    let docks = || class(10, 27, 8, 8, 1).on_floor(&[248, 257, 266], Order::Any, Motion::Single);
    let hall = class(12, 20, 12, 16, 1).on_floor(&[225, 235], Order::Any, Motion::Robots(Timing { lift: 3, turn: 2 }));
    vec![
        ("single", class(14, 14, 1, 8, 1)),
        ("exact", class(5, 5, 5, 1, 1)),
        ("dispatcher", class(30, 30, 40, 40, 1).on_floor(&[900], Order::Given, Motion::Parallel)),
        ("relocation", Class { robots: Some(4), ..hall }),
        ("beam", class(10, 10, 99, 1, 1)),
        ("convoys", class(100, 100, 10, 1, 1)),
        ("itineraries", docks()),
        ("lanes", class(100, 100, 9999, 1, 1)),
        ("rerouting", class(10, 10, 99, 1, 1)),
        ("preset 10/99", class(10, 10, 99, 1, 1)),
        ("preset 30/899", class(30, 30, 899, 1, 1)),
        ("preset 100/1000", class(50, 50, 1200, 1, 1).shaped(Pattern::Rows, Sequence::Reading)),
        ("preset 100/9999", class(64, 64, 4095, 1, 1)),
    ]
}

fn planned(planner: &Planner, instance: &Instance) -> Summary {
    planner.solve(instance).expect("a drawn order is possible").summary
}

fn of_work(work: u64) -> Planner {
    Planner::new().budget(Budget::Work(work.saturating_mul(1_000_000)))
}

fn of_time(milliseconds: u64) -> Planner {
    Planner::new().budget(Budget::Time(Duration::from_millis(milliseconds)))
}

fn table(classes: &[Class], planner: &Planner, seed: u64) {
    println!("| Instances | Bound | Greedy | First plan | Plan | Plan / greedy |\n|---{}|", "|---:".repeat(5));
    let mut log_ratios = 0.0;
    for class in classes {
        let instances = class.draw(seed);
        let mean = |total: u64| total as f64 / instances.len() as f64;
        let patient = instances.iter().map(|instance| planned(planner, instance)).collect_vec();
        let bound = mean(patient.iter().map(|summary| summary.lower_bound).sum());
        let greedy = mean(instances.iter().map(|instance| greedy_length(instance) as u64).sum());
        let first = mean(instances.iter().map(|instance| planned(&of_time(0), instance).steps).sum());
        let best = mean(patient.iter().map(|summary| summary.steps).sum());
        println!("| {} | {bound:.0} | {greedy:.0} | {first:.0} | {best:.0} | {:.3} |", class.name(), best / greedy);
        log_ratios += (best / greedy).ln();
    }
    println!("| geomean | | | | | {:.3} |", (log_ratios / classes.len() as f64).exp());
}

/// Both sides get the same instances, seeds and work, so the interval is that of the paired differences.
fn ablation(planner: &Planner, instances: u64, parts: &[String], seed: u64) {
    let student = StudentsT::new(0.0, 1.0, (instances - 1) as f64).expect("there are two instances");
    println!("| Without | Instances | Longer by | Proven, with and without |\n|---|---|---:|---:|");
    for (part, class) in
        ablation_classes().into_iter().filter(|(part, _)| parts.is_empty() || parts.contains(&part.to_string()))
    {
        let class = Class { instances, ..class };
        let reduced = without(planner.clone(), part);
        let pairs = class
            .draw(seed)
            .iter()
            .map(|instance| [planner, &reduced].map(|planner| planned(planner, instance)))
            .collect_vec();
        let losses = pairs
            .iter()
            .map(|[whole, less]| 100.0 * (less.steps as f64 / whole.steps.max(1) as f64 - 1.0))
            .collect_vec();
        let margin = student.inverse_cdf(0.975) * (&losses).std_dev() / (instances as f64).sqrt();
        let proven = [0, 1].map(|side| pairs.iter().filter(|pair| pair[side].is_proven).count());
        println!("| {part} | {} | {:.1}% ± {margin:.1} | {}, {} |", class.name(), losses.mean(), proven[0], proven[1]);
    }
}

fn freedom(stores: u64, work: u64, seed: u64) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut ratios = Vec::new();
    for store in 0..stores {
        let recipe = Recipe::any([12, 30, 100][store as usize % 3], &mut random).on_any_floor(&mut random);
        let recipe = Recipe { requests: recipe.requests.min(300), ..recipe };
        let threads = NonZeroUsize::MIN.saturating_add(store as usize % 4 / 2);
        let planner = of_work(work).threads(threads);
        let with = |order, motion| Recipe { rules: Rules { order, motion, ..Rules::default() }, ..recipe.clone() };
        let steps = |recipe: &Recipe| {
            planned(&planner, &recipe.draw(&mut ChaCha8Rng::seed_from_u64(store))).steps.max(1) as f64
        };
        let given = [Motion::Single, Motion::Parallel, Motion::Block].map(|motion| with(Order::Given, motion));
        let any = with(Order::Any, given[store as usize / 4 % 3].rules.motion);
        let lengths = given.each_ref().map(steps);
        let freer = [(&given[1], lengths[1] / lengths[0], "motion"), (&given[2], lengths[2] / lengths[1], "motion")];
        for (recipe, ratio, rule) in
            freer.into_iter().chain([(&any, steps(&any) / lengths[store as usize / 4 % 3], "order")])
        {
            ratios.push((ratio, format!("by its {rule}, on {threads}: {recipe} --seed {store}")));
        }
    }
    println!("Steps under the freer rule / under the stricter one, with the options of `pallets generate`:");
    for (ratio, options) in ratios.iter().sorted_by(|a, b| b.0.total_cmp(&a.0)).take(WORST_LISTED) {
        println!("{ratio:7.3}  {options}");
    }
}

struct Surveyed {
    options: String,
    overrun: f64,
    ratio: f64,
}

fn survey(stores: u64, budget_ms: u64, longest_side: usize, seed: u64) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut surveyed = Vec::new();
    for store in 0..stores {
        let recipe = Recipe::any(longest_side, &mut random);
        let recipe = if store % 2 == 0 { recipe } else { recipe.on_any_floor(&mut random) };
        let instance = recipe.draw(&mut ChaCha8Rng::seed_from_u64(store));
        let started = Instant::now();
        let summary = planned(&of_time(budget_ms), &instance);
        let overrun = started.elapsed().as_secs_f64() - budget_ms as f64 / 1e3;
        // A plan near its bound is good, however near it is to the greedy one.
        let is_open = summary.steps as f64 > 1.1 * summary.lower_bound as f64;
        let ratio = if is_open { summary.steps as f64 / greedy_length(&instance) as f64 } else { 0.0 };
        surveyed.push(Surveyed { options: format!("{recipe} --seed {store}"), overrun, ratio });
    }
    let list = |title: &str, figure: fn(&Surveyed) -> f64| {
        println!("{title}, with the options of `pallets generate`:");
        for store in surveyed.iter().sorted_by(|a, b| figure(b).total_cmp(&figure(a))).take(WORST_LISTED) {
            println!("{:7.3}  {}", figure(store), store.options);
        }
    };
    list("Seconds past the budget", |store| store.overrun);
    list("Plan / greedy, of plans more than a tenth above their bound", |store| store.ratio);
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Options { job, seed } = Options::parse();
    match job {
        Job::Table { budget_ms } => table(&table_classes(), &of_time(budget_ms), seed),
        Job::Floors { budget_ms } => table(&floor_classes(), &of_time(budget_ms), seed),
        Job::Ablation { work, instances, parts } => {
            let known = ablation_classes().into_iter().map(|(part, _)| part).unique().collect_vec();
            if let Some(unknown) = parts.iter().find(|part| !known.contains(&part.as_str())) {
                return Err(format!("there is no part {unknown}; there are {}", known.join(", ")).into());
            }
            ablation(&of_work(work), instances, &parts, seed);
        }
        Job::Freedom { stores, work } => freedom(stores, work, seed),
        Job::Survey { stores, budget_ms, longest_side } => survey(stores, budget_ms, longest_side.into(), seed),
    }
    Ok(())
}
