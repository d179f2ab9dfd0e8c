//! The verdict that a judge would give: its builds, its limits and its empty surroundings.
#![cfg(target_os = "linux")]

mod common;

use common::{column, Desk, WIN};
use serde_json::{json, Value};

const SHOTS: &str = r#""0 0\nFIN\n0 2\nFIN\n""#;

fn played(options: &str, file: &str, text: &str) -> Value {
    let desk = Desk::new();
    desk.write(file, text);
    let output = desk.referee(&format!("play --json --time-limit 60 {options} two -- {file}")).output().unwrap();
    serde_json::from_slice::<Value>(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))["sets"][0].clone()
}

fn in_c(body: &str) -> String {
    let dive = "int dive(int depth) { volatile char frame[1000]; frame[0] = 0; return (depth ? dive(depth - 1) : 0) + frame[0]; }";
    format!("#include <stdio.h>\n#include <unistd.h>\n{dive}\nint main(void) {{\n{body}\nprintf({SHOTS}); }}")
}

#[test]
fn jutge_builds_and_limits_in_its_own_way() {
    let threads = format!("import threading\nthreading.Thread(target=lambda: print({SHOTS}, end='')).start()");
    for (file, text, usual, judged) in [
        ("p.c", in_c("#if !defined _JUDGE_ || !defined NDEBUG\nputs(\"aiming\");\n#endif"), "WA", "OK"),
        ("p.rs", format!("fn main() {{ let _ = u8::try_from(1u32); print!({SHOTS}); }}"), "OK", "CE"),
        ("p.c", in_c("int child = fork(); if (child <= 0) return -child;"), "OK", "RE"),
        ("p.py", threads, "OK", "RE"),
        ("p.c", format!("int table[100000000];\n{}", in_c("")), "OK", "RE"),
        ("p.py", format!("held = b'x' * (140 << 20)\nprint({SHOTS}, end='')"), "OK", "RE"),
    ] {
        assert_eq!(played("", file, &text)["verdict"], usual, "{text}");
        assert_eq!(played("--judge jutge", file, &text)["verdict"], judged, "{text}");
    }
}

#[test]
fn jutge_takes_one_file() {
    let desk = Desk::new();
    desk.write("own/aim.h", "");
    desk.write("own/p.c", format!("#include \"aim.h\"\n{}", in_c("")));
    desk.write("own/aim.py", "");
    desk.write("own/p.py", format!("import aim\nprint({SHOTS}, end='')"));
    for (player, verdict) in [("own/p.c", "CE"), ("own/p.py", "RE"), ("--entry own", "CE")] {
        assert_eq!(desk.json(&format!("play --json --judge jutge two {player}"), 1)["sets"][0]["verdict"], verdict);
    }
    desk.stdout("play two own/p.c", 0);
    desk.stdout("play two own/p.py", 0);
}

#[test]
fn on_jutge_a_read_does_not_flush() {
    // It leaves without the flush that an exit would make.
    let text = format!("#include <iostream>\n#include <unistd.h>\nint main() {{ int n; std::cout << {SHOTS}; std::cin >> n; _exit(0); }}");
    assert_eq!(played("", "p.cc", &text)["verdict"], "OK");
    assert_eq!(played("--judge jutge", "p.cc", &text)["verdict"], "WA");
}

#[test]
fn jutge_gives_more_than_six_seconds_of_cpu_time() {
    let text = format!("#include <time.h>\n{}", in_c("while (clock() < 6.2 * CLOCKS_PER_SEC) {}"));
    assert_eq!(played("--judge jutge", "p.c", &text)["verdict"], "OK");
}

#[test]
fn the_stack_may_use_the_memory_limit() {
    let text = in_c("if (dive(30000)) return 1;");
    assert_eq!(played("--memory-limit 128", "p.c", &text)["verdict"], "OK");
    assert_eq!(played("--memory-limit 16", "p.c", &text)["verdict"], "MLE");
}

#[test]
fn a_compiler_has_a_memory_limit() {
    let set = played("", "p.c", "#include \"/dev/zero\"");
    assert_eq!(set["fault"]["cause"], "the compiler used more than 2 GB");
}

#[test]
fn a_users_variables_pass_but_not_a_runtimes_or_open_descriptors() {
    let desk = Desk::new();
    desk.write("player", format!("[ \"$OWN,$PYTHONUNBUFFERED\" = \"$1\" ] && [ ! -e /dev/fd/7 ] && {WIN}"));
    for (options, seen) in [("", "1,"), ("--judge jutge", ",")] {
        let script = format!("OWN=1 PYTHONUNBUFFERED=1 \"$0\" play {options} two -- sh player {seen} 7< two");
        assert!(desk.shell(&script).output().unwrap().status.success(), "{options}");
    }
}

#[test]
fn a_verdict_depends_on_its_set_alone() {
    let desk = Desk::new();
    desk.write("one", "1\n1 1\n1 0 0 0 0\n#\n");
    // A helper waits for input all the while, as the reading thread of a runtime does.
    desk.write("player", r"read n; exec 3<&0; cat <&3 > /dev/null & [ $n = 1 ] || exec sleep 999; printf '0 0\nFIN\n'");
    let report = desk.json("play --json --time-limit 2 two one -- sh player", 1);
    assert_eq!(column(&report["sets"], "verdict"), json!(["TLE", "OK"]));
    assert_eq!(report["sets"][1]["turns"], 1);
}

#[test]
fn a_sandbox_does_not_hide_a_signal_or_put_its_own_fault_on_the_player() {
    let waiting = r#"--wrap "sh -c '\"$@\"; exit $?' {dir}""#;
    let set = played(waiting, "p.c", &in_c("*(volatile int *)0 = 1;"));
    assert_eq!(set["fault"]["cause"], "the player was killed by signal 11 (SIGSEGV)");
    let desk = Desk::new();
    desk.write("p.c", in_c(""));
    desk.stdout(r#"play --wrap "sh -c '[ $1 != gcc ] && exec \"$@\"' {dir}" two -- p.c"#, 2);
}
