//! The cheapest way through pallets and holes, by A* over squares and the axis along which they are entered.

use super::layout::{Content, Layout};
use crate::floor::{Axis, Floor, Slide, Square, SquareMap};
use crate::rules::Step;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// What a search looks for. Costs are in steps, and none is negative.
pub trait Terrain {
    /// `None` if the way can't lead through this square.
    fn enter(&self, square: Square) -> Option<f32>;

    /// `None` if the way can't end on this square.
    fn end(&self, square: Square) -> Option<f32>;

    /// The cells that are left to go from here, at least.
    fn ahead(&self, _: Square) -> usize {
        0
    }
}

/// What counts beside the squares.
#[derive(Clone, Copy)]
pub struct Tolls {
    pub turn: f32,
    pub straight: f32,
    /// For each step that the way has to wait for a square, after the step `from`.
    pub delay: f32,
    pub from: Step,
    /// For each cell ahead.
    pub pace: f32,
    /// No way may cost more.
    pub limit: f32,
}

#[derive(Clone, Copy)]
struct Label {
    square: Square,
    axis: Option<Axis>,
    cost: f32,
    wait: Step,
    parent: Option<u32>,
}

pub struct Ways {
    labels: Vec<Label>,
    open: BinaryHeap<Reverse<(u32, u32)>>,
    /// By axis, the search that last came to a square, and its least key there.
    visits: SquareMap<[(u32, u32); 2]>,
    search: u32,
    /// Where a square is in the way that was found, if it is.
    indexes: SquareMap<u32>,
    pub labels_made: usize,
}

impl Ways {
    pub fn new(floor: &Floor) -> Ways {
        Ways {
            labels: Vec::new(),
            open: BinaryHeap::new(),
            visits: floor.map([(0, 0); 2]),
            search: 0,
            indexes: floor.map(0),
            labels_made: 0,
        }
    }

    /// From its end back to one of the sources, each of which has a cost of its own.
    pub fn cheapest(
        &mut self,
        layout: &Layout,
        sources: impl IntoIterator<Item = (Square, f32)>,
        terrain: &impl Terrain,
        mut tolls: Tolls,
    ) -> Option<Vec<Square>> {
        self.search = self.search.wrapping_add(1);
        self.labels.clear();
        self.open.clear();
        for (square, cost) in sources {
            self.add(Label { square, axis: None, cost, wait: 0, parent: None }, layout, terrain, &tolls);
        }
        let mut best = None;
        while let Some(Reverse((key, index))) = self.open.pop().filter(|own| f32::from_bits(own.0 .0) < tolls.limit) {
            let label = self.labels[index as usize];
            let least = &mut self.visits[label.square][slot(label, &tolls)].1;
            if *least < key {
                continue;
            }
            // The pace overestimates, so without this a square would be searched from again and again.
            *least = 0;
            let total = terrain.end(label.square).map_or(f32::INFINITY, |cost| cost + f32::from_bits(key));
            if total < tolls.limit {
                tolls.limit = total;
                best = Some(label);
            }
            let behind = label.parent.map(|parent| self.labels[parent as usize].square);
            for square in layout.floor.around(label.square) {
                let is_open = Some(square) != behind && layout.content(square) != Content::Wall;
                let Some(cost) = is_open.then(|| terrain.enter(square)).flatten() else { continue };
                let axis = Slide::new(label.square, square).axis();
                let bend = label.axis.map_or(0.0, |before| if before == axis { tolls.straight } else { tolls.turn });
                let next =
                    Label { square, axis: Some(axis), cost: label.cost + cost + bend, parent: Some(index), ..label };
                self.add(next, layout, terrain, &tolls);
            }
        }
        self.labels_made += self.labels.len();
        let way = std::iter::successors(Some(best?), |label| Some(self.labels[label.parent? as usize]));
        let mut squares = Vec::new();
        for Label { square, .. } in way {
            // To spare a toll, a way may go round a circle. That is cut out.
            let index = self.indexes[square] as usize;
            squares.truncate(if squares.get(index) == Some(&square) { index } else { squares.len() });
            self.indexes[square] = squares.len() as u32;
            squares.push(square);
        }
        Some(squares)
    }

    fn add(&mut self, mut label: Label, layout: &Layout, terrain: &impl Terrain, tolls: &Tolls) {
        let ahead = terrain.ahead(label.square);
        label.wait = label.wait.max(layout.ready[label.square].saturating_sub(tolls.from + ahead as Step));
        // The bits of a float that is not negative rise with it.
        let key = (label.cost + tolls.delay * label.wait as f32 + tolls.pace * ahead as f32).to_bits();
        let visit = &mut self.visits[label.square][slot(label, tolls)];
        let is_better = visit.0 != self.search || key < visit.1;
        if is_better && f32::from_bits(key) < tolls.limit {
            *visit = (self.search, key);
            self.open.push(Reverse((key, self.labels.len() as u32)));
            self.labels.push(label);
        }
    }
}

/// Where the axis costs nothing, one label for a square is enough.
fn slot(label: Label, tolls: &Tolls) -> Axis {
    label.axis.filter(|_| tolls.turn != tolls.straight).unwrap_or_default()
}
