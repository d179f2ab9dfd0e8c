//! A tournament's standings as a gradebook. A cell there has a type, so every name stays text.

use super::passed_over_text;
use crate::contest::Results;
use crate::names::inert;
use crate::stats::ranking::Standing;
use rust_xlsxwriter::{Format, Workbook, XlsxError};

const FIRST_HEADINGS: [&str; 5] = ["Player", "Place", "Points", "Sets passed", "Chiqui-points"];
const LAST_HEADINGS: [&str; 7] =
    ["First failure", "Program", "Passed over", "Seed", "Site id", "Seed of fresh boards", "In doubt"];

/// A row for each player, with its turns or its verdict on each set.
pub(crate) fn standings_xlsx(results: &Results, standings: &[Standing]) -> Result<Vec<u8>, XlsxError> {
    let missing_sets = results.missing_sets();
    let mut workbook = Workbook::new();
    let sheet =
        workbook.add_worksheet().set_name(if missing_sets.is_empty() { "Gradebook" } else { "Partial gradebook" })?;
    let sets = standings.iter().take(1).flat_map(|best| &best.sets).map(|set| set.name);
    let headings = FIRST_HEADINGS.into_iter().chain(sets).chain(LAST_HEADINGS).map(inert);
    sheet.write_row_with_format(0, 0, headings, &Format::new().set_bold())?;
    for (standing, row) in standings.iter().zip(1..) {
        sheet.write_string(row, 0, inert(&standing.contestant.name))?;
        sheet.write_row(row, 1, standing.figures().map(|figure| figure.map(|number| number as f64)))?;
        for (set, column) in standing.sets.iter().zip(FIRST_HEADINGS.len() as u16..) {
            match set.turns() {
                Some(turns) => sheet.write_number(row, column, turns as f64)?,
                None => sheet.write_string(row, column, set.outcome.verdict().to_string())?,
            };
        }
        let notes = [
            standing.sets.iter().find_map(|set| set.outcome.fault()).map(|fault| fault.cause.clone()),
            standing.contestant.program.clone(),
            Some(passed_over_text(standing.contestant)),
            results.contest.seed.map(|seed| seed.to_string()),
            standing.contestant.site_id.clone(),
            standing.contestant.fresh_seed.map(|seed| seed.to_string()),
            standing.contestant.doubt.clone(),
        ];
        sheet.write_row(
            row,
            (FIRST_HEADINGS.len() + standings[0].sets.len()) as u16,
            notes.map(|note| inert(&note.unwrap_or_default())),
        )?;
    }
    sheet.set_freeze_panes(1, 1)?.autofit();
    if !missing_sets.is_empty() {
        let warning = format!("Partial, since the tournament was stopped. Not counted: {}", missing_sets.join(", "));
        sheet.write_string(standings.len() as u32 + 2, 0, format!("{:.1000}", inert(&warning)))?;
    }
    workbook.save_to_buffer()
}
