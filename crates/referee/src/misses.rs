//! Where a game's misses went.

use crate::boards::board::Board;
use crate::game::{Game, Reply};
use grid::{Cell, Shape};
use serde::{Deserialize, Serialize};
use std::ops::Add;

/// Why a turn damaged nothing. Where two apply, the later counts. `replay.js` has the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MissCause {
    OpenWater = 1,
    /// Had that ship been sunk first, the shot would have been spared.
    BesideShip = 2,
    /// No ship can lie there.
    BesideWreck = 3,
    Repeat = 4,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct MissCounts {
    pub open_water: u64,
    pub beside_ship: u64,
    pub beside_wreck: u64,
    pub repeats: u64,
}

impl Add for MissCounts {
    type Output = MissCounts;

    fn add(self, other: MissCounts) -> MissCounts {
        MissCounts {
            open_water: self.open_water + other.open_water,
            beside_ship: self.beside_ship + other.beside_ship,
            beside_wreck: self.beside_wreck + other.beside_wreck,
            repeats: self.repeats + other.repeats,
        }
    }
}

/// A game that tells the cause of each miss.
pub(crate) struct AnalysedGame {
    game: Game,
    shape: Shape,
    /// What a shot at each cell would be now: `None` for a part of a ship that is intact.
    causes: Vec<Option<MissCause>>,
    /// The cells of ships that are hit and afloat.
    is_hit: Vec<bool>,
    counts: MissCounts,
}

impl AnalysedGame {
    pub fn new(board: &Board) -> AnalysedGame {
        let shape = board.shape();
        let mut causes = vec![Some(MissCause::OpenWater); shape.area()];
        for ship in board.ships() {
            let beside = ship.cells().flat_map(|cell| shape.neighbours(cell));
            beside.for_each(|cell| causes[shape.index(cell)] = Some(MissCause::BesideShip));
            ship.cells().for_each(|cell| causes[shape.index(cell)] = None);
        }
        AnalysedGame {
            game: Game::new(board),
            shape,
            causes,
            is_hit: vec![false; shape.area()],
            counts: MissCounts::default(),
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn counts(&self) -> MissCounts {
        self.counts
    }

    pub fn shoot(&mut self, cell: Cell) -> (Reply, Option<MissCause>) {
        let reply = self.game.shoot(cell);
        let index = self.shape.index(cell);
        let cause = self.causes[index].replace(MissCause::Repeat);
        match cause {
            Some(MissCause::OpenWater) => self.counts.open_water += 1,
            Some(MissCause::BesideShip) => self.counts.beside_ship += 1,
            Some(MissCause::BesideWreck) => self.counts.beside_wreck += 1,
            Some(MissCause::Repeat) => self.counts.repeats += 1,
            None if reply == Reply::Sunk => self.mark_wreck(cell),
            None => self.is_hit[index] = true,
        }
        (reply, cause)
    }

    fn mark_wreck(&mut self, part: Cell) {
        for near in self.shape.neighbours(part) {
            let index = self.shape.index(near);
            self.causes[index] = self.causes[index].max(Some(MissCause::BesideWreck));
            if std::mem::take(&mut self.is_hit[index]) {
                self.mark_wreck(near);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Generator, Placement};

    #[test]
    fn each_cause_follows_its_definition() {
        let shape = Shape { rows: 6, cols: 7 };
        let mut generator = Generator::new(1, Placement::Uniform);
        for _ in 0..100 {
            let board = generator.board(shape, [2, 1, 1, 1, 0]).unwrap();
            let mut game = AnalysedGame::new(&board);
            let mut shots = Vec::new();
            for _ in 0..120 {
                let cell = shape.cell(generator.below(shape.area()));
                let beside = || {
                    board
                        .ships()
                        .filter(|ship| ship.cells().any(|part| shape.neighbours(part).any(|near| near == cell)))
                };
                let expected = match () {
                    _ if shots.contains(&cell) => Some(MissCause::Repeat),
                    _ if board.ships().any(|ship| ship.cells().any(|part| part == cell)) => None,
                    _ if beside().any(|ship| ship.cells().all(|part| shots.contains(&part))) => {
                        Some(MissCause::BesideWreck)
                    }
                    _ if beside().count() > 0 => Some(MissCause::BesideShip),
                    _ => Some(MissCause::OpenWater),
                };
                assert_eq!(game.shoot(cell).1, expected);
                shots.push(cell);
            }
            let MissCounts { open_water, beside_ship, beside_wreck, repeats } = game.counts();
            assert_eq!(open_water + beside_ship + beside_wreck + repeats, game.game().misses());
        }
    }
}
