//! Which orders can be served at all.
//!
//! Moves can be undone, and a departure only adds a hole. So serving a pallet comes to turning its first cell into a
//! hole, and never spoils the rest of the order.

use super::names::describe;
use super::Instance;
use crate::floor::{Floor, Square};
use crate::robots::{staffing, Staffing};
use crate::rules::Order;
use itertools::Itertools;
use std::fmt;

/// An order that no plan can serve. It says which pallet can't come out, and where it sticks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Impossible {
    cause: String,
    /// It is not if robots fill every cell. The planner then has no plan, but there may be one.
    pub is_proven: bool,
}

impl fmt::Display for Impossible {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Impossible {}

/// A pallet, and the square past which it can't get.
pub(crate) type Stuck = (Square, Square);

/// Where the order is free, puts off each pallet until it can leave.
pub(crate) fn put_in_possible_order(
    floor: &Floor,
    mut holes: impl Iterator<Item = Square>,
    places: &mut [Square],
    order: Order,
) -> Result<(), Stuck> {
    let Some(exits) = floor.exits() else {
        let can_start = holes.next().is_some() || order.due(places).iter().any(|&place| floor.is_door(place));
        return places.first().filter(|_| !can_start).map_or(Ok(()), |&place| Err((place, place)));
    };
    let mut counts = exits.cuts.count(holes);
    let mut served = 0;
    while served < places.len() {
        let before = served;
        for index in before..places.len() {
            if (order == Order::Any || index == served) && exits.find(floor, &counts, places[index]).is_some() {
                exits.cuts.add(&mut counts, places[index], 1);
                places.swap(served, index);
                served += 1;
            }
        }
        if served == before {
            return Err((places[served], exits.sticks_at(floor, &counts, places[served]).unwrap_or(places[served])));
        }
    }
    Ok(())
}

impl Instance {
    /// Says at once whether any plan serves the order.
    pub fn check_possible(&self) -> Result<(), Impossible> {
        let floor = self.floor();
        let impossible = |pallet: Square, cause: String| {
            let cause = format!(
                "impossible order: pallet {} cannot come out, since {cause}",
                self.name_of(floor.index(pallet))
            );
            Impossible { cause, is_proven: true }
        };
        let mut places = self.requests.iter().map(|&cell| floor.square(cell)).collect_vec();
        if let Some(&walled_in) = places.iter().find(|&&place| !floor.contains(place)) {
            return Err(impossible(walled_in, "no way leads from it to a door".into()));
        }
        if self.rules.order == Order::Any {
            places.sort_by_key(|&place| floor.distance(place));
        }
        let holes = self.empty.iter().map(|&cell| floor.square(cell)).filter(|&hole| floor.contains(hole));
        put_in_possible_order(&floor, holes, &mut places, self.rules.order).map_err(|(pallet, square)| {
            impossible(
                pallet,
                format!(
                    "it sticks at {}, where no empty cell can get ahead of it",
                    describe(self.shape, floor.index(square))
                ),
            )
        })?;
        let staffing = staffing(&floor, self.robots.iter().map(|&cell| floor.square(cell)).collect());
        let without = |kind: Staffing| {
            places.iter().find(|&&place| self.rules.has_robots() && !floor.is_door(place) && staffing(place) == kind)
        };
        match (without(Staffing::NoRobot), without(Staffing::EveryCell)) {
            (Some(&pallet), _) => Err(impossible(pallet, "no robot can reach it".into())),
            (_, Some(_)) => {
                let cause =
                    "no plan: a robot stands on every cell, so none can give way to another; take one out".into();
                Err(Impossible { cause, is_proven: false })
            }
            _ => Ok(()),
        }
    }
}
