//! A tournament's standings.

use super::{inert, table};
use crate::stats::ranking::{SetPoints, Standing};
use std::io;

/// A row for each player, and under it a row for each set: its turns or verdict, and its chiqui-points.
pub(crate) fn standings_table(standings: &[Standing]) -> String {
    let head = ["place", "player", "points", "chiqui-points"].map(String::from).to_vec();
    let ranks = standings.iter().map(|Standing { place, name, points, chiqui_points, .. }| {
        vec![place.to_string(), name.to_string(), points.to_string(), chiqui_points.to_string()]
    });
    let names = ["turns (chiqui-points)"].into_iter().chain(standings.iter().map(|standing| standing.name));
    let result = |set: &SetPoints| {
        format!("{} ({})", set.turns.map_or(set.verdict.to_string(), |turns| turns.to_string()), set.chiqui_points)
    };
    let sets = standings.iter().take(1).flat_map(|best| best.sets.iter().enumerate()).map(|(index, set)| {
        [set.name.to_string()].into_iter().chain(standings.iter().map(|own| result(&own.sets[index]))).collect()
    });
    let by_set = table([names.map(String::from).collect()].into_iter().chain(sets), &[0]);
    format!("{}\n{by_set}", table([head].into_iter().chain(ranks), &[1]))
}

/// A row for each player and set.
pub(crate) fn standings_csv(standings: &[Standing]) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record([
        "place",
        "player",
        "points",
        "chiqui_points",
        "set",
        "verdict",
        "turns",
        "set_chiqui_points",
    ])?;
    for Standing { place, name, points, chiqui_points, sets } in standings {
        for set in sets {
            let (name, set_name) = (as_text(name), as_text(set.name));
            writer.serialize((
                place,
                name,
                points,
                chiqui_points,
                set_name,
                set.verdict,
                set.turns,
                set.chiqui_points,
            ))?;
        }
    }
    writer.into_inner().map_err(|error| error.into_error())
}

/// An apostrophe keeps a spreadsheet from taking the cell for a formula.
fn as_text(text: &str) -> String {
    let text = inert(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text
    }
}
