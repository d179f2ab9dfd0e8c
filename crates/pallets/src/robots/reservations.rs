//! Where each robot is at each step, and when each cell's pallet or hole can next be used.

use crate::floor::{Floor, Slide, Square, SquareMap};
use crate::rules::{Command, Step};
use crate::store::Store;
use crate::timeline::LastUse;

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
    pub commands: Vec<Command>,
    /// Whether its last command has set down a pallet that it might as well have kept.
    pub may_keep_load: bool,
}

impl Robot {
    pub fn free_at(&self) -> Step {
        self.commands.len() as Step
    }
}

pub struct Reservations<'a> {
    pub floor: &'a Floor,
    pub robots: Vec<Robot>,
    /// By time.
    pub stays: SquareMap<Vec<Stay>>,
    pub parked: SquareMap<Option<usize>>,
    /// The last step in which a square's pallet was set down, handled or carried off.
    pub last_uses: SquareMap<LastUse>,
}

impl<'a> Reservations<'a> {
    /// A robot that is loaded first sets its pallet down.
    pub fn new(store: &Store, floor: &'a Floor) -> Reservations<'a> {
        let mut table = Reservations {
            floor,
            robots: Vec::new(),
            stays: floor.map(Vec::new()),
            parked: floor.map(None),
            last_uses: floor.map(LastUse::default()),
        };
        store.busy_cells().for_each(|(cell, steps)| table.last_uses[cell].step = steps as Step);
        for (index, robot) in store.robots().iter().enumerate() {
            let square = robot.square;
            table.robots.push(Robot { square, commands: Vec::new(), may_keep_load: false });
            table.stays[square].push(Stay { enter: 0, leave: FOR_EVER, next: square });
            table.parked[square] = Some(index);
            if robot.is_loaded {
                table.set_down(index);
                table.robots[index].may_keep_load = !floor.is_door(square);
            }
        }
        table
    }

    /// The first step in which a pallet can make this slide into a hole.
    pub fn first_step_for(&self, slide: Slide) -> Step {
        let LastUse { step, left_by } = self.last_uses[slide.to];
        step + Step::from(left_by != Some(slide.offset()))
    }

    fn command(&mut self, robot: usize, step: Step, command: Command) {
        let robot = &mut self.robots[robot];
        robot.commands.resize(step as usize - 1, Command::Wait);
        robot.commands.push(command);
        robot.may_keep_load = command == Command::SetDown;
    }

    /// Has the robot hold the pallet above it, as soon as it can.
    pub fn lift(&mut self, robot: usize) {
        let own = &mut self.robots[robot];
        if std::mem::take(&mut own.may_keep_load) {
            own.commands.pop();
        } else {
            let step = own.free_at().max(self.last_uses[own.square].step) + 1;
            self.command(robot, step, Command::Lift);
        }
    }

    pub fn set_down(&mut self, robot: usize) {
        let step = self.robots[robot].free_at() + 1;
        self.command(robot, step, Command::SetDown);
        self.last_uses[self.robots[robot].square] = LastUse { step, left_by: None };
    }

    /// The step is one that the reservations allow. The robot counts as parked there until it drives on.
    pub fn drive(&mut self, robot: usize, to: Square, step: Step, is_loaded: bool) {
        let slide = Slide::new(std::mem::replace(&mut self.robots[robot].square, to), to);
        self.command(robot, step, Command::Drive(slide.heading()));
        let own = self.stays[slide.from].iter_mut().rfind(|stay| stay.enter < step).expect("the robot is there");
        *own = Stay { leave: step, next: to, ..*own };
        let index = begun_by(&self.stays[to], step - 1);
        self.stays[to].insert(index, Stay { enter: step, leave: FOR_EVER, next: to });
        // On its way it may cross a square on which another is parked from later on.
        self.parked[slide.from].take_if(|&mut parked| parked == robot);
        self.parked[to].get_or_insert(robot);
        if is_loaded {
            self.last_uses[slide.from] = LastUse { step, left_by: Some(slide.offset()) };
        }
    }

    /// The robot on the first square drives to the second, on which none is parked, once nobody needs that any more.
    fn step_over(&mut self, slide: Slide, is_loaded: bool) {
        let robot = self.parked[slide.from].expect("a robot is parked there");
        let vacated = self.stays[slide.to].last().map_or(0, |stay| stay.leave);
        let step =
            (self.robots[robot].free_at() + 1).max(vacated).max(if is_loaded { self.first_step_for(slide) } else { 0 });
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
        self.lift(robot);
        self.step_over(slide, true);
        self.set_down(robot);
    }
}
