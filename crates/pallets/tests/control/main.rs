//! `control --json`, held to a replay that knows only the rules.

#[path = "../commands/mod.rs"]
mod commands;

use commands::Folder;
use itertools::Itertools;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{json, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

struct Controller(Child, BufReader<ChildStdout>);

impl Controller {
    fn start(folder: &Folder, options: &str) -> Controller {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pallets"));
        command.current_dir(&folder.0).args(format!("control --json {options} store").split_whitespace());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Controller(child, output)
    }

    fn ask(&mut self, question: impl std::fmt::Display) -> Value {
        writeln!(self.0.stdin.as_ref().unwrap(), "{question}").unwrap();
        let mut line = String::new();
        self.1.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }
}

impl Drop for Controller {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Cells count from 1.
#[derive(Default)]
struct Hall {
    cols: usize,
    /// By cell, its mark on the map.
    marks: BTreeMap<usize, String>,
    labels: BTreeMap<usize, String>,
    is_block: bool,
    /// Each one's cell, and whether it is loaded.
    robots: Vec<(usize, bool)>,
    handling: u64,
    step: u64,
    held_until: BTreeMap<usize, u64>,
    leaving: BTreeSet<usize>,
    blocked: Vec<usize>,
    /// By id: the request, and the steps before it.
    open: BTreeMap<String, (Value, u64)>,
    waits: BTreeMap<String, u64>,
}

impl Hall {
    fn new(map: &str, rules: &str, folder: &Folder) -> Hall {
        folder.write("map", map);
        folder.write("store", format!("Map: map\n{rules}"));
        let marks: BTreeMap<_, _> =
            (1..).zip(map.split_whitespace().map(String::from)).filter(|(_, mark)| mark != "#").collect();
        let pallets = marks.iter().filter(|(_, mark)| !".DI".contains(*mark));
        Hall {
            cols: map.lines().next().unwrap().split_whitespace().count(),
            labels: pallets
                .map(|(&cell, mark)| (cell, if mark == "P" { cell.to_string() } else { mark.clone() }))
                .collect(),
            marks,
            is_block: rules.contains("block") || rules.contains("Robots"),
            robots: rules
                .strip_prefix("Robots:")
                .unwrap_or("")
                .split_whitespace()
                .map_while(|cell| Some((cell.parse().ok()?, false)))
                .collect(),
            handling: rules.split_once("Handling: ").map_or(0, |(_, steps)| steps.parse().unwrap()),
            ..Hall::default()
        }
    }

    fn beside(&self, cell: usize, letter: char) -> usize {
        let at_edge =
            [('W', 1), ('E', 0)].iter().any(|&(side, col)| letter == side && cell % self.cols == col % self.cols);
        let ahead = [cell.wrapping_sub(self.cols), cell + self.cols, cell - 1, cell + 1]["NSWE".find(letter).unwrap()];
        assert!(!at_edge && self.marks.contains_key(&ahead) && !self.blocked.contains(&ahead), "{cell}{letter}");
        ahead
    }

    fn serves_on(&self, cell: usize) -> bool {
        self.marks[&cell] == "D" && !self.robots.contains(&(cell, true))
    }

    /// Returns the moves that the commands make.
    fn drive(&mut self, commands: &str) -> BTreeMap<usize, char> {
        let before = self.robots.clone();
        let mut moves = BTreeMap::new();
        for (index, (&(cell, is_loaded), letter)) in before.iter().zip_eq(commands.chars()).enumerate() {
            let is_held = self.held_until.get(&cell) > Some(&self.step);
            match letter {
                'U' => assert!(!is_loaded && self.labels.contains_key(&cell) && !is_held),
                'D' => assert!(is_loaded),
                '-' => {}
                _ => self.robots[index].0 = self.beside(cell, letter),
            }
            self.robots[index].1 ^= "UD".contains(letter);
            moves.extend((is_loaded && self.robots[index].0 != cell).then_some((cell, letter)));
        }
        let drives = before.iter().zip(&self.robots).map(|(from, to)| (from.0, to.0)).collect_vec();
        assert!(drives.iter().map(|(_, to)| to).all_unique(), "{commands}");
        assert!(drives.iter().all(|&(from, to)| from == to || !drives.contains(&(to, from))), "{commands}");
        moves
    }

    /// Returns the claims that do not hold now.
    fn serve(&mut self, claims: Vec<Value>, may_enter: bool) -> Vec<Value> {
        let kind = |claim: &Value| self.open[claim["id"].as_str().unwrap()].0["kind"].clone();
        let claims = claims.into_iter().sorted_by_key(|claim| kind(claim) != "store").collect_vec();
        let entrance = if self.marks.values().contains(&"I".to_string()) { "I" } else { "D" };
        let mut left = Vec::new();
        for claim in claims {
            let (id, cell) = (claim["id"].as_str().unwrap(), claim["door"].as_u64().unwrap() as usize);
            let (request, since) = self.open[id].clone();
            let label = request["pallet"].as_str().unwrap().to_string();
            let holds = match request["kind"].as_str().unwrap() {
                "store" => {
                    may_enter
                        && self.marks[&cell] == entrance
                        && !self.labels.contains_key(&cell)
                        && self.labels.len() + 1 < self.marks.len()
                }
                kind => {
                    self.serves_on(cell)
                        && self.labels.get(&cell) == Some(&label)
                        && (kind == "pick" || self.leaving.insert(cell))
                }
            };
            if !holds {
                left.push(claim);
                continue;
            }
            self.labels.insert(cell, label);
            self.held_until.entry(cell).or_insert(self.step + self.handling);
            self.waits.insert(id.into(), self.step - since);
            self.open.remove(id);
        }
        for cell in self.leaving.extract_if(.., |cell| self.held_until[cell] <= self.step).collect_vec() {
            self.labels.remove(&cell);
            self.held_until.remove(&cell);
        }
        left
    }

    fn play(&mut self, question: &Value, answer: &Value) {
        assert_eq!(answer["errors"], json!([]), "{question}");
        for id in question["cancel"].as_array().into_iter().flatten() {
            self.open.remove(id.as_str().unwrap());
        }
        for request in question["requests"].as_array().into_iter().flatten() {
            self.open.insert(request["id"].as_str().unwrap().into(), (request.clone(), self.step));
        }
        self.blocked = serde_json::from_value(question["blocked"].clone()).unwrap_or(self.blocked.clone());
        let later = self.serve(answer["served"].as_array().unwrap().clone(), false);
        let parse = |made: &Value| {
            made.as_str().map(|made| (made[..made.len() - 1].parse().unwrap(), made.chars().last().unwrap()))
        };
        let moves: BTreeMap<usize, char> = answer["moves"].as_array().unwrap().iter().filter_map(parse).collect();
        if !self.robots.is_empty() {
            assert_eq!(self.drive(answer["commands"].as_str().unwrap()), moves);
        }
        let goes = moves.iter().map(|(&cell, &letter)| (cell, self.beside(cell, letter))).collect_vec();
        for &(cell, ahead) in &goes {
            let follows = self.is_block && moves.get(&ahead) == Some(&moves[&cell]);
            let is_free = self.held_until.remove(&cell) <= Some(self.step) && !self.blocked.contains(&cell);
            assert!(is_free && (follows || !self.labels.contains_key(&ahead)), "{answer}");
        }
        assert!(goes.iter().map(|&(_, ahead)| ahead).all_unique());
        let lifted = goes.iter().map(|(cell, ahead)| (*ahead, self.labels.remove(cell).unwrap())).collect_vec();
        self.labels.extend(lifted);
        self.step += 1;
        assert_eq!(self.serve(later, true), [] as [Value; 0]);
        let is_at_door = |label: &Value| self.labels.iter().any(|(cell, own)| self.serves_on(*cell) && label == own);
        assert!(
            self.open.values().all(|(request, _)| request["kind"] != "pick" || !is_at_door(&request["pallet"])),
            "{answer}"
        );
    }

    /// `requests` gives those of a step. The day ends when none is open after `steps`.
    fn run(&mut self, controller: &mut Controller, steps: u64, mut requests: impl FnMut(u64) -> Vec<&'static str>) {
        while self.step < steps || !self.open.is_empty() {
            let request = |(number, text): (usize, &str)| {
                let (kind, pallet) = text.split_once(' ').unwrap_or(("pick", text));
                json!({ "id": format!("{}.{number}", self.step), "kind": kind, "pallet": pallet })
            };
            let new = if self.step < steps { requests(self.step) } else { Vec::new() };
            let question = json!({ "requests": new.into_iter().enumerate().map(request).collect_vec() });
            self.play(&question, &controller.ask(&question));
            assert!(
                self.step < steps + if self.robots.is_empty() { 1000 } else { 5000 },
                "somebody starves: {:?}",
                self.open
            );
        }
    }
}

fn day(map: &str, rules: &str, work: u64, steps: u64, requests: impl FnMut(u64) -> Vec<&'static str>) -> Hall {
    let folder = Folder::new();
    let mut hall = Hall::new(map, rules, &folder);
    hall.run(&mut Controller::start(&folder, &format!("--work {work}")), steps, requests);
    hall
}

const HALL: &str = "A B C D1 A # #\nB # C . D1 # #\nC A B D1 . A I\nA . B # C B A\nD1 C D B A C D";

#[test]
fn a_day_of_mishaps_and_restarts_loses_nothing() {
    let motions = ["Motion: block", "Motion: parallel Handling: 3", "Motion: block Handling: 1"];
    let fleets = [
        "Robots: 1 35 Handling: 2",
        "Robots: 3 8 16 19 27 31",
        "Robots: 1 2 3 4 5 8 10 11 12 15 16 17 18 19 20 Handling: 1",
    ];
    for (seed, rules) in [motions, motions, fleets, fleets].concat().into_iter().enumerate() {
        let mut random = ChaCha8Rng::seed_from_u64(seed as u64);
        let folder = Folder::new();
        let mut hall = Hall::new(&HALL.replace('I', ["I", "."][seed % 2]), rules, &folder);
        let mut controller = Controller::start(&folder, "--work 0 --state state");
        let mut failed = json!([]);
        while hall.step < 300 || !hall.open.is_empty() {
            let label = *["A", "B", "C", "D1"].choose(&mut random).unwrap();
            let stock = hall.labels.values().filter(|own| *own == label).count();
            let is_exchanging = hall.open.values().any(|(request, _)| request["kind"] != "pick");
            let kind = match hall.marks.len() - hall.labels.len() {
                ..7 if stock > 2 && !is_exchanging => "ship",
                7.. if !is_exchanging => "store",
                _ => "pick",
            };
            let request = json!({ "id": hall.step.to_string(), "kind": kind, "pallet": label });
            let mut question = json!({ "step": hall.step + 1, "failed": failed, "where": [label] });
            question["requests"] = json!((hall.step < 300 && random.random_bool(0.2)).then_some([request]));
            question["cancel"] =
                json!(hall.open.keys().choose(&mut random).filter(|_| random.random_bool(0.02)).map(|id| [id]));
            question["blocked"] =
                json!(hall.step.is_multiple_of(25).then(|| [hall.marks.keys().choose(&mut random).unwrap()]));
            let mut answer = controller.ask(&question);
            if random.random_bool(0.05) {
                controller = Controller::start(&folder, "--work 0 --state state");
                assert_eq!(controller.ask(&question), answer);
            }
            let fails = answer["served"] == json!([]) && random.random_bool(0.05);
            failed = if fails { std::mem::replace(&mut answer["moves"], json!([])) } else { json!([]) };
            if fails && !hall.robots.is_empty() {
                failed = json!((1..=hall.robots.len()).collect_vec());
                answer["commands"] = json!("-".repeat(hall.robots.len()));
            }
            hall.play(&question, &answer);
            let cells = hall.labels.iter().filter(|(_, own)| *own == label).map(|(cell, _)| cell).collect_vec();
            assert!(fails || answer["where"][label] == json!(cells), "{answer}");
            assert!(hall.step < 3000);
        }
        assert!(hall.waits.len() > 30);
    }
}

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
fn a_stored_state_goes_on_and_that_of_another_store_is_refused() {
    let folder = Folder::new();
    Hall::new(HALL, "Motion: block Handling: 2", &folder);
    let stored = include_str!("../data/state-version-1.json");
    folder.write("state", stored);
    let mut controller = Controller::start(&folder, "--state state");
    assert!((4..30).any(|step| controller.ask(json!({ "step": step }))["served"].to_string().contains("far")));
    for (state, cause) in [
        (stored.replace("Handling: 2", "Handling: 3"), "another store"),
        (stored.replace("\"version\":1", "\"version\":2"), "version 2"),
        (stored.replace("\"blocked\":[", "\"blocked\":[99,"), "damaged"),
        (stored[..99].into(), "not the whole state"),
    ] {
        folder.write("state", &state);
        assert!(folder.refusal("control --json --state state store").contains(cause));
        assert_eq!(folder.read("state"), state);
    }
}
