//! Failures, corrections and restarts.

use crate::commands::Folder;
use crate::ledger::{Controller, Hall};
use crate::{full, HALL};
use itertools::Itertools;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{json, Value};

const LABELS: [&str; 4] = ["A", "B", "C", "D1"];
const BUSY_STEPS: u64 = 300;

fn request(id: &str, kind: &str, pallet: &str) -> Value {
    json!({ "id": id, "kind": kind, "pallet": pallet })
}

/// It keeps every request possible: each article keeps two pallets, and the hall about six holes.
fn random_question(hall: &Hall, random: &mut ChaCha8Rng) -> Value {
    let label = *LABELS.choose(random).unwrap();
    let stock = hall.labels.iter().filter(|(cell, own)| *own == label && !hall.leaving.contains(cell));
    let stock = stock.map(|(&cell, _)| cell).collect_vec();
    let open = |kind: &str| hall.open.values().filter(|(request, _)| request["kind"] == kind).count();
    let holes = hall.marks.len() - hall.labels.len();
    let is_spare = stock.len() > 2 + open("ship");
    let kind = match random.random_range(0..3) {
        0 if is_spare => "ship",
        1 if holes > 6 + open("store") => "store",
        _ => "pick",
    };
    let mut request = request(&hall.step.to_string(), kind, label);
    let doors = hall.marks.iter().filter(|(_, mark)| *mark == "D").map(|(cell, _)| cell);
    request["door"] = json!(doors.choose(random).filter(|_| kind != "store" && random.random_bool(0.3)));
    request["weight"] = json!([1.0, 1.0, 0.5, 20.0].choose(random));
    let mut question = json!({ "step": hall.step + 1, "where": LABELS });
    question["cancel"] = json!(hall.open.keys().choose(random).filter(|_| random.random_bool(0.01)).map(|id| [id]));
    question["blocked"] = json!(hall.step.is_multiple_of(25).then(|| [hall.marks.keys().choose(random).unwrap()]));
    let cell = hall.marks.keys().filter(|&&cell| hall.robots.iter().all(|robot| robot.cell != cell)).choose(random);
    let robot = (1..=hall.robots.len()).choose(random);
    match random.random_range(0..100) {
        _ if hall.step >= BUSY_STEPS => {}
        0..25 => question["requests"] = json!([request]),
        25..28 if is_spare => {
            let other = LABELS.choose(random).filter(|_| random.random_bool(0.7));
            question["pallets"] = json!({ stock.choose(random).unwrap().to_string(): other });
        }
        // The first robot always comes back at once.
        28..31 if robot.is_some() => {
            let place = cell.filter(|_| robot == Some(1) || random.random_bool(0.6));
            question["robots"] = json!({ robot.unwrap().to_string(): place });
        }
        _ => {}
    }
    question
}

#[test]
fn whatever_fails_the_stock_and_each_requests_fate_agree_with_a_ledger() {
    let motions = ["Motion: block", "Motion: parallel Handling: 3", "Motion: block Handling: 1"];
    let fleets = [
        "Robots: 1 35 Handling: 2",
        "Robots: 3 8 16 19 27 31",
        "Robots: 3 8 16 27 Lift: 3 Turn: 2 Handling: 4",
        "Robots: 1 2 3 4 5 8 10 11 12 15 16 17 18 19 20 Lift: 2 Turn: 1",
    ];
    let mut reopened = 0;
    for (seed, rules) in [&motions[..], &fleets].concat().repeat(2).into_iter().enumerate() {
        let mut random = ChaCha8Rng::seed_from_u64(seed as u64);
        let folder = Folder::new();
        let mut hall = Hall::new(&HALL.replace('I', ["I", "."][seed % 2]), rules, &folder);
        let options = format!("--work {} --state state", seed / 7 % 2);
        let mut controller = Controller::start(&folder, &options);
        let mut failed = json!([]);
        while hall.step < BUSY_STEPS || !hall.open.is_empty() {
            let mut question = random_question(&hall, &mut random);
            question["failed"] = failed;
            let answer = controller.ask(&question);
            if random.random_bool(0.03) {
                drop(controller);
                controller = Controller::start(&folder, &options);
                assert_eq!(controller.ask(&question), answer);
            }
            let errors = answer["errors"].as_array().unwrap();
            assert!(errors.iter().all(|error| error.to_string().contains("keeps failing")), "{seed}: {answer}");
            hall.hear(&question);
            let share = if answer["served"] == json!([]) { 0.02 } else { 0.3 };
            let made = hall.reduced(&answer, |_| random.random_bool(share));
            hall.obey(&made);
            failed = made["failed"].clone();
            let claims = answer["served"].as_array().unwrap().iter();
            reopened += claims.filter(|claim| hall.open.contains_key(claim["id"].as_str().unwrap())).count();
            let cells = |label| hall.labels.iter().filter(|(_, own)| *own == label).map(|own| own.0).collect_vec();
            let is_agreed = LABELS.iter().all(|label| answer["where"][label] == json!(cells(label)));
            assert!(failed != json!([]) || is_agreed, "{seed}: {answer}");
            assert!(hall.step < 6000, "{seed}: {:?}", hall.open);
        }
        assert!(hall.waits.len() > 30);
    }
    assert!(reopened > 50, "{reopened}");
}

