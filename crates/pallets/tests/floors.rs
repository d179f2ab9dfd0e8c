//! Stores with any doors, order and motion, held to a search of all positions that shares no code with the planner.

use assert_cmd::Command;
use itertools::Itertools;
use pallets::{check, Budget, Instance, Planner, Rejection, Solution, Summary};
use rand::seq::index::sample;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{json, Value};
use std::collections::{BTreeSet, HashSet};

const AMPLE: u64 = 5_000_000_000;
const MOTIONS: [&str; 3] = ["single", "parallel", "block"];

#[derive(Clone, Debug)]
struct Store {
    rows: usize,
    cols: usize,
    /// Cells count from 0.
    doors: Vec<usize>,
    walls: Vec<usize>,
    is_order_free: bool,
    motion: &'static str,
    minimises_wait: bool,
    handling: u32,
    start: State,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct State {
    wanted: Vec<usize>,
    holes: Vec<usize>,
    /// Doors, each with the steps of handling that it has left.
    busy: Vec<(usize, u32)>,
}

/// A hole, and then the pallets in line behind it.
type Shift = Vec<usize>;

impl Store {
    fn random(rows: usize, cols: usize, requests: usize, holes: usize, random: &mut ChaCha8Rng) -> Store {
        let mut wanted = sample(random, rows * cols, requests + holes).into_vec();
        let holes = wanted.split_off(requests);
        let doors = random.random_range(1..=3.min(rows * cols));
        let doors = sample(random, rows * cols, doors).into_vec();
        let motion = MOTIONS[random.random_range(0..3)];
        let start = State { wanted, holes, busy: Vec::new() };
        Store {
            rows,
            cols,
            doors,
            walls: Vec::new(),
            is_order_free: random.random(),
            motion,
            minimises_wait: false,
            handling: 0,
            start,
        }
    }

    fn with_walls(self, share: f64, random: &mut ChaCha8Rng) -> Store {
        let taken = [&self.start.wanted, &self.start.holes, &self.doors];
        let free = (0..self.rows * self.cols).filter(|cell| taken.iter().all(|cells| !cells.contains(cell)));
        Store { walls: free.filter(|_| random.random_bool(share)).collect(), ..self }
    }

    fn with_any_goal_and_handling(self, random: &mut ChaCha8Rng) -> Store {
        let motion = MOTIONS[random.random_range(1..3)];
        Store { motion, minimises_wait: random.random_ratio(2, 3), handling: random.random_range(0..4), ..self }
    }

    fn instance(&self) -> Instance {
        let [wanted, holes, doors, walls] = [&self.start.wanted, &self.start.holes, &self.doors, &self.walls]
            .map(|cells| cells.iter().map(|cell| cell + 1).join(" "));
        let order = if self.is_order_free { "any" } else { "given" };
        let Store { rows, cols, motion, .. } = self;
        let text = format!("{rows} {cols} {wanted} Motion: {motion} Doors: {doors} Empty: {holes} Order: {order}");
        let goal = if self.minimises_wait { "Goal: wait" } else { "" };
        let handling = if self.handling > 0 { format!("Handling: {}", self.handling) } else { String::new() };
        Instance::read(format!("{text} {goal} {handling} Walls: {walls}").as_bytes()).unwrap()
    }

    fn shifts(&self, hole: usize, barred: &[usize]) -> Vec<Shift> {
        let mut shifts = vec![Vec::new()];
        for (down, across) in [(0, 1), (0, -1), (1, 0), (-1, 0)] {
            let cell = |steps: isize| {
                let row = (hole / self.cols).checked_add_signed(down * steps).filter(|&row| row < self.rows)?;
                let col = (hole % self.cols).checked_add_signed(across * steps).filter(|&col| col < self.cols)?;
                Some(row * self.cols + col).filter(|cell| steps == 0 || !barred.contains(cell))
            };
            let line = (0..).map_while(cell).take(if self.motion == "block" { usize::MAX } else { 2 }).collect_vec();
            shifts.extend((2..=line.len()).map(|length| line[..length].to_vec()));
        }
        shifts
    }

