//! Reads a floor as people draw it: a line for each row, and a field for each cell.

use super::headings::without_headings;
use super::{Instance, InstanceBuilder, MAX_SIDE};
use crate::text::{Row, Sheet};
use grid::{Cell, InputError, Shape};
use itertools::Itertools;
use std::io::Read;

const LONGEST_LABEL: usize = 100;

impl InstanceBuilder {
    /// Starts with the floor and the labels of a map, as the manual describes it.
    pub fn read_map(source: impl Read) -> Result<InstanceBuilder, InputError> {
        read_map(source)
    }
}

fn read_map(source: impl Read) -> Result<InstanceBuilder, InputError> {
    let rows = without_headings(rows_of(&Sheet::read(source)?)?)?;
    check_separators(&rows)?;
    let shape = Shape { rows: rows.len(), cols: rows.iter().map(Row::width).max().unwrap_or(0) };
    if shape.rows.max(shape.cols) > MAX_SIDE {
        return Err(rows[rows.len() - 1].error(format!("a side is limited to {MAX_SIDE}")));
    }
    let field = |cell: Cell| &rows[cell.row].fields[cell.col];
    let at = |cell: Cell, cause: &str| {
        rows[cell.row].error(format!("row {}, column {}: {cause}", cell.row + 1, cell.col + 1))
    };
    let is_outside = outside(shape, |cell| field(cell).is_empty());
    let mut builder = Instance::builder(shape.rows, shape.cols);
    for (cell, number) in shape.cells().zip(1..) {
        let lists = match field(cell) {
            "" if !is_outside[number - 1] => {
                return Err(at(cell, "a blank within the hall could be anything; write # or . or P"))
            }
            "" | "#" | "X" | "x" => vec![&mut builder.walls],
            "." => vec![builder.empty.get_or_insert_default()],
            "D" | "d" => vec![builder.empty.get_or_insert_default(), builder.doors.get_or_insert_default()],
            "I" | "i" => vec![builder.empty.get_or_insert_default(), &mut builder.inbound],
            "P" | "p" => Vec::new(),
            label if label.contains(['\0', '\u{FFFD}']) => {
                return Err(at(cell, "this is not readable as text; save it as UTF-8"))
            }
            label if label.starts_with('#') => {
                return Err(at(cell, "this looks like a spreadsheet's error cell; mend its formula"))
            }
            label if label.len() > LONGEST_LABEL => {
                return Err(at(cell, &format!("a label is limited to {LONGEST_LABEL} bytes")))
            }
            label => {
                builder.labels.insert(number, label.into());
                Vec::new()
            }
        };
        lists.into_iter().for_each(|list| list.push(number));
    }
    if builder.doors.is_none() {
        let cause = format!(
            "there is no door from row 1, column 1 to row {}, column {}; mark one with D",
            shape.rows, shape.cols
        );
        return Err(InputError { line: 1, cause });
    }
    // Such a label would be the name of two pallets.
    let unlabelled = |label: &str| {
        let number = label
            .parse()
            .ok()
            .filter(|number: &usize| (1..=shape.area()).contains(number) && number.to_string() == label)?;
        Some(shape.cell(number - 1)).filter(|&cell| field(cell).eq_ignore_ascii_case("P"))
    };
    match builder.labels.iter().find_map(|(&cell, label)| Some((shape.cell(cell - 1), unlabelled(label)?))) {
        Some((cell, Cell { row, col })) => {
            Err(at(cell, &format!("this label is also the number of the P in row {}, column {}", row + 1, col + 1)))
        }
        None => Ok(builder),
    }
}

/// Marks with nothing between them would read as one column of labels.
fn check_separators(rows: &[Row]) -> Result<(), InputError> {
    let is_one_column = rows.iter().all(|row| row.width() <= 1);
    let has_door = rows.iter().any(|row| row.fields[0].eq_ignore_ascii_case("D"));
    match rows.iter().find(|row| row.fields[0].len() > 1).filter(|_| is_one_column && !has_door) {
        Some(row) => Err(row.error("this row is one field; separate its cells with commas or spaces, as in P,P,.,D")),
        None => Ok(()),
    }
}

/// They all have the same number of fields.
fn rows_of(sheet: &Sheet) -> Result<Vec<Row>, InputError> {
    // A label may hold another separator, but hardly in every row.
    let rows_split = |delimiter: &u8| {
        let counts =
            sheet.rows(*delimiter).take(MAX_SIDE).flatten().map(|row| row.fields.len()).filter(|&count| count > 1);
        counts.counts().into_iter().map(|(count, rows)| (rows, count)).max()
    };
    let delimiters = sheet.delimiters().iter().copied();
    let delimiter = delimiters.filter(|delimiter| rows_split(delimiter).is_some()).max_by_key(rows_split);
    let is_split_by_spaces = delimiter.is_none() && matches!(sheet, Sheet::Text(_));
    let is_hint = |row: &Row| row.line == 1 && row.fields.as_slice().starts_with("sep=");
    let all = sheet
        .rows(delimiter.unwrap_or(b','))
        .filter_ok(|row| !is_hint(row) && (row.fields.len() > 1 || row.width() > 0));
    let mut rows: Vec<Row> = all.take(2 * MAX_SIDE).try_collect()?;
    for row in rows.iter_mut().filter(|_| is_split_by_spaces) {
        row.fields = row.fields.as_slice().split_whitespace().collect();
    }
    rows.truncate(rows.iter().rposition(|row| row.width() > 0).map_or(0, |last| last + 1));
    let usual = rows.iter().map(|row| row.fields.len()).counts().into_iter().max_by_key(|&(count, rows)| (rows, count));
    let (usual, _) = usual.ok_or(InputError { line: 1, cause: "the map is empty".into() })?;
    let first_drawn = rows.iter().position(|row| row.width() > 0).unwrap_or(0);
    for (index, row) in rows.iter().enumerate() {
        let count = row.fields.len();
        let cause = match () {
            // One more may be the headings.
            _ if index > MAX_SIDE || row.width() > MAX_SIDE + 1 => format!("a side is limited to {MAX_SIDE}"),
            _ if count < usual || row.width() > usual => format!("this row has {count} fields, and most have {usual}"),
            _ if index > first_drawn && row.width() == 0 => {
                "a blank row would cut the hall in two; remove it, or fill it with #".into()
            }
            _ => continue,
        };
        return Err(row.error(format!("row {}, column {}: {cause}", index + 1, row.width().min(usual) + 1)));
    }
    Ok(rows)
}

/// By cell, whether blanks lead from it to the edge.
fn outside(shape: Shape, is_blank: impl Fn(Cell) -> bool) -> Vec<bool> {
    let mut is_outside = vec![false; shape.area()];
    let mut open = shape.cells().filter(|&cell| shape.neighbours(cell).count() < 4).collect_vec();
    while let Some(cell) = open.pop() {
        if is_blank(cell) && !std::mem::replace(&mut is_outside[shape.index(cell)], true) {
            open.extend(shape.neighbours(cell));
        }
    }
    is_outside
}
