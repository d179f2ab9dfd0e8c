//! The command, its checker, and bad or oddly saved input.

#[path = "../../grid/tests/mangle/mod.rs"]
mod mangle;

use assert_cmd::assert::Assert;
use assert_cmd::Command;
use itertools::Itertools;
use pallets::{check, Instance, Rejection};
use serde_json::{json, Value};
use std::fs;

const INSTANCE: &str = "3x2\nRequest: 04, 03\n";
const PLAN: &str = "4S 3E\n4S\n";

fn pallets() -> Command {
    Command::new(env!("CARGO_BIN_EXE_pallets"))
}

fn stderr(ended: Assert) -> String {
    String::from_utf8(ended.get_output().stderr.clone()).unwrap()
}

fn object(ended: Assert) -> Value {
    serde_json::from_slice(&ended.get_output().stdout).unwrap()
}

fn checked(instance: &str, plan: &str) -> Assert {
    checked_with(&[], instance, plan)
}

fn checked_with(flags: &[&str], instance: &str, plan: &str) -> Assert {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, instance).unwrap();
    pallets().arg("check").args(flags).arg(file.path()).arg("-").write_stdin(plan).assert()
}

#[test]
fn the_plan_alone_goes_to_standard_output() {
    pallets().write_stdin(INSTANCE).assert().success().stdout("4S,3E,4S\n").stderr("3 moves, proven shortest\n");
}

#[test]
fn an_impossible_order_exits_with_1_and_says_why() {
    let message = "pallets: impossible order: pallet 1 cannot come out, since it sticks at cell 3 (row 1, column 3), where no empty cell can get ahead of it\n";
    pallets().write_stdin("1 4\n3 1\n").assert().code(1).stdout("").stderr(message);
}

#[test]
fn a_bad_instance_exits_with_2_and_names_the_line() {
    for (instance, message) in [
        ("3", "line 1: the input ends before the number of columns"),
        ("1001 2", "line 1: the number of rows must be a whole number from 1 to 1000, not \"1001\""),
        ("3 2\n1 7", "line 2: a requested cell must be a whole number from 1 to 6, not \"7\""),
        ("3 2\n1\nEmpty: 1", "line 3: cell 1 is both requested and empty"),
        ("3 2\n1\nEmpty: 2\n2", "line 4: cell 2 is listed as empty twice"),
        ("3 2\nEmpty: 2\nRequest: 1", "line 3: the requests must come before the empty cells"),
        ("3 2\n1\n01", "line 3: cell 1 is requested twice"),
        ("3 2\n6\n1", "line 2: cell 6 is the door, and holds no pallet"),
    ] {
        pallets().write_stdin(instance).assert().code(2).stderr(format!("pallets: {message}\n"));
    }
}

#[test]
fn the_checker_names_the_first_illegal_move() {
    for (plan, message) in [
        ("4\n4", "line 2: move 2 (4) is illegal: that cell is empty"),
        ("4N", "line 1: move 1 (4N) is illegal: there is no free cell that way"),
        ("4,3,5", "line 1: move 3 (5) is illegal: more than one way is free, so it needs a direction"),
        ("7W", "line 1: move 1 (7W) is illegal: there is no such cell"),
        ("4", "the plan ends after 1 move with 1 of 2 pallets retrieved; pallet 3 is due next"),
    ] {
        let first_line = stderr(checked(INSTANCE, plan).code(1)).lines().next().map(String::from);
        assert_eq!(first_line, Some(format!("pallets: invalid plan: {message}")));
    }
    checked(INSTANCE, "4Q").code(2);
}

#[test]
fn the_corrected_plan_of_example_f_is_valid() {
    checked("100x100 9900,9899,9898", "9900,9899,9900S,9898,9899E,9900S").success().stdout("valid: 6 moves\n");
}

#[test]
fn every_spelling_reads_the_same() {
    let instance = Instance::read("3 2 4 3".as_bytes()).unwrap();
    for (name, bytes) in mangle::spellings(INSTANCE) {
        assert_eq!(Instance::read(&bytes[..]).as_ref(), Ok(&instance), "{name}");
    }
    let roomy = Instance::read("3 2 4 3 Empty: 1 5".as_bytes()).unwrap();
    for (name, bytes) in mangle::spellings("3x2\nRequest: 04, 03\nEmpty: 5, 1\n") {
        assert_eq!(Instance::read(&bytes[..]).as_ref(), Ok(&roomy), "{name}");
    }
    for text in ["3 2 4 3 EMPTY:1,5", "3 2 request 4 3 empty 1 5", "3 x 2 Req : 4 3 Empty : 1 5"] {
        assert_eq!(Instance::read(text.as_bytes()).as_ref(), Ok(&roomy), "{text}");
    }
    for (name, bytes) in mangle::spellings(PLAN) {
        assert_eq!(check(&instance, &bytes[..]), Ok(3), "{name}");
    }
}

