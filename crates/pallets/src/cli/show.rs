//! Prints a floor with its cell numbers, so that a user can see what was read.

use super::read_instance;
use crate::instance::Purpose;
use fxhash::FxHashSet;
use grid::Failure;
use itertools::Itertools;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

const LEGEND: &str =
    "# is a wall, . an empty cell, D a door, I an inbound cell, R a robot and * a request. A bare number is a pallet.";

pub fn show(path: &Path) -> Result<ExitCode, Failure> {
    let instance = read_instance(path, Purpose::Showing)?;
    let requests: FxHashSet<usize> = instance.requests.iter().copied().collect();
    let text = |cell: usize| {
        let marks = [
            (instance.is_wall(cell), "#"),
            (instance.is_door(cell), "D"),
            (instance.inbound.binary_search(&cell).is_ok(), "I"),
            (instance.empty.binary_search(&cell).is_ok(), "."),
            (instance.robots.contains(&cell), "R"),
            (requests.contains(&cell), "*"),
        ];
        let marks: String = marks.into_iter().filter_map(|(holds, mark)| holds.then_some(mark)).collect();
        let label = instance.labels.get(&cell).map(|_| format!(":{}", instance.name_of(cell)));
        format!("{}{}{marks}", cell + 1, label.unwrap_or_default())
    };
    let cells = (0..instance.shape.area()).map(text).collect_vec();
    let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
    let line = |row: &[String]| row.iter().map(|cell| format!("{cell:width$}")).join(" ").trim_end().to_string();
    writeln!(io::stdout(), "{}\n{LEGEND}", cells.chunks(instance.shape.cols).map(line).join("\n"))
        .map_err(Failure::Output)?;
    Ok(ExitCode::SUCCESS)
}
