//! The commands that write a file and run no player.

use super::arguments::{Export, Generate};
use super::boards::{secret_seed, BoardChoice};
use super::output::tell;
use super::saving::guard;
use crate::boards::builtin::{builtin_set, descriptions};
use crate::record::read_record;
use crate::report::page::{is_replay_title, replay_page, MOST_SHOTS};
use crate::report::{headings, table};
use crate::{Board, Generator};
use grid::{open_input, Failure, Shape};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub(super) fn generate(options: &Generate) -> Result<(), Failure> {
    let seed = options.seed.unwrap_or_else(secret_seed);
    let shape = Shape { rows: options.rows as usize, cols: options.cols as usize };
    let mut generator = Generator::new(seed, options.placement);
    write_set(options.boards, (0..options.boards).map(|_| generator.board(shape, options.fleet)))?;
    if generator.substitutes() > 0 {
        let count = generator.substitutes();
        tell(format!(
            "referee: the fleet is too dense to place in turn, so {count} of the boards are about uniform instead\n"
        ));
    }
    Ok(())
}

pub(super) fn sets(name: Option<&str>, seed: u64) -> Result<(), Failure> {
    let Some(name) = name else {
        let head = headings(["set", "boards", "size", "fleet", "placement"]);
        let list = table([head].into_iter().chain(descriptions()), &[0, 2, 3, 4], 2);
        return io::stdout().write_all(list.as_bytes()).map_err(Failure::Output);
    };
    let boards = builtin_set(name, seed).map_err(Failure::Usage)?.boards;
    write_set(boards.len() as u64, boards.into_iter().map(Ok))
}

fn write_set(count: u64, boards: impl Iterator<Item = Result<Board, String>>) -> Result<(), Failure> {
    let mut boards = boards.map(|board| board.map_err(Failure::Usage));
    // The first board shows whether the fleet fits, before anything is written.
    let first = boards.next().transpose()?;
    let mut output = BufWriter::new(io::stdout().lock());
    writeln!(output, "{count}").map_err(Failure::Output)?;
    for board in first.map(Ok).into_iter().chain(boards) {
        write!(output, "{}", board?).map_err(Failure::Output)?;
    }
    output.flush().map_err(Failure::Output)
}

pub(super) fn export(Export { files, set, seed, output }: &Export) -> Result<(), Failure> {
    let (sets, _) = BoardChoice { files, set: set.as_deref(), seed: *seed, rounds: None }.load(secret_seed)?;
    crate::export::export(&sets, output)?;
    tell(format!("wrote {output:?}\n"));
    Ok(())
}

pub(super) fn replay(path: &Path, output: Option<PathBuf>) -> Result<(), Failure> {
    let record = read_record(open_input(path)?, MOST_SHOTS).map_err(|error| Failure::in_file(path, error))?;
    if let Some(line) = record.cut_line {
        tell(format!("referee: {path:?}: line {line} is cut short, and is left out\n"));
    }
    if record.sets.is_empty() {
        return Err(Failure::in_file(path, "the record holds no game"));
    }
    let output = output.unwrap_or_else(|| grid::page::path_beside(path, "replay", is_replay_title));
    guard(&output)?;
    grid::save(&output, &[path], replay_page(&record).as_bytes())?;
    tell(format!("wrote {output:?}\n"));
    Ok(())
}
