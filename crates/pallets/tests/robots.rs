//! Stores with a few robots, held to a search of all positions that shares no code with the planner.

mod commands;

use commands::Folder;
use itertools::Itertools;
use pallets::{check, Budget, Instance, Planner, Summary};
use rand::seq::index::sample;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::{BTreeSet, HashSet};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct State {
    /// Cells count from 1.
    wanted: Vec<usize>,
    holes: BTreeSet<usize>,
    robots: Vec<(usize, bool)>,
    /// By robot, whether it stands across, and the letters that it owes.
    poses: Vec<(bool, String)>,
    /// Doors, each with the steps of handling that it has left.
    busy: Vec<(usize, u32)>,
}

#[derive(Clone, Debug)]
struct Store {
    rows: usize,
    cols: usize,
    doors: Vec<usize>,
    walls: Vec<usize>,
    is_order_free: bool,
    minimises_wait: bool,
    handling: u32,
    lift: usize,
    turn: usize,
    start: State,
}

impl Store {
    fn random(
        [rows, cols]: [usize; 2],
        [requests, holes, walls, robots]: [usize; 4],
        random: &mut ChaCha8Rng,
    ) -> Store {
        let mut cells = sample(random, rows * cols, rows * cols).into_iter().map(|cell| cell + 1).collect_vec();
        let walls = cells.split_off(cells.len() - walls);
        let mut some =
            |count: usize| sample(random, cells.len(), count).into_iter().map(|index| cells[index]).collect_vec();
        let poses = vec![(false, String::new()); robots];
        let (doors, robots) = (some(1 + requests % 2), some(robots).into_iter().map(|cell| (cell, false)).collect());
        let start = State {
            wanted: cells[..requests].into(),
            holes: cells[requests..][..holes].iter().copied().collect(),
            robots,
            poses,
            busy: Vec::new(),
        };
        Store {
            rows,
            cols,
            doors,
            walls,
            is_order_free: random.random(),
            minimises_wait: random.random(),
            handling: random.random_range(0..3),
            lift: 1,
            turn: 0,
            start,
        }
    }

    fn timed(self, random: &mut ChaCha8Rng) -> Store {
        Store { lift: random.random_range(1..4), turn: random.random_range(0..3), ..self }
    }

    fn instance(&self) -> Instance {
        let State { wanted, holes, robots, .. } = &self.start;
        let lists = [
            wanted.iter().join(" "),
            holes.iter().join(" "),
            robots.iter().map(|robot| robot.0).join(" "),
            self.doors.iter().join(" "),
            self.walls.iter().join(" "),
        ];
        let [wanted, holes, robots, doors, walls] = lists;
        let order = if self.is_order_free { "any" } else { "given" };
        let goal = if self.minimises_wait { "wait" } else { "makespan" };
        let Store { rows, cols, handling, lift, turn, .. } = self;
        let text = format!("{rows} {cols} {wanted} Empty: {holes} Robots: {robots} Doors: {doors} Walls: {walls} Order: {order} Goal: {goal} Handling: {handling} Lift: {lift} Turn: {turn}");
        Instance::read(text.as_bytes()).unwrap()
    }

