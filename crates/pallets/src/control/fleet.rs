//! Runs a store with a few robots.
//!
//! The agenda lasts from step to step, and a new request is added at its end. Only then does a search run: a few drafts
//! each change the order or one errand, use the other errands' carries again, and take over if they wait less. Robots that
//! have nothing to do take pallets out of the way. If the store is not as the agenda thought, that is drafted again.
//!
//! Once a request has been the oldest for too long, its errand goes first and no draft is made until it is served. So it is
//! served in bounded time, and each request has only finitely many before it.

use super::agenda::{Agenda, Errand, Means};
use super::demand::Wanted;
use super::oldest::patience;
use super::steering::Work;
use crate::budget::{Meter, TurnOver};
use crate::floor::{Floor, Slide};
use crate::noise::Noise;
use crate::search::relocation::{carries, Traffic};
use crate::store::{Action, Done, Kind, Store, Ticket};
use fxhash::{FxHashMap, FxHashSet};
use itertools::Itertools;
use rand::Rng;
use rand_chacha::ChaCha8Rng;
use std::ops::Range;
use std::sync::Arc;

// These were chosen by hand, on other days than the manual's.
const DRAFTS: usize = 16;
const REORDERED_SHARE: f64 = 0.4;
/// Only attempt 0 has the plain weights.
const FIRST_ATTEMPTS: Range<usize> = 0..4;
const DRAFT_ATTEMPTS: Range<usize> = 1..3;
/// The traffic is that of about so many requests. Before any has come, all pallets together count as the second number.
const REMEMBERED_REQUESTS: f32 = 200.0;
const ASSUMED_REQUESTS: f32 = 5.0;
/// And so many new pallets count for each cell that is there only for them.
const ASSUMED_ENTRIES: f32 = 3.0;
/// What a pallet counts that is only carried out of the way.
const UNREQUESTED_TRAFFIC: f32 = 0.3;
/// A hole has half of its greatest worth where so many pallets come for each request.
const SHARE_FOR_HALF_WORTH: f32 = 0.1;

/// A part of an errand can't be cut short, so the next is begun only if a long one would end in time.
#[derive(Default)]
struct Pacer {
    longest: f64,
}

impl Pacer {
    const FADING: f64 = 0.98;

    fn extend(&mut self, agenda: &mut Agenda, means: &mut Means, meter: &mut Meter) -> Result<(), TurnOver> {
        let before = meter.used();
        let spent = meter.spend(agenda.extend(means));
        self.longest = (Pacer::FADING * self.longest).max(meter.used() - before);
        spent.and_then(|()| meter.check_room(self.longest))
    }
}

pub struct Fleet {
    agenda: Agenda,
    /// Kept for its memory.
    draft: Agenda,
    drafts_made: usize,
    pacer: Pacer,
    traffic: Traffic,
    /// The requests that the traffic stands for.
    remembered: f32,
    /// The oldest request, and the step since which it is.
    oldest: Option<(Ticket, u64)>,
    /// Those for which there was no way. They are tried again once the floor or the stock has changed.
    failed: Vec<Ticket>,
    is_stale: bool,
    /// Whether no pallet is worth taking out of the way.
    is_tidy: bool,
}

impl Fleet {
    pub fn new(work: &Work) -> Fleet {
        let floor = work.store.floor();
        let shares = work.parking.shares();
        let mut counts = floor.map(0.0);
        floor.squares().for_each(|square| counts[square] = ASSUMED_REQUESTS * shares[floor.distance(square)]);
        for &cell in work.demand.inbound.iter().filter(|&&cell| !floor.is_door(cell)) {
            counts[cell] += ASSUMED_ENTRIES;
        }
        Fleet {
            agenda: Agenda::new(work.store),
            draft: Agenda::new(work.store),
            drafts_made: 0,
            pacer: Pacer::default(),
            traffic: Traffic::to_doors(floor, counts, SHARE_FOR_HALF_WORTH * ASSUMED_REQUESTS),
            remembered: ASSUMED_REQUESTS,
            oldest: None,
            failed: Vec::new(),
            is_stale: true,
            is_tidy: false,
        }
    }

    /// For when a command has failed, or the store has been corrected.
    pub fn forget_schedule(&mut self) {
        self.is_stale = true;
        self.failed.clear();
    }

