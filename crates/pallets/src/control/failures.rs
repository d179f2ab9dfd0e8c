//! Makes the last step again without what has failed, and finds what keeps failing.

use super::controller::Controller;
use super::events::Failed;
use crate::floor::Square;
use crate::plan::Move;
use crate::rules::Command;
use crate::store::Action;
use fxhash::FxHashSet;
use itertools::Itertools;
use std::collections::BTreeMap;

const FAILURES_IN_A_ROW: f32 = 3.0;
/// The steps for which a cell then counts as blocked.
pub const PAUSE: u64 = 100;

/// By the cell of a pallet or a robot, which stays there for as long as it fails.
#[derive(Default)]
pub struct Jams {
    /// Since anything last worked there.
    pub failures: BTreeMap<Square, f32>,
    /// The last step in which each counts as blocked.
    pub paused: BTreeMap<Square, u64>,
}

impl Jams {
    /// In rising order, for the step after so many.
    pub fn blocked_after(&mut self, steps: u64) -> impl Iterator<Item = Square> + '_ {
        self.paused.retain(|_, until| *until > steps);
        self.paused.keys().copied()
    }

    pub fn forget(&mut self, square: Square) {
        self.failures.remove(&square);
        self.paused.remove(&square);
    }
}

impl Controller {
    /// A request that the last step no longer serves is open again, in its old place.
    pub(super) fn take_back(&mut self, failed: &[Failed]) {
        let mut culprits = Vec::new();
        if !failed.is_empty() && self.steps() == 0 {
            self.refuse(None, "failed: no step has been made yet".into());
        } else if !failed.is_empty() {
            self.store.now.clone_from(&self.last.before);
            self.last.action = match self.store.rules().has_robots() {
                true => self.without_robots(failed, &mut culprits),
                false => self.without_moves(failed, &mut culprits),
            };
            self.make_again();
        }
        self.count_failures(&culprits);
    }

    fn make_again(&mut self) {
        for done in &self.last.served {
            self.store.open.insert(done.ticket, done.request);
            self.changed.push(done.request.article);
        }
        self.last.served = self.store.apply_again(&self.last.action, &self.last.served);
        self.forget_plans();
    }

    /// The culprits are the squares of the robots that failed with nothing in their way.
    fn without_robots(&mut self, failed: &[Failed], culprits: &mut Vec<Square>) -> Action {
        let robots = self.store.robots().to_vec();
        let mut commands = self.last.action.commands.clone();
        let targets = robots.iter().zip(&commands).map(|(&robot, &command)| self.store.destination(robot, command));
        let targets = targets.collect_vec();
        let mut stayed = Vec::new();
        for &own in failed.iter().unique() {
            match own {
                Failed::Robot(number) if (1..=commands.len()).contains(&number) => stayed.push(number - 1),
                _ => self.refuse(None, format!("failed: {own} is no robot that had a command in the last step")),
            }
        }
        stayed.retain(|&robot| std::mem::replace(&mut commands[robot], Command::Wait) != Command::Wait);
        let named = stayed.clone();
        let mut followers = Vec::new();
        while let Some(ahead) = stayed.pop() {
            let follower = (0..targets.len()).find(|&robot| robot != ahead && targets[robot] == robots[ahead].square);
            followers.extend(follower);
            if let Some(robot) = follower.filter(|&robot| commands[robot] != Command::Wait) {
                let number = robot + 1;
                let cause =
                    format!("failed: robot {number} cannot have driven either, since the robot ahead has stayed");
                self.refuse(None, cause);
                commands[robot] = Command::Wait;
                stayed.push(robot);
            }
        }
        culprits.extend(named.iter().filter(|robot| !followers.contains(robot)).map(|&robot| robots[robot].square));
        Action { entering: self.last.action.entering.clone(), ..self.store.action_of(commands) }
    }

    /// The culprits are the squares of the pallets that failed with nothing in their way.
    fn without_moves(&mut self, failed: &[Failed], culprits: &mut Vec<Square>) -> Action {
        let mut unknown: FxHashSet<Failed> = failed.iter().copied().collect();
        let mut stayed = FxHashSet::default();
        let mut action = self.last.action.clone();
        for &slide in &action.slides {
            let made = Move::of(slide, &self.floor);
            match (unknown.remove(&Failed::Move(made)), stayed.contains(&slide.to)) {
                (false, false) => continue,
                (true, false) => culprits.push(slide.from),
                (false, true) => {
                    let cause =
                        format!("failed: {made} cannot have been made either, since the pallet ahead has stayed");
                    self.refuse(None, cause);
                }
                (true, true) => {}
            }
            stayed.insert(slide.from);
        }
        action.slides.retain(|slide| !stayed.contains(&slide.from));
        for own in failed.iter().filter(|own| unknown.remove(own)) {
            self.refuse(None, format!("failed: {own} was no move of the last step"));
        }
        action
    }

    fn count_failures(&mut self, culprits: &[Square]) {
        let Action { slides, commands, .. } = &self.last.action;
        let robots = self.last.before.robots.iter().zip(commands).filter(|(_, &command)| command != Command::Wait);
        let mut worked = slides.iter().map(|slide| slide.from).chain(robots.map(|(robot, _)| robot.square)).peekable();
        // Where several things fail and nothing works, the whole store may have stood still, as in an emergency stop.
        let count = if culprits.len() > 1 && worked.peek().is_none() { 0.5 } else { 1.0 };
        worked.for_each(|square| _ = self.jams.failures.remove(&square));
        for &square in culprits {
            let failures = self.jams.failures.entry(square).or_default();
            *failures += count;
            if *failures < FAILURES_IN_A_ROW {
                continue;
            }
            self.jams.failures.remove(&square);
            self.jams.paused.insert(square, self.steps() + PAUSE);
            let robot = self.store.robots().iter().position(|robot| robot.square == square);
            let culprit = robot.map_or("the pallet".into(), |robot| format!("robot {}", robot + 1));
            let cell = self.cell(square);
            let cause =
                format!("{culprit} on cell {cell} keeps failing, so that cell counts as blocked for {PAUSE} steps");
            self.refuse(None, cause);
        }
    }
}
