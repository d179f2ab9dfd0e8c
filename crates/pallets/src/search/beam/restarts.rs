//! Runs the beam again and again, and fits its weights to the instance on the way.

use super::presets::presets_for;
use super::{search, Weights, Width, LANE_WEIGHTS, WIDEST};
use crate::budget::TurnOver;
use crate::position::Position;
use crate::search::itinerary::{Itinerary, ITINERARIES};
use crate::search::{Progress, Search, Switches, Turn};
use crate::tunable::{Tunable, TRIALS};

/// The shares of a turn until which other presets are tried, weights evolve, and the last beam may run.
const PRESETS_UNTIL: f64 = 0.35;
const EVOLUTION_UNTIL: f64 = 0.45;
const LAST_BEAM_UNTIL: f64 = 0.95;
/// Another preset must be shorter by this factor. One run of width one says little.
const CLEARLY_SHORTER: f64 = 0.98;
/// Weights evolve while a run takes less than this share of the turn, and below the second share runs grow wider.
const DEAREST_TRIAL: f64 = 0.008;
const CHEAP_TRIAL: f64 = 0.001;
/// A wide beam starts at this share of the width that narrow ones predict, since its nodes cost more.
const CAUTION: f64 = 0.6;
/// How far weights are varied: for a helper thread or a narrow run, and for a second wide beam.
const SMALL_SPREAD: f32 = 0.15;
const LARGE_SPREAD: f32 = 0.3;

#[derive(Clone)]
struct Restarts {
    keeps_lanes: bool,
    varies_itinerary: bool,
    /// `None` before the first turn.
    itinerary: Option<Itinerary>,
    weights: Weights,
    /// Those not yet tried. The likeliest is last.
    presets: Vec<Weights>,
    /// The moves of the best preset's run, and the budget that it took.
    narrow_run: Option<NarrowRun>,
}

#[derive(Clone, Copy)]
struct NarrowRun {
    moves: usize,
    spent: f64,
}

/// The beam that ends a turn with one wide search.
pub fn new(start: &Position, switches: &Switches) -> Option<Box<dyn Search>> {
    Restarts::boxed(start, switches, false)
}

/// Many runs of width one that keep their lanes open. On a long order the lanes decide, and no beam sees that far.
pub fn new_keeping_lanes(start: &Position, switches: &Switches) -> Option<Box<dyn Search>> {
    Restarts::boxed(start, switches, true)
}

impl Search for Restarts {
    fn run(&mut self, turn: &mut Turn) -> Result<Progress, TurnOver> {
        let narrow_run = self.try_presets(turn)?;
        if self.keeps_lanes {
            loop {
                let weights = self.weights.varied(SMALL_SPREAD, &mut turn.random);
                self.run_once(turn, weights, self.narrow())?;
            }
        }
        let share_per_width = self.evolve(turn, narrow_run.spent / turn.meter.length())?;
        let mut spread = if turn.is_helper { SMALL_SPREAD } else { 0.0 };
        loop {
            let affordable = (LAST_BEAM_UNTIL - turn.meter.share_spent()) / share_per_width;
            if affordable < 1.0 {
                return Ok(Progress::Paused);
            }
            let first = ((CAUTION * affordable) as usize).clamp(1, WIDEST);
            let weights = self.weights.varied(spread, &mut turn.random);
            self.run_once(turn, weights, Width::Until { share: LAST_BEAM_UNTIL, first })?;
            spread = LARGE_SPREAD;
        }
    }
}

impl Restarts {
    fn boxed(start: &Position, switches: &Switches, keeps_lanes: bool) -> Option<Box<dyn Search>> {
        let mut presets = presets_for(start, switches);
        let weights = *presets.first()?;
        presets.reverse();
        let varies_itinerary = Itinerary::has_choice(start) && switches.is_on(ITINERARIES);
        Some(Box::new(Restarts { keeps_lanes, varies_itinerary, itinerary: None, weights, presets, narrow_run: None }))
    }

    fn narrow(&self) -> Width {
        if self.keeps_lanes {
            Width::KeepingLanes(LANE_WEIGHTS)
        } else {
            Width::Fixed(1)
        }
    }

    /// Presets are tuned on random orders, and on an order with a shape another than the likeliest often wins.
    fn try_presets(&mut self, turn: &mut Turn) -> Result<NarrowRun, TurnOver> {
        loop {
            let is_time = |run: &NarrowRun| turn.meter.spent() + run.spent < PRESETS_UNTIL * turn.meter.length();
            if let Some(run) = self.narrow_run.filter(|run| self.presets.is_empty() || !is_time(run)) {
                return Ok(run);
            }
            let weights = self.presets[self.presets.len() - 1];
            let before = turn.meter.spent();
            let width = self.narrow();
            let plan = search(self.itinerary(turn)?.position(), weights, width, &mut turn.meter)?;
            self.presets.pop();
            if self.narrow_run.is_none_or(|run| (plan.len() as f64) < CLEARLY_SHORTER * run.moves as f64) {
                self.weights = weights;
                self.narrow_run = Some(NarrowRun { moves: plan.len(), spent: turn.meter.spent() - before });
            }
            turn.offer(&plan)?;
        }
    }

    /// Evolves the weights while narrow beams are cheap. Returns the share of the turn that a unit of width takes.
    fn evolve(&mut self, turn: &mut Turn, mut share_per_run: f64) -> Result<f64, TurnOver> {
        let mut width = 1;
        while share_per_run < DEAREST_TRIAL && turn.meter.share_spent() < EVOLUTION_UNTIL {
            let before = turn.meter.share_spent();
            let trials = self.weights.trials(&mut turn.random);
            self.weights =
                Weights::evolved(trials, |weights| Ok(self.run_once(turn, weights, Width::Fixed(width))? as f64))?;
            share_per_run = (turn.meter.share_spent() - before) / TRIALS as f64;
            if self.varies_itinerary {
                self.vary_itinerary(turn, Width::Fixed(width))?;
            }
            if share_per_run < CHEAP_TRIAL && width < WIDEST / 2 {
                width *= 2;
                share_per_run *= 2.0;
            }
        }
        Ok(share_per_run / width as f64)
    }

    fn itinerary(&mut self, turn: &mut Turn) -> Result<&Itinerary, TurnOver> {
        if self.itinerary.is_none() {
            turn.meter.spend(Itinerary::work(turn.start))?;
        }
        Ok(self.itinerary.get_or_insert_with(|| Itinerary::new(turn.start)))
    }

    /// Keeps each change that makes the plan no longer.
    fn vary_itinerary(&mut self, turn: &mut Turn, width: Width) -> Result<(), TurnOver> {
        let mut shortest = self.run_once(turn, self.weights, width)?;
        for _ in 0..TRIALS {
            turn.meter.spend(Itinerary::work(turn.start))?;
            let varied = self.itinerary(turn)?.varied(turn.start, &mut turn.random);
            let plan = search(varied.position(), self.weights, width, &mut turn.meter)?;
            let length = turn.offer(&plan)?.objective;
            if length <= shortest {
                shortest = length;
                self.itinerary = Some(varied);
            }
        }
        Ok(())
    }

    /// Returns the plan's length.
    fn run_once(&mut self, turn: &mut Turn, weights: Weights, width: Width) -> Result<usize, TurnOver> {
        let plan = search(self.itinerary(turn)?.position(), weights, width, &mut turn.meter)?;
        Ok(turn.offer(&plan)?.objective)
    }
}