#[test]
fn fuzzed_instances_and_plans_get_sound_errors() {
    let instance = Instance::read(INSTANCE.as_bytes()).unwrap();
    for (text, plan) in mangle::mutations(INSTANCE).zip(mangle::mutations(PLAN)) {
        let mangled = Instance::read(&text[..]).inspect_err(|error| mangle::assert_sound(error, &text));
        match check(mangled.as_ref().unwrap_or(&instance), &plan[..]) {
            Err(Rejection::Unreadable(error)) => mangle::assert_sound(&error, &plan),
            Ok(moves) if mangled.is_err() => assert!(moves >= 3, "{plan:?}"),
            _ => {}
        }
    }
}

#[test]
fn a_failed_animation_leaves_the_older_page() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("instance", INSTANCE), ("good", PLAN), ("bad", "1Q"), ("page", "older")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    // The limit on a file's size stands in for a full disk.
    let animate = |limit: &str, plan: &str| {
        let script = format!("trap '' XFSZ; ulimit -f {limit}; exec \"$0\" animate instance {plan} --output page");
        Command::new("sh").current_dir(&folder).args(["-c", &script, env!("CARGO_BIN_EXE_pallets")]).assert()
    };
    let page = || fs::read_to_string(folder.path().join("page")).unwrap();
    animate("1000", "bad").code(2);
    animate("1", "good").code(2);
    assert_eq!(page(), "older");
    animate("1000", "good").success();
    assert!(page().ends_with("</html>"));
}

#[test]
fn an_invalid_plan_gets_a_page_beside_it_and_status_1() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("order.txt"), INSTANCE).unwrap();
    fs::write(folder.path().join("plan.txt"), "4 1").unwrap();
    pallets().current_dir(&folder).args(["animate", "order.txt", "plan.txt"]).assert().code(1);
    assert!(fs::read_to_string(folder.path().join("plan.html")).unwrap().contains("move 2 (1) is illegal"));
}

#[test]
fn the_checker_draws_the_cells_around_an_illegal_move() {
    let told = stderr(checked("4 9 1", "35 34 25 16W").code(1));
    let drawing = ["    5   6   7   8   9", "   14  15 [16] 17  18", "   23  24   .  26  27", "   32  33  34  35  36"];
    assert_eq!(told.lines().skip(2).collect::<Vec<_>>(), drawing);
}

#[test]
fn words_in_an_instance_are_answered_with_its_format() {
    for (text, word) in [("3x2\nRequest: pallet at 03", "\"pallet\""), ("3x2 3\nThanks", "\"Thanks\"")] {
        let told = stderr(pallets().write_stdin(text).assert().code(2));
        assert!(told.contains(word) && told.contains("3x2 Request: 3 1"), "{told}");
    }
}

#[test]
fn an_instance_may_be_typed_as_arguments() {
    pallets().args(["3x2", "4", "3"]).assert().success().stdout("4S,3E,4S\n");
    pallets().args(["--threads", "0", "3x2", "3"]).assert().code(2);
    assert!(stderr(pallets().args(["order.txt", "plan.txt"]).assert().code(2)).contains("pallets check"));
}

#[test]
fn json_carries_the_plan_and_the_verdict() {
    let planned = |text: &str| object(pallets().args(["--json", "--work", "0"]).write_stdin(text).assert().success());
    let departures = json!([{ "pallet": 4, "step": 1, "door": 6 }, { "pallet": 3, "step": 3, "door": 6 }]);
    let plan = json!(["4S", "3E", "4S"]);
    let expected =
        json!({ "plan": plan, "moves": 3, "lower_bound": 3, "proven": true, "departures": departures, "wait": 4 });
    assert_eq!(planned(INSTANCE), expected);
    assert_eq!(planned("10 10 1 2 3")["proven"], false);
    let valid = object(checked_with(&["--json"], INSTANCE, PLAN).success());
    assert_eq!(valid, json!({ "valid": true, "moves": 3, "cause": null, "departures": departures, "wait": 4 }));
    let cause = "line 1: move 2 (4) is illegal: that cell is empty";
    assert_eq!(
        object(checked_with(&["--json"], INSTANCE, "4 4").code(1)),
        json!({ "valid": false, "moves": 1, "cause": cause, "departures": [departures[0]], "wait": 1 })
    );
}

