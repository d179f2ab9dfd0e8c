//! Turns a plan into a page that plays it.

use crate::check::{replay, Rejection};
use crate::instance::Instance;
use minijinja::{context, Environment};
use std::io::Read;

/// A page holds the whole plan, so it has a limit that the checker has not.
const MOST_MOVES: u64 = 20_000_000;

/// One self-contained HTML page that animates a valid plan of up to 20 million moves.
///
/// ```
/// let instance = pallets::Instance::read("1 2 1".as_bytes()).unwrap();
/// let page = pallets::animate(&instance, "1E".as_bytes(), "<mine>").unwrap();
/// assert!(page.contains("&lt;mine&gt;"));
/// ```
pub fn animate(instance: &Instance, plan: impl Read, title: &str) -> Result<String, Rejection> {
    // A move is four letters from `?` on, a number in base 64: four times its cell plus its heading.
    let mut letters = String::new();
    let moves = replay(instance, plan, MOST_MOVES, |made| {
        let code = made.from() << 2 | made.heading() as usize;
        letters.extend([18, 12, 6, 0].map(|shift| char::from(b'?' + (code >> shift & 63) as u8)));
    })?;
    let data =
        context! { rows => instance.shape.rows, cols => instance.shape.cols, requests => instance.requests, moves };
    let (style, script) = (include_str!("../page/animation.css"), include_str!("../page/animation.js"));
    let page = include_str!("../page/animation.html");
    let filled =
        Environment::new().render_named_str("animation.html", page, context! { title, data, letters, style, script });
    Ok(filled.expect("the built-in template is valid"))
}
