//! The chances of each reply to a shot, and how far they can be trusted.

use battleship::tuning::{Features, Placement, Position, Reply, Square};

/// Trust falls from 1 to 0 over this range of the crowding by other ships.
const SURE_CROWDING: f32 = 0.15;
const ROUGH_CROWDING: f32 = 0.35;

/// Water has the rest.
#[derive(Clone, Copy)]
pub struct Chances {
    pub hit: f32,
    pub sunk: f32,
}

impl Chances {
    pub fn of(self, reply: Reply) -> f32 {
        match reply {
            Reply::Water => 1.0 - self.hit - self.sunk,
            Reply::Hit => self.hit,
            Reply::Sunk => self.sunk,
        }
    }
}

/// By the player's own marginals. `target` holds the placements of the ship that is hit, if there is one.
pub fn estimate(position: &Position, features: &Features, target: &[Placement], square: Square) -> Chances {
    let marginals = features.marginals();
    let mut hit = 0.0;
    let mut sunk = 0.0;
    let mut elsewhere = 1.0;
    let mut target = target.to_vec();
    marginals.discount_target(position, &mut target);
    for placement in &target {
        if placement.covers(square) {
            let sinks = (0..placement.size)
                .map(|part| placement.square(part))
                .all(|part| part == square || position.is_shot(part));
            *(if sinks { &mut sunk } else { &mut hit }) += placement.chance;
        }
        if placement.covers(square) || position.neighbours(square).iter().any(|&near| placement.covers(near)) {
            elsewhere -= placement.chance;
        }
    }
    if !target.is_empty() {
        elsewhere *= 1.0 - 1.0 / position.ships_left() as f32;
    }
    let at = marginals.index(position.cell(square));
    let any = marginals.likely().cells.0[at];
    let single = if position.afloat(1) > 0 {
        marginals.of_size(1).discounted.cells.0[at] * marginals.of_size(1).normaliser * position.prior(1)
    } else {
        0.0
    };
    sunk += elsewhere * single / any.max(1.0);
    hit += elsewhere * (any - single) / any.max(1.0);
    Chances { hit, sunk }
}

/// From 0 to 1. The chances are exact for the last ship, and rough in a crowd.
pub fn trust(position: &Position) -> f32 {
    let crowding = position.crowding() * (1.0 - 1.0 / position.ships_left() as f32);
    ((ROUGH_CROWDING - crowding) / (ROUGH_CROWDING - SURE_CROWDING)).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use battleship::tuning::target_placements;
    use grid::{Cell, Shape};

    fn estimated(position: &Position, cell: Cell) -> Chances {
        let mut features = Features::default();
        features.refresh(position, 1.0);
        let target = if position.hits().is_empty() { Vec::new() } else { target_placements(position) };
        estimate(position, &features, &target, position.square(cell))
    }

    #[test]
    fn the_last_ships_chances_are_those_of_counting_its_placements() {
        let mut position = Position::new(Shape { rows: 3, cols: 4 }, [0, 1, 0, 0, 0]);
        let middle = Cell { row: 1, col: 1 };
        let hunting = estimated(&position, middle);
        assert!((hunting.hit - 4.0 / 17.0).abs() < 0.002, "{}", hunting.hit);
        assert_eq!(hunting.sunk, 0.0);
        position.record(position.square(middle), Reply::Hit);
        let targeting = estimated(&position, Cell { row: 1, col: 2 });
        assert!((targeting.sunk - 0.25).abs() < 0.002, "{}", targeting.sunk);
        assert!(targeting.hit.abs() < 0.002, "{}", targeting.hit);
    }

    #[test]
    fn a_lone_ship_is_trusted_in_any_crowding_and_a_jammed_fleet_is_not() {
        let trust_of = |side: usize, fleet| trust(&Position::new(Shape { rows: side, cols: side }, fleet));
        assert_eq!(trust_of(3, [0, 0, 1, 0, 0]), 1.0);
        assert_eq!(trust_of(30, [0, 1, 2, 1, 1]), 1.0);
        assert!((0.1..0.9).contains(&trust_of(10, [0, 1, 2, 1, 1])));
        assert_eq!(trust_of(10, [0, 18, 0, 0, 0]), 0.0);
    }
}
