//! From a failure to its fix.

mod common;

use common::{Desk, WIN};
use serde_json::json;

#[test]
fn a_written_set_is_the_one_that_is_played() {
    let desk = Desk::new();
    assert_eq!(desk.stdout("sets", 0).lines().count(), 11);
    desk.write("written", desk.stdout("sets --seed 3 pond-2", 0));
    let boards = |arguments: &str, set: usize| {
        desk.json(&format!("play --json {arguments} -- builtin:hunt"), 0)["sets"][set]["boards"].clone()
    };
    let all = boards("--seed 3 --rounds 2", 10);
    assert_eq!((&all, &all), (&boards("written", 0), &boards("--set pond-2 --seed 3", 0)));
    assert_eq!(boards("--set pond-2 --seed 3 --board 37", 0), json!([all[36]]));
    desk.stdout("play --set pond --board 201 builtin:hunt", 2);
}

#[test]
fn a_fault_ends_with_the_commands_that_repeat_it() {
    let desk = Desk::new();
    desk.write("it's me", "read n; while read a && read b; do echo 0 0; read r; echo FIN; done");
    let report = desk.stdout("play --time-limit 20 two -- sh \"it's me\"", 1);
    for label in ["  that board alone: ", "  if that passes, with the board before it: ", "  repeat: "] {
        let command = report.lines().find_map(|line| line.strip_prefix(label)).unwrap();
        let again = String::from_utf8(desk.shell(command).output().unwrap().stdout).unwrap();
        assert_eq!(command.contains("--board 1-2"), label.contains("before"));
        assert!(
            again.starts_with("two: WA on board 2, turn 2") && command.contains("--time-limit 20"),
            "{command}: {again}"
        );
    }
}

#[test]
fn the_saved_input_repeats_the_game_and_the_trace_shows_it() {
    let desk = Desk::new();
    desk.write("player", "read n; read a; read b; echo thinking >&2; echo 0 1; read r; echo $r");
    desk.write("other", "0\n");
    let output = desk.referee("play --trace --save-input input two other -- sh player").output().unwrap();
    assert_eq!(desk.read("input"), "2\n1 3\n1 0 0 0 0\nAGUA\n");
    let expected =
        "referee: 2\nreferee: 1 3\nreferee: 1 0 0 0 0\n stderr: thinking\n player: 0 1\nreferee: AGUA\n player: AGUA\n";
    assert!(String::from_utf8_lossy(&output.stderr).starts_with(expected), "{output:?}");
    desk.stdout("play --save-input player two -- sh player", 2);
}

