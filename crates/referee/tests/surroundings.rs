//! What is around a player changes no verdict: signals, limits, neighbours and a closed pipe.
#![cfg(target_os = "linux")]

mod common;

use common::{wait_until, Desk, WIN};
use rustix::process::{kill_process, Pid, Signal};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

/// The state of a process, such as `T` for stopped. `None` if it has ended.
fn state(pid: &str) -> Option<char> {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", pid.trim())).ok()?;
    stat.rsplit(") ").next()?.chars().next().filter(|&state| state != 'Z')
}

/// Starts the referee after some shell commands, and waits until its player has written the file `pid`.
fn start(desk: &Desk, before: &str, arguments: &str) -> Child {
    let referee = desk.shell(&format!("{before} exec \"$0\" {arguments}")).stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| desk.read("pid").ends_with('\n'));
    referee
}

fn send(referee: &Child, signal: Signal) {
    kill_process(Pid::from_child(referee), signal).unwrap();
}

const WAIT_FOR_GO: &str = "echo $$ > pid; while [ ! -e go ]; do sleep 0.02; done";

#[test]
fn the_clock_stops_with_the_referee_and_at_ctrl_z_the_player_does_too() {
    for signal in [Signal::TSTP, Signal::STOP] {
        let desk = Desk::new();
        desk.write("player", format!("{WAIT_FOR_GO}; {WIN}"));
        let started = Instant::now();
        let mut referee = start(&desk, "", "play --time-limit 600 --save-json report two -- sh player");
        send(&referee, signal);
        wait_until(|| state(&referee.id().to_string()) == Some('T'));
        // A shell that is stopped in the middle of starting a child shows as waiting for the disk.
        wait_until(|| signal == Signal::STOP || matches!(state(&desk.read("pid")), Some('T' | 'D')));
        std::thread::sleep(Duration::from_secs(1));
        desk.write("go", "");
        send(&referee, Signal::CONT);
        assert!(referee.wait().unwrap().success(), "{signal:?}");
        // However long the rest took, the pause is not in the player's time.
        let report: serde_json::Value = serde_json::from_str(&desk.read("report")).unwrap();
        assert!(report["sets"][0]["seconds"].as_f64().unwrap() < started.elapsed().as_secs_f64() - 0.8, "{report}");
    }
}

#[test]
fn waiting_for_a_core_is_not_the_players_time() {
    let desk = Desk::new();
    desk.write("p.c", "#include <stdio.h>\n#include <time.h>\nint main(void) { while (clock() < CLOCKS_PER_SEC / 2) {} puts(\"0 0\\nFIN\\n0 2\\nFIN\"); }");
    assert!(desk.shell("gcc -o jug.x p.c").status().unwrap().success());
    // Each is in a session of its own, as the player is, since Linux may share a core between sessions.
    let busy = || desk.shell("exec setsid taskset -c 0 sh -c 'while [ -e p.c ]; do :; done'").spawn().unwrap();
    let others = [busy(), busy(), busy()];
    let output = desk.shell("taskset -c 0 \"$0\" play --json --time-limit 600 two jug.x; rm p.c").output().unwrap();
    others.into_iter().for_each(|mut other| drop(other.wait()));
    let set = &serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["sets"][0];
    let share = set["seconds"].as_f64().unwrap() / set["cpu_seconds"].as_f64().unwrap();
    // By the wall clock it would be 4.
    assert!((0.5..2.5).contains(&share), "{set}");
}

#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    let desk = Desk::new();
    desk.write("player", format!("{WAIT_FOR_GO}; {WIN}"));
    let mut referee = start(&desk, "trap '' HUP INT TERM TSTP;", "play --time-limit 60 two -- sh player");
    [Signal::HUP, Signal::INT, Signal::TERM, Signal::TSTP].into_iter().for_each(|signal| send(&referee, signal));
    desk.write("go", "");
    assert!(referee.wait().unwrap().success());
}

