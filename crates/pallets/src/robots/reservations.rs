//! Where each robot is at each step, and when each cell's pallet or hole can next be used.

use crate::floor::{Axis, Floor, Slide, Square, SquareMap};
use crate::rules::{Command, Step, Timing};
use crate::store::Store;
use crate::timeline::LastUse;
use std::collections::VecDeque;
use std::iter::repeat_n;
use std::sync::Arc;

pub const FOR_EVER: Step = Step::MAX;

/// A robot is on a square at the end of the steps from `enter` to before `leave`.
#[derive(Clone, Copy)]
pub struct Stay {
    pub enter: Step,
    pub leave: Step,
    pub next: Square,
}

/// How many of a square's stays have begun by this step. Nearly all have, so it counts from the end.
pub fn begun_by(stays: &[Stay], step: Step) -> usize {
    stays.iter().rposition(|stay| stay.enter <= step).map_or(0, |last| last + 1)
}

/// A robot as its commands so far leave it: parked, with no load.
pub struct Robot {
    pub square: Square,
    pub axis: Axis,
    /// Those of the steps that have yet to be made.
    pub commands: VecDeque<Command>,
    /// Whether its last commands set down a pallet that it might as well keep.
    pub may_keep_load: bool,
}

pub struct Reservations {
    pub floor: Arc<Floor>,
    pub timing: Timing,
    /// The steps that have been made since the reset.
    pub now: Step,
    pub robots: Vec<Robot>,
    /// By time.
    pub stays: SquareMap<Vec<Stay>>,
    /// The squares that have any, so that a reset need not look at all.
    visited: Vec<Square>,
    pub parked: SquareMap<Option<usize>>,
    /// The last step in which a square's pallet was set down, handled or carried off.
    pub last_uses: SquareMap<LastUse>,
}

impl Reservations {
    /// It has no robots until it is reset.
    pub fn new(store: &Store) -> Reservations {
        let floor = store.floor();
        Reservations {
            floor: floor.clone(),
            timing: store.timing(),
            now: 0,
            robots: Vec::new(),
            stays: floor.map(Vec::new()),
            visited: Vec::new(),
            parked: floor.map(None),
            last_uses: floor.map(LastUse::default()),
        }
    }

    /// Each robot first finishes its action, and sets down any load. One that is not on this floor stays as it is.
    pub fn reset(&mut self, store: &Store, floor: &Arc<Floor>) {
        for square in self.visited.drain(..) {
            self.stays[square].clear();
            self.parked[square] = None;
        }
        self.floor = floor.clone();
        self.now = 0;
        self.robots.clear();
        self.last_uses.fill(LastUse::default());
        store.busy_cells().for_each(|(cell, steps)| self.last_uses[cell].step = steps as Step);
        for (index, robot) in store.robots().iter().enumerate() {
            let square = robot.square;
            self.robots.push(Robot {
                square,
                axis: robot.posture.axis,
                commands: VecDeque::new(),
                may_keep_load: false,
            });
            if !floor.contains(square) {
                continue;
            }
            self.park(index, 0);
            let (unfinished, steps) = robot.posture.unfinished.unwrap_or((Command::Wait, 0));
            self.robots[index].commands.extend(repeat_n(unfinished, steps.into()));
            if unfinished == Command::SetDown {
                self.last_uses[square].step = steps.into();
            } else if robot.is_loaded() {
                self.set_down(index);
            }
        }
    }

    /// Takes out the commands of the next step.
    pub fn advance(&mut self) {
        self.now += 1;
        for robot in &mut self.robots {
            robot.commands.pop_front();
            robot.may_keep_load &= robot.commands.len() >= self.timing.lift as usize;
        }
    }

    /// The step of its last command.
    pub fn free_at(&self, robot: usize) -> Step {
        self.now + self.robots[robot].commands.len() as Step
    }

    /// The first step in which a pallet can make this slide into a hole.
    pub fn first_step_for(&self, slide: Slide) -> Step {
        let LastUse { step, left_by } = self.last_uses[slide.to];
        step + Step::from(left_by != Some(slide.offset()))
    }

    /// The fewest steps for a robot that stands so to get under the pallet of this slide, and be turned for it.
    pub fn approach(&self, square: Square, axis: Axis, first: Slide) -> Step {
        let needs_other_axis = self.floor.spans(square, first.from)[axis.other()] > 0;
        let turns = if axis == first.axis() { 2 * Step::from(needs_other_axis) } else { 1 };
        self.floor.gap(square, first.from) as Step + self.timing.turn * turns
    }

