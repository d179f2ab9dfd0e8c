//! Ctrl-C ends a command that has no other end, and what it has is written.

use pallets::{check, Instance};
use serde_json::Value;
use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

const ORDER: &str = "30 30 1 77 412 630 255 18 809 344 501 96";

/// Returns the exit status and the output.
#[allow(unsafe_code)]
fn interrupted(arguments: &str) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("order"), ORDER).unwrap();
    fs::write(folder.path().join("store"), "9x9 Motion: block").unwrap();
    let output = folder.path().join("output");
    let mut command = Command::new(env!("CARGO_BIN_EXE_pallets"));
    command
        .current_dir(&folder)
        .args(arguments.split(' '))
        .env("RAYON_NUM_THREADS", "2")
        .stdout(File::create(&output).unwrap());
    let reset_interrupt = || {
        // SAFETY: `signal` may be called between fork and exec.
        unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
        Ok(())
    };
    // SAFETY: the closure only calls `signal`. A test run in the background would hand down an ignored interrupt.
    let mut child = unsafe { command.pre_exec(reset_interrupt) }.spawn().unwrap();
    // With four threads, the handler is in place and the work has begun.
    while fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count() < 4 {
        assert!(child.try_wait().unwrap().is_none());
        sleep(Duration::from_millis(10));
    }
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    // The minute only keeps a failure from taking a day.
    let status = (0..6000).find_map(|_| {
        sleep(Duration::from_millis(10));
        child.try_wait().unwrap()
    });
    child.kill().unwrap();
    child.wait().unwrap();
    (status.expect("the interrupt was not heard").code(), fs::read_to_string(output).unwrap())
}

fn is_valid(plan: &str) -> bool {
    check(&Instance::read(ORDER.as_bytes()).unwrap(), plan.as_bytes()).is_ok()
}

#[test]
fn the_planner_writes_its_best_plan() {
    let (status, plan) = interrupted("--budget-ms 86400000 order");
    assert!(status == Some(0) && is_valid(&plan));
}

#[test]
fn a_batch_writes_the_plan_that_it_has_begun() {
    let (status, lines) = interrupted("batch --budget-ms 86400000 --jobs 1 order order");
    assert!(status == Some(130) && is_valid(&lines));
}

#[test]
fn a_simulation_says_that_its_table_is_partial() {
    let (status, text) = interrupted("simulate store --json --rate 0.01 --requests 1000000");
    assert_eq!(status, Some(130));
    assert_eq!(serde_json::from_str::<Value>(&text).unwrap()["partial"], true);
}

#[test]
fn a_search_for_a_design_says_what_it_has_learnt() {
    let (status, text) =
        interrupted("size store --rate 0.01 --requests 1000000 --empty 1-9 --limits mean=99 --costs cell=1");
    assert_eq!((status, text.as_str()), (Some(130), "The search was interrupted.\n"));
}