    fn steps(&self, State { holes, busy, .. }: &State) -> Vec<Vec<Shift>> {
        let barred = busy.iter().map(|&(door, _)| door).chain(holes.iter().chain(&self.walls).copied()).collect_vec();
        let shifts = holes.iter().map(|&hole| self.shifts(hole, &barred));
        if holes.is_empty() {
            return vec![Vec::new()];
        }
        if self.motion == "single" {
            return shifts.flatten().map(|shift| vec![shift]).collect();
        }
        shifts.multi_cartesian_product().filter(|step| step.iter().flatten().all_unique()).collect()
    }

    fn after(&self, state: &State, step: &[Shift]) -> State {
        let State { mut wanted, mut holes, mut busy } = state.clone();
        busy.iter_mut().for_each(|(_, left)| *left -= 1);
        for (&to, &from) in step.iter().flat_map(|shift| shift.iter().tuple_windows()) {
            wanted.iter_mut().filter(|cell| **cell == from).for_each(|cell| *cell = to);
            holes.iter_mut().filter(|cell| **cell == to).for_each(|cell| *cell = from);
        }
        let due = if self.is_order_free { usize::MAX } else { 1 };
        while let Some(index) = wanted.iter().take(due).position(|cell| self.doors.contains(cell)) {
            busy.push((wanted.remove(index), self.handling));
        }
        holes.extend(busy.extract_if(.., |(_, left)| *left == 0).map(|(door, _)| door));
        holes.sort_unstable();
        busy.sort_unstable();
        State { wanted, holes, busy }
    }

    /// The fewest steps or the least total wait, and then the fewest moves, by Dijkstra's search.
    fn optimum(&self) -> Option<(u64, u64)> {
        let mut open = BTreeSet::from([(0, 0, self.after(&self.start, &[]))]);
        let mut closed = HashSet::new();
        while let Some((objective, moves, state)) = open.pop_first() {
            if state.wanted.is_empty() {
                return Some((objective, moves));
            }
            if !closed.insert(state.clone()) {
                continue;
            }
            let objective = objective + if self.minimises_wait { state.wanted.len() as u64 } else { 1 };
            for step in self.steps(&state) {
                let made: usize = step.iter().map(|shift| shift.len().saturating_sub(1)).sum();
                let child = self.after(&state, &step);
                if !closed.contains(&child) {
                    open.insert((objective, moves + made as u64, child));
                }
            }
        }
        None
    }

    fn objective(&self, summary: Summary) -> u64 {
        if self.minimises_wait {
            summary.wait
        } else {
            summary.steps
        }
    }

    /// The checker replays the plan. `None` for an impossible order.
    fn planned(&self, work: u64) -> Option<Summary> {
        let instance = self.instance();
        let Solution { plan, summary, .. } = Planner::new().budget(Budget::Work(work)).solve(&instance).ok()?;
        let text = plan.to_string();
        assert_eq!(check(&instance, text.as_bytes()), Ok(summary.moves), "{self:?}");
        let separator = if self.motion == "single" { ',' } else { '\n' };
        assert_eq!(text.split_terminator(separator).count() as u64, summary.steps, "{self:?}");
        assert!(summary.lower_bound <= self.objective(summary), "{self:?}");
        Some(summary)
    }

