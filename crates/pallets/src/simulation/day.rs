//! Runs the controller through a day of requests.

use super::arrivals::{Arrival, Arrivals};
use crate::control::{Controller, Report};
use crate::rules::Command;
use crate::store::Served;
use std::ops::ControlFlow;

/// A request, and what became of it.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub arrival: Arrival,
    /// The step at whose end it was served, and the cell. `None` if it never could be.
    pub service: Option<(u64, usize)>,
}

impl Outcome {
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
    /// Summed over the robots: the steps in which one drives, lifts, sets down or holds a pallet.
    pub working_steps: u64,
}

/// `watch` sees each step that is made, with the day's index of each ticket. Those in which the store rests are
/// skipped. `None` if it breaks.
pub fn simulate(
    mut controller: Controller,
    arrivals: &Arrivals,
    mut watch: impl FnMut(&Controller, &Report, &[usize]) -> ControlFlow<()>,
) -> Option<Day> {
    let outcomes = arrivals.list.iter().map(|&arrival| Outcome { arrival, service: None }).collect();
    let mut day =
        Day { outcomes, has_dates: arrivals.has_dates, robots: controller.store.robots().len(), ..Day::default() };
    let mut coming = arrivals.list.iter().enumerate().peekable();
    let mut indexes = Vec::new();
    loop {
        while let Some((index, arrival)) = coming.next_if(|(_, arrival)| arrival.step == controller.store.steps()) {
            indexes.extend(controller.request(&arrivals.pallets[arrival.pallet as usize], arrival.kind).map(|_| index));
        }
        let report = controller.report_step(|_| ());
        for &Served { ticket, door, step, .. } in &report.served {
            day.outcomes[indexes[ticket as usize]].service = Some((step, controller.store.floor().index(door) + 1));
        }
        day.moves += report.step.slides.len() as u64;
        let robots = controller.store.robots().iter().zip(&report.step.commands);
        day.working_steps +=
            robots.filter(|(robot, &command)| robot.is_loaded() || command != Command::Wait).count() as u64;
        watch(&controller, &report, &indexes).continue_value()?;
        match coming.peek() {
            None if controller.open_requests() == 0 || controller.is_at_rest() => return Some(day),
            Some((_, next)) if controller.is_at_rest() => controller.store.wait(next.step - controller.store.steps()),
            _ => {}
        }
    }
}
