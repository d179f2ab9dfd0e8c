//! The trees, cell by cell: for each cell on one, the next cell toward its door.

use super::topology::{Node, Topology};
use crate::floor::{Axis, Floor, Slide, Square, SquareMap};
use crate::position::{Position, Rank};

const WORK_PER_SQUARE: u64 = 8;

/// What the trees know of a square.
#[derive(Clone, Copy, Default)]
struct Track {
    onward: Option<Square>,
    /// The earliest pallet that is on this square or will pass it.
    earliest: Option<Rank>,
}

#[derive(Clone)]
pub struct Tracks {
    tracks: SquareMap<Track>,
    /// The squares on the trees, so that clearing costs no more than laying.
    laid: Vec<Square>,
    /// With walls: the number of the last edge whose end a square could reach directly.
    reaches: SquareMap<u32>,
    edges: u32,
    pub work: u64,
}

impl Tracks {
    pub fn new(floor: &Floor) -> Tracks {
        Tracks { tracks: floor.map(Track::default()), laid: Vec::new(), reaches: floor.map(0), edges: 0, work: 0 }
    }

    pub fn onward(&self, square: Square) -> Option<Square> {
        self.tracks[square].onward
    }

    pub fn earliest(&self, square: Square) -> Option<Rank> {
        self.tracks[square].earliest
    }

    /// The door at which the track from a square ends.
    pub fn end(&self, square: Square) -> Square {
        std::iter::successors(Some(square), |&at| self.onward(at)).last().unwrap_or(square)
    }

    /// The square from which the earliest pallet comes to this one.
    pub fn feeder(&self, floor: &Floor, square: Square) -> Option<Square> {
        let feeds = |&near: &Square| self.onward(near) == Some(square) && self.earliest(near) == self.earliest(square);
        floor.around(square).into_iter().find(feeds)
    }

    pub fn lay(&mut self, topology: &Topology, position: &Position) {
        let floor = position.floor();
        for square in self.laid.drain(..).chain(floor.doors().iter().copied()) {
            self.tracks[square] = Track::default();
        }
        let nodes = topology.nodes();
        // For each node: the axis of each advance, from its farthest heavy leaf to its parent.
        let mut trails: Vec<Vec<Axis>> = vec![Vec::new(); nodes.len()];
        for index in topology.post_order() {
            let node = &nodes[index];
            let heavier = node.children.into_iter().flatten().max_by_key(|&child| (nodes[child].load, child));
            let mut trail = heavier.map_or(Vec::new(), |child| std::mem::take(&mut trails[child]));
            let start = node.point.square(node.door, floor);
            // A wall may stand on a junction or before it. The edge then goes to the next.
            let goals =
                topology.way_to_door(index).map(|node_on_way| topology.goal(node_on_way).square(node.door, floor));
            let is_used = node.children.is_none() || position.is_requested(start) || self.is_entered(floor, start);
            if let Some(goal) = goals.take_while(|_| is_used).find(|&goal| self.can_reach(floor, start, goal)) {
                self.lay_edge(node, start, goal, &mut trail, position);
            }
            trails[index] = trail;
        }
        for node in nodes.iter().filter(|node| node.children.is_none() && floor.has_walls()) {
            self.lay_downhill(floor, self.end(node.point.square(node.door, floor)));
        }
        position.places().iter().for_each(|&place| self.update(position, place));
    }

    fn is_entered(&self, floor: &Floor, square: Square) -> bool {
        floor.around(square).into_iter().any(|near| self.onward(near) == Some(square))
    }