    fn assert_optimal(&self) {
        let optimum = self.optimum();
        let found = self.planned(AMPLE);
        assert_eq!(found.map(|found| (self.objective(found), found.moves)), optimum, "{self:?}");
        let least = optimum.map(|(objective, _)| objective);
        assert_eq!(found.map(|found| found.lower_bound), least, "{self:?}");
        assert!(self.planned(0).map(|hasty| hasty.lower_bound) <= least, "{self:?}");
    }
}

#[test]
fn small_stores_with_handling_get_the_least_wait_or_the_fewest_steps() {
    let mut random = ChaCha8Rng::seed_from_u64(6);
    for (rows, cols, requests, holes) in
        [(2, 2, 3, 0), (2, 3, 3, 1), (3, 3, 3, 1), (2, 5, 2, 2), (3, 4, 2, 2), (1, 7, 3, 3)]
    {
        for _ in 0..60 {
            Store::random(rows, cols, requests, holes, &mut random)
                .with_any_goal_and_handling(&mut random)
                .assert_optimal();
        }
    }
}

#[test]
fn small_stores_get_the_fewest_steps_and_then_the_fewest_moves() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (rows, cols, requests, holes) in [
        (2, 2, 2, 1),
        (2, 3, 3, 0),
        (3, 3, 3, 1),
        (2, 5, 2, 2),
        (3, 4, 2, 2),
        (4, 4, 1, 3),
        (5, 6, 1, 1),
        (5, 5, 1, 2),
        (4, 5, 2, 1),
    ] {
        (0..60).for_each(|_| Store::random(rows, cols, requests, holes, &mut random).assert_optimal());
    }
}

#[test]
fn a_line_is_impossible_exactly_where_no_plan_exists() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut impossible = 0;
    for round in 0..600 {
        let length = random.random_range(4..10);
        let [rows, cols] = if round % 2 == 0 { [1, length] } else { [length, 1] };
        let requests = random.random_range(1..4);
        let holes = random.random_range(0..=(length - requests).min(4));
        let store = Store::random(rows, cols, requests, holes, &mut random);
        store.assert_optimal();
        impossible += usize::from(store.optimum().is_none());
    }
    assert!((100..500).contains(&impossible), "{impossible}");
}

#[test]
fn an_order_between_walls_gets_a_plan_exactly_where_one_exists() {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let mut impossible = 0;
    for round in 0..4000 {
        let [rows, cols] = [[3, 5], [4, 4], [2, 8], [4, 5]][round % 4];
        let store = Store::random(rows, cols, 1 + round % 3 / 2, random.random_range(1..6), &mut random);
        let store =
            Store { motion: "single", doors: store.doors[..store.doors.len().min(1 + round % 2)].into(), ..store }
                .with_walls(0.5, &mut random);
        let least = store.optimum().map(|(moves, _)| moves);
        let found = store.planned(0);
        assert!(found.is_some() == least.is_some() && found.map(|found| found.lower_bound) <= least, "{store:?}");
        impossible += usize::from(least.is_none());
    }
    assert!((1000..3000).contains(&impossible), "{impossible}");
}

#[test]
fn small_stores_with_walls_get_the_optimum() {
    let mut random = ChaCha8Rng::seed_from_u64(8);
    for round in 0..500 {
        let store = Store::random(3 + round % 2, 4, 1 + round % 3 / 2, 1 + round % 5 / 2, &mut random)
            .with_walls(0.25, &mut random);
        if round % 3 == 0 { store.with_any_goal_and_handling(&mut random) } else { store }.assert_optimal();
    }
}

#[test]
fn every_search_keeps_to_the_walls_of_a_larger_hall() {
    let mut random = ChaCha8Rng::seed_from_u64(9);
    let planned = (0..240).filter_map(|round| {
        let [rows, cols] =
            if round % 40 == 0 { [42, 42] } else { [random.random_range(5..14), random.random_range(6..18)] };
        let store =
            Store::random(rows, cols, random.random_range(1..9), random.random_range(1..rows * cols / 3), &mut random);
        store.with_walls([0.05, 0.2, 0.4][round % 3], &mut random).planned(6_000_000)
    });
    assert!(planned.count() > 120);
}

#[test]
fn an_impossible_order_names_its_pallet_and_where_it_sticks() {
    let cause = |text: &str| Instance::read(text.as_bytes()).unwrap().check_possible().unwrap_err().to_string();
    assert!(cause("2 6 1 Empty: 2 7 6 Doors: 6 Walls: 9-12")
        .contains("pallet 1 cannot come out, since it sticks at cell 4 (row 1, column 4)"));
    assert!(cause("2 3 1 Walls: 2 5").contains("no way leads from it to a door"));
}

