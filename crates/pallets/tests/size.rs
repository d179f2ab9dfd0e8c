//! `size`, held to `simulate` on every design and seed.

mod commands;

use commands::Folder;
use itertools::Itertools;
use serde_json::{json, Value};

const DAY: &str = "store --log log --deal --work 0 --step-seconds 30";

/// Ten hours with orders of two pallets.
fn small_store(rules: &str) -> Folder {
    let folder = Folder::new();
    folder.write("store", format!("5x7 Doors: 30 34 {rules}"));
    let row = |line: usize| format!("{},A{},{}\n", 40 * (line / 2), line * 7 % 19, line / 2);
    folder.write("log", format!("step,pallet,order\n{}", (0..60).map(row).join("")));
    folder
}

fn size(folder: &Folder, options: &str, status: i32) -> (Value, String) {
    let [json, text] = ["--json ", ""].map(|json| {
        let ended = folder.run(&format!("size {json}{options}"), "").code(status);
        String::from_utf8(ended.get_output().stdout.clone()).unwrap()
    });
    (serde_json::from_str(&json).unwrap(), text)
}

#[test]
fn the_search_finds_what_the_whole_grid_shows_and_runs_a_part_of_it() {
    let folder = small_store("Handling: 1");
    let grid = "--robots 1-4 --empty 3-15:4";
    let runs = (0..10).map(|seed| folder.json(&format!("simulate {DAY} {grid} --json --seed {seed}"))["runs"].take());
    let runs = runs.collect_vec();
    let mut answers = Vec::new();
    let minutes = |run: &Value| {
        [&run["worst_hour"]["mean_wait"], &run["longest_order_wait"]].map(|steps| steps.as_f64().unwrap() / 2.0)
    };
    for (model, robot) in [(3, 10), (5, 2), (6, 5), (9, 5), (10, 20), (13, 3)] {
        // Limits that one design only just keeps.
        let [hour, order] = [0, 1].map(|limit| runs.iter().map(|own| minutes(&own[model])[limit]).fold(0.0, f64::max));
        let keeps = |run: &Value| minutes(run)[0] <= hour && minutes(run)[1] <= order;
        let design = |index: usize| {
            let [robots, empty] = ["robots", "empty"].map(|key| runs[0][index][key].as_u64().unwrap());
            (robot * robots + empty, robots, empty, runs.iter().filter(|own| keeps(&own[index])).count())
        };
        let passing = (0..16).map(design).filter(|design| design.3 >= 9).sorted().collect_vec();
        let options = format!("{DAY} {grid} --limits hour={hour},order={order} --costs robot={robot},cell=1");
        let (sizing, text) = size(&folder, &options, 0);
        for (key, &(cost, robots, empty, passes)) in ["best", "next"].into_iter().zip(&passing) {
            let found = ["cost", "robots", "empty", "runs", "passes", "passed"].map(|part| &sizing[key][part]);
            assert_eq!(json!(found), json!([cost as f64, robots, empty, 10, passes, true]), "{options}");
        }
        let made: u64 = sizing["designs"].as_array().unwrap().iter().map(|own| own["runs"].as_u64().unwrap()).sum();
        assert!(made < 70 && text.contains(&format!("at a cost of {}.", passing[0].0)), "{text}");
        answers.push((passing[0].1, passing[0].2));
    }
    assert!(answers.iter().unique().count() >= 3, "{answers:?}");
}

#[test]
fn where_none_passes_it_names_the_limit_and_says_whether_the_doors_forbid_it() {
    let options = format!("{DAY} --empty 2,3 --limits order=1,mean=99 --costs cell=1");
    let (sizing, text) = size(&small_store("Motion: block"), &options, 1);
    assert!(sizing["best"].is_null() && text.contains("with 3 empty cells, fails by: order."), "{text}");
    assert!(text.contains("do not forbid"), "{text}");
    // An order's second pallet waits for the handling of its first.
    let (sizing, text) = size(&small_store("Motion: block Handling: 5"), &options, 1);
    assert_eq!(sizing["doors_alone"]["order"], 6.0);
    assert!(text.contains("The doors alone forbid it") && text.contains("order=3.0 minutes"), "{text}");
}

#[test]
fn a_store_with_a_motion_is_sized_for_random_requests() {
    let options = "store --rate 0.1 --requests 60 --work 0 --empty 1-9 --limits mean=6 --costs cell=900";
    let (sizing, _) = size(&small_store("Motion: parallel"), options, 0);
    assert!(sizing["best"]["robots"].is_null() && sizing["best"]["empty"].as_u64() > Some(1));
    assert!(sizing["best"]["waits"]["mean"].as_f64() <= Some(6.0));
}

#[test]
fn a_question_that_is_unclear_is_refused() {
    let folder = small_store("Motion: block");
    for (options, cause) in [
        ("--rate 1 --limits hour=1 --costs cell=1", "hour needs a log"),
        ("--rate 1 --limits order=1 --costs cell=1", "with orders"),
        ("--rate 1,2 --limits mean=1 --costs cell=1", "one rate"),
        ("--rate 1 --limits mean=1,mean=2 --costs cell=1", "twice"),
        ("--rate 1 --limits mean=1,5 --costs cell=1", "NAME=WAIT"),
        ("--rate 1 --limits mean=1 --costs cell=nan", "plain number"),
        ("--rate 1 --limits mean=1 --costs cell=1 --robots 1-2", "price for a robot"),
        ("--rate 1 --limits mean=1 --costs cell=1 --empty 9-3", "a range"),
        ("--rate 1 --limits mean=1 --costs cell=1 --empty 3-36", "no room for 36"),
        ("--rate 1 --limits mean=1 --costs cell=1 --empty 1-10001", "limit of 10000"),
    ] {
        assert!(folder.refusal(&format!("size store {options}")).contains(cause), "{options}");
    }
}

#[test]
fn a_wait_that_just_meets_its_limit_keeps_it() {
    let folder = Folder::new();
    folder.write("log", "step,pallet\n0,1");
    folder.write("store", "1x58 Empty: 2-58 Motion: block");
    // In floating point, 0.57 times 100 is less than the 57 steps that the pallet takes.
    for (limit, status) in [("0.57", 0), ("0.569", 1)] {
        size(
            &folder,
            &format!("store --log log --work 0 --step-seconds 0.6 --limits longest={limit} --costs cell=1"),
            status,
        );
    }
}
