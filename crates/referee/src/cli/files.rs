//! The commands that write a file and run no player.

use super::arguments::Generate;
use crate::record::read_record;
use crate::report::replay_page;
use crate::Generator;
use grid::{open_input, Failure, Shape};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub(super) fn generate(options: &Generate) -> Result<(), Failure> {
    let shape = Shape { rows: options.rows as usize, cols: options.cols as usize };
    let mut generator = Generator::new(options.seed, options.placement);
    let mut boards = (0..options.boards).map(|_| generator.board(shape, options.fleet).map_err(Failure::Usage));
    // The first board shows whether the fleet fits, before anything is written.
    let first = boards.next().transpose()?;
    let mut output = BufWriter::new(io::stdout().lock());
    writeln!(output, "{}", options.boards).map_err(Failure::Output)?;
    for board in first.map(Ok).into_iter().chain(boards) {
        write!(output, "{}", board?).map_err(Failure::Output)?;
    }
    output.flush().map_err(Failure::Output)
}

pub(super) fn replay(path: &Path, output: Option<PathBuf>) -> Result<(), Failure> {
    let record = read_record(open_input(path)?).map_err(|error| Failure::in_file(path, error))?;
    if let Some(line) = record.cut_line {
        let _ = writeln!(io::stderr(), "referee: {path:?}: line {line} is cut short, and is left out");
    }
    if record.sets.iter().all(|set| set.games.is_empty()) {
        return Err(Failure::in_file(path, "the record holds no game"));
    }
    let output = output.unwrap_or_else(|| path.with_extension("html"));
    grid::save(&output, &[path], replay_page(&record.player, &record.sets).as_bytes())?;
    let _ = writeln!(io::stderr(), "wrote {output:?}");
    Ok(())
}
