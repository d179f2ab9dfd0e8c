//! A step of the live controller, and whether it keeps its budget and its memory through a long day.

use criterion::{Criterion, Throughput};
use pallets::control::{Events, Id, Request};
use pallets::{Budget, Controller, Instance, InstanceBuilder, Kind, Motion};
use rand::seq::index::sample;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::Poisson;
use serde_json::json;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const TIMED_STEPS: usize = 1000;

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
        let count = self.random.sample(self.arrivals) as usize;
        let requests = (0..count).map(|_| self.request(Kind::Pick)).collect();
        self.controller.step(Events { requests, ..Events::default() }).served.len()
    }

    fn request(&mut self, kind: Kind) -> Request {
        Request::new(Id::Number(self.random.random()), kind, self.random.random_range(1..=self.cells).to_string())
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
    println!("{side}x{side}, {name}, rate {rate}: {}, {served} served in {TIMED_STEPS} steps", percentiles(times));
}

/// Through the command, which saves its state before each answer.
fn answer_times_with_state() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let store = square(100, 500).motion(Motion::Block).build().unwrap();
    std::fs::write(folder.path().join("store"), store.to_string()).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_pallets"));
    command.current_dir(&folder).args(["control", "--json", "--state", "state", "store"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut pallets = drawn(10_000, 2 * TIMED_STEPS, 3);
    let mut times = Vec::new();
    for step in 1..=TIMED_STEPS {
        let requests: Vec<_> =
            pallets.by_ref().take(2).map(|pallet| json!({ "id": pallet, "pallet": pallet })).collect();
        let started = Instant::now();
        writeln!(child.stdin.as_ref().unwrap(), "{}", json!({ "step": step, "requests": requests })).unwrap();
        answers.next().unwrap().unwrap();
        times.push(started.elapsed());
    }
    assert!(child.wait().unwrap().success());
    println!("100x100, block, rate 2, with --state: {}", percentiles(times));
}

fn percentiles(mut times: Vec<Duration>) -> String {
    times.sort_unstable();
    format!("99% of answers in {:.1?}, all in {:.1?}", times[times.len() * 99 / 100 - 1], times[times.len() - 1])
}

fn memory(side: usize, holes: usize, rate: f64, day_steps: usize) {
    let mut day = Day::new(square(side, holes).motion(Motion::Block), side, rate, Budget::Work(0));
    let mut resident_after = |steps: usize| {
        let served: usize = (0..steps).map(|_| day.step()).sum();
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or("unknown").trim();
        format!("{resident} with {:.2} served a step", served as f64 / steps as f64)
    };
    let early = resident_after(day_steps / 10);
    println!(
        "{side}x{side}, rate {rate}: {early} after a tenth of {day_steps} steps, and {} after all",
        resident_after(day_steps / 10 * 9)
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
    // New pallets that find no room should cost a step nothing.
    for backlog in [100, 100_000] {
        let mut day = Day::new(square(10, 1).motion(Motion::Block), 10, 0.02, Budget::Work(0));
        let requests = (0..backlog).map(|_| day.request(Kind::Store)).collect();
        day.controller.step(Events { requests, ..Events::default() });
        group.bench_function(format!("backlog/{backlog}"), |run| run.iter(|| day.step()));
    }
    group.finish();
    if std::env::args().any(|argument| argument == "--bench") {
        for (motion, rate) in [(Motion::Block, 2.0), (Motion::Parallel, 2.0), (Motion::Block, 20.0)] {
            answer_times(&motion.to_string(), square(100, 500).motion(motion), 100, rate);
        }
        answer_times_with_state();
        for (side, robots, rate) in [(40, 20, 0.03), (40, 20, 1.0), (100, 60, 1.0), (200, 200, 1.0)] {
            let store = square(side, side * side / 20).robots(drawn(side * side, robots, 2));
            answer_times(&format!("{robots} robots"), store, side, rate);
        }
        memory(20, 20, 0.2, 1_000_000);
        memory(20, 20, 3.0, 100_000);
    }
}
