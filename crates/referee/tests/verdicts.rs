//! Players that misbehave, each as a real process.

mod common;

use common::{wait_until, Desk, WIN};
use rustix::process::{kill_process, test_kill_process, Pid, Signal};
use serde_json::{json, Value};
use std::process::{Command, Stdio};

fn judged(script: &str, verdict: &str) -> Value {
    let desk = Desk::new();
    desk.write("player", script);
    let limit = if verdict == "TLE" { 1 } else { 60 };
    let report = desk.json(&format!("play --json --time-limit {limit} two -- sh player"), i32::from(verdict != "OK"));
    assert_eq!(report["sets"][0]["verdict"], verdict, "{script}: {report}");
    report["sets"][0].clone()
}

fn assert_fault(script: &str, verdict: &str, (board, turn): (u64, u64), cause: &str) -> Value {
    let fault = judged(script, verdict)["fault"].clone();
    assert_eq!((&fault["board"], &fault["turn"]), (&json!(board), &json!(turn)), "{script}: {fault}");
    assert!(fault["cause"].as_str().unwrap().contains(cause), "{script}: {fault}");
    fault
}

fn is_alive(pid: &str) -> bool {
    test_kill_process(Pid::from_raw(pid.trim().parse().unwrap()).unwrap()).is_ok()
}

#[test]
fn a_repeated_shot_costs_a_turn_and_fin_does_not() {
    let set = judged(WIN, "OK");
    assert_eq!(set["turns"], 4);
    assert_eq!(set["boards"], json!([{"turns": 1, "misses": 0}, {"turns": 3, "misses": 2}]));
}

#[test]
fn the_player_hears_exactly_the_protocol() {
    let desk = Desk::new();
    desk.write("set", "1\n2 3\n1 1 0 0 0\n##.\n..#\n");
    desk.write("player", r"printf '0 0\n0 0\n1 0\n0 1\n0 0\n1 2\n'; head -n 9 > heard; echo FIN");
    desk.stdout("play set -- sh player", 0);
    assert_eq!(desk.read("heard"), "1\n2 3\n1 1 0 0 0\nTOCADO\nTOCADO\nAGUA\nHUNDIDO\nHUNDIDO\nHUNDIDO\n");
}

#[test]
fn spacing_and_line_ends_are_forgiven() {
    judged(r"printf ' 0\t 0 \r\nFIN\r\n0 2\nFIN'", "OK");
    judged(&format!("{WIN}; echo"), "OK");
}

#[test]
fn wrong_answers_name_their_cause() {
    for (lines, cause) in [
        (r"0 3\n", "off the 1x3 board"),
        (r"0 -1\n", "off the 1x3 board"),
        (r"0 18446744073709551616\n", "off the 1x3 board"),
        (r"FIN\n", "too early"),
        (r"fin\n", "capitals"),
        (r"\n", "an empty line"),
        (r"0 2 0\n", "expected a row and a column"),
        (r"\357\273\2770 2\n", "byte-order mark"),
        (r"0\000 \0002\000\n\000", "UTF-16"),
        ("", "exited before its last FIN"),
    ] {
        assert_fault(&format!(r"printf '0 0\nFIN\n0 0\n{lines}'"), "WA", (2, 2), cause);
    }
    assert_fault(&format!("{WIN}; echo more"), "WA", (2, 4), "after the last FIN");
    assert_fault("cat /dev/zero", "WA", (1, 1), "limit of 1024 bytes");
}

#[test]
fn the_first_fault_decides() {
    for _ in 0..20 {
        assert_fault("echo 9 9; kill -SEGV $$", "WA", (1, 1), "off the");
    }
}

#[test]
fn a_crash_is_a_runtime_error_with_the_end_of_standard_error() {
    let fault =
        assert_fault("echo 0 1; yes noise | head -n 99999 >&2; echo last >&2; exit 3", "RE", (1, 2), "status 3");
    assert!(fault["stderr"].as_str().unwrap().ends_with("noise\nlast\n"));
    assert_fault("printf '0 '; kill -SEGV $$", "RE", (1, 1), "SIGSEGV");
    assert_fault(&format!("{WIN}; exit 1"), "RE", (2, 4), "status 1");
}

