//! Chooses which policy takes each turn.

use super::chart::{Chart, Fleet, Reply, Spot};
use super::clock::{Budget, Clock};
use super::endgame::Endgame;
use super::judgement::Judgement;
use super::reflex::Reflex;
use grid::{Cell, Shape};

const REFLEX_WORK: u64 = 2_000;
/// More work on one turn gains nothing measurable. It also keeps the layouts few enough to count in 16 bits.
const MOST_PLANNING: u64 = 60_000_000;

/// A player for a set of boards, without any I/O.
///
/// It never repeats a shot, and ends every game whatever the replies are.
///
/// ```
/// use battleship::{Budget, Player, Reply};
///
/// let mut player = Player::new(Budget::Work(1_000_000), 0);
/// player.begin(grid::Shape { rows: 1, cols: 2 }, [0, 1, 0, 0, 0], 0);
/// for reply in [Reply::Hit, Reply::Sunk] {
///     assert!(player.aim().is_some());
///     player.observe(reply);
/// }
/// assert_eq!(player.aim(), None);
/// ```
pub struct Player {
    seed: u64,
    clock: Clock,
    chart: Chart,
    reflex: Reflex,
    judgement: Judgement,
    endgame: Endgame,
    most_planning: u64,
    aimed: Option<Spot>,
    /// The cells before this one, in reading order, are all shot.
    swept: usize,
}

impl Player {
    /// A time budget runs from now. The seed picks one of the four mirror images of the strategy.
    pub fn new(budget: Budget, seed: u64) -> Player {
        let (clock, chart) = (Clock::new(budget), Chart::new(Shape { rows: 0, cols: 0 }, Fleet::default()));
        let (reflex, endgame) = Default::default();
        let (judgement, most_planning) = (Judgement::new(), MOST_PLANNING);
        Player { seed, clock, chart, reflex, judgement, endgame, most_planning, aimed: None, swept: 0 }
    }

    #[cfg(feature = "tuning")]
    #[doc(hidden)]
    pub fn without_endgame(self) -> Player {
        Player { most_planning: 0, ..self }
    }

    /// Starts a board with sides of at most 1,000, after which `later_boards` more will come.
    pub fn begin(&mut self, shape: Shape, fleet: Fleet, later_boards: usize) {
        self.chart = Chart::new(shape, fleet);
        self.clock.begin_board(self.chart.turns_left(), later_boards);
        self.judgement.begin();
        self.endgame.planned = 0;
        self.reflex = Reflex::default();
        self.aimed = None;
        self.swept = 0;
    }

    /// The next shot, or `None` when it is time for `FIN`.
    pub fn aim(&mut self) -> Option<Cell> {
        if self.chart.ships_left == 0 {
            return None;
        }
        self.aimed = self.aimed.or_else(|| self.think()).or_else(|| self.sweep());
        let (Cell { row, col }, shape) = (self.chart.cell(self.aimed?), self.chart.shape);
        let mirrored = |bit: u64, at: usize, side: usize| if self.seed & bit == 0 { at } else { side - 1 - at };
        Some(Cell { row: mirrored(1, row, shape.rows), col: mirrored(2, col, shape.cols) })
    }

    /// Takes in the reply to the last shot.
    pub fn observe(&mut self, reply: Reply) {
        if let Some(spot) = self.aimed.take() {
            self.chart.record(spot, reply);
            self.judgement.note(spot);
        }
    }

    fn think(&mut self) -> Option<Spot> {
        let (chart, turns) = (&self.chart, self.chart.turns_left() as u64);
        if chart.contradicted {
            return None;
        }
        let spare = self.clock.begin_turn(turns as usize);
        let (mut spot, mut work) = (None, REFLEX_WORK);
        if let Some(least) = Judgement::least_work(chart).filter(|least| least * turns <= spare) {
            let extra = (spare - least * turns) / 2;
            let (planned, planning) = self.endgame.aim(chart, extra.min(self.most_planning));
            let (chosen, choosing) =
                if planned.is_some() { (planned, 0) } else { self.judgement.aim(chart, spare / turns) };
            spot = chosen;
            work += planning + choosing;
        }
        let reflex = &mut self.reflex;
        let spot = spot.or_else(|| reflex.aim(chart)).filter(|&spot| chart.shot.get(spot) == Some(&false));
        self.clock.end_turn(work);
        self.chart.contradicted = spot.is_none();
        spot
    }

    /// When the replies fit no legal layout, nothing that was deduced can be trusted.
    fn sweep(&mut self) -> Option<Spot> {
        let chart = &self.chart;
        let spot = |index: usize| chart.spot(chart.shape.cell(index));
        self.swept = (self.swept..chart.shape.area()).find(|&index| !chart.shot[spot(index)])?;
        Some(spot(self.swept))
    }
}
