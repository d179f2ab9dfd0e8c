//! Takes in how things really are, where the controller has thought otherwise.

use super::controller::Controller;
use crate::floor::Square;
use crate::rules::{Command, Posture};
use crate::store::Robot;
use std::collections::BTreeMap;

impl Controller {
    pub(super) fn correct(&mut self, pallets: Vec<(usize, Option<String>)>, robots: Vec<(usize, Option<usize>)>) {
        for (cell, label) in pallets {
            if let Err(cause) = self.correct_pallet(cell, label.as_deref().map(str::trim)) {
                self.refuse(None, format!("pallets: {cause}"));
            }
        }
        // All leave first, so that they may change places.
        let mut places = BTreeMap::new();
        for (number, cell) in robots {
            match self.remove_robot(number, cell) {
                Ok(place) => _ = places.insert(number, place),
                Err(cause) => self.refuse(None, format!("robots: {cause}")),
            }
        }
        for (number, square) in places.into_iter().filter_map(|(number, place)| Some((number, place?))) {
            self.place_robot(number, square);
        }
    }

    fn square_of(&self, cell: usize) -> Result<Square, String> {
        self.square(cell).ok_or_else(|| format!("there is no cell {cell} from which a way leads to a door"))
    }

    fn correct_pallet(&mut self, cell: usize, label: Option<&str>) -> Result<(), String> {
        let square = self.square_of(cell)?;
        if label == Some("") {
            return Err(format!("the pallet on cell {cell} has no name"));
        }
        let article = label.map(|label| self.articles.find_or_add(label));
        let now = &mut self.store.now;
        let before = std::mem::replace(&mut now.pallets[square], article);
        if article.is_none() {
            now.visits.remove(&square);
            for robot in now.robots.iter_mut().filter(|robot| robot.square == square) {
                let unfinished = robot.posture.unfinished.filter(|&(command, _)| command == Command::Turn);
                robot.posture = Posture { is_loaded: false, unfinished, ..robot.posture };
            }
        }
        self.jams.forget(square);
        if before != article {
            self.changed.extend(before);
            self.forget_plans();
        }
        Ok(())
    }

    /// Its load stays where it was. Returns the square on which it is to come back.
    fn remove_robot(&mut self, number: usize, cell: Option<usize>) -> Result<Option<Square>, String> {
        let place = cell.map(|cell| self.square_of(cell)).transpose()?;
        let robot =
            self.store.now.robots.get_mut(number.wrapping_sub(1)).ok_or(format!("there is no robot {number}"))?;
        let before = std::mem::replace(robot, Robot::absent());
        self.jams.forget(before.square);
        if !before.is_absent() || place.is_some() {
            self.forget_plans();
        }
        Ok(place)
    }

    fn place_robot(&mut self, number: usize, square: Square) {
        let Some(other) = self.store.robots().iter().position(|robot| robot.square == square) else {
            return self.store.now.robots[number - 1] = Robot::on(square);
        };
        let cell = self.cell(square);
        let other = other + 1;
        self.refuse(
            None,
            format!("robots: robot {other} is on cell {cell}, so robot {number} counts as off the floor"),
        );
    }
}
