//! All that a controller needs to go on where it was. It is a stored format, in cell numbers and names.

use super::controller::{Controller, LastStep};
use super::events::{Id, Refusal, Request};
use super::failures::PAUSE;
use crate::floor::{Axis, Slide, Square};
use crate::plan::letters;
use crate::rules::{Command, Posture};
use crate::store::{self, Action, Robot, Ticket, Visit};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What a state has as its `format`.
pub const STATE_FORMAT: &str = "pallets-controller-state";
/// The `version` that is written.
pub const STATE_VERSION: u64 = 2;

#[derive(Serialize, Deserialize)]
struct OpenRequest {
    #[serde(flatten)]
    request: Request,
    since: u64,
}

#[derive(Serialize, Deserialize)]
struct Handled {
    cell: usize,
    until: u64,
    is_leaving: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredRobot {
    cell: usize,
    is_loaded: bool,
    #[serde(default)]
    is_turned: bool,
    /// The letter of a command, and the steps that are left of it.
    #[serde(default)]
    unfinished: Option<(char, u8)>,
}

/// A controller, to be saved with serde. The store is that before the last step's moves, which may yet turn out to have
/// failed.
#[derive(Serialize, Deserialize)]
pub struct State {
    format: String,
    version: u64,
    /// The instance as lists of cells, and its labels.
    store: String,
    labels: BTreeMap<String, Vec<usize>>,
    /// By cell.
    pallets: Vec<Option<String>>,
    handled: Vec<Handled>,
    /// `None` for one that has left the floor.
    robots: Vec<Option<StoredRobot>>,
    requests: Vec<OpenRequest>,
    blocked: Vec<usize>,
    /// Cells with their failures in a row, and cells with the last step in which they count as blocked.
    #[serde(default)]
    failures: Vec<(usize, f32)>,
    #[serde(default)]
    paused: Vec<(usize, u64)>,
    /// Of the last step: its number, the robots' letters, each move's two cells, and each new pallet's request and cell.
    step: u64,
    commands: String,
    moves: Vec<[usize; 2]>,
    entering: Vec<(Id, usize)>,
    /// By distance to a door, the recent requests.
    demand: Vec<f32>,
}

impl Controller {
    /// What [`Controller::resume`] goes on from.
    pub fn state(&self) -> State {
        let LastStep { before, action, served } = &self.last;
        let floor = self.store.floor();
        let open = self.store.requests().iter().map(|(&ticket, &request)| (ticket, request));
        let requests = open.chain(served.iter().map(|done| (done.ticket, done.request))).sorted_by_key(|own| own.0);
        let name = |cell| Some(self.articles.name(before.pallets[floor.square_at(cell)]?).to_string());
        let handled = |(&square, &Visit { until, is_leaving })| Handled { cell: self.cell(square), until, is_leaving };
        State {
            format: STATE_FORMAT.into(),
            version: STATE_VERSION,
            store: self.instance.to_string(),
            labels: self.labels(),
            pallets: floor.shape().cells().map(name).collect(),
            handled: before.visits.iter().map(handled).collect(),
            robots: before.robots.iter().map(|&robot| self.stored_robot(robot)).collect(),
            requests: requests.map(|(ticket, request)| self.stored_request(ticket, request)).collect(),
            blocked: self.blocked.iter().map(|&square| self.cell(square)).collect(),
            failures: self.jams.failures.iter().map(|(&square, &count)| (self.cell(square), count)).collect(),
            paused: self.jams.paused.iter().map(|(&square, &until)| (self.cell(square), until)).collect(),
            step: self.steps(),
            commands: letters(&action.commands),
            moves: action.slides.iter().map(|slide| [self.cell(slide.from), self.cell(slide.to)]).collect(),
            entering: action
                .entering
                .iter()
                .map(|&(own, square)| (self.ids.of(own).clone(), self.cell(square)))
                .collect(),
            demand: self.parking.demand.clone(),
        }
    }

    fn labels(&self) -> BTreeMap<String, Vec<usize>> {
        let cells = self.instance.labels.iter().map(|(cell, label)| (label.clone(), cell + 1));
        cells.into_group_map().into_iter().collect()
    }

    fn stored_robot(&self, robot: Robot) -> Option<StoredRobot> {
        let Posture { is_loaded, axis, unfinished } = robot.posture;
        let unfinished = unfinished.map(|(command, steps)| (command.letter(), steps));
        let is_turned = axis != Axis::default();
        (!robot.is_absent()).then(|| StoredRobot { cell: self.cell(robot.square), is_loaded, is_turned, unfinished })
    }

    fn stored_request(&self, ticket: Ticket, request: store::Request) -> OpenRequest {
        let store::Request { article, kind, since, door, weight } = request;
        let plain = Request::new(self.ids.of(ticket).clone(), kind, self.articles.name(article));
        let door = door.map(|square| self.cell(square));
        OpenRequest { request: Request { door, weight: (weight != 1.0).then_some(weight), ..plain }, since }
    }