#[test]
fn inherited_signal_settings_and_soft_limits_change_no_verdict() {
    let desk = Desk::new();
    desk.write("suicide", format!("kill -TERM $$; {WIN}"));
    desk.write("writer", format!("head -c 100000 /dev/zero > big && {WIN}"));
    for before in ["exec env --ignore-signal", "exec env --block-signal", "ulimit -S -f 1; exec"] {
        for (player, expected) in
            [("suicide", "two: RE on board 1, turn 1: the player was killed by signal 15"), ("writer", "two: 4 turns")]
        {
            let output = desk.shell(&format!("{before} \"$0\" play two -- sh {player}")).output().unwrap();
            assert!(String::from_utf8_lossy(&output.stdout).starts_with(expected), "{before}: {output:?}");
        }
    }
}

#[test]
fn a_hard_limit_that_kills_the_player_is_the_referees_failure() {
    let desk = Desk::new();
    desk.write("player", "exec head -c 100000 /dev/zero > big");
    let output = desk.shell("ulimit -f 1; exec \"$0\" play two -- sh player").output().unwrap();
    assert!(
        output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("ulimit -f"),
        "{output:?}"
    );
}

#[test]
fn a_player_and_its_helpers_end_with_a_killed_referee() {
    let desk = Desk::new();
    desk.write("player", "setsid sleep 60 & echo $$ $! > pid; exec sleep 60");
    let mut referee = start(&desk, "", "play --time-limit 60 two -- sh player");
    send(&referee, Signal::KILL);
    referee.wait().unwrap();
    wait_until(|| desk.read("pid").split(' ').all(|pid| state(pid).is_none()));
}

#[test]
fn a_player_and_its_helpers_end_with_a_killed_supervisor() {
    let desk = Desk::new();
    desk.write("player", "setsid sleep 600 & echo $$ $! > pid; kill -KILL $PPID; exec sleep 600");
    assert!(desk.stdout("play two -- sh player", 1).contains("RE"));
    assert!(desk.read("pid").split(' ').all(|pid| state(pid).is_none()));
}

#[test]
fn players_wait_for_descriptors() {
    let desk = Desk::new();
    desk.write("player", format!("sleep 0.2; {WIN}"));
    let script = format!("ulimit -n 24; exec \"$0\" tournament --jobs 12 two -- {}", "'sh player' ".repeat(12));
    let output = desk.shell(&script).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn one_players_end_leaves_anothers_helper_alone() {
    let desk = Desk::new();
    let helper = "(setsid sh -c 'touch started; while [ ! -e second ]; do sleep 0.02; done; touch helped' &)";
    desk.write(
        "first",
        format!("{helper}; for _ in $(seq 500); do [ -e helped ] && break; sleep 0.02; done; [ -e helped ] && {WIN}"),
    );
    desk.write("brief", format!("while [ ! -e started ]; do sleep 0.02; done; {WIN}"));
    desk.write("later", format!("touch second; {WIN}"));
    desk.stdout("tournament --jobs 2 --time-limit 60 two -- 'sh first' 'sh brief' 'sh later'", 0);
}

#[test]
fn a_player_that_is_late_beside_others_is_run_again_alone() {
    let desk = Desk::new();
    desk.write("slowed", format!("if [ ! -e once ]; then touch once; sleep 60; fi; {WIN}"));
    let report =
        desk.json("tournament --json --jobs 2 --time-limit 1 --record games two -- 'sh slowed' builtin:dumb", 0);
    assert_eq!(report["players"][0]["sets"][0]["turns"], 4);
    desk.stdout("replay games", 0);
    assert!(!desk.read("games.html").contains("TLE"));
}

#[test]
fn a_closed_pipe_does_not_hide_the_verdict() {
    let desk = Desk::new();
    for options in ["play", "play --json", "tournament"] {
        desk.write("player", "while [ ! -e closed ]; do sleep 0.02; done; echo 9 9");
        let script = format!(
            "rm -f closed; (\"$0\" {options} two two -- 'sh player'; echo $? > status) | (exec <&-; touch closed)"
        );
        desk.shell(&script).output().unwrap();
        assert_eq!(desk.read("status"), "1\n", "{options}");
    }
}
