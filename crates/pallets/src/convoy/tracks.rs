//! The tree, cell by cell: for each cell on it, the next one toward the door.

use super::topology::{Point, Topology};
use crate::position::{Position, Square};

/// What the tree knows of a square.
#[derive(Clone, Copy)]
struct Track {
    onward: Option<u32>,
    /// The earliest pallet that is on this square or will pass it. Where there is none, the length of the order.
    earliest: u32,
}

#[derive(Clone)]
pub struct Tracks {
    tracks: Vec<Track>,
    /// The squares on the tree, so that clearing costs no more than laying.
    laid: Vec<Square>,
    requests: u32,
}

impl Tracks {
    pub fn new(position: &Position) -> Tracks {
        let requests = position.requests() as u32;
        Tracks {
            tracks: vec![Track { onward: None, earliest: requests }; position.cells.len()],
            laid: Vec::new(),
            requests,
        }
    }

    pub fn onward(&self, square: Square) -> Option<Square> {
        self.tracks[square].onward.map(|onward| onward as Square)
    }

    pub fn earliest(&self, square: Square) -> u32 {
        self.tracks[square].earliest
    }

    /// The square from which the earliest pallet comes to this one.
    pub fn feeder(&self, position: &Position, square: Square) -> Option<Square> {
        let feeds = |&near: &Square| self.onward(near) == Some(square) && self.earliest(near) == self.earliest(square);
        position.around(square).into_iter().find(feeds)
    }

    /// Lays each edge as a staircase.
    ///
    /// After a convoy's step, the hole gets back from its tail to its front without a detour only if the tail's last
    /// step and the head's next one are on different axes. So each step prefers to differ from the one that lies a
    /// convoy's length before it.
    pub fn lay(&mut self, topology: &Topology, position: &Position) {
        let none = Track { onward: None, earliest: self.requests };
        self.laid.drain(..).chain([position.door]).for_each(|square| self.tracks[square] = none);
        let square_of = |point: Point| position.door - point.down as usize * position.width - point.across as usize;
        // For each node: whether each step was down, from its farthest heavy leaf to its parent.
        let mut trails: Vec<Vec<bool>> = vec![Vec::new(); topology.nodes().len()];
        for index in topology.post_order() {
            let (node, goal) = (topology.nodes()[index], topology.goal(index));
            let heavier = node
                .children
                .and_then(|children| children.into_iter().max_by_key(|&child| (topology.nodes()[child].load, child)));
            let mut trail = heavier.map_or(Vec::new(), |child| std::mem::take(&mut trails[child]));
            let (mut at, mut step) = (node.point, 0);
            while at != goal && self.onward(square_of(at)).is_none() {
                let (square, down, across) = (square_of(at), at.down - goal.down, at.across - goal.across);
                let earlier = trail.len().checked_sub(node.load).map(|earlier| trail[earlier]);
                let wants_down = earlier.map_or(down > across, |was_down| !was_down) != (node.odd_step == Some(step));
                let [is_east_taken, is_south_taken] = [1, position.width].map(|by| position.is_wanted(square + by));
                let is_down = match () {
                    _ if down == 0 || across == 0 => across == 0,
                    _ if is_east_taken != is_south_taken => is_east_taken,
                    _ => wants_down,
                };
                self.link(square, square + if is_down { position.width } else { 1 });
                at = Point { down: at.down - i32::from(is_down), across: at.across - i32::from(!is_down) };
                trail.push(is_down);
                step += 1;
            }
            trails[index] = trail;
        }
        position.places[..position.requests()].iter().for_each(|&place| self.update(position, place as Square));
    }

    fn link(&mut self, square: Square, onward: Square) {
        self.tracks[square].onward = Some(onward as u32);
        self.laid.push(square);
    }

    /// Takes in that a wanted pallet has moved. One that was pushed off the tree gets a track back to it.
    pub fn follow(&mut self, position: &Position, from: Square, to: Square) {
        if self.onward(to).is_none() && to != position.door {
            let is_on_tree = |&near: &Square| self.earliest(near) < self.requests;
            self.link(to, [to + 1, to + position.width].into_iter().find(is_on_tree).unwrap_or(from));
        }
        self.update(position, to);
        self.update(position, from);
    }

    fn update(&mut self, position: &Position, from: Square) {
        let mut next = Some(from);
        while let Some(square) = next {
            let feeders = position.around(square).into_iter().filter(|&near| self.onward(near) == Some(square));
            let earliest =
                feeders.map(|near| self.earliest(near)).fold(position.cells[square].min(self.requests), u32::min);
            let has_changed = std::mem::replace(&mut self.tracks[square].earliest, earliest) != earliest;
            next = self.onward(square).filter(|_| has_changed);
        }
    }
}
