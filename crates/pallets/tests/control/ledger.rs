//! A running `control --json`, and a ledger of the stock and the requests that knows only the rules.

use crate::commands::Folder;
use itertools::Itertools;
use serde_json::{json, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct Controller(Child, BufReader<ChildStdout>);

impl Controller {
    pub fn start(folder: &Folder, options: &str) -> Controller {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pallets"));
        command.current_dir(&folder.0).args(format!("control --json {options} store").split_whitespace());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Controller(child, output)
    }

    pub fn ask(&mut self, question: impl std::fmt::Display) -> Value {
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

/// Its cell is 0 while it is away.
#[derive(Clone, Copy, Default)]
pub struct Robot {
    pub cell: usize,
    is_loaded: bool,
    is_east_west: bool,
    /// The letter of its action, and the steps that it has spent on it.
    begun: Option<(char, u64)>,
}

/// Cells count from 1.
#[derive(Default)]
pub struct Hall {
    cols: usize,
    /// By cell, its mark on the map.
    pub marks: BTreeMap<usize, String>,
    pub labels: BTreeMap<usize, String>,
    is_block: bool,
    pub robots: Vec<Robot>,
    handling: u64,
    lift: u64,
    turn: u64,
    pub step: u64,
    pub held_until: BTreeMap<usize, u64>,
    pub leaving: BTreeSet<usize>,
    pub blocked: Vec<usize>,
    /// By id: the request, and the steps before it.
    pub open: BTreeMap<String, (Value, u64)>,
    pub waits: BTreeMap<String, u64>,
}

fn parse_move(made: &str) -> (usize, char) {
    (made[..made.len() - 1].parse().unwrap(), made.chars().last().unwrap())
}

impl Hall {
    pub fn new(map: &str, rules: &str, folder: &Folder) -> Hall {
        folder.write("map", map);
        folder.write("store", format!("Map: map\n{rules}"));
        let marks: BTreeMap<_, _> =
            (1..).zip(map.split_whitespace().map(String::from)).filter(|(_, mark)| mark != "#").collect();
        let pallets = marks.iter().filter(|(_, mark)| !".DI".contains(*mark));
        let steps = |part: &str| rules.split(' ').skip_while(|&word| word != part).nth(1)?.parse().ok();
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
                .map_while(|cell| Some(Robot { cell: cell.parse().ok()?, ..Robot::default() }))
                .collect(),
            handling: steps("Handling:").unwrap_or(0),
            lift: steps("Lift:").unwrap_or(1),
            turn: steps("Turn:").unwrap_or(0),
            ..Hall::default()
        }
    }

    fn ahead(&self, cell: usize, letter: char) -> usize {
        [cell.wrapping_sub(self.cols), cell + self.cols, cell - 1, cell + 1]["NSWE".find(letter).unwrap()]
    }

    fn beside(&self, cell: usize, letter: char) -> usize {
        let at_edge =
            [('W', 1), ('E', 0)].iter().any(|&(side, col)| letter == side && cell % self.cols == col % self.cols);
        let ahead = self.ahead(cell, letter);
        assert!(!at_edge && self.marks.contains_key(&ahead) && !self.blocked.contains(&ahead), "{cell}{letter}");
        ahead
    }

    fn serves_on(&self, cell: usize) -> bool {
        self.marks[&cell] == "D" && !self.robots.iter().any(|robot| robot.cell == cell && robot.is_loaded)
    }

    fn commanded(&self, mut robot: Robot, letter: char) -> Robot {
        let (begun, spent) = robot.begun.unwrap_or((letter, 0));
        assert!(begun == letter && robot.cell != 0 && !self.blocked.contains(&robot.cell));
        let is_held = self.held_until.get(&robot.cell) > Some(&self.step);
        let steps = match letter {
            'U' if spent == 0 => {
                assert!(!robot.is_loaded && self.labels.contains_key(&robot.cell) && !is_held);
                self.lift
            }
            'U' | 'D' => {
                assert!(robot.is_loaded);
                self.lift
            }
            'T' => self.turn,
            _ => {
                assert!(self.turn == 0 || robot.is_east_west == "EW".contains(letter));
                robot.cell = self.beside(robot.cell, letter);
                1
            }
        };
        assert!(spent < steps);
        robot.begun = (spent + 1 < steps).then_some((letter, spent + 1));
        robot.is_loaded = letter == 'U' || (robot.is_loaded && (letter != 'D' || robot.begun.is_some()));
        robot.is_east_west ^= letter == 'T' && robot.begun.is_none();
        robot
    }

    /// Returns the moves that the commands make.
    fn drive(&mut self, commands: &str) -> BTreeMap<usize, char> {
        let before = self.robots.clone();
        let mut moves = BTreeMap::new();
        for (index, (&own, letter)) in before.iter().zip_eq(commands.chars()).enumerate().filter(|own| own.1 .1 != '-')
        {
            self.robots[index] = self.commanded(own, letter);
            moves.extend((own.is_loaded && self.robots[index].cell != own.cell).then_some((own.cell, letter)));
        }
        let drives = before.iter().zip(&self.robots).map(|(from, to)| (from.cell, to.cell));
        let drives = drives.filter(|&(from, _)| from != 0).collect_vec();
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
            let fits = match request["kind"].as_str().unwrap() {
                "store" => {
                    may_enter
                        && self.marks[&cell] == entrance
                        && !self.labels.contains_key(&cell)
                        && self.labels.len() + 1 < self.marks.len()
                }
                kind => {
                    self.serves_on(cell)
                        && self.labels.get(&cell) == Some(&label)
                        && (kind == "pick" || !(self.blocked.contains(&cell) || self.leaving.contains(&cell)))
                }
            };
            if !fits {
                left.push(claim);
                continue;
            }
            assert!(request["door"].is_null() || request["door"] == cell, "{claim}");
            self.leaving.extend((request["kind"] == "ship").then_some(cell));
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

    /// Makes a question's corrections so.
    fn correct(&mut self, question: &Value) {
        for (cell, label) in question["pallets"].as_object().into_iter().flatten() {
            let cell = cell.parse().unwrap();
            self.labels.remove(&cell);
            self.labels.extend(label.as_str().map(|label| (cell, label.into())));
            if label.is_null() {
                self.held_until.remove(&cell);
                self.leaving.remove(&cell);
                for robot in self.robots.iter_mut().filter(|robot| robot.cell == cell) {
                    *robot = Robot { is_loaded: false, begun: robot.begun.filter(|own| own.0 == 'T'), ..*robot };
                }
            }
        }
        for (number, cell) in question["robots"].as_object().into_iter().flatten() {
            let robot = Robot { cell: cell.as_u64().unwrap_or(0) as usize, ..Robot::default() };
            self.robots[number.parse::<usize>().unwrap() - 1] = robot;
        }
    }

    /// The answer without these of its moves or robots, and without all behind them. It lists all as `failed`.
    pub fn reduced(&self, answer: &Value, mut fails: impl FnMut(usize) -> bool) -> Value {
        let moves = answer["moves"].as_array().unwrap().iter().map(|made| made.as_str().unwrap());
        let mut parts = match answer["commands"].as_str() {
            Some(letters) => self.robots.iter().map(|robot| robot.cell).zip(letters.chars()).collect_vec(),
            None => moves.clone().map(parse_move).collect(),
        };
        let mut stayed = parts.iter().filter(|part| part.1 != '-' && fails(part.0)).map(|part| part.0).collect_vec();
        let is_stopped = |&(cell, letter): &(usize, char), stayed: &[usize]| {
            !stayed.contains(&cell) && "NSWE".contains(letter) && stayed.contains(&self.ahead(cell, letter))
        };
        while let Some(&(cell, _)) = parts.iter().find(|part| is_stopped(part, &stayed)) {
            stayed.push(cell);
        }
        let (failed, made): (Vec<&str>, Vec<&str>) = moves.partition(|made| stayed.contains(&parse_move(made).0));
        let mut reduced = answer.clone();
        reduced["moves"] = json!(made);
        reduced["failed"] = json!(failed);
        if !self.robots.is_empty() {
            reduced["failed"] =
                json!((1..).zip(&parts).filter(|(_, part)| stayed.contains(&part.0)).map(|own| own.0).collect_vec());
            parts.iter_mut().filter(|part| stayed.contains(&part.0)).for_each(|part| part.1 = '-');
            reduced["commands"] = json!(parts.iter().map(|part| part.1).join(""));
        }
        reduced
    }

    pub fn play(&mut self, question: &Value, answer: &Value) {
        assert_eq!(answer["errors"], json!([]), "{question}");
        self.hear(question);
        self.obey(answer);
    }

    pub fn hear(&mut self, question: &Value) {
        self.correct(question);
        for id in question["cancel"].as_array().into_iter().flatten() {
            self.open.remove(id.as_str().unwrap());
        }
        for request in question["requests"].as_array().into_iter().flatten() {
            self.open.insert(request["id"].as_str().unwrap().into(), (request.clone(), self.step));
        }
        self.blocked = serde_json::from_value(question["blocked"].clone()).unwrap_or(self.blocked.clone());
    }

    /// Where something has `failed`, the claims that no longer hold stay open.
    pub fn obey(&mut self, answer: &Value) {
        let later = self.serve(answer["served"].as_array().unwrap().clone(), false);
        let moves: BTreeMap<usize, char> =
            answer["moves"].as_array().unwrap().iter().filter_map(Value::as_str).map(parse_move).collect();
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
        let unmet = self.serve(later, true);
        let is_at_door = |request: &Value| {
            let is_named = |cell: usize| request["door"].is_null() || request["door"] == cell;
            self.labels.iter().any(|(&cell, own)| self.serves_on(cell) && is_named(cell) && request["pallet"] == *own)
        };
        let is_overlooked = self.open.values().any(|(request, _)| request["kind"] == "pick" && is_at_door(request));
        let has_failed = answer["failed"].as_array().is_some_and(|failed| !failed.is_empty());
        assert!(has_failed || (unmet.is_empty() && !is_overlooked), "{answer}");
    }

    /// `requests` gives those of a step. The day ends when none is open after `steps`.
    pub fn run(&mut self, controller: &mut Controller, steps: u64, mut requests: impl FnMut(u64) -> Vec<&'static str>) {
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
