//! A tournament's standings for a spreadsheet.

use super::passed_over_text;
use crate::contest::Results;
use crate::names::inert;
use crate::stats::ranking::Standing;

const HEADINGS: &str = "place,player,points,chiqui_points,set,verdict,turns,set_chiqui_points,sets_passed,program,\
    passed_over,seed,status,site_id,fresh_seed,doubt";

/// A row for each player and set. That of a set which was not finished, or of an entry in doubt, has no verdict.
pub(crate) fn standings_csv(results: &Results, standings: &[Standing]) -> Vec<u8> {
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    writer.write_record(HEADINGS.split(',')).expect("memory takes any row");
    let missing_sets = results.missing_sets();
    let status = if missing_sets.is_empty() { "final" } else { "partial" };
    for standing in standings {
        let contestant = standing.contestant;
        let [place, points, sets_passed, chiqui_points] = standing.figures();
        let rank = (place, as_text(&contestant.name), points, chiqui_points);
        let program = contestant.program.as_deref().map(as_text);
        let notes = (sets_passed, program, as_text(&passed_over_text(contestant)), results.contest.seed, status);
        let additions = (
            contestant.site_id.as_deref().map(as_text),
            contestant.fresh_seed,
            contestant.doubt.as_deref().map(as_text),
        );
        let played = standing
            .sets
            .iter()
            .map(|set| (as_text(set.name), Some(set.outcome.verdict()), set.turns(), Some(set.chiqui_points)));
        let all_sets = results.contest.sets.iter().map(|set| set.name.as_str()).collect();
        let blank_sets = if contestant.doubt.is_some() { &all_sets } else { &missing_sets };
        for set in played.chain(blank_sets.iter().map(|name| (as_text(name), None, None, None))) {
            writer.serialize((&rank, set, &notes, &additions)).expect("memory takes any row");
        }
    }
    writer.into_inner().expect("memory takes any row")
}

fn as_text(name: &str) -> String {
    grid::spreadsheet::as_text(&inert(name))
}