    /// From the start of lifting, the steps until a pallet can have made each slide of this path.
    pub fn paces<'a>(&self, path: &'a [Square]) -> impl Iterator<Item = (Slide, Step)> + 'a {
        let timing = self.timing;
        let slides = path.windows(2).map(|pair| Slide::new(pair[0], pair[1]));
        slides.scan((None, timing.lift), move |(axis, steps), slide| {
            *steps += 1 + axis.replace(slide.axis()).map_or(0, |before| timing.turning(before, slide.axis()));
            Some((slide, *steps))
        })
    }

    /// The command begins with this step.
    fn command(&mut self, robot: usize, step: Step, command: Command) {
        let robot = &mut self.robots[robot];
        robot.commands.resize((step - 1 - self.now) as usize, Command::Wait);
        robot.commands.extend(repeat_n(command, self.timing.steps_of(command) as usize));
        robot.may_keep_load = command == Command::SetDown;
    }

    fn turn(&mut self, robot: usize, axis: Axis) {
        if self.timing.turning(self.robots[robot].axis, axis) > 0 {
            self.command(robot, self.free_at(robot) + 1, Command::Turn);
            self.robots[robot].axis = axis;
        }
    }

    /// Has the robot hold the pallet above it, as soon as it can. It turns first, since it may have to wait anyway.
    pub fn lift(&mut self, robot: usize, axis: Axis) {
        let own = &mut self.robots[robot];
        if std::mem::take(&mut own.may_keep_load) {
            return own.commands.truncate(own.commands.len() - self.timing.lift as usize);
        }
        let pallet_is_free = self.last_uses[own.square].step;
        self.turn(robot, axis);
        self.command(robot, self.free_at(robot).max(pallet_is_free) + 1, Command::Lift);
    }

    pub fn set_down(&mut self, robot: usize) {
        self.command(robot, self.free_at(robot) + 1, Command::SetDown);
        self.last_uses[self.robots[robot].square] = LastUse { step: self.free_at(robot), left_by: None };
    }

    /// The step is one that the reservations allow, after any turn. The robot counts as parked there until it drives on.
    pub fn drive(&mut self, robot: usize, to: Square, step: Step, is_loaded: bool) {
        let slide = Slide::new(std::mem::replace(&mut self.robots[robot].square, to), to);
        self.turn(robot, slide.axis());
        self.command(robot, step, Command::Drive(slide.heading()));
        let own = self.stays[slide.from].iter_mut().rfind(|stay| stay.enter < step).expect("the robot is there");
        *own = Stay { leave: step, next: to, ..*own };
        // On its way it may cross a square on which another is parked from later on.
        self.parked[slide.from].take_if(|&mut parked| parked == robot);
        self.park(robot, step);
        if is_loaded {
            self.last_uses[slide.from] = LastUse { step, left_by: Some(slide.offset()) };
        }
    }

    fn park(&mut self, robot: usize, step: Step) {
        let square = self.robots[robot].square;
        let stays = &mut self.stays[square];
        self.visited.extend(stays.is_empty().then_some(square));
        stays.drain(..stays.iter().take_while(|stay| stay.leave < self.now).count());
        stays.insert(begun_by(stays, step), Stay { enter: step, leave: FOR_EVER, next: square });
        self.parked[square].get_or_insert(robot);
    }

    /// The robot on the first square drives to the second, on which none is parked, once nobody needs that any more.
    fn step_over(&mut self, slide: Slide, is_loaded: bool) {
        let robot = self.parked[slide.from].expect("a robot is parked there");
        self.turn(robot, slide.axis());
        let vacated = self.stays[slide.to].last().map_or(0, |stay| stay.leave);
        let step = (self.free_at(robot) + 1).max(vacated).max(if is_loaded { self.first_step_for(slide) } else { 0 });
        self.drive(robot, slide.to, step, is_loaded);
    }

    /// The shortest way from a square to one with a parked robot or without, given from its far end.
    fn way_to(&self, first: Square, has_robot: bool, avoided: Option<Square>) -> Option<Vec<Square>> {
        self.floor.way_to(first, avoided.as_slice(), |square| self.parked[square].is_some() == has_robot)
    }

    /// Moves a pallet by one cell, whatever robots stand about.
    pub fn slide_plainly(&mut self, slide: Slide) {
        if self.parked[slide.to].is_some() {
            // The row moves up away from the pallet, or else past it.
            let way = self.way_to(slide.to, false, Some(slide.from)).or_else(|| self.way_to(slide.to, false, None));
            for pair in way.expect("a cell has no robot").windows(2) {
                self.step_over(Slide::new(pair[1], pair[0]), false);
            }
        }
        for pair in self.way_to(slide.from, true, None).expect("there is a robot").windows(2) {
            self.step_over(Slide::new(pair[0], pair[1]), false);
        }
        let robot = self.parked[slide.from].expect("a robot has come");
        self.lift(robot, slide.axis());
        self.step_over(slide, true);
        self.set_down(robot);
    }
}
