//! Which pallet stands where, what is requested, and what the doors are doing. The planner and the controller share it.

mod requests;

use crate::floor::{Floor, Slide, Square, SquareMap};
use crate::instance::Instance;
use crate::rules::{Command, Order, Posture, Rules, Timing};
use itertools::Itertools;
pub use requests::{Article, Kind, Request, Requests, Ticket};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A request that is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Served {
    pub ticket: Ticket,
    pub request: Request,
    pub door: Square,
    /// The steps that had been made.
    pub step: u64,
    /// The last step in which its pallet is handled, which may be past.
    pub until: u64,
}

/// All that happens in one step.
#[derive(Clone, Debug, Default)]
pub struct Action {
    /// The head of each line comes first.
    pub slides: Vec<Slide>,
    /// New pallets, each of which enters at the end of the step if there is room.
    pub entering: Vec<(Ticket, Square)>,
    /// By robot. The slides are those that they make.
    pub commands: Vec<Command>,
}

#[derive(Clone, Copy)]
pub struct Robot {
    pub square: Square,
    pub posture: Posture,
}

impl Robot {
    /// Unloaded, and facing north.
    pub fn on(square: Square) -> Robot {
        Robot { square, posture: Posture::default() }
    }

    pub fn is_loaded(self) -> bool {
        self.posture.is_loaded
    }
}

/// A pallet has served a request on its cell, and has not moved since.
#[derive(Clone, Copy)]
pub struct Visit {
    /// The last step of its handling.
    pub until: u64,
    pub is_leaving: bool,
}

#[derive(Clone)]
pub struct Store {
    floor: Arc<Floor>,
    rules: Rules,
    pallets: SquareMap<Option<Article>>,
    pub open: Requests,
    /// In a given order, the door to which a request's pallet came before its turn.
    early: BTreeMap<Ticket, Square>,
    visits: BTreeMap<Square, Visit>,
    robots: Vec<Robot>,
    steps: u64,
}

impl Store {
    /// With the instance's order, and with what of it is served before the first move.
    pub fn new(instance: &Instance) -> (Store, Vec<Served>) {
        let floor = Arc::new(instance.floor());
        let mut pallets = floor.map(None);
        floor.squares().for_each(|square| pallets[square] = Some(floor.index(square) as Article));
        instance.empty.iter().for_each(|&cell| pallets[floor.square(cell)] = None);
        let mut firsts = fxhash::FxHashMap::default();
        for (&cell, label) in &instance.labels {
            pallets[floor.square(cell)] = Some(*firsts.entry(label).or_insert(cell as Article));
        }
        let mut store = Store {
            robots: instance.robots.iter().map(|&cell| Robot::on(floor.square(cell))).collect(),
            floor,
            rules: instance.rules,
            pallets,
            open: Requests::default(),
            early: BTreeMap::new(),
            visits: BTreeMap::new(),
            steps: 0,
        };
        for &cell in &instance.requests {
            store.open.add(Request { article: cell as Article, kind: Kind::Ship, since: 0 });
        }
        let served = store.serve_at_doors();
        (store, served)
    }

    /// The same floor at another moment, with no request.
    pub fn at(
        &self,
        steps: u64,
        pallets: SquareMap<Option<Article>>,
        visits: BTreeMap<Square, Visit>,
        robots: Vec<Robot>,
    ) -> Store {
        Store { steps, pallets, visits, robots, open: Requests::default(), ..self.clone() }
    }

    /// With those that are leaving.
    pub fn pallets(&self) -> &SquareMap<Option<Article>> {
        &self.pallets
    }

    pub fn visits(&self) -> &BTreeMap<Square, Visit> {
        &self.visits
    }

    pub fn robots(&self) -> &[Robot] {
        &self.robots
    }

    pub fn robot_squares(&self) -> Vec<Square> {
        self.robots.iter().map(|robot| robot.square).collect()
    }

    /// Where a robot's command takes it.
    pub fn destination(&self, robot: Robot, command: Command) -> Square {
        match command {
            Command::Drive(heading) => robot.square + self.floor.offset(heading),
            _ => robot.square,
        }
    }

    /// What these commands do.
    pub fn action_of(&self, commands: Vec<Command>) -> Action {
        let loaded = self.robots.iter().zip(&commands).filter(|(robot, _)| robot.is_loaded());
        let slides = loaded.map(|(&robot, &command)| Slide::new(robot.square, self.destination(robot, command)));
        let lead = |slide: &Slide| if slide.to < slide.from { slide.from.id() } else { !slide.from.id() };
        Action {
            slides: slides.filter(|slide| slide.from != slide.to).sorted_by_key(lead).collect(),
            commands,
            entering: Vec::new(),
        }
    }

    /// Whether each robot that lifts has a pallet that may be lifted, and each pallet that is carried has a hole ahead.
    pub fn has_room_for(&self, Action { slides, commands, .. }: &Action) -> bool {
        let is_left = |cell: Square| slides.iter().any(|slide| slide.from == cell);
        let is_held = |cell: Square| self.visits.get(&cell).is_some_and(|visit| visit.until > self.steps);
        let mut lifting = self.robots.iter().zip(commands).filter(|(_, &command)| command == Command::Lift);
        lifting.all(|(robot, _)| self.pallets[robot.square].is_some() && !is_held(robot.square))
            && slides.iter().all(|slide| self.pallets[slide.to].is_none() || is_left(slide.to))
    }