#[test]
fn a_player_that_waits_or_loops_is_late() {
    assert_fault("cat > /dev/null 3>&1", "TLE", (1, 1), "limit of 1 s");
    let looping = assert_fault("while :; do :; done", "TLE", (1, 1), "limit of 1 s");
    assert!(looping["hint"].is_null());
}

#[test]
fn a_player_that_never_exits_or_closes_its_pipes_is_late() {
    assert_fault(&format!("{WIN}; while read -r line; do :; done"), "TLE", (2, 4), "had not exited");
    assert_fault("exec <&- >&- 2>&-; sleep 60", "TLE", (1, 1), "closed its output");
}

#[test]
fn floods_do_not_block_the_referee() {
    assert!(judged("yes 0 1", "TLE")["fault"]["hint"].as_str().unwrap().contains("does not read"));
    judged("yes >&2", "TLE");
    assert_eq!(judged(&format!("yes 0 1 | head -n 200000; {WIN}"), "OK")["turns"], 200_004);
}

#[test]
#[cfg(target_os = "linux")]
fn no_process_of_the_player_is_left_behind() {
    let desk = Desk::new();
    let escape = "setsid sh -c 'sleep 60 & echo $! > escaped; wait' & while [ ! -s escaped ]; do sleep 0.01; done";
    desk.write("player", format!("sleep 60 & echo $! > child; {escape}; {WIN}"));
    desk.stdout("play two -- sh player", 0);
    assert!(!is_alive(&desk.read("child")) && !is_alive(&desk.read("escaped")));
}

#[test]
fn a_failed_set_does_not_stop_the_others() {
    let desk = Desk::new();
    desk.write("other", "1\n1 2\n1 0 0 0 0\n.#\n");
    desk.write("player", WIN);
    let text = desk.stdout("play other two -- sh player", 1);
    let expected = "other: WA on board 1, turn 2: FIN came too early; ships still afloat: 1\n";
    assert!(text.starts_with(expected) && text.contains("\ntwo: 4 turns (2 misses, 2"), "{text}");
}

#[test]
fn a_missing_program_is_a_usage_error() {
    let desk = Desk::new();
    desk.referee("jug.x")
        .assert()
        .code(2)
        .stderr("referee: cannot run \"jug.x\": No such file or directory (os error 2)\n");
}

#[test]
fn ctrl_c_ends_the_player_and_keeps_what_was_finished() {
    let desk = Desk::new();
    let stall = r"printf '0 0\nFIN\n'; head -n 6 > /dev/null; echo $$ > pid; exec sleep 60";
    desk.write("player", format!("if [ -e once ]; then {stall}; fi; touch once; {WIN}"));
    let arguments = "play --json --time-limit 60 --record record two two -- sh player".split(' ');
    // Tests that run in the background inherit an ignored Ctrl-C, which the referee would respect.
    let mut command = Command::new("env");
    command.args(["--default-signal=INT", env!("CARGO_BIN_EXE_referee")]);
    let referee = command.current_dir(&desk.0).args(arguments).stdout(Stdio::piped()).spawn().unwrap();
    wait_until(|| !desk.read("pid").is_empty());
    kill_process(Pid::from_child(&referee), Signal::INT).unwrap();
    let output = referee.wait_with_output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &report["interrupted"]), (Some(130), &json!(true)));
    assert_eq!(report["sets"].as_array().unwrap().len(), 1);
    assert_eq!(desk.read("record").matches("{\"game\"").count(), 3);
    assert!(!is_alive(&desk.read("pid")));
}

#[test]
fn a_late_player_plays_again_alone_unless_it_was_waiting_for_input() {
    let desk = Desk::new();
    desk.write("waits", "echo >> waits.log; read a; read b; read c; read d");
    desk.write("works", "echo >> works.log; while :; do :; done");
    desk.stdout("tournament --jobs 2 --time-limit 0.4 two -- 'sh waits' 'sh works'", 1);
    assert_eq!([desk.read("waits.log"), desk.read("works.log")], ["\n", "\n\n"]);
}
