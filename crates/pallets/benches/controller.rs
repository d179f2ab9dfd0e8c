//! A step of the live controller, and whether it keeps its budget and its memory through a long day.

use criterion::{Criterion, Throughput};
use pallets::{Budget, Controller, Instance, InstanceBuilder, Kind, Motion};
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

/// A square store, with a door for each ten cells of its last row.
fn square(side: usize, holes: usize) -> InstanceBuilder {
    let cells = side * side;
    Instance::builder(side, side).empty(drawn(cells, holes, 1)).doors((cells - side + 5..cells).step_by(10))
}

fn drawn(cells: usize, count: usize, seed: u64) -> impl Iterator<Item = usize> {
    sample(&mut ChaCha8Rng::seed_from_u64(seed), cells, count).into_iter().map(|cell| cell + 1)
}

impl Day {
    fn new(store: InstanceBuilder, side: usize, rate: f64, budget: Budget) -> Day {
        Day {
            controller: Controller::new(&store.build().unwrap()).unwrap().budget(budget),
            cells: side * side,
            arrivals: Poisson::new(rate).unwrap(),
            random: ChaCha8Rng::seed_from_u64(3),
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

fn answer_times(name: &str, store: InstanceBuilder, side: usize, rate: f64) {
    let mut day = Day::new(store, side, rate, Budget::Time(Duration::from_millis(20)));
    let mut times = Vec::new();
    let mut served = 0;
    for _ in 0..TIMED_STEPS {
        let started = Instant::now();
        served += day.step();
        times.push(started.elapsed());
    }
    times.sort_unstable();
    let percentile = times[TIMED_STEPS * 99 / 100 - 1];
    println!("{side}x{side}, {name}, rate {rate}: 99% of answers in {percentile:.1?}, all in {:.1?}, {served} served in {TIMED_STEPS} steps", times[TIMED_STEPS - 1]);
}

fn memory(side: usize, holes: usize, rate: f64) {
    let mut day = Day::new(square(side, holes).motion(Motion::Block), side, rate, Budget::Work(0));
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
            let mut day = Day::new(square(side, holes).motion(motion), side, rate, Budget::Work(2_000_000));
            group.bench_function(format!("{motion}/{side}"), |run| run.iter(|| day.step()));
        }
    }
    group.finish();
    if std::env::args().any(|argument| argument == "--bench") {
        for (motion, rate) in [(Motion::Block, 2.0), (Motion::Parallel, 2.0), (Motion::Block, 20.0)] {
            answer_times(&motion.to_string(), square(100, 500).motion(motion), 100, rate);
        }
        for (side, robots, rate) in [(40, 20, 0.03), (40, 20, 1.0), (100, 60, 1.0)] {
            let store = square(side, side * side / 20).robots(drawn(side * side, robots, 2));
            answer_times(&format!("{robots} robots"), store, side, rate);
        }
        for rate in [0.2, 3.0] {
            memory(20, 20, rate);
        }
    }
}
