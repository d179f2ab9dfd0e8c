//! Who may see what, and that no output costs a finished file.

mod common;

use common::{Desk, WIN_IN_PYTHON as WIN};

#[test]
fn a_class_plays_secret_boards_whose_seed_only_the_coach_gets() {
    let desk = Desk::new();
    desk.write("class/ana.py", "print('FIN')");
    let files = "--record record --save-json json --save-csv csv --save-xlsx book --html public --feedback pages";
    let told = desk.stderr(&format!("tournament --set bay {files} --entries class builtin:dumb"), 1);
    let seed = told.lines().next().unwrap().strip_prefix("referee: drawn with --seed ").unwrap();
    desk.stdout("replay record", 0);
    assert_eq!(seed.len(), 15);
    assert!(["record", "json", "csv", "record.html"].iter().all(|name| desk.read(name).contains(seed)));
    assert!(desk.gradebook("book").contains(seed));
    assert!(["public", "pages/ana.py.html"]
        .iter()
        .all(|name| desk.read(name).contains("WA") && !desk.read(name).contains(seed)));
    let first_board = |options: &str| {
        desk.stdout(&format!("tournament --set bay --record again {options} --entries class"), 1);
        desk.read("again").lines().nth(1).unwrap().to_string()
    };
    assert_eq!(first_board(&format!("--seed {seed}")), desk.read("record").lines().nth(1).unwrap());
    assert_ne!(first_board(""), first_board(""));
}

#[test]
fn an_exported_contest_has_secret_boards() {
    let desk = Desk::new();
    let told = desk.stderr("export --set bay --output one", 0);
    let seed = told.lines().next().unwrap().strip_prefix("referee: drawn with ").unwrap();
    assert_eq!(desk.read("one/data/secret/1-bay.in"), desk.stdout(&format!("sets bay {seed}"), 0));
    assert_ne!(desk.read("one/data/secret/1-bay.in"), desk.stdout("sets bay", 0));
}

#[test]
fn the_scoreboard_holds_nothing_private_and_a_feedback_page_only_its_students() {
    let desk = Desk::new();
    desk.write("class/ana/OF_ANA.py", "raise ValueError('SAID_BY_ANA')");
    desk.write("class/ben/OF_BEN.c", "int main(void) { return SAID_BY_BEN; }");
    desk.write("class/cy.py", WIN);
    desk.write("own/reference.py", WIN);
    let home = desk.0.path().display().to_string();
    desk.stdout(&format!("tournament --record all --html public --feedback pages --entries {home}/class {home}/two {home}/own/reference.py"), 1);
    desk.stdout("replay all", 0);
    // A template writes a slash as an entity, so a path shows by its folder's name.
    let folder = home.rsplit('/').next().unwrap();
    let secrets = ["OF_ANA", "SAID_BY_ANA", "OF_BEN", "SAID_BY_BEN", "\"ships\":[[0]]", "\"ships\":[[2]]", folder];
    let held =
        |page: &str| -> Vec<&str> { secrets.into_iter().filter(|secret| desk.read(page).contains(secret)).collect() };
    assert!(desk.read("public").contains("reference."));
    assert_eq!(held("public"), [""; 0]);
    assert!(
        held("pages/ana.html").starts_with(&["OF_ANA", "SAID_BY_ANA"])
            && !desk.read("pages/ana.html").contains("OF_BEN")
    );
    assert!(!desk.read("pages/ana.html").contains(folder));
    assert_eq!(held("pages/ben.html"), ["OF_BEN", "SAID_BY_BEN"]);
    assert_eq!(held("all.html"), secrets);
    assert!(
        desk.read("all.html").contains("id=\"scoreboard\"") && !desk.read("pages/cy.py.html").contains("reference")
    );
    assert!(desk.read("pages/ana.html").contains("You passed no set, and so get 0 points"));
}

#[test]
fn feedback_is_the_same_for_any_secret_boards_with_the_same_verdicts_and_turns() {
    // It tells where it found the ships, and in one version fails once it has found the last cell.
    let teller = "import sys
for _ in range(int(input())):
    input(); input()
    cell = next(cell for cell in range(999) if print(0, cell, flush=True) or input() == 'HUNDIDO')
    print('found', cell, file=sys.stderr)
    assert cell != FATAL
    print('FIN', flush=True)
";
    let pages = |cells: [usize; 5]| {
        let desk = Desk::new();
        let boards = cells.map(|cell| format!("1 999\n1 0 0 0 0\n{}#{}\n", ".".repeat(cell), ".".repeat(998 - cell)));
        desk.write("secret", format!("5\n{}", boards.concat()));
        desk.write("class/passes.py", teller.replace("FATAL", "-1"));
        desk.write("class/unlucky.py", teller.replace("FATAL", "998"));
        desk.write("class/tires.py", teller.replace("int(input())", "min(4, int(input()))").replace("FATAL", "-1"));
        desk.stdout("tournament --feedback pages --entries class secret", 1);
        ["passes", "unlucky", "tires"].map(|name| desk.read(&format!("pages/{name}.py.html")))
    };
    let [passes, unlucky, tires] = pages([998, 5, 70, 300, 1]);
    assert!([&passes, &unlucky, &tires] == pages([2, 300, 4, 70, 998]).each_ref());
    assert!(passes.contains("sample of secret") && !passes.contains("download="));
    assert!(unlucky.contains("only on the secret boards") && unlucky.contains("10 s covers a whole set"));
    assert!(tires.contains("on board 5") && !tires.contains("only on the secret boards"));
}