    /// Goes on from the state of a controller of the same store, in place of its own.
    pub fn resume(mut self, state: State) -> Result<Controller, Refusal> {
        if state.store != self.instance.to_string() || state.labels != self.labels() {
            return Err(Refusal::new(
                "this is the state of another store; name that store, or another file for the state",
            ));
        }
        self = Controller::new(&self.instance)?.budget(self.budget);
        if state.step > 0 {
            self.restore(state).ok_or(Refusal::new("the state is damaged"))?;
        }
        Ok(self)
    }

    fn restore(&mut self, state: State) -> Option<()> {
        self.restore_store(&state)?;
        for OpenRequest { request, since } in &state.requests {
            self.articles.find_or_add(request.pallet.trim());
            self.open(request, self.steps().min(*since)).ok()?;
        }
        for &(cell, count) in &state.failures {
            self.jams.failures.insert(self.square(cell)?, count);
        }
        for &(cell, until) in &state.paused {
            self.jams.paused.insert(self.square(cell)?, until.min(state.step + PAUSE));
        }
        self.block(Some(state.blocked.clone()));
        let action = self.stored_action(&state)?;
        let before = self.store.now.clone();
        let served = self.store.apply(&action);
        self.last = LastStep { before, action, served };
        let is_demand = state.demand.iter().all(|requests| (0.0..1e9).contains(requests));
        (is_demand && state.demand.len() == self.parking.demand.len() && self.errors.is_empty()).then_some(())?;
        self.parking.demand = state.demand;
        self.has_sound_robots().then_some(())
    }

    fn restore_store(&mut self, state: &State) -> Option<()> {
        let steps = Some(state.step - 1).filter(|&steps| steps < u64::MAX / 2)?;
        self.store.now.steps = steps;
        (state.pallets.len() == self.floor.shape().area()).then_some(())?;
        // A room with no way to a door may hold pallets too.
        for (index, name) in state.pallets.iter().enumerate() {
            self.store.now.pallets[self.floor.square(index)] =
                name.as_ref().map(|name| self.articles.find_or_add(name));
        }
        let latest = steps + u64::from(self.store.rules().handling);
        for &Handled { cell, until, is_leaving } in &state.handled {
            let square = self.square(cell).filter(|_| until <= latest)?;
            self.store.now.visits.insert(square, Visit { until, is_leaving });
        }
        let robot = |own: &Option<StoredRobot>| own.as_ref().map_or(Some(Robot::absent()), |own| self.robot(own));
        self.store.now.robots = state.robots.iter().map(robot).collect::<Option<_>>()?;
        (state.robots.len() == self.instance.robots.len() && self.has_sound_robots()).then_some(())
    }

    fn robot(&self, &StoredRobot { cell, is_loaded, is_turned, unfinished }: &StoredRobot) -> Option<Robot> {
        let index = cell.checked_sub(1).filter(|&index| index < self.floor.shape().area())?;
        let mut posture = Posture { is_loaded, ..Posture::default() };
        if is_turned {
            posture.axis = posture.axis.other();
        }
        if let Some((letter, steps)) = unfinished {
            let command = Command::of(letter).filter(|&command| is_loaded || command == Command::Turn)?;
            (1..self.store.timing().steps_of(command)).contains(&steps.into()).then_some(())?;
            posture.unfinished = Some((command, steps));
        }
        Some(Robot { square: self.floor.square(index), posture })
    }

    /// One that walls have shut in from the start is on no square of the floor.
    fn has_sound_robots(&self) -> bool {
        let floor = self.store.floor();
        let is_sound = |(robot, &first): (&Robot, &usize)| {
            let is_placed = robot.is_absent() || floor.contains(robot.square) || robot.square == floor.square(first);
            is_placed && (!robot.is_loaded() || self.store.now.pallets[robot.square].is_some())
        };
        let robots = self.store.robots();
        robots.iter().zip(&self.instance.robots).all(is_sound)
            && robots.iter().filter(|robot| !robot.is_absent()).map(|robot| robot.square).all_unique()
    }

    fn stored_action(&self, state: &State) -> Option<Action> {
        let commands: Vec<Command> = state.commands.chars().map(Command::of).collect::<Option<_>>()?;
        let robots = self.store.robots();
        let is_obeyed = |(robot, &command): (&Robot, &Command)| !robot.is_absent() || command == Command::Wait;
        (commands.len() == robots.len() && robots.iter().zip(&commands).all(is_obeyed)).then_some(())?;
        let slide = |&[from, to]: &[usize; 2]| {
            let slide = Slide::new(self.square(from)?, self.square(to)?);
            self.floor.around(slide.from).contains(&slide.to).then_some(slide)
        };
        let entry = |(id, cell): &(Id, usize)| Some((self.ids.ticket(id)?, self.square(*cell)?));
        let entering: Vec<(Ticket, Square)> = state.entering.iter().map(entry).collect::<Option<_>>()?;
        entering.iter().map(|(ticket, _)| ticket).all_unique().then_some(())?;
        Some(Action { commands, slides: state.moves.iter().map(slide).collect::<Option<_>>()?, entering })
    }
}
