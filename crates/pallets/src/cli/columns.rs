//! Lays a table out for a terminal.

use itertools::Itertools;

const WIDTH: usize = 80;
const GAP: &str = "  ";

/// The columns that do not fit go on below, where the first `keys` columns stand again.
pub fn fitted(rows: &[Vec<String>], keys: usize) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let widths = (0..rows[0].len()).map(width).collect_vec();
    let fits =
        |block: &[usize]| block.iter().map(|&column| widths[column] + GAP.len()).sum::<usize>() <= WIDTH + GAP.len();
    let mut blocks = Vec::new();
    let mut block = (0..keys).collect_vec();
    for column in keys..widths.len() {
        block.push(column);
        if block.len() > keys + 1 && !fits(&block) {
            block.pop();
            blocks.push(std::mem::replace(&mut block, (0..keys).chain([column]).collect()));
        }
    }
    blocks.push(block);
    let line = |row: &[String], block: &[usize]| {
        block.iter().map(|&column| format!("{:>1$}", row[column], widths[column])).join(GAP) + "\n"
    };
    blocks.iter().map(|block| rows.iter().map(|row| line(row, block)).join("")).join("\n")
}
