//! Ctrl-C and Ctrl-Z. A signal that was ignored at the start, as under `nohup`, stays ignored.

use super::tree::{ignored_signals, ProcessTree};
use grid::Failure;
use rustix::process::{Pid, Signal};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGTSTP, SIGTTIN};
use signal_hook::iterator::Signals;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{io, thread};

static SUPERVISORS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

/// Those of the players that are running.
pub(super) fn supervisors() -> MutexGuard<'static, Vec<Pid>> {
    SUPERVISORS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns a flag that Ctrl-C raises, so that the players can be ended and the finished sets reported.
pub(crate) fn catch_signals() -> Result<Arc<AtomicBool>, Failure> {
    let stop = Arc::new(AtomicBool::new(false));
    let ignored = ignored_signals();
    let is_heeded = |signal: &i32| ignored >> (signal - 1) & 1 == 0;
    let catch = || -> io::Result<()> {
        for signal in [SIGINT, SIGTERM, SIGHUP].into_iter().filter(is_heeded) {
            signal_hook::flag::register(signal, Arc::clone(&stop))?;
        }
        let mut pauses = Signals::new([SIGTSTP, SIGTTIN].into_iter().filter(is_heeded))?;
        thread::Builder::new().spawn(move || pauses.forever().for_each(pause)).map(drop)
    };
    catch().map_err(|error| Failure::cannot("catch signals", error))?;
    Ok(stop)
}

/// Stops the players and then the referee, and wakes the players when the referee wakes.
fn pause(signal: i32) {
    let supervisors = supervisors();
    let tell_players = |signal| supervisors.iter().for_each(|&root| ProcessTree::below(root).signal(signal));
    // The second pass gets any process that was being started during the first.
    tell_players(Signal::STOP);
    tell_players(Signal::STOP);
    let _ = signal_hook::low_level::emulate_default_handler(signal);
    tell_players(Signal::CONT);
}
