//! Tournaments, comparisons and records, through the command.

mod common;

use common::{column, Desk};
use serde_json::json;

#[test]
fn a_bare_program_plays_the_built_in_sets() {
    let desk = Desk::new();
    desk.write_executable("jug.x", format!("#!/bin/sh\nexec '{}' opponent hunt\n", env!("CARGO_BIN_EXE_referee")));
    assert_eq!(desk.stdout("jug.x", 0).lines().filter(|line| line.contains(" turns (")).count(), 10);
}

#[test]
fn a_tournament_awards_points_with_ties_and_failures() {
    let desk = Desk::new();
    desk.write("sharp", r"printf '0 0\nFIN\n0 2\nFIN\n'");
    let players = "a=builtin:dumb b=builtin:dumb 'sharp=sh sharp' c=builtin:dumb false";
    let ranked = &desk.json(&format!("tournament --json two two -- {players}"), 1)["players"];
    assert_eq!(column(ranked, "name"), json!(["sharp", "a", "b", "c", "false"]));
    assert_eq!(column(ranked, "chiqui_points"), json!([8, 6, 6, 6, 0]));
    assert_eq!(column(ranked, "place"), json!([1, 2, 2, 2, 5]));
    assert_eq!(column(ranked, "points"), json!([100, 80, 80, 80, 0]));
}

#[test]
fn names_and_output_stay_text() {
    let desk = Desk::new();
    desk.write("=1+1", common::TWO_BOARDS);
    let csv = desk.stdout("tournament --csv =1+1 -- '@a,\"b=builtin:dumb'", 0);
    assert_eq!(csv.lines().nth(1), Some("1,\"'@a,\"\"b\",100,1,'=1+1,OK,4,1,1,,,,final,,,"));
    desk.write("player", r"printf '\033[2J' >&2; printf '\033[2J\n'");
    let output = desk.referee("tournament two -- '\x1B[2J=sh player'").output().unwrap();
    let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(!shown.contains('\x1B') && shown.contains("stderr: \\u{1b}[2J"), "{shown}");
}

#[test]
fn compare_says_better_worse_or_cannot_tell() {
    let desk = Desk::new();
    desk.write("set", desk.stdout("generate --rows 8 --cols 8 --fleet 0,1,1,1,0 --boards 40 --seed 1", 0));
    let overall =
        |players: &str, status| desk.stdout(&format!("compare {players}"), status).lines().last().unwrap().to_string();
    assert!(overall("set -- builtin:density builtin:dumb", 0).ends_with("better"));
    assert!(overall("set -- builtin:dumb builtin:hunt", 0).ends_with("worse"));
    assert!(overall("set -- builtin:hunt builtin:hunt", 0).ends_with("no practical difference on these boards"));
    assert!(overall("set -- builtin:hunt false", 1).ends_with("no board that both passed"));
    desk.write("sharp", r"printf '0 0\nFIN\n0 2\nFIN\n'");
    assert!(overall("two -- builtin:dumb 'sh sharp'", 0).ends_with("more boards needed"));
}

#[test]
fn a_record_of_each_released_version_opens_whole() {
    let desk = Desk::new();
    for (stored, games) in [
        (include_str!("data/version-1.jsonl"), 2),
        (include_str!("data/version-2.jsonl"), 3),
        (include_str!("data/version-2-refused.jsonl"), 3),
        (include_str!("data/version-3.jsonl"), 3),
    ] {
        desk.write("old.jsonl", stored);
        desk.stdout("replay old.jsonl", 0);
        let page = desk.read("old.html");
        assert_eq!(page.matches("\"shots\":[").count(), games);
        assert!(page.contains("FIN came too early") && page.contains("\"is_last_refused\":true"));
    }
}

#[test]
fn a_record_cut_in_mid_line_keeps_its_games_and_a_newer_one_is_refused() {
    let desk = Desk::new();
    let stored = include_str!("data/version-1.jsonl");
    desk.write("cut", &stored[..stored.len() - 20]);
    desk.stdout("replay cut", 0);
    assert_eq!(desk.read("cut.html").matches("\"shots\":[").count(), 2);
    desk.write("newer", stored.replace("\"version\":1", "\"version\":6"));
    let message = "referee: \"newer\": line 1: the record has version 6; this referee reads up to 5\n";
    desk.referee("replay newer").assert().code(2).stderr(message);
}

