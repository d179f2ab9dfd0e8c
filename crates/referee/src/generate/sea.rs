//! A layout under construction.

use crate::board::{Board, Ship};
use grid::{Cell, Shape};

pub(super) struct Sea {
    shape: Shape,
    /// With an empty border, so that every cell has four neighbours.
    occupied: Vec<bool>,
    ships: Vec<Ship>,
}

impl Sea {
    pub fn new(shape: Shape) -> Sea {
        Sea { shape, occupied: vec![false; (shape.rows + 2) * (shape.cols + 2)], ships: Vec::new() }
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn ship_count(&self) -> usize {
        self.ships.len()
    }

    pub fn into_board(self) -> Board {
        Board::new(self.shape, self.ships)
    }

    fn index(&self, cell: Cell) -> usize {
        (cell.row + 1) * (self.shape.cols + 2) + cell.col + 1
    }

    fn admits(&self, ship: Ship) -> bool {
        let (taken, width) = (&self.occupied, self.shape.cols + 2);
        let alone = |at: usize| !(taken[at] | taken[at - 1] | taken[at + 1] | taken[at - width] | taken[at + width]);
        self.shape.contains(ship.bow)
            && self.shape.contains(ship.part(ship.size - 1))
            && ship.cells().all(|cell| alone(self.index(cell)))
    }

    /// Every place that a ship of this size could still take.
    pub fn places(&self, size: usize) -> Vec<Ship> {
        let ships = self.shape.cells().flat_map(|bow| [false, true].map(|vertical| Ship { bow, size, vertical }));
        ships.filter(|&ship| self.admits(ship)).collect()
    }

    fn paint(&mut self, ship: Ship, occupied: bool) {
        for cell in ship.cells() {
            let index = self.index(cell);
            self.occupied[index] = occupied;
        }
    }

    pub fn launch(&mut self, ship: Ship) {
        self.paint(ship, true);
        self.ships.push(ship);
    }

    pub fn try_launch(&mut self, ship: Ship) -> bool {
        let admitted = self.admits(ship);
        if admitted {
            self.launch(ship);
        }
        admitted
    }

    pub fn lift(&mut self, which: usize) -> Ship {
        let ship = self.ships.swap_remove(which);
        self.paint(ship, false);
        ship
    }

    pub fn clear(&mut self) {
        while !self.ships.is_empty() {
            self.lift(0);
        }
    }

    pub fn mirror(&mut self, rows: bool, cols: bool) {
        let ships = self.ships.clone();
        self.clear();
        for ship in ships {
            let stern = ship.part(ship.size - 1);
            let row = if rows { self.shape.rows - 1 - stern.row } else { ship.bow.row };
            let col = if cols { self.shape.cols - 1 - stern.col } else { ship.bow.col };
            self.launch(Ship { bow: Cell { row, col }, ..ship });
        }
    }
}
