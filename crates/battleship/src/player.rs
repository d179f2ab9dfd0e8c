//! Chooses which policy takes each turn.

#[cfg(test)]
mod timing_tests;

use crate::heuristic::HEURISTIC_WEIGHTS;
use crate::nn::network::decode;
use crate::nn::weights::{HUNT_WEIGHTS, TARGET_WEIGHTS};
use crate::policy::endgame::EndgamePolicy;
use crate::policy::greedy::GreedyPolicy;
use crate::policy::neural::NeuralPolicy;
use crate::policy::{Choice, Policy};
use crate::position::{Fleet, Position, Reply, Square};
use crate::time_manager::{Budget, TimeManager};
use grid::{Cell, Shape};

/// What any turn costs, the greedy policy included.
const TURN_WORK: u64 = 1_000;
/// More work on one turn gains nothing measurable.
const MOST_ENDGAME_WORK: u64 = 60_000_000;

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
    time: TimeManager,
    position: Position,
    greedy: GreedyPolicy,
    neural: NeuralPolicy,
    endgame: EndgamePolicy,
    /// Only the arena switches these off, to measure them.
    has_endgame: bool,
    has_networks: bool,
    learns_placement: bool,
    /// On this board. Only then is its layout worth learning from.
    has_used_networks: bool,
    aimed: Option<Square>,
    /// Once the replies fit no legal layout: the cells before this one, in reading order, are all shot.
    unshot_from: Option<usize>,
}

impl Player {
    /// A time budget runs from now. The seed picks one of the four mirror images of the strategy.
    pub fn new(budget: Budget, seed: u64) -> Player {
        Player {
            seed,
            time: TimeManager::new(budget),
            position: Position::new(Shape { rows: 0, cols: 0 }, Fleet::default()),
            greedy: GreedyPolicy::new(HEURISTIC_WEIGHTS),
            neural: NeuralPolicy::new(&decode(HUNT_WEIGHTS), &decode(TARGET_WEIGHTS)),
            endgame: EndgamePolicy::default(),
            has_endgame: true,
            has_networks: true,
            learns_placement: true,
            has_used_networks: false,
            aimed: None,
            unshot_from: None,
        }
    }

    #[cfg(feature = "tuning")]
    #[doc(hidden)]
    pub fn without_endgame(self) -> Player {
        Player { has_endgame: false, ..self }
    }

    #[cfg(feature = "tuning")]
    #[doc(hidden)]
    pub fn without_networks(self) -> Player {
        Player { has_networks: false, ..self }
    }

    #[cfg(feature = "tuning")]
    #[doc(hidden)]
    pub fn without_learning(self) -> Player {
        Player { learns_placement: false, ..self }
    }

    #[cfg(feature = "tuning")]
    #[doc(hidden)]
    pub fn with_networks(self, hunt_weights: &[f32], target_weights: &[f32]) -> Player {
        Player { neural: NeuralPolicy::new(hunt_weights, target_weights), ..self }
    }

    #[cfg(feature = "tuning")]
    #[doc(hidden)]
    pub fn with_greedy_weights(self, weights: crate::tuning::HeuristicWeights) -> Player {
        Player { greedy: GreedyPolicy::new(weights), ..self }
    }

    /// Starts a board with sides of at most 1,000, after which `later_boards` more will come.
    pub fn begin(&mut self, shape: Shape, fleet: Fleet, later_boards: usize) {
        let last = std::mem::replace(&mut self.position, Position::new(shape, fleet));
        if self.learns_placement && self.has_used_networks && self.unshot_from.is_none() && last.ships_left() == 0 {
            self.time.begin_turn(1);
            let work = self.neural.prior.learn(&last);
            self.time.end_turn(work);
        }
        self.has_used_networks = false;
        self.time.begin_board(self.position.turns_left(), later_boards);
        self.greedy.begin_board();
        self.neural.begin_board();
        self.endgame.begin_board();
        self.aimed = None;
        self.unshot_from = None;
    }

    /// The next shot, or `None` when it is time for `FIN`.
    pub fn aim(&mut self) -> Option<Cell> {
        if self.position.ships_left() == 0 {
            return None;
        }
        if self.aimed.is_none() && self.unshot_from.is_none() && !self.position.is_contradicted() {
            self.aimed = self.think();
        }
        if self.aimed.is_none() {
            self.aimed = self.first_unshot();
        }
        let cell = self.position.cell(self.aimed?);
        let shape = self.position.shape();
        let mirrored = |bit: u64, at: usize, side: usize| if self.seed & bit == 0 { at } else { side - 1 - at };
        Some(Cell { row: mirrored(1, cell.row, shape.rows), col: mirrored(2, cell.col, shape.cols) })
    }

    /// Takes in the reply to the last shot.
    pub fn observe(&mut self, reply: Reply) {
        if let Some(square) = self.aimed.take() {
            self.position.record(square, reply);
        }
    }

    fn think(&mut self) -> Option<Square> {
        let position = &self.position;
        let turns = position.turns_left();
        let allowance = self.time.begin_turn(turns);
        if allowance.turn == 0 {
            self.endgame.stop_following();
        }
        let search = if self.endgame.repeats_opening(position) {
            // Like boards will follow, and all of them gain by this search.
            allowance.set / 4 * 3
        } else {
            let left_by_networks = allowance.board.saturating_sub(NeuralPolicy::full_work(position) * turns as u64);
            MOST_ENDGAME_WORK.min(left_by_networks / 2)
        };
        let Choice { mut shot, mut work } = self.endgame.choose(position, if self.has_endgame { search } else { 0 });
        if shot.is_none() && self.has_networks {
            let choice = self.neural.choose(position, allowance.turn);
            shot = choice.shot;
            self.has_used_networks |= shot.is_some();
            work += choice.work;
        }
        if shot.is_none() {
            shot = self.greedy.choose(position, 0).shot;
        }
        self.time.end_turn(TURN_WORK + work);
        // A collision in the endgame's table could name any square.
        shot.filter(|&square| square < position.squares() && !position.is_shot(square))
    }

    /// When the replies fit no legal layout, nothing that was deduced can be trusted.
    fn first_unshot(&mut self) -> Option<Square> {
        let position = &self.position;
        let index = self.unshot_from.get_or_insert(0);
        while *index < position.shape().area() {
            let square = position.square(position.shape().cell(*index));
            if !position.is_shot(square) {
                return Some(square);
            }
            *index += 1;
        }
        None
    }
}