    fn after(&self, state: &State, step: &[char]) -> Option<State> {
        let mut next = State { robots: Vec::new(), ..state.clone() };
        let mut goes = Vec::new();
        let is_busy = |cell: usize| state.busy.iter().any(|&(door, _)| door == cell);
        for ((&(cell, is_loaded), &letter), (is_across, owed)) in state.robots.iter().zip(step).zip(&mut next.poses) {
            let goes_on = owed.ends_with(letter);
            let is_turned = self.turn == 0 || !"NSEW".contains(letter) || *is_across == "EW".contains(letter);
            (is_turned && (goes_on || owed.is_empty() || letter == '-')).then_some(())?;
            let (row, col) = ((cell - 1) / self.cols, (cell - 1) % self.cols);
            let end = match letter {
                _ if goes_on => cell,
                'T' if self.turn > 0 => cell,
                'N' if row > 0 => cell - self.cols,
                'S' if row + 1 < self.rows => cell + self.cols,
                'W' if col > 0 => cell - 1,
                'E' if col + 1 < self.cols => cell + 1,
                'U' if !is_loaded && !state.holes.contains(&cell) && !is_busy(cell) => cell,
                'D' if is_loaded => cell,
                '-' => cell,
                _ => return None,
            };
            let follows = state.robots.iter().zip(step).contains(&(&(end, true), &letter));
            let swaps = state.robots.iter().zip(&next.robots).any(|(was, now)| was.0 == end && now.0 == cell);
            if self.walls.contains(&end)
                || swaps
                || (is_loaded && end != cell && !follows && !state.holes.contains(&end))
            {
                return None;
            }
            goes.extend((is_loaded && end != cell).then_some((cell, end)));
            if !goes_on && "UDT".contains(letter) {
                *owed = letter.to_string().repeat(if letter == 'T' { self.turn } else { self.lift });
                *is_across ^= letter == 'T';
            }
            let has_ended = letter != '-' && owed.pop().is_some() && owed.is_empty();
            next.robots.push((end, letter == 'U' || is_loaded && !(letter == 'D' && has_ended)));
        }
        next.robots.iter().map(|robot| robot.0).all_unique().then_some(())?;
        next.holes.extend(goes.iter().map(|&(from, _)| from));
        next.holes.retain(|hole| goes.iter().all(|(_, to)| to != hole));
        next.wanted
            .iter_mut()
            .for_each(|cell| *cell = goes.iter().find(|(from, _)| from == cell).map_or(*cell, |&(_, to)| to));
        next.busy.iter_mut().for_each(|(_, left)| *left -= 1);
        let due = if self.is_order_free { usize::MAX } else { 1 };
        while let Some(index) = next
            .wanted
            .iter()
            .take(due)
            .position(|&cell| self.doors.contains(&cell) && !next.robots.contains(&(cell, true)))
        {
            next.busy.push((next.wanted.remove(index), self.handling));
        }
        next.holes.extend(next.busy.extract_if(.., |(_, left)| *left == 0).map(|(door, _)| door));
        Some(next)
    }

    fn first(&self) -> State {
        self.after(&self.start, &vec!['-'; self.start.robots.len()]).unwrap()
    }

    fn price(&self, state: &State) -> u64 {
        if self.minimises_wait {
            state.wanted.len() as u64
        } else {
            1
        }
    }

    fn optimum(&self) -> Option<u64> {
        let steps =
            std::iter::repeat_n("NSEWUDT-".chars(), self.start.robots.len()).multi_cartesian_product().collect_vec();
        let mut open = BTreeSet::from([(0, self.first())]);
        let mut closed = HashSet::new();
        while let Some((cost, state)) = open.pop_first() {
            if state.wanted.is_empty() {
                return Some(cost);
            }
            if closed.insert(state.clone()) {
                let children =
                    steps.iter().filter_map(|step| self.after(&state, step)).filter(|child| !closed.contains(child));
                open.extend(children.map(|child| (cost + self.price(&state), child)));
            }
        }
        None
    }

    /// What the plan costs by the replay here, and its bound. The checker must agree.
    fn planned(&self, work: u64) -> Option<(u64, u64)> {
        let solution = Planner::new().budget(Budget::Work(work)).solve(&self.instance()).ok()?;
        let Summary { moves, steps, wait, lower_bound, .. } = solution.summary;
        let text = solution.plan.to_string();
        assert_eq!(check(&self.instance(), text.as_bytes()), Ok(moves), "{self:?}");
        let make = |(cost, state): (u64, State), line: &str| {
            (cost + self.price(&state), self.after(&state, &line.chars().collect_vec()).unwrap())
        };
        let (cost, last) = text.lines().fold((0, self.first()), make);
        assert!(last.wanted.is_empty() && cost == if self.minimises_wait { wait } else { steps }, "{self:?}");
        Some((cost, lower_bound))
    }
}

#[test]
fn tiny_stores_get_the_optimum_and_the_first_bound_stays_below_it() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (sides, counts) in [
        ([3, 3], [2, 1, 0, 1]),
        ([3, 4], [1, 2, 3, 1]),
        ([2, 3], [2, 1, 0, 2]),
        ([1, 6], [2, 3, 0, 2]),
        ([2, 4], [1, 2, 2, 2]),
        ([2, 2], [2, 1, 0, 3]),
    ]
    .repeat(12)
    {
        let store = Store::random(sides, counts, &mut random);
        let store = if counts[3] < 3 && random.random() { store.timed(&mut random) } else { store };
        let least = store.optimum();
        let is_unsure = store.instance().check_possible().is_err_and(|impossible| !impossible.is_proven);
        assert!(is_unsure || store.planned(5_000_000_000) == least.zip(least), "{store:?}");
        assert!(store.planned(0).map(|(_, bound)| bound) <= least, "{store:?}");
    }
}

