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

#[test]
fn an_appeal_after_feedback_plays_the_contests_own_boards() {
    let desk = Desk::new();
    desk.write("class/ana.py", include_str!("../players/hunter.py"));
    let turns = |options: &str| {
        desk.json(&format!("tournament --json --feedback pages {options}"), 0)["players"][0]["sets"][0]["turns"].clone()
    };
    let before = turns("--set pond --record all --entries class");
    desk.write("class/ana.py", format!("{}# reread", desk.read("class/ana.py")));
    assert_eq!(turns("--resume all"), before);
}

/// In this record `ana.py` has played the contest's boards, and `late.py` fresh ones.
#[test]
fn fresh_results_stay_and_a_change_after_older_feedback_is_in_doubt() {
    let desk = Desk::new();
    let home = desk.0.path().display().to_string();
    desk.write("all", include_str!("data/version-4-fresh.jsonl").replace("HOME", &home));
    let [ana, late] = ["ana", "late"].map(|name| format!("{}# {name}\n", include_str!("data/sweeper.txt")));
    desk.write("class/ana.py", &ana);
    desk.write("class/late.py", &late);
    let turns = |options: &str, status: i32| {
        let ranked = players(&desk.json(&format!("tournament --json --resume all --feedback pages {options}"), status));
        ranked
            .into_iter()
            .map(|(name, player)| (name, player["sets"][0]["turns"].clone()))
            .collect::<serde_json::Value>()
    };
    let stored = turns("", 0);
    assert_eq!(stored, json!({ "ana.py": 31, "late.py": 35 }));
    desk.write("class/late.py", format!("{late}# changed"));
    desk.write("class/new.py", format!("{late}# new"));
    for _ in 0..2 {
        assert_eq!(turns("", 1), json!({ "ana.py": 31, "late.py": null, "new.py": null }));
    }
    assert!(desk.stderr("tournament --resume all", 1).contains("type --student \"new.py\""));
    desk.write("class/late.py", &late);
    assert_eq!(turns("--student new.py", 0), json!({ "ana.py": 31, "late.py": 35, "new.py": 31 }));
    assert_eq!(turns("--student late.py", 0)["late.py"], 31);
}

#[test]
fn a_named_student_plays_again() {
    let (desk, _) = first_round();
    assert!(desk
        .stderr("tournament --resume all --student dan.py --student ana.py", 1)
        .contains("played ana.py, dan.py\n"));
    assert!(desk.stderr("tournament --resume all --student eve", 2).contains("no student called \"eve\""));
}

#[test]
fn a_resume_changes_nobodys_name_or_presence_and_leaves_no_outdated_page() {
    let desk = Desk::new();
    for name in ["class/Ana_1_assignsubmission_file/a.py", "class/O'Neil & co/a.py", "project/a.py"] {
        desk.write(name, WIN);
    }
    let names =
        |options: &str| players(&desk.json(&format!("tournament --json {options}"), 0)).into_keys().collect::<Vec<_>>();
    let first = names("--record all --feedback class/pages --entries class two zoe=project");
    assert_eq!(names("--resume all"), first);
    for name in ["class/Ana_2_assignsubmission_file/a.py", "late/ivo.py"] {
        desk.write(name, include_str!("../players/hunter.py"));
    }
    desk.write("class/pages/notes.html", desk.read("class/pages/zoe.html").replace("zoe", "of another class"));
    std::fs::remove_dir_all(desk.0.path().join("class/O'Neil & co")).unwrap();
    let second = names("--resume all --feedback class/pages class late");
    assert_eq!(second, ["Ana", "class/Ana (2)", "late/ivo.py", "zoe"]);
    let pages = desk.shell("ls class/pages").env("LC_ALL", "C").output().unwrap().stdout;
    assert_eq!(
        String::from_utf8(pages).unwrap(),
        "Ana.html\nclass_Ana (2).html\nlate_ivo.py.html\nnotes.html\nzoe.html\n"
    );
}

#[test]
fn a_record_that_has_lost_any_line_gives_the_same_points_or_is_refused() {
    let (desk, before) = first_round();
    let record = desk.read("all");
    for lost in 1..record.lines().count() {
        let kept = record.split_inclusive('\n').enumerate().filter(|&(number, _)| number != lost);
        desk.write("cut", kept.map(|(_, line)| line).collect::<String>());
        let output = desk.referee("tournament --json --resume cut").output().unwrap();
        if output.status.code() != Some(2) {
            let after: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
            let turns = |report| {
                players(report).into_values().map(|player| player["sets"][0]["turns"].clone()).collect::<Vec<_>>()
            };
            assert_eq!(turns(&after), turns(&before), "line {lost}");
        }
    }
}

#[test]
fn grades_carry_the_sites_id_and_feedback_goes_back_as_moodle_takes_it() {
    let desk = Desk::new();
    desk.write("class.zip", zipped([("Team_1_41_assignsubmission_file/a.py", WIN), ("own.py", WIN)]));
    for _ in 0..2 {
        let report = desk.json("tournament --json --entries class.zip --feedback pages.zip --save-xlsx book two", 0);
        assert_eq!(column(&report["players"], "site_id"), json!(["41", null]));
    }
    assert!(desk.gradebook("book").contains("<t>41</t>"));
    let mut pages = zip::ZipArchive::new(std::fs::File::open(desk.0.path().join("pages.zip")).unwrap()).unwrap();
    let page = std::io::read_to_string(pages.by_name("Team 1_41_assignsubmission_file_/feedback.html").unwrap());
    assert!(page.unwrap().contains("feedback: Team_1") && pages.len() == 2);
    assert!(desk.stderr("tournament --entries class.zip --feedback class.zip two", 2).contains("would be overwritten"));
}

#[test]
fn records_from_version_3_on_are_resumed_with_their_results() {
    let desk = Desk::new();
    for stored in [
        include_str!("data/version-3.jsonl"),
        include_str!("data/version-4.jsonl"),
        include_str!("data/version-5.jsonl"),
    ] {
        desk.write("old", stored);
        assert!(desk.stderr("tournament --resume old", 1).contains("kept the results of 2 players, and played nobody"));
    }
}
