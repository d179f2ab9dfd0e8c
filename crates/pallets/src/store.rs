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
#[derive(Clone, Copy, Debug)]
pub struct Done {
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

    /// One that has left the floor is on a square of the wall.
    pub fn absent() -> Robot {
        Robot::on(Square::default())
    }

    pub fn is_absent(self) -> bool {
        self.square == Square::default()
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

/// What stands where at one moment.
#[derive(Clone)]
pub struct Snapshot {
    pub steps: u64,
    /// With those that are leaving.
    pub pallets: SquareMap<Option<Article>>,
    pub visits: BTreeMap<Square, Visit>,
    pub robots: Vec<Robot>,
}

#[derive(Clone)]
pub struct Store {
    floor: Arc<Floor>,
    rules: Rules,
    pub now: Snapshot,
    pub open: Requests,
    /// In rising order. Such a door ships nothing.
    pub blocked: Vec<Square>,
    /// In a given order, the door to which a request's pallet came before its turn.
    early: BTreeMap<Ticket, Square>,
}

impl Store {
    /// With the instance's order, and with what of it is served before the first move.
    pub fn new(instance: &Instance) -> (Store, Vec<Done>) {
        let floor = Arc::new(instance.floor());
        let mut pallets = floor.map(None);
        floor.squares().for_each(|square| pallets[square] = Some(floor.index(square) as Article));
        instance.empty.iter().for_each(|&cell| pallets[floor.square(cell)] = None);
        let mut firsts = fxhash::FxHashMap::default();
        for (&cell, label) in &instance.labels {
            pallets[floor.square(cell)] = Some(*firsts.entry(label).or_insert(cell as Article));
        }
        let robots = instance.robots.iter().map(|&cell| Robot::on(floor.square(cell))).collect();
        let mut store = Store {
            floor,
            rules: instance.rules,
            now: Snapshot { steps: 0, pallets, visits: BTreeMap::new(), robots },
            open: Requests::default(),
            blocked: Vec::new(),
            early: BTreeMap::new(),
        };
        for &cell in &instance.requests {
            store.open.add(Request::plain(cell as Article, Kind::Ship));
        }
        let served = store.serve_at_doors();
        (store, served)
    }

    pub fn robots(&self) -> &[Robot] {
        &self.now.robots
    }

    pub fn robot_squares(&self) -> Vec<Square> {
        self.now.robots.iter().map(|robot| robot.square).collect()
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
        let loaded = self.now.robots.iter().zip(&commands).filter(|(robot, _)| robot.is_loaded());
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
        let is_held = |cell: Square| self.now.visits.get(&cell).is_some_and(|visit| visit.until > self.now.steps);
        let mut lifting = self.now.robots.iter().zip(commands).filter(|(_, &command)| command == Command::Lift);
        lifting.all(|(robot, _)| self.now.pallets[robot.square].is_some() && !is_held(robot.square))
            && slides.iter().all(|slide| self.now.pallets[slide.to].is_none() || is_left(slide.to))
    }

    /// The pallets that can still enter. The last hole is never taken.
    pub fn room(&self) -> usize {
        self.floor.squares().filter(|&square| self.now.pallets[square].is_none()).count().saturating_sub(1)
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
        self.now.steps
    }

    /// `None` also for a pallet that is leaving, since it will never move again.
    pub fn article_on(&self, square: Square) -> Option<Article> {
        self.now.pallets[square].filter(|_| !self.now.visits.get(&square).is_some_and(|visit| visit.is_leaving))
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
            self.floor.squares().filter(|&square| self.now.pallets[square].is_some_and(|own| self.open.has_any(own)));
        squares.filter_map(|square| Some((self.article_on(square)?, square)))
    }

    /// The cells that handle a pallet, each with the steps that it has left to do so.
    pub fn busy_cells(&self) -> impl Iterator<Item = (Square, u64)> + '_ {
        self.now
            .visits
            .iter()
            .filter(|(_, visit)| visit.until > self.now.steps)
            .map(|(&cell, visit)| (cell, visit.until - self.now.steps))
    }

    /// Serves the requests whose pallets stand on doors already.
    pub fn serve_at_doors(&mut self) -> Vec<Done> {
        self.serve(Arc::clone(&self.floor).doors().iter().copied(), Vec::new())
    }

    /// Makes a legal step. What it returns says which requests were served, and so which pallets leave and have entered.
    pub fn apply(&mut self, action: &Action) -> Vec<Done> {
        let Action { slides, entering, commands } = action;
        self.make_moves(action);
        let entered = entering.iter().filter_map(|&(ticket, cell)| self.enter(ticket, cell)).collect();
        let robots = self.now.robots.iter().zip(commands).filter(|(_, &command)| command == Command::SetDown);
        let set_down = robots.map(|(robot, _)| robot.square).collect_vec();
        self.serve(
            slides.iter().map(|slide| slide.to).chain(entering.iter().map(|&(_, cell)| cell)).chain(set_down),
            entered,
        )
    }

    /// Makes a step again that has partly failed. Only what was announced is served, as far as that still holds.
    pub fn apply_again(&mut self, action: &Action, announced: &[Done]) -> Vec<Done> {
        self.make_moves(action);
        let again = |&Done { ticket, request, door, .. }: &Done| match request.kind {
            Kind::Store => self.enter(ticket, door),
            _ => (self.resting_on(door) == Some(request.article)).then(|| self.finish(ticket, door)),
        };
        let served = announced.iter().filter_map(again).collect();
        self.remove_shipped();
        served
    }

    fn make_moves(&mut self, Action { slides, commands, .. }: &Action) {
        for (index, &command) in commands.iter().enumerate() {
            let robot = self.now.robots[index];
            let posture = robot.posture.after(command, self.timing()).unwrap_or(robot.posture);
            self.now.robots[index] = Robot { square: self.destination(robot, command), posture };
        }
        for slide in slides {
            self.now.pallets[slide.to] = self.now.pallets[slide.from].take();
            self.now.visits.remove(&slide.from);
        }
        self.now.steps += 1;
    }

    fn enter(&mut self, ticket: Ticket, cell: Square) -> Option<Done> {
        (self.now.pallets[cell].is_none() && self.room() > 0).then_some(())?;
        self.now.pallets[cell] = Some(self.requests()[&ticket].article);
        Some(self.finish(ticket, cell))
    }

    /// Lets so many steps pass in which nothing moves.
    pub fn wait(&mut self, steps: u64) {
        self.now.steps += steps;
        self.remove_shipped();
    }

    fn serve(&mut self, cells: impl Iterator<Item = Square>, mut served: Vec<Done>) -> Vec<Done> {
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
    fn serve_at(&mut self, door: Square, served: &mut Vec<Done>) {
        let Some(article) = self.resting_on(door).filter(|&article| self.open.has_any(article)) else { return };
        let ship =
            self.open.at(article, Kind::Ship, door).next().filter(|&ticket| self.may_ship(ticket, article, door));
        for ticket in self.open.at(article, Kind::Pick, door).merge(ship).collect_vec() {
            if self.rules.order == Order::Given && self.requests().keys().next() != Some(&ticket) {
                self.early.insert(ticket, door);
            } else {
                served.push(self.finish(ticket, door));
            }
        }
    }

    /// `None` also for a pallet that is lifted.
    fn resting_on(&self, square: Square) -> Option<Article> {
        self.now.pallets[square]
            .filter(|_| !self.now.robots.iter().any(|robot| robot.is_loaded() && robot.square == square))
    }

    /// An article's last pallet first serves the older picks at other doors.
    fn may_ship(&self, ticket: Ticket, article: Article, door: Square) -> bool {
        let is_awaited =
            |(other, oldest): (Option<Square>, Ticket)| oldest < ticket && other.is_some_and(|other| other != door);
        let is_last = || self.floor.squares().all(|square| square == door || self.article_on(square) != Some(article));
        self.article_on(door).is_some()
            && self.blocked.binary_search(&door).is_err()
            && !(self.open.doors(article, Kind::Pick).any(is_awaited) && is_last())
    }

    fn finish(&mut self, ticket: Ticket, door: Square) -> Done {
        let request = self.open.remove(ticket).expect("the request is open");
        self.early.remove(&ticket);
        let until = self.now.steps + u64::from(self.rules.handling);
        let visit = self.now.visits.entry(door).or_insert(Visit { until, is_leaving: false });
        visit.is_leaving |= request.kind == Kind::Ship;
        Done { ticket, request, door, step: self.now.steps, until: visit.until }
    }

    fn remove_shipped(&mut self) {
        for (door, _) in self.now.visits.extract_if(.., |_, visit| visit.is_leaving && visit.until <= self.now.steps) {
            self.now.pallets[door] = None;
        }
    }
}