/// Whatever is to move on this cell fails. Returns each error with its step.
fn run_with_jam(
    hall: &mut Hall,
    controller: &mut Controller,
    requests: Value,
    jam: usize,
    steps: u64,
) -> Vec<(u64, String)> {
    let mut question = json!({ "requests": requests });
    let mut errors = Vec::new();
    for _ in 0..steps {
        let answer = controller.ask(&question);
        errors.extend(answer["errors"].as_array().unwrap().iter().map(|error| (hall.step, error.to_string())));
        hall.hear(&question);
        let made = hall.reduced(&answer, |cell| cell == jam);
        hall.obey(&made);
        question = json!({ "failed": made["failed"] });
    }
    errors
}

#[test]
fn what_keeps_failing_is_named_worked_round_and_tried_again() {
    for (rules, culprit) in [("Motion: block", "the pallet"), ("Robots: 1 22 Lift: 2", "robot 2")] {
        let folder = Folder::new();
        let map = full(5, 5, &[(21, "far"), (22, "stuck"), (23, "D"), (18, "."), (19, "."), (13, ".")]);
        let mut hall = Hall::new(&map, rules, &folder);
        let mut controller = Controller::start(&folder, "--work 0");
        let requests = json!([request("stuck", "pick", "stuck"), request("far", "pick", "far")]);
        let errors = run_with_jam(&mut hall, &mut controller, requests, 22, 300);
        assert_eq!(hall.open.keys().collect_vec(), ["stuck"]);
        assert!(errors.iter().all(|(_, error)| error.contains(&format!("{culprit} on cell 22"))), "{errors:?}");
        assert!(errors[0].0 == 3 && errors.len() <= 3 && errors[1].0 >= 106, "{errors:?}");
        run_with_jam(&mut hall, &mut controller, json!([]), 0, 200);
        assert!(hall.open.is_empty());
    }
}

#[test]
fn a_blocked_door_ships_nothing() {
    let folder = Folder::new();
    Hall::new("P A\n. D", "Motion: block", &folder);
    let mut controller = Controller::start(&folder, "--work 0");
    controller.ask(json!({ "requests": [request("a", "pick", "A")] }));
    assert_eq!(controller.ask(json!({ "requests": [request("b", "ship", "A")], "blocked": [4] }))["served"], json!([]));
    assert_eq!(controller.ask(json!({ "blocked": [] }))["served"], json!([{ "id": "b", "door": 4 }]));
}

#[test]
fn a_correction_that_cannot_be_so_is_named_and_the_others_count() {
    let folder = Folder::new();
    Hall::new("P A #\nB D .", "Robots: 1 2", &folder);
    let mut controller = Controller::start(&folder, "--work 0");
    let pallets = json!({ "3": "X", "7": null, "x": "X", "1": " ", "2": [], "4": 17 });
    let robots = json!({ "0": 1, "1": 3, "2": 1, "3": null });
    let answer = controller.ask(json!({ "pallets": pallets, "robots": robots, "where": [17, "B"] }));
    assert_eq!(answer["errors"].as_array().unwrap().len(), 9, "{answer}");
    assert_eq!(answer["where"], json!({ "17": [4], "B": [] }));
    // With its last holes filled, the store refuses what it can't serve.
    let answer = controller.ask(json!({ "pallets": { "5": "Y", "6": "Z" }, "requests": [request("a", "pick", "A")] }));
    assert!(answer["errors"][0].as_str().unwrap().contains("too few empty cells"), "{answer}");
}

#[test]
fn someone_who_walks_about_far_away_delays_no_robot() {
    let wait = |walks: bool| {
        let folder = Folder::new();
        let mut hall = Hall::new(&full(3, 7, &[(1, "A"), (15, "D"), (16, ".")]), "Robots: 8 Lift: 3 Turn: 1", &folder);
        let mut controller = Controller::start(&folder, "--work 0");
        while hall.waits.is_empty() && hall.step < 500 {
            let requests = (hall.step == 0).then(|| [request("a", "pick", "A")]);
            let question = json!({ "requests": requests, "blocked": walks.then_some([7 + hall.step % 2 * 7]) });
            hall.play(&question, &controller.ask(&question));
        }
        hall.waits["a"]
    };
    assert_eq!(wait(true), wait(false));
}

#[test]
fn a_state_has_one_controller_and_its_questions_have_steps() {
    let folder = Folder::new();
    Hall::new(HALL, "Motion: block", &folder);
    assert!(folder.refusal("control --state state store").contains("--json"));
    let mut first = Controller::start(&folder, "--state state");
    let answer = first.ask("{}");
    assert!(answer["step"] == 0 && answer["errors"][0].as_str().unwrap().contains("needs its step"));
    first.ask(json!({ "step": 1 }));
    std::os::unix::fs::symlink("state", folder.0.path().join("link")).unwrap();
    for name in ["state", "link"] {
        assert!(folder.refusal(&format!("control --json --state {name} store")).contains("another controller"));
    }
    drop(first);
    assert_eq!(Controller::start(&folder, "--state link").ask(json!({ "step": 2 }))["errors"], json!([]));
}

#[test]
fn the_state_of_a_store_with_a_room_that_is_walled_off_opens_again() {
    let folder = Folder::new();
    Hall::new("P D A # A", "Motion: block", &folder);
    for step in 1..=2 {
        assert_eq!(Controller::start(&folder, "--state state").ask(json!({ "step": step }))["step"], step);
    }
}
