//! The command, its checker, and bad or oddly saved input.

#[path = "../../grid/tests/mangle/mod.rs"]
mod mangle;

use assert_cmd::assert::Assert;
use assert_cmd::Command;
use pallets::{check, Instance, Rejection};
use std::fs;

const INSTANCE: &str = "3x2\nRequest: 04, 03\n";
const PLAN: &str = "4S 3E\n4S\n";

fn pallets() -> Command {
    Command::new(env!("CARGO_BIN_EXE_pallets"))
}

fn checked(instance: &str, plan: &str) -> Assert {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, instance).unwrap();
    pallets().arg("check").arg(file.path()).arg("-").write_stdin(plan).assert()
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
        ("3 2\n1 two", "line 2: a requested cell must be a whole number from 1 to 6, not \"two\""),
        ("3 2\n1\n01", "line 3: cell 1 is requested twice"),
        ("3 2\n6", "line 2: cell 6 is the door, and holds no pallet"),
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
        ("4", "the plan ends after 1 moves with 1 of 2 pallets retrieved; pallet 3 is due next"),
    ] {
        checked(INSTANCE, plan).code(1).stderr(format!("pallets: invalid plan: {message}\n"));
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
    for (name, text) in [("instance", INSTANCE), ("good", PLAN), ("bad", "1"), ("page", "older")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    // The limit on a file's size stands in for a full disk.
    let animate = |limit: &str, plan: &str| {
        let script = format!("trap '' XFSZ; ulimit -f {limit}; exec \"$0\" animate instance {plan} --output page");
        Command::new("sh").current_dir(&folder).args(["-c", &script, env!("CARGO_BIN_EXE_pallets")]).assert()
    };
    let page = || fs::read_to_string(folder.path().join("page")).unwrap();
    animate("1000", "bad").code(1);
    animate("1", "good").code(2);
    assert_eq!(page(), "older");
    animate("1000", "good").success();
    assert!(page().ends_with("</html>"));
}
