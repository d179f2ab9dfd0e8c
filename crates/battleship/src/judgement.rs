//! The trained policy: scores every sensible shot with a network, and takes the best.
//!
//! On a large board the scores are kept. Only those near the last shots are worked out again, and the whole
//! board is surveyed as often as the allowance permits.

use super::beliefs::Window;
use super::chart::{Chart, Mark, Spot};
use super::features::{Features, REACH};
use super::network::Network;
use super::weights::{FINISH_WEIGHTS, SEARCH_WEIGHTS};
use super::wound::oldest_wound;
use grid::Cell;

/// Above this area the planes would take too much memory.
const LARGEST_AREA: usize = 40_000;
/// Up to this area a survey is no dearer than a window.
const SMALL_AREA: usize = 400;
/// How far a shot changes the counts.
const RIPPLE: usize = 4;
const WORK_PER_CELL: u64 = 400;

pub struct Judgement {
    search: Network,
    finish: Network,
    features: Features,
    scores: Vec<f32>,
    /// The shots since the scores were last true.
    recent: Vec<Spot>,
    /// The number of sizes afloat at the last survey, or 0 if another is due.
    sizes: usize,
    turns: usize,
    surveyed_at: usize,
    savings: u64,
}

impl Judgement {
    pub fn new() -> Judgement {
        let (search, finish) = (Network::decode(SEARCH_WEIGHTS), Network::decode(FINISH_WEIGHTS));
        let (features, scores, recent) = Default::default();
        Judgement { search, finish, features, scores, recent, sizes: 0, turns: 0, surveyed_at: 0, savings: 0 }
    }

    pub fn begin(&mut self) {
        self.recent.clear();
        self.sizes = 0;
        self.turns = 0;
    }

    pub fn note(&mut self, shot: Spot) {
        self.turns += 1;
        self.recent.push(shot);
        if self.recent.len() > 32 {
            self.recent.clear();
            self.sizes = 0;
        }
    }

    /// The least work that a turn takes on average, or `None` if the board is too large.
    pub fn least_work(chart: &Chart) -> Option<u64> {
        let area = chart.shape.area();
        Some(WORK_PER_CELL * (20 + area.min(SMALL_AREA) * 2 / 3 + area / 200) as u64).filter(|_| area <= LARGEST_AREA)
    }

    /// The best shot, and the work that it took.
    pub fn aim(&mut self, chart: &Chart, allowance: u64) -> (Option<Spot>, u64) {
        let (area, mut work) = (chart.shape.area(), Judgement::least_work(chart).unwrap_or(0));
        let survey_work = WORK_PER_CELL * (area / 3 + chart.placements[1] / 3) as u64;
        self.savings += allowance.saturating_sub(work);
        // Early surveys come thick, because the first shots decide between the lattices.
        let due = self.turns > self.surveyed_at * 3 / 2 || self.savings >= survey_work;
        let survey = area <= SMALL_AREA || self.sizes != chart.sizes(1).count() || (due && chart.hits.is_empty());
        if survey {
            self.features.survey(chart);
            self.sizes = chart.sizes(1).count();
            self.surveyed_at = self.turns;
            self.savings = 0;
            self.recent.clear();
            work = work.max(survey_work);
            if chart.hits.is_empty() || area > SMALL_AREA {
                self.scores.clear();
                self.scores.resize(chart.marks.len(), f32::MIN);
                self.rescore(chart, &Window::whole(chart));
            }
        }
        if let Some(&hit) = chart.hits.first() {
            if !survey {
                self.features.focus(chart, Window::around(chart, chart.cell(hit), RIPPLE + REACH));
            }
            let (position, shots) = self.features.wound_shots(chart, &oldest_wound(chart));
            let primed = self.finish.prime(&position);
            return (best(shots.iter().map(|(spot, shot)| (*spot, self.finish.score(&primed, shot)))), work);
        }
        while let Some(shot) = self.recent.pop() {
            // The shots at one ship lie close together, and share a window.
            let (centre, before) = (chart.cell(shot), self.recent.len());
            let near = Window::around(chart, centre, RIPPLE);
            self.recent.retain(|&other| !near.contains(chart.cell(other)));
            let radius = RIPPLE + (before - self.recent.len()).min(RIPPLE) + usize::from(before > 0);
            self.features.focus(chart, Window::around(chart, centre, radius + REACH));
            self.rescore(chart, &Window::around(chart, centre, radius));
        }
        let scores = self.scores.iter().copied().enumerate();
        (best(scores.filter(|&(spot, score)| score > f32::MIN && chart.marks[spot] == Mark::Open)), work)
    }

    fn rescore(&mut self, chart: &Chart, part: &Window) {
        let (search, scores) = (&self.search, &mut self.scores);
        for row in part.rows.clone() {
            scores[chart.spot(Cell { row, col: part.cols.start })..][..part.cols.len()].fill(f32::MIN);
        }
        let primed = search.prime(&self.features.position);
        self.features.each_search_shot(chart, part, |spot, shot| scores[spot] = search.score(&primed, shot));
    }
}

fn best(shots: impl Iterator<Item = (Spot, f32)>) -> Option<Spot> {
    shots.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|best| best.0)
}