#[test]
fn robots_on_half_of_the_cells_or_on_all_but_one_never_deadlock_even_in_dead_ends() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let planned = (0..300).filter_map(|round| {
        let sides = [random.random_range(2..9), random.random_range(5..11)];
        let walls = sides[0] * sides[1] * (round % 4) / 10;
        let cells = sides[0] * sides[1] - walls;
        let counts = [
            random.random_range(1..4),
            random.random_range(1..=cells / 2),
            walls,
            [cells / 2, cells - 1, 3][round % 3],
        ];
        let store = Store::random(sides, counts, &mut random);
        if round % 5 < 2 { store.timed(&mut random) } else { store }.planned(2_000_000)
    });
    assert!(planned.count() > 150);
}

#[test]
fn robots_on_every_cell_get_no_plan_but_are_not_called_impossible() {
    let folder = Folder::new();
    folder.write("full", "2x2 1 Robots: 1-4");
    folder.write("apart", "1x5 1 Doors: 2 5 Walls: 3 Robots: 4");
    assert!(folder.refusal("full").starts_with("pallets: no plan"));
    folder
        .run("apart", "")
        .code(1)
        .stderr("pallets: impossible order: pallet 1 cannot come out, since no robot can reach it\n");
}

#[test]
fn the_checker_names_the_robot_and_its_fault() {
    let instance =
        Instance::read("2x3 1 2 Empty: 3 6 Doors: 3 Walls: 4 Robots: 1 2 Order: any Handling: 3".as_bytes()).unwrap();
    for (plan, verdict) in [
        ("S-", "line 1: step 1 (S-) is illegal: robot 1 drives into a wall"),
        ("E-", "robots 1 and 2 both end on cell 2"),
        ("EW", "robots 1 and 2 swap cells"),
        ("U-\nEE", "robot 1 carries its pallet into that on cell 2"),
        ("D-", "robot 1 has no pallet to set down"),
        ("-E\n-U", "robot 2 has no pallet above it"),
        ("U", "it needs a letter for each robot"),
        ("UU\nEE\n-D\nES", "step 4 (ES) is illegal: robot 1 must wait, since door 3 handles"),
        ("UU\nEE", "ends after 2 steps with 0 of 2"),
        ("u u\ne,e\n-D\n-S\n--\n--\nE-\nD-", "Ok(3)"),
        (r#"{"commands": ["UU", "EE", "-D", "-S", "--", "--", "E-", "D-"]}"#, "Ok(3)"),
        ("1E", "a step has one of"),
    ] {
        let found = format!("{:?}", check(&instance, plan.as_bytes()));
        assert!(found.contains(verdict), "{found}");
    }
}

#[test]
fn the_checker_counts_the_steps_of_lifting_and_turning() {
    let verdict = |times: &str, plan: &str| {
        let instance = Instance::read(format!("1x3 1 Empty: 2 3 Robots: 1 {times}").as_bytes()).unwrap();
        format!("{:?}", check(&instance, plan.chars().join("\n").as_bytes()))
    };
    for (times, plan, expected) in [
        ("Lift: 2 Turn: 1", "UUTEEDD", "Ok(2)"),
        ("Lift: 2 Turn: 2", "T-TU-UEED-D", "Ok(2)"),
        ("Lift: 2 Turn: 1", "UUTEED", "ends after 6 steps with 0 of 1"),
        ("Lift: 2 Turn: 1", "UTU", "robot 1 has to finish its action first, with 1 more of U"),
        ("Lift: 2 Turn: 1", "UUE", "robot 1 has to turn before it drives east or west"),
        ("Lift: 2 Turn: 1", "UUU", "robot 1 is loaded already"),
        ("Lift: 2", "T", "robot 1 cannot turn"),
    ] {
        assert!(verdict(times, plan).contains(expected), "{plan}: {}", verdict(times, plan));
    }
    for (text, cause) in [
        ("2x2 1\nLift: 2", "line 2: Lift: needs Robots:"),
        ("2x2 1 Motion: block Turn: 0", "Turn: needs Robots:"),
        ("2x2 1 Robots: 1 Lift: 0", "from 1 to 100"),
        ("2x2 1 Robots: 1 Turn: 101", "from 0 to 100"),
        ("2x2 1 Motion: robots", "nothing follows Motion:"),
    ] {
        let error = Instance::read(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn every_command_takes_robots() {
    let folder = Folder::new();
    folder.write(
        "order",
        folder.output("generate --rows 9 --cols 9 --requests 3 --empty 6 --robots 3 --lift 3 --turn 2 --walls ell --handling 2 --seed 1"),
    );
    assert!(folder.read("order").ends_with("Lift: 3\nTurn: 2\n"));
    folder.write("plan", folder.output("batch --work 20 order"));
    let verdict = folder.json("check --json order plan");
    assert!(verdict["valid"] == true && folder.read("plan").contains(&format!("\"steps\":{}", verdict["steps"])));
    folder.output("animate order plan");
}
