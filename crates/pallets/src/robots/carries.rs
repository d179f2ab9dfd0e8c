//! Cuts a sequence of moves into carries, and says which must wait for which.
//!
//! Lifting, setting down and driving back cost four times or more what a cell of a carry does. So two moves of one pallet join
//! wherever the moves between them allow it: the second is made early, or the first is put off.

use crate::floor::{Floor, Slide, Square, SquareMap};
use crate::rules::{Order, Rules, Step};

/// What is done with a pallet, and needs no robot.
#[derive(Clone, Copy, PartialEq)]
pub enum Service {
    /// It serves a request, once it stands on its door.
    Visit,
    /// It enters, once its cell is empty.
    Entry,
}

/// One pallet's way through holes, or else a service.
pub struct Job {
    /// From the square on which the pallet stands.
    pub path: Vec<Square>,
    /// If this is no carry.
    pub service: Option<Service>,
    /// The jobs that must be planned after it, and the number of those that must be before.
    pub later: Vec<usize>,
    pub earlier: usize,
    /// It rises from each job to the later ones.
    pub order: usize,
    /// About the steps from its start to the end of all that waits for it.
    pub tail: Step,
}

pub struct Jobs {
    rules: Rules,
    all: Vec<Job>,
    /// The last job that has used each square.
    last: SquareMap<Option<usize>>,
    last_service: Option<usize>,
    orders: usize,
}

impl Jobs {
    pub fn new(floor: &Floor, rules: Rules) -> Jobs {
        Jobs { rules, all: Vec::new(), last: floor.map(None), last_service: None, orders: 0 }
    }

    fn begin(&mut self, square: Square, service: Option<Service>) -> usize {
        self.orders += 1;
        self.all.push(Job { path: Vec::new(), service, later: Vec::new(), earlier: 0, order: self.orders, tail: 0 });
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

    pub fn add_move(&mut self, slide: Slide) {
        let ahead = self.last[slide.to];
        let own = self.last[slide.from].filter(|&job| self.all[job].service.is_none() && Some(job) != ahead);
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

    pub fn add_service(&mut self, square: Square, service: Service) {
        let job = self.begin(square, Some(service));
        let before = self.last_service.replace(job);
        self.link(before.filter(|_| self.rules.order == Order::Given), job);
    }

    /// Those that were added since the last call, with their tails.
    pub fn take(&mut self) -> Vec<Job> {
        let mut all = std::mem::take(&mut self.all);
        all.iter().flat_map(|job| &job.path).for_each(|&square| self.last[square] = None);
        self.last_service = None;
        self.orders = 0;
        let overhead = self.rules.motion.timing().unwrap_or_default().overhead();
        let mut by_order: Vec<usize> = (0..all.len()).collect();
        by_order.sort_unstable_by_key(|&job| std::cmp::Reverse(all[job].order));
        for job in by_order {
            let own = all[job].service.map_or(overhead + all[job].path.len() as Step - 1, |_| self.rules.handling);
            all[job].tail = own + all[job].later.iter().map(|&later| all[later].tail).max().unwrap_or(0);
        }
        all
    }
}
