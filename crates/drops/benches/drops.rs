//! Text in, text out, by kind and size, beside the plain simulation.

#[path = "../tests/plain/mod.rs"]
mod plain;

use criterion::{Criterion, Throughput};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for kind in ["dense", "lattice", "sparse"] {
        for scale in [1, 10] {
            let text = std::fs::read_to_string(format!("../../bench-data/drops/{kind}-x{scale}.txt")).unwrap();
            let mut group = criterion.benchmark_group(format!("drops/{kind}-x{scale}"));
            group.throughput(Throughput::Elements(10_000)).sample_size(20);
            group.bench_function("solver", |run| run.iter(|| drops::answer_all(text.as_bytes(), Vec::new()).unwrap()));
            group.bench_function("plain", |run| run.iter(|| plain::simulate(&text)));
        }
    }
}
