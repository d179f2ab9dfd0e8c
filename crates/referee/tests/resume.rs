//! Appeals, late entries and stopped tournaments.

mod common;

use common::{column, players, zipped, Desk, WIN_IN_PYTHON as WIN};
use serde_json::json;

/// A class of three with its record, `all`. A run's `seconds` show whether it was played again.
fn first_round() -> (Desk, serde_json::Value) {
    let desk = Desk::new();
    desk.write("class/ana.py", WIN);
    desk.write("class/ben.py", format!("print('0 1')\n{WIN}"));
    desk.write("class/dan.py", "exit(1)");
    let report = desk.json("tournament --json --memory-limit 200 --record all --entries class two builtin:dumb", 1);
    (desk, report)
}

#[test]
fn only_new_and_changed_entries_play_and_the_result_is_that_of_a_whole_run() {
    let (desk, before) = first_round();
    desk.write("class/dan.py", WIN);
    desk.write("class/late.py", "held = b'x' * (300 << 20)");
    std::fs::rename(desk.0.path().join("two"), desk.0.path().join("moved")).unwrap();
    let told = desk.stderr("tournament --resume all --save-json after", 1);
    let after = serde_json::from_str(&desk.read("after")).unwrap();
    for name in ["ana.py", "ben.py", "builtin:dumb"] {
        let run = |report| {
            ["turns", "seconds", "miss_causes", "peak_kib"].map(|key| players(report)[name]["sets"][0][key].to_string())
        };
        assert_eq!(run(&after), run(&before));
    }
    let whole = desk.json("tournament --json --memory-limit 200 --entries class moved builtin:dumb", 1);
    for key in ["name", "place", "points", "program"] {
        assert_eq!(column(&after["players"], key), column(&whole["players"], key));
    }
    assert_eq!(players(&after)["late.py"]["sets"][0]["verdict"], "MLE");
    for line in [
        "played dan.py, late.py\n",
        "dan.py moved from 0 to 100 points",
        "ben.py moved from 75 to 60",
        "late.py is new",
    ] {
        assert!(told.contains(line) && !told.contains("ana.py moved"), "{told}");
    }
    assert!(desk.stderr("tournament --resume all", 1).contains("played nobody\nreferee: nobody's points moved"));
}

#[test]
fn a_download_that_is_packed_anew_is_unchanged_and_an_entry_that_left_is_not_lost() {
    let (desk, _) = first_round();
    desk.write("again.zip", zipped([("ana.py", WIN)]));
    let told = desk.stderr("tournament --resume all --entries again.zip", 0);
    assert!(told.contains("played nobody") && told.contains("ben.py had 75 points, and is no longer"), "{told}");
    assert!(desk.stderr("tournament --resume all --entries class", 1).contains("kept the results of 4 players"));
}

#[test]
fn the_same_command_may_be_typed_again_but_no_other_boards_or_limits() {
    let (desk, _) = first_round();
    desk.write("other", "1\n1 1\n1 0 0 0 0\n#\n");
    let record = desk.read("all");
    for options in
        ["other", "--seed 3", "--set bay", "--time-limit 2", "--memory-limit 99", "--judge jutge", "--html all"]
    {
        desk.stdout(&format!("tournament --resume all {options}"), 2);
    }
    assert_eq!(desk.read("all"), record);
    let again =
        "tournament --time-limit 10 --memory-limit 200 --record all --entries class two builtin:dumb --resume all";
    assert!(desk.stderr(again, 1).contains("played nobody"));
}

#[test]
fn a_record_that_was_cut_anywhere_is_finished_or_refused() {
    let (desk, before) = first_round();
    let record = desk.read("all");
    let boards_end = record.find("{\"set\":{").unwrap();
    for length in (boards_end..record.len()).step_by(701).chain([record.len() - 2]) {
        desk.write("cut", &record[..length]);
        let after = desk.json("tournament --json --resume cut", 1);
        assert_eq!(column(&after["players"], "points"), column(&before["players"], "points"));
        assert!(desk.stderr("tournament --resume cut", 1).contains("played nobody"));
    }
    desk.write("cut", &record[..boards_end - 5]);
    assert!(desk.stderr("tournament --resume cut", 2).contains("does not hold the boards"));
}

#[test]
fn a_stopped_resume_leaves_the_record_whole_and_can_be_finished() {
    let (desk, _) = first_round();
    let record = desk.read("all");
    desk.write("slow", format!("[ -e started ] || {{ echo > started; sleep 600; }}; {}", common::WIN));
    desk.interrupt("tournament --resume all 'sh slow'", || !desk.read("started").is_empty());
    assert_eq!(desk.read("all"), record);
    desk.write("all", desk.read("all.partial"));
    assert!(desk.stderr("tournament --resume all", 2).contains("name that player again"));
    let after = desk.json("tournament --json --resume all 'sh slow'", 1);
    assert_eq!(json!([after["interrupted"], players(&after)["sh slow"]["sets_passed"]]), json!([false, 1]));
}

#[test]
fn an_older_record_is_refused_with_its_reason_and_stays() {
    let desk = Desk::new();
    desk.write("old", include_str!("data/version-2.jsonl"));
    assert!(desk.stderr("tournament --resume old", 2).contains("older referee"));
    assert_eq!(desk.read("old"), include_str!("data/version-2.jsonl"));
}