    /// The pallets that can still enter. The last hole is never taken.
    pub fn room(&self) -> usize {
        self.floor.squares().filter(|&square| self.pallets[square].is_none()).count().saturating_sub(1)
    }

    pub fn floor(&self) -> &Arc<Floor> {
        &self.floor
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    pub fn timing(&self) -> Timing {
        self.rules.motion.timing().unwrap_or_default()
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// `None` also for a pallet that is leaving, since it will never move again.
    pub fn article_on(&self, square: Square) -> Option<Article> {
        self.pallets[square].filter(|_| !self.visits.get(&square).is_some_and(|visit| visit.is_leaving))
    }

    pub fn holes(&self) -> impl Iterator<Item = Square> + '_ {
        self.floor.squares().filter(|&square| self.article_on(square).is_none())
    }

    /// The open ones, oldest first.
    pub fn requests(&self) -> &BTreeMap<Ticket, Request> {
        self.open.all()
    }

    /// The pallets that could serve an open request, in reading order.
    pub fn requested(&self) -> impl Iterator<Item = (Article, Square)> + '_ {
        let squares =
            self.floor.squares().filter(|&square| self.pallets[square].is_some_and(|own| self.open.has_any(own)));
        squares.filter_map(|square| Some((self.article_on(square)?, square)))
    }

    /// The cells that handle a pallet, each with the steps that it has left to do so.
    pub fn busy_cells(&self) -> impl Iterator<Item = (Square, u64)> + '_ {
        self.visits
            .iter()
            .filter(|(_, visit)| visit.until > self.steps)
            .map(|(&cell, visit)| (cell, visit.until - self.steps))
    }

    /// Serves the requests whose pallets stand on doors already.
    pub fn serve_at_doors(&mut self) -> Vec<Served> {
        self.serve(Arc::clone(&self.floor).doors().iter().copied(), Vec::new())
    }

    /// Makes a legal step. What it returns says which requests were served, and so which pallets leave and have entered.
    pub fn apply(&mut self, Action { slides, entering, commands }: &Action) -> Vec<Served> {
        let mut set_down = Vec::new();
        for (index, &command) in commands.iter().enumerate() {
            let robot = self.robots[index];
            let posture = robot.posture.after(command, self.timing()).unwrap_or(robot.posture);
            self.robots[index] = Robot { square: self.destination(robot, command), posture };
            set_down.extend((command == Command::SetDown).then_some(robot.square));
        }
        for slide in slides {
            self.pallets[slide.to] = self.pallets[slide.from].take();
            self.visits.remove(&slide.from);
        }
        self.steps += 1;
        let mut served = Vec::new();
        for &(ticket, cell) in entering {
            if self.pallets[cell].is_none() && self.room() > 0 {
                self.pallets[cell] = Some(self.requests()[&ticket].article);
                served.push(self.finish(ticket, cell));
            }
        }
        self.serve(
            slides.iter().map(|slide| slide.to).chain(entering.iter().map(|&(_, cell)| cell)).chain(set_down),
            served,
        )
    }

    /// Lets so many steps pass in which nothing moves.
    pub fn wait(&mut self, steps: u64) {
        self.steps += steps;
        self.remove_shipped();
    }

    fn serve(&mut self, cells: impl Iterator<Item = Square>, mut served: Vec<Served>) -> Vec<Served> {
        for cell in cells {
            if self.floor.is_door(cell) {
                self.serve_at(cell, &mut served);
            }
        }
        while let Some(door) =
            self.early.first_entry().filter(|entry| self.open.all().keys().next() == Some(entry.key()))
        {
            let door = door.remove();
            self.serve_at(door, &mut served);
        }
        self.remove_shipped();
        served
    }

    /// One visit serves every pick, and ships the pallet once.
    fn serve_at(&mut self, door: Square, served: &mut Vec<Served>) {
        let is_lifted = || self.robots.iter().any(|robot| robot.is_loaded() && robot.square == door);
        let Some(article) = self.pallets[door].filter(|_| !is_lifted()) else { return };
        let ship = self.open.of(article, Kind::Ship).next().filter(|_| self.article_on(door).is_some());
        for ticket in self.open.of(article, Kind::Pick).merge(ship).collect_vec() {
            if self.rules.order == Order::Given && self.requests().keys().next() != Some(&ticket) {
                self.early.insert(ticket, door);
            } else {
                served.push(self.finish(ticket, door));
            }
        }
    }

    fn finish(&mut self, ticket: Ticket, door: Square) -> Served {
        let request = self.open.remove(ticket).expect("the request is open");
        self.early.remove(&ticket);
        let until = self.steps + u64::from(self.rules.handling);
        let visit = self.visits.entry(door).or_insert(Visit { until, is_leaving: false });
        visit.is_leaving |= request.kind == Kind::Ship;
        Served { ticket, request, door, step: self.steps, until: visit.until }
    }

    fn remove_shipped(&mut self) {
        for (door, _) in self.visits.extract_if(.., |_, visit| visit.is_leaving && visit.until <= self.steps) {
            self.pallets[door] = None;
        }
    }
}
