//! The errands that the robots have been given, in the order in which they were planned, and their schedule.
//!
//! Each errand is planned on the layout that those before it leave, and is routed round their reservations. So a new one
//! delays none, and all stays valid from step to step.

use super::demand::Wanted;
use super::steering::Work;
use crate::floor::{Floor, Slide, Square};
use crate::noise::Noise;
use crate::robots::{Priorities, Schedule, Service};
use crate::rules::Step;
use crate::search::relocation::{carries, Content, Relocation, Relocator, Task, Traffic};
use crate::store::{Action, Done, Kind, Store, Ticket};
use itertools::Itertools;
use rand_chacha::ChaCha8Rng;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

/// A long errand is planned in parts of about so many carries, so that no step takes long. Each has a few more than the
/// last, so that some part reaches the door.
const CARRIES_PER_PART: usize = 40;
/// Parking takes one of so many pallets that are most in the way.
const PALLETS_TO_PARK: usize = 12;
/// An idle robot's time is cheap, so to it a hole of full worth counts as so many carries.
const PARKING_WORTH: f32 = 80.0;
/// What waits for a carry counts for less than in a whole order, and so does an empty drive.
const PRIORITIES: Priorities = Priorities { driving: 0.5, waiting: 0.3, tail: 0.1, order: 0.005, noise: 0.2 };

#[derive(Clone, Default)]
pub struct Errand {
    /// `None` if it only takes a pallet out of the way.
    pub wanted: Option<Wanted>,
    /// Those that have yet to be made.
    pub slides: Vec<Slide>,
    /// The step and the cell of its service, once all of it is planned.
    pub service: Option<(Step, Square)>,
}

/// What a part of an errand is planned with.
pub struct Means<'a> {
    pub work: &'a Work<'a>,
    pub traffic: &'a Traffic,
    pub attempts: Range<usize>,
    pub noise: Noise,
    pub random: &'a mut ChaCha8Rng,
}

pub struct Agenda {
    schedule: Schedule,
    relocator: Relocator,
    pub errands: Vec<Errand>,
    /// Those that have yet to be planned. The slides that one had in another agenda are used again while they are legal.
    pub queue: VecDeque<Errand>,
    /// The parts that the first in the queue has had. With any, it is also the last of the errands.
    parts: usize,
    /// The requests for which there was no way.
    pub failed: Vec<Ticket>,
    work: u64,
}

impl Agenda {
    pub fn new(store: &Store) -> Agenda {
        Agenda {
            schedule: Schedule::new(store),
            relocator: Relocator::new(store),
            errands: Vec::new(),
            queue: VecDeque::new(),
            parts: 0,
            failed: Vec::new(),
            work: 0,
        }
    }

    /// Starts again from the store as it is, with these errands in the queue.
    pub fn reset(&mut self, work: &Work, errands: Vec<Errand>) {
        self.schedule.reset(work.store, work.floor);
        self.relocator.layout.reset(work.store, work.floor);
        self.errands.clear();
        self.queue = errands.into();
        self.parts = 0;
        self.failed.clear();
        self.work += 4 * work.floor.map_size() as u64;
    }

    /// Returns whether all errands can stay as they are on this floor. If not, it must be reset.
    pub fn change_floor(&mut self, store: &Store, floor: &Arc<Floor>) -> bool {
        let before = self.relocator.layout.floor.clone();
        let changed =
            store.floor().squares().filter(|&square| before.contains(square) != floor.contains(square)).collect_vec();
        for &square in &changed {
            let content = store.article_on(square).map_or(Content::Hole, Content::Pallet);
            self.relocator.put(square, if floor.contains(square) { content } else { Content::Wall });
        }
        self.relocator.layout.floor = floor.clone();
        self.schedule.change_floor(floor, &changed)
    }

    /// Those that are planned and those that are not, each once.
    pub fn all(&self) -> Vec<Errand> {
        let mut all = self.errands.iter().chain(&self.queue).cloned().collect_vec();
        if self.parts > 0 {
            let rest = all.remove(self.errands.len());
            all[self.errands.len() - 1].slides.extend(rest.slides);
        }
        all
    }

