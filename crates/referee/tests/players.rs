//! The ways to name a player: sources, folders, commands and wrappers.

mod common;

use common::{column, Desk, WIN};
use serde_json::json;

const SHOTS: &str = r#""0 0\nFIN\n0 2\nFIN\n""#;

#[test]
fn a_folder_of_sources_is_built_and_one_that_does_not_compile_fails_alone() {
    let desk = Desk::new();
    desk.write("class/a.cpp", format!("#include <iostream>\nint main() {{ std::cout << {SHOTS}; }}"));
    desk.write("class/b c.c", format!("#include <stdio.h>\nint main() {{ printf({SHOTS}); }}"));
    desk.write_executable("class/d-e.rs", format!("#![allow(unused)]\r\nfn main() {{ print!({SHOTS}); }}"));
    desk.write("class/group/f.py", format!("import random\nprint({SHOTS}, end='')"));
    desk.write("class/random.py", "def broken(:\n");
    desk.write("class/wrong.cpp", "#warning first\nint main() {\n  return x;\n}");
    desk.write("class/README.md", "Entries");
    let ranked = &desk.json("tournament --json class/ two", 1)["players"];
    assert_eq!(column(ranked, "name"), json!(["a.cpp", "b c.c", "d-e.rs", "group", "random.py", "wrong.cpp"]));
    assert_eq!(column(ranked, "chiqui_points"), json!([4, 4, 4, 4, 0, 0]));
    for (player, cause) in [(4, "SyntaxError"), (5, "wrong.cpp:3:10: error: ")] {
        let set = &ranked[player]["sets"][0];
        assert!(set["verdict"] == "CE" && set["fault"]["cause"].as_str().unwrap().starts_with(cause), "{set}");
    }
}

#[test]
#[ignore = "needs a JDK; .ci/run runs it"]
fn a_java_source_runs_whatever_its_file_is_called() {
    let desk = Desk::new();
    let main = format!("public static void main(String[] a) {{ System.out.print({SHOTS}); }}");
    desk.write("g.java", format!("public class Main {{ static class A {{}}\n{main} }}"));
    assert_eq!(desk.json("play --json g.java two", 0)["sets"][0]["turns"], 2);
}

#[test]
fn a_player_is_named_the_same_way_in_every_command() {
    let desk = Desk::new();
    desk.write("my dir/p.py", format!("print({SHOTS}, end='')"));
    desk.write_executable("my dir/jug.x", format!("#!/bin/sh\n{WIN}"));
    for player in
        ["'my dir/p.py'", "'python3 my dir/p.py'", "'x=my dir/jug.x'", "'my dir/jug.x --fast'", "\"sh 'my dir/jug.x'\""]
    {
        for command in
            [format!("play two -- {player}"), format!("{player} two"), format!("compare two {player} builtin:dumb")]
        {
            assert!(desk.stdout(&command, 0).contains("two"), "{command}");
        }
    }
    assert!(desk.stdout("python3 'my dir/p.py' two", 0).starts_with("two: 2 turns"));
}

#[test]
fn a_file_that_cannot_be_run_fails_alone_with_its_cause() {
    let desk = Desk::new();
    desk.write_executable("windows", format!("#!/bin/sh\r\n{WIN}\r\n"));
    desk.write_executable("foreign", "#!/no/such/python\n");
    desk.write("plain", format!("#!/bin/sh\n{WIN}"));
    let ranked = &desk.json("tournament --json two -- builtin:dumb windows foreign plain", 1)["players"];
    for (player, cause) in [(1, "CRLF"), (2, "/no/such/python"), (3, "chmod +x")] {
        let set = &ranked[player]["sets"][0];
        assert!(set["verdict"] == "RE" && set["fault"]["cause"].as_str().unwrap().contains(cause), "{set}");
    }
}

#[test]
fn a_wrapper_runs_each_player_and_a_broken_one_is_the_users_fault() {
    let desk = Desk::new();
    desk.write("player", format!("[ \"$SECRET\" = yes ] && {WIN}"));
    desk.stdout("play two -- sh player", 1);
    desk.stdout("play --wrap 'env SECRET=yes' two -- sh player", 0);
    desk.stdout("play --wrap false two -- sh player", 2);
    desk.write(
        "p.py",
        format!("import os\nassert os.path.exists('p.py') and not os.path.exists('two')\nprint({SHOTS}, end='')"),
    );
    desk.stdout(r#"play --wrap "sh -c 'cd {dir} && exec \"$@\"' sh" two -- p.py"#, 0);
}
