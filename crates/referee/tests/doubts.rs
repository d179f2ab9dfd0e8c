//! Which file plays, what is in doubt, and the roster that settles it.

mod common;

use common::{assert_verdicts, column, players, zipped, Desk, WIN_IN_PYTHON as WIN};
use serde_json::{json, Value};

/// A file without a text wins, and is like no other.
fn class(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    for (name, text) in files {
        desk.write(
            &format!("class/{name}"),
            if text.is_empty() { format!("{WIN} # {name}") } else { text.to_string() },
        );
    }
    desk
}

/// By name, the file that played and its verdict.
fn played(report: &Value) -> Value {
    let own = |player: &Value| match player["doubt"].is_null() {
        true => {
            format!("{} {}", player["program"].as_str().unwrap_or("-"), player["sets"][0]["verdict"].as_str().unwrap())
        }
        false => "doubt".into(),
    };
    players(report).iter().map(|(name, player)| (name.clone(), own(player))).collect()
}

#[test]
fn the_one_candidate_or_the_one_main_above_the_others_plays_and_else_none() {
    let guarded = format!("if __name__ == '__main__': {WIN}");
    let imports = format!("from sea import aim\n{WIN}");
    let entries: &[(&[(&str, &str)], &str)] = &[
        (&[("a.py", ""), ("main.py", "print('Hi')"), ("test_a.py", ""), ("tests/main.py", "")], "a.py OK"),
        (&[("Main_v2.py", ""), ("first.py", ""), ("old/second.py", "")], "Main_v2.py OK"),
        (&[("main.py", "def ("), ("old.py", "")], "main.py CE"),
        (&[("main.py", "import not_installed"), ("old.py", "")], "main.py RE"),
        (&[("main.py", "print('Welcome')\ninput()"), ("old.py", "")], "main.py WA"),
        (&[("bot.py", &imports), ("sea/aim.py", &guarded)], "bot.py OK"),
        (&[("bot.py", "import one"), ("one.py", "import two"), ("two.py", "def (")], "bot.py RE"),
        (&[("game.c", "int aim(void); int main(void) { return aim(); }"), ("aim.c", "int aim(")], "game.c CE"),
        (&[("aim.py", "pass"), ("hello.py", "print('hello')")], "hello.py WA"),
        (&[("aim.c", "int aim;")], "- CE"),
        (&[("a.py", ""), ("notes.rar", "Rar!"), ("a.py.txt", "")], "a.py OK"),
        (&[("a.py", ""), ("b.py", "")], "doubt"),
        (&[("a.py", ""), ("old/main.py", "")], "doubt"),
        (&[("main.py", ""), ("main (1).py", "")], "doubt"),
        (&[("main.py", ""), ("player.py", "def (")], "doubt"),
        (&[("bot.py", &guarded.replace("if", "if 1 and")), ("plot.py", "import bot, not_installed")], "doubt"),
        (&[("bot.py", ""), ("old/main.py", &format!("import bot\n{WIN}")), ("old/bot.py", "pass # old")], "doubt"),
        (&[("main.py", "print('Hello')"), ("mine.py.txt", "")], "doubt"),
    ];
    let unshared = |text: &str, number: usize| {
        if text.is_empty() {
            String::new()
        } else {
            text.to_string() + &"\n".repeat(number)
        }
    };
    let named = |(number, (files, _)): (usize, &(&[(&'static str, &str)], _))| {
        files.iter().map(|&(name, text)| (format!("s{number}/{name}"), unshared(text, number))).collect::<Vec<_>>()
    };
    let files: Vec<(String, String)> = entries.iter().enumerate().flat_map(named).collect();
    let desk = class(&files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>());
    let found = played(&desk.json("tournament --json --entries class two", 1));
    for (number, (files, expected)) in entries.iter().enumerate() {
        assert_eq!(found[format!("s{number}")], *expected, "{files:?}");
    }
}

#[test]
fn a_file_that_three_share_is_the_starter() {
    let desk =
        class(&[("ana/player.py", WIN), ("ana/mine.py", "def ("), ("ben/player.py", WIN), ("ben/work.7z", "7z")]);
    let two = played(&desk.json("tournament --json --entries class two", 0));
    assert_eq!(two, json!({ "ana": "player.py OK", "ben": "player.py OK" }));
    desk.write("class/cy/start.py", WIN);
    let report = desk.json("tournament --json --entries class two", 1);
    assert_eq!(played(&report), json!({ "ana": "mine.py CE", "ben": "doubt", "cy": "start.py OK" }));
    let repeated = desk.shell(players(&report)["ana"]["sets"][0]["repeat_set"].as_str().unwrap()).output().unwrap();
    assert!(repeated.stdout.starts_with(b"two: CE"));
}

#[test]
fn a_loose_file_does_not_hide_its_other_version_in_an_archive() {
    let desk = class(&[("ana/main.py", "exit(1)"), ("ben/main.py", WIN)]);
    ["ana", "ben"].iter().for_each(|name| desk.write(&format!("class/{name}/work.zip"), zipped([("main.py", WIN)])));
    assert_eq!(
        played(&desk.json("tournament --json --entries class two", 1)),
        json!({ "ana": "doubt", "ben": "main.py OK" })
    );
}

#[test]
fn names_that_differ_by_an_extension_or_a_version_are_in_doubt() {
    let twins = ["jo.py", "Jo_v2.py", "kai (1).py", "kai/a.py", "lu.py", "lu.rar", "mo.py", "mo - Copy.py"];
    let others = ["joan.py", "s_1.py", "s_2.py", "john.doe/a.py", "john.roe/a.py"];
    let desk = class(&twins.iter().chain(&others).map(|&name| (name, "")).collect::<Vec<_>>());
    let found = players(&desk.json("tournament --json --entries class two", 1));
    let is_doubted = |path: &&str| found[path.split('/').next().unwrap()]["doubt"].is_string();
    assert!(twins.iter().all(is_doubted) && !others.iter().any(is_doubted), "{found:?}");
}

#[test]
fn an_entry_in_doubt_is_blank_in_every_report_and_changes_nobodys_points() {
    let desk =
        class(&[("ana.py", ""), ("ben.py", &format!("print('0 1')\n{WIN}")), ("gus/OWN.py", ""), ("gus/b.py", "")]);
    let files = "--save-json json --save-csv csv --save-xlsx book --html public --feedback pages --record all";
    let told = desk.stderr(&format!("tournament {files} --entries class two"), 1);
    assert!(told.ends_with("--roster FILE.csv\n") && told.starts_with("gus: no grade: there are several"), "{told}");
    let ranked: Value = serde_json::from_str(&desk.read("json")).unwrap();
    assert_eq!(column(&ranked["players"], "points"), json!([100, 50, null]));
    assert_eq!(column(&ranked["players"], "place"), json!([1, 2, null]));
    assert!(desk.read("csv").contains("\n,gus,,,two,,,,,"));
    assert!(desk.gradebook("book").contains("r=\"A4\"") && !desk.gradebook("book").contains("r=\"C4\""));
    assert!(desk.read("public").contains("no grade yet") && !desk.read("public").contains("OWN"));
    assert!(
        desk.read("pages/gus.html").contains("no grade yet")
            && desk.read("pages/ben.py.html").contains("Of the 2 programs")
    );
    desk.stdout("replay all", 0);
    assert!(desk.stdout("play two --entry class/gus", 1).contains("or call it main"));
}

#[test]
fn a_roster_joins_splits_names_and_lists_and_the_record_keeps_it() {
    let desk = class(&[
        ("Ivy - main.py", &format!("import aim\n{WIN}")),
        ("aim.py", "pass"),
        ("gus/a.py", ""),
        ("gus/b.py", "exit(1)"),
        ("late/zoe.py", ""),
        ("late/yan/main.py", ""),
        ("ivo/mine.py.txt", ""),
        ("007.py", ""),
        ("007_v2.py", "exit(2)"),
        ("ana.py", ""),
    ]);
    let before = players(&desk.json("tournament --json --record all --entries class two", 1));
    desk.write(
        "roster",
        "\u{FEFF}My class;;\r\n\r\nPath;Student;Program\r\nIvy - main.py;Ivy;\r\naim.py;Ivy;\r\ngus/;Gus;gus\\b.py\r\n;;\r\n\
        late/zoe.py;Zoë;\r\nclass/late/yan;Yan;\r\nivo;Ivo;mine.py.txt\r\n007.py;'007;\r\n007_v2.py;;\r\n;Abe;\r\nana.py;Ana;\r\n",
    );
    let report = desk.json("tournament --json --resume all --roster roster --save-roster saved", 1);
    let expected = json!({
        "Ivy": "Ivy - main.py OK", "Gus": "b.py RE", "Zoë": "zoe.py OK", "Yan": "main.py OK", "Ivo": "mine.py OK",
        "007": "007.py OK", "Abe": "- CE", "Ana": "ana.py OK",
    });
    assert_eq!(played(&report), expected);
    assert_eq!(players(&report)["Ana"]["sets"][0]["seconds"], before["ana.py"]["sets"][0]["seconds"]);
    assert_eq!(players(&report)["Abe"]["received"], false);
    let repeated = desk.shell(players(&report)["Gus"]["sets"][0]["repeat_set"].as_str().unwrap()).output().unwrap();
    assert!(repeated.stdout.starts_with(b"two: RE"), "{repeated:?}");
    assert!(desk.stderr("tournament --resume all", 1).contains("kept the results of 8 players, and played nobody"));
    assert_eq!(played(&desk.json("tournament --json --roster saved --entries class two", 1)), expected);
}

#[test]
fn a_saved_roster_settles_nothing_until_it_is_edited() {
    let desk = class(&[
        ("jo.py", ""),
        ("jo_v2.py", ""),
        ("gus/a.py", ""),
        ("gus/b.py", ""),
        ("gilana_501_9001_main.py", "exit(1)"),
        ("gilana_501_9002_main-1.py", ""),
    ]);
    let before = played(&desk.json("tournament --json --save-roster roster --entries class two", 1));
    assert_eq!(played(&desk.json("tournament --json --roster roster --entries class two", 1)), before);
    desk.write("roster", desk.read("roster").replace("\njo.py,", "\n,").replace("\ngus,gus,", "\ngus,gus,a.py"));
    let after = played(&desk.json("tournament --json --roster roster --entries class two", 0));
    assert_eq!(after, json!({ "jo_v2.py": "jo_v2.py OK", "gus": "a.py OK", "gilana": "main-1.py OK" }));
}

#[test]
fn a_bad_roster_is_refused_with_its_line() {
    let desk = class(&[("ana.py", ""), ("gus/a.py", "")]);
    for (rows, cause) in [
        (&b"student,path\n\nAna,anna.py"[..], "line 3: the download has no file or folder \"anna.py\""),
        (b"student,path\nAna,../two", "line 2: the download has no"),
        (b"student,path\nAna,ana.py\nBen,ana.py", "line 3: "),
        (b"student,path,program\nA,ana.py,x\nA,gus,y", "line 3: \"A\" has another program on line 2"),
        (b"student,path\nGarc\xEDa,ana.py", "line 2: this is not readable"),
        (b"student,path\nGil, Ana,ana.py", "line 2: this row has more fields"),
        (b"student,path\n\"Ana,ana.py\nGus,gus", "line 2: a quote"),
        (b"name,file\nAna,ana.py", "no row names the columns"),
    ] {
        desk.write("roster", rows);
        let told = desk.stderr("tournament --roster roster --entries class two", 2);
        assert!(told.contains(cause), "{told}");
    }
    desk.write("roster", "student,path,program\nGus,gus,c.py");
    desk.stderr("tournament --roster roster --save-roster roster --entries class two", 2);
    let report = desk.json("tournament --json --roster roster --entries class two", 1);
    assert_verdicts(&report, &[("ana.py", "OK"), ("Gus", "doubt \"c.py\" is none of its programs (a.py)")]);
}

#[test]
fn a_late_folder_joins_the_class_and_no_student_takes_two_places() {
    for options in ["--entries class.zip --entries late", "--entries late"] {
        let desk = Desk::new();
        desk.write("class.zip", zipped(["ana.py", "ben.py", "cy.py"].map(|name| (name, format!("{WIN} # {name}")))));
        desk.stdout("tournament --record all --feedback pages --entries class.zip two", 0);
        desk.write("late/zoe.py", WIN);
        desk.write("late/ana.py", "exit(1)");
        let found = played(&desk.json(&format!("tournament --json --resume all --feedback pages {options}"), 1));
        let expected = json!({
            "ana.py": "doubt", "late/ana.py": "doubt", "ben.py": "ben.py OK", "cy.py": "cy.py OK", "late/zoe.py": "zoe.py OK",
        });
        assert_eq!(found, expected, "{options}");
        assert!(desk.read("pages/ben.py.html").contains("Of the 3 programs"));
        desk.write("roster", "student,path\nAna,late/ana.py\n,class.zip/ana.py");
        assert_eq!(played(&desk.json("tournament --json --resume all --roster roster", 1))["Ana"], "ana.py RE");
    }
}
