//! The time to the first plan by store and order, and to a proof on small stores. The elements are moves.

use criterion::{Criterion, SamplingMode, Throughput};
use pallets::{Budget, Instance, Planner};
use std::fs::File;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("planner");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    let proofs = ["5-4", "scattered", "6-parallel"].map(|name| ("proof", name, u64::MAX));
    let corner_stores = ["10-99", "30-899", "100-100", "100-9999", "1000-100", "1000-1000", "row"];
    let floors = ["docks", "parallel", "block"];
    let first_plans = corner_stores.into_iter().chain(floors).map(|name| ("first", name, 0));
    for (goal, name, work) in proofs.into_iter().chain(first_plans) {
        let instance = Instance::read(File::open(format!("../../bench-data/pallets/{name}.txt")).unwrap()).unwrap();
        let planner = Planner::new().budget(Budget::Work(work));
        let moves = || planner.solve(&instance).unwrap().summary.moves;
        group.throughput(Throughput::Elements(moves()));
        group.bench_function(format!("{goal}/{name}"), |run| run.iter(moves));
    }
}
