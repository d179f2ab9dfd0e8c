//! Talks with one player through one set.

use super::confinement::Confinement;
use super::hints::late_hint;
use super::interactor::{Interactor, Played, Refusal};
use super::launch::{Launch, Limits, LARGEST_STACK_MB};
use super::memory::MemoryWatch;
use super::outcome::{Fault, Outcome};
use super::process::{Heard, Process, LONGEST_LINE};
use super::stderr::StderrTail;
use super::stopwatch::Stopwatch;
use super::supervisor::Usage;
use super::verdict::{Evidence, Stop};
use crate::boards::file::BoardSet;
use grid::Failure;
use std::sync::atomic::Ordering;
use std::time::Duration;

/// A player that has written nothing for so long, or for a quarter of its time, may be waiting.
const SILENCE: Duration = Duration::from_millis(500);

/// What happens during a set.
pub(crate) enum Event<'a> {
    /// These three come only if the dialogue is followed.
    Sent(&'a [u8]),
    Heard(&'a [u8]),
    Stderr(&'a [u8]),
    /// A game has ended, or failed.
    Game(Played<'a>),
}

pub(super) struct SetRun<'a> {
    pub limits: Limits<'a>,
    /// Whether the referee may keep a core busy without slowing any player.
    pub spare_core: bool,
    pub follows_dialogue: bool,
    pub watch: &'a mut dyn FnMut(Event),
}

struct Dialogue<'a, 'b> {
    run: SetRun<'a>,
    interactor: Interactor<'b>,
    process: Process,
    stopwatch: Stopwatch,
    stderr: StderrTail,
    memory: MemoryWatch,
}

impl SetRun<'_> {
    /// `None` if it was stopped. A failure is the referee's own.
    pub fn play(self, launch: &Launch, set: &BoardSet) -> Result<Option<Outcome>, Failure> {
        let launch = launch.for_one_set()?;
        let confinement = Confinement {
            stack_mb: self.limits.memory_mb.map(|limit| limit.min(LARGEST_STACK_MB)),
            cpu_seconds: self.limits.cpu_time.map(|limit| limit.as_secs() + 1),
            single_process: self.limits.is_single_process && !launch.is_wrapped,
        };
        let stopwatch = Stopwatch::start();
        let process = Process::start(&launch, confinement, self.limits.environment, self.spare_core)?;
        let interactor = Interactor::new(set);
        let mut dialogue = Dialogue {
            run: self,
            interactor,
            process,
            stopwatch,
            stderr: StderrTail::default(),
            memory: MemoryWatch::default(),
        };
        let Some(stop) = dialogue.talk() else { return Ok(None) };
        dialogue.end(stop, launch.is_wrapped).map(Some)
    }
}

impl Dialogue<'_, '_> {
    fn talk(&mut self) -> Option<Stop> {
        let limits = self.run.limits;
        let mut line = Vec::new();
        let mut replies = Vec::new();
        let mut last_heard = Duration::ZERO;
        self.interactor.open(&mut replies);
        while !limits.stop.load(Ordering::Relaxed) {
            if !replies.is_empty() {
                self.process.say(&replies);
                self.show(Event::Sent(&replies));
                replies.clear();
            }
            let now = self.stopwatch.read();
            if now > limits.time {
                return Some(Stop::Late { is_silent: now - last_heard > SILENCE.min(limits.time / 4) });
            }
            let peak_kib = self.memory.look(&self.process.supervised, now);
            if limits.memory_passed_by(peak_kib).is_some() {
                return Some(Stop::Memory);
            }
            let heard = self.process.listen(&mut line);
            self.pass_on_stderr(self.run.follows_dialogue);
            match heard {
                Heard::Nothing => continue,
                Heard::End(ending) => return Some(Stop::Ended(ending)),
                Heard::LongLine => {
                    return Some(Stop::WrongAnswer(Refusal::of(format!(
                        "a line is longer than the limit of {LONGEST_LINE} bytes"
                    ))));
                }
                Heard::Line => self.show(Event::Heard(&line)),
            }
            last_heard = now;
            let watch = |game: Played| self.stopwatch.pause_for(|| (self.run.watch)(Event::Game(game)));
            if let Err(refusal) = self.interactor.hear(&line, &mut replies, watch) {
                return Some(Stop::WrongAnswer(refusal));
            }
        }
        None
    }

    fn show(&mut self, event: Event) {
        if self.run.follows_dialogue {
            self.stopwatch.pause_for(|| (self.run.watch)(event));
        }
    }

    fn pass_on_stderr(&mut self, read_first: bool) {
        if read_first {
            self.process.read_stderr();
        }
        let bytes = self.process.take_stderr();
        if !bytes.is_empty() {
            self.stderr.add(&bytes);
            self.show(Event::Stderr(&bytes));
        }
    }

    fn end(mut self, stop: Stop, is_wrapped: bool) -> Result<Outcome, Failure> {
        let seconds = self.stopwatch.read().as_secs_f64();
        self.pass_on_stderr(true);
        let has_closed_its_output = self.process.has_closed_its_output();
        let late_hint = match stop {
            Stop::Late { is_silent } => late_hint(&self.interactor, &mut self.process, is_silent),
            _ => None,
        };
        let usage = self.process.supervised.end();
        let usage = Usage { peak_kib: usage.peak_kib.max(self.memory.peak_kib()), ..usage };
        let is_over = self.interactor.is_over();
        let evidence = Evidence { stop, usage, is_over, has_closed_its_output, is_wrapped, limits: self.run.limits };
        let was_killed = evidence.was_killed();
        let ruling = evidence.ruling()?;
        if let Some(unfinished) = self.interactor.unfinished() {
            (self.run.watch)(Event::Game(unfinished));
        }
        let failure = ruling.map(|ruling| {
            let hint = ruling.hint.or(late_hint);
            (ruling.verdict, Fault { hint, stderr: self.stderr.excerpt(), ..self.interactor.fault(ruling.cause) })
        });
        Ok(Outcome { seconds, usage, has_started: true, was_killed, ..self.interactor.outcome(failure) })
    }
}
