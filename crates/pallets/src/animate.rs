//! Turns a plan into a page that plays it.

use crate::check::{replay, Rejection, Replay};
use crate::instance::Instance;
use crate::plan::Move;
use crate::rules::Order;
use grid::InputError;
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
    let (page, replay) = page_up_to_fault(instance, plan, title).map_err(Rejection::Unreadable)?;
    replay.verdict().map(|_| page)
}

/// A move is four letters from `?` on, a number in base 64: eight times its cell from 1, plus four if it joins the step of
/// the move before, plus its heading. A step that moves nothing is the number 0.
fn add_step(letters: &mut String, step: &[Move]) {
    let codes = step
        .iter()
        .enumerate()
        .map(|(index, made)| made.cell << 3 | usize::from(index > 0) << 2 | made.heading as usize);
    for code in codes.chain(step.is_empty().then_some(0)) {
        letters.extend([18, 12, 6, 0].map(|shift| char::from(b'?' + (code >> shift & 63) as u8)));
    }
}

/// The page of any plan that can be read. An invalid one plays up to its fault, which is marked.
pub(crate) fn page_up_to_fault(
    instance: &Instance,
    plan: impl Read,
    title: &str,
) -> Result<(String, Replay), InputError> {
    let mut letters = String::new();
    let replay = replay(instance, plan, MOST_MOVES, |step| add_step(&mut letters, step))?;
    let Instance { shape, requests, empty, doors, .. } = instance;
    let fault = replay.fault.as_ref();
    let data = context! {
        rows => shape.rows,
        cols => shape.cols,
        requests,
        empty,
        doors,
        anyOrder => instance.rules.order == Order::Any,
        hasSteps => instance.has_steps(),
        steps => replay.steps,
        moves => replay.moves,
        illegalCell => fault.and_then(|fault| fault.cells.first()),
    };
    let style = [grid::page::STYLE, include_str!("../page/animation.css")].concat();
    let script = grid::page::join_scripts(&[
        include_str!("../page/store.js"),
        include_str!("../page/tiles.js"),
        include_str!("../page/captions.js"),
        include_str!("../page/animation.js"),
    ]);
    let values = context! { title, fault => fault.map(|fault| &fault.cause), data, letters, style, script };
    let mut environment = Environment::new();
    environment.add_template("controls.html", grid::page::CONTROLS).expect("the built-in template is valid");
    let page = environment.render_named_str("animation.html", include_str!("../page/animation.html"), values);
    Ok((page.expect("the built-in template is valid"), replay))
}