#[test]
fn sample_boards_are_not_those_of_a_file_that_the_seed_0_drew() {
    let desk = Desk::new();
    desk.write("secret", desk.stdout("generate --rows 9 --cols 9 --fleet 1,1,1,1,1 --boards 1 --seed 0", 0));
    desk.write("class/ana.py", "exit(1)");
    desk.stdout("tournament --feedback pages --entries class secret", 1);
    let page = desk.read("pages/ana.py.html").replace("%23", "#").replace("%0A", "\n").replace("%20", " ");
    assert!(page.contains("1\n9 9\n1 1 1 1 1\n") && !page.contains(&desk.read("secret")));
}

#[test]
fn no_page_holds_the_games_of_an_earlier_run() {
    let desk = Desk::new();
    desk.write("typo.c", "int main( {");
    desk.stdout("tournament --record all --html page two EARLIER=builtin:dumb", 0);
    assert!(desk.read("page").contains("\"players\":[\"EARLIER\"]"));
    assert!(desk.stderr("tournament --record all --html page two typo.c", 1).contains("still holds an earlier run"));
    assert!(desk.read("page").contains("typo.") && !desk.read("page").contains("EARLIER"));
}

#[test]
fn an_interrupted_run_writes_beside_older_files_and_each_says_that_it_is_partial() {
    let desk = Desk::new();
    desk.write("class/ana.py", WIN);
    let command = "tournament --jobs 1 --record a.jsonl --save-json a.json --save-csv a.csv --save-xlsx a.xlsx --html a.html --feedback pages --entries class two";
    desk.stdout(command, 0);
    let files = || {
        ["a.jsonl", "a.json", "a.csv", "a.xlsx", "a.html", "pages/ana.py.html"]
            .map(|name| std::fs::read(desk.0.path().join(name)).unwrap())
    };
    let before = files();
    desk.interrupt(&format!("{command} --time-limit 600 \"sh -c 'echo > started; sleep 600'\""), || {
        !desk.read("started").is_empty()
    });
    assert!(before == files());
    for name in ["a.partial.jsonl", "a.partial.csv", "a.partial.html", "pages/ana.py.partial.html"] {
        assert!(desk.read(name).contains("partial"), "{name}");
    }
    assert!(
        desk.gradebook("a.partial.xlsx").contains("Partial")
            && desk.read("a.partial.json").contains("\"interrupted\":true")
    );
    assert!(desk.read("a.partial.csv").contains("\n1,ana.py,0,0,two,,"), "with no set finished, nobody has points");
}

#[test]
fn no_output_replaces_a_source_a_board_file_or_a_students_file() {
    let desk = Desk::new();
    desk.write("class/ana/main.py", WIN);
    desk.stdout("tournament --record all two builtin:dumb", 0);
    for (name, text) in
        [("bot.py", WIN), ("aim.H", ""), ("typo", "2\r\n1 3\r\n1 0 0 0\r\n#..\r\n"), ("class/ana/weights", "7")]
    {
        desk.write(name, text);
        for option in ["--record", "--save-json", "--save-csv", "--save-xlsx", "--html"] {
            assert!(desk.stderr(&format!("tournament {option} {name} --entries class two"), 2).contains("overwritten"));
        }
        assert_eq!(desk.read(name), text);
    }
    desk.stdout("replay all --output bot.py", 2);
    desk.stdout("play --save-input typo two builtin:dumb", 2);
}

#[test]
fn a_name_that_nobody_typed_replaces_only_its_own_kind() {
    let desk = Desk::new();
    desk.write("class/ana/main.py", WIN);
    desk.write("pages/ana.html", "her own report");
    for _ in 0..2 {
        desk.stdout("tournament --record a.jsonl --html a.html --feedback pages --entries class two", 0);
        assert!(desk.stderr("replay a.jsonl", 0).contains("a-2.html"));
    }
    assert!(
        desk.read("a.html").contains("<title>Battleship: scoreboard")
            && desk.read("pages/ana-2.html").contains("feedback")
    );
    assert_eq!((desk.read("pages/ana.html"), desk.read("pages/ana-3.html")), ("her own report".into(), String::new()));
}
