//! A step of the live controller, and whether it keeps its budget and its memory through a long day.

use criterion::{Criterion, Throughput};
use pallets::{Budget, Controller, Instance, Kind, Motion};
use rand::seq::index::sample;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::Poisson;
use std::time::{Duration, Instant};

const TIMED_STEPS: usize = 1000;
const LONG_DAY: usize = 1_000_000;

struct Day {
    controller: Controller,
    cells: usize,
    arrivals: Poisson<f64>,
    random: ChaCha8Rng,
}

impl Day {
    /// A square store, with a door for each ten cells of its last row.
    fn new(side: usize, holes: usize, motion: Motion, rate: f64, budget: Budget) -> Day {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let cells = side * side;
        let empty = sample(&mut random, cells, holes).into_iter().map(|cell| cell + 1);
        let doors = (cells - side + 5..cells).step_by(10);
        let store = Instance::builder(side, side).empty(empty).doors(doors).motion(motion).build().unwrap();
        Day {
            controller: Controller::new(&store).unwrap().budget(budget),
            cells,
            arrivals: Poisson::new(rate).unwrap(),
            random,
        }
    }

    /// Returns the pallets served.
    fn step(&mut self) -> usize {
        for _ in 0..self.random.sample(self.arrivals) as usize {
            while self.controller.request(&self.random.random_range(1..=self.cells).to_string(), Kind::Pick).is_err() {}
        }
        let open = self.controller.open_requests();
        self.controller.step();
        open - self.controller.open_requests()
    }
}

fn answer_times(motion: Motion, rate: f64) {
    let mut day = Day::new(100, 500, motion, rate, Budget::Time(Duration::from_millis(20)));
    let mut times = Vec::new();
    let mut served = 0;
    for _ in 0..TIMED_STEPS {
        let started = Instant::now();
        served += day.step();
        times.push(started.elapsed());
    }
    times.sort_unstable();
    let percentile = times[TIMED_STEPS * 99 / 100 - 1];
    println!("100x100, {motion}, rate {rate}: 99% of answers in {percentile:.1?}, all in {:.1?}, {served} served in {TIMED_STEPS} steps", times[TIMED_STEPS - 1]);
}

fn memory(side: usize, holes: usize, rate: f64) {
    let mut day = Day::new(side, holes, Motion::Block, rate, Budget::Work(0));
    let mut resident_after = |steps: usize| {
        let served: usize = (0..steps).map(|_| day.step()).sum();
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or("unknown").trim();
        format!("{resident} with {:.2} served a step", served as f64 / steps as f64)
    };
    let early = resident_after(LONG_DAY / 10);
    println!(
        "{side}x{side}, rate {rate}: {early} after a tenth of {LONG_DAY} steps, and {} after all",
        resident_after(LONG_DAY / 10 * 9)
    );
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("controller");
    group.throughput(Throughput::Elements(1));
    for (side, holes, rate) in [(10, 8, 0.3), (40, 80, 0.5), (100, 500, 2.0)] {
        for motion in [Motion::Parallel, Motion::Block] {
            let mut day = Day::new(side, holes, motion, rate, Budget::Work(2_000_000));
            group.bench_function(format!("{motion}/{side}"), |run| run.iter(|| day.step()));
        }
    }
    group.finish();
    if std::env::args().any(|argument| argument == "--bench") {
        for (motion, rate) in [(Motion::Block, 2.0), (Motion::Parallel, 2.0), (Motion::Block, 20.0)] {
            answer_times(motion, rate);
        }
        for rate in [0.2, 3.0] {
            memory(20, 20, rate);
        }
    }
}
