//! Turns a plan, or a simulated day, into a page that plays it.

use crate::check::{visit_steps, Fault, Rejection, Replay};
use crate::instance::Instance;
use crate::plan::{letters, Departure, Move};
use crate::rules::{Command, Order};
use crate::store::Kind;
use fxhash::FxHashSet;
use grid::InputError;
use minijinja::{context, Environment, Value};
use serde::Serialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::io::Read;

/// A page holds the whole plan, so it has a limit that the checker has not.
const MOST_MOVES: u64 = 20_000_000;
const LETTERS_PER_MOVE: usize = 4;

/// The steps as `store.js` reads them.
///
/// A move is four letters from `?` on, a number in base 64: eight times its cell from 1, plus four if it joins the step of
/// the move before, plus its heading. A step that moves nothing is the number 0.
#[derive(Default, Serialize)]
pub(crate) struct Steps {
    letters: String,
    /// Those of the robots, as a plan has them, with no line ends.
    commands: String,
    pub count: u64,
}

impl Steps {
    pub fn push(&mut self, step: &[Move], commands: &[Command]) {
        self.commands += &letters(commands);
        let code = |(index, made): (usize, &Move)| made.cell << 3 | usize::from(index > 0) << 2 | made.heading as usize;
        for code in step.iter().enumerate().map(code).chain(step.is_empty().then_some(0)) {
            self.letters.extend([18, 12, 6, 0].map(|shift| char::from(b'?' + (code >> shift & 63) as u8)));
        }
        self.count += 1;
    }

    /// A step that moves nothing counts as one, and so do four commands.
    pub fn moves(&self) -> usize {
        (self.letters.len() + self.commands.len()) / LETTERS_PER_MOVE
    }
}

/// Cells count from 1, and so do pallets: by their first cells, and past the last for those that enter.
#[derive(Serialize)]
pub(crate) struct Request {
    pub pallet: usize,
    pub kind: Kind,
    pub arrival: u64,
    /// These are `None` if the steps end before it is served. Its pallet is handled `until` that step.
    pub step: Option<u64>,
    pub until: Option<u64>,
    pub door: Option<usize>,
}

/// One plan or one day, as `plan.js` describes it. Cells count from 0.
#[derive(Default, Serialize)]
pub(crate) struct Run {
    pub empty: Vec<usize>,
    pub robots: Vec<usize>,
    /// By pallet, from 0.
    pub labels: BTreeMap<usize, String>,
    pub steps: Steps,
    /// Where idle steps are left out: from so many steps of the page on, so many have been left out in all.
    pub skips: Vec<(u64, u64)>,
    /// In the order in which they are served.
    pub requests: Vec<Request>,
}

impl Run {
    pub fn new(instance: &Instance) -> Run {
        Run {
            empty: instance.empty.clone(),
            robots: instance.robots.clone(),
            labels: instance.labels.clone(),
            ..Run::default()
        }
    }
}

/// As `clock.js` describes it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Clock {
    pub seconds: f64,
    pub times: Vec<(u64, i64)>,
    pub has_dates: bool,
}

pub(crate) struct Page<'a> {
    pub title: &'a str,
    /// For what all the runs share.
    pub instance: &'a Instance,
    pub runs: Vec<Run>,
    pub fault: Option<&'a Fault>,
    pub clock: Option<Clock>,
    /// What `results.html` or `designs.html` shows of a simulation.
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
    let (page, replay) = animate_up_to_fault(instance, plan, title).map_err(Rejection::Unreadable)?;
    replay.verdict().map(|_| page)
}

/// The page of any plan that can be read. An invalid one plays up to its fault, which is marked.
pub fn animate_up_to_fault(instance: &Instance, plan: impl Read, title: &str) -> Result<(String, Replay), InputError> {
    let mut run = Run::new(instance);
    let replay = visit_steps(instance, plan, MOST_MOVES, |moves, commands| run.steps.push(moves, commands))?;
    let request = |pallet: usize, left: Option<&Departure>| Request {
        pallet,
        kind: Kind::Ship,
        arrival: 0,
        step: left.map(|left| left.step),
        until: left.map(|left| left.step + u64::from(instance.rules.handling)),
        door: left.map(|left| left.door),
    };
    let gone: FxHashSet<usize> = replay.departures.iter().map(|left| left.pallet).collect();
    let unserved = instance.requests.iter().map(|cell| cell + 1).filter(|pallet| !gone.contains(pallet));
    run.requests.extend(replay.departures.iter().map(|left| request(left.pallet, Some(left))));
    run.requests.extend(unserved.map(|pallet| request(pallet, None)));
    let page =
        Page { title, instance, runs: vec![run], fault: replay.fault.as_ref(), clock: None, results: None }.render();
    Ok((page, replay))
}

impl Page<'_> {
    pub fn render(self) -> String {
        let Page { title, instance, runs, fault, clock, results } = self;
        let Instance { shape, doors, walls, inbound, rules, .. } = instance;
        let timing = rules.motion.timing().unwrap_or_default();
        let data = json!({
            "rows": shape.rows,
            "cols": shape.cols,
            "doors": doors,
            "walls": walls,
            "inbound": inbound,
            "anyOrder": rules.order == Order::Any || results.is_some(),
            "hasSteps": instance.has_steps(),
            "isLive": results.is_some(),
            "clock": clock,
            "handling": rules.handling,
            "lift": timing.lift,
            "turn": timing.turn,
            "hasIllegalStep": fault.is_some_and(|fault| fault.is_illegal_step),
            "illegalCells": fault.map_or(&[][..], |fault| &fault.cells),
        });
        // Only `<` could end the script element that holds the data, and JSON has it inside strings alone.
        let runs = serde_json::to_string(&runs).expect("a number is a key too").replace('<', "\\u003c");
        let style = [grid::page::STYLE, include_str!("../page/animation.css")].concat();
        let script = grid::page::join_scripts(&[
            include_str!("../page/plan.js"),
            include_str!("../page/clock.js"),
            include_str!("../page/robots.js"),
            include_str!("../page/store.js"),
            include_str!("../page/tiles.js"),
            include_str!("../page/captions.js"),
            include_str!("../page/departures.js"),
            include_str!("../page/legend.js"),
            include_str!("../page/runs.js"),
            include_str!("../page/animation.js"),
        ]);
        let values = context! { title, fault => fault.map(|fault| &fault.cause), data, runs, results, style, script };
        let mut environment = Environment::new();
        for (name, template) in [
            ("controls.html", grid::page::CONTROLS),
            ("results.html", include_str!("../page/results.html")),
            ("designs.html", include_str!("../page/designs.html")),
        ] {
            environment.add_template(name, template).expect("the built-in template is valid");
        }
        let page = environment.render_named_str("animation.html", include_str!("../page/animation.html"), values);
        page.expect("the built-in template is valid")
    }
}
