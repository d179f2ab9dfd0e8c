//! `control` and `simulate`, as a warehouse's software and its designer use them.

#[allow(dead_code)]
#[path = "../../grid/tests/mangle/mod.rs"]
mod mangle;

use assert_cmd::assert::Assert;
use assert_cmd::Command;
use itertools::Itertools;
use serde_json::{json, Value};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use tempfile::TempDir;

/// Pallet 9 is three cells from the door, with holes all the way.
const STORE: &str = "3x4 Empty: 10 11 12 Motion: block";
const LOG: &str = "step,pallet\n0,9\n20,8\n20,8\n";

fn folder_with(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in [("store", STORE.as_bytes()), ("log", LOG.as_bytes())].iter().chain(files) {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

fn run(folder: &TempDir, arguments: &str, input: &[u8]) -> Assert {
    Command::new(env!("CARGO_BIN_EXE_pallets"))
        .current_dir(folder)
        .args(arguments.split(' '))
        .write_stdin(input)
        .assert()
}

fn texts(ended: Assert) -> [String; 2] {
    [&ended.get_output().stdout, &ended.get_output().stderr].map(|bytes| String::from_utf8(bytes.clone()).unwrap())
}

fn runs(folder: &TempDir, arguments: &str) -> Vec<Value> {
    let [output, _] = texts(run(folder, &format!("simulate store --json {arguments}"), b"").success());
    serde_json::from_str::<Value>(&output).unwrap()["runs"].as_array().unwrap().clone()
}

#[test]
fn control_answers_each_line_before_it_gets_the_next() {
    let folder = folder_with(&[]);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_pallets"));
    command.current_dir(&folder).args(["control", "store"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (requests, moves) in [("9", "9E"), ("", "10E"), ("-", "11E")] {
        writeln!(child.stdin.as_ref().unwrap(), "{requests}").unwrap();
        assert!(answers.next().unwrap().unwrap().split(',').contains(&moves));
    }
    assert!(child.wait().unwrap().success());
    assert!(answers.next().is_none());
}

#[test]
fn control_names_a_bad_line_and_goes_on_with_the_good_requests() {
    let folder = folder_with(&[]);
    let [clean, _] = texts(run(&folder, "control --work 1 store", b"9\n\n\n5\n\n\n").success());
    let endless = "1 ".repeat(1 << 20);
    let input = [b"x 9 13\r\n10\n\xFF\n5 # the fifth\n#N/A,3\n", endless.as_bytes()].concat();
    let [output, told] = texts(run(&folder, "control --work 1 store", &input).code(2));
    assert_eq!(output, clean);
    let causes = [
        "1: there is no pallet \"x\"",
        "1: there is no pallet \"13\"",
        "2: there is no pallet \"10\"",
        "3: this is not",
        "5: \"#N/A\"",
        "6: it is longer",
    ];
    assert!(
        told.lines().zip_eq(causes).all(|(line, cause)| line.starts_with(&format!("pallets: line {cause}"))),
        "{told}"
    );
}

#[test]
fn no_part_of_a_refused_word_is_a_request() {
    let folder = folder_with(&[]);
    let [clean, _] = texts(run(&folder, "control --work 1 store", b"5\n\n\n").success());
    for length in [1023, 1024, 1025, 1026, 2050] {
        let input = format!("{}9 5\n\n\n", "x".repeat(length));
        assert_eq!(texts(run(&folder, "control --work 1 store", input.as_bytes()).code(2))[0], clean);
    }
}

#[test]
fn a_store_that_cannot_run_is_refused_with_the_cause() {
    for (store, cause) in [
        ("3x4", "needs Motion:"),
        ("2x2 Empty: Motion: block", "no empty cell"),
        ("3x4 1 Motion: block", "no requests"),
    ] {
        for command in ["control store", "simulate store --rate 1"] {
            let [_, told] = texts(run(&folder_with(&[("store", store.as_bytes())]), command, b"").code(2));
            assert!(told.contains(cause), "{told}");
        }
    }
    for options in [
        "",
        " --rate 0",
        " --rate nan",
        " --rate 0,5",
        " --rate 1 --log log",
        " --rate 1 --empty 13",
        " --rate 1 --requests 0",
    ] {
        run(&folder_with(&[]), &format!("simulate store{options}"), b"").code(2).stdout("");
    }
}

#[test]
fn a_log_gives_the_same_figures_however_it_was_saved() {
    let clean = runs(&folder_with(&[]), "--log log");
    assert_eq!([&clean[0]["requests"], &clean[0]["warm_up"], &clean[0]["rate"]], [&json!(3), &json!(0), &Value::Null]);
    let saved = [
        "Orders of Monday\n\nPallet;Customer;STEP\n8;\"a;b\nc\";20\n;;\n9;c;0\n8.0;d;20,00",
        "\"step\"\t\"pallet\"\r0\t 9\r20\t8\r20\t08\r",
    ];
    let spellings = mangle::spellings(LOG).into_iter().map(|(_, bytes)| bytes);
    for bytes in spellings.chain(saved.map(Vec::from)) {
        assert_eq!(runs(&folder_with(&[("log", &bytes)]), "--log log"), clean, "{bytes:?}");
    }
    for (log, cause) in [
        ("0,9\n", "line 1: no row names the columns"),
        ("step,pallet\n", "no request"),
        ("step,pallet\r\n\r\n0,9\r\n1,#N/A", "line 4: a pallet must"),
        ("step,pallet\r0,9\r1.5,9", "line 3: a step must"),
        ("step,pallet\n1.000,9", "line 2: a step must"),
        ("step,pallet\n0,10", "line 2: there is no pallet \"10\""),
        ("step,pallet\n0", "line 1: the log has no request"),
        ("step,pallet,note\n0,1,\"rush\n4,9,\n", "line 2: a quote is not closed"),
        ("step,pallet,note\n0,1,\"rush\n4,9,\n5,9,\"late\n", "line 2: a quote is not closed"),
        ("step,pallet\n0,1\n1,020,5", "line 3: this row has 3 fields"),
    ] {
        let [_, told] = texts(run(&folder_with(&[("log", log.as_bytes())]), "simulate store --log log", b"").code(2));
        assert!(told.contains(cause), "{told}");
    }
}

#[test]
fn fuzzed_logs_get_a_table_or_an_error_with_its_line() {
    for log in mangle::mutations(LOG).take(150) {
        let ended = run(&folder_with(&[("log", &log)]), "simulate store --work 0 --log log", b"");
        let status = ended.get_output().status.code();
        let [table, told] = texts(ended);
        assert!(
            (status == Some(0) && table.starts_with("The log has")) || (status == Some(2) && told.contains(": line ")),
            "{told}"
        );
    }
}

#[test]
fn idle_steps_take_no_time_and_added_holes_spare_the_pallets_of_the_log() {
    let folder = folder_with(&[("log", b"step,pallet\n0,9\n1000000000000,1\n")]);
    assert_eq!(runs(&folder, "--log log --empty 10,1").iter().map(|run| &run["empty"]).collect_vec(), [1, 10]);
    run(&folder, "simulate store --log log --empty 11", b"").code(2);
}

#[test]
fn a_table_shows_that_more_holes_wait_less_and_says_when_a_store_cannot_keep_up() {
    let folder = folder_with(&[("store", b"6x8 Doors: 44 Motion: block")]);
    let options = "--rate 3,0.1 --empty 1,6 --requests 300 --work 0";
    let table = runs(&folder, options);
    assert_eq!(table, runs(&folder, options));
    assert_ne!(table, runs(&folder, &format!("{options} --seed 1")));
    let keys = table.iter().map(|run| json!([run["rate"], run["empty"], run["interval"].is_array()])).collect_vec();
    assert_eq!(keys[1..], [json!([0.1, 6, true]), json!([3.0, 1, false]), json!([3.0, 6, false])]);
    assert!(table[0]["mean_wait"].as_f64().unwrap() > 2.0 * table[1]["mean_wait"].as_f64().unwrap());
    let [text, _] = texts(run(&folder, &format!("simulate store {options}"), b"").success());
    assert!(
        text.ends_with(
            "At a rate of 3 the store can't keep up with 1 empty cell, or with 6 empty cells: requests pile up.\n"
        ),
        "{text}"
    );
}

#[test]
fn a_store_is_said_to_fall_behind_only_if_its_backlog_grows() {
    let folder = folder_with(&[("store", b"20x20 Doors: 390 Empty: 1 9 20 44 390 Motion: block Handling: 2")]);
    let capacity = runs(&folder, "--rate 1 --requests 1 --work 0")[0]["capacity"].as_f64().unwrap();
    let rates = [0.5, 0.9, 3.0].map(|load| load * capacity);
    let table = runs(&folder, &format!("--rate {} --work 0 --requests 600", rates.iter().join(",")));
    assert_eq!(table.iter().map(|run| &run["keeps_up"]).collect_vec(), [true, true, false], "{table:?}");

    // A small store serves far more at a longer backlog.
    let folder = folder_with(&[("store", b"4x5 Empty: 1 2 5 Motion: parallel")]);
    let level = &runs(&folder, "--rate 0.6 --work 0 --requests 4000 --save-waits waits")[0];
    assert!(level["capacity"].as_f64().unwrap() < 0.5 && level["keeps_up"] == true, "{level}");
    let rows = fs::read_to_string(folder.path().join("waits")).unwrap();
    let waits = rows.lines().skip(1).map(|row| row.split(',').nth(8).unwrap().parse::<u64>().unwrap()).collect_vec();
    let [first, second] = [&waits[..2000], &waits[2000..]].map(|half| half.iter().sum::<u64>());
    assert!(second < first + first / 5);

    let logged = &runs(&folder_with(&[]), "--log log")[0];
    assert!(logged["keeps_up"].is_null() && logged["interval"].is_null());
}

#[test]
fn a_store_whose_robots_are_shut_in_ends_its_simulation() {
    let store = b"3x4 Walls: 5-8 Doors: 4 12 Empty: 3 4 9-12 Robots: 9";
    let folder = folder_with(&[("store", store), ("log", b"step,pallet\n0,1\n")]);
    let [_, told] = texts(run(&folder, "simulate store --rate 0.1 --requests 20", b"").code(2));
    assert!(told.contains("no pallet that can reach a door"), "{told}");
    let [table, _] = texts(run(&folder, "simulate store --log log --output page.html", b"").success());
    assert!(table.contains("leave out 1 request") && !table.contains("NaN"), "{table}");
}

#[test]
fn searching_shortens_the_wait() {
    let folder = folder_with(&[("store", b"7x13 Doors: 85 Motion: block")]);
    let log = (0..300).map(|number| format!("{},{}\n", number * 10 / 3, 1 + number * 37 % 77)).join("");
    fs::write(folder.path().join("log"), format!("step,pallet\n{log}")).unwrap();
    let [hasty, searched] = [0, 1]
        .map(|work| runs(&folder, &format!("--log log --empty 8 --work {work}"))[0]["mean_wait"].as_f64().unwrap());
    assert!(searched < 0.96 * hasty, "{searched} and {hasty}");
}

#[test]
fn a_page_replaces_no_input_and_leaves_no_draft() {
    let folder = folder_with(&[]);
    for output in ["store", "log", "nowhere/page.html"] {
        run(&folder, &format!("simulate store --log log --output {output}"), b"").code(2).stdout("");
    }
    run(&folder, "simulate store --log log --output page.html", b"").success();
    assert!(fs::read_to_string(folder.path().join("page.html")).unwrap().contains("<svg"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
    assert_eq!(fs::read_to_string(folder.path().join("log")).unwrap(), LOG);
}

#[test]
fn simulate_tries_each_number_of_robots_and_says_how_much_they_work() {
    // The robot starts under pallet 9. It lifts, drives three cells and sets down, and so works in five steps of five.
    let folder = folder_with(&[("store", b"3x4 Empty: 10 11 12 Robots: 9"), ("log", b"step,pallet\n0,9\n")]);
    let alone = &runs(&folder, "--log log")[0];
    assert_eq!(
        [&alone["robots"], &alone["mean_wait"], &alone["robot_utilisation"]],
        [&json!(1), &json!(5.0), &json!(1.0)]
    );
    let [commands, _] = texts(run(&folder, "control --work 1 store", b"9\n\n\n\n\n").success());
    assert_eq!(commands, "U\nE\nE\nE\nD\n");

    // It places them in a store that names neither robots nor a motion.
    let log = (0..150).map(|request| format!("{},{}\n", 60 * request, 1 + request * 17 % 40)).join("");
    let folder =
        folder_with(&[("store", b"6x8 Doors: 44 Empty: 41-48"), ("log", format!("step,pallet\n{log}").as_bytes())]);
    let table = runs(&folder, "--log log --robots 4,1 --empty 4,8 --work 0");
    let figures = |key: &str| table.iter().map(|run| run[key].as_f64().unwrap()).collect_vec();
    assert_eq!([figures("robots"), figures("empty")], [[1.0, 1.0, 4.0, 4.0], [4.0, 8.0, 4.0, 8.0]]);
    for key in ["mean_wait", "robot_utilisation"] {
        assert!(figures(key)[2] < figures(key)[0] && figures(key)[3] < figures(key)[1], "{key}");
    }
    let [_, told] = texts(run(&folder, "simulate store --log log --robots 48", b"").code(2));
    assert!(told.contains("room for 1 to 47 robots, and not for 48"));
}

#[test]
fn robots_that_are_placed_obey_the_rules_of_robots_that_are_named() {
    let folder = folder_with(&[("store", b"3x4 Empty: 10 11 12 Handling: 5 Goal: wait")]);
    assert_eq!(runs(&folder, "--log log --robots 2 --work 0")[0]["unserved"], 0);
    let folder = folder_with(&[("store", b"40x40"), ("log", b"step,pallet\n0,1599\n")]);
    assert_eq!(runs(&folder, "--log log --robots 1000 --work 0")[0]["robots"], 1000);
    let [_, told] = texts(run(&folder, "simulate store --log log --robots 1001", b"").code(2));
    assert!(told.contains("limited to 1000"), "{told}");
}
