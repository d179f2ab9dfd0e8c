//! Talks to a warehouse's own software: a line of requests in, a line of moves out.

use super::arguments::Control;
use super::{read_instance, tell};
use crate::instance::Purpose;
use crate::plan::write_step;
use crate::text::{decoded, number, Words};
use crate::Controller;
use grid::Failure;
use std::io::{self, BufRead, Read, Write};
use std::process::ExitCode;

/// There is room to name every pallet of the largest store several times.
const LONGEST_LINE: usize = 1 << 20;
const BAD_INPUT: u8 = 2;

pub fn control(options: &Control) -> Result<ExitCode, Failure> {
    if options.store.as_os_str() == "-" {
        return Err(Failure::Usage("the store must be a file, since standard input brings the requests".into()));
    }
    let store = read_instance(&options.store, Purpose::Running)?;
    let controller = Controller::new(&store).map_err(|refusal| Failure::in_file(&options.store, refusal))?;
    let mut controller = controller.budget(options.budget());
    let mut input = decoded(io::stdin().lock());
    let mut output = io::stdout().lock();
    let mut status = ExitCode::SUCCESS;
    for line_number in 1_u64.. {
        let Some(line) = read_line(&mut input).map_err(|error| Failure::cannot("read the requests", error))? else {
            break;
        };
        for cause in request_all(&line, &mut controller, store.shape.area()) {
            tell(format_args!("pallets: line {line_number}: {cause}"));
            status = ExitCode::from(BAD_INPUT);
        }
        let written = write_step(&mut output, controller.step().into_iter());
        written.and_then(|()| writeln!(output)).and_then(|()| output.flush()).map_err(Failure::Output)?;
    }
    Ok(status)
}

/// Of a line that is too long it keeps only enough to show that.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    input.take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut line)?;
    if line.len() > LONGEST_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(Some(line).filter(|line| !line.is_empty()))
}

/// Returns what was wrong. A bad word does not cost the line's other requests.
fn request_all(line: &[u8], controller: &mut Controller, cells: usize) -> Vec<String> {
    if line.len() > LONGEST_LINE {
        return vec![format!("it is longer than the limit of {LONGEST_LINE} bytes, and is ignored")];
    }
    if line.trim_ascii() == b"-" {
        return Vec::new();
    }
    let request = |word: Result<crate::text::Word, grid::InputError>| {
        let pallet = number(&word.map_err(|error| error.cause)?.text, "a pallet", 1..=cells)?;
        controller.request(pallet).map_err(|refusal| refusal.to_string())
    };
    Words::new(line).map(request).filter_map(Result::err).collect()
}