    pub fn wanted(&mut self) -> impl Iterator<Item = &mut Wanted> {
        self.errands.iter_mut().chain(&mut self.queue).filter_map(|errand| errand.wanted.as_mut())
    }

    /// Plans and routes one part of the first errand in the queue. Returns the work since the last call.
    pub fn extend(&mut self, means: &mut Means) -> u64 {
        let Some(mut next) = self.queue.pop_front() else { return 0 };
        let most_carries = CARRIES_PER_PART + 4 * self.parts;
        self.relocator.layout.earliest = self.schedule.now() + self.schedule.steps_left().min().unwrap_or(0) as Step;
        let mut slides = self.replay(&mut next, most_carries, means.work);
        let mut end = None;
        let mut is_over = next.slides.is_empty();
        if let Some(wanted) = next.wanted.filter(|_| is_over) {
            let relocation = self.relocate(wanted, next.service, most_carries, means);
            self.failed.extend(relocation.is_none().then_some(wanted.ticket));
            is_over = relocation.as_ref().is_none_or(|own| self.serves(wanted, own.end, means.work));
            end = relocation.as_ref().map(|own| own.end).filter(|_| is_over);
            slides.extend(relocation.into_iter().flat_map(|own| own.slides));
        }
        let service = self.route(&slides, next.wanted.zip(end), means);
        let mut errand = self.errands.pop_if(|_| self.parts > 0).unwrap_or_default();
        errand.wanted = next.wanted.filter(|_| !is_over || end.is_some());
        errand.slides.extend(slides);
        errand.service = service;
        self.errands.push(errand);
        self.parts = if is_over { 0 } else { self.parts + 1 };
        if !is_over {
            self.queue.push_front(next);
        }
        std::mem::take(&mut self.work) + self.relocator.take_work()
    }

    /// Takes the slides of so many carries out of an errand, or all if one is not legal. Returns those that were.
    fn replay(&mut self, errand: &mut Errand, most_carries: usize, work: &Work) -> Vec<Slide> {
        let part = carries(&errand.slides).take(most_carries).take_while(|carry| has_robots(work, carry[0].from));
        let length = part.map(<[Slide]>::len).sum();
        let made = self.relocator.replay(&errand.slides[..length]);
        let slides = errand.slides.drain(..made).collect();
        if made < length.max(1) {
            errand.slides.clear();
        }
        slides
    }

    /// Whether a request can be served on this square, as the layout is.
    fn serves(&self, wanted: Wanted, square: Square, work: &Work) -> bool {
        let content = self.relocator.layout.content(square);
        wanted.door.is_none_or(|door| door == square)
            && match wanted.kind {
                Kind::Store => content == Content::Hole,
                _ => content == Content::Pallet(wanted.article) && work.floor.is_door(square),
            }
    }

    fn relocate(
        &mut self,
        wanted: Wanted,
        service: Option<(Step, Square)>,
        most_carries: usize,
        means: &mut Means,
    ) -> Option<Relocation> {
        let work = means.work;
        if let Some((_, end)) = service.filter(|&(_, end)| self.serves(wanted, end, work)) {
            return Some(Relocation { slides: Vec::new(), end });
        }
        let mut cells = work.demand.cells_for(&wanted);
        cells.retain(|&cell| self.relocator.layout.is_hole(cell) || has_robots(work, cell));
        let doors = if wanted.door.is_some() { wanted.door.as_slice() } else { &work.demand.doors };
        let task = match wanted.kind {
            Kind::Store => Task::Empty { cells: &cells },
            _ => Task::Retrieve { article: wanted.article, doors, most_carries },
        };
        self.relocator.relocate(task, means.traffic, means.attempts.clone(), means.random)
    }

