//! Talks to a warehouse's own software: a line in and a line out for each step.

mod json;
mod plain;
mod state;

use super::arguments::Control;
use super::{read_instance, tell};
use grid::{Failure, Utf8Reader};
use json::Answer;
use pallets::{Controller, Purpose};
use state::{Saved, StateFile};
use std::io::{self, BufRead, BufReader, Read, Write};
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
    let controller = controller.budget(options.budget());
    match options.json {
        true => talk_json(controller, store.robots().count(), options.state.as_deref()),
        false => talk_plainly(controller),
    }
}

fn talk_plainly(mut controller: Controller) -> Result<ExitCode, Failure> {
    let mut status = ExitCode::SUCCESS;
    answer_lines(|line| {
        let (text, errors) = plain::answer(line, &mut controller);
        for cause in errors {
            tell(format_args!("pallets: line {}: {cause}", controller.steps()));
            status = ExitCode::from(BAD_INPUT);
        }
        Ok(text)
    })?;
    Ok(status)
}

fn talk_json(mut controller: Controller, robots: usize, path: Option<&Path>) -> Result<ExitCode, Failure> {
    let mut last = Answer::default();
    let (file, saved) = path.map(StateFile::open).transpose()?.unzip();
    if let Some((Saved { state, answer }, path)) = saved.flatten().zip(path) {
        controller = controller.resume(state).map_err(|refusal| Failure::in_file(path, refusal))?;
        last = answer;
    }
    answer_lines(|line| {
        let answer = match line.and_then(|line| json::answer(line, &mut controller, file.is_some())) {
            Ok(Some(answer)) => {
                // An answer that has gone out must be in the state.
                file.iter()
                    .try_for_each(|file| file.save(&Saved { state: controller.state(), answer: answer.clone() }))?;
                last = answer;
                &last
            }
            Ok(None) => &last,
            Err(cause) => &Answer::refusal(cause, controller.steps(), robots),
        };
        Ok(serde_json::to_string(answer).expect("the keys are strings"))
    })?;
    Ok(ExitCode::SUCCESS)
}

/// `answer` gets each line of the input, or else why it can't be read.
fn answer_lines(mut answer: impl FnMut(Result<&[u8], String>) -> Result<String, Failure>) -> Result<(), Failure> {
    let mut input = BufReader::new(Utf8Reader::from(io::stdin().lock()));
    while let Some(line) = read_line(&mut input).map_err(|error| Failure::cannot("read the requests", error))? {
        let line = Some(&line[..]).filter(|line| line.len() <= LONGEST_LINE);
        let text = answer(line.ok_or(format!("it is longer than the limit of {LONGEST_LINE} bytes, and is ignored")))?;
        writeln!(io::stdout(), "{text}").and_then(|()| io::stdout().flush()).map_err(Failure::Output)?;
    }
    Ok(())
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
