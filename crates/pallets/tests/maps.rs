//! Floors that are drawn in a spreadsheet.

mod commands;
#[allow(dead_code)]
#[path = "../../grid/tests/mangle/mod.rs"]
mod mangle;

use commands::Folder;
use serde_json::json;

const HALL: &str = "007,P,B 2,#,#\nP,#,A,#,#\nA,P,.,P,I\nP,P,D,P,7\n";

fn hall(map: impl AsRef<[u8]>, order: &str) -> Folder {
    let folder = Folder::new();
    folder.write("in/my hall.csv", map);
    folder.write("in/order", format!("Map: my hall.csv\n{order}"));
    folder
}

#[test]
fn a_drawn_floor_gives_the_plan_of_its_lists_with_labels_for_names() {
    let folder = hall(HALL, "Order: any\nRequest: 007 7 2");
    folder.write("lists", "4x5 1 20 2 Empty: 13 15 18 Doors: 18 Walls: 4-5 7 9-10 Order: any");
    let [drawn, listed] = ["in/order", "lists"].map(|file| folder.json(&format!("--json --work 50 {file}")));
    assert_eq!(drawn["plan"], listed["plan"]);
    let mut names =
        drawn["departures"].as_array().unwrap().iter().map(|left| left["pallet"].to_string()).collect::<Vec<_>>();
    names.sort();
    assert_eq!(names, ["\"007\"", "\"7\"", "2"]);
    folder.write("plan", drawn.to_string());
    assert_eq!(folder.json("check --json in/order plan")["valid"], json!(true));
    assert!(folder.output("show in/order").starts_with("1:007* 2*     3:B 2  4#     5#\n6      7#     8:A "));
}

#[test]
fn other_separators_and_encodings_give_the_same_floor() {
    let clean = hall(HALL, "").output("show in/order");
    let saved = [
        "sep=;\r\n007;P;B 2;;;\r\np;x;A;;;\r\nA;P;.;P;i;\r\n\r\nP;P;d;P;\"7\";\r\n;;;;;\r\n".into(),
        HALL.replace(',', "\t").into_bytes(),
        HALL.replace(',', " | ").into_bytes(),
    ];
    for map in mangle::spellings(HALL)
        .into_iter()
        .map(|(_, bytes)| bytes)
        .filter(|bytes| !bytes.contains(&b'\t') && !bytes.windows(2).any(|two| two == b"  "))
        .chain(saved)
    {
        // A label is shown in the letter case in which it was written.
        let is_lower_case = map == HALL.to_lowercase().as_bytes();
        let expected = if is_lower_case { clean.replace(":A", ":a").replace(":B", ":b") } else { clean.clone() };
        assert_eq!(hall(&map, "").output("show in/order"), expected, "{map:?}");
    }
    assert_eq!(hall("P  P\n# D", "").output("show in/order"), hall("P,P\n#,D", "").output("show in/order"));
}

#[test]
fn what_cannot_be_told_is_named_with_its_row_and_column() {
    for (map, order, cause) in [
        ("P,P,P\nP,D\nP,P,P", "1", "line 2: row 2, column 3: this row has 2 fields"),
        ("P,P,P\nP,,D\nP,P,P", "1", "row 2, column 2: a blank within the hall"),
        ("P,P\n,\nP,D", "1", "row 2, column 1: a blank row"),
        ("P,P\nP,.", "1", "no door"),
        ("P,1\nP,D", "3", "row 1, column 2: this label is also the number of the P in row 1, column 1"),
        ("P,#N/A\nP,D", "3", "row 1, column 2: this looks like a spreadsheet's error"),
        (HALL, "A", "names two pallets, on cell 8 (row 2, column 3) and on cell 11 (row 3, column 1)"),
        (HALL, "B 2", "write \"B 2\", on cell 3 (row 1, column 3), with its quotes"),
        ("PP#\nP.P\nD.P", "1", "line 1: this row is one field; separate its cells"),
        ("A,B,C,D\nP,P,.,D", "5", "line 1: these look like the letters of the columns"),
        ("A,B,C,D\nP,P,.,P", "5", "the letters of the columns"),
        ("P,P,P,.,D\nbay,a,b,c,d", "1", "line 2: these look like the letters"),
        (HALL, "1", "is called \"007\""),
        (HALL, "2 Doors: 3", "the map takes the place of Doors:"),
    ] {
        let told = hall(map, order).refusal("in/order");
        assert!(told.contains(cause), "{told}");
    }
}

