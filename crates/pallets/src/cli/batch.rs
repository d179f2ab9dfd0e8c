//! Plans many instances, and writes a line of JSON for each, in the order of the files.

use super::arguments::Batch;
use super::interrupt::{cancel_on_interrupt, INTERRUPTED};
use super::planning::{members, write_plan};
use super::{read_instance, tell};
use grid::Failure;
use pallets::Canceller;
use pallets::Purpose;
use pallets::{Format, PlanWriter};
use serde_json::json;
use std::collections::BTreeMap;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;
use tempfile::SpooledTempFile;

/// A longer line waits for its turn on disk.
const LONGEST_LINE_IN_MEMORY: usize = 16 << 20;

/// By rising gravity. The values are exit statuses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Planned = 0,
    Impossible = 1,
    BadInput = 2,
}

struct Line {
    text: SpooledTempFile,
    status: Status,
}

pub fn batch(options: &Batch) -> Result<ExitCode, Failure> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let jobs = options.jobs.map_or(cores / options.effort.threads, usize::from).clamp(1, options.files.len());
    let next = AtomicUsize::new(0);
    let canceller = &cancel_on_interrupt();
    let status = thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for _ in 0..jobs {
            let sender = sender.clone();
            let next = &next;
            scope.spawn(move || loop {
                let take =
                    |index: usize| (index < options.files.len() && !canceller.is_cancelled()).then_some(index + 1);
                let Ok(index) = next.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take) else { return };
                let path = &options.files[index];
                if sender.send((index, line_for(path, options, canceller))).is_err() {
                    return;
                }
            });
        }
        drop(sender);
        write_in_order(receiver)
    })?;
    let planned = next.into_inner();
    if planned < options.files.len() {
        tell(format_args!("pallets: interrupted after {planned} of {} files", options.files.len()));
        return Ok(ExitCode::from(INTERRUPTED));
    }
    Ok(status)
}

fn write_in_order(lines: mpsc::Receiver<(usize, io::Result<Line>)>) -> Result<ExitCode, Failure> {
    let mut waiting = BTreeMap::new();
    let mut written = 0;
    let mut gravest = Status::Planned;
    for (index, line) in lines {
        waiting.insert(index, line.map_err(|error| Failure::cannot("keep a plan in a temporary file", error))?);
        while let Some(mut line) = waiting.remove(&written) {
            io::copy(&mut line.text, &mut io::stdout().lock()).map_err(Failure::Output)?;
            gravest = gravest.max(line.status);
            written += 1;
        }
    }
    Ok(ExitCode::from(gravest as u8))
}

fn line_for(path: &Path, options: &Batch, canceller: &Canceller) -> io::Result<Line> {
    let mut text = SpooledTempFile::new(LONGEST_LINE_IN_MEMORY);
    let status = write_line(path, options, canceller, &mut text)?;
    text.rewind()?;
    Ok(Line { text, status })
}

fn write_line(path: &Path, options: &Batch, canceller: &Canceller, output: &mut impl Write) -> io::Result<Status> {
    let started = Instant::now();
    let name = json!(path.to_string_lossy());
    let seconds = || json!(started.elapsed().as_micros() as f64 / 1e6);
    let mut refuse = |failure: Failure, status: Status| {
        tell(format_args!("pallets: {failure}"));
        let object = json!({ "name": name, "seconds": seconds(), "error": failure.to_string() });
        writeln!(output, "{object}").map(|()| status)
    };
    let instance = match read_instance(path, Purpose::Planning) {
        Ok(instance) => instance,
        Err(failure) => return refuse(failure, Status::BadInput),
    };
    if let Err(impossible) = instance.check_possible() {
        let status = if impossible.is_proven { Status::Impossible } else { Status::BadInput };
        return refuse(Failure::in_file(path, impossible), status);
    }
    let mut writer = PlanWriter::new(output, Format::Json);
    let summary =
        write_plan(&options.effort.planner().canceller(canceller.clone()), &instance, |part| writer.write(part))?;
    writer.finish(&instance, &[members(summary, &instance), vec![("name", name), ("seconds", seconds())]].concat())?;
    Ok(Status::Planned)
}
