//! Makes several attempts at a task, and keeps the best.

use super::attempt::{Attempt, Tally};
use super::layout::{carries, Content, Layout};
use super::traffic::Traffic;
use super::ways::Ways;
use super::weights::CarryWeights;
use crate::floor::{Slide, Square, SquareMap};
use crate::noise::Noise;
use crate::store::{Article, Store};
use crate::tunable::Tunable;
use rand::Rng;

const WEIGHT_SPREAD: f32 = 1.5;
/// The carries that a cell is taken to cost a pallet which an attempt leaves short of its door.
const CARRIES_PER_CELL: usize = 4;
/// No further attempt is made once a task has taken so much work.
const ENOUGH_WORK: u64 = 1_000_000;

const WORK_PER_LABEL: u64 = 45;
const WORK_PER_CARRY: u64 = 600;
const WORK_PER_SQUARE: u64 = 1;

/// Each has robots at all the squares that it names.
#[derive(Clone, Copy)]
pub enum Task<'a> {
    /// To bring a pallet of this article to one of these doors, or toward it for about so many carries.
    Retrieve { article: Article, doors: &'a [Square], most_carries: usize },
    /// To empty one of these cells for a new pallet.
    Empty { cells: &'a [Square] },
    /// To take one of these pallets out of the way. A hole of full worth counts as so many carries.
    Park { pallets: &'a [Square], worth: f32 },
}

/// The slides of a task.
pub struct Relocation {
    pub slides: Vec<Slide>,
    /// Where the requested pallet stands then, or the square that is emptied.
    pub end: Square,
}

pub struct Relocator {
    pub layout: Layout,
    pub weights: CarryWeights,
    ways: Ways,
    is_ahead: SquareMap<bool>,
    work: u64,
}

impl Relocator {
    pub fn new(store: &Store) -> Relocator {
        let floor = store.floor();
        let weights = CarryWeights::default();
        Relocator { layout: Layout::new(store), weights, ways: Ways::new(floor), is_ahead: floor.map(false), work: 0 }
    }

    /// Makes the best attempt's slides on the layout. Attempt 0 has the plain weights, and all others vary them.
    /// `None` if the task can't be done.
    pub fn relocate(
        &mut self,
        task: Task,
        traffic: &Traffic,
        attempts: std::ops::Range<usize>,
        random: &mut impl Rng,
    ) -> Option<Relocation> {
        let mut best: Option<(f32, Relocation)> = None;
        for number in attempts {
            let weights = if number == 0 { self.weights } else { self.weights.varied(WEIGHT_SPREAD, random) };
            let noise = if number == 0 { Noise::default() } else { Noise(random.random()) };
            let Some((score, relocation)) = self.attempt(task, traffic, weights, noise) else { break };
            // With nothing to carry, other weights can only find a way that needs more.
            let is_plain = relocation.slides.is_empty();
            best = best.filter(|(least, _)| *least <= score).or(Some((score, relocation)));
            if is_plain || self.work > ENOUGH_WORK {
                break;
            }
        }
        let (_, relocation) = best?;
        self.replay(&relocation.slides);
        Some(relocation)
    }

    /// Makes these slides as far as they are legal, carry by carry, and says how many those are.
    pub fn replay(&mut self, slides: &[Slide]) -> usize {
        let mut made = 0;
        for carry in carries(slides) {
            if !self.layout.allows(carry) {
                break;
            }
            self.layout.carry(carry);
            made += carry.len();
        }
        self.layout.commit();
        made
    }

    /// Puts a new pallet on a square, or takes away one that is shipped.
    pub fn put(&mut self, square: Square, content: Content) {
        self.layout.replace(square, content);
        self.layout.commit();
    }

    /// In steps of a robot's work, with what the holes lose in worth.
    pub fn effort(&self, slides: &[Slide], traffic: &Traffic) -> f32 {
        let worth =
            carries(slides).map(|carry| traffic.worth(carry[carry.len() - 1].to) - traffic.worth(carry[0].from)).sum();
        let tally = Tally { carries: carries(slides).count(), worth, ..Tally::default() };
        (self.price(tally) + self.weights.cell * slides.len() as f32).max(0.0)
    }

    /// The work since the last call.
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    fn price(&self, tally: Tally) -> f32 {
        let timing = self.layout.timing;
        let carries = tally.carries as f32 + self.weights.keep * tally.worth + self.weights.cut * tally.groups as f32;
        timing.overhead() as f32 * carries + timing.turn as f32 * tally.turns as f32
    }

    /// With its score. It leaves the layout as it was.
    fn attempt(
        &mut self,
        task: Task,
        traffic: &Traffic,
        weights: CarryWeights,
        noise: Noise,
    ) -> Option<(f32, Relocation)> {
        let Relocator { layout, ways, is_ahead, .. } = self;
        let mut attempt =
            Attempt { layout, ways, is_ahead, traffic, weights, noise, slides: Vec::new(), tally: Tally::default() };
        let end = match task {
            Task::Retrieve { article, doors, most_carries } => attempt.retrieve(article, doors, most_carries),
            Task::Empty { cells } => attempt.empty(cells),
            Task::Park { pallets, worth } => attempt.park(pallets, worth),
        };
        let Attempt { slides, mut tally, .. } = attempt;
        self.work += WORK_PER_CARRY * tally.carries as u64 + WORK_PER_SQUARE * layout.floor.map_size() as u64;
        self.work += WORK_PER_LABEL * std::mem::take(&mut ways.labels_made) as u64;
        let finish = end.map(|end| layout.ready[end].saturating_sub(layout.earliest));
        layout.undo();
        let end = end?;
        if let Task::Retrieve { doors, .. } = task {
            let left = doors.iter().map(|&door| layout.floor.gap(end, door)).min()?;
            tally.carries += CARRIES_PER_CELL * left;
        }
        let score = self.price(tally) + self.weights.cell * slides.len() as f32 + self.weights.delay * finish? as f32;
        Some((score, Relocation { slides, end }))
    }
}