#[test]
fn one_request_and_two_holes_on_six_by_six_get_the_optimum_in_steps() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for motion in ["parallel", "block"].repeat(4) {
        Store { doors: vec![35], motion, ..Store::random(6, 6, 1, 2, &mut random) }.assert_optimal();
    }
}

#[test]
fn one_request_gets_its_fewest_moves_wherever_the_doors_are() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    for (rows, cols, holes) in [(7, 7, 2), (3, 12, 2), (2, 12, 3), (5, 6, 3)].repeat(12) {
        Store { motion: "single", ..Store::random(rows, cols, 1, holes, &mut random) }.assert_optimal();
    }
}

#[test]
fn plans_on_random_floors_are_valid_and_more_work_never_lengthens_them() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    for round in 0..75 {
        let rows = random.random_range(1..14);
        let cols = random.random_range(4..20);
        let requests = random.random_range(1..=rows * cols / 2);
        let holes = random.random_range(1..=rows * cols / 3);
        let store = Store::random(rows, cols, requests, holes, &mut random);
        let store = if round % 3 == 0 { store.with_any_goal_and_handling(&mut random) } else { store };
        let lengths = [0, 9, 22].map(|work| store.planned(work * 1_000_000).map(|summary| store.objective(summary)));
        assert!(lengths.is_sorted_by(|less, more| more <= less), "{store:?}");
    }
}

fn cause(instance: &str, plan: &str) -> String {
    match check(&Instance::read(instance.as_bytes()).unwrap(), plan.as_bytes()) {
        Err(Rejection::Invalid(cause)) => cause,
        other => format!("{other:?}"),
    }
}