#[test]
fn no_request_is_lost_in_silence() {
    for (text, cause) in [
        ("3x4\nDoors: 9 12\n1 8\n", "no pallet is requested"),
        ("3 2", "no pallet is requested"),
        ("3,4\n1,2\n#N/A,8\n", "line 3: \"#N/A\" is a spreadsheet's error cell"),
        ("3;4\n1;#REF!;8\n", "line 2: \"#REF!\" is a spreadsheet's error cell"),
    ] {
        let told = stderr(pallets().write_stdin(text).assert().code(2).stdout(""));
        assert!(told.contains(cause), "{told}");
    }
}

#[test]
fn a_spreadsheets_file_reads_as_a_typed_one() {
    let clean = Instance::read("3 4 1 8 Doors: 9 12".as_bytes()).unwrap();
    for text in [
        "3;4;\r\n1;8;\r\n;;\r\nDoors:;9;12",
        "\"3\",\"4\"\n\"1\",\"8\"\n\"Doors:\",\"9\",\"12\"",
        "Monday's order\n3x4\n1 8\nDoors: 9 12",
    ] {
        assert_eq!(Instance::read(text.as_bytes()).as_ref(), Ok(&clean), "{text}");
    }
}

#[test]
fn generated_instances_repeat_by_seed_and_can_be_served() {
    let generate = |options: &str| pallets().arg("generate").args(options.split(' ')).assert();
    let text = |options: &str| String::from_utf8(generate(options).success().get_output().stdout.clone()).unwrap();
    for shape in ["--rows 4 --cols 5", "--rows 1 --cols 12"] {
        let options = format!("{shape} --requests 7 --empty 3 --seed 1");
        let lengths: Vec<usize> = text(&options).lines().map(|line| line.split(' ').count()).collect();
        assert_eq!(lengths, [2, 7, 1 + 3]);
        pallets().args(["--work", "1"]).write_stdin(text(&options)).assert().success();
    }
    let drawn = generate("--rows 9 --cols 9 --requests 9");
    let first = drawn.get_output().stdout.clone();
    let seed = stderr(drawn).split_whitespace().last().unwrap().to_string();
    generate(&format!("--rows 9 --cols 9 --requests 9 --seed {seed}")).stdout(first);
    generate("--rows 2 --cols 2 --requests 4").code(2).stdout("");
}

#[test]
fn comments_and_every_line_end_are_read() {
    let instance = Instance::read(INSTANCE.as_bytes()).unwrap();
    for (name, bytes) in mangle::spellings("# año 1, 2\n3x2 # 5\n4#6\n3\n#") {
        assert_eq!(Instance::read(&bytes[..]).as_ref(), Ok(&instance), "{name}");
    }
    assert_eq!(Instance::read(&b"# a\xF1o\r3 2\r4 3"[..]).as_ref(), Ok(&instance));
    for line_end in ["\n", "\r\n", "\r"] {
        assert_eq!(Instance::read(["# one", "3 2", "", "9"].join(line_end).as_bytes()).unwrap_err().line, 4);
    }
    assert_eq!(check(&instance, "4S # first\n3E 4S".as_bytes()), Ok(3));
}

