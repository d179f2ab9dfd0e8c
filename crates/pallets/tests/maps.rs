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
        (HALL, "B 2", "splits \"B 2\", on cell 3 (row 1, column 3)"),
        (HALL, "1", "is called \"007\""),
        (HALL, "2 Doors: 3", "the map takes the place of Doors:"),
    ] {
        let told = hall(map, order).refusal("in/order");
        assert!(told.contains(cause), "{told}");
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