    pub fn change_floor(&mut self, store: &Store, floor: &Arc<Floor>) {
        self.is_stale |= !self.agenda.change_floor(store, floor);
        self.is_tidy = false;
        self.failed.clear();
    }

    /// Takes in the last step as it was made.
    pub fn advance(&mut self, store: &Store, slides: &[Slide], served: &[Done]) {
        self.is_stale |= !self.agenda.advance(slides, served);
        for slide in slides {
            let is_served = served.iter().any(|done| done.door == slide.to);
            let is_requested =
                is_served || store.article_on(slide.to).is_some_and(|article| store.open.has_any(article));
            self.traffic.add(slide.to, if is_requested { 1.0 } else { UNREQUESTED_TRAFFIC });
        }
        for done in served {
            if done.request.kind == Kind::Store {
                self.traffic.add(done.door, 1.0);
            }
            self.traffic.half += SHARE_FOR_HALF_WORTH;
            self.remembered += 1.0;
            self.is_tidy = false;
            self.failed.retain(|_| done.request.kind == Kind::Pick);
        }
        if self.remembered > REMEMBERED_REQUESTS {
            self.traffic.scale(store.floor(), 0.5);
            self.remembered /= 2.0;
        }
    }

    pub fn is_idle(&self) -> bool {
        self.agenda.errands.is_empty() && self.agenda.queue.is_empty()
    }

    /// `is_new` says whether the demand is another than in the last step.
    pub fn next_action(&mut self, work: &Work, is_new: bool, meter: &mut Meter, random: &mut ChaCha8Rng) -> Action {
        if is_new {
            self.review(work);
        }
        let overdue_from = self.oldest.map_or(u64::MAX, |(_, since)| since + patience(work.store));
        self.is_stale |= overdue_from == work.store.steps();
        let action = self.agenda.next_action(work.store);
        let is_overdue = overdue_from <= work.store.steps();
        if self.is_stale || !work.store.has_room_for(&action) {
            self.start_again(work, is_overdue);
        } else if !is_new && self.agenda.queue.is_empty() && self.is_tidy && self.drafts_made >= DRAFTS {
            return action;
        }
        self.enqueue(work);
        let _ = self.plan(work, is_overdue, meter, random);
        self.agenda.next_action(work.store)
    }

    /// Holds the errands to the requests as they now are.
    fn review(&mut self, work: &Work) {
        let all: FxHashMap<Ticket, &Wanted> = work.demand.all().map(|own| (own.ticket, own)).collect();
        for wanted in self.agenda.wanted() {
            match all.get(&wanted.ticket).filter(|own| own.kind == wanted.kind) {
                Some(&&own) => *wanted = own,
                None => self.is_stale = true,
            }
        }
        let oldest = all.into_keys().filter(|ticket| !self.failed.contains(ticket)).min();
        let since =
            self.oldest.filter(|&(ticket, _)| Some(ticket) == oldest).map_or(work.store.steps(), |(_, since)| since);
        self.oldest = oldest.map(|ticket| (ticket, since));
    }

    fn start_again(&mut self, work: &Work, is_overdue: bool) {
        let all: FxHashMap<Ticket, Wanted> = work.demand.all().map(|&own| (own.ticket, own)).collect();
        let mut errands = self.agenda.all();
        errands
            .iter_mut()
            .for_each(|errand| errand.wanted = errand.wanted.and_then(|own| all.get(&own.ticket).copied()));
        let mut errands = without_parking(errands, work.store);
        if let Some((ticket, _)) = self.oldest.filter(|_| is_overdue) {
            let own = errands.extract_if(.., |errand| errand.wanted.is_some_and(|own| own.ticket == ticket)).next();
            errands.insert(0, own.unwrap_or(Errand { wanted: all.get(&ticket).copied(), ..Errand::default() }));
        }
        self.agenda.reset(work, errands);
        self.is_stale = false;
        self.is_tidy = false;
        self.drafts_made = 0;
    }

    /// The robots look a few requests ahead. One that is more urgent than those gets in too.
    fn enqueue(&mut self, work: &Work) {
        let window = 1 + work.store.robots().len();
        let known: FxHashSet<Ticket> = self.agenda.wanted().map(|own| own.ticket).collect();
        let urgent = work.demand.all().filter(|own| !self.failed.contains(&own.ticket)).take(window);
        for &wanted in urgent.filter(|own| !known.contains(&own.ticket)).take((2 * window).saturating_sub(known.len()))
        {
            self.agenda.queue.push_back(Errand { wanted: Some(wanted), ..Errand::default() });
            self.drafts_made = 0;
            self.is_tidy = false;
        }
    }