#[test]
fn headings_round_a_map_are_no_cells() {
    let clean = hall(HALL, "").output("show in/order");
    for (top, side) in [(",A,B,C,D,E", "1234"), (",1,2,3,4,5", "abcd"), (",0,1,2,3,4", "4321")] {
        let rows: String = side.chars().zip(HALL.lines()).map(|(heading, row)| format!("{heading},{row}\n")).collect();
        assert_eq!(hall(format!("{top}\n{rows}"), "").output("show in/order"), clean);
    }
    for map in ["A,B,C,D\nE,F,.,G", "A,B,C,d\nP,P,.,D"] {
        assert!(hall(map, "").output("show in/order").starts_with("1:A 2:B 3:C 4D."));
    }
}

#[test]
fn a_label_in_quotes_is_one_word_and_other_quotes_only_separate() {
    let map = "green tea;green;tea\nBin #3;a,b;D";
    for (order, cells) in [
        ("\"green tea\"", "1"),
        ("Request: \"Bin #3\",\"a,b\" green tea", "2 3 4 5"),
        ("\"Request: tea green\"\n\"# a note\"\n\" green tea \"", "1 2 3"),
    ] {
        let shown = hall(map, order).output("show in/order");
        let requested = ["1:green tea*", "2:green*", "3:tea*", "4:Bin #3*", "5:a,b*"].map(|cell| shown.contains(cell));
        assert_eq!(requested, ['1', '2', '3', '4', '5'].map(|cell| cells.contains(cell)), "{order}");
    }
    hall("green tea,D", "Motion: block").run("control in/order", "\"green tea\"\n").success().stdout("1E\n");
}

#[test]
fn a_workbook_gives_what_its_csv_file_gives() {
    let data =
        |name: &str| std::fs::read(format!("{}/tests/data/workbooks/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let waits = |hall: &str, log: &str| {
        let folder = self::hall(data(hall), "Motion: block");
        folder.write("log", data(log));
        let report = folder.output("simulate in/order --log log --step-seconds 0.5 --work 0 --save-waits waits");
        (report, folder.read("waits"), folder.output("show in/order"))
    };
    let clean = waits("hall.csv", "log.csv");
    assert!(clean.0.contains("from 2025-03-01 23:59:59 to 2025-04-03 08:20:00"), "{}", clean.0);
    for ending in ["xlsx", "xls", "ods"] {
        let [hall, log, stamps] = ["hall", "log", "stamps"].map(|name| format!("{name}.{ending}"));
        assert_eq!(waits(&hall, &log), clean, "{ending}");
        assert_eq!(waits(&hall, &stamps).1, clean.1, "{ending}");
        let whole = data(&hall);
        assert!(self::hall(&whole[..whole.len() / 2], "").refusal("show in/order").contains("no workbook"));
    }
}

#[test]
fn a_title_that_looks_like_a_map_stays_a_title() {
    let folder = Folder::new();
    folder.write("titled", "Map: north hall\n3x2 3");
    folder.write("mistyped", "Map: nowhere.csv\nRequest: A");
    assert_eq!(folder.json("--json titled")["moves"], 5);
    assert!(folder.refusal("mistyped").contains("cannot read the map \"nowhere.csv\""));
}

#[test]
fn generate_draws_pillars_and_an_ell() {
    let folder = Folder::new();
    let instance = folder.output("generate --rows 8 --cols 8 --requests 20 --walls pillars,ell --seed 1");
    assert!(instance.ends_with("Walls: 5-8 13-16 21-24 28-32\n"), "{instance}");
    folder.write("order", instance);
    folder.output("--work 1 order");
}

#[test]
fn a_store_that_is_yet_to_get_its_robots_can_be_shown() {
    let folder = Folder::new();
    for (name, parts) in [("bare", ""), ("timed", "Lift: 3"), ("handled", "Handling: 2")] {
        folder.write(name, format!("2x3 {parts}"));
        assert_eq!(folder.output(&format!("show {name}")), folder.output("show bare"));
    }
}
