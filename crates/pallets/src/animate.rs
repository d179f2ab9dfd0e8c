//! Turns a plan, or a simulated day, into a page that plays it.

use crate::check::{replay, Fault, Rejection, Replay};
use crate::instance::Instance;
use crate::plan::Move;
use crate::rules::Order;
use fxhash::FxHashSet;
use grid::InputError;
use minijinja::{context, Environment, Value};
use serde::Serialize;
use std::io::Read;

/// A page holds the whole plan, so it has a limit that the checker has not.
const MOST_MOVES: u64 = 20_000_000;
const LETTERS_PER_MOVE: usize = 4;

/// The steps as `store.js` reads them.
///
/// A move is four letters from `?` on, a number in base 64: eight times its cell from 1, plus four if it joins the step of
/// the move before, plus its heading. A step that moves nothing is the number 0.
#[derive(Default)]
pub(crate) struct Steps {
    letters: String,
    pub count: u64,
}

impl Steps {
    pub fn push(&mut self, step: &[Move]) {
        let code = |(index, made): (usize, &Move)| made.cell << 3 | usize::from(index > 0) << 2 | made.heading as usize;
        for code in step.iter().enumerate().map(code).chain(step.is_empty().then_some(0)) {
            self.letters.extend([18, 12, 6, 0].map(|shift| char::from(b'?' + (code >> shift & 63) as u8)));
        }
        self.count += 1;
    }

    /// A step that moves nothing counts as one.
    pub fn moves(&self) -> usize {
        self.letters.len() / LETTERS_PER_MOVE
    }
}

/// Cells count from 1.
#[derive(Serialize)]
pub(crate) struct Request {
    pub pallet: usize,
    pub arrival: u64,
    /// `None` if the steps end before it is served.
    pub step: Option<u64>,
    pub door: Option<usize>,
}

pub(crate) struct Page<'a> {
    pub title: &'a str,
    pub instance: &'a Instance,
    pub steps: Steps,
    /// In the order in which they are served.
    pub requests: Vec<Request>,
    pub fault: Option<&'a Fault>,
    /// What `results.html` shows of a simulation.
    pub results: Option<Value>,
}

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

/// The page of any plan that can be read. An invalid one plays up to its fault, which is marked.
pub(crate) fn page_up_to_fault(
    instance: &Instance,
    plan: impl Read,
    title: &str,
) -> Result<(String, Replay), InputError> {
    let mut steps = Steps::default();
    let replay = replay(instance, plan, MOST_MOVES, |step| steps.push(step))?;
    let served = replay.departures.iter().map(|left| Request {
        pallet: left.pallet,
        arrival: 0,
        step: Some(left.step),
        door: Some(left.door),
    });
    let gone: FxHashSet<usize> = replay.departures.iter().map(|left| left.pallet).collect();
    let unserved = instance.requests.iter().map(|cell| cell + 1).filter(|pallet| !gone.contains(pallet));
    let requests =
        served.chain(unserved.map(|pallet| Request { pallet, arrival: 0, step: None, door: None })).collect();
    let page = Page { title, instance, steps, requests, fault: replay.fault.as_ref(), results: None }.render();
    Ok((page, replay))
}

impl Page<'_> {
    pub fn render(self) -> String {
        let Page { title, instance, steps, requests, fault, results } = self;
        let Instance { shape, empty, doors, rules, .. } = instance;
        let data = context! {
                   rows => shape.rows,
                   cols => shape.cols,
                   requests,
                   empty,
                   doors,
                   anyOrder => rules.order == Order::Any || results.is_some(),
                   hasSteps => instance.has_steps(),
                   isLive => results.is_some(),
                   handling => rules.handling,
                   steps => steps.count,
                   hasIllegalStep => fault.is_some_and(|fault| fault.is_illegal_step),
        illegalCells => fault.map_or(&[][..], |fault| &fault.cells),
               };
        let style = [grid::page::STYLE, include_str!("../page/animation.css")].concat();
        let script = grid::page::join_scripts(&[
            include_str!("../page/store.js"),
            include_str!("../page/tiles.js"),
            include_str!("../page/captions.js"),
            include_str!("../page/departures.js"),
            include_str!("../page/animation.js"),
        ]);
        let values = context! { title, fault => fault.map(|fault| &fault.cause), data, letters => steps.letters, results, style, script };
        let mut environment = Environment::new();
        for (name, template) in
            [("controls.html", grid::page::CONTROLS), ("results.html", include_str!("../page/results.html"))]
        {
            environment.add_template(name, template).expect("the built-in template is valid");
        }
        let page = environment.render_named_str("animation.html", include_str!("../page/animation.html"), values);
        page.expect("the built-in template is valid")
    }
}
