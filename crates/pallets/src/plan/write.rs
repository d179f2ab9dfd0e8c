//! Writes a plan as text or as JSON, part by part, since the whole may not fit in memory.

use super::{letters, total_wait, Departure, Move, Plan};
use crate::instance::Instance;
use itertools::Itertools;
use serde_json::{json, Value};
use std::io::{self, BufWriter, Write};

/// How a plan is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    /// Its moves or commands alone.
    Text,
    /// One object, with its departures.
    Json,
}

/// Writes the parts that [`crate::Planner::stream`] gives.
pub struct PlanWriter<W: Write> {
    output: BufWriter<W>,
    format: Format,
    has_begun: bool,
    departures: Vec<Departure>,
    /// JSON lists the moves of steps a second time.
    schedule: Option<Vec<u8>>,
    commands: Option<Vec<String>>,
}

/// As a move displays, but several times as fast, which counts for a plan of millions.
fn write_moves(output: &mut impl Write, moves: impl Iterator<Item = Move>, quote: &[u8]) -> io::Result<()> {
    for (index, made) in moves.enumerate() {
        output.write_all(if index > 0 { b"," } else { b"" })?;
        output.write_all(quote)?;
        output.write_all(itoa::Buffer::new().format(made.cell).as_bytes())?;
        output.write_all(&[made.letter()])?;
        output.write_all(quote)?;
    }
    Ok(())
}

/// As a line of text, without its end.
fn write_step(output: &mut impl Write, moves: impl Iterator<Item = Move>) -> io::Result<()> {
    let mut moves = moves.peekable();
    if moves.peek().is_none() {
        return output.write_all(b"-");
    }
    write_moves(output, moves, b"")
}

impl<W: Write> PlanWriter<W> {
    /// It buffers the output.
    pub fn new(output: W, format: Format) -> PlanWriter<W> {
        let output = BufWriter::with_capacity(1 << 16, output);
        PlanWriter { output, format, has_begun: false, departures: Vec::new(), schedule: None, commands: None }
    }

    /// A plan of steps comes in one part, and every part after the first has moves.
    pub fn write(&mut self, part: &Plan) -> io::Result<()> {
        let has_steps = part.rules.motion.has_steps();
        let opening: &[u8] = if self.format == Format::Json { br#"{"plan":["# } else { b"" };
        self.output.write_all(if std::mem::replace(&mut self.has_begun, true) { b"," } else { opening })?;
        match self.format {
            Format::Json => {
                self.departures.extend_from_slice(part.departures());
                self.schedule = has_steps.then(|| schedule_of(part)).transpose()?;
                self.commands = part.rules.has_robots().then(|| part.commands().map(letters).collect());
                write_moves(&mut self.output, part.moves(), b"\"")
            }
            Format::Text if part.rules.has_robots() => {
                write!(self.output, "{}", part.commands().map(letters).format("\n"))
            }
            Format::Text if has_steps => part.steps().enumerate().try_for_each(|(index, step)| {
                self.output.write_all(if index > 0 { b"\n" } else { b"" })?;
                write_step(&mut self.output, step)
            }),
            Format::Text => write_moves(&mut self.output, part.moves(), b""),
        }
    }

    /// `members` join the JSON object.
    pub fn finish(mut self, instance: &Instance, members: &[(&str, Value)]) -> io::Result<()> {
        if self.format == Format::Json {
            write!(self.output, "]")?;
            for (key, value) in members.iter().chain(&[("wait", json!(total_wait(&self.departures)))]) {
                write!(self.output, r#","{key}":{value}"#)?;
            }
            write!(self.output, r#","departures":"#)?;
            serde_json::to_writer(&mut self.output, &instance.named(&self.departures))?;
            if let Some(schedule) = &self.schedule {
                write!(self.output, r#","schedule":"#)?;
                self.output.write_all(schedule)?;
            }
            self.commands.iter().try_for_each(|commands| write!(self.output, r#","commands":{}"#, json!(commands)))?;
            write!(self.output, "}}")?;
        }
        writeln!(self.output)?;
        self.output.flush()
    }
}

fn schedule_of(plan: &Plan) -> io::Result<Vec<u8>> {
    let mut text = b"[".to_vec();
    for (index, step) in plan.steps().enumerate() {
        text.extend_from_slice(if index > 0 { b",[" } else { b"[" });
        write_moves(&mut text, step, b"\"")?;
        text.push(b']');
    }
    text.push(b']');
    Ok(text)
}
