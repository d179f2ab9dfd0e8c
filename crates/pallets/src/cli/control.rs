//! Talks to a warehouse's own software: a line in and a line out for each step.

mod json;
mod plain;

use super::arguments::Control;
use super::{read_instance, tell};
use grid::{Failure, Utf8Reader};
use pallets::control::{Header, Session, State};
use pallets::Controller;
use pallets::{Instance, Purpose};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::Path;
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
    let mut session = Session::new(controller.budget(options.budget()));
    options.state.iter().try_for_each(|path| resume(&mut session, &store, path))?;
    let mut input = BufReader::new(Utf8Reader::from(io::stdin().lock()));
    let mut status = ExitCode::SUCCESS;
    for line_number in 1_u64.. {
        let Some(line) = read_line(&mut input).map_err(|error| Failure::cannot("read the requests", error))? else {
            break;
        };
        let line = Some(&line[..]).filter(|line| line.len() <= LONGEST_LINE);
        let line = line.ok_or(format!("it is longer than the limit of {LONGEST_LINE} bytes, and is ignored"));
        let steps = session.steps();
        let answer = match options.json {
            true => line
                .and_then(json::question)
                .map(|question| session.answer(question))
                .unwrap_or_else(|cause| session.refusal(cause)),
            false => session.answer(plain::question(line, &session)),
        };
        // An answer that has gone out must be in the state.
        for path in options.state.iter().filter(|_| session.steps() > steps) {
            save(&session.state(&store), path)
                .map_err(|error| Failure::in_file(path, format_args!("cannot write it: {error}")))?;
        }
        for cause in answer.errors.iter().filter(|_| !options.json) {
            tell(format_args!("pallets: line {line_number}: {}", plain::without_id(cause)));
            status = ExitCode::from(BAD_INPUT);
        }
        let text = if options.json { json::line(&answer) } else { plain::line(&answer) };
        writeln!(io::stdout(), "{text}").and_then(|()| io::stdout().flush()).map_err(Failure::Output)?;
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

/// Without such a file, or with an empty one, the session starts afresh.
fn resume(session: &mut Session, store: &Instance, path: &Path) -> Result<(), Failure> {
    let text = match fs::read(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            return Err(Failure::in_file(path, format_args!("cannot read it: {error}")))
        }
        read => read.unwrap_or_default(),
    };
    if text.is_empty() {
        return grid::Draft::create(path, &[]).map(|draft| draft.discard());
    }
    let damaged = |error: serde_json::Error| format!("this is not the whole state of a controller: {error}");
    let resumed = serde_json::from_slice::<Header>(&text).map_err(damaged).and_then(|header| header.check());
    let resumed = resumed.and_then(|()| session.resume(store, serde_json::from_slice(&text).map_err(damaged)?));
    resumed.map_err(|cause| Failure::in_file(path, cause))
}

/// The draft always has the same name, so that a kill leaves no more than one.
fn save(state: &State, path: &Path) -> io::Result<()> {
    let draft = path.with_added_extension("partial");
    let mut file = File::create(&draft)?;
    file.write_all(&serde_json::to_vec(state)?)?;
    file.sync_data()?;
    fs::rename(draft, path)
}
