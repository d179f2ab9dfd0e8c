//! The searches for a short plan, and the one signature that they share.

pub mod beam;
pub mod convoy;
pub mod dispatch;
pub mod exact;
pub mod exact_robots;
pub mod greedy;
pub mod itinerary;
pub mod relocation;
pub mod reroute;
pub mod reschedule;
mod router;
pub mod single;
mod threshold;

use crate::budget::{Meter, TurnOver};
use crate::floor::{Slide, Square};
use crate::instance::Instance;
use crate::noise::Noise;
use crate::plan::{plan_for_robots, plan_of_sequence};
use crate::plan::{Cost, Plan};
use crate::position::{Position, Start};
use crate::robots::Priorities;
use rand_chacha::ChaCha8Rng;
use std::sync::Arc;

const WORK_PER_OFFERED_MOVE: u64 = 30;
const WORK_PER_SCHEDULED_MOVE: u64 = 1000;
const WORK_PER_MOVE_AND_ROBOT: u64 = 80;

pub trait Search: dyn_clone::DynClone + Send + Sync {
    /// Offers plans to the turn, until its meter runs out at the latest.
    fn run(&mut self, turn: &mut Turn) -> Result<Progress, TurnOver>;
}

/// Why a search has returned before its turn was over.
pub enum Progress {
    /// The rest of the turn is too short for what it would do next.
    Paused,
    /// It has nothing left to try, in any turn.
    Exhausted,
}

dyn_clone::clone_trait_object!(Search);

/// Makes a search, or `None` if it does not suit the instance. It takes no time to speak of: all work is for `run`.
pub type NewSearch = fn(&Position, &Switches) -> Option<Box<dyn Search>>;

/// The parts of the planner that are switched off, to measure what they gain.
#[derive(Clone, Default)]
pub struct Switches {
    pub off: Vec<String>,
}

impl Switches {
    pub fn is_on(&self, part: &str) -> bool {
        self.off.iter().all(|name| name != part)
    }
}

/// The best plan so far, and what any plan must cost.
#[derive(Clone)]
pub struct Incumbent {
    pub plan: Arc<Plan>,
    pub cost: Cost,
    pub lower_bound: Cost,
}

impl Incumbent {
    /// With no bound yet.
    pub fn new(plan: Plan) -> Incumbent {
        Incumbent { cost: plan.cost(), plan: Arc::new(plan), lower_bound: Cost::default() }
    }

    /// Whether no plan is better, even by its moves.
    pub fn is_proven(&self) -> bool {
        self.cost <= self.lower_bound
    }

    /// Takes the other's plan and bound where they are no worse. A local search needs the plans that only tie.
    pub fn merge(&mut self, other: Incumbent) {
        let lower_bound = self.lower_bound.max(other.lower_bound);
        if other.cost <= self.cost {
            *self = other;
        }
        self.lower_bound = lower_bound;
    }
}

/// What one search works with for a while, on one thread.
pub struct Turn<'a> {
    /// It may have stricter rules than the instance, by whose own rules each offer is then played.
    pub start: &'a Start,
    real_start: &'a Start,
    pub meter: Meter<'a>,
    pub random: ChaCha8Rng,
    /// Whether another thread runs the same search now, and takes the choices that are not random.
    pub is_helper: bool,
    pub ends_at_first_plan: bool,
    incumbent: Incumbent,
    best_offer: Option<Cost>,
}

impl<'a> Turn<'a> {
    pub fn new(start: &'a Start, incumbent: Incumbent, meter: Meter<'a>, random: ChaCha8Rng) -> Self {
        Turn {
            start,
            real_start: start,
            meter,
            random,
            is_helper: false,
            ends_at_first_plan: false,
            incumbent,
            best_offer: None,
        }
    }

    pub fn incumbent(&self) -> &Incumbent {
        &self.incumbent
    }