    /// One part of an errand is planned on any budget, or else one parking.
    fn plan(
        &mut self,
        work: &Work,
        is_overdue: bool,
        meter: &mut Meter,
        random: &mut ChaCha8Rng,
    ) -> Result<(), TurnOver> {
        let mut means = plain_means(work, &self.traffic, random);
        while !self.agenda.queue.is_empty() {
            let extended = self.pacer.extend(&mut self.agenda, &mut means, meter);
            self.failed.append(&mut self.agenda.failed);
            self.oldest.take_if(|(ticket, _)| self.failed.contains(ticket));
            extended?;
        }
        let has_requests = self.agenda.wanted().next().is_some();
        let first = self.drafts_made;
        while self.drafts_made < DRAFTS && has_requests && !is_overdue {
            self.drafts_made += 1;
            let drafted = self.make_draft(work, meter, random);
            // An agenda that is too long for one step's budget stays as it is.
            if drafted.is_err() && self.drafts_made == first + 1 {
                self.drafts_made = DRAFTS;
            }
            drafted?;
        }
        self.drafts_made = DRAFTS;
        if !self.is_tidy && self.agenda.idle_robots() > 0 && self.agenda.errands.len() <= work.store.robots().len() {
            self.is_tidy = !self.agenda.park(&mut plain_means(work, &self.traffic, random));
        }
        Ok(())
    }

    fn make_draft(&mut self, work: &Work, meter: &mut Meter, random: &mut ChaCha8Rng) -> Result<(), TurnOver> {
        let errands = self.varied(work.store, random);
        self.draft.reset(work, errands);
        let mut means = Means {
            attempts: DRAFT_ATTEMPTS,
            noise: Noise(random.random()),
            ..plain_means(work, &self.traffic, random)
        };
        let least = self.agenda.weighted_wait();
        while !self.draft.queue.is_empty() {
            self.pacer.extend(&mut self.draft, &mut means, meter)?;
            if !self.draft.failed.is_empty() || self.draft.weighted_wait() >= least {
                return Ok(());
            }
        }
        std::mem::swap(&mut self.agenda, &mut self.draft);
        self.is_tidy = false;
        Ok(())
    }

    /// The first draft only leaves the parking out, and the second sorts by Smith's rule.
    fn varied(&self, store: &Store, random: &mut ChaCha8Rng) -> Vec<Errand> {
        let mut errands = without_parking(self.agenda.all(), store);
        let chosen = random.random_range(0..errands.len());
        let rank =
            |errand: &Errand| errand.wanted.map_or(0.0, |own| self.agenda.effort(errand, &self.traffic) / own.weight);
        match self.drafts_made {
            1 => {}
            2 if errands.len() > 1 => errands.sort_by(|one, other| rank(one).total_cmp(&rank(other))),
            _ if errands.len() > 1 && random.random_bool(REORDERED_SHARE) => {
                let errand = errands.remove(chosen);
                errands.insert((chosen + random.random_range(1..=errands.len())) % (errands.len() + 1), errand);
            }
            _ => errands[chosen] = Errand { wanted: errands[chosen].wanted, ..Errand::default() },
        }
        errands
    }
}

fn plain_means<'a>(work: &'a Work, traffic: &'a Traffic, random: &'a mut ChaCha8Rng) -> Means<'a> {
    Means { work, traffic, attempts: FIRST_ATTEMPTS, noise: Noise::default(), random }
}

/// Of the errands that serve no request, only the carries that are under way stay.
fn without_parking(mut errands: Vec<Errand>, store: &Store) -> Vec<Errand> {
    let is_lifted =
        |carry: &&[Slide]| store.robots().iter().any(|robot| robot.is_loaded() && robot.square == carry[0].from);
    for errand in errands.iter_mut().filter(|errand| errand.wanted.is_none()) {
        errand.slides = carries(&errand.slides).take_while(is_lifted).flatten().copied().collect_vec();
    }
    errands.retain(|errand| errand.wanted.is_some() || !errand.slides.is_empty());
    errands
}
