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
const PAIRS: usize = 5;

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
    fs::write(folder.join("tiny"), "1\n1 1\n1 0 0 0 0\n#\n").unwrap();

    // Noise only ever adds time, so each side's best counts. A set of one turn gives the time to start, which is taken off.
    for program in PROGRAMS {
        let entry = format!("class/{}", class.iter().find(|student| student.program == program).unwrap().name);
        let mut least = [[f64::MAX; 2]; 2];
        for (side, options) in [&[][..], &["--wrap", "env"]].into_iter().enumerate().cycle().take(2 * PAIRS) {
            let arguments = [&["play", "--json", "--entry", &entry], options, &["boards", "tiny"].repeat(4)].concat();
            let report: serde_json::Value = serde_json::from_slice(&referee(folder, &arguments)).unwrap();
            for (index, set) in report["sets"].as_array().unwrap().iter().enumerate() {
                least[side][index % 2] = least[side][index % 2].min(set["seconds"].as_f64().unwrap());
            }
        }
        let [confined, free] = least.map(|[whole, start]| whole - start);
        println!("{program}: a confined turn takes {:.2} of a free one", confined / free);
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