    /// Whether a way leads downhill to the goal and never turns back. It marks the squares of all such ways.
    fn can_reach(&mut self, floor: &Floor, start: Square, goal: Square) -> bool {
        if !floor.has_walls() || !floor.contains(goal) {
            return floor.contains(goal);
        }
        self.edges += 1;
        self.reaches[goal] = self.edges;
        let mut open = vec![goal];
        while let Some(square) = open.pop() {
            self.work += WORK_PER_SQUARE;
            for near in floor.toward(square, start).into_iter().flatten().map(|back| square + back) {
                let is_uphill = floor.contains(near) && floor.is_downhill(Slide::new(near, square));
                if is_uphill && std::mem::replace(&mut self.reaches[near], self.edges) != self.edges {
                    open.push(near);
                }
            }
        }
        self.reaches[start] == self.edges
    }

    /// From the end of a tree that is no door, to the nearest track, zigzagging where it can.
    fn lay_downhill(&mut self, floor: &Floor, mut square: Square) {
        let mut axis = Axis::Horizontal;
        while self.onward(square).is_none() {
            let ways = [axis.other(), axis].map(|axis| Some(square + floor.downhill(square)[axis]?));
            let Some(next) = ways.into_iter().flatten().min_by_key(|&next| self.onward(next).is_none()) else { return };
            self.link(square, next);
            axis = Slide::new(square, next).axis();
            square = next;
        }
    }

    /// Lays an edge as a staircase.
    ///
    /// After a convoy's advance, the hole gets back from its tail to its front without a detour only if the tail's last
    /// advance and the head's next one are on different axes. So each advance prefers to differ from the one that lies a
    /// convoy's length before it.
    fn lay_edge(&mut self, node: &Node, mut square: Square, goal: Square, trail: &mut Vec<Axis>, position: &Position) {
        let floor = position.floor();
        let first_advance = trail.len();
        while self.onward(square).is_none() {
            let next = match floor
                .toward(square, goal)
                .map(|ahead| Some(square + ahead?).filter(|&next| self.reaches[next] == self.edges))
            {
                [None, None] => return,
                [Some(only), None] | [None, Some(only)] => only,
                [Some(one), Some(other)] if position.is_requested(one) != position.is_requested(other) => {
                    if position.is_requested(one) {
                        other
                    } else {
                        one
                    }
                }
                [Some(one), Some(other)] => {
                    let [across, down] = floor.spans(square, goal);
                    let longer = if down > across { Axis::Vertical } else { Axis::Horizontal };
                    let axis = trail.len().checked_sub(node.load).map_or(longer, |earlier| trail[earlier].other());
                    let is_odd = node.odd_advance == Some(trail.len() - first_advance);
                    [one, other][if is_odd { axis.other() } else { axis }]
                }
            };
            self.link(square, next);
            trail.push(Slide::new(square, next).axis());
            square = next;
        }
    }

    fn link(&mut self, square: Square, onward: Square) {
        self.tracks[square].onward = Some(onward);
        self.laid.push(square);
    }

    /// Takes in that a wanted pallet has moved. One that was pushed off the tree gets a track back to it.
    pub fn follow(&mut self, position: &Position, Slide { from, to }: Slide) {
        let floor = position.floor();
        if self.onward(to).is_none() && !floor.is_door(to) {
            let mut ahead = floor.downhill(to).into_iter().flatten().map(|ahead| to + ahead);
            self.link(to, ahead.find(|&near| self.earliest(near).is_some()).unwrap_or(from));
        }
        self.update(position, to);
        self.update(position, from);
    }

    /// Takes in what stands on a square now.
    pub fn update(&mut self, position: &Position, from: Square) {
        let mut next = Some(from);
        while let Some(square) = next {
            let mut earliest = position.occupant(square).rank();
            for near in position.floor().around(square) {
                let Track { onward, earliest: Some(coming) } = self.tracks[near] else { continue };
                if onward == Some(square) && earliest.is_none_or(|earliest| coming < earliest) {
                    earliest = Some(coming);
                }
            }
            let has_changed = std::mem::replace(&mut self.tracks[square].earliest, earliest) != earliest;
            next = self.onward(square).filter(|_| has_changed);
        }
    }
}