#[test]
fn the_checker_names_the_step_and_the_two_shifts_that_clash() {
    for (motion, plan, message) in [
        ("parallel", "2W\n8E 6S", "line 2: step 2 (6S) is illegal: its shift and that of 8E both use cell 9"),
        ("parallel", "2W 3W", "line 1: step 1 (3W) is illegal: its shift and that of 2W both use cell 2"),
        ("block", "2W 5N", "line 1: step 1 (5N) is illegal: its shift and that of 2W both use cell 2"),
        ("block", "2W 2W", "line 1: step 1 (2W) is illegal: its shift and that of 2W both use cell 2"),
        ("block", "3W", "line 1: step 1 (3W) is illegal: there is no free cell that way"),
        ("block", "2", "line 1: step 1 (2) is illegal: in a step each move needs its direction"),
        ("block", "3W 2W\n\n", "the plan ends after 1 step with 0 of 1 pallets retrieved; pallet 6 is due next"),
        ("block", "6S 3S 2W", "Ok(3)"),
        ("block", r#"{"plan": [], "schedule": [["2W"], ["3S", "6S"]]}"#, "Ok(3)"),
        (
            "parallel",
            r#"{"schedule": [["2W"], ["3S", "6S"]]}"#,
            "step 2 (3S) is illegal: its shift and that of 6S both use cell 6",
        ),
    ] {
        assert_eq!(cause(&format!("3 3 6 Empty: 1 9 Motion: {motion}"), plan), message);
    }
}

#[test]
fn a_wrong_part_is_named() {
    for (parts, message) in [
        ("Doors: 10", "a door must be a whole number from 1 to 9, not \"10\""),
        ("Doors: 2 02", "cell 2 is named as a door twice"),
        ("Doors:", "nothing follows Doors:"),
        ("Order: Motion: block", "nothing follows Order:"),
        ("Doors: 1 2", "cell 1 is a door, and holds no pallet"),
        ("Motion: diagonal", "Motion: must be single or parallel or block, not \"diagonal\""),
        ("Order: 1 2", "Order: must be given or any, not \"1\""),
        ("Order: any given", "Order: takes one word, but \"given\" follows"),
        ("Order: any Order: any", "Order: is given twice"),
        ("Doors: 5 Request: 2", "the requests must come before Doors:"),
    ] {
        let error = Instance::read(format!("3 3\n1 {parts}").as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(&format!("line 2: {message}")), "{error}");
    }
    assert!(Instance::read("200 200 1 Motion: block".as_bytes()).is_ok());
    assert!(Instance::read("2 201 1 Motion: block".as_bytes()).unwrap_err().cause.contains("limited to 200"));
    let spelt = Instance::read("3 3 1 MOTION:Block door 2,4 order : ANY".as_bytes());
    assert_eq!(
        spelt.unwrap(),
        Instance::read("3 3 1 Empty: 2 4 Doors: 4 2 Order: any Motion: block".as_bytes()).unwrap()
    );
}

fn output(arguments: &str, input: &str, status: i32) -> String {
    let ended =
        Command::new(env!("CARGO_BIN_EXE_pallets")).args(arguments.split(' ')).write_stdin(input).assert().code(status);
    String::from_utf8(ended.get_output().stdout.clone()).unwrap()
}

#[test]
fn steps_are_lines_of_text_and_lists_of_json() {
    let instance = "1 6 2 4 Doors: 1 6 Order: any Empty: 1 5 6 Motion: parallel";
    assert_eq!(output("-", instance, 0), "2W,4E\n5E\n");
    let object: Value = serde_json::from_str(&output("--json", instance, 0)).unwrap();
    let schedule = json!([["2W", "4E"], ["5E"]]);
    let plan = json!(["2W", "4E", "5E"]);
    let departures = json!([{ "pallet": 2, "step": 1, "door": 1 }, { "pallet": 4, "step": 2, "door": 6 }]);
    let expected = json!({
        "plan": plan, "moves": 3, "steps": 2, "schedule": schedule, "lower_bound": 2, "proven": true, "proven_moves": true,
        "departures": departures, "wait": 3,
    });
    assert_eq!(object, expected);
    let nothing: Value = serde_json::from_str(&output("--json", "2 2 4 Empty: 1 Motion: block", 0)).unwrap();
    assert_eq!(nothing["schedule"], json!([]));
    let handled = "1 3 1 2 Order: any Motion: block Goal: wait Handling: 2";
    assert_eq!(output("-", handled, 0), "2E,1E\n-\n-\n2E\n");
    let object: Value = serde_json::from_str(&output("--json", handled, 0)).unwrap();
    assert_eq!(object["schedule"], json!([["2E", "1E"], [], [], ["2E"]]));
    assert_eq!([&object["wait"], &object["lower_bound"]], [5, 5]);
    let early = "line 3: step 3 (2E) is illegal: door 3 handles a pallet until the end of step 3";
    assert_eq!(cause(handled, "2E,1E\n-\n2E"), early);
    assert!(cause(handled, r#"{"schedule": [["2E", "1E"], [], [], []]}"#).starts_with("the plan ends after 4 steps"));
    assert_eq!(output("-", "1 6 2 Doors: 4", 1), "");
}

#[test]
fn generate_writes_the_parts_and_a_possible_order() {
    let parts = "--doors 9,3 --order any --motion block --goal wait --handling 2 --seed 1";
    assert!(output(&format!("generate --rows 4 --cols 5 --requests 3 {parts}"), "", 0)
        .ends_with("\nDoors: 3 9\nOrder: any\nMotion: block\nGoal: wait\nHandling: 2\n"));
    let line = output("generate --rows 1 --cols 40 --requests 30 --doors 9,30 --empty 4 --seed 1", "", 0);
    assert!(Instance::read(line.as_bytes()).unwrap().check_possible().is_ok());
    for doors in ["0", "21", "3,3"] {
        output(&format!("generate --rows 4 --cols 5 --requests 3 --doors {doors}"), "", 2);
    }
}
