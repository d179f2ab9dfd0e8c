//! Talks with one player through one set.

use super::hints::{has_read, late_hint, waits_for_input};
use super::outcome::{Cost, Outcome};
use super::ruling::{sandbox_hint, Evidence, Stop};
use super::stderr::StderrTail;
use crate::boards::file::BoardSet;
use crate::process::{Clock, Heard, Process, Program, LONGEST_LINE};
use crate::protocol::{Interactor, Played, Refusal};
use crate::verdict::Fault;
use grid::Failure;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// A player that has written nothing for so long, or for a quarter of its time, may be waiting.
const SILENCE: Duration = Duration::from_millis(500);
/// How often the supervisor's reports are read, however busy the dialogue is.
const REPORTING_PERIOD: Duration = Duration::from_millis(20);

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
    pub time_limit: Duration,
    pub stop: &'a AtomicBool,
    /// A trial is passed with its first legal shot.
    pub is_trial: bool,
    /// Whether the referee may keep a core busy without slowing any player.
    pub spare_core: bool,
    pub follows_dialogue: bool,
    pub watch: &'a mut dyn FnMut(Event),
}

struct Dialogue<'a, 'b> {
    run: SetRun<'a>,
    interactor: Interactor<'b>,
    process: Process,
    clock: Clock,
    stderr: StderrTail,
}

pub(super) struct Attempt {
    pub outcome: Outcome,
    /// Whether a neighbour that took the caches or the memory could explain the verdict.
    pub may_be_starved: bool,
    /// Of a trial: whether the program took in its input.
    pub has_read: bool,
}

impl SetRun<'_> {
    /// `None` if the referee was stopped. A failure is the referee's own.
    pub fn play(self, program: Result<&Program, &Fault>, set: &BoardSet) -> Result<Option<Attempt>, Failure> {
        let program = match program {
            Ok(program) => program.in_fresh_folder()?,
            Err(fault) => {
                let outcome = Outcome { fault: Some(fault.clone()), ..Outcome::default() };
                return Ok(Some(Attempt { outcome, may_be_starved: false, has_read: false }));
            }
        };
        let process = Process::start(&program, self.spare_core)?;
        let interactor = Interactor::new(set);
        let mut dialogue =
            Dialogue { run: self, interactor, process, clock: Clock::start(), stderr: StderrTail::default() };
        dialogue.talk().map(|stop| dialogue.end(stop, &program)).transpose()
    }
}

impl Dialogue<'_, '_> {
    fn time(&mut self) -> Duration {
        self.clock.read(self.process.supervised.scheduling())
    }

    fn talk(&mut self) -> Option<Stop> {
        let limit = self.run.time_limit;
        let mut line = Vec::new();
        let mut replies = Vec::new();
        let mut last_heard = Duration::ZERO;
        let mut next_reports = REPORTING_PERIOD;
        self.interactor.open(&mut replies);
        while !self.run.stop.load(Ordering::Relaxed) {
            if !replies.is_empty() {
                self.process.say(&replies);
                self.show(Event::Sent(&replies));
                replies.clear();
            }
            let mut now = self.time();
            if now > next_reports.min(limit) {
                self.process.read_reports();
                now = self.time();
                next_reports = now + REPORTING_PERIOD;
            }
            if now > limit {
                return Some(Stop::Late { is_silent: now.saturating_sub(last_heard) > SILENCE.min(limit / 4) });
            }
            let heard = self.process.listen(&mut line);
            self.pass_on_stderr(self.run.follows_dialogue);
            match heard {
                Heard::Nothing => continue,
                Heard::End(ending) => return Some(Stop::Ended(ending)),
                Heard::LongLine => {
                    let cause = format!("a line is longer than the limit of {LONGEST_LINE} bytes");
                    return Some(Stop::WrongAnswer(Refusal::of(cause)));
                }
                Heard::Line => self.show(Event::Heard(&line)),
            }
            last_heard = now;
            self.clock.note_reply();
            let watch = |game: Played| self.clock.pause_for(|| (self.run.watch)(Event::Game(game)));
            if let Err(refusal) = self.interactor.hear(&line, &mut replies, watch) {
                return Some(Stop::WrongAnswer(refusal));
            }
            if self.run.is_trial && self.interactor.has_had_a_shot() {
                return Some(Stop::FirstShot);
            }
        }
        None
    }

    fn show(&mut self, event: Event) {
        if self.run.follows_dialogue {
            self.clock.pause_for(|| (self.run.watch)(event));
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

    fn end(mut self, stop: Stop, program: &Program) -> Result<Attempt, Failure> {
        let seconds = self.time().as_secs_f64();
        self.pass_on_stderr(true);
        let has_closed_its_output = self.process.has_closed_its_output();
        let has_read = self.run.is_trial && has_read(&mut self.process);
        let was_busy = matches!(stop, Stop::Late { is_silent } if !(is_silent && waits_for_input(&self.process)));
        let late_hint = match stop {
            Stop::Late { is_silent } if !self.run.is_trial => late_hint(&self.interactor, &mut self.process, is_silent),
            _ => None,
        };
        let usage = self.process.supervised.end();
        let is_over = self.interactor.is_over();
        let evidence = Evidence {
            stop,
            usage,
            is_over,
            has_closed_its_output,
            policy: &program.policy,
            time_limit: self.run.time_limit,
        };
        let may_be_starved = evidence.was_killed() || was_busy;
        let ruling = evidence.ruling()?;
        if let Some(unfinished) = self.interactor.unfinished() {
            (self.run.watch)(Event::Game(unfinished));
        }
        let fault = ruling.map(|ruling| {
            let stderr = program.without_folder(&self.stderr.excerpt());
            let hint = sandbox_hint(&program.policy, &stderr).or(ruling.hint).or(late_hint);
            Fault { verdict: ruling.verdict, hint, stderr, ..self.interactor.fault(ruling.cause) }
        });
        let (boards, miss_causes) = self.interactor.finished();
        let outcome = Outcome { boards, miss_causes, cost: Some(Cost { seconds, usage }), fault };
        Ok(Attempt { outcome, may_be_starved, has_read })
    }
}