    /// The cost of the best plan that this search offered in this turn.
    pub fn best_offer(&self) -> Option<Cost> {
        self.best_offer
    }

    /// Takes a sequence of moves that serves the order, and returns what it costs by the store's rules.
    pub fn offer(&mut self, sequence: &[Slide]) -> Result<Cost, TurnOver> {
        let rules = self.real_start.rules();
        if !rules.has_robots() {
            return self.offer_plan(plan_of_sequence(self.real_start, sequence));
        }
        self.offer_to_robots(sequence, Priorities::for_goal(rules.goal), Noise::default())
    }

    /// A schedule can't be cut short, so it is begun only if there is time for about all of it.
    pub fn offer_to_robots(
        &mut self,
        sequence: &[Slide],
        priorities: Priorities,
        noise: Noise,
    ) -> Result<Cost, TurnOver> {
        let work_per_move =
            WORK_PER_SCHEDULED_MOVE + WORK_PER_MOVE_AND_ROBOT * self.real_start.store.robots().len() as u64;
        let expected = work_per_move * sequence.len() as u64;
        self.meter.spend(expected)?;
        let (plan, work) = plan_for_robots(self.real_start, sequence, priorities, noise);
        let cost = self.offer_plan(plan)?;
        self.meter.spend(work.saturating_sub(expected)).map(|()| cost)
    }

    /// Takes a plan that already keeps to the store's rules, with its own steps.
    pub fn offer_plan(&mut self, plan: Plan) -> Result<Cost, TurnOver> {
        self.meter.check_limit()?;
        let cost = plan.cost();
        debug_assert!(is_legal(self.real_start, &plan), "a search offered an illegal plan");
        debug_assert!(self.incumbent.lower_bound <= cost, "a plan beats the lower bound");
        self.best_offer = Some(cost.min(self.best_offer.unwrap_or(Cost::MAX)));
        self.incumbent.merge(Incumbent { plan: Arc::new(plan), cost, lower_bound: Cost::default() });
        if self.ends_at_first_plan || self.incumbent.is_proven() {
            return self.meter.close();
        }
        self.meter.spend(WORK_PER_OFFERED_MOVE * cost.moves as u64)?;
        Ok(cost)
    }

    /// Takes in that no plan costs less than this.
    pub fn prove(&mut self, lower_bound: Cost) -> Result<(), TurnOver> {
        self.meter.check_limit()?;
        debug_assert!(lower_bound <= self.incumbent.cost, "a lower bound passes a plan");
        self.incumbent.lower_bound = self.incumbent.lower_bound.max(lower_bound);
        if self.incumbent.is_proven() {
            return self.meter.close();
        }
        Ok(())
    }
}

/// By the checker. A door that is busy at the start is not its concern here.
fn is_legal(start: &Start, plan: &Plan) -> bool {
    let cells = |squares: Vec<Square>| squares.into_iter().map(|square| start.floor().index(square)).collect();
    let instance = Instance {
        requests: cells(start.waiting().collect()),
        empty: cells(start.holes().collect()),
        doors: cells(start.floor().doors().into()),
        walls: start.floor().walls().collect(),
        robots: cells(start.store.robot_squares()),
        rules: start.rules(),
        ..Instance::bare(start.floor().shape())
    };
    crate::check::is_valid(&instance, plan)
}

/// One turn of one search, which starts from this plan.
#[cfg(any(test, feature = "tuning"))]
pub fn run_alone(search: &mut dyn Search, start: &Start, sequence: &[Slide], work: u64) -> Incumbent {
    use rand::SeedableRng;
    let incumbent = Incumbent::new(plan_of_sequence(start, sequence));
    if incumbent.is_proven() {
        return incumbent;
    }
    crate::budget::with_work(work, |meter| {
        let mut turn = Turn::new(start, incumbent, meter, ChaCha8Rng::seed_from_u64(1));
        let _ = search.run(&mut turn);
        turn.incumbent
    })
}
