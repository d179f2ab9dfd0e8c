//! Tells a user what was read.

use super::Instance;
use fxhash::FxHashSet;
use itertools::Itertools;

const LEGEND: &str =
    "# is a wall, . an empty cell, D a door, I an inbound cell, R a robot and * a request. A bare number is a pallet.";

impl Instance {
    /// The floor with its cell numbers, and a legend.
    pub fn drawing(&self) -> String {
        let requests: FxHashSet<usize> = self.requests.iter().copied().collect();
        let text = |cell: usize| {
            let marks = [
                (self.is_wall(cell), "#"),
                (self.is_door(cell), "D"),
                (self.inbound.binary_search(&cell).is_ok(), "I"),
                (self.empty.binary_search(&cell).is_ok(), "."),
                (self.robots.contains(&cell), "R"),
                (requests.contains(&cell), "*"),
            ];
            let marks: String = marks.into_iter().filter_map(|(holds, mark)| holds.then_some(mark)).collect();
            let label = self.labels.get(&cell).map(|_| format!(":{}", self.name_of(cell)));
            format!("{}{}{marks}", cell + 1, label.unwrap_or_default())
        };
        let cells = (0..self.shape.area()).map(text).collect_vec();
        let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
        let line = |row: &[String]| row.iter().map(|cell| format!("{cell:width$}")).join(" ").trim_end().to_string();
        format!("{}\n{LEGEND}", cells.chunks(self.shape.cols).map(line).join("\n"))
    }

    /// Its sides, counts and rules in one line, so that a list which landed in the wrong part shows.
    pub fn description(&self) -> String {
        let counted =
            |cells: &[usize], noun: &str| format!("{} {noun}{}", cells.len(), if cells.len() == 1 { "" } else { "s" });
        let counts =
            [counted(&self.requests, "request"), counted(&self.empty, "empty cell"), counted(&self.doors, "door")];
        let parts = counts.into_iter().chain(self.rule_parts()).join(", ");
        format!("a store of {}x{} with {parts}", self.shape.rows, self.shape.cols)
    }
}
