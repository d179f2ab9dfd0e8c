//! Runs the controller through a day of requests.

use super::arrivals::{Arrival, Arrivals};
use super::gathering::Gathering;
use crate::control::{Controller, Events, Id, Report, Served};
use crate::rules::Command;
use crate::store::Kind;
use std::ops::ControlFlow;

/// A request, and what became of it.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub arrival: Arrival,
    /// The step at whose end it was served, and the cell. `None` if it never could be.
    pub service: Option<(u64, usize)>,
}

impl Outcome {
    pub fn weight(&self) -> f64 {
        self.arrival.weight.map_or(1.0, f64::from)
    }

    pub fn wait(&self) -> Option<u64> {
        self.service.map(|(step, _)| step - self.arrival.step)
    }
}

#[derive(Default)]
pub struct Day {
    /// In the order of arrival.
    pub outcomes: Vec<Outcome>,
    /// Whether the times of the arrivals have any.
    pub has_dates: bool,
    pub moves: u64,
    pub robots: usize,
    /// A pallet that is shipped counts as a hole at once.
    pub fewest_holes: usize,
    /// Summed over the robots: the steps in which one drives, lifts, sets down or holds a pallet.
    pub working_steps: u64,
}

/// The day's index of a request.
pub fn index_of(id: &Id) -> usize {
    match *id {
        Id::Number(index) => index as usize,
        Id::Text(_) => unreachable!("a day's requests are numbered"),
    }
}

/// `watch` sees each step that is made, and the day so far. Those in which the store rests are skipped. `None` if it
/// breaks.
pub fn simulate(
    mut controller: Controller,
    arrivals: &Arrivals,
    mut watch: impl FnMut(&Report, &Day) -> ControlFlow<()>,
) -> Option<Day> {
    let mut holes = controller.store.holes().count();
    let robots = controller.store.robots().len();
    let mut day = Day { has_dates: arrivals.has_dates, robots, fewest_holes: holes, ..Day::default() };
    let mut gathering = Gathering::new(arrivals);
    loop {
        let first = day.outcomes.len();
        let new = arrivals.list[first..].iter().take_while(|arrival| arrival.step == controller.steps());
        day.outcomes.extend(new.map(|&arrival| Outcome { arrival, service: None }));
        let requests = gathering.requests(first..day.outcomes.len(), &controller);
        let report = controller.step(Events { requests, ..Events::default() });
        for Served { id, kind, door, step, .. } in &report.served {
            day.outcomes[index_of(id)].service = Some((*step, *door));
            holes = holes + usize::from(*kind == Kind::Ship) - usize::from(*kind == Kind::Store);
            day.fewest_holes = day.fewest_holes.min(holes);
        }
        day.moves += report.moves.len() as u64;
        let robots = controller.store.robots().iter().zip(&report.commands);
        day.working_steps +=
            robots.filter(|(robot, &command)| robot.is_loaded() || command != Command::Wait).count() as u64;
        watch(&report, &day).continue_value()?;
        match arrivals.list.get(day.outcomes.len()) {
            None if controller.open_requests() == 0 || controller.is_at_rest() => return Some(day),
            Some(next) if controller.is_at_rest() => controller.store.wait(next.step - controller.steps()),
            _ => {}
        }
    }
}
