//! Cuts a sequence of moves into carries, and says which must wait for which.
//!
//! Lifting, setting down and driving back cost four times what a cell of a carry does. So two moves of one pallet join
//! wherever the moves between them allow it: the second is made early, or the first is put off.

use crate::floor::{Slide, Square, SquareMap};
use crate::position::Rank;
use crate::timeline::Timeline;

/// The steps of a carry beside its cells: to lift, to set down, and about to drive there.
const OVERHEAD: usize = 4;

/// One pallet's way through holes, or else its service at a door.
pub struct Job {
    /// From the square on which the pallet stands.
    pub path: Vec<Square>,
    /// The request that is served, if this is no carry.
    pub served: Option<Rank>,
    /// The jobs that must be planned after it, and the number of those that must be before.
    pub later: Vec<usize>,
    pub earlier: usize,
    /// It rises from each job to the later ones.
    pub order: usize,
    /// About the steps from its start to the end of all that waits for it.
    pub tail: usize,
}

struct Jobs {
    all: Vec<Job>,
    /// The last job that has used each square.
    last: SquareMap<Option<usize>>,
    orders: usize,
}

impl Jobs {
    fn begin(&mut self, square: Square, served: Option<Rank>) -> usize {
        self.orders += 1;
        self.all.push(Job { path: Vec::new(), served, later: Vec::new(), earlier: 0, order: self.orders, tail: 0 });
        self.extend(self.all.len() - 1, square);
        self.all.len() - 1
    }

    fn extend(&mut self, job: usize, square: Square) {
        self.all[job].path.push(square);
        let earlier = self.last[square].replace(job);
        self.link(earlier, job);
    }

    fn link(&mut self, earlier: Option<usize>, later: usize) {
        if let Some(earlier) = earlier.filter(|&earlier| self.all[earlier].later.last() != Some(&later)) {
            self.all[earlier].later.push(later);
            self.all[later].earlier += 1;
        }
    }

    fn add(&mut self, slide: Slide) {
        let ahead = self.last[slide.to];
        let own = self.last[slide.from].filter(|&job| self.all[job].served.is_none() && Some(job) != ahead);
        let job = match own {
            Some(job) if ahead.is_none_or(|ahead| self.all[ahead].order < self.all[job].order) => job,
            Some(job) if self.all[job].later.is_empty() => {
                self.orders += 1;
                self.all[job].order = self.orders;
                job
            }
            _ => self.begin(slide.from, None),
        };
        self.extend(job, slide.to);
    }
}

/// The sequence is legal on the timeline, but for the moves of pallets that have left.
pub fn jobs(mut timeline: Timeline, sequence: impl Iterator<Item = Slide>) -> Vec<Job> {
    let mut jobs = Jobs { all: Vec::new(), last: timeline.position().floor().map(None), orders: 0 };
    let is_ordered = timeline.position().order() == crate::rules::Order::Given;
    let mut last_service = None;
    for slide in sequence {
        let served = timeline.position().served();
        if timeline.play_unless_gone(slide).is_none() {
            continue;
        }
        jobs.add(slide);
        for (rank, door) in timeline.position().departures_since(served) {
            let service = jobs.begin(door, Some(rank));
            jobs.link(last_service.replace(service).filter(|_| is_ordered), service);
        }
    }
    let mut all = jobs.all;
    let mut by_order: Vec<usize> = (0..all.len()).collect();
    by_order.sort_unstable_by_key(|&job| std::cmp::Reverse(all[job].order));
    for job in by_order {
        let own = all[job]
            .served
            .map_or(OVERHEAD + all[job].path.len() - 1, |_| timeline.position().rules().handling as usize);
        all[job].tail = own + all[job].later.iter().map(|&later| all[later].tail).max().unwrap_or(0);
    }
    all
}
