//! Tells whether one player takes fewer turns than another, from their differences on the same boards.
//!
//! Each set has its own variance and its own margin by Student's t. The margins add in squares (Banerjee's interval),
//! which keeps the error rate whatever the variances are.
//! A finding is read off that interval and nothing else.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

const CONFIDENCE: f64 = 0.95;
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

/// The first player's turns on a board minus the second's.
#[derive(Debug, Serialize)]
pub(crate) struct Difference {
    pub boards: usize,
    pub mean: f64,
    /// `None` if a set has one board, which does not show how far boards spread.
    pub interval: Option<[f64; 2]>,
    pub finding: Finding,
    /// If undecided and the mean is not zero: the further boards that would show a difference of that size.
    pub more_boards: Option<u64>,
}

/// Takes the differences by set. `None` if there are no boards.
pub(crate) fn estimate<'a>(sets: impl IntoIterator<Item = &'a [f64]>) -> Option<Difference> {
    let sets: Vec<&[f64]> = sets.into_iter().filter(|set| !set.is_empty()).collect();
    let boards: usize = sets.iter().map(|set| set.len()).sum();
    if boards == 0 {
        return None;
    }
    let mean = sets.iter().copied().flatten().sum::<f64>() / boards as f64;
    let squared_margin: Option<f64> = sets.iter().map(|set| squared_margin_of_sum(set)).sum();
    let Some(squared_margin) = squared_margin else {
        return Some(Difference { boards, mean, interval: None, finding: Finding::Undecided, more_boards: None });
    };
    let margin = squared_margin.sqrt() / boards as f64;
    let finding = match mean {
        _ if mean.abs() <= margin => Finding::Undecided,
        ..0.0 => Finding::Better,
        _ => Finding::Worse,
    };
    let error = sets.iter().map(|set| variance_of_sum(set)).sum::<f64>().sqrt() / boards as f64;
    let growth = ((DETECTABLE * error / mean).powi(2) - 1.0).max(1.0);
    let more_boards = (finding == Finding::Undecided && mean != 0.0).then(|| rounded_up(growth * boards as f64));
    Some(Difference { boards, mean, interval: Some([mean - margin, mean + margin]), finding, more_boards })
}

/// Turns are whole, so all the differences can be equal. Count as if one had differed by a turn.
fn variance_of_sum(differences: &[f64]) -> f64 {
    (differences.len() as f64 * differences.variance()).max(1.0)
}

fn squared_margin_of_sum(differences: &[f64]) -> Option<f64> {
    let freedom = (differences.len() as f64 - 1.0).min(MOST_FREEDOM);
    let quantile = StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf((1.0 + CONFIDENCE) / 2.0);
    Some(quantile.powi(2) * variance_of_sum(differences))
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
        let mut game = Game::new(board);
        let mut player = Opponent::new(style, board.shape(), board.fleet());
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
        for boards in [[1, 1, 1], [3, 3, 3], [60, 30, 2], [0, 0, 3], [12, 0, 2], [0, 5, 4]] {
            let share = share_decided(boards, Style::Hunt);
            assert!(share < 0.07, "{boards:?}: {share}");
        }
    }

    #[test]
    fn an_interval_that_is_given_covers_the_truth() {
        let mut generator = Generator::new(6, Placement::Sequential);
        let mut draw = |count: usize| -> Vec<f64> {
            let boards = (0..count).map(|_| generator.board(Shape { rows: 9, cols: 9 }, [0, 1, 2, 0, 0]).unwrap());
            boards.map(|board| turns(&board, Style::Hunt, false) - turns(&board, Style::Dumb, false)).collect()
        };
        let truth = draw(20_000).mean();
        for (sizes, least_given) in
            [([1, 9], 0), ([3, 3], 600), ([2, 0], 600), ([2, 30], 600), ([4, 0], 600), ([4, 4], 600), ([30, 0], 600)]
        {
            let intervals: Vec<_> =
                (0..600).filter_map(|_| estimate(sizes.map(&mut draw).iter().map(Vec::as_slice))?.interval).collect();
            let covering = intervals.iter().filter(|&&[low, high]| (low..=high).contains(&truth)).count();
            assert!(
                intervals.len() >= least_given && 100 * covering >= 92 * intervals.len(),
                "{sizes:?}: {covering} of {}",
                intervals.len()
            );
        }
    }

    #[test]
    fn a_real_difference_is_found() {
        assert!(share_decided([30, 20, 10], Style::Dumb) > 0.99);
    }

    #[test]
    fn a_player_that_is_better_on_each_set_is_better_overall() {
        let large = [-1210.0, -1180.0];
        let small = [-40.0, -55.0, -31.0, -62.0, -47.0];
        assert_eq!(estimate([&large[..], &small]).unwrap().finding, Finding::Better);
    }

    #[test]
    fn a_set_of_one_board_gives_no_interval_and_so_no_finding() {
        let found = estimate([&[-900.0][..], &[-40.0, -41.0, -42.0, -43.0]]).unwrap();
        assert_eq!((found.interval, found.finding), (None, Finding::Undecided));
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
