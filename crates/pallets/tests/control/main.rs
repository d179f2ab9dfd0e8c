//! `control --json`, held to a replay that knows only the rules.

#[path = "../commands/mod.rs"]
mod commands;
mod ledger;
mod mishaps;

use commands::Folder;
use itertools::Itertools;
use ledger::{Controller, Hall};
use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

fn day(map: &str, rules: &str, work: u64, steps: u64, requests: impl FnMut(u64) -> Vec<&'static str>) -> Hall {
    let folder = Folder::new();
    let mut hall = Hall::new(map, rules, &folder);
    hall.run(&mut Controller::start(&folder, &format!("--work {work}")), steps, requests);
    hall
}

const HALL: &str = "A B C D1 A # #\nB # C . D1 # #\nC A B D1 . A I\nA . B # C B A\nD1 C D B A C D";

fn full(rows: usize, cols: usize, marks: &[(usize, &str)]) -> String {
    let mark = |cell: usize| marks.iter().find(|&&(own, _)| own == cell).map_or("P", |&(_, mark)| mark);
    (0..rows).map(|row| (1..=cols).map(|col| mark(row * cols + col)).join(" ")).join("\n")
}

#[test]
fn nobody_starves_behind_a_flood_or_a_rival_with_one_hole_or_on_a_strip() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for round in 0..12 {
        let [rows, cols] = [[2, 15], [7, 13], [3, 9]][round % 3];
        let door = rows * cols - cols / 2;
        let map = full(
            rows,
            cols,
            &[(door, "D"), (1, "far"), (cols, "rival"), (door - 1, "a"), (door + 1, "b"), (door - cols, "c")],
        );
        let rules = format!("Motion: {} Handling: {}", ["parallel", "block"][round % 2], round % 4);
        let flood =
            |step| if step == 0 { vec!["far", "rival"] } else { vec![["a", "b", "c"][random.random_range(0..3)]] };
        let hall = day(&map, &rules, round as u64 % 2, if round < 6 { 1 } else { 800 }, flood);
        assert!(hall.waits.values().all(|&wait| wait < 500), "{rules}\n{map}");
    }
}

#[test]
fn nobody_starves_with_few_robots_or_with_robots_on_half_of_the_cells() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let marks = [(41, "D"), (1, "far"), (9, "rival"), (40, "a"), (42, "b"), (32, "c"), (23, "#"), (43, "."), (44, ".")];
    for (round, robots) in [1, 2, 3, 22].repeat(2).into_iter().enumerate() {
        let cells = (1..=45).filter(|&cell| cell != 23).choose_multiple(&mut random, robots);
        let rules = format!("Robots: {} Handling: {}", cells.iter().join(" "), round % 3);
        let flood = |step| match step {
            0 => vec!["far", "rival"],
            200 => vec!["store new"],
            _ => vec![["a", "b", "c"][random.random_range(0..3)]],
        };
        let hall = day(&full(5, 9, &marks), &rules, round as u64 / 4, 1500, flood);
        assert!(hall.waits.values().all(|&wait| wait < 1000), "{rules}");
    }
}

