//! A progress bar on standard error.

use indicatif::{ProgressBar, ProgressStyle};

const LENGTH: u64 = 1000;

/// With the function that tells it what share is done. It never goes back.
pub fn bar(template: &str) -> (ProgressBar, impl Fn(f64) + Send + Sync + 'static) {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ProgressBar::new(LENGTH).with_style(style);
    let shown = bar.clone();
    let progress = move |share: f64| {
        let position = 1 + (share * (LENGTH - 1) as f64) as u64;
        if position > shown.position() {
            shown.set_position(position);
        }
    };
    (bar, progress)
}
