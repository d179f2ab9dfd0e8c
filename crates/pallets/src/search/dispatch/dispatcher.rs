//! Prioritised planning: again and again, the pallet that a policy names gets its next advance.
//!
//! Each move is put at the earliest step that its squares allow. So a hole that has been idle sets out long before the
//! pallet comes, and waits in front of it. The planner and the controller differ only in their policies.

use super::fetch::{FetchRequest, Fetcher};
use crate::budget::{Meter, TurnOver};
use crate::floor::Slide;
use crate::position::{Position, Rank};
use crate::timeline::Timeline;

/// In a passage, pallets can push each other back for ever. So many advances in a row, and one more for each active
/// pallet, may bring none nearer to its door than it has been.
const MOST_FRUITLESS: usize = 32;

const WORK_PER_PALLET: u64 = 6;
const WORK_PER_MOVE: u64 = 25;

pub trait Policy {
    /// The most pallets that it looks at for one choice.
    const MOST_ACTIVE: usize;

    /// `None` ends the run.
    fn next(&mut self, timeline: &Timeline, moves: usize) -> Option<FetchRequest<'_>>;

    /// No hole can get ahead of this pallet, or the advances lead nowhere. It returns what to do in place of the next.
    fn unstick(&mut self, position: &Position, rank: Rank, meter: &mut Meter) -> Result<Vec<Slide>, TurnOver>;
}

/// A sequence of moves, in groups that each bring a hole to a pallet and then move the pallet.
#[derive(Clone, Default)]
pub struct Advances {
    pub slides: Vec<Slide>,
    pub ends: Vec<usize>,
}

impl Advances {
    pub fn iter(&self) -> impl Iterator<Item = &[Slide]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.slides[start..end])
    }

    /// Returns the moves that have come since the last advance.
    pub fn end_advance(&mut self) -> &[Slide] {
        let first = self.ends.last().copied().unwrap_or(0);
        self.ends.extend((self.slides.len() > first).then_some(self.slides.len()));
        &self.slides[first..]
    }
}

pub struct Dispatcher {
    /// Each run begins here.
    pub start: Timeline,
    pub timeline: Timeline,
    pub advances: Advances,
    fetcher: Fetcher,
    /// By rank, the least gap to its door that a pallet has had in this run. The last rank is for making room to enter.
    least_gaps: Vec<usize>,
}

impl Dispatcher {
    pub fn new(start: Timeline) -> Dispatcher {
        let fetcher = Fetcher::new(start.position().floor());
        let least_gaps = vec![0; start.position().requests() + 1];
        Dispatcher { timeline: start.clone(), start, advances: Advances::default(), fetcher, least_gaps }
    }

    pub fn reset(&mut self) {
        self.timeline.reset_to(&self.start);
        self.advances.slides.clear();
        self.advances.ends.clear();
    }

    pub fn add(&mut self, advance: &[Slide]) {
        self.advances.slides.extend_from_slice(advance);
        self.play_last();
    }

    fn play_last(&mut self) -> usize {
        let advance = self.advances.end_advance();
        advance.iter().for_each(|&slide| _ = self.timeline.play(slide));
        self.timeline.admit();
        advance.len()
    }

    /// The first advance is made on any budget.
    pub fn run<P: Policy>(&mut self, policy: &mut P, meter: &mut Meter) -> Result<(), TurnOver> {
        self.least_gaps.fill(usize::MAX);
        let mut fruitless = 0;
        while let Some(request) = policy.next(&self.timeline, self.advances.slides.len()) {
            let position = self.timeline.position();
            let active = (position.requests() - position.served()).min(P::MOST_ACTIVE);
            let rank = request.rank;
            let gap = request.door.map_or(0, |door| position.floor().gap(request.place, door));
            let least_gap = &mut self.least_gaps[rank as usize];
            fruitless = if gap < *least_gap { 0 } else { fruitless + 1 };
            *least_gap = gap.min(*least_gap);
            let mut work = 0;
            if fruitless <= MOST_FRUITLESS + active {
                work = self.fetcher.fetch(&self.timeline, &request, &mut self.advances.slides);
            }
            if self.advances.slides.len() == self.advances.ends.last().copied().unwrap_or(0) {
                fruitless = 0;
                self.advances.slides.extend(policy.unstick(position, rank, meter)?);
            }
            let moves = self.play_last();
            meter.spend(work + WORK_PER_PALLET * active as u64 + WORK_PER_MOVE * moves as u64)?;
        }
        Ok(())
    }
}