#[test]
fn recording_never_destroys_an_input_or_an_older_record() {
    let desk = Desk::new();
    desk.stdout("play --record ./two two -- builtin:dumb", 2);
    assert_eq!(desk.read("two"), common::TWO_BOARDS);
    desk.write("record", "older");
    desk.stdout("play --record record two -- ./missing", 2);
    // The limit on a file's size stands in for a full disk.
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" play --record record -- builtin:hunt";
    assert_eq!(desk.shell(script).output().unwrap().status.code(), Some(2));
    assert_eq!(desk.read("record"), "older");
    desk.stdout("play --record record two -- builtin:dumb", 0);
    assert_eq!(desk.read("record").lines().count(), 7);
}

#[test]
fn a_tournament_writes_version_5() {
    let desk = Desk::new();
    let stored = include_str!("data/version-5.jsonl");
    desk.stdout("tournament --jobs 1 --record new two -- builtin:dumb 'quitter=echo FIN'", 1);
    let without_time = |record: &str| -> Vec<String> {
        record.lines().map(|line| line.split("\"seconds").next().unwrap().into()).collect()
    };
    assert_eq!(without_time(&desk.read("new")), without_time(stored));
}

#[test]
fn one_run_gives_every_report_and_each_tells_equal_names_apart() {
    let desk = Desk::new();
    let files = "--save-csv csv --save-json json --record record --html page";
    let table = desk.stdout(&format!("tournament {files} two two -- a=builtin:dumb a=builtin:hunt"), 0);
    for report in [table, desk.read("csv"), desk.read("json"), desk.read("record"), desk.read("page")] {
        assert!(report.contains("a #2") && report.contains("two #2"), "{report}");
    }
    desk.stdout("tournament --save-csv same --save-json same two -- builtin:dumb", 2);
}

#[test]
fn thirty_players_are_thirty_rows() {
    let table = Desk::new().stdout(&format!("tournament {} -- {}", "two ".repeat(10), "p=builtin:dumb ".repeat(30)), 0);
    assert!(table.lines().count() <= 34 && table.lines().all(|line| line.len() <= 80), "{table}");
}

#[test]
fn the_same_boards_given_again_do_not_narrow_the_interval() {
    let desk = Desk::new();
    desk.write("set", desk.stdout("generate --rows 8 --cols 8 --fleet 0,1,1,1,0 --boards 12 --seed 1", 0));
    let overall =
        |sets: &str| desk.json(&format!("compare --json {sets} -- builtin:hunt builtin:density"), 0)["overall"].clone();
    assert_eq!(overall("set set set set"), overall("set"));
}

#[test]
fn generate_names_the_seed_that_it_drew() {
    let desk = Desk::new();
    let command = "generate --rows 8 --cols 8 --fleet 0,1,1,1,0 --boards 3";
    let output = desk.referee(command).output().unwrap();
    let seed = String::from_utf8(output.stderr).unwrap().replace("referee: drawn with", "");
    assert_eq!(desk.stdout(&format!("{command} {seed}"), 0).as_bytes(), output.stdout);
}

#[test]
fn compare_gives_an_interval_on_the_built_in_sets_and_takes_one_of_them() {
    let desk = Desk::new();
    let overall = &desk.json("compare --json builtin:hunt builtin:dumb", 0)["overall"];
    assert!(overall["finding"] == "better" && overall["interval"][1].as_f64().unwrap() < 0.0, "{overall}");
    assert_eq!(
        column(&desk.json("compare --json --set pond builtin:hunt builtin:dumb", 0)["sets"], "name"),
        json!(["pond"])
    );
    assert_eq!(
        column(&desk.json("tournament --json --set bay builtin:hunt", 0)["players"][0]["sets"], "name"),
        json!(["bay"])
    );
}
