//! Spreads a budget over turns and boards that are not known yet.
//!
//! Thinking is counted in work, of which a unit is about a nanosecond. Under a time budget the time manager learns
//! what a unit really takes, and what the judge takes for each turn.

use std::time::{Duration, Instant};

/// What a whole run may spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Budget {
    /// Wall-clock time, waiting for the judge included.
    Time(Duration),
    /// Units of work, each about a nanosecond. The same games then get the same shots on any machine.
    Work(u64),
}

/// A mean that leans on its recent terms.
struct Ratio(f64, f64);

impl Ratio {
    fn add(&mut self, above: f64, below: f64, memory: f64) {
        let kept = memory / (memory + below);
        *self = Ratio(self.0 * kept + above, self.1 * kept + below);
    }

    fn get(&self) -> f64 {
        self.0 / self.1
    }
}

pub struct TimeManager {
    started: Option<Instant>,
    total: f64,
    spent: f64,
    board_deadline: f64,
    time_per_work: Ratio,
    wait_per_turn: Ratio,
    turns_per_board: Ratio,
}

impl TimeManager {
    pub fn new(budget: Budget) -> TimeManager {
        let (started, total) = match budget {
            Budget::Time(time) => (Some(Instant::now()), time.as_nanos() as f64),
            Budget::Work(work) => (None, work as f64),
        };
        let (time_per_work, wait_per_turn, turns_per_board) = (Ratio(1e7, 1e7), Ratio(0.0, 100.0), Ratio(0.0, 0.0));
        TimeManager { started, total, spent: 0.0, board_deadline: 0.0, time_per_work, wait_per_turn, turns_per_board }
    }

    /// Gives a board its share, supposing that the later ones are like those so far.
    pub fn begin_board(&mut self, turns: usize, later_boards: usize) {
        self.turns_per_board.add(turns as f64, 1.0, 50.0);
        let share = turns as f64 / (turns as f64 + later_boards as f64 * self.turns_per_board.get());
        self.board_deadline = self.spent + (self.total - self.spent) * share;
    }

    /// The work that the rest of this board may take, once the judge has had its time.
    pub fn begin_turn(&mut self, turns_left: usize) -> u64 {
        let waited = self.advance(0);
        self.wait_per_turn.add(waited, 1.0, 5000.0);
        let left = self.board_deadline - self.spent - turns_left as f64 * self.wait_per_turn.get();
        (left / self.time_per_work.get()) as u64
    }

    pub fn end_turn(&mut self, work: u64) {
        let taken = self.advance(work);
        self.time_per_work.add(taken, work as f64, 2e8);
    }

    fn advance(&mut self, work: u64) -> f64 {
        let now = self.started.map_or(self.spent + work as f64, |started| started.elapsed().as_nanos() as f64);
        now - std::mem::replace(&mut self.spent, now)
    }
}