    /// Gives these slides to the robots, and then the service if there is one. Returns its step and its cell.
    fn route(&mut self, slides: &[Slide], served: Option<(Wanted, Square)>, means: &Means) -> Option<(Step, Square)> {
        slides.iter().for_each(|&slide| self.schedule.add_move(slide));
        if let Some((wanted, cell)) = served {
            self.schedule.add_service(cell, if wanted.kind == Kind::Store { Service::Entry } else { Service::Visit });
            self.relocator
                .put(cell, if wanted.kind == Kind::Ship { Content::Hole } else { Content::Pallet(wanted.article) });
        }
        let routed = self.schedule.route(PRIORITIES, means.noise);
        self.work += routed.work;
        let cell = served.map(|(_, cell)| cell);
        for square in slides.iter().flat_map(|slide| [slide.from, slide.to]).chain(cell) {
            self.relocator.layout.ready[square] = self.schedule.last_use(square);
        }
        routed.services.first().copied().zip(cell)
    }

    /// Adds an errand that takes a pallet out of the way, if one is worth it. The queue is empty.
    pub fn park(&mut self, means: &mut Means) -> bool {
        let layout = &self.relocator.layout;
        let pallets =
            layout.floor.squares().filter(|&square| !layout.is_hole(square) && has_robots(means.work, square));
        // The bits of a float that is not negative rise with it.
        let pallets =
            pallets.k_largest_by_key(PALLETS_TO_PARK, |&square| means.traffic.worth(square).to_bits()).collect_vec();
        let task = Task::Park { pallets: &pallets, worth: PARKING_WORTH };
        let Some(Relocation { slides, .. }) = self.relocator.relocate(task, means.traffic, 0..1, means.random) else {
            return false;
        };
        self.route(&slides, None, means);
        self.errands.push(Errand { slides, ..Errand::default() });
        true
    }

    /// In steps of a robot's work, with what it does to the holes.
    pub fn effort(&self, errand: &Errand, traffic: &Traffic) -> f32 {
        self.relocator.effort(&errand.slides, traffic)
    }

    /// Of the requests whose service is planned.
    pub fn weighted_wait(&self) -> f32 {
        let own = |errand: &Errand| {
            Some(errand.wanted?.weight * errand.service?.0.saturating_sub(self.schedule.now()) as f32)
        };
        self.errands.iter().filter_map(own).sum()
    }

    pub fn idle_robots(&self) -> usize {
        self.schedule.steps_left().filter(|&steps| steps == 0).count()
    }

    pub fn next_action(&self, store: &Store) -> Action {
        let enters = |errand: &Errand| {
            let wanted = errand.wanted.filter(|wanted| wanted.kind == Kind::Store)?;
            errand.service.filter(|&(step, _)| step == self.schedule.now() + 1).map(|(_, cell)| (wanted.ticket, cell))
        };
        Action {
            entering: self.errands.iter().filter_map(enters).collect(),
            ..store.action_of(self.schedule.next_commands().collect())
        }
    }

    /// Takes in a step as it was made. Returns whether the pallets that have left and entered are the ones expected.
    pub fn advance(&mut self, slides: &[Slide], served: &[Done]) -> bool {
        self.schedule.advance();
        for made in slides {
            let take_out = |errand: &mut Errand| {
                errand.slides.iter().position(|own| own == made).map(|at| errand.slides.remove(at))
            };
            self.errands.iter_mut().find_map(take_out);
        }
        let now = self.schedule.now();
        let planned = self.errands.len() - self.parts.min(1);
        let is_over =
            |errand: &mut Errand| errand.slides.is_empty() && errand.service.is_none_or(|(step, _)| step <= now);
        let ended = self.errands.extract_if(..planned, is_over);
        let expected = ended.filter_map(|errand| Some((errand.wanted?.kind, errand.service?.1)));
        let changes_stock = |&(kind, _): &(Kind, Square)| kind != Kind::Pick;
        let real = served.iter().map(|done| (done.request.kind, done.door));
        expected.filter(changes_stock).sorted().eq(real.filter(changes_stock).sorted())
    }
}

fn has_robots(work: &Work, square: Square) -> bool {
    work.floor.contains(square) && work.demand.doors.binary_search(&work.floor.door_of(square)).is_ok()
}
