//! A class's download, with one player for each student, and its gradebook.

mod common;

use common::layouts::{class_of, layouts};
use common::{assert_verdicts, players, Desk, WIN, WIN_IN_PYTHON};
use serde_json::json;

const SHOTS: &str = r#""0 0\nFIN\n0 2\nFIN\n""#;

#[test]
fn each_student_plays_once_with_all_their_sources() {
    let desk = Desk::new();
    let c_main = "#include <stdio.h>\n#include \"aim.h\"\nint main(void) { printf(\"%s\", shots()); }";
    let wins = format!("print({SHOTS}, end='')");
    for (name, text) in [
        ("Ana García/include/aim.h", "const char *shots(void);"),
        ("Ana García/src/aim.c", &format!("// called by int main()\nconst char *shots(void) {{ return {SHOTS}; }}")),
        ("Ana García/src/play.c", c_main),
        ("Ana García/a.out", "\x7FELF"),
        ("Ana García/__MACOSX/._play.c", "\0"),
        ("bo/aim.py", &format!("SHOTS = {SHOTS}")),
        ("bo/bot.py", "from aim import SHOTS\nprint(SHOTS, end=open('data.txt').read())"),
        ("bo/data.txt", ""),
        ("bo/env/pyvenv.cfg", ""),
        ("bo/env/lib/python3.11/site.py", ""),
        ("cy/src/main.rs", "mod aim;\nfn main() { print!(\"{}\", aim::SHOTS); }"),
        ("cy/src/aim.rs", &format!("pub const SHOTS: &str = {SHOTS};")),
        ("cy/plot.py", ""),
        ("di/one.py", &wins),
        ("di/two.py", &format!("{wins} # other")),
        ("ed/note.txt", "late"),
        ("fay/work.rar", "Rar!"),
        ("gil/run.sh", &format!("#!/bin/sh\n{WIN}")),
        ("hal/player.cc", "#include \"aim.cc\"\nint main() { play(); }"),
        ("hal/aim.cc", &format!("#include <cstdio>\nvoid play() {{ std::printf({SHOTS}); }}")),
        ("hal/test.cc", "int main() { return 1; }"),
        ("ivo.py", &wins),
        ("jo/only", "\x7FELF"),
        (".DS_Store", ""),
        ("__MACOSX/._ivo.py", ""),
    ] {
        desk.write(&format!("class/{name}"), text);
    }
    let report = desk.json("tournament --json --entries class two", 1);
    assert_verdicts(
        &report,
        &[
            ("Ana García", "OK"),
            ("bo", "OK"),
            ("cy", "OK"),
            ("di", "doubt there are several programs (one.py, two.py)"),
            ("ed", "CE there is no source file"),
            ("fay", "doubt its own program may be in \"work.rar\""),
            ("gil", "OK"),
            ("hal", "OK"),
            ("ivo.py", "OK"),
            ("jo", "CE there is no source file"),
        ],
    );
    let last = &players(&report)["jo"];
    let repeated = desk.shell(last["sets"][0]["repeat_set"].as_str().unwrap()).output().unwrap();
    assert!(String::from_utf8_lossy(&repeated.stdout).starts_with("two: CE"), "{repeated:?}");
}

#[test]
fn an_entry_starts_each_set_with_a_fresh_folder_and_a_clean_environment() {
    let desk = Desk::new();
    desk.write("class/a/run", format!("#!/bin/sh\n[ ! -e seen ] && [ -z \"$SECRET\" ] && touch seen && {WIN}"));
    desk.referee("tournament --jobs 1 --entries class two two").env("SECRET", "1").assert().success();
}

#[test]
#[ignore = "needs a JDK; .ci/run runs it"]
fn javas_compiler_says_which_class_plays_and_its_runtime_knows_the_limit() {
    let desk = Desk::new();
    let garbage = "for (int i = 0; i < 2000; i++) kept = new int[250000];";
    let main = format!(
        "static volatile int[] kept; public static void main(String[] a) {{ {garbage} System.out.print({SHOTS}); }}"
    );
    desk.write("class/a/x.java", format!("\u{FEFF}/* public class Old */ final public class Hunter {{ {main} }}"));
    desk.write("class/b/bots/Bot.java", format!("package bots; public class Bot {{ {main} }}"));
    desk.write("class/b/bots/Aid.java", "package bots; class Aid { void go() { Bot.main(null); } }");
    desk.write("class/c/A.java", format!("class A {{ {main} }} class B {{ {main} }}"));
    let report = desk.json("tournament --json --time-limit 60 --memory-limit 128 --entries class two", 1);
    assert_verdicts(&report, &[("a", "OK"), ("b", "OK"), ("c", "doubt there are several programs")]);
    desk.write("class/d/any.java", format!("public class Main {{ {main} }}"));
    let report = desk.json("tournament --json --time-limit 60 --judge jutge --entries class two", 1);
    let several = "doubt there are several programs";
    assert_verdicts(&report, &[("a", "CE Main.java:1"), ("b", several), ("c", several), ("d", "OK")]);
}

