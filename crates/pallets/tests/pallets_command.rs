//! The command, its checker, and bad or oddly saved input.

#[path = "../../grid/tests/mangle/mod.rs"]
mod mangle;

use assert_cmd::assert::Assert;
use assert_cmd::Command;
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
    let message = "pallets: impossible order: pallet 1 cannot pass pallet 2 in a store one cell wide\n";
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
    for (text, word) in [("3x2\nRequest: pallet at 03", "\"pallet\""), ("Example A\n3x2 3", "\"Example\"")] {
        let told = stderr(pallets().write_stdin(text).assert().code(2));
        assert!(told.contains(word) && told.contains("3x2 Request: 3 1"), "{told}");
    }
}

#[test]
fn an_instance_may_be_typed_as_arguments() {
    pallets().args(["3x2", "4", "3"]).assert().success().stdout("4S,3E,4S\n");
    assert!(stderr(pallets().args(["order.txt", "plan.txt"]).assert().code(2)).contains("pallets check"));
}

#[test]
fn json_carries_the_plan_and_the_verdict() {
    let planned = |text: &str| object(pallets().args(["--json", "--work", "0"]).write_stdin(text).assert().success());
    assert_eq!(planned(INSTANCE), json!({ "plan": ["4S", "3E", "4S"], "moves": 3, "lower_bound": 3, "proven": true }));
    assert_eq!(planned("3 2"), json!({ "plan": [], "moves": 0, "lower_bound": 0, "proven": true }));
    assert_eq!(planned("10 10 1 2 3")["proven"], false);
    let valid = object(checked_with(&["--json"], INSTANCE, PLAN).success());
    assert_eq!(valid, json!({ "valid": true, "moves": 3, "cause": null }));
    let cause = "line 1: move 2 (4) is illegal: that cell is empty";
    assert_eq!(
        object(checked_with(&["--json"], INSTANCE, "4 4").code(1)),
        json!({ "valid": false, "moves": 1, "cause": cause })
    );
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
#[allow(unsafe_code)]
fn an_interrupt_ends_the_search_and_the_plan_is_written() {
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};
    const ORDER: &str = "30 30 1 77 412 630 255 18 809";
    let mut command = Command::new(env!("CARGO_BIN_EXE_pallets"));
    command.args(["--budget-ms", "60000", ORDER]).stdout(Stdio::piped());
    let reset_interrupt = || {
        // SAFETY: `signal` may be called between fork and exec.
        unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
        Ok(())
    };
    // SAFETY: the closure only calls `signal`. A test run in the background would hand down an ignored interrupt.
    let child = unsafe { command.pre_exec(reset_interrupt) }.spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    let ended = child.wait_with_output().unwrap();
    assert!(ended.status.success());
    assert!(check(&Instance::read(ORDER.as_bytes()).unwrap(), &ended.stdout[..]).is_ok());
}

#[test]
fn the_files_of_format_version_1_still_open() {
    let files = ["tests/data/instance-version-1.txt", "tests/data/plan-version-1.txt"];
    let moves = fs::read_to_string(files[1]).unwrap().split(',').count();
    pallets().arg("check").args(files).assert().success().stdout(format!("valid: {moves} moves\n"));
}
