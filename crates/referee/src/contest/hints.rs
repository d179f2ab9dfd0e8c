//! Why a player was late. A hint is given only where the player's behaviour bears it out.
//!
//! From outside, a player that holds a shot in its buffer and one that reads to the end of its input look the same.
//! So once the verdict stands, the player is fed more replies. The first goes on until its buffer fills or it exits.
//! The second takes them in silence, and stirs only when its input is closed.

use crate::process::{Clock, Heard, Process};
use crate::protocol::Interactor;
use std::time::Duration;

const PROBE_REPLIES: usize = 4000;
const PROBE_TIME: Duration = Duration::from_millis(200);
/// A player that is busy only now and then is not called idle.
const LOOKS_FOR_WORK: usize = 3;
const LOOKING_PERIOD: Duration = Duration::from_millis(5);

const FLUSH: &str =
    "The player is waiting, and so is the referee. Flush after each line: flush=True in Python, endl in C++.";
const SAY_FIN: &str = "Every ship is sunk. Write FIN on a line of its own before reading the next board.";

enum Reaction {
    Line(Vec<u8>),
    Other,
    Nothing,
}

/// `is_silent` says whether the player's last line is long ago.
pub(super) fn late_hint(interactor: &Interactor, process: &mut Process, is_silent: bool) -> Option<String> {
    let hint = if interactor.is_over() {
        "Exit after the last FIN, without waiting for the end of the input."
    } else if process.is_ignoring_replies() {
        "The player does not read its replies."
    } else if interactor.needless_turns() > 1 {
        "The player goes on shooting after the last ship has sunk. Write FIN then."
    } else if let Some(cell) = interactor.endless_repeat() {
        return Some(format!(
            "The player keeps repeating shots that it has made; the last was {} {}.",
            cell.row, cell.col
        ));
    } else if !is_silent || process.has_closed_its_output() {
        return None;
    } else if process.has_unfinished_line() {
        "The player's last output has no line end. End each shot and FIN with one, and flush."
    } else {
        waiting_hint(interactor, process)?
    };
    Some(hint.into())
}

/// Whether the program takes in what it was sent. One that has just written may be about to.
pub(super) fn has_read(process: &mut Process) -> bool {
    let mut clock = Clock::start();
    while process.drained_input().is_none() && process.supervised.ending().is_none() {
        if clock.read(process.supervised.scheduling()) > 5 * PROBE_TIME {
            break;
        }
        std::thread::sleep(LOOKING_PERIOD);
    }
    process.drained_input().is_some()
}

/// The inode of its input, if the player has read all of that and wants no core.
fn idle_input(process: &Process) -> Option<u64> {
    let is_computing = |_| {
        std::thread::sleep(LOOKING_PERIOD);
        process.supervised.tree().is_computing()
    };
    process.drained_input().filter(|_| !(0..LOOKS_FOR_WORK).all(is_computing))
}

/// Such a player and the referee wait for each other, as they would on an idle machine.
pub(super) fn waits_for_input(process: &Process) -> bool {
    let tree = process.supervised.tree();
    idle_input(process).is_some_and(|input| tree.is_reading(input) || !(tree.is_sleeping() || tree.is_computing()))
}

fn waiting_hint(interactor: &Interactor, process: &mut Process) -> Option<&'static str> {
    let tree = process.supervised.tree();
    let was_reading = tree.is_reading(idle_input(process)?);
    if !was_reading && tree.is_sleeping() {
        return None;
    }
    process.say("HUNDIDO\n".repeat(PROBE_REPLIES).as_bytes());
    let reaction = reaction_of(process);
    // A player that waits for something else leaves the replies unread.
    let has_read = was_reading || process.drained_input().is_some();
    match reaction {
        Reaction::Nothing if !has_read => None,
        Reaction::Line(line) if line.trim_ascii() == b"FIN" => Some(FLUSH),
        _ if interactor.is_board_cleared() => Some(SAY_FIN),
        Reaction::Line(_) | Reaction::Other => Some(FLUSH),
        Reaction::Nothing => {
            process.close_input();
            let reads_to_end = !matches!(reaction_of(process), Reaction::Nothing);
            reads_to_end
                .then_some("The player reads to the end of its input, which never comes. Read one line at a time.")
        }
    }
}

fn reaction_of(process: &mut Process) -> Reaction {
    let mut clock = Clock::start();
    let mut line = Vec::new();
    loop {
        let time = clock.read(process.supervised.scheduling());
        // A player that is slow to take the replies in gets longer.
        if time > 5 * PROBE_TIME || (time > PROBE_TIME && !process.supervised.tree().is_computing()) {
            break;
        }
        match process.listen(&mut line) {
            Heard::Line => return Reaction::Line(line),
            Heard::Nothing => drop(process.take_stderr()),
            Heard::LongLine | Heard::End(_) => return Reaction::Other,
        }
    }
    if process.supervised.tree().is_computing() {
        Reaction::Other
    } else {
        Reaction::Nothing
    }
}