#[test]
fn misses_are_counted_by_cause() {
    let desk = Desk::new();
    desk.write("set", "1\n1 7\n2 0 0 0 0\n#..#...\n");
    desk.write("player", r"printf '0 5\n0 6\n0 2\n0 0\n0 1\n0 1\n0 0\n0 5\n0 3\nFIN\n'");
    let report = desk.json("play --json set set -- sh player", 0);
    assert_eq!(
        report["sets"][0]["miss_causes"],
        json!({"open_water": 2, "beside_ship": 1, "beside_wreck": 1, "repeats": 3})
    );
    let text = desk.stdout("play set set -- sh player", 0);
    assert_eq!(
        text.lines().last().unwrap().split_whitespace().take(5).collect::<Vec<_>>(),
        ["total", "4", "2", "2", "6"]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn time_and_memory_are_those_of_all_the_players_processes() {
    let desk = Desk::new();
    desk.write("helper.py", "import sys, time\nheld = b'x' * (60 << 20)\nwhile time.process_time() < 0.3: pass\ntime.sleep(int(sys.argv[1]))");
    desk.write("player", format!("python3 helper.py 0; {WIN}"));
    let set = &desk.json("play --json --memory-limit 100 two -- sh player", 0)["sets"][0];
    assert!(set["cpu_seconds"].as_f64().unwrap() >= 0.3 && set["peak_kib"].as_u64().unwrap() >= 60 << 10, "{set}");
    desk.write("brief-pair", format!("python3 helper.py 2 & python3 helper.py 2; wait; {WIN}"));
    let set = &desk.json("play --json --time-limit 60 two -- sh brief-pair", 0)["sets"][0];
    assert!(set["peak_kib"].as_u64().unwrap() >= 120 << 10, "{set}");
    desk.write("pair", "python3 helper.py 60 & python3 helper.py 60");
    for (player, limit) in [("player", 50), ("pair", 100)] {
        let report = desk.json(&format!("play --json --time-limit 30 --memory-limit {limit} two -- sh {player}"), 1);
        assert_eq!(report["sets"][0]["verdict"], "MLE");
    }
}

/// Each player stays in its state for good after a few hundredths of a second of its own time, whatever the load is.
fn assert_hint(program: &str, expected: &str) {
    let desk = Desk::new();
    desk.write("p.py", format!("import os, sys, threading, time\nsys.stdout, input = open(1, 'w'), sys.stdin.readline\ndef shoot(line): print(line, flush=True); input()\n{program}"));
    // An entry starts the interpreter itself, and no shim.
    let set = &desk.json("play --json --time-limit 1.5 two --entry p.py", 1)["sets"][0];
    assert_eq!(set["verdict"], "TLE", "{set}");
    assert!(set["fault"]["hint"].as_str().unwrap_or("none").contains(expected), "{program}: {set}");
}

#[test]
#[cfg(target_os = "linux")]
fn each_hint_is_true_of_its_player() {
    let start = "input(); input(); input()\n";
    let cases = [
        (format!("{start}print('0 0'); input()"), "Flush"),
        (format!("{start}shoot('0 0'); print('FIN'); int(input())"), "Flush"),
        (format!("{start}shoot('0 0'); int(input())"), "Write FIN"),
        ("sys.stdin.read(); print('0 0')".into(), "reads to the end"),
        (format!("{start}while True: shoot('0 1')"), "repeating shots"),
        (format!("{start}while True: shoot('0 0')"), "after the last ship"),
        (format!("{start}time.sleep(60)"), "none"),
        (format!("{start}def spin():\n  while True: pass\nthreading.Thread(target=spin).start()"), "none"),
    ];
    std::thread::scope(|scope| {
        for (program, expected) in &cases {
            scope.spawn(move || assert_hint(program, expected));
        }
    });
}

#[test]
fn a_debug_print_and_a_swapped_shot_get_their_hint_once() {
    let desk = Desk::new();
    for (line, hint, count) in
        [("aiming at 0 0", "standard error", 1), ("2 0", "swapped", 1), ("3 0", "hint", 0), ("fin", "hint", 0)]
    {
        let text = desk.stdout(&format!("play two two two -- echo {line}"), 1);
        assert_eq!((text.matches("WA").count(), text.matches(hint).count()), (3, count), "{text}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn every_output_that_fails_is_named() {
    let desk = Desk::new();
    let output =
        desk.referee("tournament --save-csv /dev/full --save-json /dev/full two -- builtin:dumb").output().unwrap();
    assert_eq!(
        (output.status.code(), String::from_utf8_lossy(&output.stderr).matches("/dev/full").count()),
        (Some(2), 2)
    );
}

#[test]
fn a_page_grows_with_its_record_and_not_with_players_times_sets() {
    let desk = Desk::new();
    let header = json!({"format": "battleship-record", "version": 2, "players": vec!["p"; 2000]});
    let run = |set: usize| json!({"set": set, "player": set});
    let sets = (0..500).map(|set| format!("{}\n", json!({"set": {"run": run(set), "name": "s", "boards": 1}})));
    let game = json!({"game": {"run": run(0), "board": ["#"], "shots": [0], "turns": 1, "finished": true}});
    desk.write("wide", format!("{header}\n{}{game}\n", sets.collect::<String>()));
    desk.stdout("replay wide", 0);
    assert!(desk.read("wide.html").len() < 1_000_000);
}

#[test]
fn a_sanitizers_report_ends_with_its_summary() {
    let desk = Desk::new();
    desk.write("player", "exec >&2; echo 'SUMMARY: AddressSanitizer: heap-buffer-overflow a.cpp:3'; yes '  legend' | head -n 400; exit 1");
    let text = desk.stdout("play two -- sh player", 1);
    assert!(text.contains("stderr: SUMMARY: AddressSanitizer") && !text.contains("legend"), "{text}");
}
