//! All that a session needs to go on where it was. It is a stored format, in cell numbers and names.

use super::session::{Answer, Id, Session};
use crate::floor::{Slide, Square};
use crate::instance::Instance;
use crate::rules::{Command, Posture};
use crate::store::{Action, Kind, Request, Robot, Visit};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const FORMAT: &str = "pallets-controller-state";
const VERSION: u64 = 1;

/// What every version starts with.
#[derive(Serialize, Deserialize)]
pub struct Header {
    format: String,
    version: u64,
}

impl Header {
    /// Whether this program can read the rest.
    pub fn check(&self) -> Result<(), String> {
        match self.version {
            _ if self.format != FORMAT => Err("this is not the state of a controller".into()),
            VERSION => Ok(()),
            other => Err(format!("the state has version {other}; this program reads up to {VERSION}")),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct OpenRequest {
    id: Id,
    kind: Kind,
    pallet: String,
    since: u64,
}

#[derive(Serialize, Deserialize)]
struct Handled {
    cell: usize,
    until: u64,
    is_leaving: bool,
}

/// The store is that before the last step's moves, which may yet turn out to have failed.
#[derive(Serialize, Deserialize)]
pub struct State {
    #[serde(flatten)]
    header: Header,
    /// The instance as lists of cells, and its labels.
    store: String,
    labels: BTreeMap<String, Vec<usize>>,
    /// By cell.
    pallets: Vec<Option<String>>,
    handled: Vec<Handled>,
    /// Each one's cell, and whether it is loaded. Their last commands are in the answer.
    robots: Vec<(usize, bool)>,
    requests: Vec<OpenRequest>,
    blocked: Vec<usize>,
    /// Of the last step: each move's two cells, and each new pallet's request and cell.
    moves: Vec<[usize; 2]>,
    entering: Vec<(Id, usize)>,
    answer: Answer,
    /// By distance to a door, the recent requests.
    demand: Vec<f32>,
}

fn labels_of(instance: &Instance) -> BTreeMap<String, Vec<usize>> {
    instance.labels.iter().map(|(cell, label)| (label.clone(), cell + 1)).into_group_map().into_iter().collect()
}

impl Session {
    /// For the instance that its controller was made from.
    pub fn state(&self, instance: &Instance) -> State {
        let Session { controller, ids, before, step, answer } = self;
        let floor = before.floor();
        let number = |square: Square| floor.index(square) + 1;
        let name = |article| controller.articles.name(article).to_string();
        let request = |(ticket, &Request { article, kind, since })| OpenRequest {
            id: ids[ticket].clone(),
            kind,
            pallet: name(article),
            since,
        };
        State {
            header: Header { format: FORMAT.into(), version: VERSION },
            store: instance.to_string(),
            labels: labels_of(instance),
            pallets: floor.shape().cells().map(|cell| before.pallets()[floor.square_at(cell)].map(name)).collect(),
            handled: before
                .visits()
                .iter()
                .map(|(&cell, &Visit { until, is_leaving })| Handled { cell: number(cell), until, is_leaving })
                .collect(),
            robots: before.robots().iter().map(|robot| (number(robot.square), robot.is_loaded())).collect(),
            requests: before.requests().iter().map(request).collect(),
            blocked: controller.blocked.iter().map(|cell| cell + 1).collect(),
            moves: step.slides.iter().map(|slide| [slide.from, slide.to].map(number)).collect(),
            entering: step.entering.iter().map(|&(ticket, cell)| (ids[&ticket].clone(), number(cell))).collect(),
            answer: answer.clone(),
            demand: controller.steering.parking.demand.clone(),
        }
    }

    /// For a session that has made no step.
    pub fn resume(&mut self, instance: &Instance, state: State) -> Result<(), String> {
        if state.store != instance.to_string() || state.labels != labels_of(instance) {
            return Err("this is the state of another store; name that store, or another file for the state".into());
        }
        self.restore(state).ok_or_else(|| "the state is damaged".into())
    }

    fn restore(&mut self, state: State) -> Option<()> {
        let controller = &mut self.controller;
        let floor = self.before.floor().clone();
        let index = |number: usize| number.checked_sub(1).filter(|&cell| cell < floor.shape().area());
        let square = |number: usize| Some(floor.square(index(number)?)).filter(|&square| floor.contains(square));
        let steps = state.answer.step.checked_sub(1).filter(|&steps| steps < u64::MAX / 2)?;
        let mut pallets = floor.map(None);
        for (name, number) in state.pallets.iter().zip(1..).filter_map(|(name, number)| Some((name.as_ref()?, number)))
        {
            pallets[square(number)?] = Some(controller.articles.find_or_add(name));
        }
        let latest = steps + u64::from(self.before.rules().handling);
        let visit = |&Handled { cell, until, is_leaving }: &Handled| {
            Some((square(cell).filter(|_| until <= latest)?, Visit { until, is_leaving }))
        };
        let robot = |&(cell, is_loaded): &(usize, bool)| {
            Some(Robot { square: floor.square(index(cell)?), posture: Posture { is_loaded, ..Posture::default() } })
                .filter(|own| !is_loaded || pallets[own.square].is_some())
        };
        let robots: Vec<Robot> = state.robots.iter().map(robot).collect::<Option<_>>()?;
        let commands: Vec<Command> =
            state.answer.commands.iter().flat_map(|letters| letters.chars()).map(Command::of).collect::<Option<_>>()?;
        [robots.len(), commands.len(), self.before.robots().len()].iter().all_equal().then_some(())?;
        self.before = self.before.at(steps, pallets, state.handled.iter().map(visit).collect::<Option<_>>()?, robots);
        for OpenRequest { id, kind, pallet, since } in state.requests {
            let request = Request { article: controller.articles.find_or_add(&pallet), kind, since: since.min(steps) };
            controller.changed.push(request.article);
            self.ids.insert(self.before.open.add(request), id);
        }
        let slide = |&[from, to]: &[usize; 2]| Some(Slide::new(square(from)?, square(to)?));
        let entry = |(id, cell): &(Id, usize)| Some((*self.ids.iter().find(|(_, own)| *own == id)?.0, square(*cell)?));
        self.step = Action {
            commands,
            slides: state.moves.iter().map(slide).collect::<Option<_>>()?,
            entering: state.entering.iter().map(entry).collect::<Option<_>>()?,
        };
        controller.block(state.blocked.into_iter().map(index).collect::<Option<_>>()?);
        let demand = &mut controller.steering.parking.demand;
        let is_whole = state.pallets.len() == floor.shape().area() && state.demand.len() == demand.len();
        (is_whole && self.step.entering.iter().map(|(ticket, _)| ticket).all_unique()).then_some(())?;
        *demand = state.demand;
        controller.store.clone_from(&self.before);
        controller.store.apply(&self.step);
        let places = controller.store.robot_squares();
        let is_on_floor = |(&now, at_first): (&Square, &Robot)| floor.contains(now) || now == at_first.square;
        (places.iter().all_unique() && places.iter().zip(self.before.robots()).all(is_on_floor)).then_some(())?;
        self.answer = state.answer;
        Some(())
    }
}
