//! The contest's points.

use crate::contest::{Contestant, Outcome, Results, RunId, Status};
use itertools::Itertools;

pub(crate) struct Standing<'a> {
    /// Its number in the contest.
    pub player: usize,
    pub contestant: &'a Contestant,
    pub place: usize,
    pub points: usize,
    pub chiqui_points: usize,
    pub sets: Vec<SetPoints<'a>>,
}

pub(crate) struct SetPoints<'a> {
    pub run: RunId,
    pub name: &'a str,
    pub outcome: &'a Outcome,
    pub chiqui_points: usize,
}

impl Standing<'_> {
    pub fn sets_passed(&self) -> usize {
        self.sets.iter().filter(|set| set.outcome.passed()).count()
    }

    /// Its place, points, sets passed and chiqui-points. An entry in doubt has none of them.
    pub fn figures(&self) -> [Option<usize>; 4] {
        let all = [self.place, self.points, self.sets_passed(), self.chiqui_points];
        all.map(|figure| Some(figure).filter(|_| self.contestant.doubt.is_none()))
    }

    pub fn is_received(&self) -> bool {
        self.contestant.status == Status::Received
    }
}

impl SetPoints<'_> {
    /// `None` for a failed set.
    pub fn turns(&self) -> Option<u64> {
        turns_if_passed(self.outcome)
    }
}

fn turns_if_passed(outcome: &Outcome) -> Option<u64> {
    outcome.passed().then(|| outcome.total().turns)
}

/// Ranks players, best first. One that passes no set gets no points. One that holds no program also changes nobody's,
/// and nor does one in doubt, which comes last and has no sets.
pub(crate) fn rank(results: &Results) -> Vec<Standing<'_>> {
    let unranked =
        |(player, contestant)| Standing { player, contestant, place: 0, points: 0, chiqui_points: 0, sets: Vec::new() };
    let mut standings = results.contest.graded().map(unranked).collect_vec();
    for set in results.finished_sets() {
        let runs = standings.iter().map(|standing| RunId { set, player: standing.player }).collect_vec();
        let turns = runs.iter().map(|run| turns_if_passed(&results.outcomes[run])).collect_vec();
        for ((standing, run), &own) in standings.iter_mut().zip(runs).zip(&turns) {
            let chiqui_points = chiqui_points(own, &turns);
            let name = &results.contest.sets[set].name;
            standing.chiqui_points += chiqui_points;
            standing.sets.push(SetPoints { run, name, outcome: &results.outcomes[&run], chiqui_points });
        }
    }
    let totals =
        standings.iter().filter(|standing| standing.is_received()).map(|standing| standing.chiqui_points).collect_vec();
    for standing in &mut standings {
        let ahead = totals.iter().filter(|&&total| total > standing.chiqui_points || !standing.is_received());
        standing.place = 1 + ahead.count();
        if standing.sets_passed() > 0 {
            standing.points = final_points(standing.place, totals.len());
        }
    }
    standings.sort_by_key(|standing| standing.place);
    standings.extend(results.contest.listed().filter(|(_, contestant)| contestant.doubt.is_some()).map(unranked));
    standings
}

/// One for each player who passed the set in as many turns or more, this one included.
fn chiqui_points(own: Option<u64>, all: &[Option<u64>]) -> usize {
    own.map_or(0, |own| all.iter().flatten().filter(|&&turns| turns >= own).count())
}

/// In whole numbers, since floating point would round some exact results up.
fn final_points(place: usize, players: usize) -> usize {
    (100 * (players + 1 - place)).div_ceil(players)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_tied_last_get_three_each_and_the_next_gets_four() {
        let turns = [Some(90), Some(90), Some(70), Some(90), Some(50)];
        assert_eq!(turns.map(|own| chiqui_points(own, &turns)), [3, 3, 4, 3, 5]);
    }

    #[test]
    fn a_failed_player_gets_nothing_and_gives_nothing() {
        let turns = [None, Some(9), Some(7)];
        assert_eq!(turns.map(|own| chiqui_points(own, &turns)), [0, 1, 2]);
    }

    #[test]
    fn final_points_round_up_only_real_fractions() {
        assert_eq!([1, 2, 3].map(|place| final_points(place, 3)), [100, 67, 34]);
        assert_eq!([4, 8, 10].map(|place| final_points(place, 10)), [70, 30, 10]);
    }
}