#[test]
fn the_planners_json_is_a_plan() {
    let instance = Instance::read(INSTANCE.as_bytes()).unwrap();
    let planned = object(pallets().arg("--json").write_stdin(INSTANCE).assert());
    for (name, bytes) in mangle::spellings(&format!("{planned:#}")) {
        // JSON allows neither of these.
        if !["Ctrl-Z", "no-break spaces"].contains(&name) {
            assert_eq!(check(&instance, &bytes[..]), Ok(3), "{name}");
        }
    }
    assert!(pallets::animate(&instance, planned.to_string().as_bytes(), "title").is_ok());
    for (plan, code, message) in [
        (r#"{"plan": ["4S", "4S"]}"#, 1, "invalid plan: move 2 (4S) is illegal"),
        (r#"{"moves": 3}"#, 2, "missing field `plan`"),
        ("{\"plan\":\n[\"4Q\"]}", 2, "line 2: this is not a plan in JSON: a move is a cell's number"),
        (r#"{"plan": ["4S", "3E", "4S"]} {"#, 2, "trailing characters"),
    ] {
        let told = stderr(checked(INSTANCE, plan).code(code));
        assert!(told.contains(message), "{told}");
    }
    for plan in mangle::mutations(&planned.to_string()) {
        if let Err(Rejection::Unreadable(error)) = check(&instance, &plan[..]) {
            mangle::assert_sound(&error, &plan);
        }
    }
}

#[test]
fn a_batch_has_a_line_for_each_file_in_order_and_the_gravest_status() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("slow", "12 12 1 77 30 5"), ("a \"b\"", INSTANCE), ("impossible", "1 4 1"), ("bad", "3 2 9")]
    {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let batch = |files: &[&str], code: i32| -> Vec<Value> {
        let ended = pallets()
            .current_dir(&folder)
            .args(["batch", "--work", "20", "--jobs", "2"])
            .args(files)
            .assert()
            .code(code);
        let text = String::from_utf8(ended.get_output().stdout.clone()).unwrap();
        let lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect_vec();
        assert_eq!(lines.iter().map(|line| line["name"].as_str().unwrap()).collect_vec(), files);
        assert!(lines.iter().all(|line| line["seconds"].is_f64()));
        lines
    };
    let lines = batch(&["slow", "a \"b\""], 0);
    let alone = object(pallets().current_dir(&folder).args(["--json", "--work", "20", "slow"]).assert());
    assert!(alone.as_object().unwrap().iter().all(|(key, value)| lines[0][key] == *value));
    assert!(batch(&["impossible", "slow"], 1)[0]["error"].as_str().unwrap().contains("impossible order"));
    let lines = batch(&["bad", "missing", "impossible", "a \"b\""], 2);
    assert!(lines[0]["error"].as_str().unwrap().contains("line 1"));
    assert_eq!(lines[3]["moves"], 3);
}

#[test]
fn generate_gives_orders_and_holes_a_shape() {
    let text = |options: &str| {
        let ended =
            pallets().args(format!("generate --rows 3 --cols 4 --seed 1 {options}").split(' ')).assert().success();
        String::from_utf8(ended.get_output().stdout.clone()).unwrap()
    };
    assert_eq!(text("--requests 3 --pattern far"), "3 4\n1 2 5\n");
    assert_eq!(text("--requests 3 --pattern far --sequence nearest"), "3 4\n2 5 1\n");
    assert_eq!(text("--requests 2 --pattern near --empty 2 --empty-pattern far"), "3 4\n8 11\nEmpty: 1 12\n");
    assert_eq!(text("--requests 2 --pattern near --empty-pattern far --filled-doors"), "3 4\n8 11\nEmpty: 1\n");
    let cells = |options: &str| {
        text(options).split_whitespace().skip(2).map(|word| word.parse::<usize>().unwrap() - 1).collect_vec()
    };
    assert!(cells("--requests 3 --pattern rows").iter().map(|cell| cell / 4).all_equal());
    assert!(cells("--requests 2 --pattern aisles").iter().map(|cell| cell % 4).all_equal());
}

#[test]
fn the_files_of_each_released_version_still_open() {
    let files = ["tests/data/instance-version-1.txt", "tests/data/plan-version-1.txt"];
    let holes = ["tests/data/instance-version-2.txt", "tests/data/plan-for-version-2.txt"];
    for files in [files, holes] {
        let moves = fs::read_to_string(files[1]).unwrap().split(',').count();
        pallets().arg("check").args(files).assert().success().stdout(format!("valid: {moves} moves\n"));
    }
    let generated = pallets().args("generate --rows 9 --cols 7 --requests 5 --empty 3 --seed 4".split(' ')).assert();
    generated.stdout(fs::read(holes[0]).unwrap());
}

#[test]
fn a_stored_instance_with_every_part_opens_with_its_plan_in_steps() {
    let files = ["tests/data/instance-with-floor.txt", "tests/data/plan-in-steps.txt"];
    pallets().arg("check").args(files).assert().success().stdout("valid: 1 steps, 2 moves\n");
    let files = ["tests/data/instance-version-3.txt", "tests/data/plan-version-3.json"];
    pallets().arg("check").args(files).assert().success().stdout("valid: 6 steps, 21 moves\n");
}

#[test]
fn a_stored_instance_with_a_goal_and_a_stored_log_open() {
    let files = ["tests/data/instance-version-4.txt", "tests/data/plan-version-4.txt"];
    pallets().arg("check").args(files).assert().success();
    let arguments = "simulate - --json --work 0 --log tests/data/log-version-1.csv".split(' ');
    let ended = pallets().args(arguments).write_stdin("3x4 Empty: 10 11 12 Motion: block").assert().success();
    let run = &serde_json::from_slice::<serde_json::Value>(&ended.get_output().stdout).unwrap()["runs"][0];
    assert_eq!([&run["requests"], &run["unserved"]], [4, 0]);
}
