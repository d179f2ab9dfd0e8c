//! Replays a plan by the rules. It shares no state with the planner, so each can catch the other out.

use crate::instance::Instance;
use crate::plan::{Move, Written};
use grid::{Heading, InputError, Tokens};
use std::fmt;
use std::io::Read;

/// Why a plan was not accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rejection {
    /// The text is no plan, or is past a limit.
    Unreadable(InputError),
    /// It makes an illegal move, or stops early. The text says where and how.
    Invalid(String),
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Rejection::Unreadable(error) => error.fmt(f),
            Rejection::Invalid(cause) => f.write_str(cause),
        }
    }
}

impl std::error::Error for Rejection {}

struct Store<'a> {
    instance: &'a Instance,
    /// Each pallet is known by its first cell.
    cells: Vec<Option<u32>>,
    served: usize,
}

impl Store<'_> {
    fn slide(&mut self, written: &Written) -> Result<Move, &'static str> {
        let shape = self.instance.shape;
        let from =
            written.number.checked_sub(1).filter(|&from| from < shape.area() as u64).ok_or("there is no such cell")?
                as usize;
        let pallet = self.cells[from].ok_or("that cell is empty")?;
        let free = |heading: Heading| {
            let to = shape.index(shape.step(shape.cell(from), heading)?);
            self.cells[to].is_none().then_some((heading, to))
        };
        let mut ways =
            Heading::ALL.into_iter().filter(|&way| written.heading.is_none_or(|asked| asked == way)).filter_map(free);
        let (heading, to) = match (ways.next(), ways.next()) {
            (Some(way), None) => way,
            (Some(_), Some(_)) => return Err("more than one way is free, so it needs a direction"),
            (None, _) if written.heading.is_some() => return Err("there is no free cell that way"),
            (None, _) => return Err("there is no free cell next to it"),
        };
        let leaves = to == self.instance.door() && self.instance.requests.get(self.served) == Some(&(pallet as usize));
        self.cells[from] = None;
        self.cells[to] = (!leaves).then_some(pallet);
        self.served += usize::from(leaves);
        Ok(Move::new(from, heading))
    }
}

/// Replays a plan, and returns its number of moves. Memory follows the store, not the plan.
///
/// ```
/// let instance = pallets::Instance::read("3 2 3".as_bytes()).unwrap();
/// assert_eq!(pallets::check(&instance, "04,03,05,06,04".as_bytes()), Ok(5));
/// let fault = pallets::check(&instance, "4 1".as_bytes()).unwrap_err();
/// assert_eq!(fault.to_string(), "line 1: move 2 (1) is illegal: there is no free cell next to it");
/// ```
pub fn check(instance: &Instance, plan: impl Read) -> Result<u64, Rejection> {
    replay(instance, plan, u64::MAX, |_| ())
}

pub(crate) fn replay(
    instance: &Instance,
    plan: impl Read,
    most_moves: u64,
    mut visit: impl FnMut(Move),
) -> Result<u64, Rejection> {
    let cells = (0..instance.door() as u32).map(Some).chain([None]).collect();
    let mut store = Store { instance, cells, served: 0 };
    let (mut tokens, mut moves) = (Tokens::new(plan).with_commas(), 0);
    while !tokens.at_end().map_err(Rejection::Unreadable)? {
        let written = Written::read(&mut tokens).map_err(Rejection::Unreadable)?;
        if moves == most_moves {
            return Err(Rejection::Unreadable(
                tokens.error(format!("the plan is past the limit of {most_moves} moves")),
            ));
        }
        moves += 1;
        let illegal = |why: &str| tokens.error(format!("move {moves} ({written}) is illegal: {why}")).to_string();
        visit(store.slide(&written).map_err(|why| Rejection::Invalid(illegal(why)))?);
    }
    let (served, wanted) = (store.served, instance.requests.len());
    match instance.requests.get(served) {
        None => Ok(moves),
        Some(next) => Err(Rejection::Invalid(format!(
            "the plan ends after {moves} moves with {served} of {wanted} pallets retrieved; pallet {} is due next",
            next + 1
        ))),
    }
}