#[test]
fn a_robot_that_has_failed_stops_those_behind_it_and_a_pallet_with_no_robot_is_refused() {
    let folder = Folder::new();
    Hall::new("A B C E . D\n# # # # # #\nF D . . . .", "Robots: 3 4", &folder);
    let mut controller = Controller::start(&folder, "--work 0");
    let answer = controller.ask(r#"{"requests": [{"id": 1, "pallet": "F"}]}"#);
    assert_eq!(answer["errors"], json!(["request 1: pallet \"F\" cannot be served, since no robot can move it"]));

    let mut hall = Hall::new(". . . . . A D", "Robots: 1 2", &folder);
    let mut controller = Controller::start(&folder, "--work 0");
    let question = json!({ "requests": [{ "id": "a", "kind": "pick", "pallet": "A" }] });
    assert_eq!(controller.ask(&question)["commands"], "-E");
    // The robot has not left its cell, so it is told once more, and the rest of the day is legal.
    hall.play(&question, &controller.ask(json!({ "failed": [2] })));
    hall.run(&mut controller, 0, |_| vec![]);
    assert_eq!(hall.waits["a"], 7);
    assert!(controller.ask(json!({ "failed": [3] }))["errors"][0].as_str().unwrap().contains("3 is no robot"));

    let mut hall = Hall::new("A . . . . D", "Robots: 1 2 3", &folder);
    let mut controller = Controller::start(&folder, "--work 0");
    assert_eq!(controller.ask(&question)["commands"], "UEE");
    hall.play(&question, &json!({ "commands": "U--", "moves": [], "served": [], "errors": [] }));
    let mut answer = controller.ask(json!({ "failed": [3] }));
    let errors = std::mem::replace(&mut answer["errors"], json!([]));
    assert_eq!(errors, json!(["failed: robot 2 cannot have driven either, since the robot ahead has stayed"]));
    hall.play(&json!({}), &answer);
    hall.run(&mut controller, 0, |_| vec![]);
}

#[test]
fn robots_do_not_drive_into_a_pallet_whose_shipment_was_cancelled() {
    for cancelled_in in 1..8 {
        let folder = Folder::new();
        let mut hall = Hall::new("P P P P\nP B A D", "Robots: 6 7", &folder);
        let mut controller = Controller::start(&folder, "--work 0");
        let request = |id: &str, kind: &str, pallet: &str| json!({ "id": id, "kind": kind, "pallet": pallet });
        let requests = [request("a", "pick", "A"), request("b", "pick", "B"), request("c", "ship", "A")];
        for step in 0..60 {
            let cancel = (step == cancelled_in && hall.open.contains_key("c")).then_some(["c"]);
            let question = json!({ "requests": (step == 0).then_some(&requests), "cancel": cancel });
            hall.play(&question, &controller.ask(&question));
        }
        assert!(hall.open.is_empty());
    }
}

#[test]
fn idle_robots_bring_the_holes_back_and_then_rest() {
    let folder = Folder::new();
    let marks = (1..=6).map(|cell| (cell, ".")).chain([(95, "D")]).collect_vec();
    let mut hall = Hall::new(&full(10, 10, &marks), "Robots: 50 51", &folder);
    let mut controller = Controller::start(&folder, "--work 0");
    hall.run(&mut controller, 400, |_| vec![]);
    assert!((1..=30).filter(|cell| !hall.labels.contains_key(cell)).count() <= 2);
    assert_eq!(controller.ask("{}")["commands"], "--");
}

#[test]
fn a_weighty_request_overtakes_a_lorry_and_a_light_one_is_still_served() {
    let marks = [(74, "D"), (72, "."), (73, "."), (75, "."), (76, "."), (10, "far")];
    for rules in ["Robots: 72 73 74 Handling: 5", "Motion: parallel Handling: 9"] {
        let wait = |weight: f32| {
            let folder = Folder::new();
            let mut hall = Hall::new(&full(8, 10, &marks), rules, &folder);
            let mut controller = Controller::start(&folder, "--work 1");
            let lorry =
                (41..=60).map(|cell| json!({ "id": cell.to_string(), "kind": "ship", "pallet": cell.to_string() }));
            let own = json!({ "id": "far", "kind": "pick", "pallet": "far", "weight": weight });
            let question = json!({ "requests": lorry.chain([own]).collect_vec() });
            hall.play(&question, &controller.ask(&question));
            hall.run(&mut controller, 0, |_| vec![]);
            hall.waits["far"]
        };
        let [heavy, light] = [100.0, 0.001].map(wait);
        assert!(2 * heavy < light, "{rules}: {heavy} and {light}");
    }
}

#[test]
fn a_request_is_served_at_the_door_that_it_names() {
    for rules in ["Motion: parallel", "Robots: 1"] {
        let folder = Folder::new();
        let mut hall = Hall::new("A P P . P\nD P . P D", rules, &folder);
        let mut controller = Controller::start(&folder, "--work 0");
        let request =
            |id: &str, kind: &str, door: usize| json!({ "id": id, "kind": kind, "pallet": "A", "door": door });
        // The only such pallet is not shipped before the older pick is served.
        let question = json!({ "requests": [request("a", "pick", 10), request("b", "ship", 6)] });
        hall.play(&question, &controller.ask(&question));
        hall.run(&mut controller, 0, |_| vec![]);
        let question = json!({ "requests": [request("c", "store", 10)] });
        hall.play(&question, &controller.ask(&question));
        hall.run(&mut controller, 0, |_| vec![]);
        let answer =
            controller.ask(json!({ "requests": [request("d", "pick", 9), { "id": "e", "pallet": "A", "weight": 0 }] }));
        let errors = [
            "request d: cell 9 is no door; name one such as 6, 10",
            "request e: a weight is from 0.001 to 1000000, not 0",
        ];
        assert_eq!(answer["errors"], json!(errors));
    }
}

#[test]
fn holes_are_on_their_way_while_the_inbound_cell_is_busy() {
    let marks = (1..=20).map(|cell| (cell, ".")).chain([(51, "D"), (56, "I")]).collect_vec();
    let hall = day(&full(6, 10, &marks), "Motion: parallel Handling: 8", 1, 1, |_| vec!["store new"; 10]);
    // At best each takes its handling, and a step to leave the cell.
    assert_eq!(hall.waits.values().max(), Some(&(1 + 9 * 9)));
}

#[test]
fn a_popular_pallet_holds_its_door_once_for_each_visit() {
    let hall = day("P P . P\n. P P P\nP P P b\nP P a D", "Motion: block Handling: 3", 1, 200, |step| {
        if step == 2 {
            vec!["a", "b"]
        } else {
            vec!["a"]
        }
    });
    assert!(hall.waits["2.1"] < 30);
}

#[test]
fn any_pallet_of_an_article_serves_and_a_busy_door_is_passed_by() {
    let hall = day("A . . . . P\nP P P P P P\nP a D b D A", "Motion: block Handling: 30", 1, 4, |step| {
        [vec!["a"], vec![], vec!["b"], vec![]][step as usize].clone()
    });
    assert_eq!(hall.waits["2.0"], 1);
    assert_eq!(day("A P P .\nP P A D", "Motion: block", 1, 1, |_| vec!["A"]).waits["0.0"], 1);
}

#[test]
fn idle_holes_come_back_from_the_far_wall() {
    let marks = (1..=30).map(|cell| (cell, ".")).chain([(885, "D"), (880, "A")]).collect_vec();
    // The pallet is five cells from the door, and 24 from the nearest hole at the start.
    let hall =
        day(&full(30, 30, &marks), "Motion: parallel", 1, 101, |step| if step == 100 { vec!["A"] } else { vec![] });
    assert!(hall.waits["100.0"] < 20, "{:?}", hall.waits);
}

#[test]
fn a_pallet_behind_a_corridor_is_served_where_it_can_be_and_refused_where_not() {
    let map = "A . . # # P .\nP . . P P P D";
    assert!(day(map, "Motion: parallel", 1, 1, |_| vec!["A"]).waits["0.0"] < 100);
    let folder = Folder::new();
    Hall::new(&map.replacen('.', "P", 3), "Motion: parallel", &folder);
    let answer =
        Controller::start(&folder, "").ask(r#"{"requests": [{"id": 1, "pallet": "A"}, {"id": 2, "pallet": 13}]}"#);
    assert!(answer["errors"][0].as_str().unwrap().starts_with("request 1: pallet \"A\" cannot be served"));
    assert_eq!(answer["served"], json!([{ "id": 2, "door": 14 }]));
}

#[test]
fn what_cannot_be_obeyed_is_named_and_the_rest_counts() {
    let folder = Folder::new();
    Hall::new("P A\nB D", "Motion: block", &folder);
    let mut controller = Controller::start(&folder, "");
    for (question, step) in [("[", 0), (r#"{"step": 7}"#, 0), (r#"{"step": "x"}"#, 0)] {
        let answer = controller.ask(question);
        assert_eq!((&answer["step"], answer["errors"].as_array().unwrap().len()), (&json!(step), 1));
    }
    let requests = json!([
        { "id": "a", "pallet": "A", "kind": "ship" }, { "id": "a", "pallet": "B" }, { "id": "b", "pallet": "A", "kind": "ship" },
        { "id": "c", "pallet": "Z" }, { "pallet": "B" }, { "id": "d", "pallet": "B", "kind": "eat" },
    ]);
    let answer =
        controller.ask(json!({ "requests": requests, "cancel": ["q"], "blocked": [9], "failed": ["1E"], "colour": 1 }));
    assert_eq!(
        (answer["errors"].as_array().unwrap().len(), &answer["served"]),
        (9, &json!([{ "id": "a", "door": 4 }])),
        "{answer}"
    );
    assert_eq!(controller.ask(r#"{"step": 1}"#), answer);
    // The move that served it has failed, so it is served again.
    assert_eq!(controller.ask(r#"{"failed": ["2S"]}"#)["served"], answer["served"]);
}

#[test]
fn requests_for_a_new_pallet_wait_for_it_until_its_entry_is_cancelled() {
    let folder = Folder::new();
    Hall::new("P A\nB D", "Motion: block", &folder);
    let mut controller = Controller::start(&folder, "");
    let requests = ["store", "pick", "ship"].map(|kind| json!({ "id": kind, "kind": kind, "pallet": "N" }));
    assert_eq!(controller.ask(json!({ "requests": requests }))["errors"], json!([]));
    assert_eq!(controller.ask("{}")["errors"], json!([]));
    let refusal = |id| format!("request {id}: pallet \"N\" cannot be served, since the store has no such pallet left");
    assert_eq!(controller.ask(json!({ "cancel": ["store"] }))["errors"], json!(["pick", "ship"].map(refusal)));
}

#[test]
fn the_stored_states_of_robots_go_on() {
    for (stored, rules, door) in [
        (include_str!("../data/state-version-1-robots.json"), "Robots: 3 27 Handling: 2", 31),
        (include_str!("../data/state-version-2.json"), "Robots: 3 27 8 Lift: 3 Turn: 2", 35),
    ] {
        let folder = Folder::new();
        Hall::new(HALL, rules, &folder);
        folder.write("state", stored);
        let mut controller = Controller::start(&folder, "--work 0 --state state");
        let last = serde_json::from_str::<serde_json::Value>(stored).unwrap()["answer"].take();
        let step = last["step"].as_u64().unwrap();
        assert_eq!(controller.ask(json!({ "step": step })), last);
        let served = json!([{ "id": "far", "door": door }]);
        assert!((step + 1..300).any(|step| controller.ask(json!({ "step": step }))["served"] == served));
    }
}

#[test]
fn a_stored_state_goes_on_and_that_of_another_store_is_refused() {
    let folder = Folder::new();
    Hall::new(HALL, "Motion: block Handling: 2", &folder);
    let stored = include_str!("../data/state-version-1.json");
    folder.write("state", stored);
    let mut controller = Controller::start(&folder, "--state state");
    assert!((4..30).any(|step| controller.ask(json!({ "step": step }))["served"].to_string().contains("far")));
    drop(controller);
    for (state, cause) in [
        (stored.replace("Handling: 2", "Handling: 3"), "another store"),
        (stored.replace("\"version\":1", "\"version\":3"), "version 3"),
        (stored.replace("\"blocked\":[", "\"blocked\":[99,"), "damaged"),
        (stored[..99].into(), "not the whole state"),
    ] {
        folder.write("state", &state);
        assert!(folder.refusal("control --json --state state store").contains(cause));
        assert_eq!(folder.read("state"), state);
    }
}
