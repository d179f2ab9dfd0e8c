//! The time to the first plan by store and order, and to a proof on a small store. The elements are moves.

use criterion::{Criterion, SamplingMode, Throughput};
use pallets::{Budget, Instance, Planner};
use std::fs::File;
use std::ops::ControlFlow;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("planner");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    let first_plans =
        ["10-99", "30-899", "100-100", "100-9999", "1000-100", "1000-1000"].map(|name| ("first", name, 0));
    for (goal, name, work) in [("proof", "5-4", u64::MAX)].into_iter().chain(first_plans) {
        let instance = Instance::read(File::open(format!("../../bench-data/pallets/{name}.txt")).unwrap()).unwrap();
        let planner = Planner::new(&instance).unwrap();
        let moves = || planner.plan(Budget::Work(work), 0, &|_| (), |_| ControlFlow::Continue(())).moves;
        group.throughput(Throughput::Elements(moves()));
        group.bench_function(format!("{goal}/{name}"), |run| run.iter(moves));
    }
}
