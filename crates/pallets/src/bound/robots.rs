//! A lower bound for a plan with robots, which counts driving and lifting. It is tested against an exact optimum.

use super::{departures_at_doors, fewest_moves};
use crate::floor::Square;
use crate::plan::Cost;
use crate::position::Start;
use crate::rules::Step;
use itertools::Itertools;

pub fn lower_bound(start: &Start) -> Cost {
    let floor = start.floor();
    let robots = start.store.robot_squares().into_iter().filter(|&square| floor.contains(square)).collect_vec();
    let timing = start.store.timing();
    // The lifting and the setting down of one carry.
    let lifts = 2 * timing.lift as usize;
    // All robots start along the columns, so one has to turn before a pallet can leave its own.
    let turning = |place: Square| match floor.doors().iter().map(|&door| floor.spans(place, door)[0]).min() {
        None | Some(0) => 0,
        Some(columns) => timing.turn as usize + lifts + columns,
    };
    let far = start.waiting().filter(|&place| !floor.is_door(place)).count();
    let arrival = |place: Square| match robots.iter().map(|&robot| floor.gap(robot, place)).min() {
        Some(drive) if !floor.is_door(place) => (drive + lifts + floor.distance(place)).max(turning(place)) as Step,
        _ => 0,
    };
    let mut departures = departures_at_doors(start, start.waiting().map(arrival).collect())
        .into_iter()
        .map(|step| step as usize)
        .collect_vec();
    // A robot drives toward the doors no farther than it has driven away, beyond where it began.
    let moves = fewest_moves(start);
    let distances_at_start: usize = robots.iter().map(|&robot| floor.distance(robot)).sum();
    let drives = moves.max((2 * start.total_distance()).saturating_sub(distances_at_start));
    if let Some(last) = departures.last_mut() {
        *last = (drives + lifts * far).div_ceil(robots.len().max(1)).max(*last);
    }
    Cost { objective: start.rules().goal.of(departures.into_iter()), moves }
}
