//! Ctrl-C.

use pallets::Canceller;
use std::time::{Duration, Instant};

/// What shells report after Ctrl-C.
pub const INTERRUPTED: u8 = 130;
/// Interrupts closer than this count as one, since `timeout` sends two.
const ONE_INTERRUPT: Duration = Duration::from_secs(1);

/// The first Ctrl-C cancels. A later one ends the program, should the rest take long.
pub fn cancel_on_interrupt() -> Canceller {
    let canceller = Canceller::default();
    let handlers = canceller.clone();
    let mut first: Option<Instant> = None;
    // This fails where the signal is ignored, and there it should stay so.
    let _ = ctrlc::try_set_handler(move || {
        handlers.cancel();
        if first.get_or_insert_with(Instant::now).elapsed() > ONE_INTERRUPT {
            std::process::exit(INTERRUPTED.into());
        }
    });
    canceller
}