#[test]
fn the_gradebook_keeps_names_as_text() {
    let desk = Desk::new();
    desk.stdout("tournament --save-xlsx book.xlsx two -- 'Ana García=builtin:dumb' 007=false", 1);
    let strings = desk.gradebook("book.xlsx");
    assert!(["Ana García", "007", "RE"].iter().all(|text| strings.contains(&format!("<t>{text}</t>"))), "{strings}");
    assert!(strings.contains(r#"<c r="D2"><v>1</v></c><c r="E2"><v>1</v></c><c r="F2"><v>4</v></c>"#), "{strings}");
}

#[test]
fn plain_players_keep_their_names_or_are_told_what_to_type() {
    let desk = Desk::new();
    let told = |arguments: &str, status: i32| {
        let output = desk.referee(arguments).assert().code(status).get_output().clone();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    for name in ["f/ana/p.py", "f/bo/p.py", "f/bo/.old.py"] {
        desk.write(name, format!("print({SHOTS}, end='')"));
    }
    desk.write_executable("f/bo/work.zip", "PK\x03\x04\0\0");
    assert_verdicts(
        &desk.json("tournament --json two -- f/ana/ f/bo/", 1),
        &[("ana/p.py", "OK"), ("bo/p.py", "OK"), ("bo/work.zip", "doubt")],
    );
    assert!(told("tournament two -- f/bo", 1).contains(".old.py\" is left out"));
    assert!(told("play two -- f/bo/work.zip", 1).contains("--entry"));
    assert!(told("play two -- BONUS=0.3 f/ana/p.py", 2).contains("to set a variable"));
    assert!(told("tournament two -- 'env BONUS=0.3 python3 f/ana/p.py'", 0).contains("env BONUS=0.3 python3"));
}

#[test]
fn a_source_finds_its_header_alone_in_a_folder_and_in_a_sandbox() {
    let desk = Desk::new();
    desk.write("f/parts/aim.h", "#include \"shots.h\"");
    desk.write("f/parts/shots.h", format!("#define SHOTS {SHOTS}"));
    desk.write("f/p.c", "#include <stdio.h>\n#include \"parts/aim.h\"\nint main(void) { printf(SHOTS); }");
    for arguments in ["play two -- f/p.c", "play two -- f", "play --wrap 'env -C {dir}' two -- f/p.c"] {
        desk.stdout(arguments, 0);
    }
}

/// Student `k` wastes `k` shots, and every other program of theirs would give another number or fail.
fn assert_class_is_ranked(size: usize, has_java: bool) {
    let desk = Desk::new();
    let class = class_of(size, has_java);
    class.iter().flat_map(|student| &student.files).for_each(|(path, text)| desk.write(&format!("class/{path}"), text));
    let output = desk.referee("tournament --json --time-limit 60 --entries class two").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    for (number, student) in class.iter().enumerate() {
        let ranked = &report["players"][number];
        let found = json!([ranked["name"], ranked["place"], ranked["program"], ranked["sets"][0]["turns"]]);
        assert_eq!(found, json!([student.name, number + 1, student.program, 4 + 2 * number]));
    }
}

#[test]
fn each_usual_layout_plays_its_program() {
    assert_class_is_ranked(layouts(false).len(), false);
}

#[test]
#[ignore = "needs a JDK; .ci/run runs it"]
fn two_hundred_entries_in_mixed_languages_are_ranked_right() {
    assert_class_is_ranked(200, true);
}

#[test]
fn every_report_says_which_file_played_and_which_did_not() {
    let desk = Desk::new();
    desk.write("class/ana/barcos.py", WIN_IN_PYTHON);
    desk.write("class/ana/main.py", "print('Hi')");
    let files = "--save-csv csv --save-json json --save-xlsx book --record record --feedback pages";
    let table = desk.stdout(&format!("tournament {files} --entries class two"), 0);
    desk.stdout("replay record", 0);
    let files = ["csv", "json", "record", "record.html", "pages/ana.html"].map(|name| desk.read(name));
    for report in [table, desk.stdout("play two --entry class/ana", 0), desk.gradebook("book")].iter().chain(&files) {
        assert!(report.contains("barcos.py") && report.contains("main.py"), "{report}");
    }
}

#[test]
fn each_entry_that_failed_gets_one_line() {
    let desk = Desk::new();
    desk.write("class/good.py", WIN_IN_PYTHON);
    desk.write("class/crash.py", "1 // 0");
    desk.write("class/typo.c", "int main( {");
    let told = desk.stderr("tournament --entries class two two two", 1);
    let lines: Vec<&str> = told.lines().collect();
    assert!(lines.len() == 2 && lines[1].starts_with("typo.c: CE: typo.c:1"), "{told}");
    assert!(lines[0].starts_with("crash.py: failed 3 of 3 sets") && lines[0].contains("ZeroDivisionError"), "{told}");
}

/// `.ci/run` names the homes of an old and a new JDK.
#[test]
#[ignore = "needs JDK 8 and JDK 25; .ci/run-rare runs it"]
fn the_oldest_and_the_newest_jdk_both_play() {
    let desk = Desk::new();
    desk.write(
        "class/classic/Main.java",
        format!("class Main {{ public static void main(String[] a) {{ System.out.print({SHOTS}); }} }}"),
    );
    desk.write("class/compact/bot.java", format!("void main() {{ IO.print({SHOTS}); }}"));
    for (variable, compact) in [("JDK_8", "CE"), ("JDK_25", "OK")] {
        let path = format!("{}/bin:{}", std::env::var(variable).unwrap(), std::env::var("PATH").unwrap());
        let output =
            desk.referee("tournament --json --time-limit 60 --entries class two").env("PATH", path).output().unwrap();
        let report = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
        assert_verdicts(&report, &[("classic", "OK"), ("compact", compact)]);
    }
}

#[test]
fn identical_files_are_one_candidate_unless_their_helpers_differ() {
    let desk = Desk::new();
    for name in ["a/bot.py", "a/bot (1).py", "b/x/main.py", "b/y/main.py", "c/x/main.py", "c/y/main.py"] {
        desk.write(&format!("class/{name}"), WIN_IN_PYTHON);
    }
    desk.write("class/c/x/aim.py", "A = 1");
    desk.write("class/c/y/aim.py", "A = 2");
    let report = desk.json("tournament --json --entries class two", 1);
    assert_verdicts(&report, &[("a", "OK"), ("b", "OK"), ("c", "doubt there are several programs")]);
    assert_eq!(players(&report)["a"]["program"], "bot.py");
}

#[test]
fn no_entry_keeps_the_others_from_being_ranked() {
    let desk = Desk::new();
    desk.write("class/ana", format!("#!/bin/sh\n{WIN}"));
    desk.write("class/ben/Main.JAVA", "class Main {}");
    desk.write("class/ben/Main.java/notes.txt", "");
    desk.write("class/cy.c", "int main(void) {}");
    assert!(desk.shell("mkdir bin && ln -s $(which env) $(env which true) bin").status().unwrap().success());
    let mut referee = desk.referee("tournament --json --wrap env --entries class two");
    let output = referee.env("PATH", desk.0.path().join("bin")).output().unwrap();
    let expected = [("ana", "OK"), ("ben", "CE"), ("cy.c", "CE the referee's machine cannot build it")];
    assert_verdicts(&serde_json::from_slice(&output.stdout).unwrap(), &expected);
}

#[test]
#[ignore = "needs a JDK; .ci/run runs it"]
fn a_java_source_finds_the_classes_beside_it() {
    let desk = Desk::new();
    for (folder, package) in [("plain", ""), ("src/sea", "package sea;")] {
        let main = "public class Main { public static void main(String[] a) { Grid.play(); } }";
        let grid = format!("class Grid {{ static void play() {{ System.out.print({SHOTS}); }} }}");
        desk.write(&format!("{folder}/Main.java"), format!("{package} {main}"));
        desk.write(&format!("{folder}/Grid.java"), format!("\u{FEFF}{package} {grid}"));
        desk.write(&format!("{folder}/Draft.java"), "not Java");
        desk.stdout(&format!("play two -- {folder}/Main.java"), 0);
    }
}
