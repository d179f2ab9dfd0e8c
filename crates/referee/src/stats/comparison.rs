//! Tells whether one player takes fewer turns than another, from their differences on the same boards.
//!
//! Each set is a stratum with its own variance, and the interval is Student's with Welch's degrees of freedom.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

const CONFIDENCE: f64 = 0.95;
const FEW_BOARDS: usize = 10;
/// Beyond this many degrees of freedom, the distribution is as good as normal.
const MOST_FREEDOM: f64 = 1e4;
/// Standard errors from zero at which a true difference is found four times in five.
const DETECTABLE: f64 = 1.96 + 0.84;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Finding {
    Better,
    Worse,
    Undecided,
}

/// The first player's turns on a board less the second's.
#[derive(Debug, Serialize)]
pub(crate) struct Difference {
    pub boards: usize,
    pub mean: f64,
    /// `None` for a single board.
    pub interval: Option<[f64; 2]>,
    pub finding: Finding,
    /// If undecided and the mean is not zero: the further boards that would show a difference of that size.
    pub more_boards: Option<u64>,
}

/// Takes the differences by set. `None` if there are no boards.
pub(crate) fn estimate<'a>(sets: impl IntoIterator<Item = &'a [f64]>) -> Option<Difference> {
    let (mut boards, mut sum, mut variance, mut welch) = (0, 0.0, 0.0, 0.0);
    let strata: Vec<&[f64]> = sets.into_iter().filter(|set| !set.is_empty()).collect();
    for &differences in &strata {
        let count = differences.len() as f64;
        // A few large boards can outweigh all the others, and may agree by chance. So beside other sets, their
        // spread is measured from zero, which is exact for equal players and cautious otherwise.
        let from_zero = differences.len() < if strata.len() == 1 { 2 } else { FEW_BOARDS };
        let spread = if from_zero { differences.quadratic_mean().powi(2) } else { differences.variance() };
        // Turns are whole, so all the differences can be equal. Count as if one had differed by a turn.
        let variance_of_sum = (count * spread).max(1.0);
        boards += differences.len();
        sum += differences.iter().sum::<f64>();
        variance += variance_of_sum;
        welch += if from_zero { 0.0 } else { variance_of_sum.powi(2) / (count - 1.0) };
    }
    let student = StudentsT::new(0.0, 1.0, (variance.powi(2) / welch).min(MOST_FREEDOM)).ok().filter(|_| boards > 0)?;
    let (mean, error) = (sum / boards as f64, variance.sqrt() / boards as f64);
    let margin = student.inverse_cdf((1.0 + CONFIDENCE) / 2.0) * error;
    let interval = (boards > 1).then_some([mean - margin, mean + margin]);
    let finding = match interval {
        Some([_, high]) if high < 0.0 => Finding::Better,
        Some([low, _]) if low > 0.0 => Finding::Worse,
        _ => Finding::Undecided,
    };
    let growth = ((DETECTABLE * error / mean).powi(2) - 1.0).max(1.0);
    let more_boards = (finding == Finding::Undecided && sum != 0.0).then(|| rounded_up(growth * boards as f64));
    Some(Difference { boards, mean, interval, finding, more_boards })
}

/// To two significant digits, since it is a guess.
fn rounded_up(count: f64) -> u64 {
    let count = count.ceil() as u64;
    count.next_multiple_of(10u64.pow(count.ilog10().saturating_sub(1)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Board, Game, Generator, Opponent, Placement, Style};
    use grid::{Cell, Shape};

    fn turns(board: &Board, style: Style, mirrored: bool) -> f64 {
        let (mut game, mut player) = (Game::new(board), Opponent::new(style, board.shape(), board.fleet()));
        while let Some(cell) = player.aim() {
            let col = if mirrored { board.shape().cols - 1 - cell.col } else { cell.col };
            player.observe(cell, game.shoot(Cell { col, ..cell }));
        }
        game.turns() as f64
    }

    /// The share of 1,000 comparisons, each over three sets, in which a hunter is found to differ from its rival.
    fn share_decided(boards: [usize; 3], rival: Style) -> f64 {
        let mut generator = Generator::new(5, Placement::Sequential);
        let mut set = |side, count| -> Vec<f64> {
            let boards =
                (0..count).map(|_| generator.board(Shape { rows: side, cols: side }, [0, 1, 2, 0, 0]).unwrap());
            boards.map(|board| turns(&board, Style::Hunt, false) - turns(&board, rival, true)).collect()
        };
        let findings = (0..1000).map(|_| {
            let sets = [set(6, boards[0]), set(9, boards[1]), set(30, boards[2])];
            estimate(sets.iter().map(Vec::as_slice)).unwrap().finding
        });
        findings.filter(|&finding| finding != Finding::Undecided).count() as f64 / 1000.0
    }

    #[test]
    fn a_player_and_its_mirror_image_are_told_apart_one_time_in_twenty() {
        let share = share_decided([30, 20, 10], Style::Hunt);
        assert!((0.03..0.07).contains(&share), "{share}");
    }

    #[test]
    fn tiny_sets_do_not_raise_the_error_rate() {
        for boards in [[1, 1, 1], [3, 3, 3], [60, 30, 2], [0, 0, 3]] {
            let share = share_decided(boards, Style::Hunt);
            assert!(share < 0.07, "{boards:?}: {share}");
        }
    }

    #[test]
    fn a_real_difference_is_found() {
        assert!(share_decided([30, 20, 10], Style::Dumb) > 0.99);
    }

    #[test]
    fn the_interval_is_that_of_the_paired_t_test() {
        // Mean 3, variance 2.5, and t = 2.7764 with four degrees of freedom.
        let found = estimate([&[1.0, 2.0, 3.0, 4.0, 5.0][..]]).unwrap();
        let [low, high] = found.interval.unwrap();
        assert!((low - 1.0368).abs() < 1e-3 && (high - 4.9632).abs() < 1e-3, "{found:?}");
        assert_eq!(found.finding, Finding::Worse);
    }

    #[test]
    fn equal_turns_everywhere_decide_nothing() {
        let found = estimate([&vec![0.0; 100_000][..]]).unwrap();
        assert_eq!((found.finding, found.more_boards), (Finding::Undecided, None));
        assert!(found.interval.unwrap()[1] < 1e-4);
        assert!(estimate([&[][..]]).is_none());
    }
}
