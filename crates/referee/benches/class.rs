//! What a class costs: a whole tournament against a resume with one changed entry, and a turn with and without the sandbox.

#[path = "../tests/common/layouts.rs"]
#[allow(dead_code)]
mod layouts;

use criterion::{Criterion, SamplingMode};
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

const CLASS_SIZE: usize = 200;
/// One for each language.
const PROGRAMS: [&str; 5] = ["barcos.py", "game.c", "game.cc", "bot.rs", "Barcos.java"];
const PAIRS: usize = 15;

fn referee(folder: &Path, arguments: &[&str]) -> Vec<u8> {
    let output = Command::new(env!("CARGO_BIN_EXE_referee")).current_dir(folder).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let class = layouts::class_of(CLASS_SIZE, true);
    for (path, contents) in class.iter().flat_map(|student| &student.files) {
        let path = folder.join("class").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    fs::write(folder.join("boards"), referee(folder, &["sets", "ocean"])).unwrap();

    // The machine's speed drifts, so the two sides take turns and the median of their ratios counts.
    for program in PROGRAMS {
        let entry = format!("class/{}", class.iter().find(|student| student.program == program).unwrap().name);
        let seconds = |options: &[&str]| {
            let arguments = [&["play", "--json", "--entry", &entry], options, &["boards"; 8]].concat();
            let report: serde_json::Value = serde_json::from_slice(&referee(folder, &arguments)).unwrap();
            report["sets"].as_array().unwrap().iter().map(|set| set["seconds"].as_f64().unwrap()).sum::<f64>()
        };
        let mut ratios: Vec<f64> = (0..PAIRS).map(|_| seconds(&[]) / seconds(&["--wrap", "env"])).collect();
        ratios.sort_by(f64::total_cmp);
        println!("{program}: a confined turn takes {:.2} of a free one", ratios[PAIRS / 2]);
    }

    // A whole tournament takes minutes, so it is timed once.
    let started = Instant::now();
    referee(folder, &["tournament", "--entries", "class", "--record", "all.jsonl"]);
    println!("class/whole: {:.1} s", started.elapsed().as_secs_f64());
    let mut group = criterion.benchmark_group("class");
    group.sample_size(10).sampling_mode(SamplingMode::Flat).warm_up_time(Duration::from_millis(1));
    let mut version = 0;
    group.bench_function("resume", |run| {
        run.iter(|| {
            version += 1;
            fs::write(folder.join("class").join(&class[0].name).join("notes.txt"), version.to_string()).unwrap();
            referee(folder, &["tournament", "--resume", "all.jsonl"])
        });
    });
}
